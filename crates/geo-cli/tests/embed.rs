//! The `embed` commands, run as a user runs them.

mod scratch;

use scratch::Scratch;
use serde_json::{Value, json};

fn trained() -> Scratch {
    let scratch = Scratch::new();
    let lines = "Gold is mined at Kalgoorlie from 3 quartz veins.\nIron ores are railed from Newman and Zedton, as hematite.\n";
    scratch.write("reports.txt", lines.repeat(300));
    scratch.write("locations.txt", "Zedton\n");
    let arguments = ["embed", "train", "reports.txt", "--domain", "minerals", "--terms", "locations.txt"];
    scratch.run(&[&arguments[..], &["-o", "v.txt"]].concat());
    scratch
}

fn words(record: &Value) -> Vec<&str> {
    let mut words: Vec<_> =
        record["answers"].as_array().unwrap().iter().map(|answer| answer["word"].as_str().unwrap()).collect();
    words.sort_unstable();
    words
}

#[test]
fn types_follow_the_vectors_into_queries_and_other_formats() {
    let scratch = trained();
    assert!(scratch.read("v.txt").starts_with("9 100\ngold "));
    scratch.run(&["embed", "convert", "v.txt", "-o", "v.bin"]);
    let found = scratch.json(&[
        "embed", "similar", "v.txt", "Iron ore", "--with", "v.bin", "--type", "location", "-n", "2", "--json",
    ]);
    assert_eq!([words(&found[0]), words(&found[1])], [["newman", "zedton"]; 2]);

    let by_sum = scratch.run(&[
        "embed",
        "analogy",
        "v.bin",
        "kalgoorlie",
        "-",
        "gold",
        "+",
        "iron_ore",
        "--type",
        "LOCATION",
    ]);
    assert_eq!(
        by_sum,
        scratch.run(&["embed", "analogy", "v.bin", "gold", "kalgoorlie", "iron_ore", "--type", "LOCATION"])
    );
    assert!(by_sum.contains(" newman [LOCATION]"));
    scratch.write("pairs.csv", "gold,kalgoorlie\n");
    let found = scratch.json(&[
        "embed",
        "analogy",
        "v.bin",
        "iron_ore",
        "--pairs",
        "pairs.csv",
        "--method",
        "lrcos",
        "--type",
        "LOCATION",
        "--json",
    ]);
    assert_eq!(words(&found[0]), ["kalgoorlie", "newman", "zedton"]);
}

#[test]
fn tokenized_input_is_taken_as_it_is_and_old_types_go() {
    let scratch = trained();
    scratch.run(&[
        "embed",
        "train",
        "reports.txt",
        "--tokenized",
        "--algo",
        "glove",
        "--dimensions",
        "8",
        "-o",
        "v.txt",
    ]);
    assert!(scratch.read("v.txt").contains("\nZedton, ") && scratch.read("v.txt").starts_with("18 8\nfrom "));
    assert!(
        scratch
            .fail(&["embed", "similar", "v.txt", "Gold", "--type", "LOCATION"])
            .contains("no word has the type")
    );
    let found = scratch
        .json(&["embed", "similar", "v.txt", "Gold", "--domain", "minerals", "--type", "MINERAL", "--json"]);
    assert_eq!(words(&found[0]), ["quartz"]);
}

#[test]
fn vectors_are_scored_and_mapped() {
    let scratch = trained();
    scratch.write("pairs.tsv", "# invented\ngold\tquartz vein\t9\ngold\thematite\t1\ngold\ttin\t2\n");
    let scores = scratch.json(&["embed", "eval", "v.txt", "pairs.tsv", "--json"]);
    assert_eq!([&scores[0]["spearman"], &scores[0]["skipped"]], [&json!(1.0), &json!(1)]);
    assert_eq!(
        scratch.json(&["embed", "plot", "v.txt", "--only-terms", "-o", "m.svg", "-o", "m.html", "--json"])["words"],
        7
    );
    assert!(
        scratch.read("m.svg").contains(">iron_ore</text>") && scratch.read("m.html").contains("iron_ore")
    );
}

#[test]
fn bad_input_says_what_to_do() {
    let scratch = trained();
    scratch.write("ragged.txt", "2 2\na 0.1 0.2\nb 0.1\n");
    let cases: &[(&[&str], &str)] = &[
        (&["similar", "v.txt", "kalgorlie"], "did you mean kalgoorlie?"),
        (&["similar", "ragged.txt", "a"], "ragged.txt:3: "),
        (&["analogy", "v.txt", "gold"], "is not an analogy"),
        (&["train", "locations.txt", "-o", "w.txt"], "too little text"),
        (&["train", "reports.txt", "--algo", "glove", "--learning-rate", "1e20", "-o", "w.txt"], "diverged"),
        (&["plot", "v.txt", "-o", "map.png"], "map.png: "),
    ];
    for (arguments, finding) in cases {
        let message = scratch.fail(&[&["embed"], *arguments].concat());
        assert!(message.contains(finding) && message.contains("\nhint: "), "{message}");
    }
    assert!(!scratch.path("w.txt").exists());
}
