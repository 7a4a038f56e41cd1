use std::collections::BTreeMap;
use std::path::Path;

use geo_core::fold;

use crate::{Error, Result};

const HEADINGS: [&[&str]; 2] = [&["code", "代码", "区划代码", "行政区划代码"], &["name", "名称"]];

/// Reads townships' names by their codes, from a table that has a column of each.
///
/// # Errors
/// If it cannot be read, or has no such header or no code.
pub fn read_townships(path: &Path) -> Result<BTreeMap<String, String>> {
    let mut rows = geo_corpus::read_rows(path)?.into_iter().map(|(_, cells)| cells);
    let columns = rows.find_map(|cells| {
        let [code, name] =
            HEADINGS.map(|names| cells.iter().position(|cell| names.contains(&fold(cell).as_str())));
        code.zip(name)
    });
    let (code, name) = columns.ok_or_else(|| Error::BadTownships { path: path.to_owned() })?;
    // A program that took the codes for numbers adds a point. A row of units or totals has no digit.
    let township = |cells: Vec<String>| {
        let code = cells.get(code).filter(|code| code.contains(|c: char| c.is_ascii_digit()))?;
        let code = code
            .split_once('.')
            .filter(|(_, rest)| rest.bytes().all(|digit| digit == b'0'))
            .map_or(&**code, |(whole, _)| whole);
        Some((code.to_owned(), cells.get(name).cloned().unwrap_or_default()))
    };
    let townships: BTreeMap<_, _> = rows.filter_map(township).collect();
    if townships.is_empty() { Err(Error::BadTownships { path: path.to_owned() }) } else { Ok(townships) }
}
