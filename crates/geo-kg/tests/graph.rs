//! Building, querying and storing a graph.

use geo_core::{Dictionary, Document, Relation, Tagger, Term};
use geo_kg::{Added, Graph, Naming, Relations};

fn paper(id: &str, text: &str) -> Document {
    let terms = [Term::new("InSAR", "METHOD"), Term::new("AHP", "METHOD"), Term::new("舟曲", "LOCATION")];
    let mut paper = Dictionary::new(&terms).unwrap().tag(text).unwrap();
    paper.id = id.to_owned();
    paper
}

fn papers() -> [Document; 3] {
    [paper("1", "引言。在舟曲用InSAR。InSAR好。"), paper("2", "用ｉｎｓａｒ和AHP。"), paper("1", "无。")]
}

fn graph_of(batches: &[&[Document]]) -> Graph {
    let mut graph = Graph::default();
    for batch in batches {
        graph.add_papers(batch, &Relations::from_iter([("METHOD", "uses method")]), &Naming::default());
    }
    graph
}

fn bytes(graph: &Graph) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    graph.save(folder.path().join("graph")).unwrap();
    std::fs::read(folder.path().join("graph")).unwrap()
}

#[test]
fn entities_rank_by_papers_and_keep_their_evidence() {
    let graph = graph_of(&[&papers()]);
    assert_eq!(graph.papers().count(), 3, "one id with two texts is two papers");
    let top = graph.top("METHOD", 15);
    assert_eq!(
        top.iter().map(|entity| (entity.name.as_str(), entity.papers)).collect::<Vec<_>>(),
        [("InSAR", 2), ("AHP", 1)]
    );

    let mention = graph.mentions(top[0].id).find(|mention| mention.paper.id == "1").unwrap();
    let sentences: Vec<_> =
        mention.evidence.iter().map(|place| &mention.paper.text[place.sentence.byte_range()]).collect();
    assert_eq!(sentences, ["在舟曲用InSAR。", "InSAR好。"]);

    let mut relations: Vec<_> = graph.triples().map(|triple| triple.edge.relation.as_str()).collect();
    relations.sort_unstable();
    assert_eq!(relations, ["mentions", "uses method", "uses method", "uses method"]);
}

#[test]
fn order_repeats_and_saving_change_nothing() {
    let papers = papers();
    let whole = bytes(&graph_of(&[&papers]));
    assert_eq!(bytes(&graph_of(&[&papers[2..], &papers[1..2], &papers, &papers[..1]])), whole);

    let folder = tempfile::tempdir().unwrap();
    graph_of(&[&papers[1..]]).save(folder.path().join("图")).unwrap();
    let mut loaded = Graph::load(folder.path().join("图")).unwrap();
    loaded.add_papers(&papers[..1], &Relations::from_iter([("METHOD", "uses method")]), &Naming::default());
    assert_eq!(bytes(&loaded), whole);
}

#[test]
fn a_paper_given_again_brings_its_new_entities_only() {
    let mut linked = papers();
    linked[0].set_relations(vec![Relation { from: 1, to: 0, label: "applied in".into() }]).unwrap();
    let mut graph = graph_of(&[&linked]);
    assert!(graph.triples().any(|triple| triple.edge.relation == "applied in"));

    linked[0].set_entities(Vec::new()).unwrap();
    let added =
        graph.add_papers(&[linked[0].clone(), linked[0].clone()], &Relations::default(), &Naming::default());
    assert_eq!(added, Added { new: 0, replaced: 1, repeated: 1 });
    assert_eq!(bytes(&graph), bytes(&graph_of(&[&linked])));
    assert_eq!(graph.entity_counts().get("LOCATION"), None);
}
