//! The units, and the hash tables from their codes and names.

use std::borrow::Cow;
use std::iter::successors;

use foldhash::HashMap;

use super::Level;

pub(super) type Text = Cow<'static, str>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct UnitId(usize);

#[derive(Clone)]
pub(super) struct Unit {
    pub code: Text,
    pub name: Text,
    pub short: Text,
    pub english: Text,
    pub level: Level,
    pub parent: Option<UnitId>,
    /// Whether its short name means it rather than a lower unit with the same one.
    pub outranks_namesakes: bool,
}

/// How much a name says by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// With its suffix: `舟曲县`.
    Full,
    /// A full name that is also a common noun, and so needs its parent: `郊区`.
    Generic,
    /// Without a suffix: `舟曲`, `Zhouqu`.
    Short,
    /// A short name that also means something else, and so needs a suffix: `太湖`.
    Doubtful,
    /// The name of a part of the unit: `陕北`.
    Part,
}

#[derive(Clone, Copy)]
pub(super) struct Meaning {
    pub unit: UnitId,
    pub form: Form,
}

#[derive(Clone)]
pub(super) struct ChineseName {
    pub text: Text,
    /// None for a name such as `四川盆地`, which is here only to hide the shorter one in it.
    pub meaning: Option<Meaning>,
}

#[derive(Clone, Default)]
pub(super) struct Index {
    units: Vec<Unit>,
    codes: HashMap<Text, UnitId>,
    /// By their first two characters, so that one look-up finds all that start at some point of a text.
    chinese: HashMap<[char; 2], Vec<ChineseName>>,
    english: HashMap<String, Vec<Meaning>>,
}

impl Index {
    pub fn len(&self) -> usize {
        self.units.len()
    }

    pub fn add_unit(&mut self, unit: Unit) -> UnitId {
        let id = UnitId(self.units.len());
        let key = unpadded(&unit.code).map_or_else(|| unit.code.clone(), |code| code.to_owned().into());
        self.codes.insert(key, id);
        self.units.push(unit);
        id
    }

    pub fn add_chinese(&mut self, text: Text, meaning: Option<Meaning>) {
        if let Some(head) = head(&text) {
            self.chinese.entry(head).or_default().push(ChineseName { text, meaning });
        }
    }

    pub fn add_english(&mut self, key: String, meaning: Meaning) {
        self.english.entry(key).or_default().push(meaning);
    }

    pub fn by_code(&self, code: &str) -> Option<UnitId> {
        self.codes.get(unpadded(code).unwrap_or(code)).copied()
    }

    /// The deepest county, city or province whose code this longer one starts with.
    pub fn by_code_prefix(&self, code: &str) -> Option<UnitId> {
        let mut lengths = [6, 4, 2].into_iter().filter(|&length| length < code.len());
        lengths.find_map(|length| self.by_code(code.get(..length)?))
    }

    /// The names that `text` starts with.
    pub fn chinese_at(&self, text: &str) -> impl Iterator<Item = &ChineseName> {
        let names = head(text).and_then(|head| self.chinese.get(&head));
        names.into_iter().flatten().filter(move |name| text.starts_with(&*name.text))
    }

    pub fn english(&self, key: &str) -> &[Meaning] {
        self.english.get(key).map_or(&[], Vec::as_slice)
    }

    /// The unit, then those above it.
    pub fn lineage(&self, id: UnitId) -> impl Iterator<Item = UnitId> {
        successors(Some(id), |&id| self[id].parent)
    }

    /// Whether `id` lies strictly inside one of `outer`.
    pub fn is_under(&self, id: UnitId, outer: &[UnitId]) -> bool {
        self.lineage(id).skip(1).any(|above| outer.contains(&above))
    }

    /// Whether one of `inner` is, or lies in, one of `outer`.
    pub fn any_within(&self, inner: &[UnitId], outer: &[UnitId]) -> bool {
        inner.iter().any(|&id| outer.contains(&id) || self.is_under(id, outer))
    }
}

impl std::ops::Index<UnitId> for Index {
    type Output = Unit;

    fn index(&self, id: UnitId) -> &Unit {
        &self.units[id.0]
    }
}

fn head(text: &str) -> Option<[char; 2]> {
    let mut characters = text.chars();
    Some([characters.next()?, characters.next()?])
}

/// A township's 12-digit code is its 9-digit one with three zeros.
fn unpadded(code: &str) -> Option<&str> {
    code.strip_suffix("000").filter(|code| code.len() == 9)
}
