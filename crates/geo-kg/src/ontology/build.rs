//! Building an ontology in Rust. A call that fails adds nothing.

use oxrdf::vocab::{rdf, rdfs};
use oxrdf::{BlankNode, Literal, NamedNode, NamedOrBlankNode, Term, Triple};

use super::Ontology;
use super::statement::{Statement, Value, is_language};
use super::terms::{OWL, SKOS, is_prefix, named};
use crate::{Error, Result};

/// What to say of a new property. All of it is optional.
#[derive(Clone, Copy, Debug, Default)]
pub struct Property<'a> {
    /// The class of its subjects.
    pub domain: Option<&'a str>,
    /// The class or datatype of its values.
    pub range: Option<&'a str>,
    /// The only values that it may have: individuals for an object property, else strings.
    pub allowed: &'a [&'a str],
    /// The property that it implies.
    pub parent: Option<&'a str>,
    /// The object property that says the same the other way round.
    pub inverse: Option<&'a str>,
    /// How it behaves.
    pub characteristics: &'a [Characteristic],
}

impl<'a> Property<'a> {
    /// A property from one class to a class or datatype.
    pub fn between(domain: &'a str, range: &'a str) -> Self {
        Self { domain: Some(domain), range: Some(range), ..Self::default() }
    }
}

/// How a property behaves. Reasoning uses the first two, and the others are kept for other tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Characteristic {
    /// It holds both ways.
    Symmetric,
    /// It holds along a chain.
    Transitive,
    /// It never holds both ways.
    Asymmetric,
    /// A subject has at most one value.
    Functional,
    /// A value has at most one subject.
    InverseFunctional,
}

impl Characteristic {
    fn class(self) -> &'static str {
        match self {
            Self::Symmetric => "SymmetricProperty",
            Self::Transitive => "TransitiveProperty",
            Self::Asymmetric => "AsymmetricProperty",
            Self::Functional => "FunctionalProperty",
            Self::InverseFunctional => "InverseFunctionalProperty",
        }
    }
}

impl Ontology {
    /// Lets `prefix:name` stand for `namespace` followed by `name`. The prefix may be empty.
    ///
    /// # Errors
    /// If either is malformed.
    pub fn set_prefix(&mut self, prefix: &str, namespace: &str) -> Result<&mut Self> {
        if !is_prefix(prefix) {
            return Err(Error::BadPrefix(prefix.into()));
        }
        self.prefixes.insert(prefix.into(), checked(namespace)?.into_string());
        Ok(self)
    }

    /// Declares a class, and its parent if it has one. Call it again for a second parent.
    ///
    /// # Errors
    /// If an IRI is malformed.
    pub fn add_class(&mut self, iri: &str, parent: Option<&str>) -> Result<&mut Self> {
        let class = self.node(iri)?;
        let mut triples = vec![declaration(&class, "Class")];
        if let Some(parent) = parent.map(|parent| self.node(parent)).transpose()? {
            triples.extend([declaration(&parent, "Class"), Triple::new(class, rdfs::SUB_CLASS_OF, parent)]);
        }
        Ok(self.put_triples(triples))
    }

    /// Declares a property that links individuals.
    ///
    /// # Errors
    /// If an IRI is malformed.
    pub fn add_object_property(&mut self, iri: &str, property: Property<'_>) -> Result<&mut Self> {
        let allowed =
            property.allowed.iter().map(|value| Ok(self.node(value)?.into())).collect::<Result<_>>()?;
        self.add_property(iri, "ObjectProperty", property, named(OWL, "Class"), allowed)
    }

    /// Declares a property whose values are literals.
    ///
    /// # Errors
    /// If an IRI is malformed.
    pub fn add_data_property(&mut self, iri: &str, property: Property<'_>) -> Result<&mut Self> {
        let allowed = property.allowed.iter().map(|&value| Literal::from(value).into()).collect();
        self.add_property(iri, "DatatypeProperty", property, rdfs::DATATYPE.into(), allowed)
    }

    /// Declares an individual of a class.
    ///
    /// # Errors
    /// If an IRI is malformed.
    pub fn add_individual(&mut self, iri: &str, class: &str) -> Result<&mut Self> {
        let (individual, class) = (self.node(iri)?, self.node(class)?);
        let declared = declaration(&individual, "NamedIndividual");
        Ok(self.put_triples(vec![declared, Triple::new(individual, rdf::TYPE, class)]))
    }

    /// Links two things. With `owl:disjointWith`, `owl:equivalentClass` and the like, it adds an axiom.
    ///
    /// # Errors
    /// If an IRI is malformed.
    pub fn add_fact(&mut self, subject: &str, property: &str, object: &str) -> Result<&mut Self> {
        self.put(Triple::new(self.node(subject)?, self.node(property)?, self.node(object)?).into());
        Ok(self)
    }

