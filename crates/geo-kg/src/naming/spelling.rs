//! What is left of a name without its case, width, spacing, number and head words.

use geo_core::{fold, is_unspaced, singular};

use super::abbreviations::is_abbreviation;

/// No name ends in more head words.
const MOST_HEADS: usize = 16;

/// Its words, singular and in American spelling, without `the` or a bracketed abbreviation.
pub(super) fn words(name: &str) -> String {
    let bracket =
        name.split_once(['(', '（']).and_then(|(before, rest)| Some((before, rest.split_once([')', '）'])?)));
    let name = match bracket {
        Some((before, (inner, after)))
            if !before.trim().is_empty() && is_abbreviation(inner) && !inner.contains(char::is_numeric) =>
        {
            fold(&format!("{before} {after}"))
        }
        _ => fold(name),
    };
    let parts =
        name.strip_prefix("the ").unwrap_or(&name).split([' ', '-', '_']).filter(|word| !word.is_empty());
    let words: Vec<_> = parts
        .map(|word| singular(word).replace("modelling", "modeling").replace("isation", "ization"))
        .collect();
    if words.is_empty() { name } else { words.join(" ") }
}

/// Only between digits does a space matter.
pub(super) fn key(words: &str) -> String {
    let mut key = String::with_capacity(words.len());
    for word in words.split(' ') {
        key.extend((key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric)).then_some(' '));
        key.push_str(word);
    }
    singular(&key).into_owned()
}

/// The name's key, and then its key after each of `heads` that comes off its end.
pub(super) fn keys(name: &str, heads: &[String]) -> Vec<String> {
    let words = words(name);
    let stems = std::iter::successors(Some(words.as_str()), |words| {
        let stem = |head: &String| {
            let stem = words.strip_suffix(head.as_str()).filter(|_| !head.is_empty())?;
            let is_whole = head.starts_with(is_unspaced) || stem.ends_with(|c| c == ' ' || is_unspaced(c));
            is_whole.then_some(stem.trim_end())
        };
        heads
            .iter()
            .filter_map(stem)
            .min_by_key(|stem| stem.len())
            .filter(|stem| stem.chars().nth(1).is_some())
    });
    stems.take(MOST_HEADS + 1).map(key).collect()
}
