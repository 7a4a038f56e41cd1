//! Small graphs to test on.

#![allow(dead_code, reason = "each test file uses its own share")]

use geo_core::{Annotation, Document};
use geo_kg::{EntityType, Filter, Graph, Kind, Schema};

/// In `marked`, `[TYPE:name]` is an entity.
pub fn paper(id: &str, year: i32, marked: &str) -> Document {
    let (mut text, mut entities) = (String::new(), Vec::new());
    for piece in marked.split(['[', ']']) {
        let (label, words) = piece.split_once(':').unwrap_or(("", piece));
        entities.extend(
            (!label.is_empty()).then(|| Annotation::new(text.len()..text.len() + words.len(), label)),
        );
        text += words;
    }
    let mut paper = Document::new(text);
    (paper.id, paper.meta.year) = (id.to_owned(), Some(year));
    paper.set_entities(entities).unwrap();
    paper
}

pub fn schema() -> Schema {
    let mut schema = Schema::default();
    schema.add_type(EntityType {
        label: "METHOD".into(),
        relation: Some("uses method".into()),
        ..Default::default()
    });
    schema.add_type(EntityType { label: "PLACE".into(), places: true, ..Default::default() });
    schema
}

pub fn graph_of(papers: &[Document]) -> Graph {
    Graph::new(schema(), papers.to_vec()).unwrap()
}

pub fn papers() -> [Document; 3] {
    [
        paper("1", 2016, "引言。在[PLACE:舟曲]用[METHOD:InSAR]。[METHOD:InSAR]好。"),
        paper("2", 2012, "在[PLACE:兰州市]用[METHOD:ｉｎｓａｒ]。也用[METHOD:AHP]。"),
        paper("1", 2020, "在[PLACE:汶川县]用[METHOD:GIS]。"),
    ]
}

pub fn ranking(graph: &Graph, label: &str, filter: &Filter) -> String {
    let top = graph.top(&Kind::Entity(label.into()), filter);
    top.iter().map(|ranked| format!("{} {}", ranked.node.name, ranked.papers)).collect::<Vec<_>>().join(", ")
}