    /// Gives something a string, a number or another literal as the value of a property.
    ///
    /// # Errors
    /// If an IRI is malformed.
    pub fn add_value(
        &mut self,
        subject: &str,
        property: &str,
        value: impl Into<Literal>,
    ) -> Result<&mut Self> {
        self.add_triples([Triple::new(self.node(subject)?, self.node(property)?, value.into())])
    }

    /// Adds an `rdfs:label`. The language may be empty.
    ///
    /// # Errors
    /// If the IRI or the language tag is malformed.
    pub fn add_label(&mut self, iri: &str, label: &str, language: &str) -> Result<&mut Self> {
        self.add_name(iri, rdfs::LABEL.into(), label, language)
    }

    /// Adds a `skos:altLabel`. The language may be empty.
    ///
    /// # Errors
    /// If the IRI or the language tag is malformed.
    pub fn add_synonym(&mut self, iri: &str, synonym: &str, language: &str) -> Result<&mut Self> {
        self.add_name(iri, named(SKOS, "altLabel"), synonym, language)
    }

    /// Adds any triples. Their blank nodes are renamed, and mean nothing outside this call.
    ///
    /// # Errors
    /// If an IRI is relative or a language tag malformed, as only `oxrdf`'s unchecked ones can be.
    pub fn add_triples(&mut self, triples: impl IntoIterator<Item = Triple>) -> Result<&mut Self> {
        let triples = Vec::from_iter(triples);
        triples.iter().try_for_each(check_terms)?;
        Ok(self.put_triples(triples))
    }

    fn add_name(&mut self, iri: &str, predicate: NamedNode, text: &str, language: &str) -> Result<&mut Self> {
        if !language.is_empty() && !is_language(language) {
            return Err(Error::BadLanguage(language.into()));
        }
        self.put(Value::text(text, language).of(self.node(iri)?, predicate));
        Ok(self)
    }

    fn add_property(
        &mut self,
        iri: &str,
        kind: &str,
        property: Property<'_>,
        range_kind: NamedNode,
        allowed: Vec<Term>,
    ) -> Result<&mut Self> {
        let node = self.node(iri)?;
        let kinds = property.characteristics.iter().map(|each| each.class()).chain([kind]);
        let mut triples: Vec<_> = kinds.map(|kind| declaration(&node, kind)).collect();
        for (predicate, class) in [(rdfs::DOMAIN, property.domain), (rdfs::RANGE, property.range)] {
            if let Some(class) = class {
                triples.push(Triple::new(node.clone(), predicate, self.node(class)?));
            }
        }
        let relatives =
            [(rdfs::SUB_PROPERTY_OF.into(), property.parent), (named(OWL, "inverseOf"), property.inverse)];
        for (predicate, other) in relatives {
            if let Some(other) = other.map(|other| self.node(other)).transpose()? {
                triples.extend([declaration(&other, kind), Triple::new(node.clone(), predicate, other)]);
            }
        }
        if !allowed.is_empty() {
            let (range, mut list) = (BlankNode::default(), Term::from(rdf::NIL));
            for value in allowed.into_iter().rev() {
                let cell = BlankNode::default();
                triples.push(Triple::new(cell.clone(), rdf::FIRST, value));
                triples.push(Triple::new(cell.clone(), rdf::REST, list));
                list = cell.into();
            }
            triples.push(Triple::new(range.clone(), rdf::TYPE, range_kind));
            triples.push(Triple::new(range.clone(), named(OWL, "oneOf"), list));
            triples.push(Triple::new(node, rdfs::RANGE, range));
        }
        Ok(self.put_triples(triples))
    }

    fn put_triples(&mut self, triples: Vec<Triple>) -> &mut Self {
        self.put_document(triples.into_iter().map(Statement::from).collect());
        self
    }

    fn node(&self, iri: &str) -> Result<NamedNode> {
        // A file may have brought an IRI that is not quite one.
        match self.id(iri).and_then(|id| self.terms.iri(id)) {
            Some(known) => Ok(NamedNode::new_unchecked(known)),
            None => checked(&self.expand(iri)),
        }
    }
}

fn checked(iri: &str) -> Result<NamedNode> {
    NamedNode::new(iri).map_err(|error| Error::BadIri { iri: iri.into(), finding: error.to_string() })
}

/// Refuses what would not read back.
fn check_terms(Triple { subject, predicate, object }: &Triple) -> Result<()> {
    let mut iris = vec![predicate.as_str()];
    if let NamedOrBlankNode::NamedNode(node) = subject {
        iris.push(node.as_str());
    }
    match object {
        Term::NamedNode(node) => iris.push(node.as_str()),
        Term::Literal(literal) => match literal.language() {
            Some(tag) if !is_language(tag) => return Err(Error::BadLanguage(tag.into())),
            _ => iris.push(literal.datatype().as_str()),
        },
        Term::BlankNode(_) => {}
    }
    iris.into_iter().filter(|iri| !super::terms::has_scheme(iri)).try_for_each(|iri| checked(iri).map(drop))
}

fn declaration(node: &NamedNode, kind: &str) -> Triple {
    Triple::new(node.clone(), rdf::TYPE, named(OWL, kind))
}
