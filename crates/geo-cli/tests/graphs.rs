//! `graph` and `ontology`, and builds that are cut short.

mod scratch;

use std::time::Duration;

use scratch::Scratch;
use serde_json::json;

fn write_papers(scratch: &Scratch, name: &str, count: usize) {
    let paper = |n| {
        let entities =
            json!([{"start": 1, "end": 4, "label": "LOCATION"}, {"start": 5, "end": 8, "label": "METHOD"}]);
        format!(
            "{}\n",
            json!({"id": format!("{name}{n}"), "text": "在舟曲县用AHP。", "meta": {"year": 2010 + n % 10}, "entities": entities})
        )
    };
    scratch.write(name, (0..count).map(paper).collect::<String>());
}

fn papers(scratch: &Scratch, folder: &str) -> u64 {
    scratch.json(&["graph", "stats", folder, "--json"])["papers"].as_u64().unwrap()
}

#[test]
fn graphs_merge_answer_and_lose_a_paper() {
    let scratch = Scratch::new();
    for (name, count) in [("a", 10), ("b", 7)] {
        write_papers(&scratch, name, count);
        scratch.run(&["build", name, "-o", &format!("{name}-graph")]);
    }
    scratch.run(&["graph", "merge", "a-graph", "b-graph", "-o", "ab"]);
    scratch.run(&["graph", "merge", "b-graph", "a-graph", "-o", "ba"]);
    assert_eq!(scratch.read("ab/index.html"), scratch.read("ba/index.html"));

    let top = scratch
        .json(&["graph", "top", "ab", "--type", "methods", "--place", "Gansu", "--since", "2015", "--json"]);
    assert_eq!((&top[0]["zh"], &top[0]["papers"]), (&json!("层次分析法"), &json!(7)));
    assert_eq!(
        scratch.run(&["graph", "query", "ab", "SELECT (COUNT(*) AS ?n) { ?p a gk:Paper }"]),
        "n\n17\n"
    );

    assert!(scratch.fail(&["graph", "remove", "ab", "a3", "c1"]).contains("no paper"));
    scratch.run(&["graph", "remove", "ab", "a3"]);
    assert_eq!(papers(&scratch, "ab"), 16);
    assert!(
        scratch
            .fail(&["graph", "export", "ab", "--to", "turtle", "-o", "ab/graph.geokg"])
            .contains("graph.geokg")
    );
}

#[test]
fn the_built_in_ontologies_have_no_problem_and_convert() {
    let scratch = Scratch::new();
    for domain in ["drought", "landslide-survey"] {
        scratch.run(&["ontology", "convert", domain, "-o", "copy.owl"]);
        let [own, copy] =
            [domain, "copy.owl"].map(|name| scratch.json(&["ontology", "check", name, "--strict", "--json"]));
        assert_eq!(own, copy);
    }
    let proof = scratch.run(&["ontology", "explain", "drought", "drought:Onset", "rdfs:subClassOf", "event"]);
    assert!(proof.contains("drought stage"), "{proof}");
}

#[test]
fn two_builds_at_once_both_count() {
    let scratch = Scratch::new();
    let builds = ["a", "b"].map(|name| {
        write_papers(&scratch, name, 300);
        scratch.command(&["build", name, "-o", "out"]).spawn().unwrap()
    });
    assert!(builds.map(|mut build| build.wait().unwrap().success()) == [true; 2]);
    assert_eq!(papers(&scratch, "out"), 600);
}

#[test]
fn a_killed_build_leaves_the_old_graph_or_the_new() {
    let scratch = Scratch::new();
    write_papers(&scratch, "a", 10);
    write_papers(&scratch, "b", 3000);
    scratch.run(&["build", "a", "-o", "out"]);
    for wait in [20, 60, 120, 250] {
        let mut build = scratch.command(&["build", "b", "-o", "out"]).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(wait));
        build.kill().and_then(|()| build.wait()).unwrap();
        assert!([10, 3010].contains(&papers(&scratch, "out")));
    }
    scratch.run(&["build", "b", "-o", "out"]);
    assert_eq!(papers(&scratch, "out"), 3010);
}
