//! CSV and TSV files of papers.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::Field;
use super::sheet::{self, Header, REACH, Row};
use crate::lines::Lines;
use crate::reader::Records;
use crate::table::{SEPARATORS, split_row};
use crate::{Reader, Result};

fn cells(line: &str, separator: char) -> Vec<String> {
    split_row(line, separator, true).map(|(cells, _)| cells).unwrap_or_default()
}

/// The separator under which a line near the top names the most fields. In a file that does not
/// call itself a table, that must be two, and over a row like it: prose lists fields too.
pub(crate) fn recognise(head: &[&str], extension: &str, named: &[(Field, String)]) -> Option<char> {
    let is_table = ["csv", "tsv", "tab", "xls"].contains(&extension) || !named.is_empty();
    let score = |separator: char, index: usize| {
        let heading = cells(head.get(index).filter(|line| line.len() < 1 << 14)?, separator);
        let known = Header::new(&heading, named)?.known();
        let is_name = |cell: &String| cell.len() < 60 && !cell.ends_with(['.', '。']) || separator == '\t';
        let is_row = |line: &&str| {
            cells(line, separator).len() >= heading.len() || line.contains(&format!("{separator}\""))
        };
        let is_sure = known > 1
            && separator.is_ascii()
            && heading.iter().all(is_name)
            && head.get(index + 1).is_some_and(is_row);
        (is_table || is_sure).then_some(((known, heading.len()), separator))
    };
    let scores = SEPARATORS
        .into_iter()
        .rev()
        .flat_map(|separator| (0..REACH).filter_map(move |index| score(separator, index)));
    scores.max_by_key(|&(score, _)| score).map(|(_, separator)| separator)
}

/// For a message that lists the columns.
pub(crate) fn likeliest_separator(head: &[&str]) -> char {
    let count = |separator: &char| head.iter().take(REACH).filter(|line| line.contains(*separator)).count();
    SEPARATORS.into_iter().rev().max_by_key(count).unwrap_or(',')
}

pub(crate) fn read<'a>(reader: &Reader, mut lines: Lines<'a>, separator: char) -> Result<Records<'a>> {
    let path = lines.path.clone();
    let rows =
        std::iter::from_fn(move || lines.take(|text, last| split_row(text, separator, last)).transpose());
    if reader.whole_tables && separator == ';' {
        return sheet::read(
            reader,
            &path,
            with_decimal_points(rows.collect::<Result<_>>()?).into_iter().map(Ok),
        );
    }
    sheet::read(reader, &path, rows)
}

/// Excel parts cells by semicolons where the decimal mark is a comma. One number that can only be
/// read so settles `1.200` and `1,250` in its column, unless another there needs a point.
fn with_decimal_points(mut rows: Vec<Row>) -> Vec<Row> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^-?(?:[0-9]+|[1-9][0-9]{0,2}(?:[.\s][0-9]{3})+)(,[0-9]+)?$").expect("a valid pattern")
    });
    let is_telling = |cell: &String| {
        NUMBER.captures(cell).and_then(|number| number.get(1)).is_some_and(|decimals| decimals.len() != 4)
    };
    let mut commas = HashMap::<usize, bool>::default();
    for (column, cell) in rows.iter().flat_map(|(_, cells)| cells.iter().enumerate()) {
        if !NUMBER.is_match(cell) && cell.parse::<f64>().is_ok() {
            commas.insert(column, false);
        } else if is_telling(cell) {
            commas.entry(column).or_insert(true);
        }
    }
    for (column, cell) in rows.iter_mut().flat_map(|(_, cells)| cells.iter_mut().enumerate()) {
        if commas.get(&column) == Some(&true) && NUMBER.is_match(cell) {
            *cell = cell.replace(|c: char| c == '.' || c.is_whitespace(), "").replace(',', ".");
        }
    }
    rows
}
