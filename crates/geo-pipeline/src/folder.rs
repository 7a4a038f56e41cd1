use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use geo_core::{Corpus, Document, write_whole};
use geo_kg::{Added, Graph};

use crate::{Domain, Error, Result};

/// The folder that a build writes to, and adds to when it runs again.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// The folder at `path`, which need not exist yet.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self(path.as_ref().to_owned())
    }

    /// The page.
    pub fn page(&self) -> PathBuf {
        self.0.join("index.html")
    }

    /// Every document with its entities, as JSON Lines.
    pub fn documents(&self) -> PathBuf {
        self.0.join("documents.jsonl")
    }

    /// The graph.
    pub fn graph(&self) -> PathBuf {
        self.0.join("graph.geokg")
    }

    /// The model, if a build trained one.
    pub fn model(&self) -> PathBuf {
        self.0.join("model.geokg")
    }

    /// Whether `file` is one that a build wrote, in any folder.
    pub fn is_output(file: &Path) -> bool {
        let folder = Self::new(file.parent().unwrap_or(file));
        [folder.page(), folder.documents(), folder.graph(), folder.model()].iter().any(|own| own == file)
            && folder.graph().exists()
    }

    /// The graph and documents so far, with the same papers in both, unless `coming` brings them.
    pub(crate) fn read(&self, domain: &Domain, coming: &[Document]) -> Result<(Graph, Corpus)> {
        let written = fs::metadata(self.documents()).is_ok_and(|file| file.len() > 0);
        let documents = if written { geo_corpus::read(self.documents())? } else { Corpus::default() };
        let mut graph = if self.graph().exists() { Graph::load(self.graph())? } else { Graph::default() };
        if !self.graph().exists() {
            if documents.iter().any(|document| document.labelled.is_none()) {
                return Err(Error::ForeignFile { path: self.documents() });
            } else if !written && self.page().exists() {
                return Err(Error::ForeignFile { path: self.page() });
            }
        }
        let listed: HashSet<u64> = documents
            .iter()
            .chain(coming)
            .filter(|document| graph.contains(document))
            .map(Document::fingerprint)
            .collect();
        if let count @ 1.. = graph.papers().count() - listed.len() {
            return Err(Error::MissingDocuments { path: self.documents(), count });
        }
        let missing: Vec<_> =
            documents.iter().filter(|document| !graph.contains(document)).cloned().collect();
        graph.add_papers(&missing, &domain.relations());
        Ok((graph, documents))
    }

    /// Makes the folder, and keeps other builds out of it until the returned file is dropped.
    pub(crate) fn lock(&self) -> Result<File> {
        let locked = fs::create_dir_all(&self.0).and_then(|()| {
            let lock = File::create(self.0.join(".lock"))?;
            lock.lock().map(|()| lock)
        });
        Ok(locked.map_err(geo_core::Error::writing(&self.0))?)
    }

    /// Adds tagged documents to what [`Folder::read`] gave, and writes all three files.
    pub(crate) fn add(
        &self,
        graph: &mut Graph,
        earlier: &[Document],
        documents: &[Document],
        domain: &Domain,
    ) -> Result<Added> {
        let added = graph.add_papers(documents, &domain.relations());
        let mut places = HashMap::new();
        let mut all: Vec<&Document> = Vec::new();
        for document in earlier.iter().chain(documents) {
            let place = *places.entry(document.fingerprint()).or_insert(all.len());
            match all.get_mut(place) {
                Some(earlier) => *earlier = document,
                None => all.push(document),
            }
        }
        let page = geo_view::overview(graph, &domain.headings());
        write_whole(&self.documents(), |out| geo_corpus::write_jsonl(out, all))?;
        graph.save(self.graph())?;
        write_whole(&self.page(), |out| out.write_all(page.as_bytes()))?;
        Ok(added)
    }
}
