//! The abbreviations that a text defines in brackets, after Schwartz and Hearst (2003).

use geo_core::{Document, fold};

/// A bracket's contents have at most this many bytes.
const LONGEST: usize = 160;

/// A name and its abbreviation, as one paper pairs them.
pub(super) struct Definition<'a> {
    pub label: &'a str,
    pub long: &'a str,
    pub short: &'a str,
}

/// One short word of which two letters, and a third at least, are capitals.
pub(super) fn is_abbreviation(text: &str) -> bool {
    let text = text.trim();
    let capitals = text.chars().filter(|c| c.is_uppercase()).count();
    let is_word = text
        .chars()
        .all(|c| c.is_uppercase() || c.is_lowercase() || c.is_ascii_digit() || "-/&.".contains(c));
    is_word && capitals >= 2 && text.chars().count() <= (3 * capitals).min(12)
}

/// Whether the letters of `short` stand in `long` in order, starting with a word's first.
pub(super) fn abbreviates(short: &str, long: &str) -> bool {
    let (short, long) = (fold(short.trim_end_matches('s')), fold(long));
    let mut letters = short.chars().filter(|c| c.is_alphabetic());
    let Some(first) = letters.next() else { return false };
    let starts = long
        .match_indices(first)
        .map(|(at, _)| at)
        .filter(|&at| !long[..at].ends_with(char::is_alphanumeric));
    starts.take(1).any(|at| {
        let mut rest = long[at..].chars().skip(1);
        letters.all(|letter| rest.any(|c| c == letter))
    })
}

/// Each entity with the abbreviation in the bracket after it, or with the long form there.
pub(super) fn definitions(document: &Document) -> impl Iterator<Item = Definition<'_>> {
    document.entities().filter_map(|entity| {
        let (name, label) = (entity.text(), entity.label());
        let rest = document.text()[entity.byte_range().end..].trim_start().strip_prefix(['(', '（'])?;
        let (inner, _) = rest[..rest.floor_char_boundary(LONGEST)].split_once([')', '）'])?;
        let parts = inner
            .split([',', '，', ';', '；', '、'])
            .map(|part| part.trim().trim_start_matches("简称").trim());
        match (
            is_abbreviation(name),
            &parts.clone().filter(|part| is_abbreviation(part)).collect::<Vec<_>>()[..],
        ) {
            (false, [short]) => Some(Definition { label, long: name, short }),
            (true, []) => parts
                .clone()
                .find(|long| long.contains(' ') && abbreviates(name, long))
                .map(|long| Definition { label, long, short: name }),
            _ => None,
        }
    })
}
