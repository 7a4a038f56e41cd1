//! The commands, run as a user runs them.

mod scratch;

use scratch::Scratch;
use serde_json::json;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/papers.jsonl");

#[test]
fn build_writes_a_graph_and_a_page_and_adds_to_them() {
    let scratch = Scratch::new();
    let first = scratch.json(&["build", SAMPLE, "-o", "out", "--json"]);
    assert_eq!((&first["papers"], &first["new"]), (&json!(40), &json!(40)));
    assert!(["METHOD", "DATA", "LOCATION"].iter().all(|label| first["entities"][label].as_u64() > Some(15)));
    assert!(scratch.read("out/index.html").contains("InSAR"));

    scratch.write("more.txt", "采用层次分析法。\n\n利用遥感影像。\n");
    assert_eq!(scratch.json(&["build", ".", "--lines", "-o", "out", "--json"])["papers"], 42);
    assert_eq!(scratch.read("out/documents.jsonl").lines().count(), 42);
}

#[test]
fn seeds_go_out_come_back_corrected_and_train_a_model() {
    let scratch = Scratch::new();
    scratch.run(&["seeds", SAMPLE, "-o", "seeds.csv"]);
    let table = scratch.read("seeds.csv");
    assert!(table.starts_with("\u{FEFF}term,type,count,quality,example\n"));
    scratch.write(
        "seeds.csv",
        table.lines().filter(|row| !row.contains(",DATA,")).collect::<Vec<_>>().join("\r\n"),
    );

    scratch.run(&["label", SAMPLE, "--terms", "seeds.csv", "-o", "weak.conll"]);
    let trained =
        scratch.json(&["train", "weak.conll", "--arch", "crf", "--epochs", "30", "-o", "模型/m", "--json"]);
    assert_eq!(trained["types"], json!(["LOCATION", "METHOD"]));
    let scores = scratch.json(&["eval", "weak.conll", "--model", "模型/m", "--json"]);
    assert!(scores["types"]["METHOD"]["f1"].as_f64() > Some(90.0));

    scratch.run(&["tag", "weak.conll", "--model", "模型/m", "-o", "tagged.jsonl"]);
    assert_eq!(scratch.json(&["eval", "weak.conll", "--predicted", "tagged.jsonl", "--json"]), scores);
}

