//! A test from the rows of its file.

use std::path::Path;

use geo_core::excerpt;

use super::{AnalogyTest, PairTest, Test};
use crate::{Error, Result};

impl Test {
    /// Takes a test from the numbered rows of a table that messages call `path`.
    ///
    /// Two words and a number make a pair. Four words make a question, and `: name` starts a
    /// section. Under a header with the columns `a`, `x`, `b` and `y`, those make the question.
    ///
    /// # Errors
    /// If a row is of neither kind, or there are none.
    pub fn from_rows(path: &Path, rows: &[(usize, Vec<String>)]) -> Result<Self> {
        let fault = |(line, cells): &(usize, Vec<String>)| {
            let hint = "each row needs four words for an analogy, or two words and their similarity";
            Error::malformed(
                path,
                *line,
                format!("{:?} is not like the other rows", excerpt(&cells.join(" "))),
                hint,
            )
        };
        let pair = |cells: &[String]| match cells {
            [a, b, value] => Some((
                [a.clone(), b.clone()],
                value.replace(',', ".").parse().ok().filter(|v: &f64| v.is_finite())?,
            )),
            _ => None,
        };
        // Titles and a header may stand above the first pair.
        if let Some(first) = rows.iter().take(5).position(|(_, cells)| pair(cells).is_some()) {
            let header = first.saturating_sub(1);
            if let Some(row) = rows[..header].iter().find(|(_, cells)| cells.len() > 1) {
                return Err(fault(row));
            }
            let pairs = rows[first..].iter().map(|row| pair(&row.1).ok_or_else(|| fault(row)));
            return Ok(Self::Pairs(PairTest(pairs.collect::<Result<_>>()?)));
        }

        let columns_in = |cells: &[String]| {
            let column =
                |name: char| cells.iter().position(|cell| cell.eq_ignore_ascii_case(&name.to_string()));
            ["axby", "abcd"].iter().find_map(|names| names.chars().map(column).collect::<Option<Vec<_>>>())
        };
        let header = rows
            .iter()
            .take(5)
            .enumerate()
            .find_map(|(index, (_, cells))| Some((index + 1, columns_in(cells)?)));
        let mut sections = vec![(String::new(), Vec::new())];
        for row @ (_, cells) in &rows[header.as_ref().map_or(0, |header| header.0)..] {
            if let Some(name) = cells.join(" ").strip_prefix(':') {
                sections.push((name.trim().to_owned(), Vec::new()));
                continue;
            }
            let words = match &header {
                Some((_, columns)) => {
                    columns.iter().filter_map(|&column| cells.get(column).cloned()).collect()
                }
                None => cells.clone(),
            };
            let last = sections.len() - 1;
            sections[last].1.push(<[String; 4]>::try_from(words).map_err(|_| fault(row))?);
        }
        sections.retain(|(_, questions)| !questions.is_empty());
        if sections.is_empty() {
            return Err(Error::unreadable(path, "is empty: it has no questions or pairs", "check the path"));
        }
        Ok(Self::Analogies(AnalogyTest(sections)))
    }
}
