//! The properties of nodes and edges, which every format but RDF writes alike.

use std::borrow::Cow;
use std::fmt;

use crate::{Graph, Kind, Node, Placement, Triple};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Value<'a> {
    #[default]
    Missing,
    Text(Cow<'a, str>),
    Whole(i64),
    Fraction(f32),
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing => Ok(()),
            Self::Text(text) => text.fmt(out),
            Self::Whole(number) => number.fmt(out),
            Self::Fraction(number) => write!(out, "{number:?}"),
        }
    }
}

pub(super) fn text<'a>(text: Option<impl Into<Cow<'a, str>>>) -> Value<'a> {
    text.map(Into::into).filter(|text| !text.is_empty()).map_or(Value::Missing, Value::Text)
}

/// A property's name, and its type as both GraphML and Neo4j call it.
pub(super) type Column = (&'static str, &'static str);

pub(super) const NODE_COLUMNS: [Column; 10] = [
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
];

/// `language` is the graph's.
pub(super) fn node_values<'a>(graph: &'a Graph, node: &'a Node, language: usize) -> [Value<'a>; 10] {
    let (paper, names, ontology) = (graph.paper(node.id), node.names.as_deref(), &graph.schema().ontology);
    let (code, candidates) = match node.place.as_deref() {
        Some(Placement::Is(code)) => (Some(code.as_str()), None),
        Some(Placement::OneOf(codes)) => (None, Some(codes.join(" "))),
        _ => (None, None),
    };
    [
        text(Some(node.both_names()[language])),
        text(names.map(|names| names.zh.as_str())),
        text(names.map(|names| names.en.as_str())),
        if node.kind == Kind::Paper {
            Value::Missing
        } else {
            Value::Whole(graph.mentions(node.id).count() as i64)
        },
        text(graph.class(node).map(|class| ontology.label(class, ["zh", "en"][language]))),
        text(code),
        text(candidates),
        text(paper.map(|paper| paper.id.as_str())),
        paper.and_then(|paper| paper.meta.year).map_or(Value::Missing, |year| Value::Whole(year.into())),
        text(paper.and_then(|paper| paper.meta.doi.as_deref())),
    ]
}

/// `paper` is a node's id. Two papers that link the same entities give two edges.
pub(super) const EDGE_COLUMNS: [Column; 4] =
    [("paper", "string"), ("mention", "string"), ("sentence", "string"), ("score", "float")];

pub(super) fn edge_values<'a>(triple: &Triple<'a>) -> [Value<'a>; 4] {
    let evidence = triple.best_evidence();
    [
        text(triple.paper_node().map(|paper| paper.to_string())),
        text(triple.paper.zip(evidence).map(|(paper, place)| &paper.text()[place.span])),
        text(triple.sentence()),
        evidence
            .and_then(|place| place.score)
            .filter(|score| score.is_finite())
            .map_or(Value::Missing, Value::Fraction),
    ]
}
