use std::collections::BTreeMap;

use foldhash::HashMap;
use geo_core::{Document, Labelled};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::derive::{Derived, derive};
use crate::parts::Edge;
use crate::{Node, NodeId, Result, Schema};

/// Papers, the entities that they name and the edges between them.
///
/// It is a function of its papers and its schema. One paper's abbreviation can change another's
/// nodes, so each change derives it anew: add papers in one call, not one by one.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub(crate) schema: Schema,
    /// By fingerprint. Each has the index of its node.
    pub(crate) papers: Vec<Document>,
    pub(crate) relations: Vec<String>,
    pub(crate) inner: DiGraph<Node, Edge>,
    pub(crate) index: HashMap<NodeId, NodeIndex>,
}

impl Graph {
    /// The graph of `papers`. Of two with the same [`fingerprint`](Document::fingerprint), the later counts.
    ///
    /// # Errors
    /// If the schema has a township with an impossible code.
    pub fn new(schema: Schema, papers: impl IntoIterator<Item = Document>) -> Result<Self> {
        let mut latest = BTreeMap::new();
        latest.extend(papers.into_iter().map(|paper| (paper.fingerprint(), paper)));
        let papers: Vec<_> = latest.into_values().collect();
        let derived = derive(&papers, &schema)?;
        Ok(Self::of(schema, papers, derived))
    }

    pub(crate) fn of(
        schema: Schema,
        papers: Vec<Document>,
        Derived { nodes, relations, edges }: Derived,
    ) -> Self {
        let mut inner = DiGraph::with_capacity(nodes.len(), edges.len());
        let index = nodes.into_iter().map(|node| (node.id, inner.add_node(node))).collect();
        edges.into_iter().for_each(|(from, to, edge)| _ = inner.add_edge(from.into(), to.into(), edge));
        Self { schema, papers, relations, inner, index }
    }

    /// With `papers` added, each replacing any with its id and text.
    ///
    /// # Errors
    /// As [`Graph::new`].
    pub fn with_papers(self, papers: impl IntoIterator<Item = Document>) -> Result<Self> {
        Self::new(self.schema, self.papers.into_iter().chain(papers))
    }

    /// Without some papers, and whatever only they name.
    ///
    /// # Errors
    /// As [`Graph::new`].
    pub fn without_papers(self, mut is_unwanted: impl FnMut(&Document) -> bool) -> Result<Self> {
        Self::new(self.schema, self.papers.into_iter().filter(|paper| !is_unwanted(paper)))
    }

    /// The graph of all the papers of some graphs, given as [their parts](Graph::into_parts), which is the same in any order. Of two copies of a
    /// paper it takes one with given entities, then the one with more.
    ///
    /// # Errors
    /// As [`Graph::new`].
    pub fn merge(graphs: impl IntoIterator<Item = (Schema, Vec<Document>)>) -> Result<Self> {
        let (mut schema, mut papers) = (Schema::default(), Vec::new());
        for (own_schema, own_papers) in graphs {
            schema.merge(own_schema);
            papers.extend(own_papers.into_iter().map(|paper| (paper.fingerprint(), paper)));
        }
        let rank = |paper: &Document| (paper.labelled == Some(Labelled::Given), paper.entities().len());
        papers.sort_by(|(a, first), (b, second)| {
            let by_content = || {
                if first == second {
                    std::cmp::Ordering::Equal
                } else {
                    format!("{first:?}").cmp(&format!("{second:?}"))
                }
            };
            (a, rank(first)).cmp(&(b, rank(second))).then_with(by_content)
        });
        Self::new(schema, papers.into_iter().map(|(_, paper)| paper))
    }

    /// Its types, aliases, corrections and ontology.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Its papers, in no particular order.
    pub fn papers(&self) -> &[Document] {
        &self.papers
    }

    /// The same, to keep.
    pub fn into_parts(self) -> (Schema, Vec<Document>) {
        (self.schema, self.papers)
    }
}
