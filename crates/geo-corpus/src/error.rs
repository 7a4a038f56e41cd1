use std::path::{Path, PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can be wrong with a corpus, a table of terms or a file of patterns.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Core(#[from] geo_core::Error),
    #[error("{path}: is empty: it has no {expected}\nhint: check the path, or save or export it again")]
    Empty { path: PathBuf, expected: &'static str },
    #[error(
        "{path}: this is {what}, which geokg does not read\nhint: save it as plain text, or as JSON Lines with \"title\" and \"abstract\""
    )]
    Unsupported { path: PathBuf, what: String },
    #[error("{path}:{line}: {finding}\nhint: {hint}")]
    Malformed { path: PathBuf, line: usize, finding: String, hint: &'static str },
    #[error("{path}: {finding}\nhint: docs/domains.md describes a file of patterns")]
    Grammar { path: PathBuf, finding: String },
}

impl Error {
    pub(crate) fn malformed(
        path: &Path,
        line: usize,
        finding: impl Into<String>,
        hint: &'static str,
    ) -> Self {
        Self::Malformed { path: path.to_owned(), line, finding: finding.into(), hint }
    }
}
