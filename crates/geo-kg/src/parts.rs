//! What a graph is made of.

use std::fmt;

use geo_core::{Meta, Span};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A node's identity, which is the same in every graph that has the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub(crate) u64);

impl NodeId {
    pub(crate) fn entity(label: &str, key: &str) -> Self {
        // Inverted, so that it never equals a paper's hash of the same two strings.
        Self(xxh3_64_with_seed(key.as_bytes(), !xxh3_64(label.as_bytes())))
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// A document in the graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paper {
    /// The document's id.
    pub id: String,
    /// Title, year and so on.
    pub meta: Meta,
    /// The text that evidence points into.
    pub text: String,
}

/// A paper, or something that papers name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Node {
    /// A document.
    Paper(Box<Paper>),
    /// All the names that a [`Naming`](crate::Naming) takes for one thing.
    Entity {
        /// The entity type.
        label: String,
        /// What its names have in common.
        key: String,
        /// Its Chinese and English name, if an alias or a correction gives them.
        names: Option<Box<[String; 2]>>,
    },
}

impl Node {
    /// The paper, if it is one.
    pub fn as_paper(&self) -> Option<&Paper> {
        match self {
            Self::Paper(paper) => Some(paper),
            Self::Entity { .. } => None,
        }
    }
}

/// A place in a paper's text that supports an edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The name, or for a link between entities the stretch that covers both.
    pub span: Span,
    /// The sentence around it.
    pub sentence: Span,
    /// The tagger's confidence, if it gave one.
    pub score: Option<f32>,
}

/// What one paper says about two nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    /// Such as `uses method`.
    pub relation: String,
    /// The paper that says it.
    pub paper: NodeId,
    /// Each place where it does. There is at least one.
    pub evidence: Vec<Evidence>,
}
