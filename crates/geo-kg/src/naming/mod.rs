//! One name, one node.

mod abbreviations;
mod spelling;
mod type_names;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use geo_core::{Document, is_unspaced};
use rayon::prelude::*;

use self::abbreviations::{Definition, abbreviates, definitions, is_abbreviation};
pub(crate) use self::type_names::division;
use self::type_names::{TypeNames, only};
use crate::{Gazetteer, Located, Names, Placement, Result, Schema};

/// An abbreviation this long means one thing, so a Chinese name before it is that thing's.
const DISTINCTIVE: usize = 4;

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Thing {
    pub key: String,
    pub names: Option<Arc<Names>>,
    pub concept: Option<Arc<str>>,
    pub place: Option<Placement>,
}

impl Thing {
    pub fn plain(key: String) -> Self {
        Self { key, names: None, concept: None, place: None }
    }
}

/// Decides which names are one node.
pub(crate) struct Naming {
    types: HashMap<String, TypeNames>,
    /// For the types that the schema lacks.
    plain: TypeNames,
    labels: HashSet<String>,
    generic: HashSet<String>,
    gazetteer: Gazetteer,
}

impl Naming {
    pub fn new(schema: &Schema) -> Result<Self> {
        let gazetteer = Gazetteer::default().with_townships(&schema.townships)?;
        let mut types = HashMap::<String, TypeNames>::default();
        for (label, kind) in &schema.types {
            let mut own = TypeNames::new(&kind.heads, kind.places.then(|| gazetteer.clone()));
            schema.concepts(label).into_iter().for_each(|(iri, names)| own.add_aliases(&names, Some(iri)));
            types.insert(label.clone(), own);
        }
        schema
            .aliases
            .iter()
            .for_each(|(label, names)| types.entry(label.clone()).or_default().add_aliases(names, None));
        for ((label, name), correction) in &schema.corrections {
            types.entry(label.clone()).or_default().correct(name, correction);
        }
        let generic = schema.generic.iter().map(|word| spelling::key(&spelling::words(word))).collect();
        Ok(Self {
            types,
            plain: TypeNames::default(),
            labels: schema.types.keys().cloned().collect(),
            generic,
            gazetteer,
        })
    }

    fn of(&self, label: &str) -> &TypeNames {
        self.types.get(label).unwrap_or(&self.plain)
    }

    /// What a name stands for with no paper around it.
    pub fn identify(&self, label: &str, name: &str) -> Option<Thing> {
        let own = self.of(label);
        own.corrected(name, Some(own.identify(name)))
    }

    /// The division or country that a place lies in, unless a user has dropped it.
    pub fn parent(&self, label: &str, place: &Placement) -> Option<Thing> {
        let (own, parent) = match place {
            Placement::Is(code) => (self.of(label), self.gazetteer.get(code)?.parent()?),
            Placement::Within(code) => (self.of(label), self.gazetteer.get(code)?),
            Placement::OneOf(_) => return None,
        };
        let mut above = std::iter::successors(Some(parent), |place| place.parent());
        above.find_map(|place| own.corrected(place.names()[0], Some(type_names::division(&place))))
    }

    /// A division's name after those of the ones above it, which is never ambiguous.
    pub fn full_name(&self, code: &str) -> Option<String> {
        let chain: Vec<_> = std::iter::successors(self.gazetteer.get(code), |place| place.parent()).collect();
        Some(chain.iter().rev().skip(1).map(|place| place.names()[0]).collect())
            .filter(|name: &String| !name.is_empty())
    }

    /// Learns the abbreviations that `documents` define, for the papers that use them bare.
    pub fn learn(&mut self, documents: &[Document]) {
        let lessons = documents
            .par_iter()
            .flat_map_iter(definitions)
            .filter_map(|definition| Some((definition.label, self.defined(&definition)?)));
        for (label, (key, thing)) in lessons.collect::<Vec<_>>() {
            self.types.entry(label.to_owned()).or_default().learnt.entry(key).or_default().insert(thing);
        }
    }

