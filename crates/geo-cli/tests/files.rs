//! Folders as people keep them, outputs among inputs, and closed pipes.

mod scratch;

use std::process::Stdio;

use scratch::Scratch;

const SLIDE: &str = "张家湾滑坡位于安化县东坪镇，体积约3万m³。";
const CORPUS: &str = "见 O\n砂 B-ROCK\n岩 I-ROCK\n\n有 O\n泥 B-ROCK\n岩 I-ROCK\n\n";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn results_in_an_input_folder_are_not_read_and_may_be_replaced() {
    let scratch = Scratch::new();
    scratch.write("报告/甲.txt", format!("{SLIDE}\n{}", "gold in quartz vein near shear zone\n".repeat(9)));
    // A float's bytes may hold a line break.
    scratch.write("报告/old.bin", "1 1\ngold \n\u{1}\u{1}?\n");
    for line in [
        "facts 报告 -o 报告/汇总.xlsx",
        "facts 报告 -o 报告/汇总.csv",
        "facts 报告 --to facts-csv -o 报告/事实.csv",
        "facts 报告 -o 报告/点.geojson",
        "facts 报告 -o 报告/事实.jsonl",
        "seeds 报告 -o 报告/seeds.tsv",
        "build 报告 -o 报告/out",
        "graph export 报告/out --to csv -o 报告/csv",
        "graph export 报告/out --to neo4j -o 报告/neo4j",
        "graph export 报告/out -o 报告/a.ttl",
        "graph export 报告/out -o 报告/a.graphml",
        "graph export 报告/out -o 报告/a.cypher",
        "graph export 报告/out --to vosviewer -o 报告/a.json",
        "embed train 报告 --domain minerals -o 报告/v.txt",
        "embed train 报告 -o 报告/v.bin",
        "embed train 报告 -o 报告/v.geokg",
        "embed train 报告 --to glove -o 报告/g.txt",
        "embed plot 报告/v.txt -o 报告/map.html -o 报告/map.json",
        "facts 报告 -o 报告/汇总.xlsx",
        "embed train 报告 -o 报告/v.txt",
    ] {
        scratch.run(&words(line));
        assert!(
            scratch.notes(&words("convert 报告")).starts_with("Read 1 record from 1 file"),
            "after {line}"
        );
    }
}

#[test]
fn a_converted_copy_beside_its_source_counts_once() {
    let scratch = Scratch::new();
    scratch.write("in/b.txt", SLIDE);
    scratch.write("in/b.ris", "TY  - JOUR\nTI  - Floods\nAB  - We use the SWAT model.\nPY  - 2020\nER  -\n");
    let alone = scratch.run(&words("convert in"));
    for copy in ["in/a.jsonl", "in/c.jsonl"] {
        scratch.write(copy, &alone);
        assert_eq!(scratch.run(&words("convert in")), alone);
    }
    assert!(scratch.notes(&words("convert in")).starts_with("Read 6 records from 4 files: 4 merged"));
}

#[test]
fn one_unreadable_file_stops_no_command() {
    let scratch = Scratch::new();
    scratch.write("in/a.conll", CORPUS.repeat(9));
    scratch.write("in/b.pdf", "%PDF-1.4 cut short");
    #[cfg(unix)]
    std::os::unix::fs::symlink("nowhere", scratch.path("in/c.txt")).unwrap();
    for (line, output) in [
        ("convert in", "a.jsonl"),
        ("build in", "out"),
        ("facts in", "a.csv"),
        ("train in --arch crf", "m"),
        ("embed train in --tokenized", "v.txt"),
    ] {
        let message = scratch.fail(&[words(line), vec!["-o", output]].concat());
        assert!(
            message.contains("b.pdf: it is damaged") && scratch.path(output).exists(),
            "{line}: {message}"
        );
    }
}

#[test]
fn a_file_without_labels_teaches_nothing() {
    let scratch = Scratch::new();
    scratch.write("in/a.conll", CORPUS);
    scratch.write("in/notes.txt", "见砂岩。有泥岩。");
    assert_eq!(scratch.json(&words("train in --arch crf -o in/m --json"))["documents"], 2);
    assert!(
        scratch
            .notes(&words("train in --arch crf -o in/m"))
            .contains("files with no labels, left out: 1 (notes.txt)")
    );
    scratch.write("in/a.conll.txt", "有页岩。");
    std::fs::remove_file(scratch.path("in/a.conll")).unwrap();
    assert!(scratch.fail(&words("train in --arch crf -o m")).contains("no labelled entity"));
}

#[test]
fn neither_file_of_a_brat_pair_is_overwritten() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "见砂岩");
    scratch.write("a.ann", "T1\tROCK 1 3\t砂岩\n");
    for line in ["convert a.txt -o a.ann", "tag a.ann -o a.txt"] {
        assert!(scratch.fail(&words(line)).contains("would be overwritten"), "{line}");
    }
}

#[test]
fn reports_with_one_name_are_told_apart_by_their_folders() {
    let scratch = Scratch::new();
    scratch.write("县/甲/报告.txt", SLIDE);
    scratch.write("县/乙/报告.txt", SLIDE.replace("张家", "李家"));
    let table = scratch.run(&words("facts 县 --to csv"));
    assert!(table.contains(",甲/报告.txt,") && table.contains(",乙/报告.txt,"), "{table}");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_and_costs_no_file() {
    let scratch = Scratch::new();
    scratch.write("a.conll", CORPUS.repeat(9) + "是 O\n页 B-ROCK\n岩 I-ROCK\n\n又 O\n页 B-ROCK\n岩 I-ROCK\n");
    scratch.run(&words("build a.conll --domain drought -o out"));
    for line in [
        "convert a.conll",
        "graph export out --to turtle",
        "graph export out --to graphml",
        "graph export out --to vosviewer",
        "graph query out ASK{}",
        "ontology convert drought",
        "completions zsh",
        "compare a.conll --arch crf --folds 2 -o a.html",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = scratch.command(&words(line)).stdin(Stdio::null()).stdout(writer).output().unwrap();
        let notes = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !notes.contains("error"), "{line}: {notes}");
    }
    assert!(scratch.path("a.html").exists());
}

#[cfg(windows)]
#[test]
fn wildcards_are_expanded() {
    let scratch = Scratch::new();
    scratch.write("报告/甲.txt", SLIDE);
    scratch.write("报告/乙.TXT", "见砂岩。");
    assert!(scratch.notes(&words(r"convert 报告\*.txt")).starts_with("Read 2 records from 2 files"));
}
