//! JSON Lines: one [`record`](crate::record) on each line.

use std::io::{self, Write};
use std::path::Path;

use geo_core::{Document, excerpt};
use rayon::prelude::*;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::annotations::{Place, from_json};
use crate::lines::Lines;
use crate::reader::{Record, Records, records};
use crate::{Error, Log, Result, limits, record};

const HINT: &str =
    r#"each line needs one JSON object, such as {"title": "…", "abstract": "…"} or {"text": "…"}"#;

pub(crate) enum Layout {
    Lines,
    /// Records that may take several lines, or stand in an array.
    Free,
}

pub(crate) fn recognise(head: &[&str], extension: &str) -> Option<Layout> {
    let start: String =
        head.iter().flat_map(|line| line.chars()).filter(|c| !c.is_whitespace()).take(3).collect();
    let named = ["json", "jsonl", "ndjson"].contains(&extension);
    let records = head.iter().filter(|line| line.trim_start().starts_with("{\"")).count();
    if start == "[{\"" || (named && start.starts_with('[')) || head[0].trim() == "{" {
        Some(Layout::Free)
    } else {
        (named || start.starts_with("{\"") || start.starts_with("{'") || 2 * records >= head.len())
            .then_some(Layout::Lines)
    }
}

pub(crate) fn read(mut lines: Lines<'_>, layout: Layout, log: Log) -> Records<'_> {
    let (path, text_key, is_trusted) = (lines.path.clone(), std::cell::RefCell::default(), lines.is_trusted);
    let record = move |line, json: &str| {
        if !is_trusted && json.len() > limits::VALUES.most {
            limits::VALUES.check(memchr::memchr_iter(b',', json.as_bytes()).count(), &path)?;
        }
        parse(&Place { log: &log, path: &path, line, text_key: &text_key }, json).map(Some)
    };
    if let Layout::Lines = layout {
        return records(move || {
            while let Some((line, json)) = lines.next_line()? {
                if !json.trim().is_empty() {
                    return record(line, json);
                }
            }
            Ok(None)
        });
    }
    let mut open_arrays = 0usize;
    records(move || {
        while let Some((line, piece)) = lines.take(next_piece)? {
            match piece.trim() {
                "[" => open_arrays += 1,
                "]" => open_arrays = open_arrays.saturating_sub(1),
                "," | "" => {}
                json => return record(line, json),
            }
        }
        let cut_short = || {
            Error::malformed(
                &lines.path,
                lines.count + 1,
                "the array is cut short",
                "copy or export it again",
            )
        };
        (open_arrays == 0).then_some(None).ok_or_else(cut_short)
    })
}

/// White space, a mark of an array, or a value. One that is not valid takes all that there is.
fn next_piece(text: &str, all: bool) -> Option<(String, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let length = match text.len() - text.trim_start().len() {
        0 if text.starts_with(['[', ',', ']']) => 1,
        0 => match values.next()? {
            Ok(_) => values.byte_offset(),
            // serde takes a number that a block cuts after its point or sign for a fault.
            Err(error) => (all || !error.is_eof() && !text.ends_with(['.', '-', '+', 'e', 'E']))
                .then_some(text.len())?,
        },
        // A CR LF must stay whole, to count as one line.
        spaces => (all || spaces < text.len()).then_some(spaces)?,
    };
    Some((text[..length].to_owned(), length))
}

fn parse(place @ &Place { path, line, .. }: &Place, json: &str) -> Result<Record> {
    match serde_json::from_str(json).map_err(|error| invalid(path, line, json, &error))? {
        Value::Object(fields) => from_json(fields, place)
            .map(Record::Document)
            .map_err(|fault| Error::malformed(path, line, fault.finding, fault.hint)),
        _ => Err(Error::malformed(path, line, format!("`{}` is not a JSON object", excerpt(json)), HINT)),
    }
}

fn invalid(path: &Path, first_line: usize, json: &str, error: &serde_json::Error) -> Error {
    let index = error.line().saturating_sub(1);
    let text = json.lines().nth(index).unwrap_or_default();
    let column = text[..text.floor_char_boundary(error.column())].chars().count().max(1);
    let message = error.to_string();
    let cause = if error.is_eof() {
        "it is cut short"
    } else {
        message.split(" at line ").next().unwrap_or_default()
    };
    let finding = format!("`{}` is not valid JSON at character {column}: {cause}", excerpt(text.trim()));
    Error::malformed(path, first_line + index, finding, HINT)
}

/// Writes each document on a line, with offsets in code points.
///
/// # Errors
/// If `out` fails.
pub fn write_jsonl<'a>(
    mut out: impl Write,
    documents: impl IntoIterator<Item = &'a Document>,
) -> io::Result<()> {
    let documents: Vec<_> = documents.into_iter().collect();
    let lines = |documents: &[&Document]| {
        let mut lines = Vec::with_capacity(documents.iter().map(|document| 2 * document.text().len()).sum());
        for document in documents {
            serde_json::to_writer(&mut lines, &record::Record::new(document))?;
            lines.push(b'\n');
        }
        Ok(lines)
    };
    for many in documents.chunks(1024) {
        many.par_chunks(64)
            .map(lines)
            .collect::<io::Result<Vec<_>>>()?
            .iter()
            .try_for_each(|lines| out.write_all(lines))?;
    }
    Ok(())
}
