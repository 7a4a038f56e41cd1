//! The main job: documents in, knowledge graph out.

use std::collections::{HashMap, HashSet};

use geo_core::{Corpus, Document, Labelled, Progress, Run, Tagger};
use geo_kg::{Added, Graph};

use crate::{Domain, Error, Folder, Result, Training};

/// Documents are tagged this many at a time, between reports.
const CHUNK: usize = 2048;

/// Where a build's entities come from.
#[derive(Clone)]
pub struct Source<'a> {
    /// Finds them: a model, a dictionary or a domain's patterns.
    pub tagger: &'a dyn Tagger,
    /// If given, what `tagger` finds only trains a model, and that model's entities are kept.
    pub training: Option<Training>,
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
    let _lock = folder.lock()?;
    let (mut graph, earlier) = folder.read(domain, &corpus)?;
    let (earlier, outdated) = merge_with_earlier(&mut corpus, earlier);
    graph.remove_papers(&outdated);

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
    let mut added = folder.add(&mut graph, &earlier, &corpus, domain)?;
    let merged = outdated.len().min(added.new);
    (added.new, added.replaced) = (added.new - merged, added.replaced + merged);
    Ok(Built { graph, added, kept: untagged.iter().filter(|&&untagged| !untagged).count() })
}

/// Gives each paper that an earlier build had from another export the fields of both. Returns the
/// earlier documents that stand, and those that are thereby replaced.
fn merge_with_earlier(documents: &mut [Document], earlier: Corpus) -> (Vec<Document>, Vec<Document>) {
    if earlier.is_empty() {
        return Default::default();
    }
    let mut outdated = HashSet::new();
    let firsts = geo_corpus::same_papers(earlier.iter().chain(&*documents));
    for (document, &first) in documents.iter_mut().zip(&firsts[earlier.len()..]) {
        let Some(known) = earlier.get(first).filter(|_| !document.is_labelled()) else { continue };
        if known.labelled == Some(Labelled::Given) {
            document.clone_from(known);
        } else if let Some(merged) = geo_corpus::merge_papers(known, document) {
            outdated.extend(Some(known.fingerprint()).filter(|&known| known != merged.fingerprint()));
            *document = merged;
        }
    }
    earlier.into_iter().partition(|known| !outdated.contains(&known.fingerprint()))
}

/// Marks the documents whose entities are not to be replaced: those that came with theirs, now or
/// in an earlier build.
fn keep_given(documents: &mut [Document], earlier: &[Document]) {
    let given = earlier.iter().filter(|document| document.labelled == Some(Labelled::Given));
    let given: HashMap<u64, &Document> = given.map(|document| (document.fingerprint(), document)).collect();
    for document in documents {
        if document.is_labelled() {
            document.labelled = Some(Labelled::Given);
        } else if let Some(&earlier) = given.get(&document.fingerprint()) {
            let meta = std::mem::take(&mut document.meta);
            *document = earlier.clone();
            document.meta = meta;
        }
    }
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
