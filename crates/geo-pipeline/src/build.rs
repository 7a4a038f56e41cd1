//! The main job: documents in, knowledge graph out.

use geo_core::{Corpus, Document, Progress, Tagger};
use geo_kg::{Added, Graph};

use crate::{Domain, Error, Folder, Result, Training};

/// Documents are tagged this many at a time, between reports.
const CHUNK: usize = 2048;

/// Where a build's entities come from.
#[derive(Clone, Copy)]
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
}

/// Tags the documents that carry no entities, and adds all of them to the graph in `folder`.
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
    let (mut graph, earlier) = folder.read(domain)?;

    let untagged: Vec<bool> = corpus.iter().map(|document| document.entities().len() == 0).collect();
    tag(source.tagger, &mut corpus, &untagged, report)?;
    if let Some(training) = source.training {
        if corpus.labels().is_empty() {
            return Err(Error::NoWeakLabels);
        }
        let model = training.run(&corpus, None, &mut |progress| report(Event::Training(progress)))?;
        model.save(&folder.model())?;
        tag(&*model, &mut corpus, &untagged, report)?;
    }
    let added = folder.add(&mut graph, &earlier, &corpus, domain)?;
    Ok(Built { graph, added })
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
