//! Recognises a file's format by its content, and reads it.

use std::io::Read;
use std::path::{Path, PathBuf};

use geo_core::{Corpus, Document, Orphans};

use crate::lines::Lines;
use crate::{Error, Log, Result, conll, jsonl};

/// Documents as they are read. Nothing useful follows an error.
pub type Documents<'a> = Box<dyn Iterator<Item = Result<Document>> + 'a>;

/// How plain text divides into documents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Prose {
    /// A file is one document.
    #[default]
    File,
    /// Each line is one, as in the geohazard paper's crawl.
    Line,
    /// The same, but a line of over a megabyte is several, so that memory stays flat.
    Piece,
}

/// Reads plain text, JSON Lines and CoNLL, in any common encoding, gzipped or not.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    /// How plain text divides into documents.
    pub prose: Prose,
    /// What to make of CoNLL tags that break their scheme.
    pub orphans: Orphans,
    /// What it has noticed so far.
    pub log: Log,
}

/// Reads a file, or every file under a folder, with the default [`Reader`].
///
/// # Errors
/// As [`Reader::read`].
pub fn read(path: impl AsRef<Path>) -> Result<Corpus> {
    Reader::default().read(path.as_ref())
}

/// `path` itself, or the files under it in the order of their names, without hidden ones.
///
/// # Errors
/// If a folder cannot be listed, or holds no file.
pub fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in
        walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        let entry = entry.map_err(|error| geo_core::Error::reading(path)(error.into()))?;
        if entry.file_type().is_file() {
            found.push(entry.into_path());
        }
    }
    if found.is_empty() {
        return Err(Error::Empty { path: path.to_owned(), expected: "files" });
    }
    Ok(found)
}

/// Gathers a stream into chunks of about a megabyte: enough to keep all threads busy, and little
/// enough to hold memory flat.
pub fn in_chunks(
    documents: impl Iterator<Item = Result<Document>>,
) -> impl Iterator<Item = Result<Vec<Document>>> {
    let mut documents = documents.fuse();
    let mut next = move || {
        let (mut chunk, mut bytes) = (Vec::new(), 0);
        while bytes < 1 << 20
            && let Some(document) = documents.next().transpose()?
        {
            bytes += document.text().len() + size_of::<Document>();
            chunk.push(document);
        }
        Ok((!chunk.is_empty()).then_some(chunk))
    };
    std::iter::from_fn(move || next().transpose())
}

fn is_shown(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let left_by_system =
        name.starts_with(['.', '~']) || ["thumbs.db", "desktop.ini", "__macosx"].contains(&&*name);
    entry.depth() == 0 || !left_by_system
}

impl Reader {
    /// Reads a file, or every file under a folder.
    ///
    /// # Errors
    /// If a file is missing, empty, malformed or in a format that is not read.
    pub fn read(&self, path: &Path) -> Result<Corpus> {
        let mut documents = Vec::new();
        for file in files(path)? {
            for document in self.open(&file)? {
                documents.push(document?);
            }
        }
        Ok(documents.into())
    }

    /// Streams the documents of one file.
    ///
    /// # Errors
    /// If the file is missing, empty or in a format that is not read.
    pub fn open(&self, path: &Path) -> Result<Documents<'static>> {
        self.documents(Lines::open(path)?)
    }

    /// Streams the documents of `source`, which messages call `name`.
    ///
    /// # Errors
    /// If it is empty or in a format that is not read.
    pub fn stream<'a>(&self, name: &Path, source: impl Read + 'a) -> Result<Documents<'a>> {
        self.documents(Lines::new(name, source)?)
    }

    fn documents<'a>(&self, mut lines: Lines<'a>) -> Result<Documents<'a>> {
        let path = lines.path.clone();
        let unzipped = if path.extension().is_some_and(|last| last == "gz") {
            path.with_extension("")
        } else {
            path.clone()
        };
        let extension = unzipped.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if self.prose == Prose::Piece && !lines.opening()?.trim_start().starts_with(['{', '[']) {
            lines.longest = 1 << 20;
        }
        let head = lines.head()?;
        let empty = || Error::Empty { path: path.clone(), expected: "text" };
        let first = head.first().ok_or_else(empty)?.trim();
        let unsupported = |what: String| Err(Error::Unsupported { path: path.clone(), what });

        let documents = if is_literature_export(&head) {
            return unsupported("a literature database's export".to_owned());
        } else if let Some(layout) = jsonl::recognise(&head, &extension) {
            jsonl::read(lines, layout)?
        } else if let Some(dialect) = conll::recognise(&head, &extension) {
            conll::read(lines, dialect, self.orphans, self.log.clone())
        } else if NOT_PROSE.contains(&extension.as_str()) {
            return unsupported(format!("a .{extension} file"));
        } else if ["%PDF-", "{\\rtf", "<?xml", "<!DOCTYPE", "<html"]
            .iter()
            .any(|mark| first.starts_with(mark))
        {
            return unsupported("a formatted document".to_owned());
        } else {
            self.prose(lines)?
        };
        let mut documents = documents.peekable();
        documents.peek().ok_or_else(empty)?;
        Ok(Box::new(documents))
    }

    fn prose<'a>(&self, lines: Lines<'a>) -> Result<Documents<'a>> {
        if self.prose == Prose::File {
            return Ok(Box::new(std::iter::once(Ok(Document::new(lines.rest()?)))));
        }
        let documents = lines.map(|line| Ok(Document::new(line?.text().trim())));
        Ok(Box::new(documents.filter(|document| !matches!(document, Ok(d) if d.text().is_empty()))))
    }
}

/// Reading these as prose would run their records together into one document, in silence.
const NOT_PROSE: &[&str] =
    &["ann", "bib", "ciw", "csv", "enw", "htm", "html", "nbib", "net", "ris", "tsv", "xls", "xml"];

fn is_literature_export(head: &[&str]) -> bool {
    const RECORD_STARTS: &[&str] = &[
        "TY  - ",
        "PMID- ",
        "%0 ",
        "RT Journal",
        "RT Dissertation",
        "RT Conference",
        "FN Clarivate",
        "FN Thomson",
        "PT\tAU",
        "{Reference Type}",
        "SrcDatabase-",
        "DataType:",
        "@article{",
        "@Article{",
        "@ARTICLE{",
        "@inproceedings{",
    ];
    head.iter().take(20).any(|line| RECORD_STARTS.iter().any(|start| line.starts_with(start)))
}
