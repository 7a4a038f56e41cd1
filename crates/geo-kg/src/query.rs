//! Rankings, trends and co-occurrence, over the papers that a filter keeps.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use geo_core::{Document, Span, fold};
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use crate::naming::Naming;
use crate::{Error, Graph, Kind, Node, NodeId, PART_OF, Placement, Result, bibliography};

/// Which papers count. The default keeps all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// The first year. With either year, a paper that has none is left out.
    pub since: Option<i32>,
    /// The last year.
    pub until: Option<i32>,
    /// A paper needs a node of each group, such as [`Graph::find`] gives.
    pub with: Vec<Vec<NodeId>>,
    /// Whether one of its sentences must name them all.
    pub same_sentence: bool,
}

/// A node in a ranking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranked<'a> {
    /// The node.
    pub node: &'a Node,
    /// How many papers name or have it.
    pub papers: usize,
}

/// A paper that a filter keeps.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit<'a> {
    /// The paper.
    pub paper: &'a Document,
    /// A sentence for each node that was asked for, or those that have them all.
    pub sentences: Vec<&'a str>,
}

impl Graph {
    /// The nodes that go by `name` in any language or spelling, with the places inside them and
    /// the entities of the classes below them. Only those of `kind`, if that is given.
    ///
    /// # Errors
    /// If there is none, or the name could be several places.
    pub fn find(&self, name: &str, kind: Option<&Kind>) -> Result<Vec<NodeId>> {
        let (naming, ontology, folded) = (Naming::new(&self.schema)?, &self.schema.ontology, fold(name));
        let kinds: Vec<_> = self
            .counts()
            .into_iter()
            .map(|(kind, _)| kind)
            .filter(|&own| kind.is_none_or(|kind| kind == own))
            .collect();
        let (mut found, mut open) = (Vec::new(), Vec::new());
        for &kind in kinds.iter().filter(|kind| matches!(kind, Kind::Entity(_))) {
            let thing = naming.identify(kind.name(), name);
            if let Some(Placement::OneOf(codes)) = thing.as_ref().and_then(|thing| thing.place.as_ref()) {
                open.extend(codes.iter().filter_map(|code| naming.full_name(code)));
            } else {
                found.extend(thing.map(|thing| NodeId::of(kind, &thing.key)));
            }
        }
        let concepts: HashSet<&str> = ontology
            .find(name)
            .into_iter()
            .flat_map(|class| ontology.descendants(class).into_iter().chain([class]))
            .collect();
        let is_below = |iri: &str| {
            concepts.contains(iri) || ontology.types(iri).iter().any(|class| concepts.contains(class))
        };
        let nodes = || self.nodes().filter(|node| kinds.contains(&&node.kind));
        found
            .extend(nodes().filter(|node| node.concept.as_deref().is_some_and(is_below)).map(|node| node.id));
        found.retain(|id| self.index.contains_key(id));
        if found.is_empty() && !open.is_empty() {
            return Err(Error::AmbiguousPlace { name: name.to_owned(), candidates: open.join(", ") });
        }
        if found.is_empty() {
            // An abbreviation that only the papers define.
            let named = self
                .triples()
                .filter(|triple| kinds.contains(&&triple.object.kind) && triple.subject.kind == Kind::Paper);
            let is_spelt =
                |text: &str, span: Span| span.len() <= 3 * name.len() && fold(&text[span]) == folded;
            found.extend(
                named
                    .filter(|triple| {
                        triple
                            .evidence
                            .iter()
                            .any(|place| triple.paper.is_some_and(|paper| is_spelt(paper.text(), place.span)))
                    })
                    .map(|triple| triple.object.id),
            );
        }
        if found.is_empty() {
            found.extend(
                kinds
                    .iter()
                    .map(|kind| NodeId::of(kind, &bibliography::key(kind, name)))
                    .filter(|id| self.index.contains_key(id)),
            );
        }
        if found.is_empty() {
            let similar = nodes()
                .filter(|node| node.kind != Kind::Paper && !folded.is_empty())
                .flat_map(Node::both_names)
                .filter(|own| fold(own).contains(&folded));
            let mut similar: Vec<_> = similar.collect::<HashSet<_>>().into_iter().collect();
            similar.sort_unstable_by_key(|own| (own.len(), *own));
            return Err(Error::UnknownName {
                name: name.to_owned(),
                similar: similar.into_iter().take(5).map(str::to_owned).collect(),
            });
        }
        Ok(self.with_parts(found))
    }

    fn with_parts(&self, mut waiting: Vec<NodeId>) -> Vec<NodeId> {
        let mut all = std::collections::BTreeSet::new();
        while let Some(id) = waiting.pop() {
            if all.insert(id) {
                let parts =
                    self.neighbours(id).filter(|triple| triple.relation == PART_OF && triple.object.id == id);
                waiting.extend(parts.map(|triple| triple.subject.id));
            }
        }
        all.into_iter().collect()
    }

