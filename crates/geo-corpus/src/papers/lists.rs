//! Authors, affiliations and keywords, from however they were listed to a line each.

use std::sync::LazyLock;

use geo_core::is_unspaced;
use regex::Regex;

static NUMBERED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[[0-9]{1,2}\]").expect("a valid pattern"));
static PINYIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(?:(?:[zcs]h|[b-df-hj-np-tw-z])?[aeiouvü]{1,3}(?:ng?|r)?[ ,'-]*){2,4}$")
        .expect("a valid pattern")
});

const COMMAS: [char; 3] = [',', '，', '、'];

/// The items between line breaks, and between semicolons outside brackets.
fn items(list: &str) -> Vec<&str> {
    // As Python prints a list.
    if let Some(inner) = list.strip_prefix("['").and_then(|list| list.strip_suffix("']")) {
        return inner.split("', '").collect();
    }
    let mut depth = 0u32;
    let parts = list.split(|c| {
        depth = match c {
            '[' | '(' => depth + 1,
            ']' | ')' => depth.saturating_sub(1),
            '\n' => 0,
            _ => depth,
        };
        depth == 0 && matches!(c, '\n' | ';' | '；')
    });
    parts.map(str::trim).filter(|item| !item.is_empty() && *item != "[]").collect()
}

fn lines<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    let items: Vec<_> = items.into_iter().map(str::trim).filter(|item| !item.is_empty()).collect();
    items.join("\n")
}

fn distinct<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    let mut seen = foldhash::HashSet::default();
    lines(items.into_iter().map(str::trim).filter(|item| seen.insert(*item)))
}

/// Chinese items may be parted by commas, or by spaces unless those only pad one name.
fn chinese_items(item: &str) -> Vec<&str> {
    let parts = item.split(COMMAS).flat_map(|part| {
        let beside_chinese = |&at: &usize| {
            !part[..at].ends_with(char::is_whitespace)
                && (part[..at].ends_with(is_unspaced) || part[at..].trim_start().starts_with(is_unspaced))
        };
        let spaces = part.match_indices(char::is_whitespace).map(|(at, _)| at).filter(beside_chinese);
        let cuts: Vec<_> = [0].into_iter().chain(spaces).chain([part.len()]).collect();
        let words: Vec<_> = cuts.array_windows().map(|&[start, end]| part[start..end].trim()).collect();
        if words.iter().any(|word| word.chars().count() == 1) { vec![part] } else { words }
    });
    parts.collect()
}

pub(super) fn keywords(list: &str, itemised: bool) -> String {
    let mut all = items(list);
    match all[..] {
        [only] if only.contains(is_unspaced) => all = chinese_items(only),
        [only] if !itemised => all = only.split([',', '|']).collect(),
        _ => {}
    }
    distinct(all.into_iter().map(|keyword| keyword.trim_start_matches('*')))
}

/// Without the numbers and the `authors` that some databases put first, or entries for contact.
pub(super) fn affiliations(list: &str, authors: &str) -> String {
    let is_address = |text: &str| text.contains('@') && !text.contains(' ');
    let is_contact = |item: &str| {
        item.contains(" Author)")
            || item.split_once(": ").is_some_and(|(name, rest)| name.len() < 40 && is_address(rest))
    };
    let list = &NUMBERED.replace_all(list, "\n");
    distinct(items(list).into_iter().filter(|item| !is_contact(item)).map(|item| {
        let item =
            item.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(item, |(_, place)| place);
        let numbered = item.split_once(['.', '．']).filter(|(number, _)| number.parse::<u8>().is_ok());
        let mut after_author = authors.lines().take(100).filter_map(|author| item.strip_prefix(author));
        let after_author = after_author.find(|rest| rest.is_empty() || rest.starts_with([',', ':', '.']));
        numbered.map(|(_, place)| place).or(after_author).unwrap_or(item).trim_start_matches([',', ':', '.'])
    }))
}

pub(super) fn authors(list: &str, itemised: bool) -> String {
    let list = &without_marks(list);
    let all = items(list);
    let alone = all.len() == 1 && !itemised;
    let mut names = Vec::new();
    for item in all {
        match item {
            _ if !item.is_ascii() && item.contains(is_unspaced) => names.extend(chinese_items(item)),
            _ if alone => names.extend(item.split(" and ").flat_map(latin_names)),
            _ => names.push(item),
        }
    }
    // Wanfang gives each name in pinyin too.
    let chinese = names.iter().filter(|name| name.contains(is_unspaced)).count();
    if chinese > 0 && names.iter().filter(|name| PINYIN.is_match(name)).count() == chinese {
        names.retain(|name| !PINYIN.is_match(name));
    }
    lines(names.into_iter().map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '*')))
}

/// Without affiliation marks and ids, such as `[1,2]` and `(57204125244)`.
fn without_marks(list: &str) -> String {
    let is_mark = |inner: &str| inner.chars().all(|c| c.is_ascii_digit() || matches!(c, ',' | '，' | ' '));
    let mut kept = String::with_capacity(list.len());
    for piece in list.split_inclusive([']', ')']) {
        let mark = piece.strip_suffix([']', ')']).and_then(|piece| piece.rsplit_once(['[', '(']));
        kept.push_str(mark.filter(|(_, inner)| is_mark(inner)).map_or(piece, |(name, _)| name));
    }
    kept
}

fn is_initials(word: &str) -> bool {
    let word = word.trim();
    let plain = !word.contains(char::is_lowercase) && word.chars().count() <= 5;
    !word.is_empty()
        && (plain || word.split(['.', '-', ' ']).all(|part| part.chars().count() < 2 || part == "Jr"))
}

/// A comma parts two authors, or one's surname from the rest.
fn latin_names(list: &str) -> Vec<&str> {
    let mut cuts = vec![0];
    let commas = list.match_indices(',').map(|(at, _)| at + 1);
    cuts.extend(commas.filter(|&at| !is_initials(list[at..].split(',').next().unwrap_or_default())));
    cuts.push(list.len());
    let names: Vec<_> =
        cuts.array_windows().map(|&[start, end]| list[start..end].trim().trim_end_matches(',')).collect();
    if names.iter().all(|name| name.is_empty() || name.contains([' ', '.'])) { names } else { vec![list] }
}
