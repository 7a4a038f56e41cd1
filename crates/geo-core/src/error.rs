use std::path::{Path, PathBuf};

use crate::Span;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can go wrong with documents, taggers, training and stored files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("{path}: cannot be read: {source}\nhint: check the path, and that you may read it")]
    Read { path: PathBuf, source: std::io::Error },
    #[error(
        "{path}: cannot be written: {source}\nhint: close it in other programs; check that you may write there and that the disk has room"
    )]
    Write { path: PathBuf, source: std::io::Error },
    #[error("{path}: this is not a geokg {expected} file\nhint: {remedy}")]
    WrongKind { path: PathBuf, expected: &'static str, remedy: &'static str },
    #[error(
        "{path}: this {kind} has format version {found}, and this program reads up to {known}\nhint: upgrade geokg"
    )]
    NewerVersion { path: PathBuf, kind: &'static str, found: u32, known: u32 },
    #[error("{path}: the {kind} is damaged: {finding}\nhint: copy the file again, or {remedy}")]
    Damaged { path: PathBuf, kind: &'static str, finding: String, remedy: &'static str },
    #[error("bytes {}..{} are not a stretch of whole characters in a text of {length} bytes", span.start, span.end)]
    BadSpan { span: Span, length: usize },
    #[error("bytes {}..{} overlap the span before them, or lie outside their entity", span.start, span.end)]
    OutOfOrder { span: Span },
    #[error("a relation refers to entity {index}, but the document has {count}, counted from 0")]
    BadRelation { index: usize, count: usize },
    #[error(
        "the term that starts with {start:?} has over {limit} characters\nhint: give one term on each line"
    )]
    LongTerm { start: String, limit: usize },
    #[error(
        "the predicted text differs from the gold text in document {id:?}: gold has {gold:?} where the prediction has {predicted:?}\nhint: both files must hold the same text in the same order"
    )]
    TextsDiffer { id: String, gold: String, predicted: String },
    #[error(
        "there is no labelled entity to learn from\nhint: train on CoNLL, or on JSON Lines with \"entities\", such as `geokg label` prints"
    )]
    NothingToLearn,
    #[error(
        "there are {found} entity types, and a model takes at most {limit}\nhint: check that the last column holds tags, not words"
    )]
    TooManyLabels { found: usize, limit: usize },
    #[error("the setting `{name}` must be {requirement}")]
    BadSetting { name: &'static str, requirement: &'static str },
    #[error(
        "{path}: this checkpoint is from a run with another corpus or other settings\nhint: resume with the same files and options as before, or start afresh"
    )]
    OtherRun { path: PathBuf },
    #[error("training was stopped before it had learnt anything")]
    Stopped,
    #[error(
        "the model was trained with the features {name:?}, which only its own program has\nhint: load it there, with `Crf::load_with`"
    )]
    NeedsFeatures { name: String },
    #[error("{name}: {finding}\nhint: {hint}")]
    Pretrained { name: PathBuf, finding: String, hint: String },
    #[error(
        "CUDA is not available: {reason}\nhint: docs/install.md says what a GPU needs; or use --device cpu"
    )]
    NoCuda { reason: String },
    #[error("training diverged\nhint: lower the learning rate")]
    Diverged,
    #[error("the numeric backend failed: {0}")]
    Backend(#[source] Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Checks a setting.
    ///
    /// # Errors
    /// Unless it `holds`.
    pub fn require(holds: bool, name: &'static str, requirement: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(Self::BadSetting { name, requirement }) }
    }

    /// For `map_err` on a read of `path`.
    pub fn reading(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |source| Self::Read { path: path.to_owned(), source }
    }

    /// For `map_err` on a write to `path`.
    pub fn writing(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |source| Self::Write { path: path.to_owned(), source }
    }
}

/// The start of `text`, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
