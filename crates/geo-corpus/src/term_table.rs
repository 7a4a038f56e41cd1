//! The table of seeds, as it goes out to a spreadsheet and comes back as terms.

use std::io::{self, Write};
use std::path::Path;

use foldhash::{HashMap, HashSet};
use geo_core::{Term, as_word, excerpt, singular};

use crate::table::{Table, write_rows};
use crate::{Error, Result, Seed, files, read_text};

const TERM_HEADINGS: &[&str] =
    &["term", "terms", "name", "seed", "word", "text", "词", "词条", "术语", "名称"];
const TYPE_HEADINGS: &[&str] = &["type", "label", "class", "category", "类型", "类别", "标签"];

/// Writes each seed as its term, type, count, quality and example, under a header.
///
/// # Errors
/// If `out` fails.
pub fn write_seeds(out: impl Write, seeds: &[Seed], separator: u8) -> io::Result<()> {
    let row = |Seed { term, count, quality, example }: &Seed| {
        [term.text.clone(), term.label.clone(), count.to_string(), format!("{quality:.2}"), example.clone()]
    };
    write_rows(out, separator, ["term", "type", "count", "quality", "example"], seeds.iter().map(row))
}

/// Writes each term, a tab and its type, under a header.
///
/// # Errors
/// If `out` fails.
pub fn write_terms(out: impl Write, terms: &[Term]) -> io::Result<()> {
    write_rows(out, b'\t', ["term", "type"], terms.iter().map(|term| [term.text.clone(), term.label.clone()]))
}

/// Reads the terms in a file, or in every file under a folder; see [`parse_terms`].
///
/// # Errors
/// If a file cannot be read, or as [`parse_terms`].
pub fn read_terms(path: &Path) -> Result<Vec<Term>> {
    let mut terms = Vec::new();
    for file in files(path)? {
        terms.extend(parse_terms(&file, &read_text(&file)?)?);
    }
    Ok(terms)
}

/// Parses a table of terms, which messages call `path`.
///
/// The columns are those headed `term` and `type`, or the first two if there is no header. A plain
/// list takes its type from its file's name: `rocks.txt` holds `ROCK`. Lines that start with `#`
/// are comments. Types that differ only in case or width are one type.
///
/// # Errors
/// If a row lacks its term or type, or there are no rows.
pub fn parse_terms(path: &Path, text: &str) -> Result<Vec<Term>> {
    let table = Table::new(text);
    let header = find_header(&table);
    let (first_row, [term_column, type_column]) = header.unwrap_or_else(|| (0, first_used_columns(&table)));
    let listed_type = is_plain_list(&table).then(|| type_named_by(path));

    let mut spellings = HashMap::default();
    let mut terms = Vec::new();
    for &(number, line) in &table.lines[first_row..] {
        let cells = table.cells(line);
        let cell = |column: usize| cells.get(column).filter(|cell| !cell.is_empty());
        let fault = |finding: &str| {
            let hint = "each row needs a term, a tab and its type; delete the rows that you do not want";
            Error::malformed(path, number, format!("the row {:?} {finding}", excerpt(line.trim())), hint)
        };
        let text = cell(term_column).ok_or_else(|| fault("has no term"))?;
        let label = cell(type_column).or(listed_type.as_ref()).ok_or_else(|| fault("has no type"))?;
        let label = label.trim_end_matches(['.', '。']);
        if listed_type.is_none() && label.parse::<u64>().is_ok() {
            return Err(fault("has a number for its type"));
        }
        let repeats_header = header.is_some() && line == table.lines[first_row - 1].1;
        if !repeats_header {
            let label: &String = spellings.entry(as_word(label)).or_insert_with(|| label.to_owned());
            terms.push(Term::new(text, label));
        }
    }
    if terms.is_empty() {
        return Err(Error::Empty { path: path.to_owned(), expected: "terms" });
    }
    let distinct = terms.iter().map(|term| &term.text).collect::<HashSet<_>>().len();
    if header.is_none()
        && spellings.len() > 2
        && (spellings.len() > distinct
            || (spellings.len() > 8 && spellings.len() == terms.len() && table.separator != Some('\t')))
    {
        let finding =
            format!("its second column has {} different values, too many to be types", spellings.len());
        return Err(Error::malformed(
            path,
            table.lines[0].0,
            finding,
            "put the term first, then a tab and its type",
        ));
    }
    Ok(terms)
}

/// The index of the row after the header, and the columns of the term and the type.
fn find_header(table: &Table) -> Option<(usize, [usize; 2])> {
    let rows = top_rows(table);
    rows.iter().enumerate().find_map(|(index, cells)| {
        let column =
            |names: &[&str]| cells.iter().position(|cell| names.contains(&cell.to_lowercase().as_str()));
        let (term, label) = (column(TERM_HEADINGS)?, column(TYPE_HEADINGS)?);
        // It is a row like any other if one above it has the type of one below it.
        let recurs_below =
            |above: &String| rows[index + 1..].iter().any(|cells| cells.get(label) == Some(above));
        let mut above =
            rows[..index].iter().filter_map(|cells| cells.get(label)).filter(|cell| !cell.is_empty());
        (!above.any(recurs_below)).then_some((index + 1, [term, label]))
    })
}

fn first_used_columns(table: &Table) -> [usize; 2] {
    let rows = top_rows(table);
    let is_used =
        |&column: &usize| rows.iter().any(|cells| cells.get(column).is_some_and(|cell| !cell.is_empty()));
    let mut used = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).filter(is_used);
    let first = used.next().unwrap_or(0);
    [first, used.next().unwrap_or(first + 1)]
}

fn top_rows(table: &Table) -> Vec<Vec<String>> {
    table.lines.iter().take(30).map(|(_, line)| table.cells(line)).collect()
}

/// One column, unless all its lines look like a term, a space and a type in capitals.
fn is_plain_list(table: &Table) -> bool {
    let ends_in_type = |(_, line): &(usize, &str)| {
        line.trim()
            .rsplit_once(char::is_whitespace)
            .is_some_and(|(_, last)| last.chars().all(|c| c.is_ascii_uppercase() || c == '_'))
    };
    table.separator.is_none() && !table.lines.iter().all(ends_in_type)
}

fn type_named_by(path: &Path) -> String {
    singular(&as_word(&path.file_stem().unwrap_or_default().to_string_lossy())).to_uppercase()
}
