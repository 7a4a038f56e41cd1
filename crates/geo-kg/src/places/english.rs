//! Reads an English name from its end, where the largest unit stands.

use geo_core::fold;

use super::Level;
use super::index::{Form, Index, UnitId};
use super::reading::Reading;
use super::suffix::{Fit, Suffix};

/// The most words in any indexed name.
const LONGEST_NAME: usize = 6;

/// Lower-case words and commas with single spaces between them, without accents or full stops.
pub(super) fn key(name: &str) -> String {
    let folded = (!name.is_ascii()).then(|| fold(name));
    let mut key = String::with_capacity(name.len() + 2);
    let mut is_parted = false;
    for c in folded.as_deref().unwrap_or(name).chars() {
        let is_comma = matches!(c, ',' | '(');
        match c {
            '.' | '\u{300}'..='\u{36F}' => {}
            _ if is_comma || c == '\'' || c.is_alphanumeric() => {
                key.extend(((is_parted || is_comma) && !key.is_empty()).then_some(' '));
                key.push(if is_comma { ',' } else { c.to_ascii_lowercase() });
                is_parted = is_comma;
            }
            _ => is_parted = true,
        }
    }
    key
}

/// The words before the last, and the last.
fn split_last(words: &str) -> (&str, &str) {
    words.rsplit_once(' ').unwrap_or(("", words))
}

fn trim_words(mut words: &str, is_dropped: impl Fn(&str) -> bool) -> &str {
    while is_dropped(split_last(words).1) {
        words = split_last(words).0;
    }
    words
}

fn is_direction(word: &str) -> bool {
    let side = word.strip_suffix("ern").unwrap_or(word);
    let second = side.strip_prefix("north").or(side.strip_prefix("south"));
    matches!(second, Some("" | "east" | "west"))
        || matches!(side, "east" | "west" | "ne" | "nw" | "se" | "sw")
}

/// Whether it narrows the name after it.
fn is_modifier(word: &str) -> bool {
    is_direction(word)
        || matches!(word, "central" | "middle" | "mainland" | "continental" | "contiguous" | "conterminous")
        || matches!(word, "peninsular" | "coastal" | "urban" | "rural" | "arid" | "tropical" | "subtropical")
}

/// Whether it narrows the name before it.
fn is_part(word: &str) -> bool {
    matches!(word, "island" | "mainland" | "coast" | "urban" | "metropolitan" | "area" | "region" | "oasis")
}

fn is_water(word: &str) -> bool {
    matches!(word, "gulf" | "sea" | "bay" | "strait" | "straits" | "bight" | "channel")
}

fn is_people(word: &str) -> bool {
    const PEOPLES: &str = "tibetan qiang hui yi zhuang uygur uyghur uighur mongol mongolian kazakh kazak kirgiz \
        kyrgyz tajik korean manchu tujia miao dong buyei bouyei hani dai bai lisu jingpo yao li naxi tu salar and";
    PEOPLES.split(' ').any(|people| people == word)
}

/// The name that some words end with.
struct Link<'k> {
    before: &'k str,
    units: Vec<UnitId>,
    is_part: bool,
}

impl<'k> Link<'k> {
    fn ending(index: &Index, words: &'k str) -> Option<Self> {
        let (before, last) = split_last(words);
        let suffixed = || match (split_last(before), Suffix::english(last)?) {
            ((name, "autonomous"), suffix) => {
                let suffix = if last == "region" { Suffix::Province } else { suffix };
                Self::named(index, trim_words(name, is_people), Some(suffix))
            }
            ((name, "administrative"), _) => {
                Self::named(index, name.strip_suffix(" special")?, Some(Suffix::Province))
            }
            (_, suffix) => Self::named(index, before, Some(suffix)),
        };
        let narrowed = || {
            let name = Some(trim_words(words, is_part)).filter(|name| name.len() < words.len())?;
            // Islands off China often share a name with a county inland.
            let link = Self::ending(index, name)?;
            let is_province = link.units.iter().any(|&id| index[id].level <= Level::Province);
            (last != "island" || is_province).then_some(Self { is_part: true, ..link })
        };
        Self::named(index, words, None).or_else(suffixed).or_else(narrowed)
    }

