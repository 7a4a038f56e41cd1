//! Facts with all that follows from them.

mod explain;
mod rules;
mod sparql;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use oxrdf::{Term, TermRef, Triple, TripleRef};

pub use explain::{Explanation, Step};
pub use rules::Rule;
pub use sparql::ResultFormat;

use super::Ontology;
use super::lookup::Lookup;
use super::terms::{Ids, TermId, Terms};
use rules::{Facts, Reason};

/// An ontology and any further facts, with everything that each [`Rule`] infers from them.
#[derive(Clone, Debug)]
pub struct Closure {
    prefixes: BTreeMap<String, String>,
    language: String,
    terms: Terms,
    /// The given facts, then the inferred ones, each after its premises.
    facts: Facts,
    /// One for each inferred fact.
    reasons: Vec<Reason>,
    /// The triples rotated left by 0, 1 and 2, each with whether it is inferred, sorted on first use.
    rotations: [OnceLock<Vec<(Ids, bool)>>; 3],
}

/// A triple of a [`Closure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fact {
    /// What it is about.
    pub subject: TermId,
    /// The property.
    pub predicate: TermId,
    /// The value.
    pub object: TermId,
    /// Whether it was inferred and not given.
    pub inferred: bool,
}

impl Ontology {
    /// Infers what follows from this ontology and `extra`, which may hold axioms as well as facts.
    /// Time and memory grow with the size of the result.
    ///
    /// # Errors
    /// If that is over 5 million facts, and 20 for each given one.
    pub fn reason(&self, extra: impl IntoIterator<Item = Triple>) -> crate::Result<Closure> {
        let mut terms = Terms::default();
        let mut facts: Facts = (self.triples().map(TripleRef::into_owned).chain(extra))
            .map(|Triple { subject, predicate, object }| {
                [Term::from(subject), predicate.into(), object].map(|term| terms.intern(term))
            })
            .collect();
        let reasons = rules::infer(&terms, &mut facts)?;
        let (prefixes, language) = (self.prefixes.clone(), "en".into());
        Ok(Closure { prefixes, language, terms, facts, reasons, rotations: Default::default() })
    }
}

impl Closure {
    /// Prefers labels in this language, and not English, in explanations and problems.
    #[must_use]
    pub fn with_language(self, language: &str) -> Self {
        Self { language: language.into(), ..self }
    }

    /// The number of a term that some fact has.
    fn id<'a>(&self, term: impl Into<TermRef<'a>>) -> Option<TermId> {
        self.terms.find(&term.into().into_owned())
    }

    /// The terms of a fact from this closure.
    pub fn triple(&self, fact: Fact) -> Option<TripleRef<'_>> {
        self.terms.triple([fact.subject, fact.predicate, fact.object])
    }

    /// The triples that were inferred and not given.
    pub fn inferred(&self) -> impl Iterator<Item = TripleRef<'_>> {
        self.facts.iter().skip(self.given()).filter_map(|&ids| self.terms.triple(ids))
    }

    /// The facts that have the terms given, found by binary search. `None` matches anything.
    pub fn matching(
        &self,
        subject: Option<TermId>,
        predicate: Option<TermId>,
        object: Option<TermId>,
    ) -> impl ExactSizeIterator<Item = Fact> + use<'_> {
        let turn = match (subject, predicate, object) {
            (None, Some(_), _) => 1,
            (_, None, Some(_)) => 2,
            _ => 0,
        };
        let mut pattern = [subject, predicate, object];
        pattern.rotate_left(turn);
        let [low, high] = [TermId::FIRST, TermId::LAST].map(|open| pattern.map(|id| id.unwrap_or(open)));
        let sorted = self.rotation(turn);
        let sorted = &sorted[sorted.partition_point(|(ids, _)| *ids < low)..];
        sorted[..sorted.partition_point(|(ids, _)| *ids <= high)].iter().map(move |&(mut ids, inferred)| {
            ids.rotate_right(turn);
            Fact { subject: ids[0], predicate: ids[1], object: ids[2], inferred }
        })
    }

    pub(super) fn holds(&self, ids: Ids) -> bool {
        self.facts.contains(&ids)
    }

    fn rotation(&self, turn: usize) -> &[(Ids, bool)] {
        self.rotations[turn].get_or_init(|| {
            // A fact about an unnamed property serves as a premise, but is not RDF.
            let facts = self.facts.iter().enumerate().filter(|(_, ids)| self.terms.iri(ids[1]).is_some());
            let mut sorted: Vec<_> = facts.map(|(at, &ids)| (ids, at >= self.given())).collect();
            sorted.iter_mut().for_each(|(ids, _)| ids.rotate_left(turn));
            // Not in parallel: a pool's thread could take up a job that waits for this very index.
            sorted.sort_unstable();
            sorted
        })
    }

    fn given(&self) -> usize {
        self.facts.len() - self.reasons.len()
    }

    fn position(&self, triple: TripleRef<'_>) -> Option<usize> {
        self.facts.get_index_of(&[
            self.id(triple.subject)?,
            self.id(triple.predicate)?,
            self.id(triple.object)?,
        ])
    }

    fn fact_at(&self, position: usize) -> Option<Fact> {
        let &[subject, predicate, object] = self.facts.get_index(position)?;
        Some(Fact { subject, predicate, object, inferred: position >= self.given() })
    }
}

impl Lookup for Closure {
    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn objects_of(&self, subject: TermId, predicate: TermId) -> impl Iterator<Item = TermId> {
        self.matching(Some(subject), Some(predicate), None).map(|fact| fact.object)
    }
}
