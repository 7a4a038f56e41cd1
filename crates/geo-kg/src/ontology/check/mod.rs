//! What is wrong with an ontology or with facts under it, in words.

mod cycles;
mod datatypes;
mod disjointness;
mod ranges;

use std::fmt;

use serde::Serialize;

use super::lookup::Lookup;
use super::terms::TermId;
use super::{Closure, Ontology};

/// What [`Ontology::check`] found. It displays as lines for a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many [`Ontology::classes`] there are.
    pub classes: usize,
    /// How many named properties link individuals.
    pub object_properties: usize,
    /// How many have literals as values.
    pub data_properties: usize,
    /// How many [`Ontology::individuals`].
    pub individuals: usize,
    /// How many triples are stated.
    pub triples: usize,
    /// How many more follow.
    pub inferred: usize,
    /// The imported ontologies, which were not read.
    pub imports: Vec<String>,
    /// The cycles and violations.
    pub problems: Vec<Problem>,
}

/// A cycle or a violation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// Its kind.
    pub kind: ProblemKind,
    /// The IRI of what it is about, unless that has none.
    pub subject: Option<String>,
    /// What is wrong, with things called by their labels.
    pub message: String,
}

/// The kinds of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ProblemKind {
    /// Classes, properties or concepts are each under the other.
    Cycle,
    /// Something is in or under disjoint classes, or linked by disjoint properties.
    Disjoint,
    /// A literal stands where an individual is needed, or the reverse.
    ValueKind,
    /// A literal does not fit the datatype of its property.
    Datatype,
    /// A value is not among those that its property allows.
    NotAllowed,
}

impl Ontology {
    /// Counts the parts, and looks for problems in what is stated and inferred.
    ///
    /// # Errors
    /// If too many facts follow.
    pub fn check(&self) -> crate::Result<Report> {
        let closure = self.reason([])?;
        Ok(Report {
            classes: self.classes().len(),
            object_properties: self.object_properties().len(),
            data_properties: self.data_properties().len(),
            individuals: self.individuals().len(),
            triples: self.len(),
            inferred: closure.inferred().count(),
            imports: self.imports().into_iter().map(Into::into).collect(),
            problems: closure.problems(),
        })
    }
}

impl Closure {
    /// The cycles and violations among all facts, sorted. Different IRIs count as different things.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = [self.cycles(), self.disjointness_violations(), self.range_violations()].concat();
        problems.sort_unstable();
        problems.dedup();
        problems
    }

    fn problem(&self, kind: ProblemKind, subject: TermId, message: String) -> Problem {
        Problem { kind, subject: self.terms().iri(subject).map(Into::into), message }
    }

    fn pairs(&self, predicate: TermId) -> impl Iterator<Item = (TermId, TermId)> {
        self.matching(None, Some(predicate), None).map(|fact| (fact.subject, fact.object))
    }

    fn subjects(&self, predicate: TermId, object: TermId) -> impl ExactSizeIterator<Item = TermId> {
        self.matching(None, Some(predicate), Some(object)).map(|fact| fact.subject)
    }

    /// "a, b and c", cut short if there are many.
    fn listed(&self, ids: &[TermId]) -> String {
        let mut names: Vec<_> = ids.iter().take(12).map(|&id| self.words(id)).collect();
        names.sort_unstable();
        if ids.len() > names.len() {
            names.push(format!("{} more", ids.len() - names.len()));
        }
        match names.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
            _ => names.concat(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "classes: {}", self.classes)?;
        writeln!(f, "object properties: {}", self.object_properties)?;
        writeln!(f, "data properties: {}", self.data_properties)?;
        writeln!(f, "individuals: {}", self.individuals)?;
        writeln!(f, "triples: {} stated, {} inferred", self.triples, self.inferred)?;
        self.imports
            .iter()
            .try_for_each(|import| writeln!(f, "import, not read: {}", import.escape_debug()))?;
        write!(f, "problems: {}", self.problems.len())?;
        self.problems.iter().try_for_each(|problem| write!(f, "\n- {problem}"))
    }
}
