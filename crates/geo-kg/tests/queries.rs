//! Asking a graph questions, in Rust and in SPARQL.

mod common;

use std::assert_matches;

use common::{graph_of, paper, papers, ranking, schema};
use geo_kg::{Error, Filter, Graph, ResultFormat};

fn with(graph: &Graph, names: &[&str]) -> Filter {
    Filter { with: names.iter().map(|name| graph.find(name, None).unwrap()).collect(), ..Filter::default() }
}

fn answer(graph: &Graph, query: &str) -> String {
    let mut out = Vec::new();
    graph.reason().unwrap().query(query, &mut out, ResultFormat::Tsv).unwrap();
    String::from_utf8(out).unwrap().lines().skip(1).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_province_finds_the_papers_on_its_counties() {
    let graph = graph_of(&papers());
    for name in ["甘肃", "Gansu", "甘肃省"] {
        assert_eq!(ranking(&graph, "METHOD", &with(&graph, &[name])), "InSAR 2, AHP 1");
    }
    assert_eq!(
        ranking(&graph, "METHOD", &Filter { since: Some(2015), ..with(&graph, &["Gansu"]) }),
        "InSAR 1"
    );
    assert_eq!(
        graph.trend(&with(&graph, &["China", "InSAR"])).into_iter().collect::<Vec<_>>(),
        [(2012, 1), (2016, 1)]
    );
}

#[test]
fn names_can_be_required_in_one_sentence() {
    let graph = graph_of(&papers());
    let sentences = |names: &[&str]| {
        let hits = graph.search(&Filter { same_sentence: true, ..with(&graph, names) });
        hits.into_iter().flat_map(|hit| hit.sentences).collect::<Vec<_>>()
    };
    assert_eq!(sentences(&["Zhouqu", "InSAR"]), ["在舟曲用InSAR。"]);
    assert!(sentences(&["兰州", "AHP"]).is_empty());
}

#[test]
fn an_ambiguous_place_is_settled_by_its_paper_or_left_open() {
    let graph = graph_of(&[
        paper("1", 2020, "[PLACE:铁东区]塌陷。"),
        paper("2", 2020, "[PLACE:四平市]的[PLACE:铁东区]塌陷。"),
    ]);
    let ids = |name| {
        graph.search(&with(&graph, &[name])).iter().map(|hit| hit.paper.id.clone()).collect::<Vec<_>>()
    };
    assert_eq!([ids("吉林省"), ids("四平市铁东区")], [["2"], ["2"]]);
    assert_matches!(graph.find("铁东区", None), Err(Error::AmbiguousPlace { .. }));
    assert_matches!(graph.find("nowhere", None), Err(Error::UnknownName { .. }));
}

#[test]
fn paths_and_pairs_go_through_papers() {
    let graph = graph_of(&papers());
    let ids = ["AHP", "InSAR", "GIS"].map(|name| graph.find(name, None).unwrap()[0]);
    let path: Vec<_> = graph.path(ids[0], ids[1]).unwrap().into_iter().map(|node| node.kind.name()).collect();
    assert_eq!(path, ["METHOD", "Paper", "METHOD"]);
    assert_eq!(graph.co_occurrence(&ids, &Filter::default()).into_iter().collect::<Vec<_>>(), [((0, 1), 1)]);
}

#[test]
fn sparql_sees_evidence_and_inferred_facts() {
    let mut schema = schema();
    let ontology = schema.ontology.set_prefix("", "urn:x:").unwrap();
    ontology.add_class(":Remote", Some(":Method")).unwrap().add_class(":Insar", Some(":Remote")).unwrap();
    schema.types.get_mut("METHOD").unwrap().class = Some("urn:x:Method".into());
    let graph = Graph::new(schema, papers()).unwrap();

    assert_eq!(answer(&graph, "SELECT ?name { ?method a :Remote ; gk:name ?name }"), "InSAR");
    assert_eq!(ranking(&graph, "METHOD", &with(&graph, &["Remote"])), "InSAR 2, AHP 1");
    let in_gansu = "SELECT ?year { ?paper gk:year ?year ; rel:mentions/rel:part_of/rdfs:label 'Gansu'@en } ORDER BY ?year";
    assert_eq!(answer(&graph, in_gansu), "2012, 2016");
    assert_eq!(answer(&graph, "SELECT ?s { ?edge rdf:object/gk:name 'AHP' ; gk:sentence ?s }"), "也用AHP。");
}
