//! What other programs are given.

mod common;

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Reader, Xlsx};
use common::{graph_of, paper};
use geo_core::Relation;
use geo_kg::{Export, Graph, Ontology, Tables};

const TITLE: &str = "=1+1 <b>&";
const SENTENCE: &str = "Xi'an, \"old\"\nbasin\\";

fn graph() -> Graph {
    let mut paper = paper("1", 2020, "[3D model:Xi'an], \"old\"\n[METHOD:basin]\\");
    paper.meta.title = Some(TITLE.into());
    paper.set_relations(vec![Relation { from: 0, to: 1, label: "is-part-of".into() }]).unwrap();
    graph_of(&[paper])
}

fn exported(format: Export) -> Vec<u8> {
    let mut out = Vec::new();
    graph().export(format, &mut out).unwrap();
    out
}

fn cells(format: Tables, file: &str) -> Vec<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    graph().export_tables(format, folder.path()).unwrap();
    csv::Reader::from_path(folder.path().join(file)).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn cypher_quotes_names_labels_and_relations() {
    let script = String::from_utf8(exported(Export::Cypher)).unwrap();
    for piece in [
        r"name: 'Xi\'an'",
        "MERGE (n:`3D model` {id: row.id})",
        "[r:`is-part-of` ",
        r#"'Xi\'an, "old"\nbasin\\'"#,
    ] {
        assert!(script.contains(piece), "{piece} in {script}");
    }
    assert!(script.lines().all(|line| line.starts_with("UNWIND") && line.ends_with(';')));
}

#[test]
fn a_sentence_is_one_intact_cell_for_neo4j() {
    let rows = cells(Tables::Neo4j, "relationships.csv");
    assert_eq!(rows.len(), graph().triples().len());
    assert_eq!(rows.iter().find(|row| row[2] == "is-part-of").unwrap()[5], SENTENCE);
}

#[test]
fn a_formula_stays_text_in_a_spreadsheet() {
    assert_eq!(cells(Tables::Csv, "papers.csv")[0][2], format!("'{TITLE}"));
    let mut workbook = Xlsx::new(Cursor::new(exported(Export::Xlsx))).unwrap();
    assert_eq!(workbook.worksheet_range("papers").unwrap().get((1, 2)), Some(&Data::String(TITLE.into())));
    assert!(workbook.worksheet_formula("papers").unwrap().is_empty());
}

#[test]
fn turtle_reads_back_as_the_same_triples() {
    let read = Ontology::parse(Path::new("graph.ttl"), &exported(Export::Turtle)).unwrap();
    let mut own = Ontology::default();
    own.add_triples(graph().rdf()).unwrap();
    assert_eq!(read.triples().collect::<Vec<_>>(), own.triples().collect::<Vec<_>>());
    assert_eq!(read.individuals().len(), graph().nodes().len());
}

#[test]
fn networks_have_every_node_and_link() {
    let xml = String::from_utf8(exported(Export::Graphml)).unwrap();
    assert_eq!(
        [xml.matches("<node ").count(), xml.matches("<edge ").count()],
        [graph().nodes().len(), graph().triples().len()]
    );
    assert!(xml.contains("=1+1 &lt;b&gt;&amp;"));
    let json: serde_json::Value = serde_json::from_slice(&exported(Export::Vosviewer)).unwrap();
    assert_eq!(
        json["network"]["links"],
        serde_json::json!([{"source_id": 1, "target_id": 2, "strength": 1}])
    );
}
