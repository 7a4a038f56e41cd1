//! All that decides which graph some papers make.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::Ontology;
use crate::survey::{Role, VALUE};

/// A name in each of the page's languages.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Names {
    /// In Chinese.
    pub zh: String,
    /// In English.
    pub en: String,
}

impl Names {
    /// One name for both.
    pub fn same(name: &str) -> Self {
        Self { zh: name.to_owned(), en: name.to_owned() }
    }
}

/// How the entities of one type become nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct EntityType {
    /// Its place among the types on a page.
    pub rank: usize,
    /// Such as `METHOD`.
    pub label: String,
    /// From a paper to the entity. `None` is `mentions`.
    pub relation: Option<String>,
    /// What a page calls it. `None` is its label.
    pub heading: Option<Names>,
    /// Words such as `法` and `model`, which change nothing at the end of a name.
    pub heads: Vec<String>,
    /// The ontology's class for it, by name or IRI. The names under that class are its aliases.
    pub class: Option<String>,
    /// Whether its names are places, to look up in the gazetteer.
    pub places: bool,
}

/// Entities of two types that share a sentence get an edge.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    /// The subject's type.
    pub from: String,
    /// The object's type.
    pub to: String,
    /// Such as `occurs with`.
    pub relation: String,
}

/// What a user says about a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Correction {
    /// It is no name.
    Drop,
    /// It is the same as this one. A name that is the same as itself merges with no other.
    SameAs(String),
}

/// A graph's types, aliases, corrections and ontology. The default merges only the names that
/// differ in case, width, spacing, hyphens or number, and the abbreviations that papers define.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    /// By label. An entity of any other type gets the default one.
    pub types: BTreeMap<String, EntityType>,
    /// The edges to draw within sentences.
    pub links: BTreeSet<Link>,
    /// A type and the names of one thing, its Chinese and English ones first. A name that two
    /// things have is resolved inside each paper.
    pub aliases: BTreeSet<(String, Vec<String>)>,
    /// Words such as `研究区`, which never become nodes of its types.
    pub generic: BTreeSet<String>,
    /// By type and name. One for the name that a node shows is for the whole node.
    pub corrections: BTreeMap<(String, String), Correction>,
    /// Townships' names by their codes.
    pub townships: BTreeMap<String, String>,
    /// Whether papers' primitives are read as survey reports, into knowledge elements.
    pub surveys: bool,
    /// The classes and properties that entities and edges belong to.
    pub ontology: Ontology,
}

impl Schema {
    /// Adds a type after the others, or replaces one in its place.
    pub fn add_type(&mut self, kind: EntityType) {
        let rank = self.types.get(&kind.label).map_or(self.types.len(), |known| known.rank);
        self.types.insert(kind.label.clone(), EntityType { rank, ..kind });
    }

    /// The relation from a paper to entities of type `label`.
    pub fn relation(&self, label: &str) -> &str {
        self.types.get(label).and_then(|kind| kind.relation.as_deref()).unwrap_or("mentions")
    }

    /// Whether nodes of type `label` are a survey's knowledge elements or their values.
    pub fn is_element(&self, label: &str) -> bool {
        self.surveys && (label == VALUE || Role::LABELS.contains(&label))
    }

    /// The IRI of the ontology's class for a type.
    pub fn class(&self, label: &str) -> Option<&str> {
        self.ontology.find(self.types.get(label)?.class.as_deref()?).first().copied()
    }

    /// The classes and individuals under a type's class, each with all its names.
    pub fn concepts(&self, label: &str) -> Vec<(&str, Vec<String>)> {
        let (ontology, Some(top)) = (&self.ontology, self.class(label)) else { return Vec::new() };
        let classes = ontology.descendants(top);
        let individuals = classes.iter().chain([&top]).flat_map(|class| ontology.instances(class));
        let all: BTreeSet<&str> = individuals.chain(classes.iter().copied()).collect();
        let names = |iri| {
            let shown = ["zh", "en"].map(|language| ontology.label(iri, language).to_owned());
            (
                iri,
                shown
                    .into_iter()
                    .chain(ontology.names(iri).into_iter().map(|name| name.text.to_owned()))
                    .collect(),
            )
        };
        all.into_iter().map(names).collect()
    }

    /// Takes over from an `earlier` schema of the same graph: its corrections and townships, and all
    /// that it says of the types that this one lacks, since another domain's papers may have them.
    pub fn inherit(&mut self, earlier: Self) {
        let mut others: Vec<_> =
            earlier.types.into_values().filter(|kind| !self.types.contains_key(&kind.label)).collect();
        others.sort();
        let is_other = |label: &String| others.iter().any(|kind| kind.label == *label);
        self.links
            .extend(earlier.links.into_iter().filter(|link| is_other(&link.from) || is_other(&link.to)));
        self.aliases.extend(earlier.aliases.into_iter().filter(|(label, _)| is_other(label)));
        if !others.is_empty() {
            self.generic.extend(earlier.generic);
        }
        if others.iter().any(|kind| kind.class.is_some()) {
            self.ontology.extend(&earlier.ontology);
        }
        others.into_iter().for_each(|kind| self.add_type(kind));
        self.surveys |= earlier.surveys;
        self.corrections.extend(earlier.corrections);
        self.townships.extend(earlier.townships);
    }

    /// Takes in all of `other`. Where the two disagree, the choice does not depend on which is which.
    pub(crate) fn merge(&mut self, other: Self) {
        fn unite<K: Ord, V: Ord + Clone>(own: &mut BTreeMap<K, V>, other: BTreeMap<K, V>) {
            for (key, value) in other {
                let kept = own.entry(key).or_insert_with(|| value.clone());
                *kept = value.min(kept.clone());
            }
        }
        unite(&mut self.types, other.types);
        unite(&mut self.corrections, other.corrections);
        unite(&mut self.townships, other.townships);
        self.surveys |= other.surveys;
        self.links.extend(other.links);
        self.aliases.extend(other.aliases);
        self.generic.extend(other.generic);
        self.ontology.extend(&other.ontology);
    }
}
