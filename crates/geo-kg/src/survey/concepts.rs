//! The ontology as a survey needs it: which concept some words mean (the paper's section 3.4).

use std::collections::BTreeMap;

use foldhash::HashMap;
use geo_core::{Case, Span, TermMatcher, fold, is_unspaced};
use oxrdf::TermRef;

use super::Unit;
use crate::{Error, Names, Ontology, Result};

pub(super) const NAMESPACE: &str = "urn:geokg:landslide:";

/// The code names these itself.
const NEEDED: [&str; 13] = [
    "Hazard",
    "Landslide",
    "UnstableSlope",
    "Part",
    "Place",
    "Factor",
    "Setting",
    "hasPart",
    "locatedIn",
    "within",
    "near",
    "madeOf",
    "triggeredBy",
];

/// What a name can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    /// A class or an individual.
    Thing,
    Attribute,
    /// One of an attribute's listed values.
    Value,
    Relation,
}

/// A class, individual or property of the ontology.
#[derive(Debug, PartialEq)]
pub struct Concept {
    /// Its IRI.
    pub iri: String,
    /// Its labels.
    pub names: Names,
    /// The factor, or other heading, under which it is shown.
    pub factor: Option<Names>,
    /// The local names of itself and all above it.
    lineage: Vec<String>,
    pub(super) unit: Option<&'static Unit>,
    pub(super) is_numeric: bool,
    /// Of a property, as local names.
    pub(super) domain: Option<String>,
    pub(super) range: Option<String>,
}

impl Concept {
    /// Whether it is, or lies under, the concept with this local name, such as `Landslide`.
    pub fn is(&self, name: &str) -> bool {
        self.lineage.iter().any(|own| own == name)
    }

    /// Its IRI without the built-in namespace.
    pub fn local_name(&self) -> &str {
        local(&self.iri)
    }

    /// Whether a user added it.
    pub(super) fn is_learnt(&self) -> bool {
        !self.iri.starts_with(NAMESPACE)
    }

    fn new(ontology: &Ontology, iri: &str) -> Self {
        let annotation = |iri: &str, property: &str| {
            ontology.objects(iri, &format!("{NAMESPACE}{property}")).into_iter().find_map(text_of)
        };
        let names = |iri| Names {
            zh: ontology.label(iri, "zh").to_owned(),
            en: ontology.label(iri, "en").to_owned(),
        };
        let own = lineage(ontology, iri);
        let (domain, range) = (ontology.domain(iri).first().copied(), ontology.range(iri).first().copied());
        let is_heading = |class: &&str| {
            ontology
                .parents(class)
                .into_iter()
                .any(|parent| matches!(local(parent), "Factor" | "Circumstance"))
        };
        let filed = own.iter().find_map(|iri| annotation(iri, "filedUnder"));
        let by_domain = domain.map(|domain| lineage(ontology, domain)).unwrap_or_default();
        Self {
            iri: iri.to_owned(),
            names: names(iri),
            factor: filed.or_else(|| own.iter().chain(&by_domain).copied().find(is_heading)).map(names),
            lineage: own.iter().map(|iri| local(iri).to_owned()).collect(),
            unit: annotation(iri, "unit").and_then(Unit::named),
            is_numeric: range.is_some_and(|range| range.ends_with("#decimal")),
            domain: domain.map(|iri| local(iri).to_owned()),
            range: range.map(|iri| local(iri).to_owned()),
        }
    }
}

fn local(iri: &str) -> &str {
    iri.strip_prefix(NAMESPACE).unwrap_or(iri)
}

fn text_of(term: TermRef<'_>) -> Option<&str> {
    match term {
        TermRef::NamedNode(node) => Some(node.as_str()),
        TermRef::Literal(literal) => Some(literal.value()),
        TermRef::BlankNode(_) => None,
    }
}

fn lineage<'a>(ontology: &'a Ontology, iri: &'a str) -> Vec<&'a str> {
    let classes = ontology.types(iri).into_iter().filter(|class| !class.starts_with("http://www.w3.org/"));
    [iri]
        .into_iter()
        .chain(classes)
        .flat_map(|iri| [iri].into_iter().chain(ontology.ancestors(iri)))
        .collect()
}