#[test]
fn the_loop_goes_from_terms_to_corrections_to_a_better_dictionary() {
    let scratch = Scratch::new();
    scratch.write("terms.tsv", "InSAR\tMETHOD\n滑坡\tMETHOD\nnowhere\tLOCATION\n");
    let train =
        ["train", SAMPLE, "--terms", "terms.tsv", "--weak", "--arch", "crf", "--epochs", "4", "-o", "m"];
    scratch.run(&train);
    scratch.run(&["pick", SAMPLE, "--model", "m", "-n", "3", "--to", "doccano", "-o", "batch.jsonl"]);
    assert_eq!(scratch.read("batch.jsonl").lines().filter(|line| line.contains(r#""label":["#)).count(), 3);

    scratch.write("done.jsonl", r#"{"text": "舟曲滑坡", "label": [[0, 2, "LOCATION"]]}"#);
    let terms =
        scratch.json(&["seeds", SAMPLE, "--terms", "terms.tsv", "--corrected", "done.jsonl", "--json"]);
    let mut terms: Vec<_> =
        terms.as_array().unwrap().iter().map(|seed| seed["term"].as_str().unwrap()).collect();
    terms.sort_unstable();
    assert_eq!(terms, ["InSAR", "nowhere", "舟曲"]);
    scratch.run(&[&train[..], &["--corrected", "done.jsonl"]].concat());
    assert!(!scratch.run(&["tag", SAMPLE, "--model", "m"]).contains(r#""text":"滑坡""#));
    assert_eq!(
        scratch.json(&[
            "distill",
            SAMPLE,
            "--teacher",
            "m",
            "--arch",
            "crf",
            "--epochs",
            "2",
            "-o",
            "s",
            "--json"
        ])["documents"],
        40
    );
}

#[test]
fn a_run_ends_by_saying_what_became_of_its_input() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("in")).unwrap();
    scratch
        .write("in/a.ris", "TY  - JOUR\nTI  - Slides\nDO  - 10.1/a\nER  -\nTY  - JOUR\nPY  - 2019\nER  -\n");
    scratch.write("in/b.csv", "title,doi\nSlides,10.1/A\n");
    scratch.write("in/c.doc", b"\xD0\xCF\x11\xE0");
    let message = scratch.fail(&["build", "in", "-o", "out"]);
    assert!(
        message.contains("c.doc: ")
            && message.contains("Read 3 records from 2 files: 1 merged as duplicates, 1 skipped"),
        "{message}"
    );
    assert_eq!(scratch.read("out/documents.jsonl").lines().count(), 1);
}

#[test]
fn documents_print_with_code_point_offsets() {
    let scratch = Scratch::new();
    scratch.write("terms.tsv", "辉钼矿\tMINERAL\nTIN\tMETAL\n");
    let labelled =
        scratch.pipe(&["label", "-", "--terms", "terms.tsv"], r#"{"id": "p1", "text": "𠮷村产辉钼矿 tin"}"#);
    let entities = json!([
        {"start": 3, "end": 6, "label": "MINERAL", "text": "辉钼矿", "origin": "weak"},
        {"start": 7, "end": 10, "label": "METAL", "text": "tin", "origin": "weak"},
    ]);
    let expected = json!({"id": "p1", "text": "𠮷村产辉钼矿 tin", "meta": {}, "entities": entities, "labelled": "found"});
    assert_eq!(labelled.parse::<serde_json::Value>().unwrap(), expected);
    assert!(
        scratch
            .pipe(&["convert", "-", "--to", "conll", "--scheme", "bmes"], &labelled)
            .ends_with("矿\tE-MINERAL\ntin\tS-METAL\n\n")
    );
}

#[test]
fn eval_says_how_it_read_the_tags() {
    let scratch = Scratch::new();
    scratch.write("gold", "砂 B-ROCK\n岩 I-ROCK\n");
    scratch.write("found", "砂 I-ROCK\n岩 I-ROCK\n");
    let lenient = scratch.json(&["eval", "gold", "--predicted", "found", "--json"]);
    let strict = scratch.json(&["eval", "gold", "--predicted", "found", "--json", "--strict"]);
    assert_eq!([&lenient["f1"], &lenient["mode"]], [&json!(100.0), &json!("conlleval")]);
    assert_eq!([&strict["f1"], &strict["mode"]], [&json!(0.0), &json!("strict")]);
    assert_eq!(
        scratch.json(&["eval", "found", "--predicted", "found", "--json", "--strict"])["f1"],
        100.0,
        "IO gold"
    );

    scratch.write("gold", "花 B-ROCK\n岗 M-ROCK\n岩 E-ROCK\n");
    for (found, expected) in [("花 O\n岗 O\n岩 O\n", 0.0), ("花 B-ROCK\n岗 I-ROCK\n岩 E-ROCK\n", 100.0)]
    {
        scratch.write("found", found);
        let scores = scratch.json(&["eval", "gold", "--predicted", "found", "--json"]);
        assert_eq!(
            ["precision", "recall", "f1"].map(|figure| &scores[figure]),
            [expected; 3].map(|value| json!(value)).each_ref()
        );
    }
}

#[test]
fn bad_input_gives_the_file_the_place_and_a_remedy_and_loses_nothing() {
    let scratch = Scratch::new();
    scratch.write("empty.txt", "");
    scratch.write("bad.jsonl", "{\"text\": \"a\"}\n{\"text\": ");
    scratch.write("good.conll", "砂 B-ROCK\n岩 I-ROCK\n");
    scratch.write("kept.jsonl", "kept");
    scratch.run(&["train", "good.conll", "--arch", "crf", "-o", "model"]);
    scratch.write("cut", &std::fs::read(scratch.path("model")).unwrap()[..100]);
    let cases: &[(&[&str], &str)] = &[
        (&["build", "empty.txt", "-o", "out"], "empty.txt: is empty"),
        (&["build", "missing.txt", "-o", "out"], "missing.txt: cannot be read"),
        (&["build", "good.conll", "-o", "empty.txt"], "empty.txt: cannot be written"),
        (&["convert", "bad.jsonl", "-o", "kept.jsonl"], "bad.jsonl:2: "),
        (&["convert", "kept.jsonl", "-o", "./kept.jsonl"], "kept.jsonl: this input would be overwritten"),
        (&["tag", "good.conll", "--model", "cut"], "cut: the model is damaged: it ends at byte 100"),
        (&["tag", "good.conll", "--model", "good.conll"], "good.conll: this is not a geokg model"),
        (&["tag", "good.conll", "--domain", "nowhere"], "nowhere: there is no such domain"),
        (&["label", "good.conll", "--terms", "empty.txt"], "empty.txt: is empty"),
        (&["train", SAMPLE, "--arch", "crf", "-o", "model"], "papers.jsonl: there is no labelled entity"),
        (&["eval", "good.conll", "--predicted", SAMPLE], "papers.jsonl: the predicted text differs"),
    ];
    for (arguments, finding) in cases {
        let message = scratch.fail(arguments);
        assert!(message.contains(finding) && message.contains("\nhint: "), "{message}");
    }
    assert_eq!(scratch.read("kept.jsonl"), "kept");
    assert!(!scratch.path("out").exists());
}

#[test]
fn a_network_trains_or_says_how_to_get_libtorch() {
    let scratch = Scratch::new();
    let arguments = ["build", SAMPLE, "-o", "out", "--train", "bilstm-crf", "--epochs", "8", "--json"];
    if cfg!(feature = "torch") {
        assert!(scratch.json(&arguments)["relations"].as_u64() > Some(50));
        assert_eq!(
            scratch.run(&["tag", SAMPLE, "--model", "out/model.geokg"]),
            scratch.read("out/documents.jsonl")
        );
    } else {
        assert!(scratch.fail(&arguments).contains("--features torch"));
    }
}
