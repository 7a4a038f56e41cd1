//! The table of seeds, as it goes out to a spreadsheet and comes back as terms.

use std::io::{self, Write};
use std::path::Path;

use foldhash::HashMap;
use geo_core::{Term, excerpt};

use crate::{Error, Result, Seed, read_text};

const TERM_HEADINGS: &[&str] =
    &["term", "terms", "name", "seed", "word", "text", "词", "词条", "术语", "名称"];
const TYPE_HEADINGS: &[&str] = &["type", "label", "class", "category", "类型", "类别", "标签"];
const SEPARATORS: [char; 6] = ['\t', ';', ',', '|', '，', '；'];

/// A spreadsheet runs a cell that starts with one of the first four, unless `'` comes first.
/// The last two would read back as a comment and as that guard.
const GUARDED: [char; 6] = ['=', '+', '-', '@', '#', '\''];

/// Writes each seed as its term, type, count and example, under a header.
///
/// # Errors
/// If `out` fails.
pub fn write_seeds(mut out: impl Write, seeds: &[Seed], separator: u8) -> io::Result<()> {
    let guard = |cell: &str| if cell.starts_with(GUARDED) { format!("'{cell}") } else { cell.to_owned() };
    let mut table = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    table.write_record(["term", "type", "count", "example"])?;
    for Seed { term, count, example } in seeds {
        table.write_record([guard(&term.text), guard(&term.label), count.to_string(), guard(example)])?;
    }
    out.write_all(&table.into_inner().map_err(io::Error::other)?)
}

/// Reads a table of terms from a file; see [`parse_terms`].
///
/// # Errors
/// If the file cannot be read, or as [`parse_terms`].
pub fn read_terms(path: &Path) -> Result<Vec<Term>> {
    parse_terms(path, &read_text(path)?)
}

/// Parses a table of terms, which messages call `path`.
///
/// The columns are those headed `term` and `type`, or the first two if there is no header.
/// Lines that start with `#` are comments. Types that differ only in case are one type.
///
/// # Errors
/// If a row lacks its term or type, or there are no rows.
pub fn parse_terms(path: &Path, text: &str) -> Result<Vec<Term>> {
    let text = text.replace("\r\n", "\n");
    let mut lines: Vec<(usize, &str)> = (1..).zip(text.split(['\n', '\r'])).collect();
    lines.retain(|(_, line)| {
        let bare =
            line.trim_start_matches(|c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c));
        !bare.is_empty() && !bare.starts_with('#') && !bare.starts_with("sep=")
    });
    let rows_with = |separator: &char| lines.iter().filter(|(_, line)| line.contains(*separator)).count();
    let most = SEPARATORS.iter().map(rows_with).max().unwrap_or_default();
    let separator =
        SEPARATORS.into_iter().find(|separator| 10 * rows_with(separator) >= 9 * most).unwrap_or('\t');

    let header = lines.iter().take(20).enumerate().find_map(|(index, (_, line))| {
        let cells = cells(line, separator);
        let column =
            |names: &[&str]| cells.iter().position(|cell| names.contains(&cell.to_lowercase().as_str()));
        Some((index + 1, column(TERM_HEADINGS)?, column(TYPE_HEADINGS)?))
    });
    let (first_row, term_column, type_column) = header.unwrap_or((0, 0, 1));

    let mut spellings = HashMap::default();
    let mut terms = Vec::new();
    for &(number, line) in &lines[first_row..] {
        let cells = cells(line, separator);
        let cell = |column: usize| cells.get(column).filter(|cell| !cell.is_empty());
        let fault = |finding: &str| {
            let hint = "each row needs a term, a tab and its type; delete the rows that you do not want";
            Error::malformed(path, number, format!("the row {:?} {finding}", excerpt(line.trim())), hint)
        };
        let text = cell(term_column).ok_or_else(|| fault("has no term"))?;
        let label = cell(type_column).ok_or_else(|| fault("has no type"))?;
        if label.parse::<u64>().is_ok() {
            return Err(fault("has a number for its type"));
        }
        let repeats_header = header.is_some() && line == lines[first_row - 1].1;
        if !repeats_header {
            let label: &String = spellings.entry(label.to_lowercase()).or_insert_with(|| label.clone());
            terms.push(Term::new(text, label));
        }
    }
    if terms.is_empty() {
        return Err(Error::Empty { path: path.to_owned(), expected: "terms" });
    }
    Ok(terms)
}

/// A line at a time, so that a stray quote cannot swallow the rows after it.
fn cells(line: &str, separator: char) -> Vec<String> {
    let clean = |cell: &str| {
        let cell = cell.trim();
        cell.strip_prefix('\'').filter(|rest| rest.starts_with(GUARDED)).unwrap_or(cell).to_owned()
    };
    if line.contains('"') && separator.is_ascii() {
        let mut reader = csv::ReaderBuilder::new();
        let mut reader = reader.has_headers(false).delimiter(separator as u8).from_reader(line.as_bytes());
        return reader
            .records()
            .flatten()
            .flat_map(|row| row.iter().map(clean).collect::<Vec<_>>())
            .collect();
    }
    line.split(separator).map(clean).collect()
}