#[derive(Debug)]
pub(super) struct Concepts {
    all: Vec<Concept>,
    by_name: HashMap<String, usize>,
    matcher: TermMatcher,
    /// For each term.
    meanings: Vec<Vec<(Family, usize)>>,
}

impl Concepts {
    pub fn new(ontology: &Ontology) -> Result<Self> {
        let families = [
            (Family::Thing, ontology.classes()),
            (Family::Thing, ontology.individuals()),
            (Family::Attribute, ontology.data_properties()),
            (Family::Relation, ontology.object_properties()),
        ];
        let (mut all, mut terms) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (family, iri) in
            families.iter().flat_map(|(family, iris)| iris.iter().map(move |iri| (*family, *iri)))
        {
            let measured =
                ontology.objects(iri, &format!("{NAMESPACE}measures")).into_iter().filter_map(text_of);
            let names = [iri].into_iter().chain(measured).flat_map(|iri| ontology.names(iri));
            let values = ontology.allowed_values(iri).into_iter().filter_map(text_of);
            for (family, name) in
                names.map(|name| (family, name.text)).chain(values.map(|value| (Family::Value, value)))
            {
                if name.contains(is_unspaced) || !iri.starts_with(NAMESPACE) {
                    terms.entry(fold(name)).or_default().push((family, all.len()));
                }
            }
            all.push(Concept::new(ontology, iri));
        }
        let by_name: HashMap<_, _> =
            all.iter().map(|concept| concept.local_name().to_owned()).zip(0..).collect();
        if let Some(name) = NEEDED.into_iter().find(|&name| !by_name.contains_key(name)) {
            return Err(Error::NotForSurveys { missing: format!("{NAMESPACE}{name}") });
        }
        let matcher = TermMatcher::new(terms.keys().map(String::as_str).zip(0..), Case::Ignore)?;
        Ok(Self { all, by_name, matcher, meanings: terms.into_values().collect() })
    }

    /// By its local name.
    pub fn get(&self, name: &str) -> Option<&Concept> {
        self.by_name.get(name).map(|&index| &self.all[index])
    }

    /// One of those that it was checked to have.
    pub fn needed(&self, name: &str) -> &Concept {
        debug_assert!(NEEDED.contains(&name));
        &self.all[self.by_name[name]]
    }

    /// Every concept of `family` that `text` names, with its place there.
    pub fn named(&self, text: &str, family: Family) -> impl Iterator<Item = (&Concept, Span)> + use<'_> {
        self.matcher.find_all(text).into_iter().flat_map(move |found| {
            let own = self.meanings[found.class].iter().filter(move |(own, _)| *own == family);
            own.map(move |&(_, index)| (&self.all[index], found.span))
        })
    }

    /// Every concept that has just this name, in Chinese or English.
    pub fn called<'s>(&'s self, name: &str) -> impl Iterator<Item = &'s Concept> {
        let named = [Family::Thing, Family::Attribute, Family::Relation]
            .into_iter()
            .flat_map(|family| self.named(name, family));
        let in_english = self.all.iter().filter(|concept| concept.names.en.eq_ignore_ascii_case(name));
        named.filter(|(_, span)| span.len() == name.len()).map(|(concept, _)| concept).chain(in_english)
    }

    /// The concept of the head of `text`, which in Chinese comes last. A subclass wins over its class.
    pub fn head(
        &self,
        text: &str,
        family: Family,
        accept: impl Fn(&Concept) -> bool,
    ) -> Option<(&Concept, Span)> {
        let named = self.named(text, family).filter(|(concept, _)| accept(concept));
        named.min_by_key(|(concept, span)| std::cmp::Reverse((span.end, span.len(), concept.lineage.len())))
    }

    /// The head of `text` among the classes and individuals under `class`.
    pub fn under(&self, text: &str, class: &str) -> Option<(&Concept, Span)> {
        self.head(text, Family::Thing, |concept| concept.is(class))
    }

    /// The class directly under `Hazard` that `kind` lies under.
    pub fn class_of<'a>(&'a self, kind: &'a Concept) -> &'a Concept {
        let above = kind.lineage.iter().filter_map(|name| self.get(name));
        let classes = above.filter(|class| class.is("Hazard") && class.local_name() != "Hazard");
        classes.min_by_key(|class| class.lineage.len()).unwrap_or(kind)
    }
}
