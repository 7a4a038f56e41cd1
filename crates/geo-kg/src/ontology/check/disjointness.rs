use std::hash::Hash;

use foldhash::HashMap;

use super::{Closure, Problem, ProblemKind};
use crate::ontology::lookup::Lookup;
use crate::ontology::terms::*;

impl Closure {
    pub(super) fn disjointness_violations(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut report = |subject, finding: String| {
            let message = format!("{} {finding}", self.words(subject));
            problems.push(self.problem(ProblemKind::Disjoint, subject, message));
        };
        let unions = self.pairs(DISJOINT_UNION).map(|(class, _)| self.items_of(class, DISJOINT_UNION));
        let complements = self.pairs(COMPLEMENT).map(|(a, b)| vec![a, b]);
        for classes in self.groups(DISJOINT, ALL_DISJOINT_CLASSES).chain(unions).chain(complements) {
            let members = |class| self.subjects(TYPE, class);
            for (individual, both) in shared(&classes, members, |&it, class| self.holds([it, TYPE, class])) {
                report(
                    individual,
                    format!("is an instance of both {}, which are disjoint", self.listed(&both)),
                );
            }
            let subclasses =
                |class| self.subjects(SUBCLASS, class).filter(move |&it| it != class).chain([class]);
            let is_under = |&it: &TermId, class| it == class || self.holds([it, SUBCLASS, class]);
            for (class, both) in shared(&classes, subclasses, is_under) {
                if class != NOTHING && self.terms().iri(class).is_some() {
                    let both = self.listed(&both);
                    report(
                        class,
                        format!("can have no instances: it falls under both {both}, which are disjoint"),
                    );
                }
            }
        }
        for individual in self.subjects(TYPE, NOTHING) {
            report(individual, "is an instance of owl:Nothing, which has none".into());
        }
        for properties in self.groups(DISJOINT_PROPERTY, ALL_DISJOINT_PROPERTIES) {
            let links = |&(subject, object): &_, property| self.holds([subject, property, object]);
            for ((subject, object), both) in shared(&properties, |property| self.pairs(property), links) {
                let (object, both) = (self.words(object), self.listed(&both));
                report(subject, format!("is linked to {object} by both {both}, which are disjoint"));
            }
        }
        problems
    }

    /// Those declared disjoint in pairs, and in lists.
    fn groups(&self, pairwise: TermId, all: TermId) -> impl Iterator<Item = Vec<TermId>> {
        let lists = self.subjects(TYPE, all).map(|axiom| self.items_of(axiom, MEMBERS));
        self.pairs(pairwise).map(|(a, b)| vec![a, b]).chain(lists)
    }
}

/// What belongs to two of the `sets`, with those two. The largest set is never walked, so a class
/// with millions of members may be disjoint with many.
fn shared<T: Copy + Eq + Hash, I: Iterator<Item = T>>(
    sets: &[TermId],
    members: impl Fn(TermId) -> I,
    has: impl Fn(&T, TermId) -> bool,
) -> Vec<(T, [TermId; 2])> {
    let mut sets = sets.to_vec();
    sets.sort_by_cached_key(|&set| (members(set).size_hint().1, set));
    let Some(largest) = sets.pop() else { return Vec::new() };
    let (mut first_sets, mut found) = (HashMap::default(), Vec::new());
    for set in sets {
        for member in members(set) {
            match first_sets.get(&member) {
                Some(&first) => found.push((member, [first, set])),
                None => {
                    first_sets.insert(member, set);
                    found.extend(has(&member, largest).then_some((member, [set, largest])));
                }
            }
        }
    }
    found
}
