//! Small tables, as people type them and spreadsheets save them.

use std::io::{self, Write};
use std::path::Path;

use geo_core::{as_cell, from_cell};

use crate::{Result, limits, read_text};

pub(crate) const SEPARATORS: [char; 6] = ['\t', ';', ',', '|', '，', '；'];

/// The lines that are neither blank nor comments, with their numbers.
pub(crate) struct Table<'a> {
    pub lines: Vec<(usize, &'a str)>,
    /// `None` if most lines have none.
    pub separator: Option<char>,
}

impl<'a> Table<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines = text.lines().flat_map(|line| line.split('\r'));
        let has_content = |(_, line): &(usize, &str)| {
            let bare =
                line.trim_start_matches(|c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c));
            !bare.is_empty() && !bare.starts_with('#') && !bare.starts_with("sep=")
        };
        let lines: Vec<_> = (1..).zip(lines).filter(has_content).collect();
        let rows_with = |separator: &char| {
            lines.iter().filter(|(_, line)| line.contains(*separator) && !line.starts_with(':')).count()
        };
        let most = SEPARATORS.iter().map(rows_with).max().unwrap_or_default();
        // Tabs are never part of a term, so a few are enough.
        let enough = 2 * most >= lines.len() || rows_with(&'\t') > 0;
        let separator =
            SEPARATORS.into_iter().find(|separator| enough && 10 * rows_with(separator) >= 9 * most);
        Self { lines, separator }
    }

    /// A line at a time, so that a stray quote cannot swallow the rows after it.
    pub fn cells(&self, line: &str) -> Vec<String> {
        split_row(line, self.separator.unwrap_or('\t'), true).map(|(cells, _)| cells).unwrap_or_default()
    }
}

/// The first row's cells and its length, or `None` if it may go on past `text`, which is `all` or not.
///
/// A quote opens a cell only if another closes it just before a separator or a line's end. The
/// `csv` crate takes a stray one at its word, and loses the rows after it.
pub(crate) fn split_row(text: &str, separator: char, all: bool) -> Option<(Vec<String>, usize)> {
    let (mut cells, mut rest) = (Vec::new(), text.trim_start_matches('\u{FEFF}'));
    let ends = [separator, '\n', '\r'];
    loop {
        let mut quoted = None;
        if let Some(inner) = rest.trim_start_matches(' ').strip_prefix('"') {
            let mut quotes = memchr::memchr_iter(b'"', inner.as_bytes()).peekable();
            let closer = std::iter::from_fn(|| quotes.next().map(|at| (at, quotes.next_if_eq(&(at + 1)))))
                .find(|(_, twin)| twin.is_none());
            quoted = match closer.map(|(at, _)| (&inner[..at], inner[at + 1..].trim_start_matches(' '))) {
                Some((_, "")) | None if !all => return None,
                found => found.filter(|(_, after)| after.is_empty() || after.starts_with(ends)),
            };
        }
        let (cell, after) = match quoted {
            Some((cell, after)) => (&*cell.replace("\"\"", "\""), after),
            None => rest.split_at(rest.find(ends).or(all.then_some(rest.len()))?),
        };
        cells.push(from_cell(cell.trim()).to_owned());
        let Some(next) = after.strip_prefix(separator) else {
            let ending = if after.starts_with("\r\n") { 2 } else { after.len().min(1) };
            return (all || after != "\r").then_some((cells, text.len() - after.len() + ending));
        };
        // The caller refuses such a row, so the rest of it is not needed.
        if cells.len() > limits::COLUMNS.most {
            return Some((cells, text.len()));
        }
        rest = next;
    }
}

/// The numbered rows of a table, without comments, blank rows or empty cells at their ends.
/// Cells are parted by tabs, commas or semicolons, or else by spaces.
///
/// # Errors
/// If the file cannot be read.
pub fn read_rows(path: &Path) -> Result<Vec<(usize, Vec<String>)>> {
    Ok(parse_rows(&read_text(path)?))
}

/// The same from a file's text.
pub fn parse_rows(text: &str) -> Vec<(usize, Vec<String>)> {
    let table = Table::new(text);
    let row = |&(number, line): &(usize, &str)| {
        let mut cells = match table.separator {
            Some(_) => table.cells(line),
            None => line.split_whitespace().map(str::to_owned).collect(),
        };
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        (number, cells)
    };
    table.lines.iter().map(row).collect()
}

/// Writes rows in which no cell is a formula.
///
/// # Errors
/// If `out` fails.
pub fn write_rows<const N: usize>(
    mut out: impl Write,
    separator: u8,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut table = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    table.write_record(header)?;
    for row in rows {
        table.write_record(row.map(|cell| as_cell(&cell).into_owned()))?;
    }
    out.write_all(&table.into_inner().map_err(io::Error::other)?)
}
