//! CSV and TSV files of papers.

use super::Field;
use super::sheet::{self, Header, REACH};
use crate::lines::Lines;
use crate::reader::Records;
use crate::table::{SEPARATORS, split_row};
use crate::{Reader, Result};

fn cells(line: &str, separator: char) -> Vec<String> {
    split_row(line, separator, true).map(|(cells, _)| cells).unwrap_or_default()
}

/// The separator under which a line near the top names the most fields. In a file that does not
/// call itself a table, that must be two.
pub(crate) fn recognise(head: &[&str], extension: &str, named: &[(Field, String)]) -> Option<char> {
    let is_table = ["csv", "tsv", "tab", "xls"].contains(&extension) || !named.is_empty();
    let known = |separator| {
        let top =
            head.iter().take(REACH).filter(|line| line.len() < 1 << 14).map(|line| cells(line, separator));
        top.filter_map(|cells| Some((Header::new(&cells, named)?.known(), cells.len()))).max()
    };
    let (score, separator) = SEPARATORS
        .into_iter()
        .rev()
        .filter_map(|separator| Some((known(separator)?, separator)))
        .max_by_key(|&(score, _)| score)?;
    (is_table || score.0 > 1).then_some(separator)
}

/// For a message that lists the columns.
pub(crate) fn likeliest_separator(head: &[&str]) -> char {
    let count = |separator: &char| head.iter().take(REACH).filter(|line| line.contains(*separator)).count();
    SEPARATORS.into_iter().rev().max_by_key(count).unwrap_or(',')
}

pub(crate) fn read<'a>(reader: &Reader, mut lines: Lines<'a>, separator: char) -> Result<Records<'a>> {
    let path = lines.path.clone();
    sheet::read(
        reader,
        &path,
        std::iter::from_fn(move || lines.take(|text, last| split_row(text, separator, last)).transpose()),
    )
}
