//! word2vec's text and binary, and GloVe's text, which is the first without its header.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use geo_core::excerpt;
use rayon::prelude::*;

use super::rows::{CUT_SHORT, MAX_DIMENSIONS, MAX_WORD_BYTES, Rows, cause, read_floats};
use super::{FileFormat, Flaws};
use crate::{Error, Result, Vectors};

/// Rows that are parsed or printed in parallel at a time.
const BATCH: usize = 2048;
const BATCH_BYTES: usize = 1 << 24;
const MAX_LINE_BYTES: u64 = 1 << 22;
const ROW_HINT: &str = "each row needs a word and then as many numbers as the others, separated by spaces";

fn fields(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty())
}

fn number(field: &[u8]) -> Option<f32> {
    fast_float2::parse(field).ok()
}

fn numbers_at_end(line: &[u8]) -> usize {
    fields(line)
        .skip(1)
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
        .take_while(|field| number(field).is_some())
        .count()
}

pub(super) fn read(path: &Path, head: &[u8], mut source: impl BufRead) -> Result<(Vectors, Flaws)> {
    let mut lines = head.split_inclusive(|&byte| byte == b'\n');
    let first = lines.next().unwrap_or_default();
    let header: Option<Vec<usize>> =
        fields(first).map(|field| str::from_utf8(field).ok()?.parse().ok()).collect();
    let (count, dimensions) = match header.as_deref() {
        Some(&[count, dimensions]) => (Some(count), dimensions),
        _ => {
            // The commonest count, since the first word may itself end in a number.
            let counts: Vec<usize> = head
                .split_inclusive(|&byte| byte == b'\n')
                .take(5)
                .map(numbers_at_end)
                .filter(|&count| count > 0)
                .collect();
            let commonest = counts
                .iter()
                .rev()
                .max_by_key(|&count| counts.iter().filter(|&other| other == count).count());
            (None, commonest.copied().filter(|_| numbers_at_end(first) > 0).unwrap_or(0))
        }
    };
    if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
        let finding = match str::from_utf8(first) {
            Ok(line) if !line.contains('\0') => {
                format!("{:?} starts no file of vectors", excerpt(line.trim()))
            }
            _ => "this is no file of vectors that geokg reads".to_owned(),
        };
        return Err(Error::malformed(
            path,
            1,
            finding,
            "give word2vec, GloVe or fastText vectors in UTF-8, plain or gzipped; in gensim, use save_word2vec_format",
        ));
    }
    let mut rows = Rows::default();
    let Some(count) = count else {
        read_text(path, source, dimensions, 1, &mut rows)?;
        return rows.finish(path, dimensions, None);
    };

    source.skip_until(b'\n').map_err(geo_core::Error::reading(path))?;
    let body = &head[first.len()..];
    let has_control = body.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    let second = lines.find(|line| !line.trim_ascii().is_empty()).unwrap_or_default();
    if numbers_at_end(second) < dimensions
        && (has_control || (numbers_at_end(second) == 0 && str::from_utf8(second).is_err()))
    {
        read_binary(path, source, count, dimensions, &mut rows)?;
        return rows.finish(path, dimensions, None);
    }
    let (last_line, last_word) = read_text(path, source, dimensions, 2, &mut rows)?;
    // GloVe's trainer appends a row that its header does not count.
    if rows.count() != count && (rows.count() - usize::from(last_word == b"<unk>")) != count {
        let finding = format!("the file ends after {} rows, but its header says {count}", rows.count());
        return Err(Error::malformed(path, last_line, finding, CUT_SHORT));
    }
    rows.finish(path, dimensions, None)
}

/// Returns the last line's number and word.
fn read_text(
    path: &Path,
    mut source: impl BufRead,
    dimensions: usize,
    first_line: usize,
    rows: &mut Rows,
) -> Result<(usize, Vec<u8>)> {
    let (mut line_number, mut last_word) = (first_line - 1, Vec::new());
    let (mut text, mut lines) = (Vec::new(), Vec::new());
    loop {
        text.clear();
        lines.clear();
        while lines.len() < BATCH && text.len() < BATCH_BYTES {
            let (start, fault) =
                (text.len(), |finding| Error::malformed(path, line_number + 1, finding, CUT_SHORT));
            match source
                .by_ref()
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut text)
                .map_err(|error| fault(cause(&error)))?
            {
                0 => break,
                length if length as u64 == MAX_LINE_BYTES => {
                    return Err(fault("the line is longer than 4 MB".to_owned()));
                }
                _ => line_number += 1,
            }
            if text[start..].trim_ascii().is_empty() {
                text.truncate(start);
            } else {
                lines.push((line_number, start..text.len()));
            }
        }
        if lines.is_empty() {
            return Ok((line_number, last_word));
        }
        let parsed: Vec<_> =
            lines.par_iter().map(|(_, line)| parse_row(&text[line.clone()], dimensions)).collect();
        for ((number, _), row) in lines.iter().zip(parsed) {
            let (word, values) = row.map_err(|finding| Error::malformed(path, *number, finding, ROW_HINT))?;
            rows.push(word, &values);
            word.clone_into(&mut last_word);
        }
    }
}

