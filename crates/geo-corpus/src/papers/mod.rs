//! Literature exports and tables of papers.

pub(crate) mod bibtex;
pub(crate) mod delimited;
mod dialects;
mod draft;
mod duplicates;
mod field;
mod latex;
mod lists;
mod paper;
mod repeats;
pub(crate) mod sheet;
mod spool;
pub(crate) mod tagged;
pub(crate) mod workbook;

pub use self::duplicates::{merge_papers, same_papers};
pub use self::field::Field;
pub(crate) use self::paper::{Paper, year};
pub(crate) use self::repeats::check_repeats;
pub(crate) use self::spool::Spool;
