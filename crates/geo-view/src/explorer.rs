//! The page on which a graph is explored, and the data that its script reads.

use std::collections::HashMap;

use geo_core::{Document, Span};
use geo_kg::{Graph, Names, Node, NodeId, Ontology, PART_OF, Triple};
use serde::Serialize;

use crate::page::Page;

const SPELLINGS: usize = 12;
/// A longer list of authors ends in an ellipsis.
const AUTHORS: usize = 6;

macro_rules! assets {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../assets/explorer/", $name))),*) };
}

const PAGE: Page = Page {
    body: assets!("body.html"),
    style: assets!("style.css"),
    script: assets!(
        "words.js",
        "graph.js",
        "filters.js",
        "widgets.js",
        "search.js",
        "filter-bar.js",
        "charts.js",
        "evidence.js",
        "detail.js",
        "overview.js",
        "rankings.js",
        "trends.js",
        "matrix.js",
        "network-chart.js",
        "network.js",
        "classes.js",
        "main.js"
    ),
};

#[derive(Serialize)]
struct Type<'a> {
    label: &'a str,
    heading: Names,
}

/// Its title, year, journal, id, authors, sentences, and each entity with its sentence and place there.
type Paper<'a> = (&'a str, Option<i32>, &'a str, &'a str, String, Vec<&'a str>, Vec<[usize; 4]>);

/// Its type, its Chinese and English name, its spellings, the place that it is a part of, and its class.
type Entity<'a> = (usize, &'a str, &'a str, Vec<String>, isize, isize);

/// Rows are arrays, which halves a large page. Offsets count UTF-16 units, and -1 is no index.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    language: &'static str,
    types: Vec<Type<'a>>,
    place_type: Option<usize>,
    /// Each with its Chinese and English name, and its parents.
    classes: Vec<(&'a str, &'a str, Vec<usize>)>,
    nodes: Vec<Entity<'a>>,
    relations: Vec<&'a str>,
    papers: Vec<Paper<'a>>,
    /// Each with its ends, relation, paper and sentence, and the places of its ends there.
    links: Vec<[usize; 9]>,
}

/// One file that works offline, in Chinese and English: rankings, trends, a matrix, a network and
/// the class tree, with the sentence behind every link.
pub fn explorer(graph: &Graph) -> String {
    let mut data = Data { language: graph.language().code(), ..Data::default() };
    let entities = data.add_entities(graph);
    let papers: HashMap<*const Document, usize> =
        graph.papers().iter().map(std::ptr::from_ref).zip(0..).collect();
    data.papers =
        graph.papers().iter().zip(graph.nodes()).map(|(paper, node)| citation(paper, node)).collect();
    let mut sentences = HashMap::new();
    for triple in graph.triples() {
        match (triple.paper, entities.get(&triple.subject.id), entities.get(&triple.object.id)) {
            (Some(paper), from, Some(&to)) => {
                data.add_edge(triple, papers[&std::ptr::from_ref(paper)], from.copied(), to, &mut sentences)
            }
            (None, Some(&from), Some(&to)) if triple.relation == PART_OF => data.nodes[from].4 = to as isize,
            _ => {}
        }
    }
    PAGE.render(&data)
}

fn citation<'a>(paper: &'a Document, node: &'a Node) -> Paper<'a> {
    let meta = &paper.meta;
    let more = (meta.authors.len() > AUTHORS).then_some("…");
    let authors =
        meta.authors.iter().take(AUTHORS).map(String::as_str).chain(more).collect::<Vec<_>>().join("; ");
    let id =
        meta.doi.as_deref().or(meta.extra.get("file").and_then(|file| file.as_str())).unwrap_or(&paper.id);
    (&node.name, meta.year, meta.journal.as_deref().unwrap_or_default(), id, authors, Vec::new(), Vec::new())
}

impl<'a> Data<'a> {
    /// Returns each one's index.
    fn add_entities(&mut self, graph: &'a Graph) -> HashMap<NodeId, usize> {
        let schema = graph.schema();
        let classes = self.add_classes(&schema.ontology);
        let kinds = graph.entity_types();
        // With no class of its own, a type is one.
        let mut own_classes = Vec::new();
        for label in kinds.iter().map(|kind| kind.name()) {
            let heading = schema.types.get(label).and_then(|kind| kind.heading.as_ref());
            own_classes.push(self.classes.len());
            if schema.class(label).is_none() {
                self.classes.push((
                    heading.map_or(label, |names| &names.zh),
                    heading.map_or(label, |names| &names.en),
                    Vec::new(),
                ));
            }
            self.types.push(Type { label, heading: heading.cloned().unwrap_or_else(|| Names::same(label)) });
        }
        self.place_type =
            kinds.iter().position(|kind| schema.types.get(kind.name()).is_some_and(|kind| kind.places));

        let mut indices = HashMap::new();
        for (node, kind) in
            graph.nodes().filter_map(|node| Some((node, kinds.iter().position(|&kind| *kind == node.kind)?)))
        {
            let class =
                graph.class(node).map_or(Some(own_classes[kind]), |class| classes.get(class).copied());
            let ([zh, en], spellings) =
                (node.both_names(), graph.spellings(node.id).into_iter().take(SPELLINGS).collect());
            indices.insert(node.id, self.nodes.len());
            self.nodes.push((kind, zh, en, spellings, -1, class.map_or(-1, |class| class as isize)));
        }
        indices
    }

    fn add_classes(&mut self, ontology: &'a Ontology) -> HashMap<&'a str, usize> {
        let all = ontology.classes();
        let indices: HashMap<&str, usize> = all.iter().copied().zip(0..).collect();
        let parents = |class| {
            ontology.parents(class).into_iter().filter_map(|parent| indices.get(parent).copied()).collect()
        };
        self.classes = all
            .into_iter()
            .map(|class| (ontology.label(class, "zh"), ontology.label(class, "en"), parents(class)))
            .collect();
        indices
    }

    fn add_edge(
        &mut self,
        triple: Triple<'a>,
        paper: usize,
        from: Option<usize>,
        to: usize,
        known: &mut HashMap<(usize, Span), usize>,
    ) {
        let Some((document, place)) = triple.paper.zip(triple.best_evidence()) else { return };
        let (text, (.., sentences, mentions)) = (document.text(), &mut self.papers[paper]);
        let sentence = *known.entry((paper, place.sentence)).or_insert_with(|| {
            sentences.push(&text[place.sentence]);
            sentences.len() - 1
        });
        let offsets = |span: Span| {
            [span.start, span.end].map(|at| text[place.sentence.start..at].encode_utf16().count())
        };
        let [start, end] = offsets(place.span);
        let Some((from, [from_start, from_end])) = from.zip(place.subject.map(offsets)) else {
            return mentions.push([to, sentence, start, end]);
        };
        let relation =
            self.relations.iter().position(|&known| known == triple.relation).unwrap_or_else(|| {
                self.relations.push(triple.relation);
                self.relations.len() - 1
            });
        self.links.push([from, to, relation, paper, sentence, from_start, from_end, start, end]);
    }
}