    /// The index of each paper that `filter` keeps, with its sentences.
    fn select(&self, filter: &Filter) -> Vec<(usize, Vec<Span>)> {
        let in_years = |paper: &Document| {
            let year = paper.meta.year;
            filter.since.is_none_or(|since| year >= Some(since))
                && filter.until.is_none_or(|until| year.is_some_and(|year| year <= until))
        };
        let mut kept: Vec<(usize, Vec<Span>)> = (0..self.papers.len())
            .filter(|&index| in_years(&self.papers[index]))
            .map(|index| (index, Vec::new()))
            .collect();
        for group in &filter.with {
            let mut named = HashMap::<usize, Vec<Span>>::default();
            for edge in group
                .iter()
                .filter_map(|id| self.index.get(id))
                .flat_map(|&index| self.inner.edges_directed(index, Incoming))
            {
                named
                    .entry(edge.source().index())
                    .or_default()
                    .extend(edge.weight().evidence.iter().map(|place| place.sentence));
            }
            kept.retain_mut(|(index, sentences)| {
                let Some(mut own) = named.remove(index) else { return false };
                own.sort_unstable();
                own.dedup();
                if !filter.same_sentence || own.is_empty() {
                    sentences.extend(own.last().filter(|last| !sentences.contains(last)));
                    return true;
                }
                // A long sentence is quoted only near each name, so two quotes of it overlap.
                let meets = |a: &Span| {
                    own.get(own.partition_point(|b| b.end <= a.start)).is_some_and(|b| b.start < a.end)
                };
                *sentences = if sentences.is_empty() {
                    own.clone()
                } else {
                    sentences.iter().copied().filter(meets).collect()
                };
                !sentences.is_empty()
            });
        }
        kept
    }

    /// The papers that `filter` keeps, the latest first.
    pub fn search(&self, filter: &Filter) -> Vec<Hit<'_>> {
        let hit = |(index, sentences): (usize, Vec<Span>)| {
            let paper = &self.papers[index];
            Hit { paper, sentences: sentences.into_iter().map(|sentence| &paper.text()[sentence]).collect() }
        };
        let mut hits: Vec<_> = self.select(filter).into_iter().map(hit).collect();
        hits.sort_by_key(|hit| (Reverse(hit.paper.meta.year), &hit.paper.id));
        hits
    }

    fn named_by(&self, paper: usize) -> impl Iterator<Item = NodeIndex> {
        self.inner.neighbors_directed(NodeIndex::new(paper), Outgoing)
    }

    /// The nodes of one kind by how many of the filter's papers name them, the most first. With an
    /// entity in the filter, that is what occurs with it.
    pub fn top(&self, kind: &Kind, filter: &Filter) -> Vec<Ranked<'_>> {
        let mut counts = vec![0; self.inner.node_count()];
        self.select(filter)
            .into_iter()
            .flat_map(|(paper, _)| self.named_by(paper))
            .for_each(|node| counts[node.index()] += 1);
        let all = self.nodes().zip(counts).filter(|(node, papers)| *papers > 0 && node.kind == *kind);
        let mut ranking: Vec<_> = all.map(|(node, papers)| Ranked { node, papers }).collect();
        ranking.sort_by_key(|ranked| (Reverse(ranked.papers), &ranked.node.name));
        ranking
    }

    /// How many of the filter's papers each year has.
    pub fn trend(&self, filter: &Filter) -> BTreeMap<i32, usize> {
        let mut counts = BTreeMap::new();
        self.select(filter)
            .into_iter()
            .filter_map(|(index, _)| self.papers[index].meta.year)
            .for_each(|year| *counts.entry(year).or_default() += 1);
        counts
    }

    /// How many of the filter's papers name both of each pair among `nodes`, by their places there.
    pub fn co_occurrence(&self, nodes: &[NodeId], filter: &Filter) -> BTreeMap<(usize, usize), usize> {
        let places: HashMap<_, _> =
            nodes.iter().enumerate().filter_map(|(place, id)| Some((*self.index.get(id)?, place))).collect();
        let mut counts = BTreeMap::new();
        for (paper, _) in self.select(filter) {
            let own: Vec<usize> =
                self.named_by(paper).filter_map(|node| places.get(&node).copied()).collect();
            let pairs = own.iter().flat_map(|&a| own.iter().map(move |&b| (a, b))).filter(|(a, b)| a < b);
            pairs.for_each(|pair| *counts.entry(pair).or_default() += 1);
        }
        counts
    }
}
