//! Regular English plurals.

use std::borrow::Cow;

/// A folded word or phrase without its regular English plural ending. It is a key for comparing
/// names, and need not be a word.
pub fn singular(folded: &str) -> Cow<'_, str> {
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| folded.ends_with(ending));
    let letters = folded.bytes().rev().take_while(u8::is_ascii_lowercase).count();
    if letters < 4 || !ends_in(&["s"]) || ends_in(&["ss", "us", "is"]) {
        folded.into()
    } else if ends_in(&["yses"]) {
        format!("{}is", &folded[..folded.len() - 2]).into()
    } else if ends_in(&["ies"]) {
        format!("{}y", &folded[..folded.len() - 3]).into()
    } else {
        folded[..folded.len() - if ends_in(&["sses", "aches", "shes", "xes"]) { 2 } else { 1 }].into()
    }
}

/// The regular plural of an English name, if it ends in a lower-case word that is not one already.
pub fn plural(name: &str) -> Option<String> {
    let stem = name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o']));
    let is_word = name.ends_with(|c: char| c.is_ascii_lowercase() && c != 's');
    is_word.then(|| stem.map_or_else(|| format!("{name}s"), |stem| format!("{stem}ies")))
}
