//! The aliases, places and corrections of one entity type.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use geo_core::fold;

use super::{Thing, spelling};
use crate::{Correction, Gazetteer, Located, Names, Place, Placement};

#[derive(Default)]
pub(super) struct TypeNames {
    heads: Vec<String>,
    gazetteer: Option<Gazetteer>,
    /// By an alias's own key, and by its keys without head words.
    listed: [HashMap<String, BTreeSet<Thing>>; 2],
    /// What abbreviations stand for in the papers, and the names that papers tie to listed ones.
    pub learnt: HashMap<String, BTreeSet<Thing>>,
    corrections: HashMap<String, Correction>,
    apart: HashSet<String>,
}

pub(super) fn only(things: Option<&BTreeSet<Thing>>) -> Option<&Thing> {
    things.filter(|things| things.len() == 1)?.first()
}

pub(crate) fn division(place: &Place) -> Thing {
    let [zh, en] = place.names().map(str::to_owned);
    let code = place.code().to_owned();
    Thing {
        key: format!("@{code}"),
        names: Some(Names { zh, en }.into()),
        concept: None,
        place: Some(Placement::Is(code)),
    }
}

impl TypeNames {
    pub fn new(heads: &[String], gazetteer: Option<Gazetteer>) -> Self {
        Self { heads: heads.iter().map(|head| spelling::words(head)).collect(), gazetteer, ..Self::default() }
    }

    pub fn has_places(&self) -> bool {
        self.gazetteer.is_some()
    }

    /// The name's key, and then those without its head words.
    pub fn keys(&self, name: &str) -> Vec<String> {
        spelling::keys(name, &self.heads)
    }

    fn stem(&self, name: &str) -> String {
        self.keys(name).pop().unwrap_or_default()
    }

    pub fn add_aliases(&mut self, names: &[String], concept: Option<&str>) {
        let Some(first) = names.first() else { return };
        let shown = Names { zh: first.clone(), en: names.get(1).unwrap_or(first).clone() };
        // Marked, or it could be the key of a name that is not listed.
        let key = format!("={}", spelling::key(&spelling::words(&shown.en)));
        let thing = Thing { key, names: Some(shown.into()), concept: concept.map(Into::into), place: None };
        for (index, key) in
            names.iter().flat_map(|name| spelling::keys(name, &self.heads).into_iter().enumerate())
        {
            let things = self.listed[index.min(1)].entry(key).or_default();
            if things.iter().all(|known| known.key != thing.key) {
                things.insert(thing.clone());
            }
        }
    }

    pub fn meanings(&self, keys: &[String]) -> Option<&BTreeSet<Thing>> {
        self.listed.iter().find_map(|listed| keys.iter().find_map(|key| listed.get(key)))
    }

    /// A listed thing is where its own name is, so that all its spellings are one node.
    pub fn placed(&self, thing: Thing, located: Located) -> Thing {
        let Some(gazetteer) = &self.gazetteer else { return thing };
        let is_division = matches!(located, Located::Exactly(_));
        match thing
            .names
            .as_ref()
            .filter(|_| !is_division)
            .map_or(located, |names| gazetteer.locate(&names.zh))
        {
            Located::Exactly(place) => division(&place),
            Located::Within(place) => {
                let code = place.code().to_owned();
                Thing { key: format!("{}@{code}", thing.key), place: Some(Placement::Within(code)), ..thing }
            }
            Located::Ambiguous(places) => Thing {
                place: Some(Placement::OneOf(places.iter().map(|place| place.code().to_owned()).collect())),
                ..thing
            },
            Located::Unknown => thing,
        }
    }

    pub fn identify(&self, name: &str) -> Thing {
        let meant = only(self.meanings(&self.keys(name)).or(self.learnt.get(&self.stem(name))));
        let located = self.gazetteer.as_ref().map_or(Located::Unknown, |gazetteer| gazetteer.locate(name));
        self.placed(meant.cloned().unwrap_or_else(|| Thing::plain(self.stem(name))), located)
    }

    pub fn correct(&mut self, name: &str, correction: &Correction) {
        if matches!(correction, Correction::SameAs(other) if fold(other) == fold(name)) {
            self.apart.insert(fold(name));
            return;
        }
        let thing = self.identify(name);
        let is_shown = thing
            .names
            .as_ref()
            .is_none_or(|names| [&names.zh, &names.en].iter().any(|shown| fold(shown) == fold(name)));
        self.corrections.insert(if is_shown { thing.key } else { self.stem(name) }, correction.clone());
    }

    /// Follows corrections until they end or go round.
    pub fn corrected(&self, name: &str, mut thing: Option<Thing>) -> Option<Thing> {
        let (mut name, mut passed) = (name, Vec::<Thing>::new());
        while !(self.corrections.is_empty() && self.apart.is_empty()) {
            if self.apart.contains(&fold(name)) {
                return Some(Thing::plain(format!("!{}", fold(name))));
            }
            name = match self
                .corrections
                .get(&self.stem(name))
                .or_else(|| self.corrections.get(&thing.as_ref()?.key))
            {
                None => break,
                Some(Correction::Drop) => return None,
                Some(Correction::SameAs(other)) => other,
            };
            let mut next = self.identify(name);
            next.names.get_or_insert_with(|| Names::same(name).into());
            if let Some(start) = passed.iter().position(|earlier| *earlier == next) {
                return passed.drain(start..).min();
            }
            passed.push(next.clone());
            thing = Some(next);
        }
        thing
    }
}
