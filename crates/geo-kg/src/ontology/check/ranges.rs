//! Values that their property does not take.

use foldhash::HashSet;

use super::datatypes::{Comparable, comparable, fits, is_datatype};
use super::{Closure, Problem, ProblemKind};
use crate::ontology::lookup::{Lookup, local_name};
use crate::ontology::terms::*;

/// What a property asks of its values.
#[derive(Default)]
struct Demands<'a> {
    individual: bool,
    literal: bool,
    datatypes: Vec<&'a str>,
    choices: Vec<Choice<'a>>,
}

struct Choice<'a> {
    allowed: HashSet<Comparable<'a>>,
    in_words: String,
}

impl Closure {
    pub(super) fn range_violations(&self) -> Vec<Problem> {
        let declared =
            [OBJECT_PROPERTY, DATA_PROPERTY].into_iter().flat_map(|kind| self.subjects(TYPE, kind));
        let properties: HashSet<_> =
            self.pairs(RANGE).map(|(property, _)| property).chain(declared).collect();
        let mut problems = Vec::new();
        for property in properties {
            let demands = self.demands(property);
            for (subject, value) in self.pairs(property) {
                if let Some((kind, finding)) = self.violation(&demands, value) {
                    let [owner, property, value] = [subject, property, value].map(|id| self.words(id));
                    problems.push(self.problem(
                        kind,
                        subject,
                        format!("{property} of {owner} is {value}, {finding}"),
                    ));
                }
            }
        }
        problems
    }

    fn demands(&self, property: TermId) -> Demands<'_> {
        let mut demands = Demands {
            individual: self.holds([property, TYPE, OBJECT_PROPERTY]),
            literal: self.holds([property, TYPE, DATA_PROPERTY]),
            ..Demands::default()
        };
        let undeclared = !demands.individual && !demands.literal;
        // A named range may have its definition in an equivalent, which is a superclass too.
        let ranges = self
            .objects_of(property, RANGE)
            .flat_map(|range| self.objects_of(range, SUBCLASS).chain([range]));
        for range in ranges {
            let bases = self.objects_of(range, ON_DATATYPE).chain([range]);
            demands
                .datatypes
                .extend(bases.filter_map(|id| self.terms().iri(id)).filter(|iri| is_datatype(iri)));
            if undeclared {
                let literal =
                    range == LITERAL || self.holds([range, TYPE, DATATYPE]) || !demands.datatypes.is_empty();
                demands.literal |= literal;
                demands.individual |= !literal && self.holds([range, TYPE, CLASS]);
            }
            let items = self.items_of(range, ONE_OF);
            if !items.is_empty() {
                let aliases =
                    items.iter().flat_map(|&id| self.objects_of(id, SAME).chain(self.subjects(SAME, id)));
                let allowed =
                    aliases.chain(items.iter().copied()).map(|id| comparable(self.terms(), id)).collect();
                demands.choices.push(Choice { allowed, in_words: self.listed(&items) });
            }
        }
        demands
    }

    fn violation(&self, demands: &Demands<'_>, value: TermId) -> Option<(ProblemKind, String)> {
        match self.terms().literal(value) {
            Some(_) if demands.individual => {
                return Some((ProblemKind::ValueKind, "a literal where an individual is needed".into()));
            }
            None if demands.literal => {
                return Some((ProblemKind::ValueKind, "an individual where a literal is needed".into()));
            }
            Some(literal) => {
                if let Some(&range) = demands.datatypes.iter().find(|range| !fits(literal, range)) {
                    let (own, needed) = (local_name(literal.datatype().as_str()), local_name(range));
                    let finding = if own == needed {
                        format!("which is not a valid {needed}")
                    } else {
                        format!("of type {own}, which does not fit the range {needed}")
                    };
                    return Some((ProblemKind::Datatype, finding));
                }
            }
            None => {}
        }
        let refusal = demands
            .choices
            .iter()
            .find(|choice| !choice.allowed.contains(&comparable(self.terms(), value)))?;
        Some((ProblemKind::NotAllowed, format!("but only these are allowed: {}", refusal.in_words)))
    }
}
