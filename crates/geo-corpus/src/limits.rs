//! How much a file may hold. `docs/limits.md` lists these.

use std::path::Path;

use crate::{Error, Result};

pub(crate) struct Limit {
    pub most: usize,
    finding: &'static str,
    hint: &'static str,
}

const SPLIT: &str = "split it into smaller files";

pub(crate) const FILE: Limit = Limit { most: 1 << 30, finding: "it holds over 1 GB", hint: SPLIT };
pub(crate) const PART: Limit =
    Limit { most: 1 << 29, finding: "a part of it unpacks to over 512 MB", hint: SPLIT };
pub(crate) const TEXT: Limit = Limit {
    most: 1 << 27,
    finding: "one document or line in it has over 128 MB",
    hint: "split it; for plain text, --lines makes each line a document",
};
pub(crate) const TOKENS: Limit = Limit {
    most: 5_000_000,
    finding: "one document in it has over 5 million tokens",
    hint: "part its sentences by blank lines, and its documents by -DOCSTART-",
};
pub(crate) const VALUES: Limit = Limit {
    most: 10_000_000,
    finding: "one record in it has over 10 million values",
    hint: "give each record a line of its own",
};
pub(crate) const COLUMNS: Limit = Limit {
    most: 1 << 14,
    finding: "a row has over 16,384 cells",
    hint: "check its line endings and its separator",
};
pub(crate) const CELLS: Limit = Limit {
    most: 10_000_000,
    finding: "its tables cover over 10 million cells",
    hint: "delete any stray cells far from the table, or save it as CSV",
};
pub(crate) const CELL_BYTES: Limit = Limit {
    most: 1 << 29,
    finding: "its cells hold over 512 MB",
    hint: "delete any stray cells far from the table, or save it as CSV",
};
#[cfg(feature = "pdf")]
pub(crate) const DRAWN: Limit = Limit {
    most: 1_000_000,
    finding: "a page draws over a million characters and figures",
    hint: "print its pages of text to a new PDF",
};

/// How many times over a document's entities may cover its text.
pub(crate) const NESTING: usize = 100;

impl Limit {
    pub fn check(&self, amount: usize, path: &Path) -> Result<()> {
        if amount > self.most { Err(self.passed(path)) } else { Ok(()) }
    }

    pub fn passed(&self, path: &Path) -> Error {
        Error::unreadable(path, format!("{}, which is the limit", self.finding), self.hint)
    }
}
