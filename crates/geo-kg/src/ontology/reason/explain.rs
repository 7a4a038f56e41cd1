//! Facts in words, and what they came from.

use std::collections::BTreeSet;
use std::fmt;

use geo_core::excerpt;
use oxrdf::{TermRef, TripleRef};

use super::{Closure, Fact, Rule};
use crate::ontology::lookup::{Lookup, local_name};
use crate::ontology::terms::*;

/// A proof of a fact. It displays as numbered sentences.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// The given facts, then the inferred ones, each after its premises. The last is the fact asked for.
    pub steps: Vec<Step>,
}

/// One fact of a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The fact.
    pub fact: Fact,
    /// The fact in words.
    pub text: String,
    /// The rule that inferred it, or none if it was given.
    pub rule: Option<Rule>,
    /// The steps that it follows from, counted from 0.
    pub premises: Vec<usize>,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Subclass => "subclass",
            Self::Subproperty => "subproperty",
            Self::Inverse => "inverse",
            Self::Symmetric => "symmetry",
            Self::Transitive => "transitivity",
            Self::Domain => "domain",
            Self::Range => "range",
            Self::Equivalence => "equivalence",
        })
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Step { text, rule, premises, .. }) in self.steps.iter().enumerate() {
            write!(f, "{}{}. {text} ", if index > 0 { "\n" } else { "" }, index + 1)?;
            let premises: Vec<_> = premises.iter().map(|premise| (premise + 1).to_string()).collect();
            match rule {
                Some(rule) => write!(f, "(by the {rule} rule, from {})", premises.join(" and "))?,
                None => f.write_str("(given)")?,
            }
        }
        Ok(())
    }
}

impl Closure {
    /// Why a triple holds, down to given facts. None if it does not hold.
    pub fn explain<'a>(&self, triple: impl Into<TripleRef<'a>>) -> Option<Explanation> {
        let reason = |at: usize| self.reasons.get(at.checked_sub(self.given())?);
        let premises = |at| reason(at).into_iter().flat_map(|reason| reason.premises).map(|at| at as usize);
        let (mut needed, mut pending) = (BTreeSet::new(), vec![self.position(triple.into())?]);
        while let Some(at) = pending.pop() {
            if needed.insert(at) {
                pending.extend(premises(at));
            }
        }
        let needed = Vec::from_iter(needed);
        let steps = needed.iter().map(|&at| {
            let premises: BTreeSet<_> =
                premises(at).filter_map(|at| needed.binary_search(&at).ok()).collect();
            let (fact, rule) = (self.fact_at(at)?, reason(at).map(|reason| reason.rule));
            Some(Step { fact, text: self.sentence(fact), rule, premises: Vec::from_iter(premises) })
        });
        Some(Explanation { steps: steps.collect::<Option<_>>()? })
    }

    fn sentence(&self, Fact { subject, predicate, object, .. }: Fact) -> String {
        let (first, second) = (self.words(subject), self.words(object));
        let verb = match (predicate, object) {
            (TYPE, SYMMETRIC) => return format!("{first} is symmetric"),
            (TYPE, TRANSITIVE) => return format!("{first} is transitive"),
            (TYPE, _) => "is an instance of",
            (SUBCLASS, _) => "is a subclass of",
            (SUBPROPERTY, _) => "is a subproperty of",
            (EQUIVALENT_CLASS | EQUIVALENT_PROPERTY, _) => "is equivalent to",
            (INVERSE, _) => "is the inverse of",
            (DOMAIN, _) => "has the domain",
            (RANGE, _) => "has the range",
            _ => &self.words(predicate),
        };
        format!("{first} {verb} {second}")
    }

    /// A term for a message: its label or local name, a literal in quotes, or what kind of node it is.
    pub(in crate::ontology) fn words(&self, id: TermId) -> String {
        let name = |id| self.label_of(id, &self.language).or_else(|| self.terms.iri(id).map(local_name));
        if let Some(TermRef::Literal(literal)) = self.terms.get(id) {
            let language = literal.language().map(|tag| format!("@{tag}")).unwrap_or_default();
            return format!("{:?}{language}", excerpt(literal.value()));
        }
        if let Some(name) = name(id) {
            return name.replace(char::is_control, " ");
        }
        let related = |predicate| self.objects_of(id, predicate).find_map(name);
        let members: Vec<_> = self.items_of(id, UNION).into_iter().filter_map(name).take(10).collect();
        match (related(ON_PROPERTY), related(INVERSE)) {
            (Some(property), _) => format!("a restriction on {property}"),
            (_, Some(property)) => format!("the inverse of {property}"),
            _ if !members.is_empty() => format!("the union of {}", members.join(" and ")),
            _ => "something unnamed".into(),
        }
    }
}
