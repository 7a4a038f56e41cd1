use std::collections::BTreeMap;
use std::path::Path;

use geo_core::fold;

use crate::{Error, Result};

const HEADINGS: [&[&str]; 2] = [&["code", "代码", "区划代码", "行政区划代码"], &["name", "名称"]];

/// Reads townships' names by their codes, from a table that has a column of each.
///
/// # Errors
/// If it cannot be read, or has no such header.
pub fn read_townships(path: &Path) -> Result<BTreeMap<String, String>> {
    let mut rows = geo_corpus::read_rows(path)?.into_iter().map(|(_, cells)| cells);
    let columns = rows.find_map(|cells| {
        let [code, name] =
            HEADINGS.map(|names| cells.iter().position(|cell| names.contains(&fold(cell).as_str())));
        code.zip(name)
    });
    let (code, name) = columns.ok_or_else(|| Error::BadTownships { path: path.to_owned() })?;
    Ok(rows.filter_map(|cells| Some((cells.get(code)?.clone(), cells.get(name)?.clone()))).collect())
}
