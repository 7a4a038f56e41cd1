//! Files of every format version keep opening, whole.

use std::fs;
use std::path::{Path, PathBuf};

use geo_embed::Vectors;
use geo_kg::survey::{SiteSummary, Surveyor};
use geo_kg::{Filter, Graph};
use geo_pipeline::load_model;

fn stored(version: u32, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/stored/{version}/{name}.geokg"))
}

#[test]
fn models_of_version_1_give_their_entities_and_scores() {
    for (name, scores) in [
        ("crf", [0.9987, 0.9919]),
        ("multi-bigru-crf", [0.9954, 0.9845]),
        ("soft-lexicon", [0.9965, 0.9961]),
        ("soft-lexicon-pos", [0.9971, 0.9964]),
        ("char-cnn", [0.9988, 0.9988]),
        ("compact", [0.9974, 0.9969]),
        ("bert-bilstm-crf", [0.9964, 0.9942]),
    ] {
        let document = load_model(stored(1, name)).unwrap().tag("钻孔中见黄铁矿。见水和辉钼矿").unwrap();
        let found: Vec<_> = document.entities().map(|entity| (entity.label(), entity.text())).collect();
        assert_eq!(found, [("矿物", "黄铁矿"), ("矿物", "辉钼矿")], "{name}");
        for (entity, score) in document.entities().zip(scores) {
            assert!((entity.score().unwrap() - score).abs() < 1e-3, "{name}: {:?}", entity.score());
        }
    }
}

#[test]
fn vectors_of_version_1_keep_their_subwords() {
    let (vectors, _) = Vectors::load(stored(1, "vectors")).unwrap();
    assert_eq!(vectors.words().len(), 4);
    assert!((vectors.similarity("golds", "in").unwrap() + 0.2992).abs() < 1e-3);
}

#[test]
fn graphs_of_version_1_open_whole_and_derive_the_same_nodes() {
    let [papers, survey] = ["graph", "survey"].map(|name| Graph::load(stored(1, name)).unwrap());
    for (graph, counts) in [(&papers, (13, 14)), (&survey, (12, 14))] {
        assert_eq!((graph.nodes().len(), graph.triples().len()), counts);
        let again = Graph::new(graph.schema().clone(), graph.papers().to_vec()).unwrap();
        assert!(again.nodes().eq(graph.nodes()) && again.triples().eq(graph.triples()));
    }
    let with = ["granite", "Gansu"].map(|name| papers.find(name, None).unwrap()).into();
    let hits = papers.search(&Filter { with, ..Filter::default() });
    assert_eq!((hits.len(), hits[0].paper.meta.doi.as_deref()), (1, Some("10.1000/a")));
    assert!(papers.find("schist", None).is_err(), "a correction dropped it");

    let surveyor = Surveyor::new(survey.schema()).unwrap();
    let sites = surveyor.sites(survey.papers());
    assert_eq!(SiteSummary::new(1, &sites[0]).get("volume_m3").unwrap(), "30000");
}

#[test]
fn a_newer_version_asks_for_an_upgrade() {
    let folder = tempfile::tempdir().unwrap();
    let newer = |name: &str| {
        let (mut bytes, path) = (fs::read(stored(1, name)).unwrap(), folder.path().join(name));
        bytes[12] = 99;
        fs::write(&path, bytes).map(|()| path).unwrap()
    };
    for message in [
        load_model(newer("crf")).err().unwrap().to_string(),
        load_model(newer("compact")).err().unwrap().to_string(),
        Vectors::load(newer("vectors")).unwrap_err().to_string(),
        Graph::load(newer("graph")).unwrap_err().to_string(),
    ] {
        assert!(
            message.contains("has format version 99") && message.ends_with("hint: upgrade geokg"),
            "{message}"
        );
    }
}
