//! Terms as numbers, of which those of the standard vocabularies are constants.

use std::borrow::Cow;
use std::collections::BTreeMap;

use indexmap::IndexSet;
use oxrdf::{LiteralRef, NamedNode, NamedOrBlankNodeRef, Term, TermRef, TripleRef};

pub(super) const OWL: &str = "http://www.w3.org/2002/07/owl#";
pub(super) const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
pub(super) const RDFS: &str = "http://www.w3.org/2000/01/rdf-schema#";
pub(super) const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";
pub(super) const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
const OBO: &str = "http://www.geneontology.org/formats/oboInOwl#";

pub(super) const STANDARD_PREFIXES: [(&str, &str); 5] =
    [("owl", OWL), ("rdf", RDF), ("rdfs", RDFS), ("skos", SKOS), ("xsd", XSD)];

/// The number of an IRI, a blank node or a literal in one [`Closure`](crate::Closure).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(u32);

impl TermId {
    pub(super) const FIRST: Self = Self(0);
    pub(super) const LAST: Self = Self(u32::MAX);
}

/// The three terms of a triple: subject, predicate and object, unless said otherwise.
pub(super) type Ids = [TermId; 3];

macro_rules! vocabulary {
    ($($namespace:ident { $($name:ident = $local:literal),* })*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum Position { $($($name,)*)* }
        $($(pub(super) const $name: TermId = TermId(Position::$name as u32);)*)*
        const VOCABULARY: &[(&str, &str)] = &[$($(($namespace, $local),)*)*];
    };
}

vocabulary! {
    RDF { TYPE = "type", FIRST = "first", REST = "rest" }
    RDFS {
        SUBCLASS = "subClassOf", SUBPROPERTY = "subPropertyOf", DOMAIN = "domain", RANGE = "range",
        LABEL = "label", RDFS_CLASS = "Class", DATATYPE = "Datatype", LITERAL = "Literal"
    }
    OWL {
        CLASS = "Class", THING = "Thing", NOTHING = "Nothing", INDIVIDUAL = "NamedIndividual",
        OBJECT_PROPERTY = "ObjectProperty", DATA_PROPERTY = "DatatypeProperty",
        TOP_OBJECT_PROPERTY = "topObjectProperty", TOP_DATA_PROPERTY = "topDataProperty",
        SYMMETRIC = "SymmetricProperty", TRANSITIVE = "TransitiveProperty", INVERSE = "inverseOf",
        EQUIVALENT_CLASS = "equivalentClass", EQUIVALENT_PROPERTY = "equivalentProperty", SAME = "sameAs",
        DISJOINT = "disjointWith", ALL_DISJOINT_CLASSES = "AllDisjointClasses", COMPLEMENT = "complementOf",
        DISJOINT_UNION = "disjointUnionOf", DISJOINT_PROPERTY = "propertyDisjointWith",
        ALL_DISJOINT_PROPERTIES = "AllDisjointProperties", MEMBERS = "members", ONE_OF = "oneOf",
        UNION = "unionOf", ON_DATATYPE = "onDatatype", ON_PROPERTY = "onProperty", IMPORTS = "imports"
    }
    SKOS {
        CONCEPT = "Concept", BROADER = "broader", NARROWER = "narrower", PREFERRED_LABEL = "prefLabel",
        OTHER_LABEL = "altLabel", HIDDEN_LABEL = "hiddenLabel"
    }
    OBO { EXACT_SYNONYM = "hasExactSynonym" }
}

#[derive(Clone, Debug)]
pub(super) struct Terms(IndexSet<Term, foldhash::fast::RandomState>);

impl Default for Terms {
    fn default() -> Self {
        Self(VOCABULARY.iter().map(|(namespace, local)| named(namespace, local).into()).collect())
    }
}

impl Terms {
    pub(super) fn intern(&mut self, term: Term) -> TermId {
        // Memory ends long before the numbers do.
        TermId(self.0.insert_full(term).0 as u32)
    }

    pub(super) fn find(&self, term: &Term) -> Option<TermId> {
        self.0.get_index_of(term).map(|index| TermId(index as u32))
    }

    pub(super) fn named(&self, iri: &str) -> Option<TermId> {
        self.find(&NamedNode::new_unchecked(iri).into())
    }

    pub(super) fn get(&self, id: TermId) -> Option<TermRef<'_>> {
        self.0.get_index(id.0 as usize).map(Term::as_ref)
    }

    pub(super) fn iri(&self, id: TermId) -> Option<&str> {
        if let TermRef::NamedNode(node) = self.get(id)? { Some(node.as_str()) } else { None }
    }

    pub(super) fn literal(&self, id: TermId) -> Option<LiteralRef<'_>> {
        if let TermRef::Literal(literal) = self.get(id)? { Some(literal) } else { None }
    }

    /// The triple, unless RDF forbids one of the terms in its place.
    pub(super) fn triple(&self, [subject, predicate, object]: Ids) -> Option<TripleRef<'_>> {
        let subject: NamedOrBlankNodeRef<'_> = match self.get(subject)? {
            TermRef::NamedNode(node) => node.into(),
            TermRef::BlankNode(node) => node.into(),
            TermRef::Literal(_) => return None,
        };
        let TermRef::NamedNode(predicate) = self.get(predicate)? else { return None };
        Some(TripleRef::new(subject, predicate, self.get(object)?))
    }
}

pub(super) fn named(namespace: &str, local: &str) -> NamedNode {
    NamedNode::new_unchecked([namespace, local].concat())
}

/// An IRI's namespace and local name.
pub(super) fn split(iri: &str) -> (&str, &str) {
    iri.split_at(iri.rfind(['#', '/', ':']).map_or(0, |at| at + 1))
}

pub(super) fn expand<'a>(prefixes: &BTreeMap<String, String>, name: &'a str) -> Cow<'a, str> {
    let prefixed = name.split_once(':').filter(|(_, local)| !local.starts_with("//"));
    prefixed
        .and_then(|(prefix, local)| Some([prefixes.get(prefix)?.as_str(), local].concat()))
        .map_or(name.into(), Cow::Owned)
}

pub(super) fn has_scheme(iri: &str) -> bool {
    iri.split_once(':').is_some_and(|(scheme, _)| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    })
}

/// Whether every reader of XML or Turtle lets a name start with this.
pub(super) fn is_safe_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || ('\u{4E00}'..='\u{9FA5}').contains(&c)
}

/// Whether every reader of XML or Turtle lets a name go on with this.
pub(super) fn is_safe_in_name(c: char) -> bool {
    is_safe_letter(c) || c.is_ascii_digit() || c == '_' || c == '-'
}

pub(super) fn is_prefix(prefix: &str) -> bool {
    prefix.chars().next().is_none_or(is_safe_letter)
        && prefix.chars().all(|c| is_safe_in_name(c) || c == '.')
        && !prefix.ends_with('.')
        && !matches!(prefix, "xml" | "xmlns")
}
