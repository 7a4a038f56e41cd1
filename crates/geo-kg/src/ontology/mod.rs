//! Ontologies as RDF: reading and writing them, building them, and reasoning with them.

mod blanks;
mod build;
mod check;
mod hierarchy;
mod lookup;
mod names;
mod parse;
mod reason;
mod statement;
mod stored;
mod terms;
mod write;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use oxrdf::{Term, Triple, TripleRef};

pub use build::{Characteristic, Property};
pub use check::{Problem, ProblemKind, Report};
pub use names::{Name, NameKind};
pub use reason::{Closure, Explanation, Fact, ResultFormat, Rule, Step};
pub use terms::TermId;
pub use write::Syntax;

use lookup::Lookup;
use names::NameIndex;
use statement::{Spelling, Statement, StatementRef};
use terms::{Ids, STANDARD_PREFIXES, Terms};

/// Classes, properties and individuals, with every other triple and the prefixes of their file.
///
/// Wherever a method takes an IRI, a prefixed name such as `rdfs:label` will do. Lists come sorted.
///
/// ```
/// use geo_kg::Ontology;
///
/// let mut ontology = Ontology::default();
/// ontology
///     .set_prefix("", "http://example.org/geo#")?
///     .add_class(":Landslide", Some(":Hazard"))?
///     .add_label(":Landslide", "滑坡", "zh")?
///     .add_individual(":Saleshan", ":Landslide")?;
///
/// assert_eq!(ontology.find("滑坡"), ["http://example.org/geo#Landslide"]);
/// assert_eq!(ontology.instances(":Hazard"), ["http://example.org/geo#Saleshan"]);
/// assert!(ontology.check()?.problems.is_empty());
/// # Ok::<(), geo_kg::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ontology {
    prefixes: BTreeMap<String, String>,
    terms: Terms,
    by_subject: BTreeSet<(Ids, Spelling)>,
    /// Predicate, object, subject.
    by_predicate: BTreeSet<Ids>,
    names: NameIndex,
}

impl Default for Ontology {
    fn default() -> Self {
        Self {
            prefixes: STANDARD_PREFIXES.iter().map(|&(prefix, iri)| (prefix.into(), iri.into())).collect(),
            terms: Terms::default(),
            by_subject: BTreeSet::new(),
            by_predicate: BTreeSet::new(),
            names: NameIndex::default(),
        }
    }
}

impl PartialEq for Ontology {
    fn eq(&self, other: &Self) -> bool {
        self.prefixes == other.prefixes && self.statements() == other.statements()
    }
}

impl Eq for Ontology {}

impl Ontology {
    /// The number of triples.
    pub fn len(&self) -> usize {
        self.by_predicate.len()
    }

    /// Whether there is no triple.
    pub fn is_empty(&self) -> bool {
        self.by_predicate.is_empty()
    }

    /// Every triple, by subject, in an order that depends only on the content.
    pub fn triples(&self) -> impl Iterator<Item = TripleRef<'_>> {
        let mut statements = self.statements();
        statements.dedup_by_key(|statement| statement.triple);
        statements.into_iter().map(|statement| statement.triple)
    }

    /// Each prefix with its namespace. `rdf`, `rdfs`, `owl`, `skos` and `xsd` are always there.
    pub fn prefixes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.prefixes.iter().map(|(prefix, namespace)| (prefix.as_str(), namespace.as_str()))
    }

    /// The whole IRI of a prefixed name. Anything else comes back as it is.
    pub fn expand<'a>(&self, name: &'a str) -> Cow<'a, str> {
        terms::expand(&self.prefixes, name)
    }

    /// Adds all of `other`. Doing so twice changes nothing, and the order does not matter: of two
    /// namespaces with one prefix, the first in the alphabet keeps it.
    pub fn extend(&mut self, other: &Self) {
        for (prefix, namespace) in &other.prefixes {
            if self.prefixes.get(prefix).is_none_or(|ours| namespace < ours) {
                self.prefixes.insert(prefix.clone(), namespace.clone());
            }
        }
        for StatementRef { triple, spelling } in other.statements() {
            self.put(Statement { triple: triple.into_owned(), spelling: spelling.clone() });
        }
    }

    /// A copy that also states what can be inferred.
    ///
    /// # Errors
    /// If too many facts follow.
    pub fn with_inferred(&self) -> crate::Result<Self> {
        let (closure, mut all) = (self.reason([])?, self.clone());
        // A literal is spelt as in a fact that it may have come from.
        let spellings: foldhash::HashMap<_, _> =
            self.statements().iter().map(|stated| (stated.triple.object, stated.spelling)).collect();
        for triple in closure.inferred() {
            let spelling =
                spellings.get(&triple.object).map_or(Spelling::Usual, |&spelling| spelling.clone());
            all.put(Statement { triple: triple.into_owned(), spelling });
        }
        Ok(all)
    }

    /// Adds statements whose blank nodes mean something only among themselves.
    fn put_document(&mut self, mut statements: Vec<Statement>) {
        blanks::name_by_content(&mut statements);
        statements.into_iter().for_each(|statement| self.put(statement));
    }

    fn put(&mut self, Statement { triple, spelling }: Statement) {
        let Triple { subject, predicate, object } = triple;
        let ids @ [subject, predicate, object] =
            [Term::from(subject), predicate.into(), object].map(|term| self.terms.intern(term));
        self.names.note(&self.terms, ids);
        self.by_predicate.insert([predicate, object, subject]);
        self.by_subject.insert((ids, spelling));
    }

    fn statements(&self) -> Vec<StatementRef<'_>> {
        let mut statements: Vec<_> = (self.by_subject.iter())
            .filter_map(|(ids, spelling)| Some(StatementRef { triple: self.terms.triple(*ids)?, spelling }))
            .collect();
        statements.sort_unstable_by(|a, b| a.order().cmp(&b.order()));
        statements
    }

    fn id(&self, iri: &str) -> Option<TermId> {
        self.terms.named(&self.expand(iri))
    }

    fn subjects_of(&self, predicate: TermId, object: TermId) -> impl Iterator<Item = TermId> {
        let range = [predicate, object, TermId::FIRST]..=[predicate, object, TermId::LAST];
        self.by_predicate.range(range).map(|ids| ids[2])
    }

    /// The subject and object of each triple with this predicate.
    fn pairs_of(&self, predicate: TermId) -> impl Iterator<Item = (TermId, TermId)> {
        let range = [predicate, TermId::FIRST, TermId::FIRST]..=[predicate, TermId::LAST, TermId::LAST];
        self.by_predicate.range(range).map(|ids| (ids[2], ids[1]))
    }

    /// The IRIs among `ids`, sorted, each once.
    fn iris(&self, ids: impl IntoIterator<Item = TermId>) -> Vec<&str> {
        let mut iris: Vec<_> = ids.into_iter().filter_map(|id| self.terms.iri(id)).collect();
        iris.sort_unstable();
        iris.dedup();
        iris
    }
}

impl Lookup for Ontology {
    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn objects_of(&self, subject: TermId, predicate: TermId) -> impl Iterator<Item = TermId> {
        (self.by_subject.range(([subject, predicate, TermId::FIRST], Spelling::Usual)..))
            .take_while(move |(ids, _)| ids[..2] == [subject, predicate])
            .map(|(ids, _)| ids[2])
    }
}
