//! What a graph is made of.

use std::fmt;
use std::sync::Arc;

use geo_core::Span;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::Names;

/// The relation from a place to the one that it lies in.
pub const PART_OF: &str = "part of";

/// A node's identity, which is the same in every graph that has the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub(crate) u64);

impl NodeId {
    pub(crate) fn of(kind: &Kind, key: &str) -> Self {
        // Inverted, so that it never equals a paper's hash of the same two strings.
        let seed = !xxh3_64(kind.name().as_bytes()) ^ u64::from(matches!(kind, Kind::Entity(_)));
        Self(xxh3_64_with_seed(key.as_bytes(), seed))
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // With a letter first, a spreadsheet cannot take it for a number.
        write!(f, "n{:016x}", self.0)
    }
}

/// What a node is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the usual bibliographic fields")]
pub enum Kind {
    /// An entity of this type.
    Entity(Arc<str>),
    Paper,
    Year,
    Journal,
    Author,
    Institution,
    Keyword,
}

impl Kind {
    /// An entity's label, or else such as `Paper`.
    pub fn name(&self) -> &str {
        match self {
            Self::Entity(label) => label,
            Self::Paper => "Paper",
            Self::Year => "Year",
            Self::Journal => "Journal",
            Self::Author => "Author",
            Self::Institution => "Institution",
            Self::Keyword => "Keyword",
        }
    }
}

/// What the gazetteer makes of a name, in its codes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Placement {
    /// It is this country or division.
    Is(String),
    /// It lies in this one.
    Within(String),
    /// It could be any of these, and its papers do not say which.
    OneOf(Vec<String>),
}

/// The amount of a survey's value, in the base unit of its kind, such as `m3`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    /// The lower end, unless it is open.
    pub min: Option<f64>,
    /// The upper end, unless it is open.
    pub max: Option<f64>,
    /// `None` for a bare number.
    pub unit: Option<String>,
}

/// A paper, or something that papers name or have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// Its identity.
    pub id: NodeId,
    /// What it is.
    pub kind: Kind,
    /// A paper's title, or else the commonest spelling.
    pub name: String,
    /// What an alias, the ontology, the gazetteer or a correction calls it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub names: Option<Box<Names>>,
    /// The IRI of the ontology's class or individual that has its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub concept: Option<Box<str>>,
    /// Where it is, if it is a place that the gazetteer knows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Box<Placement>>,
    /// Its amount, if it is a survey's measurement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measure: Option<Box<Measure>>,
}

impl Node {
    /// Its name in Chinese and in English.
    pub fn both_names(&self) -> [&str; 2] {
        self.names.as_ref().map_or([&self.name; 2], |names| [&names.zh, &names.en])
    }
}

/// A place in a paper's text that supports an edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredEvidence", into = "StoredEvidence")]
pub struct Evidence {
    /// The subject's name, unless that is the paper.
    pub subject: Option<Span>,
    /// The object's name.
    pub span: Span,
    /// The sentence around them.
    pub sentence: Span,
    /// The tagger's confidence, if it gave one.
    pub score: Option<f32>,
}

type StoredEvidence = (Option<Span>, Span, Span, Option<f32>);

impl From<StoredEvidence> for Evidence {
    fn from((subject, span, sentence, score): StoredEvidence) -> Self {
        Self { subject, span, sentence, score }
    }
}

impl From<Evidence> for StoredEvidence {
    fn from(Evidence { subject, span, sentence, score }: Evidence) -> Self {
        (subject, span, sentence, score)
    }
}

/// Its relation and paper are indices into the graph's lists of those.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Edge {
    pub relation: u32,
    pub paper: Option<u32>,
    pub evidence: Box<[Evidence]>,
    pub modifiers: Option<Box<str>>,
}
