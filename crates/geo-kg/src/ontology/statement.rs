//! Triples with the spelling of their literal.

use oxrdf::vocab::rdf;
use oxrdf::{Literal, NamedOrBlankNode, NamedOrBlankNodeRef, Term, TermRef, Triple, TripleRef};

/// RDF 1.1 takes `"a"^^xsd:string` for `"a"` and `@zh-CN` for `@zh-cn`, and so does reasoning here.
/// Other tools, rdflib among them, tell them apart, so they are written as they were read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spelling {
    Usual,
    TypedString,
    Language(Box<str>),
}

pub(super) struct Statement {
    pub triple: Triple,
    pub spelling: Spelling,
}

impl From<Triple> for Statement {
    fn from(triple: Triple) -> Self {
        Self { triple, spelling: Spelling::Usual }
    }
}

/// An object with its spelling.
#[derive(Clone)]
pub(super) struct Value(pub Term, pub Spelling);

impl<T: Into<Term>> From<T> for Value {
    fn from(term: T) -> Self {
        Self(term.into(), Spelling::Usual)
    }
}

impl Value {
    /// Text in a language, or in none if `language` is empty.
    pub(super) fn text(text: &str, language: &str) -> Self {
        if language.is_empty() {
            return Literal::new_simple_literal(text).into();
        }
        let lower = language.to_ascii_lowercase();
        let spelling = if lower == language { Spelling::Usual } else { Spelling::Language(language.into()) };
        Self(Literal::new_language_tagged_literal_unchecked(text, lower).into(), spelling)
    }

    pub(super) fn typed_string(text: &str) -> Self {
        Self(Literal::new_simple_literal(text).into(), Spelling::TypedString)
    }

    pub(super) fn of(self, subject: impl Into<NamedOrBlankNode>, predicate: oxrdf::NamedNode) -> Statement {
        Statement { triple: Triple::new(subject, predicate, self.0), spelling: self.1 }
    }
}

/// Whether Turtle can hold the tag. Published vocabularies have some that BCP 47 forbids.
pub(super) fn is_language(tag: &str) -> bool {
    let mut parts = tag.split('-');
    parts.next().is_some_and(|first| !first.is_empty() && first.bytes().all(|c| c.is_ascii_alphabetic()))
        && parts.all(|part| !part.is_empty() && part.bytes().all(|c| c.is_ascii_alphanumeric()))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct StatementRef<'a> {
    pub triple: TripleRef<'a>,
    pub spelling: &'a Spelling,
}

impl<'a> StatementRef<'a> {
    /// Named subjects come first, and a subject's types before all else about it.
    pub(super) fn order(&self) -> impl Ord + use<'a> {
        let TripleRef { subject, predicate, object } = self.triple;
        let subject = match subject {
            NamedOrBlankNodeRef::NamedNode(node) => (0, node.as_str()),
            NamedOrBlankNodeRef::BlankNode(node) => (1, node.as_str()),
        };
        let object = match object {
            TermRef::NamedNode(node) => (0, None, node.as_str(), ""),
            TermRef::BlankNode(node) => (1, None, node.as_str(), ""),
            TermRef::Literal(text) => (2, text.language(), text.value(), text.datatype().as_str()),
        };
        (subject, predicate != rdf::TYPE, predicate.as_str(), object, self.spelling)
    }

    /// The language or else the datatype to write after a literal object, if either.
    pub(super) fn suffix(&self) -> Option<Suffix<'a>> {
        let TermRef::Literal(literal) = self.triple.object else { return None };
        match (self.spelling, literal.language()) {
            (Spelling::Language(tag), _) => Some(Suffix::Language(tag)),
            (_, Some(tag)) => Some(Suffix::Language(tag)),
            (Spelling::Usual, None) if literal.datatype() == oxrdf::vocab::xsd::STRING => None,
            _ => Some(Suffix::Datatype(literal.datatype().as_str())),
        }
    }
}

pub(super) enum Suffix<'a> {
    Language(&'a str),
    Datatype(&'a str),
}