    /// The key that a definition gives a meaning, and that meaning. `None` if the bracket is only
    /// an example, as in `hydrological model (SWAT)`.
    fn defined(&self, &Definition { label, long, short }: &Definition) -> Option<(String, Thing)> {
        let own = self.of(label);
        let [mut long_keys, mut short_keys] = [long, short].map(|name| own.keys(name));
        let (meant, listed) = (only(own.meanings(&long_keys)), own.meanings(&short_keys));
        let is_listed = meant.is_some_and(|thing| listed.is_some_and(|listed| listed.contains(thing)));
        let english = meant.and_then(|thing| thing.names.as_ref()).map(|names| names.en.as_str());
        let fits = is_listed
            || abbreviates(short, long)
            || (long.contains(is_unspaced)
                && english.is_none_or(|english| listed.is_none() || abbreviates(short, english)));
        if !fits || (meant.is_none() && self.is_generic(label, &long_keys)) {
            return None;
        }
        Some(match (meant, only(listed)) {
            (None, Some(listed)) if short.len() >= DISTINCTIVE => (long_keys.pop()?, listed.clone()),
            (Some(meant), _) => (short_keys.pop()?, meant.clone()),
            (None, _) => (short_keys.pop()?, Thing::plain(long_keys.pop()?)),
        })
    }

    /// The schema's generic words say nothing about a type that it lacks.
    fn is_generic(&self, label: &str, keys: &[String]) -> bool {
        self.labels.contains(label) && keys.iter().any(|key| self.generic.contains(key))
    }

    /// What each entity of `document` stands for, if anything.
    pub fn resolve(&self, document: &Document) -> Vec<Option<Thing>> {
        let defined = definitions(document).filter_map(|definition| {
            let (key, thing) = self.defined(&definition)?;
            Some(((definition.label, key), thing))
        });
        let defined: HashMap<_, _> = defined.collect();
        let names = document.annotations().iter().map(|entity| {
            let name =
                entity.parts().iter().map(|&part| &document.text()[part]).collect::<Vec<_>>().join(" ");
            (entity.label.as_str(), self.of(&entity.label).keys(&name), name)
        });
        let names: Vec<_> = names.collect();
        let spelt_out = names.iter().filter(|(.., name)| !is_abbreviation(name));
        let spelt_out: HashSet<_> = spelt_out
            .map(|(label, keys, _)| {
                only(self.of(label).meanings(keys)).map_or(&keys[keys.len() - 1], |thing| &thing.key)
            })
            .collect();

        let places: Vec<&str> = names
            .iter()
            .filter(|(label, ..)| self.of(label).has_places())
            .map(|(.., name)| name.as_str())
            .collect();
        let mut places = self.gazetteer.locate_all(&places, document.text()).into_iter();

        let resolve = |(label, keys, name): &(&str, Vec<String>, String)| {
            let (own, stem) = (self.of(label), &keys[keys.len() - 1]);
            let (listed, learnt) = (own.meanings(keys), own.learnt.get(stem));
            let named_here: BTreeSet<_> = listed
                .into_iter()
                .chain(learnt)
                .flatten()
                .filter(|thing| spelt_out.contains(&thing.key))
                .cloned()
                .collect();
            let meant =
                defined.get(&(*label, stem.clone())).or(only(Some(&named_here))).or(only(listed.or(learnt)));
            let thing = meant.cloned().or_else(|| {
                (listed.is_some() || !self.is_generic(label, keys)).then(|| Thing::plain(stem.clone()))
            });
            let located = own.has_places().then(|| places.next()).flatten().unwrap_or(Located::Unknown);
            own.corrected(name, thing.map(|thing| own.placed(thing, located)))
        };
        names.iter().map(resolve).collect()
    }
}
