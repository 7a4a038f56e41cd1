//! The townships that a user adds.

use std::fmt;

use geo_core::excerpt;

use super::Level;
use super::index::{Form, Index, Meaning, Unit};

pub(super) const SUFFIXES: [&str; 4] = ["街道", "苏木", "镇", "乡"];

/// Why a township cannot be added. Rows count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum TownshipError {
    MalformedCode { row: usize, code: String },
    UnknownParent { row: usize, code: String },
    TakenCode { row: usize, code: String, holder: String },
    NoName { row: usize, code: String },
}

impl fmt::Display for TownshipError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MalformedCode { row, code } => write!(
                f,
                "row {row}: {code:?} is not a township's code\nhint: a code has 9 or 12 digits, such as 623023100"
            ),
            Self::UnknownParent { row, code } => write!(
                f,
                "row {row}: the code {code} is in no known county or city\nhint: use the divisions' codes of 2023"
            ),
            Self::TakenCode { row, code, holder } => write!(
                f,
                "row {row}: the code {code} already belongs to {holder:?}\nhint: give each township its own code"
            ),
            Self::NoName { row, code } => {
                write!(f, "row {row}: the township {code} has no name\nhint: give a code, then a name")
            }
        }
    }
}

impl std::error::Error for TownshipError {}

pub(super) fn add(index: &mut Index, row: usize, code: &str, name: &str) -> Result<(), TownshipError> {
    if !matches!(code.len(), 9 | 12) || !code.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(TownshipError::MalformedCode { row, code: excerpt(code) });
    }
    if name.is_empty() {
        return Err(TownshipError::NoName { row, code: code.to_owned() });
    }
    match index.by_code(code).map(|id| &index[id].name) {
        Some(holder) if holder == name => return Ok(()),
        Some(holder) => {
            return Err(TownshipError::TakenCode { row, code: code.to_owned(), holder: excerpt(holder) });
        }
        None => {}
    }
    let parent = index.by_code_prefix(code).filter(|&parent| index[parent].level > Level::Province);
    let parent = parent.ok_or_else(|| TownshipError::UnknownParent { row, code: code.to_owned() })?;

    // Some lists repeat the county, as in 济源市王屋镇.
    let own = name.strip_prefix(&*index[parent].name).filter(|own| own.chars().count() > 2).unwrap_or(name);
    let stem = SUFFIXES.iter().find_map(|suffix| own.strip_suffix(suffix));
    let short = stem.filter(|stem| stem.chars().count() > 1);
    let unit = index.add_unit(Unit {
        code: code.to_owned().into(),
        name: name.to_owned().into(),
        short: short.unwrap_or(own).to_owned().into(),
        english: name.to_owned().into(),
        level: Level::Township,
        parent: Some(parent),
        outranks_namesakes: false,
    });
    // Farms and zones have names such as 经济开发区, which say nothing without their county.
    let form = if stem.is_some() { Form::Full } else { Form::Generic };
    index.add_chinese(own.to_owned().into(), Some(Meaning { unit, form }));
    if let Some(short) = short {
        index.add_chinese(short.to_owned().into(), Some(Meaning { unit, form: Form::Doubtful }));
    }
    Ok(())
}
