use std::path::Path;

use geo_core::{Format, Result};
use serde::{Deserialize, Serialize};

use crate::{Edge, Evidence, Graph, Node, NodeId};

const FORMAT: Format = Format {
    magic: b"geokg graph\0",
    version: 1,
    kind: "graph",
    remedy: "build the graph anew in an empty folder, from its inputs or its documents.jsonl",
};

#[derive(Serialize, Deserialize)]
struct Stored<N, E> {
    nodes: Vec<(NodeId, N)>,
    edges: Vec<(NodeId, NodeId, E)>,
}

impl Graph {
    /// Writes the whole graph to one file. Equal graphs give equal bytes.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut nodes: Vec<_> = self.inner.node_weights().map(|(id, node)| (*id, node)).collect();
        let mut edges: Vec<_> =
            self.triples().map(|triple| (triple.subject, triple.object, triple.edge)).collect();
        nodes.sort_unstable_by_key(|&(id, _)| id);
        edges.sort_unstable_by_key(|&(from, to, edge)| (from, to, edge.paper, &edge.relation));
        FORMAT.save(path.as_ref(), &Stored { nodes, edges })
    }

    /// Reads what [`Graph::save`] wrote.
    ///
    /// # Errors
    /// If the file is missing, damaged or of another kind.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let Stored::<Node, Edge> { nodes, edges } = FORMAT.load(path)?;
        let mut graph = Self::default();
        for (id, node) in nodes {
            graph.add_node(id, || node);
        }
        for (number, (from, to, edge)) in edges.into_iter().enumerate() {
            if !graph.supports(from, to, &edge) {
                return Err(FORMAT.damaged(path, format!("edge {number} does not fit its nodes")));
            }
            graph.inner.add_edge(graph.index[&from], graph.index[&to], edge);
        }
        Ok(graph)
    }

    /// Whether the edge runs from its paper or an entity to an entity, with evidence in that paper.
    fn supports(&self, from: NodeId, to: NodeId, edge: &Edge) -> bool {
        let Some(paper) = self.node(edge.paper).and_then(Node::as_paper) else { return false };
        let is_entity = |id| matches!(self.node(id), Some(Node::Entity { .. }));
        let in_paper = |&Evidence { span, sentence, .. }: &Evidence| {
            span.fits(&paper.text)
                && sentence.fits(&paper.text)
                && sentence.start <= span.start
                && span.end <= sentence.end
        };
        (from == edge.paper || is_entity(from))
            && is_entity(to)
            && !edge.evidence.is_empty()
            && edge.evidence.iter().all(in_paper)
    }
}
