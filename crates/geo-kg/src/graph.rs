use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use geo_core::{Document, Span};
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;

use crate::naming::Thing;
use crate::{Edge, Evidence, Naming, Node, NodeId, Paper};

/// The relation from a paper to each type of entity. Any other type gets `mentions`.
#[derive(Clone, Debug, Default)]
pub struct Relations(BTreeMap<String, String>);

impl Relations {
    /// The relation to entities of type `label`.
    pub fn to(&self, label: &str) -> &str {
        self.0.get(label).map_or("mentions", String::as_str)
    }
}

impl<L: Into<String>, R: Into<String>> FromIterator<(L, R)> for Relations {
    fn from_iter<I: IntoIterator<Item = (L, R)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(label, relation)| (label.into(), relation.into())).collect())
    }
}

/// What became of the documents given to [`Graph::add_papers`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Added {
    /// Papers that the graph did not have.
    pub new: usize,
    /// Papers that it had, which now have the entities just given.
    pub replaced: usize,
    /// Documents that gave way to a later one with the same id and text.
    pub repeated: usize,
}

/// Papers, entities and the edges between them.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub(crate) inner: DiGraph<(NodeId, Node), Edge>,
    pub(crate) index: HashMap<NodeId, NodeIndex>,
}

impl Graph {
    /// Adds each document, an edge to each entity that it names, and an edge for each of its
    /// relations. A paper with the same [`fingerprint`](Document::fingerprint) is replaced.
    pub fn add_papers(&mut self, documents: &[Document], relations: &Relations, naming: &Naming) -> Added {
        let latest: BTreeMap<_, _> =
            documents.iter().map(|document| (NodeId(document.fingerprint()), document)).collect();
        let known: HashSet<NodeId> =
            latest.keys().copied().filter(|id| self.index.contains_key(id)).collect();
        self.remove(&known);
        let things: Vec<_> = latest.par_iter().map(|(_, document)| naming.resolve(document)).collect();
        for ((&id, document), things) in latest.iter().zip(things) {
            self.add_paper(id, document, things, relations);
        }
        Added {
            new: latest.len() - known.len(),
            replaced: known.len(),
            repeated: documents.len() - latest.len(),
        }
    }

    /// Whether it has a paper with the id and text of `document`.
    pub fn contains(&self, document: &Document) -> bool {
        self.index.contains_key(&NodeId(document.fingerprint()))
    }

    fn add_paper(
        &mut self,
        id: NodeId,
        document: &Document,
        things: Vec<Option<Thing>>,
        relations: &Relations,
    ) {
        let (text, entities, sentences) = (document.text(), document.annotations(), document.sentences());
        let paper = Paper { id: document.id.clone(), meta: document.meta.clone(), text: text.to_owned() };
        let paper = self.add_node(id, || Node::Paper(Box::new(paper)));
        let nodes: Vec<_> = entities
            .iter()
            .zip(things)
            .map(|(entity, thing)| Some(self.add_entity(&entity.label, thing?)))
            .collect();

        let mut edges: BTreeMap<(NodeIndex, NodeIndex, &str), Vec<Evidence>> = BTreeMap::new();
        let mut support = |edge, span: Span, score| {
            edges.entry(edge).or_default().push(Evidence {
                span,
                sentence: span.context(text, &sentences),
                score,
            });
        };
        for (entity, node) in entities.iter().zip(&nodes).filter_map(|(entity, &node)| Some((entity, node?)))
        {
            support((paper, node, relations.to(&entity.label)), entity.span, entity.score);
        }
        for relation in document.relations() {
            let (from, to) = (entities[relation.from].span, entities[relation.to].span);
            let both = Span::new(from.start.min(to.start), from.end.max(to.end));
            if let Some((from, to)) = nodes[relation.from].zip(nodes[relation.to]) {
                support((from, to, &relation.label), both, None);
            }
        }
        for ((from, to, relation), evidence) in edges {
            self.inner.add_edge(from, to, Edge { relation: relation.to_owned(), paper: id, evidence });
        }
    }

    fn add_entity(&mut self, label: &str, Thing { key, names }: Thing) -> NodeIndex {
        let index = self.add_node(NodeId::entity(label, &key), || Node::Entity {
            label: label.to_owned(),
            key,
            names: None,
        });
        if let (Node::Entity { names: shown, .. }, Some(names)) = (&mut self.inner[index].1, names)
            && shown.as_deref().is_none_or(|shown| *names < *shown)
        {
            *shown = Some(Box::new((*names).clone()));
        }
        index
    }

    pub(crate) fn add_node(&mut self, id: NodeId, node: impl FnOnce() -> Node) -> NodeIndex {
        *self.index.entry(id).or_insert_with(|| self.inner.add_node((id, node())))
    }

    /// Builds the graph again without them, since taking out edges one by one walks a common
    /// entity's whole list for each.
    fn remove(&mut self, papers: &HashSet<NodeId>) {
        if papers.is_empty() {
            return;
        }
        let (nodes, mut edges) = std::mem::take(self).inner.into_nodes_edges();
        edges.retain(|edge| !papers.contains(&edge.weight.paper));
        let named: HashSet<NodeIndex> = edges.iter().map(|edge| edge.target()).collect();
        let mut moved = Vec::new();
        for (index, node) in nodes.into_iter().enumerate() {
            let (id, node) = node.weight;
            let kept = match node {
                Node::Paper(_) => !papers.contains(&id),
                Node::Entity { .. } => named.contains(&NodeIndex::new(index)),
            };
            moved.push(if kept { self.add_node(id, || node) } else { NodeIndex::end() });
        }
        for edge in edges {
            self.inner.add_edge(moved[edge.source().index()], moved[edge.target().index()], edge.weight);
        }
    }
}
