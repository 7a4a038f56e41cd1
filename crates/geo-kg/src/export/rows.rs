//! The properties of nodes and edges, which every format but RDF writes alike.

use std::borrow::Cow;
use std::fmt;

use crate::{Graph, Kind, Node, Placement, Triple};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Cell<'a> {
    #[default]
    Missing,
    Text(Cow<'a, str>),
    Whole(i64),
    Fraction(f32),
    Number(f64),
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing => Ok(()),
            Self::Text(text) => text.fmt(out),
            Self::Whole(number) => number.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Fraction(number) => write!(out, "{number:?}"),
        }
    }
}

pub(crate) fn text<'a>(text: Option<impl Into<Cow<'a, str>>>) -> Cell<'a> {
    text.map(Into::into).filter(|text| !text.is_empty()).map_or(Cell::Missing, Cell::Text)
}

/// A property's name, and its type as both GraphML and Neo4j call it.
pub(super) type Column = (&'static str, &'static str);

pub(super) const NODE_COLUMNS: [Column; 13] = [
    ("name", "string"),
    ("name_zh", "string"),
    ("name_en", "string"),
    ("papers", "int"),
    ("class", "string"),
    ("place_code", "string"),
    ("place_candidates", "string"),
    ("paper_id", "string"),
    ("year", "int"),
    ("doi", "string"),
    ("min", "double"),
    ("max", "double"),
    ("unit", "string"),
];

/// `language` is the graph's.
pub(super) fn node_values<'a>(
    graph: &'a Graph,
    node: &'a Node,
    language: geo_core::Language,
) -> [Cell<'a>; 13] {
    let measure = node.measure.as_deref();
    let (paper, names, ontology) = (graph.paper(node.id), node.names.as_deref(), &graph.schema().ontology);
    let (code, candidates) = match node.place.as_deref() {
        Some(Placement::Is(code)) => (Some(code.as_str()), None),
        Some(Placement::OneOf(codes)) => (None, Some(codes.join(" "))),
        _ => (None, None),
    };
    [
        text(Some(language.pick(node.both_names()))),
        text(names.map(|names| names.zh.as_str())),
        text(names.map(|names| names.en.as_str())),
        if node.kind == Kind::Paper {
            Cell::Missing
        } else {
            Cell::Whole(graph.mentions(node.id).count() as i64)
        },
        text(graph.class(node).map(|class| ontology.label(class, language.code()))),
        text(code),
        text(candidates),
        text(paper.map(|paper| paper.id.as_str())),
        paper.and_then(|paper| paper.meta.year).map_or(Cell::Missing, |year| Cell::Whole(year.into())),
        text(paper.and_then(|paper| paper.meta.doi.as_deref())),
        measure.and_then(|measure| measure.min).map_or(Cell::Missing, Cell::Number),
        measure.and_then(|measure| measure.max).map_or(Cell::Missing, Cell::Number),
        text(measure.and_then(|measure| measure.unit.as_deref())),
    ]
}

/// `paper` is a node's id. Two papers that link the same entities give two edges.
pub(super) const EDGE_COLUMNS: [Column; 5] = [
    ("paper", "string"),
    ("mention", "string"),
    ("sentence", "string"),
    ("score", "float"),
    ("modifiers", "string"),
];

pub(super) fn edge_values<'a>(triple: &Triple<'a>) -> [Cell<'a>; 5] {
    let evidence = triple.best_evidence();
    [
        text(triple.paper_node().map(|paper| paper.to_string())),
        text(triple.paper.zip(evidence).map(|(paper, place)| &paper.text()[place.span])),
        text(triple.sentence()),
        evidence
            .and_then(|place| place.score)
            .filter(|score| score.is_finite())
            .map_or(Cell::Missing, Cell::Fraction),
        text(triple.modifiers),
    ]
}
