use std::path::Path;

use geo_core::{Word, is_unspaced};

use crate::table::Table;
use crate::{Error, Result, files, read_text};

const HEADINGS: &[&str] = &["word", "words", "term", "terms", "name", "词", "词语", "词条", "术语", "名称"];

/// Reads a lexicon's words from a file, or from every file under a folder.
///
/// A line has a word or phrase and then, in either order and if it likes, a count and a class.
/// So jieba's dictionaries, plain lists and tables of terms all serve.
///
/// # Errors
/// If a file cannot be read or has no words.
pub fn read_words(path: &Path) -> Result<Vec<Word>> {
    let mut words = Vec::new();
    for file in files(path)? {
        let text = read_text(&file)?;
        let table = Table::new(&text);
        let rows = table
            .lines
            .iter()
            .map(|(_, line)| if table.separator.is_some() { table.cells(line) } else { spaced_cells(line) });
        let mut rows: Vec<Vec<String>> =
            rows.map(|cells| cells.into_iter().filter(|cell| !cell.is_empty()).collect()).collect();
        let is_header = |cells: &Vec<String>| {
            cells.len() > 1
                && HEADINGS.contains(&cells[0].to_lowercase().as_str())
                && count(&cells[1]).is_none()
        };
        if let Some(header) = rows.iter().take(5).position(is_header) {
            rows.drain(..=header);
        }
        let before = words.len();
        words.extend(rows.iter().filter_map(|cells| word(cells)));
        if words.len() == before {
            return Err(Error::Empty { path: file, expected: "words" });
        }
    }
    Ok(words)
}

fn count(cell: &str) -> Option<u64> {
    cell.parse::<f64>().ok().filter(|count| count.is_finite()).map(|count| count as u64)
}

/// Spaces part the cells after a Chinese word, or from the first number on. Otherwise they are a
/// phrase's own.
fn spaced_cells(line: &str) -> Vec<String> {
    let parts: Vec<&str> = line.split_whitespace().collect();
    let chinese = parts.first().is_some_and(|first| first.contains(is_unspaced));
    let number = parts.iter().skip(1).position(|part| count(part).is_some()).map(|index| index + 1);
    let (phrase, rest) = parts.split_at(if chinese { 1 } else { number.unwrap_or(parts.len()) });
    [phrase.join(" ")].into_iter().chain(rest.iter().map(|&part| part.to_owned())).collect()
}

fn word(cells: &[String]) -> Option<Word> {
    let (text, rest) = cells.split_first()?;
    let mut word =
        Word { count: rest.iter().find_map(|cell| count(cell)).unwrap_or_default(), ..Word::new(text) };
    if let Some(class) = rest.iter().find(|cell| count(cell).is_none()) {
        word.class.clone_from(class);
    }
    Some(word)
}
