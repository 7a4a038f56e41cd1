//! Nodes, edges, neighbours and paths.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use geo_core::{Document, Language, is_unspaced};
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{EdgeReference, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef, UndirectedAdaptor};

use crate::parts::Edge;
use crate::{Evidence, Graph, Kind, Node, NodeId};

/// An edge with its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triple<'a> {
    /// Where it starts.
    pub subject: &'a Node,
    /// Such as `uses method`.
    pub relation: &'a str,
    /// Where it ends.
    pub object: &'a Node,
    /// The paper that says so. The gazetteer's edges have none.
    pub paper: Option<&'a Document>,
    /// Each place in its text where it does. An edge from its metadata has none.
    pub evidence: &'a [Evidence],
    /// A survey's hedges, conditions and sides, such as `东侧`, parted by semicolons.
    pub modifiers: Option<&'a str>,
}

impl<'a> Triple<'a> {
    /// The evidence to show. A title is shown anyway, so a later sentence tells more.
    pub fn best_evidence(&self) -> Option<&'a Evidence> {
        self.evidence.iter().find(|place| place.sentence.start > 0).or(self.evidence.first())
    }

    /// The node of its paper. Where that is the subject, the text need not be hashed again.
    pub(crate) fn paper_node(&self) -> Option<NodeId> {
        if self.subject.kind == Kind::Paper {
            Some(self.subject.id)
        } else {
            self.paper.map(|paper| NodeId(paper.fingerprint()))
        }
    }

    /// The sentence of [`Triple::best_evidence`].
    pub fn sentence(&self) -> Option<&'a str> {
        Some(&self.paper?.text()[self.best_evidence()?.sentence])
    }
}

impl Graph {
    pub(crate) fn triple<'a>(&'a self, edge: EdgeReference<'a, Edge>) -> Triple<'a> {
        let Edge { relation, paper, evidence, modifiers } = edge.weight();
        Triple {
            subject: &self.inner[edge.source()],
            relation: &self.relations[*relation as usize],
            object: &self.inner[edge.target()],
            paper: paper.map(|paper| &self.papers[paper as usize]),
            evidence,
            modifiers: modifiers.as_deref(),
        }
    }

    /// The document of a paper's node.
    pub fn paper(&self, id: NodeId) -> Option<&Document> {
        self.papers.get(self.index.get(&id)?.index())
    }

    /// Every node. The papers' come first, in the order of [`Graph::papers`].
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &Node> {
        self.inner.raw_nodes().iter().map(|node| &node.weight)
    }

    /// Every edge, a paper's after the other.
    pub fn triples(&self) -> impl ExactSizeIterator<Item = Triple<'_>> {
        self.inner.edge_references().map(|edge| self.triple(edge))
    }

    /// The edges from a node, then those to it.
    pub fn neighbours(&self, id: NodeId) -> impl Iterator<Item = Triple<'_>> {
        let index = self.index.get(&id).copied();
        let edges = [Outgoing, Incoming].into_iter().flat_map(move |way| {
            index.into_iter().flat_map(move |index| self.inner.edges_directed(index, way))
        });
        edges.map(|edge| self.triple(edge))
    }

    /// The edges from papers to a node.
    pub fn mentions(&self, id: NodeId) -> impl Iterator<Item = Triple<'_>> {
        self.neighbours(id).filter(move |triple| triple.object.id == id && triple.subject.kind == Kind::Paper)
    }

    /// A shortest path between two nodes, along edges either way. A year ties too much together
    /// to be a step.
    pub fn path(&self, from: NodeId, to: NodeId) -> Option<Vec<&Node>> {
        let (start, goal) = (*self.index.get(&from)?, *self.index.get(&to)?);
        let is_step = |edge: EdgeReference<Edge>| {
            self.inner[edge.target()].kind != Kind::Year || [start, goal].contains(&edge.target())
        };
        let steps = EdgeFiltered::from_fn(&self.inner, is_step);
        let mut before = vec![NodeIndex::end(); self.inner.node_count()];
        let mut queue = std::collections::VecDeque::from([goal]);
        before[goal.index()] = goal;
        while let Some(node) = queue.pop_front().filter(|_| before[start.index()] == NodeIndex::end()) {
            for next in petgraph::visit::IntoNeighbors::neighbors(UndirectedAdaptor(&steps), node) {
                if before[next.index()] == NodeIndex::end() {
                    before[next.index()] = node;
                    queue.push_back(next);
                }
            }
        }
        let path = std::iter::successors(Some(start), |&node| (node != goal).then(|| before[node.index()]));
        (before[start.index()] != NodeIndex::end()).then(|| path.map(|node| &self.inner[node]).collect())
    }

    /// How many nodes there are of each kind, the entity types in the schema's order.
    pub fn counts(&self) -> Vec<(&Kind, usize)> {
        let mut counts = BTreeMap::new();
        self.nodes().for_each(|node| *counts.entry(&node.kind).or_default() += 1);
        let mut counts: Vec<(&Kind, usize)> = counts.into_iter().collect();
        counts
            .sort_by_key(|(kind, _)| self.schema.types.get(kind.name()).map_or(usize::MAX, |kind| kind.rank));
        counts
    }

    /// The entity types that it has nodes of, in the schema's order.
    pub fn entity_types(&self) -> Vec<&Kind> {
        self.counts()
            .into_iter()
            .map(|(kind, _)| kind)
            .filter(|kind| matches!(kind, Kind::Entity(_)))
            .collect()
    }

    /// The ontology's nearest class for an entity: the one that has its name, or else its type's.
    pub fn class<'a>(&'a self, node: &'a Node) -> Option<&'a str> {
        // The type of a class or a concept is one of the W3C's.
        let is_own = |class: &&str| !class.starts_with("http://www.w3.org/");
        let own = node
            .concept
            .as_deref()
            .map(|iri| self.schema.ontology.types(iri).into_iter().find(is_own).unwrap_or(iri));
        own.or_else(|| self.schema.class(node.kind.name()).filter(|_| matches!(node.kind, Kind::Entity(_))))
    }

    /// An entity's spellings, the commonest first.
    pub fn spellings(&self, id: NodeId) -> Vec<String> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for (paper, evidence) in self.mentions(id).filter_map(|triple| Some((triple.paper?, triple.evidence)))
        {
            evidence.iter().for_each(|place| *counts.entry(&paper.text()[place.span]).or_default() += 1);
        }
        let mut spellings: Vec<_> = counts.into_iter().collect();
        spellings.sort_by_key(|&(_, count)| Reverse(count));
        spellings.into_iter().map(|(spelling, _)| geo_core::one_line(spelling)).collect()
    }

    /// Chinese if most of its papers are.
    pub fn language(&self) -> Language {
        let is_chinese = |paper: &&Document| paper.text().chars().take(200).any(is_unspaced);
        if 2 * self.papers.iter().filter(is_chinese).count() > self.papers.len() {
            Language::Chinese
        } else {
            Language::English
        }
    }
}
