//! The main job: documents in, knowledge graph out.

use std::collections::BTreeMap;

use geo_core::{Corpus, Document, Progress, Run, Tagger};
use geo_kg::Graph;

use crate::earlier::{combine, keep_given, merge_with_earlier};
use crate::folder::Contents;
use crate::{Domain, Error, Folder, Result, Training};

/// Documents are tagged this many at a time, between reports.
const CHUNK: usize = 2048;

/// Where a build's entities come from.
#[derive(Clone)]
pub struct Source<'a> {
    /// Finds them: a domain's own tagger, a model or a dictionary.
    pub tagger: &'a dyn Tagger,
    /// If given, what `tagger` finds only trains a model, and that model's entities are kept.
    pub training: Option<Training>,
    /// Townships' names by their codes, to add to the gazetteer.
    pub townships: BTreeMap<String, String>,
}

impl<'a> Source<'a> {
    /// Just what `tagger` finds.
    pub fn new(tagger: &'a dyn Tagger) -> Self {
        Self { tagger, training: None, townships: BTreeMap::new() }
    }
}

/// What became of a build's documents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Added {
    /// Papers that the graph did not have.
    pub new: usize,
    /// Papers that it had, which now have the entities just found.
    pub replaced: usize,
    /// Documents that gave way to a later one with the same id and text.
    pub repeated: usize,
}

/// What a build is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// It has tagged `done` documents of `total`.
    #[allow(missing_docs, reason = "said above")]
    Tagging { done: usize, total: usize },
    /// It is training.
    Training(Progress),
}

/// The result of a build.
#[derive(Debug)]
pub struct Built {
    /// The whole graph, earlier builds included.
    pub graph: Graph,
    /// What became of this build's documents.
    pub added: Added,
    /// How many of them kept entities that they came with, now or in an earlier build.
    pub kept: usize,
}

/// Tags the documents that are not labelled yet, and adds all of them to the graph in `folder`.
///
/// # Errors
/// If what is in the folder is damaged, training fails, or a file cannot be written.
pub fn build(
    mut corpus: Corpus,
    domain: &Domain,
    source: Source,
    folder: &Folder,
    report: &mut dyn FnMut(Event),
) -> Result<Built> {
    // First, so that a folder which cannot be used is refused before any training.
    let (mut schema, (lock, known)) =
        (domain.schema()?, folder.open(&[domain.labels(), corpus.labels()].concat())?);
    let Contents { schema: earlier_schema, documents: earlier } = known;
    schema.inherit(earlier_schema);
    schema.townships.extend(source.townships);

    let outdated = merge_with_earlier(&mut corpus, &earlier);
    keep_given(&mut corpus, &earlier);
    let untagged: Vec<bool> = corpus.iter().map(|document| document.labelled.is_none()).collect();
    tag(source.tagger, &mut corpus, &untagged, report)?;
    if let Some(training) = source.training {
        if corpus.labels().is_empty() {
            return Err(Error::NoWeakLabels);
        }
        let report_training = &mut |progress| report(Event::Training(progress));
        let model = training.run(&corpus, Run { report: Some(report_training), ..Run::default() })?;
        model.save(&folder.model())?;
        tag(&*model, &mut corpus, &untagged, report)?;
    }
    let (documents, added) = combine(earlier, corpus, &outdated);
    let graph = folder.write(&lock, Contents { schema, documents }, Some(domain.name()))?;
    Ok(Built { graph, added, kept: untagged.iter().filter(|&&untagged| !untagged).count() })
}

fn tag(
    tagger: &dyn Tagger,
    documents: &mut [Document],
    wanted: &[bool],
    report: &mut dyn FnMut(Event),
) -> Result<()> {
    let total = documents.len();
    for (index, (chunk, wanted)) in documents.chunks_mut(CHUNK).zip(wanted.chunks(CHUNK)).enumerate() {
        report(Event::Tagging { done: index * CHUNK, total });
        let mut rest = chunk;
        for run in wanted.chunk_by(|a, b| a == b) {
            let documents = rest.split_off_mut(..run.len()).unwrap_or_default();
            if run[0] {
                tagger.tag_all(documents)?;
            }
        }
    }
    Ok(())
}
