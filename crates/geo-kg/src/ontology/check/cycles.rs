use foldhash::{HashMap, HashSet};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::{Closure, Problem, ProblemKind};
use crate::ontology::terms::*;

impl Closure {
    pub(super) fn cycles(&self) -> Vec<Problem> {
        let given = |predicate| {
            let facts = self.matching(None, Some(predicate), None).filter(|fact| !fact.inferred);
            facts.map(|fact| (fact.subject, fact.object))
        };
        let broader = given(BROADER).chain(given(NARROWER).map(|(broad, narrow)| (narrow, broad)));
        [
            ("subclasses of", cycles(given(SUBCLASS), given(EQUIVALENT_CLASS))),
            ("subproperties of", cycles(given(SUBPROPERTY), given(EQUIVALENT_PROPERTY))),
            ("narrower than", cycles(broader, std::iter::empty())),
        ]
        .into_iter()
        .flat_map(|(relation, cycles)| cycles.into_iter().map(move |cycle| (relation, cycle)))
        .map(|(relation, cycle)| {
            let message = format!("{} form a cycle: they are {relation} each other", self.listed(&cycle));
            self.problem(ProblemKind::Cycle, cycle[0], message)
        })
        .collect()
    }
}

/// The groups in which each is under every other, except where they were declared equivalent.
fn cycles(
    under: impl Iterator<Item = (TermId, TermId)>,
    equivalent: impl Iterator<Item = (TermId, TermId)>,
) -> Vec<Vec<TermId>> {
    let equivalent: Vec<_> = equivalent.flat_map(|(a, b)| [(a, b), (b, a)]).collect();
    let declared: HashSet<_> = components(equivalent.iter().copied()).into_iter().collect();
    let all = components(under.chain(equivalent));
    all.into_iter().filter(|group| group.len() > 1 && !declared.contains(group)).collect()
}

/// The strongly connected components, each sorted.
fn components(edges: impl Iterator<Item = (TermId, TermId)>) -> Vec<Vec<TermId>> {
    let (mut graph, mut nodes) = (DiGraph::<TermId, ()>::new(), HashMap::default());
    for (from, to) in edges {
        let [from, to] = [from, to].map(|id| *nodes.entry(id).or_insert_with(|| graph.add_node(id)));
        graph.add_edge(from, to, ());
    }
    let sorted = |nodes: Vec<_>| {
        let mut ids: Vec<_> = nodes.into_iter().map(|node: petgraph::graph::NodeIndex| graph[node]).collect();
        ids.sort_unstable();
        ids
    };
    kosaraju_scc(&graph).into_iter().map(sorted).collect()
}
