//! The files of annotation tools, and CoNLL.

pub(crate) mod brat;
mod cluener;
pub(crate) mod conll;
mod doccano;
mod label_studio;
mod losses;
mod offsets;

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::Path;

use geo_core::{Document, Scheme};
use serde_json::{Map, Value};

pub use self::brat::write_brat;
pub use self::losses::Losses;
use crate::Log;
use crate::record::{self, Fault};

/// A format that holds documents in one file. [`write_brat`] writes a folder instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// geokg's own JSON Lines, which holds everything.
    Jsonl,
    /// A token, a tab and a tag on each line.
    Conll(Scheme),
    /// doccano's JSON Lines.
    Doccano,
    /// Label Studio's array of tasks.
    LabelStudio,
    /// CLUENER's JSON Lines.
    Cluener,
}

impl Format {
    /// Whether writing documents in several calls gives the same file as writing them in one.
    pub fn streams(self) -> bool {
        !matches!(self, Self::Doccano | Self::LabelStudio)
    }

    /// Writes `documents`, and counts what the format has no place for.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write(self, mut out: impl Write, documents: &[Document]) -> io::Result<Losses> {
        match self {
            Self::Jsonl => crate::write_jsonl(out, documents).map(|()| Losses::default()),
            Self::Conll(scheme) => conll::write(&mut out, documents, scheme),
            Self::Doccano => doccano::write(&mut out, documents),
            Self::LabelStudio => label_studio::write(&mut out, documents),
            Self::Cluener => cluener::write(&mut out, documents),
        }
    }
}

/// Where a record stands in its file.
pub(crate) struct Place<'a> {
    pub log: &'a Log,
    pub path: &'a Path,
    pub line: usize,
    /// The key that held the text of the file's last task with labels.
    pub text_key: &'a RefCell<String>,
}

impl Place<'_> {
    fn note(&self, what: &'static str) {
        self.log.note(what, self.path, Some(self.line));
    }
}

/// The document in a JSON object of any tool, or of ours.
pub(crate) fn from_json(fields: Map<String, Value>, place: &Place) -> Result<Document, Fault> {
    if label_studio::recognise(&fields) {
        label_studio::read(fields, place)
    } else if cluener::recognise(&fields) {
        cluener::read(fields)
    } else if doccano::recognise(&fields) {
        doccano::read(fields, place)
    } else {
        record::to_document(fields)
    }
}
