//! The nodes that a paper's metadata gives.

use std::sync::LazyLock;

use geo_core::{Meta, fold, is_unspaced, singular};
use regex::Regex;

use crate::Kind;

/// What marks the part of an address that is the institution, the surest first.
const INSTITUTIONS: &[&str] =
    &["univ", "acad", "survey", "observ", "agcy", "agency", "council", "inst", "coll", "minist"];
const CHINESE_INSTITUTIONS: &[&str] = &["大学", "研究所", "研究院", "设计院", "学院", "公司", "中心", "局"];
static EMAIL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:(?:electronic address|e-?mail(?: address)?|邮箱)\s*[:：]\s*)?[a-z0-9._+-]+@[a-z0-9-]+\.[a-z]")
        .expect("a valid pattern")
});

/// Each with its relation from the paper, its key and its spelling.
pub(crate) fn fields(meta: &Meta) -> Vec<(&'static str, Kind, String, String)> {
    let year = meta.year.map(|year| year.to_string());
    let names = (year.iter().map(|year| ("in year", Kind::Year, year.as_str())))
        .chain(meta.journal.iter().map(|journal| ("published in", Kind::Journal, journal.as_str())))
        .chain(meta.authors.iter().map(|author| ("has author", Kind::Author, author.as_str())))
        .chain(
            meta.affiliations
                .iter()
                .flat_map(|address| institutions(address))
                .map(|name| ("from institution", Kind::Institution, name)),
        )
        .chain(meta.keywords.iter().map(|keyword| ("has keyword", Kind::Keyword, keyword.as_str())));
    let keyed = names.map(|(relation, kind, name)| (relation, key(&kind, name), kind, name));
    keyed
        .filter(|(_, key, ..)| !key.is_empty())
        .map(|(relation, key, kind, name)| (relation, kind, key, name.to_owned()))
        .collect()
}

/// Equal for `Doe, J.` and `DOE J`.
pub(crate) fn key(kind: &Kind, name: &str) -> String {
    let folded = fold(name);
    let mut key = if *kind == Kind::Keyword { singular(&folded).into_owned() } else { folded };
    key.retain(char::is_alphanumeric);
    key
}

/// An address without its department, town and e-mail. Older Chinese ones list several, with commas.
fn institutions(address: &str) -> Vec<&str> {
    let contact = address.contains('@').then(|| EMAIL.find(address)).flatten();
    let address = contact.map_or(address, |contact| {
        address[..contact.start()].trim_end_matches([' ', '(', '（', '<', ',', '，'])
    });
    if address.contains(is_unspaced) {
        let named = |part| {
            CHINESE_INSTITUTIONS
                .iter()
                .find_map(|ending| str::find(part, ending).map(|at| &part[..at + ending.len()]))
        };
        let all: Vec<_> = address.split([',', '，', '/']).map(str::trim).filter_map(named).collect();
        return if all.is_empty() { vec![address] } else { all };
    }
    let parts = address.split(',').map(|part| part.trim().trim_end_matches('.'));
    let has = |part: &str, mark: &str| {
        part.split(' ')
            .any(|word| word.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark)))
    };
    INSTITUTIONS
        .iter()
        .find_map(|mark| parts.clone().find(|part| has(part, mark)))
        .or(parts.clone().next())
        .into_iter()
        .collect()
}
