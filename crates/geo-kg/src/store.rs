use std::borrow::Cow;
use std::path::Path;

use geo_core::{Document, Format};
use petgraph::visit::EdgeRef;
use serde::{Deserialize, Serialize};

use crate::derive::Derived;
use crate::parts::Edge;
use crate::{Evidence, Graph, Kind, Node, Result, Schema};

const FORMAT: Format = Format {
    magic: b"geokg graph\0",
    version: 1,
    kind: "graph",
    remedy: "delete it, and build again from documents.jsonl or the inputs",
};

/// Its ends, relation and paper as indices, its evidence and its modifiers.
type StoredEdge<'a> = (u32, u32, u32, Option<u32>, Cow<'a, [Evidence]>, Option<Cow<'a, str>>);

/// Nodes and edges are stored too, so that a graph opens as it was, whatever a later version would derive.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    schema: Cow<'a, Schema>,
    papers: Cow<'a, [Document]>,
    nodes: Vec<Cow<'a, Node>>,
    relations: Cow<'a, [String]>,
    edges: Vec<StoredEdge<'a>>,
}

impl Stored<'_> {
    fn fits(&self, (from, to, relation, paper, evidence, _): &StoredEdge) -> bool {
        let text = paper.map_or(Some(""), |paper| self.papers.get(paper as usize).map(Document::text));
        let in_text = |&Evidence { subject, span, sentence, .. }: &Evidence| {
            let fits = |span: geo_core::Span| {
                span.fits(text.unwrap_or_default())
                    && sentence.start <= span.start
                    && span.end <= sentence.end
            };
            [sentence, span].into_iter().chain(subject).all(fits)
        };
        (*from.max(to) as usize) < self.nodes.len()
            && (*relation as usize) < self.relations.len()
            && text.is_some()
            && (*from as usize >= self.papers.len() || *paper == Some(*from) || evidence.is_empty())
            && evidence.iter().all(in_text)
    }
}

impl Graph {
    /// Writes the whole graph to one file, or nothing. Equal graphs give equal bytes.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let edges = self.inner.edge_references().map(|edge| {
            let Edge { relation, paper, evidence, modifiers } = edge.weight();
            (
                edge.source().index() as u32,
                edge.target().index() as u32,
                *relation,
                *paper,
                Cow::Borrowed(&**evidence),
                modifiers.as_deref().map(Cow::Borrowed),
            )
        });
        let stored = Stored {
            schema: Cow::Borrowed(&self.schema),
            papers: Cow::Borrowed(&self.papers),
            nodes: self.inner.node_weights().map(Cow::Borrowed).collect(),
            relations: Cow::Borrowed(&self.relations),
            edges: edges.collect(),
        };
        Ok(FORMAT.save(path.as_ref(), &stored)?)
    }

    /// Reads what [`Graph::save`] wrote.
    ///
    /// # Errors
    /// If the file is missing, damaged or of another kind.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let stored: Stored = FORMAT.load(path)?;
        let count = stored.papers.len();
        let papers_lead = stored.nodes.len() >= count
            && stored
                .nodes
                .iter()
                .enumerate()
                .all(|(index, node)| (node.kind == Kind::Paper) == (index < count));
        if !papers_lead || !stored.edges.iter().all(|edge| stored.fits(edge)) {
            return Err(FORMAT.damaged(path, "its nodes and edges do not fit its papers").into());
        }
        let edge = |(from, to, relation, paper, evidence, modifiers): StoredEdge| {
            (
                from,
                to,
                Edge { relation, paper, evidence: evidence.into(), modifiers: modifiers.map(Into::into) },
            )
        };
        let derived = Derived {
            nodes: stored.nodes.into_iter().map(Cow::into_owned).collect(),
            relations: stored.relations.into_owned(),
            edges: stored.edges.into_iter().map(edge).collect(),
        };
        Ok(Self::of(stored.schema.into_owned(), stored.papers.into_owned(), derived))
    }
}
