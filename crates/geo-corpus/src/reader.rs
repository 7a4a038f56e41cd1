//! From files to one stream of documents.

use std::io::Read;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use geo_core::{Corpus, Document, Orphans};

use crate::annotations::brat;
use crate::copies::Copies;
use crate::folders::telling_names;
use crate::papers::{Paper, Spool};
use crate::results::is_result;
use crate::source::Source;
use crate::{Error, Field, Log, Result, files, recognise};

/// Documents as they are read. Nothing useful follows an error.
pub type Documents<'a> = Box<dyn Iterator<Item = Result<Document>> + 'a>;

/// What a file gives. A paper may yet be merged with another.
pub(crate) enum Record {
    Document(Document),
    Paper(Paper),
}

pub(crate) type Records<'a> = Box<dyn Iterator<Item = Result<Record>> + 'a>;

/// The records that `next` gives, up to its first error.
pub(crate) fn records<'a>(mut next: impl FnMut() -> Result<Option<Record>> + 'a) -> Records<'a> {
    let mut failed = false;
    Box::new(std::iter::from_fn(move || {
        let record = if failed { None } else { next().transpose() };
        record.inspect(|record| failed = record.is_err())
    }))
}

/// With `name` for the file of any report.
fn renamed(records: Records<'_>, name: Option<String>) -> Records<'_> {
    let Some(name) = name else { return records };
    Box::new(records.map(move |mut record| {
        if let Ok(Record::Document(report)) = &mut record
            && let Some(file) = report
                .meta
                .extra
                .get_mut("file")
                .filter(|own| own.as_str().is_some_and(|own| name.ends_with(own)))
        {
            *file = name.clone().into();
        }
        record
    }))
}

/// What a folder of reports may also hold, and nobody expects to be read.
const NOT_TEXT: &[&str] = &[
    "bmp",
    "conf",
    "css",
    "dbf",
    "dwg",
    "dxf",
    "emf",
    "gif",
    "ico",
    "jpeg",
    "jpg",
    "js",
    "mp4",
    "png",
    "prj",
    "shp",
    "shx",
    "stats_cache",
    "svg",
    "tif",
    "tiff",
    "webp",
    "wmf",
];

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

/// Reads every format in `docs/formats.md`, which it tells apart by their content.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    /// How plain text divides into documents.
    pub prose: Prose,
    /// What to make of CoNLL tags that break their scheme.
    pub orphans: Orphans,
    /// The headings of a table's columns, where they are not the usual ones.
    pub columns: Vec<(Field, String)>,
    /// Whether a table with no column of text is one document with that table, as a list of sites is.
    pub whole_tables: bool,
    /// Whether a file that cannot be read only goes into the log, as long as another can be.
    pub keeps_going: bool,
    /// Whether a file with no labels is left out, since a model would learn that it has no entities.
    pub needs_labels: bool,
    /// Whether a line may pass the limit, as in a file that this program wrote.
    pub is_trusted: bool,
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

impl Reader {
    /// Reads a file, or every file under a folder.
    ///
    /// # Errors
    /// If a file is missing, empty, malformed or in a format that is not read.
    pub fn read(&self, path: &Path) -> Result<Corpus> {
        self.open(&self.files(path)?).collect()
    }

    /// As [`files`], without geokg's own results under a folder.
    ///
    /// # Errors
    /// If a folder cannot be listed, or holds nothing else.
    pub fn files(&self, path: &Path) -> Result<Vec<PathBuf>> {
        let (results, inputs): (Vec<_>, Vec<_>) =
            files(path)?.into_iter().partition(|file| file != path && is_result(file));
        results.iter().for_each(|file| self.log.note("results of geokg, passed over", file, None));
        let hint = "name the papers or reports; to apply corrections, run `geokg build -o DIR` with no input";
        Some(inputs)
            .filter(|inputs| !inputs.is_empty())
            .ok_or_else(|| Error::unreadable(path, "it holds only results of geokg", hint))
    }

    /// Streams the documents of `files`, among which `-` is standard input. The papers of exports
    /// and tables come last, each once however many records give it.
    pub fn open<'a>(&self, files: &'a [PathBuf]) -> Documents<'a> {
        let (listed, reader): (HashSet<&PathBuf>, _) = (files.iter().collect(), self.clone());
        let is_companion =
            move |file: &PathBuf| brat::text_beside(file).is_some_and(|text| listed.contains(&text));
        let mut names = telling_names(files);
        let opened = files.iter().filter(move |file| !is_companion(file)).map(move |file| {
            let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            if files.len() > 1 && NOT_TEXT.contains(&extension.as_str()) {
                reader.log.note("pictures and other files without text", file, None);
                return None;
            }
            let records = reader.records(file).map(|records| renamed(records, names.remove(file)));
            if !reader.needs_labels || files.len() == 1 {
                return Some(records);
            }
            let all = records.and_then(Iterator::collect::<Result<Vec<_>>>);
            if all.as_ref().is_ok_and(|all| {
                !all.iter().any(|record| matches!(record, Record::Document(own) if !own.is_raw()))
            }) {
                reader.log.note("files with no labels, left out", file, None);
                return None;
            }
            Some(all.map(|all| -> Records { Box::new(all.into_iter().map(Ok)) }))
        });
        self.gather(opened.flatten(), (files.len() > 1 && self.prose == Prose::File).then(Copies::default))
    }

    /// Streams the documents of `source`, which messages call `name`.
    pub fn stream<'a>(&self, name: &Path, source: impl Read + 'a) -> Documents<'a> {
        let records = Source::new(name, source).and_then(|source| recognise::read(self, source));
        self.gather(std::iter::once(records), None)
    }

    fn records(&self, file: &Path) -> Result<Records<'static>> {
        if file.as_os_str() == "-" {
            return recognise::read(self, Source::new(Path::new("standard input"), std::io::stdin().lock())?);
        }
        if let Some(document) = brat::read(file, &self.log)? {
            return Ok(Box::new(std::iter::once(Ok(Record::Document(document)))));
        }
        recognise::read(self, Source::open(file)?)
    }

    fn gather<'a>(
        &self,
        files: impl Iterator<Item = Result<Records<'a>>> + 'a,
        mut copies: Option<Copies>,
    ) -> Documents<'a> {
        let (log, keeps_going, counted) = (self.log.clone(), self.keeps_going, self.log.clone());
        let mut records = files.flat_map(move |file| -> Records {
            counted.tally().summary.files += usize::from(file.is_ok());
            file.unwrap_or_else(|error| Box::new(std::iter::once(Err(error))))
        });
        let needs_labels = self.needs_labels;
        let (mut spool, mut papers, mut any) = (Some(Spool::new()), None, !keeps_going);
        let mut next = move || -> Result<Option<Document>> {
            let mut is_new = |document: &Document, file| {
                let is_copy = copies.as_mut().is_some_and(|copies| copies.is_copy(document, file));
                log.tally().summary.merged += usize::from(is_copy);
                !is_copy
            };
            while let Some(waiting) = &mut spool {
                let record = match records.next() {
                    Some(Ok(record)) => record,
                    Some(Err(error)) if keeps_going => {
                        log.tally().summary.failures.push(error.to_string());
                        continue;
                    }
                    Some(Err(error)) => return spool.take().map_or(Ok(None), |_| Err(error)),
                    None => {
                        papers = spool.take().map(|spool| spool.merged(&log)).transpose()?;
                        if any {
                            break;
                        }
                        return Err(if needs_labels && log.summary().failures.is_empty() {
                            geo_core::Error::NothingToLearn.into()
                        } else {
                            Error::NothingRead
                        });
                    }
                };
                log.tally().summary.read += 1;
                any = true;
                let file = log.tally().summary.files;
                match record {
                    Record::Document(document) if is_new(&document, file) => return Ok(Some(document)),
                    Record::Document(_) => {}
                    Record::Paper(paper) => waiting.push(&paper)?,
                }
            }
            // The papers of all exports count as one file.
            let is_wanted =
                |paper: &Result<Document>| paper.as_ref().map_or(true, |paper| is_new(paper, usize::MAX));
            papers.as_mut().and_then(|papers| papers.find(is_wanted)).transpose()
        };
        Box::new(std::iter::from_fn(move || next().transpose()))
    }
}
