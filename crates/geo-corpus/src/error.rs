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
    #[error("{path}: {finding}\nhint: {hint}")]
    Unreadable { path: PathBuf, finding: String, hint: &'static str },
    #[error("none of the files could be read\nhint: docs/inputs.md lists what geokg reads")]
    NothingRead,
    #[error("{path}:{line}: {finding}\nhint: {hint}")]
    Malformed { path: PathBuf, line: usize, finding: String, hint: &'static str },
    #[error("{path}: {finding}\nhint: docs/domains.md describes a file of patterns")]
    Grammar { path: PathBuf, finding: String },
}

impl Error {
    pub(crate) fn unreadable(path: &Path, finding: impl Into<String>, hint: &'static str) -> Self {
        Self::Unreadable { path: path.to_owned(), finding: finding.into(), hint }
    }

    pub(crate) fn unsupported(path: &Path, what: &str) -> Self {
        let hint = "save it as DOCX, PDF, XLSX, CSV or plain text, or export it again as RIS";
        Self::unreadable(path, format!("this is {what}, which geokg does not read"), hint)
    }

    pub(crate) fn damaged(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::unreadable(
            path,
            format!("it is damaged or cut short: {cause}"),
            "copy it again, or open it and save it anew",
        )
    }

    pub(crate) fn malformed(
        path: &Path,
        line: usize,
        finding: impl Into<String>,
        hint: &'static str,
    ) -> Self {
        Self::Malformed { path: path.to_owned(), line, finding: finding.into(), hint }
    }
}
