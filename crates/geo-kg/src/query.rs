use std::cmp::Reverse;
use std::collections::BTreeMap;

use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use crate::{Edge, Evidence, Graph, Node, NodeId, Paper};

/// An entity in a ranking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranked {
    /// Its node.
    pub id: NodeId,
    /// Its commonest spelling.
    pub name: String,
    /// How many papers name it.
    pub papers: usize,
}

/// A paper that names an entity.
#[derive(Clone, Copy, Debug)]
pub struct Mention<'a> {
    /// The paper's node.
    pub id: NodeId,
    /// The paper.
    pub paper: &'a Paper,
    /// Each place where it does.
    pub evidence: &'a [Evidence],
}

/// An edge with its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triple<'a> {
    /// Where it starts.
    pub subject: NodeId,
    /// Its relation and evidence.
    pub edge: &'a Edge,
    /// Where it ends.
    pub object: NodeId,
}

impl Graph {
    /// The node with this id.
    pub fn node(&self, id: NodeId) -> Option<&Node> {
        Some(&self.inner[*self.index.get(&id)?].1)
    }

    /// Every paper, in no particular order.
    pub fn papers(&self) -> impl Iterator<Item = &Paper> {
        self.inner.node_weights().filter_map(|(_, node)| node.as_paper())
    }

    /// Every edge, in no particular order.
    pub fn triples(&self) -> impl ExactSizeIterator<Item = Triple<'_>> {
        let id = |index: NodeIndex| self.inner[index].0;
        let edges = self.inner.raw_edges().iter();
        edges.map(move |edge| Triple {
            subject: id(edge.source()),
            edge: &edge.weight,
            object: id(edge.target()),
        })
    }

    /// How many entities there are of each type.
    pub fn entity_counts(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        for (_, node) in self.inner.node_weights() {
            if let Node::Entity { label, .. } = node {
                *counts.entry(label.as_str()).or_default() += 1;
            }
        }
        counts
    }

    /// The `count` entities of a type that the most papers name.
    pub fn top(&self, label: &str, count: usize) -> Vec<Ranked> {
        let entities = self.inner.node_weights().filter_map(|(id, node)| match node {
            Node::Entity { label: own, key } if own == label => {
                Some((Reverse(self.mentions(*id).count()), key, *id))
            }
            _ => None,
        });
        let mut entities: Vec<_> = entities.collect();
        entities.sort_unstable();
        let ranked = |(Reverse(papers), _, id)| Ranked { id, name: self.name(id), papers };
        entities.into_iter().take(count).map(ranked).collect()
    }

    /// The papers that name an entity, in no particular order.
    pub fn mentions(&self, entity: NodeId) -> impl Iterator<Item = Mention<'_>> {
        let edges =
            self.index.get(&entity).into_iter().flat_map(|&index| self.inner.edges_directed(index, Incoming));
        edges.filter_map(|edge| {
            let (id, node) = &self.inner[edge.source()];
            Some(Mention { id: *id, paper: node.as_paper()?, evidence: &edge.weight().evidence })
        })
    }

    fn name(&self, entity: NodeId) -> String {
        let mut spellings: BTreeMap<&str, usize> = BTreeMap::new();
        for Mention { paper, evidence, .. } in self.mentions(entity) {
            evidence
                .iter()
                .for_each(|place| *spellings.entry(&paper.text[place.span.byte_range()]).or_default() += 1);
        }
        let commonest = spellings.into_iter().min_by_key(|&(_, count)| Reverse(count));
        commonest.map(|(name, _)| name.split_whitespace().collect::<Vec<_>>().join(" ")).unwrap_or_default()
    }
}
