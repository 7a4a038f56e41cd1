//! A record as its values come in, and their cleaning.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::field::Slot;
use super::{Field, Paper, lists, year};
use crate::Log;
use crate::reader::Record;
use crate::typography::{Script, needs_space};

/// The markup that databases leave in titles and abstracts. Any other `<` is text.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let tags = r"</?(?:jats:\w+|i|b|u|em|strong|italic|bold|sc|scp|span|font)(?: [^<>]*=[^<>]*)?>";
    Regex::new(&format!(
        r"(?i)<(sup|sub|inf)>([^<]*)</(?:sup|sub|inf)>|(\(#br\)|</?(?:p|br|h\d) ?/?>)|<正>|{tags}|&#?\w+;"
    ))
    .expect("a valid pattern")
});

/// A journal's name that runs on into its year and issue.
static CITATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+?)(?: \(|[.,，] ?-?)((?:19|20)\d\d)(?:\) ?.|[,，;年(（])").expect("a valid pattern")
});

const NO_VALUE: &[&str] = &[
    "[No abstract available]",
    "[No author name available]",
    "[Anonymous]",
    "N/A",
    "#N/A",
    "NA",
    "NULL",
    "nan",
    "无",
    "暂无",
];

#[derive(Default)]
pub(super) struct Draft {
    /// The line that it starts on.
    pub line: usize,
    pub paper: Paper,
    ranks: [u8; Field::COUNT],
    /// The field that a wrapped line would continue.
    open: Option<Field>,
}

impl Draft {
    pub fn at(line: usize) -> Self {
        Self { line, ..Self::default() }
    }

    pub fn size(&self) -> usize {
        self.paper.0.iter().map(String::len).sum()
    }

    /// Takes a value, unless the field has a better one. A tag of no field closes the one before.
    pub fn add(&mut self, slot: Option<Slot>, value: &str) {
        self.open = None;
        let Some((field, rank)) = slot else { return };
        let (held, value) = (&mut self.paper.0[field as usize], value.trim());
        let value = match field {
            Field::Doi if !value.is_empty() => &doi(value),
            _ if value.len() < 30 && NO_VALUE.contains(&value) => "",
            _ => value,
        };
        let best = &mut self.ranks[field as usize];
        let betters = rank < *best && !value.is_empty() && (field != Field::Year || year(value).is_some());
        if held.is_empty() || betters || (field == Field::Year && year(held).is_none() && !value.is_empty()) {
            *best = rank;
            held.clear();
        } else if rank == *best && (field.is_list() || field == Field::Abstract) {
            held.push(if field.is_list() { '\n' } else { ' ' });
        } else {
            return;
        }
        held.push_str(value);
        self.open = Some(field).filter(|&field| field != Field::Doi);
    }

    /// Takes a line with no tag, which is a new item of the `itemised` fields.
    pub fn run_on(&mut self, line: &str, itemised: &[Field]) {
        let Some(field) = self.open else { return };
        let (held, line) = (&mut self.paper.0[field as usize], line.trim());
        if itemised.contains(&field) {
            held.push('\n');
        } else if !line.is_empty() && needs_space(held, line) {
            held.push(' ');
        }
        held.push_str(line);
    }

    /// Commas do not part the items of `itemised` fields. A record with no text is skipped.
    pub fn finish(self, itemised: &[Field], path: &Path, log: &Log) -> Option<Record> {
        let mut paper = self.paper;
        let [title, summary, authors, affiliations, keywords, date, journal, .., text, _] = &mut paper.0;
        if title.is_empty() && summary.is_empty() && text.is_empty() {
            log.skip("records with no title, abstract or text", path, self.line);
            return None;
        }
        for heading in ["Abstract(#br)", "摘要：", "摘要:"] {
            summary.drain(..if summary.starts_with(heading) { heading.len() } else { 0 });
        }
        for value in [&mut *authors, affiliations, keywords] {
            remove_markup(value);
        }
        for value in [title, summary, journal] {
            remove_markup(value);
            join_lines(value);
        }
        *authors = lists::authors(authors, itemised.contains(&Field::Authors));
        *affiliations = lists::affiliations(affiliations, authors);
        *keywords = lists::keywords(keywords, itemised.contains(&Field::Keywords));
        if date.is_empty()
            && let Some((_, [name, year])) = CITATION.captures(journal).map(|found| found.extract())
        {
            (*date, *journal) = (year.to_owned(), name.to_owned());
        }
        if let Some(year) = year(date).filter(|_| date.len() > 4) {
            *date = year.to_string();
        }
        Some(if text.is_empty() { Record::Paper(paper) } else { Record::Document(paper.into_document()) })
    }
}

/// The DOI in a value or a link, or nothing.
fn doi(value: &str) -> String {
    let value = &value[..value.floor_char_boundary(2048)];
    let is_doi = |rest: &&str| {
        rest[3..].bytes().take_while(u8::is_ascii_digit).count() > 0 && rest.contains(['/', '%'])
    };
    let mut starts = value
        .match_indices("10.")
        .filter(|&(at, _)| !value[..at].ends_with(|c: char| c.is_ascii_digit() || c == '.'));
    let Some(rest) = starts.find_map(|(at, _)| value[at..].split_whitespace().next().filter(is_doi)) else {
        return String::new();
    };
    let is_query = value[..geo_core::Span::of(rest, value).start].contains('?');
    let rest = if is_query { rest.split('&').next().unwrap_or(rest) } else { rest };
    rest.trim_end_matches(['.', ';', ',']).replace("%2F", "/").replace("%2f", "/")
}

fn remove_markup(value: &mut String) {
    if memchr::memchr3(b'<', b'&', b'#', value.as_bytes()).is_none() {
        return;
    }
    let plain = |found: &Captures| match (found.get(1), found.get(3)) {
        (Some(tag), _) => {
            let script =
                if tag.as_str().eq_ignore_ascii_case("sup") { Script::Raised } else { Script::Lowered };
            script.apply(&html_escape::decode_html_entities(&found[2])).into_owned()
        }
        (_, Some(_)) => " ".to_owned(),
        _ if found[0].starts_with('&') => html_escape::decode_html_entities(&found[0]).into_owned(),
        _ => String::new(),
    };
    *value = MARKUP.replace_all(value, plain).trim().to_owned();
}

/// Leaves single spaces.
fn join_lines(value: &mut String) {
    if memchr::memchr3(b'\n', b'\r', b'\t', value.as_bytes()).is_none() && !value.contains("  ") {
        return;
    }
    let mut joined = String::with_capacity(value.len());
    for line in value.split(['\n', '\r']) {
        for (index, word) in line.split_ascii_whitespace().enumerate() {
            joined.extend((index > 0 || needs_space(&joined, line.trim_start())).then_some(' '));
            joined.push_str(word);
        }
    }
    *value = joined;
}
