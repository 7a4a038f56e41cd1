//! One name, one node.

mod abbreviations;
mod spelling;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use geo_core::{Document, fold, is_unspaced};

use self::abbreviations::{Definition, abbreviates, definitions, is_abbreviation};

/// An abbreviation this long means one thing, so a Chinese name before it is that thing's.
const DISTINCTIVE: usize = 4;

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Thing {
    pub key: String,
    /// In Chinese and English, if an alias or a correction gives them.
    pub names: Option<Arc<[String; 2]>>,
}

/// What a user says about a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Correction {
    /// It is no name.
    Drop,
    /// It is the same as this one. A name that is the same as itself merges with no other.
    SameAs(String),
}

#[derive(Clone, Debug, Default)]
struct TypeNames {
    heads: Vec<String>,
    /// By an alias's own key, and by its keys without head words.
    listed: [HashMap<String, BTreeSet<Thing>>; 2],
    /// What abbreviations stand for in the papers, and the names that papers tie to listed ones.
    learnt: HashMap<String, BTreeSet<Thing>>,
    corrections: HashMap<String, Correction>,
    apart: HashSet<String>,
}

/// Decides which names are one node. With nothing added, those are the names of one type that
/// differ in case, width, spacing, hyphens or number, and the abbreviations that a paper defines.
#[derive(Clone, Debug, Default)]
pub struct Naming {
    types: HashMap<String, TypeNames>,
    generic: HashSet<String>,
    plain: TypeNames,
}

impl Naming {
    fn of(&self, label: &str) -> &TypeNames {
        self.types.get(label).unwrap_or(&self.plain)
    }

    fn of_mut(&mut self, label: &str) -> &mut TypeNames {
        self.types.entry(label.to_owned()).or_default()
    }

    /// Adds words such as `法` and `model`, which change nothing at the end of a name of this type.
    /// They apply to the aliases and corrections that are added after them.
    pub fn add_heads(&mut self, label: &str, heads: &[String]) {
        self.of_mut(label).heads.extend(heads.iter().map(|head| spelling::words(head)));
    }

    /// Adds the names of one thing, its Chinese and English ones first. A name that two things
    /// have is resolved inside each paper.
    pub fn add_aliases(&mut self, label: &str, names: &[String]) {
        let (Some(first), own) = (names.first(), self.of_mut(label)) else { return };
        let shown = [first.clone(), names.get(1).unwrap_or(first).clone()];
        // Marked, or it could be the key of a name that is not listed.
        let thing = Thing {
            key: format!("={}", spelling::key(&spelling::words(&shown[1]))),
            names: Some(shown.into()),
        };
        for (index, key) in
            names.iter().flat_map(|name| spelling::keys(name, &own.heads).into_iter().enumerate())
        {
            own.listed[index.min(1)].entry(key).or_default().insert(thing.clone());
        }
    }

    /// Adds words such as `研究区`, which never become nodes.
    pub fn add_generic(&mut self, words: &[String]) {
        self.generic.extend(words.iter().map(|word| spelling::key(&spelling::words(word))));
    }

    /// Corrects a name and its variants. If it is the name that a node shows, that is the whole node.
    pub fn correct(&mut self, label: &str, name: &str, correction: Correction) {
        let own = self.of_mut(label);
        if matches!(&correction, Correction::SameAs(other) if fold(other) == fold(name)) {
            own.apart.insert(fold(name));
            return;
        }
        let keys = spelling::keys(name, &own.heads);
        let is_shown = |thing: &&Thing| {
            thing.names.iter().flat_map(|names| names.iter()).any(|shown| fold(shown) == fold(name))
        };
        let whole = own.meanings(&keys).into_iter().flatten().find(is_shown).map(|thing| thing.key.clone());
        own.corrections.insert(whole.unwrap_or_else(|| keys[keys.len() - 1].clone()), correction);
    }

    /// Learns the abbreviations that `documents` define, for the papers that use them bare.
    pub fn learn(&mut self, documents: &[Document]) {
        let mut lessons = Vec::new();
        for definition in documents.iter().flat_map(definitions) {
            lessons.extend(self.defined(&definition).map(|(key, thing)| (definition.label, key, thing)));
        }
        for (label, key, thing) in lessons {
            self.of_mut(label).learnt.entry(key).or_default().insert(thing);
        }
    }

