use std::path::{Path, PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can go wrong with training, vector files and queries.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Core(#[from] geo_core::Error),
    #[error(
        "a temporary file failed: {0}\nhint: make room in the temporary folder, or name another in TMPDIR (TMP on Windows)"
    )]
    Scratch(#[from] std::io::Error),
    #[error("{path}:{line}: {finding}\nhint: {hint}")]
    Malformed { path: PathBuf, line: usize, finding: String, hint: &'static str },
    #[error("{path}: {finding}\nhint: {hint}")]
    Unreadable { path: PathBuf, finding: String, hint: &'static str },
    #[error(
        "too little text: no two of its {tokens} tokens are words that occur {min_count} times and stand near each other\nhint: give more text, or lower the minimum count"
    )]
    TooLittleText { tokens: u64, min_count: u64 },
    #[error("{word:?} is not among the vectors' words\nhint: {}", hint_for(suggestions))]
    UnknownWord { word: String, suggestions: Vec<String> },
    #[error("no word has the type {label:?}\nhint: {}", types_hint(known))]
    UnknownType { label: String, known: Vec<String> },
    #[error(
        "{expression:?} is not an analogy\nhint: write it as `kalgoorlie - gold + iron_ore`, with spaces around the signs"
    )]
    BadAnalogy { expression: String },
    #[error(
        "none of the example pairs has both its words among the vectors\nhint: give pairs of commoner words"
    )]
    NoKnownPairs,
    #[error(
        "{words} words do not match {rows} rows of {dimensions} finite numbers\nhint: give each distinct word one row"
    )]
    BadMatrix { words: usize, rows: usize, dimensions: usize },
}

fn hint_for(suggestions: &[String]) -> String {
    match suggestions {
        [] => "it may be a stop word, or too rare in the text".to_owned(),
        _ => format!("did you mean {}?", suggestions.join(", ")),
    }
}

fn types_hint(known: &[String]) -> String {
    match known {
        [] => "types come from a domain or a table of terms".to_owned(),
        _ => format!("the types are {}", known.join(", ")),
    }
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

    pub(crate) fn unreadable(path: &Path, finding: impl Into<String>, hint: &'static str) -> Self {
        Self::Unreadable { path: path.to_owned(), finding: finding.into(), hint }
    }
}
