use std::cmp::Reverse;
use std::collections::BTreeMap;

use geo_core::is_unspaced;
use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use crate::{Edge, Evidence, Graph, Node, NodeId, Paper};

/// An entity in a ranking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranked {
    /// Its node.
    pub id: NodeId,
    /// Its name in the language of most papers.
    pub name: String,
    /// In Chinese and English, as its aliases have them; or else its commonest spelling twice.
    pub names: [String; 2],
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
            Node::Entity { label: own, key, names } if own == label => {
                Some((Reverse(self.mentions(*id).count()), key, *id, names))
            }
            _ => None,
        });
        let mut entities: Vec<_> = entities.collect();
        entities.sort_unstable();
        let language = usize::from(!self.is_chinese());
        let ranked = |(Reverse(papers), _, id, names): (_, _, _, &Option<Box<[String; 2]>>)| {
            let commonest = || self.spellings(id).into_iter().next().map(|name| [name.clone(), name]);
            let names = names.as_deref().cloned().or_else(commonest).unwrap_or_default();
            Ranked { id, name: names[language].clone(), names, papers }
        };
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

    /// An entity's spellings, the commonest first.
    pub fn spellings(&self, entity: NodeId) -> Vec<String> {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for Mention { paper, evidence, .. } in self.mentions(entity) {
            for place in evidence {
                *counts
                    .entry(
                        paper.text[place.span.byte_range()].split_whitespace().collect::<Vec<_>>().join(" "),
                    )
                    .or_default() += 1;
            }
        }
        let mut spellings: Vec<_> = counts.into_iter().collect();
        spellings.sort_by_key(|&(_, count)| Reverse(count));
        spellings.into_iter().map(|(spelling, _)| spelling).collect()
    }

    /// Whether most papers are Chinese.
    pub fn is_chinese(&self) -> bool {
        2 * self.papers().filter(|paper| paper.text.contains(is_unspaced)).count() > self.papers().count()
    }
}