    /// The key that a definition gives a meaning, and that meaning. `None` if the bracket is only
    /// an example, as in `hydrological model (SWAT)`.
    fn defined(&self, &Definition { label, long, short }: &Definition) -> Option<(String, Thing)> {
        let own = self.of(label);
        let [mut long_keys, mut short_keys] = [long, short].map(|name| spelling::keys(name, &own.heads));
        let (meant, listed) = (only(own.meanings(&long_keys)), own.meanings(&short_keys));
        let is_listed = meant.is_some_and(|thing| listed.is_some_and(|listed| listed.contains(thing)));
        let english = meant.and_then(|thing| thing.names.as_ref()).map(|names| names[1].as_str());
        let fits = is_listed
            || abbreviates(short, long)
            || (long.contains(is_unspaced)
                && english.is_none_or(|english| listed.is_none() || abbreviates(short, english)));
        if !fits || (meant.is_none() && self.is_generic(&long_keys)) {
            return None;
        }
        Some(match (meant, only(listed)) {
            (None, Some(listed)) if short.len() >= DISTINCTIVE => (long_keys.pop()?, listed.clone()),
            (Some(meant), _) => (short_keys.pop()?, meant.clone()),
            (None, _) => (short_keys.pop()?, Thing { key: long_keys.pop()?, names: None }),
        })
    }

    fn is_generic(&self, keys: &[String]) -> bool {
        keys.iter().any(|key| self.generic.contains(key))
    }

    /// What each entity of `document` stands for, if anything.
    pub(crate) fn resolve(&self, document: &Document) -> Vec<Option<Thing>> {
        let defined = definitions(document).filter_map(|definition| {
            let (key, thing) = self.defined(&definition)?;
            Some(((definition.label, key), thing))
        });
        let defined: HashMap<_, _> = defined.collect();
        let names = document.annotations().iter().map(|entity| {
            let name =
                entity.parts().iter().map(|&part| &document.text()[part]).collect::<Vec<_>>().join(" ");
            (entity.label.as_str(), spelling::keys(&name, &self.of(&entity.label).heads), name)
        });
        let names: Vec<_> = names.collect();
        let spelt_out = names.iter().filter(|(.., name)| !is_abbreviation(name));
        let spelt_out: HashSet<_> = spelt_out
            .map(|(label, keys, _)| {
                only(self.of(label).meanings(keys)).map_or(&keys[keys.len() - 1], |thing| &thing.key)
            })
            .collect();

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
                (listed.is_some() || !self.is_generic(keys)).then(|| Thing { key: stem.clone(), names: None })
            });
            own.corrected(name, stem, thing)
        };
        names.iter().map(resolve).collect()
    }
}

fn only(things: Option<&BTreeSet<Thing>>) -> Option<&Thing> {
    things.filter(|things| things.len() == 1)?.first()
}

impl TypeNames {
    fn meanings(&self, keys: &[String]) -> Option<&BTreeSet<Thing>> {
        self.listed.iter().find_map(|listed| keys.iter().find_map(|key| listed.get(key)))
    }

    /// Follows corrections until they end or go round.
    fn corrected(&self, name: &str, stem: &str, mut thing: Option<Thing>) -> Option<Thing> {
        let (mut name, mut stem, mut passed) = (name, stem.to_owned(), Vec::<Thing>::new());
        loop {
            if !self.apart.is_empty() && self.apart.contains(&fold(name)) {
                return Some(Thing { key: format!("!{}", fold(name)), names: None });
            }
            name = match self.corrections.get(&stem).or_else(|| self.corrections.get(&thing.as_ref()?.key)) {
                None => return thing,
                Some(Correction::Drop) => return None,
                Some(Correction::SameAs(other)) => other,
            };
            let keys = spelling::keys(name, &self.heads);
            stem.clone_from(&keys[keys.len() - 1]);
            let unlisted =
                || Thing { key: stem.clone(), names: Some([name.to_owned(), name.to_owned()].into()) };
            let next =
                only(self.meanings(&keys).or(self.learnt.get(&stem))).cloned().unwrap_or_else(unlisted);
            if let Some(start) = passed.iter().position(|earlier| *earlier == next) {
                return passed.drain(start..).min();
            }
            passed.push(next.clone());
            thing = Some(next);
        }
    }
}