/// Numbers are taken from the end, because real words have spaces in them, or are a space.
fn parse_row(line: &[u8], dimensions: usize) -> Result<(&[u8], Vec<f32>), String> {
    let name = || excerpt(&String::from_utf8_lossy(fields(line).next().unwrap_or_default()));
    let ragged = || {
        format!("the row of {:?} ends in {} numbers instead of {dimensions}", name(), numbers_at_end(line))
    };
    let (mut rest, mut values) = (line, vec![0.0; dimensions]);
    for value in values.iter_mut().rev() {
        rest = rest.trim_ascii_end();
        let gap = rest.iter().rposition(u8::is_ascii_whitespace).ok_or_else(ragged)?;
        *value = number(&rest[gap + 1..]).ok_or_else(ragged)?;
        rest = &rest[..gap];
    }
    if !values.iter().all(|value| value.is_finite()) {
        return Err(format!("the row of {:?} has a value that is not finite", name()));
    }
    let decimals = |field: &[u8]| field.iter().rev().position(|&byte| byte == b'.').unwrap_or(0);
    let mut numbers = fields(&line[rest.len()..]);
    // `route 66` is a word, where the vector's own numbers all have decimals.
    if let Some(last) = fields(rest).skip(1).last().filter(|field| number(field).is_some())
        && (last.iter().any(|byte| !byte.is_ascii_digit()) || numbers.any(|field| decimals(field) == 0))
    {
        return Err(ragged());
    }
    if fields(rest).skip(1).any(|field| decimals(field) > 0 && number(field).is_some()) {
        return Err(format!(
            "the row of {:?} has numbers inside its word, as if two rows were joined",
            name()
        ));
    }
    // A trainer's row, unlike a short typed one, has no last number much shorter than the others.
    if dimensions >= 8 && !line.last().is_some_and(u8::is_ascii_whitespace) {
        let mut decimals = fields(&line[rest.len()..]).map(decimals);
        if let (Some(last), Some(fewest @ 4..)) = (decimals.next_back(), decimals.min())
            && last < fewest
        {
            return Err(format!("the file ends in the middle of the last number of {:?}", name()));
        }
    }
    let word = rest.trim_ascii();
    Ok((if word.is_empty() { b" " } else { word }, values))
}

fn read_binary(
    path: &Path,
    mut source: impl BufRead,
    count: usize,
    dimensions: usize,
    rows: &mut Rows,
) -> Result<()> {
    let (mut word, mut values) = (Vec::new(), vec![0.0; dimensions]);
    let fault = |row: usize, finding| Error::malformed(path, row + 2, finding, CUT_SHORT);
    for row in 0..count {
        word.clear();
        let read = source
            .by_ref()
            .take(MAX_WORD_BYTES)
            .read_until(b' ', &mut word)
            .and_then(|_| read_floats(&mut source, &mut values));
        read.map_err(|error| fault(row, format!("in vector {} of {count}, {}", row + 1, cause(&error))))?;
        // A word may be cut short at its end, but junk at its start is a part of the last vector.
        let word = word.trim_ascii();
        let junk = word.iter().any(|&byte| byte < b'\t')
            || word.utf8_chunks().skip(1).any(|chunk| !chunk.valid().is_empty());
        if junk && row > 0 {
            let hint = "a word before it has a space in it, or is not UTF-8; save the vectors as text";
            return Err(Error::malformed(
                path,
                row + 2,
                format!("vector {} does not start with a word", row + 1),
                hint,
            ));
        }
        rows.push(word, &values);
    }
    word.clear();
    source.take(MAX_WORD_BYTES).read_to_end(&mut word).map_err(|error| fault(count, cause(&error)))?;
    match word.trim_ascii() {
        [] => Ok(()),
        _ => Err(fault(count, format!("the file goes on after the {count} vectors that its header counts"))),
    }
}

pub(super) fn write(vectors: &Vectors, format: FileFormat, out: &mut dyn Write) -> io::Result<()> {
    let (count, dimensions) = vectors.matrix.dim();
    let spaced = |c: char| c.is_ascii_whitespace();
    if let Some(word) = vectors
        .words()
        .find(|word| word.contains(spaced) && vectors.words.contains(&*word.replace(spaced, "_")))
    {
        return Err(io::Error::other(format!(
            "this format cannot tell {word:?} from its twin with `_`; a .geokg file can"
        )));
    }
    if format != FileFormat::Glove {
        writeln!(out, "{count} {dimensions}")?;
    }
    let print = |row: usize| {
        let mut line = vectors.word(row).replace(spaced, "_").into_bytes();
        if format == FileFormat::Binary {
            line.push(b' ');
            line.extend(vectors.matrix.row(row).iter().flat_map(|value| value.to_le_bytes()));
        } else {
            let mut digits = zmij::Buffer::new();
            for &value in vectors.matrix.row(row) {
                line.push(b' ');
                line.extend_from_slice(digits.format(value).as_bytes());
            }
        }
        line.push(b'\n');
        line
    };
    (0..count).step_by(BATCH).try_for_each(|start| {
        let lines: Vec<Vec<u8>> = (start..count.min(start + BATCH)).into_par_iter().map(print).collect();
        out.write_all(&lines.concat())
    })
}