    /// The longest name at the end of `words`, as the units that suit its `suffix` best.
    fn named(index: &Index, words: &'k str, suffix: Option<Suffix>) -> Option<Self> {
        let starts = words.rmatch_indices(' ').map(|(space, _)| space + 1).chain([0]).take(LONGEST_NAME);
        let names = starts.map(|start| (start, index.english(&words[start..])));
        let (start, meanings) = names.filter(|(_, meanings)| !meanings.is_empty()).last()?;
        let fit = |unit: UnitId, form: Form| match suffix {
            Some(suffix) => suffix.fit(&index[unit], form),
            None => (form != Form::Doubtful).then_some(Fit::Loose),
        };
        let best = meanings.iter().filter_map(|meaning| fit(meaning.unit, meaning.form)).max()?;
        // A doubtful homophone is no answer by itself, but it does make another one uncertain.
        let rivals = meanings
            .iter()
            .filter(|meaning| best == Fit::Loose || fit(meaning.unit, meaning.form) == Some(best));
        Some(Self {
            before: words[..start].trim_end(),
            units: rivals.map(|meaning| meaning.unit).collect(),
            is_part: meanings.iter().any(|meaning| meaning.form == Form::Part),
        })
    }

    /// The words that are left before its modifiers, or none if it is part of another name, such as
    /// New Mexico or the Sea of Japan, or is only a landmark, as in "north of Beijing".
    fn remainder(&mut self, index: &Index) -> Option<&'k str> {
        let mut before = self.before;
        loop {
            let (earlier, word) = split_last(before);
            let (earliest, head) = split_last(earlier);
            match word {
                "the" => {}
                _ if is_modifier(word) => self.is_part = true,
                "and" if before.len() < self.before.len() && is_modifier(head) => {}
                "of" if is_water(head) => return None,
                "of" if is_direction(head) => {
                    let is_inside = split_last(trim_words(earliest, is_direction)).1 == "the";
                    if !is_inside && self.units.iter().any(|&id| index[id].level != Level::Country) {
                        return None;
                    }
                }
                "" => return Some(before),
                "," | "of" | "in" => return Some(earlier),
                _ => return Link::ending(index, before).map(|_| before),
            }
            before = earlier;
        }
    }
}

pub(super) fn read(index: &Index, name: &str) -> Option<Reading> {
    let key = key(name);
    let mut link = Link::ending(index, &key)?;
    let mut before = link.remainder(index)?;
    while !before.is_empty() {
        let Some(mut earlier) = Link::ending(index, before) else {
            link.is_part = true;
            break;
        };
        let Some(remainder) = earlier.remainder(index) else {
            link.is_part = true;
            break;
        };
        before = remainder;
        if earlier.units.iter().any(|&id| index.is_under(id, &link.units)) {
            earlier.units.retain(|&id| index.is_under(id, &link.units));
            link = earlier;
        } else if index.any_within(&link.units, &earlier.units) {
            // The Chinese order, as in Gansu Zhouqu.
            link.units.retain(|&id| index.any_within(&[id], &earlier.units));
        } else {
            return None;
        }
    }
    Some(Reading::new(index, link.units, link.is_part))
}

/// The units that running text names with a suffix, as in "Shaanxi Province".
pub(super) fn named_in_full(index: &Index, text: &str) -> Vec<Reading> {
    let key = key(text);
    let ends = key.match_indices(' ').map(|(space, _)| space).chain([key.len()]);
    let phrases = ends.map(|end| &key[..end]).filter(|words| {
        let (before, last) = split_last(words);
        matches!(last, "province" | "prefecture" | "city" | "county") || split_last(before).1 == "autonomous"
    });
    phrases
        .filter_map(|words| Link::ending(index, words))
        .map(|link| Reading::new(index, link.units, false))
        .collect()
}
