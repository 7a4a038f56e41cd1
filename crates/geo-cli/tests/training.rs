//! `train` and `compare`, run as a user runs them.

mod scratch;

use scratch::Scratch;
use serde_json::json;

const TINY_BERT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../geo-seq-models/tests/fixtures/tiny-bert");

/// CoNLL with each name in each of `count` sentences.
fn conll(names: &[&str], label: &str, verb: &str, count: usize) -> String {
    let sentence = |(depth, name)| format!("at O\n{depth} O\nm O\nwe O\n{verb} O\n{name} B-{label}\n. O\n\n");
    (0..count).flat_map(|depth| names.iter().map(move |name| (depth, name))).map(sentence).collect()
}

#[test]
fn train_reports_the_corpuss_faults_and_a_dev_score() {
    let scratch = Scratch::new();
    scratch.write("train", conll(&["tuff", "marl"], "ROCK", "saw", 30) + "no O\ntuff O\n\nchert I-ROCK\n");
    scratch.write("test", conll(&["tuff"], "ROCK", "saw", 2));
    let report = scratch.json(&["train", "train", "--test", "test", "--arch", "crf", "-o", "m", "--json"]);
    let kinds: Vec<_> = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| json!([finding["kind"], finding["count"]]))
        .collect();
    assert_eq!(json!(kinds), json!([["orphan_tags", 1], ["unlabelled_names", 1], ["shared_sentences", 2]]));
    assert!(report["dev_f1"].as_f64() > Some(80.0));
    assert!(scratch.fail(&["train", "train", "--arch", "crf", "-o", "m", "--resume"]).contains("--from m"));
    assert!(
        scratch
            .fail(&["train", "train", "--arch", "crf", "-o", "m", "--freeze", "2"])
            .contains("--freeze does not apply")
    );
}

#[test]
fn fine_tuning_keeps_the_old_types_unless_told_to_forget_them() {
    let scratch = Scratch::new();
    let rocks = conll(&["tuff", "marl"], "ROCK", "saw", 10);
    scratch.write("rocks", &rocks);
    scratch.write("ores", conll(&["gold", "tin"], "ORE", "mined", 10) + &rocks.replace("B-ROCK", "O"));
    scratch.run(&["train", "rocks", "--arch", "crf", "-o", "base"]);
    for (options, rock_f1) in [(&[][..], 100.0), (&["--forget-types"], 0.0)] {
        scratch.run(&[&["train", "ores", "--from", "base", "-o", "tuned"], options].concat());
        let f1 = |corpus, label: &str| {
            scratch.json(&["eval", corpus, "--model", "tuned", "--json"])["types"][label]["f1"].clone()
        };
        assert_eq!([f1("ores", "ORE"), f1("rocks", "ROCK")], [100.0, rock_f1]);
    }
    let refusal = |option: [&str; 2]| {
        scratch.fail(&[&["train", "ores", "--from", "base", "-o", "tuned"], &option[..]].concat())
    };
    assert!(refusal(["--arch", "bert-crf"]).contains("is not a bert-crf"));
    assert!(refusal(["--batch-size", "4"]).contains("does not apply"));
}

#[test]
fn compare_shows_how_much_of_a_score_is_memory() {
    let scratch = Scratch::new();
    scratch.write("train", conll(&["tuff", "marl", "chert"], "ROCK", "saw", 20));
    scratch.write("test", conll(&["tuff", "</script>"], "ROCK", "saw", 2));
    let scores = scratch.json(&[
        "compare",
        "train",
        "--test",
        "test",
        "--arch",
        "crf",
        "--seeds",
        "2",
        "-o",
        "page.html",
        "--json",
    ]);
    let (memory, crf) = (&scores["models"][0], &scores["models"][1]);
    assert_eq!(
        [&memory["name"], &memory["recall"], &memory["unseen_recall"]],
        [&json!("memorise"), &json!(50.0), &json!(0.0)]
    );
    assert_eq!([&memory["mistake_counts"], &scores["unseen_share"]], [&json!({"missed": 4}), &json!(50.0)]);
    assert_eq!((&crf["types"]["ROCK"]["gold"], crf["runs"].as_array().unwrap().len()), (&json!(8), 2));
    assert_eq!(scratch.read("page.html").matches("</script>").count(), 2);

    let scores = scratch.json(&["compare", "train", "--arch", "crf", "--folds", "3", "--json"]);
    assert_eq!([&scores["models"][0]["f1"], &scores["models"][0]["gold"]], [100.0, 60.0]);
    assert!(scores["warnings"][0].as_str().unwrap().contains("memorising"));
    assert!(scratch.run(&["compare", "train", "--arch", "crf", "--folds", "3"]).contains("100.00 ± 0.00"));
}

#[test]
fn a_fine_tuned_bert_tags_from_its_folder() {
    let tagged = Scratch::new().pipe(&["tag", "-", "--model", TINY_BERT], "钻孔中见花岗岩。");
    assert!(tagged.contains(r#""label":"#), "{tagged}");
}

#[cfg(feature = "hub")]
#[test]
fn a_model_is_fetched_once_from_the_endpoint_that_is_set() {
    use std::io::{BufRead, BufReader, Write};

    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (mut scratch, address) = (Scratch::new(), server.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in server.incoming().flatten() {
            let request: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let file = request[0].split(' ').nth(1).unwrap().strip_prefix("/mirror/owner/tiny/resolve/main/");
            let body = file.and_then(|file| std::fs::read(format!("{TINY_BERT}/{file}")).ok());
            let (status, body) = body.map_or((404, Vec::new()), |body| (200, body));
            write!(
                stream,
                "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                body.len()
            )
            .unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    scratch.write("text", "钻孔中见花岗岩。");
    scratch.variables = vec![
        ("HF_ENDPOINT", format!("http://{address}/mirror/")),
        ("HF_HOME", "cache".into()),
        ("NO_PROXY", "*".into()),
    ];
    let tagged = scratch.run(&["tag", "text", "--model", "owner/tiny"]);
    assert_eq!(tagged, scratch.run(&["tag", "text", "--model", TINY_BERT]));
    assert!(scratch.fail(&["tag", "text", "--model", "owner/other"]).contains("config.json"));
    scratch.variables.push(("HF_HUB_OFFLINE", "1".into()));
    assert_eq!(scratch.run(&["tag", "text", "--model", "owner/tiny"]), tagged);
}

#[cfg(all(unix, feature = "torch"))]
#[test]
fn ctrl_c_keeps_a_model_and_the_run_resumes() {
    use std::io::{BufRead, BufReader};
    use std::process::Command;

    let scratch = Scratch::new();
    scratch.write("train", conll(&["tuff", "marl"], "ROCK", "saw", 30));
    let train = ["train", "train", "--arch", "bilstm-crf", "--epochs", "100", "-o", "m", "--json"];
    let mut child = scratch.command(&train).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let progress = lines.find(|line| line.contains("dev F1 100")).unwrap();
    assert!(progress.contains("left") && progress.contains("loss"), "{progress}");
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(lines.any(|line| line.contains("--resume")));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(scratch.json(&["eval", "train", "--model", "m", "--json"])["f1"], 100.0);

    assert_eq!(scratch.json(&[&train[..], &["--resume"]].concat())["epochs"], 100.0);
    assert!(!scratch.path("m.checkpoint").exists());
}
