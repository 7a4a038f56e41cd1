//! BibTeX, an entry at a time. Exports break its rules, with bare `%`, repeated keys and spaces in
//! names, and a strict parser would refuse them whole.

use foldhash::HashMap;

use super::draft::Draft;
use super::field::slot_named;
use super::{Field, latex};
use crate::lines::Lines;
use crate::reader::{Records, records};
use crate::{Error, Log};

/// Macros are journals' names and months. Without a limit they could double at each line.
const MOST_EXPANDED: usize = 10_000;

struct Macros {
    values: HashMap<String, String>,
    /// The bytes that they have given the entry at hand.
    expanded: usize,
}

/// An entry's type, and what follows its opening bracket.
fn opening(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches([' ', '\t', '\u{FEFF}']).strip_prefix('@')?;
    let (kind, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic() && c != ' ')?);
    Some((kind.trim(), rest.strip_prefix(['{', '('])?)).filter(|(kind, _)| !kind.is_empty())
}

pub(crate) fn recognise(head: &[&str], extension: &str) -> bool {
    let reach = if extension == "bib" { head.len() } else { 5 };
    head.iter().filter(|line| !line.starts_with('%')).take(reach).any(|line| opening(line).is_some())
}

/// Where the next entry starts: on a new line, or straight after a closing brace.
fn next_entry(text: &str) -> Option<usize> {
    let starts_line =
        |at: usize| text[..at].trim_end_matches([' ', '\t', '\u{FEFF}', ',']).ends_with(['\n', '\r', '}']);
    memchr::memchr_iter(b'@', text.as_bytes())
        .find(|&at| at > 0 && starts_line(at) && opening(&text[at..]).is_some())
}

/// The first place outside braces where `is_end` holds.
fn outside_braces(text: &str, is_end: impl Fn(&[u8]) -> bool) -> Option<usize> {
    let (bytes, mut depth, mut at) = (text.as_bytes(), 0usize, 0);
    while at < bytes.len() {
        match bytes[at] {
            _ if depth == 0 && is_end(&bytes[at..]) => return Some(at),
            b'\\' => at += 1,
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    None
}

/// Takes pieces joined by `#`. `None` if one is never closed, or macros pass their limit.
fn take_value(rest: &mut &str, macros: &mut Macros) -> Option<String> {
    let mut value = String::new();
    loop {
        *rest = rest.trim_start();
        if let Some(inner) = rest.strip_prefix(['{', '"']) {
            let closer = if rest.starts_with('{') { b'}' } else { b'"' };
            let end = outside_braces(inner, |bytes| bytes[0] == closer)?;
            value.push_str(&inner[..end]);
            *rest = &inner[end + 1..];
        } else {
            let word;
            (word, *rest) = rest.split_at(rest.find([',', '#', '}', ')', '\n']).unwrap_or(rest.len()));
            let meaning = macros.values.get(&word.trim().to_lowercase());
            macros.expanded += meaning.map_or(0, String::len);
            value.push_str(
                (macros.expanded <= MOST_EXPANDED).then(|| meaning.map_or(word.trim(), String::as_str))?,
            );
        }
        let Some(next) = rest.trim_start().strip_prefix('#') else { return Some(value) };
        *rest = next;
    }
}

/// Each field's name and value, or `None` if the entry is cut short.
fn fields<'a>(mut rest: &'a str, macros: &mut Macros) -> Option<Vec<(&'a str, String)>> {
    let mut fields = Vec::new();
    loop {
        let end = rest.find(['=', '}'])?;
        if rest[end..].starts_with('}') {
            return Some(fields);
        }
        let name = rest[..end].rsplit([',', '\n']).next().unwrap_or_default().trim();
        rest = &rest[end + 1..];
        fields.push((name, take_value(&mut rest, macros)?));
        if rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',').starts_with(')') {
            return Some(fields);
        }
    }
}

fn add(draft: &mut Draft, name: &str, value: &str) {
    // `source` is the database here.
    let slot = slot_named(name).filter(|(field, _)| {
        !matches!(field, Field::Id | Field::Text) && !name.eq_ignore_ascii_case("source")
    });
    let unwrapped = |text: &str| geo_core::one_line(&latex::plain(text));
    match slot {
        Some((Field::Authors, _)) => {
            let mut rest = value;
            let is_and = |bytes: &[u8]| matches!(bytes, [a, b'a', b'n', b'd', b, ..] if a.is_ascii_whitespace() && b.is_ascii_whitespace());
            while let Some(end) = outside_braces(rest, is_and) {
                draft.add(slot, &unwrapped(&rest[..end]));
                rest = &rest[end + 4..];
            }
            draft.add(
                slot,
                Some(unwrapped(rest)).filter(|last| last != "others").as_deref().unwrap_or_default(),
            );
        }
        Some((Field::Affiliations, _)) => {
            let value = latex::plain(value).replace('\r', "");
            value.split_inclusive(".\n").for_each(|place| draft.add(slot, &unwrapped(place)));
        }
        Some((Field::Keywords, _)) => draft.add(slot, &unwrapped(value)),
        Some(_) => draft.add(slot, &latex::plain(value)),
        None => {}
    }
}

pub(crate) fn read(mut lines: Lines<'_>, log: Log) -> Records<'_> {
    let mut macros = Macros { values: HashMap::default(), expanded: 0 };
    let entry = |text: &str, last: bool| {
        let end = next_entry(text).or(last.then_some(text.len()))?;
        Some((text[..end].to_owned(), end))
    };
    records(move || {
        while let Some((line, entry)) = lines.take(entry)? {
            let Some((kind, body)) = opening(&entry).map(|(kind, body)| (kind.to_lowercase(), body)) else {
                continue;
            };
            if kind == "comment" || kind == "preamble" {
                continue;
            }
            macros.expanded = 0;
            let fields = fields(body, &mut macros).ok_or_else(|| {
                let (finding, hint) = match macros.expanded {
                    0..=MOST_EXPANDED => (
                        "the entry that starts here never ends",
                        "close its braces, or export the file again",
                    ),
                    _ => (
                        "macros give this entry over 10,000 bytes, which is the limit",
                        "write the values out",
                    ),
                };
                Error::malformed(&lines.path, line, finding, hint)
            })?;
            if kind == "string" {
                macros.values.extend(fields.into_iter().map(|(name, value)| (name.to_lowercase(), value)));
                continue;
            }
            let mut draft = Draft::at(line);
            fields.iter().for_each(|(name, value)| add(&mut draft, name, value));
            if let Some(record) = draft.finish(&[Field::Authors], &lines.path, &log) {
                return Ok(Some(record));
            }
        }
        Ok(None)
    })
}
