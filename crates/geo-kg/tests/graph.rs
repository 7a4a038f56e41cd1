//! Building, changing and storing a graph.

mod common;

use common::{graph_of, paper, papers, ranking, schema};
use geo_core::Relation;
use geo_kg::{Filter, Graph, Kind, Link};

fn bytes(graph: &Graph) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    graph.save(folder.path().join("graph")).unwrap();
    std::fs::read(folder.path().join("graph")).unwrap()
}

#[test]
fn entities_rank_by_papers_and_keep_their_evidence() {
    let graph = graph_of(&papers());
    assert_eq!(graph.papers().len(), 3, "one id with two texts is two papers");
    assert_eq!(ranking(&graph, "METHOD", &Filter::default()), "InSAR 2, AHP 1, GIS 1");

    let insar = graph.find("insar", None).unwrap()[0];
    let mention = graph.mentions(insar).find(|triple| triple.paper.unwrap().id == "1").unwrap();
    let sentences: Vec<_> =
        mention.evidence.iter().map(|place| &mention.paper.unwrap().text()[place.sentence]).collect();
    assert_eq!((mention.relation, sentences), ("uses method", vec!["在舟曲用InSAR。", "InSAR好。"]));
}

#[test]
fn order_repeats_merging_and_saving_change_nothing() {
    let papers = papers();
    let whole = bytes(&graph_of(&papers));
    assert_eq!(bytes(&graph_of(&papers[1..]).with_papers(papers.iter().rev().cloned()).unwrap()), whole);
    for parts in [[&papers[..2], &papers[1..]], [&papers[2..], &papers[..2]]] {
        assert_eq!(bytes(&Graph::merge(parts.map(graph_of).map(Graph::into_parts)).unwrap()), whole);
    }

    let folder = tempfile::tempdir().unwrap();
    graph_of(&papers[1..]).save(folder.path().join("图")).unwrap();
    let loaded = Graph::load(folder.path().join("图")).unwrap();
    assert_eq!(bytes(&loaded.with_papers([papers[0].clone()]).unwrap()), whole);
}

#[test]
fn graphs_that_disagree_on_a_paper_merge_alike_in_either_order() {
    let [a, b] =
        ["用[METHOD:AHP]和GIS。", "用AHP和[METHOD:GIS]。"].map(|text| graph_of(&[paper("1", 2020, text)]));
    assert_eq!(
        bytes(&Graph::merge([a.clone(), b.clone()].map(Graph::into_parts)).unwrap()),
        bytes(&Graph::merge([b, a].map(Graph::into_parts)).unwrap())
    );
}

#[test]
fn a_replaced_or_removed_paper_leaves_nothing_behind() {
    let mut linked = papers();
    linked[0].set_relations(vec![Relation { from: 1, to: 0, label: "applied in".into() }]).unwrap();
    let graph = graph_of(&linked);
    let edge = graph.triples().find(|triple| triple.relation == "applied in").unwrap();
    assert_eq!((edge.subject.name.as_str(), edge.sentence()), ("InSAR", Some("在舟曲用InSAR。")));

    linked[0].set_entities(Vec::new()).unwrap();
    let replaced = graph.with_papers([linked[0].clone()]).unwrap();
    assert_eq!(bytes(&replaced), bytes(&graph_of(&linked)));
    assert_eq!(
        bytes(&replaced.without_papers(|paper| paper.id == "1").unwrap()),
        bytes(&graph_of(&linked[1..2]))
    );
}

#[test]
fn a_schema_links_entities_within_a_sentence_only() {
    let mut schema = schema();
    schema.links.insert(Link { from: "METHOD".into(), to: "PLACE".into(), relation: "near".into() });
    let graph = Graph::new(schema, [papers()[1].clone()]).unwrap();
    let links = graph.triples().filter(|triple| triple.relation == "near");
    assert_eq!(
        links.map(|link| [&link.subject.name, &link.object.name]).collect::<Vec<_>>(),
        [["ｉｎｓａｒ", "兰州市"]]
    );
}

#[test]
fn an_email_address_is_no_institution() {
    let mut papers = papers();
    let addresses = [
        "a.b@example.org",
        "E-mail: a@example.org, b@example.org",
        "Example Survey (a@example.org)",
        "地调站 邮箱：a@example.org",
    ];
    papers[0].meta.affiliations = addresses.map(Into::into).into();
    let graph = graph_of(&papers);
    let top = graph.top(&Kind::Institution, &Filter::default());
    let mut names: Vec<_> = top.iter().map(|ranked| ranked.node.name.to_string()).collect();
    names.sort();
    assert_eq!(names, ["Example Survey", "地调站"]);
}

#[test]
fn papers_share_their_authors_institutions_and_keywords() {
    let mut papers = papers();
    let fields =
        [("Doe, J.", "Dept Geol, Example Univ, Town", "Landslides"), ("DOE J", "Example Univ", "landslide")];
    for (paper, (author, address, keyword)) in papers.iter_mut().zip(fields) {
        (paper.meta.authors, paper.meta.affiliations, paper.meta.keywords) =
            (vec![author.into()], vec![address.into()], vec![keyword.into()]);
    }
    let graph = graph_of(&papers);
    for kind in [Kind::Author, Kind::Institution, Kind::Keyword] {
        assert_eq!(
            graph.top(&kind, &Filter::default()).iter().map(|ranked| ranked.papers).collect::<Vec<_>>(),
            [2],
            "{kind:?}"
        );
    }
}
