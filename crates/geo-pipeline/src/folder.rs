use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use geo_core::{Corpus, Document, write_whole};
use geo_kg::Graph;

use crate::name_table::NameTable;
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

    /// The table of names, for a user to correct.
    pub fn names(&self) -> PathBuf {
        self.0.join("names.csv")
    }

    /// The model, if a build trained one.
    pub fn model(&self) -> PathBuf {
        self.0.join("model.geokg")
    }

    /// Whether `file` is one that a build wrote, in any folder.
    pub fn is_output(file: &Path) -> bool {
        let folder = Self::new(file.parent().unwrap_or(file));
        [folder.page(), folder.documents(), folder.graph(), folder.names(), folder.model()]
            .iter()
            .any(|own| own == file)
            && folder.graph().exists()
    }

    /// The documents so far. They must hold all of the graph's papers, unless `coming` brings them.
    pub(crate) fn read(&self, coming: &[Document]) -> Result<Corpus> {
        let written = fs::metadata(self.documents()).is_ok_and(|file| file.len() > 0);
        let documents = if written { geo_corpus::read(self.documents())? } else { Corpus::default() };
        if !self.graph().exists() {
            let is_foreign = documents.iter().any(|document| document.labelled.is_none());
            let others = [self.page(), self.names()].into_iter().find(|path| !written && path.exists());
            return is_foreign
                .then(|| self.documents())
                .or(others)
                .map_or(Ok(documents), |path| Err(Error::ForeignFile { path }));
        }
        let graph = Graph::load(self.graph())?;
        let listed: HashSet<u64> = documents
            .iter()
            .chain(coming)
            .filter(|document| graph.contains(document))
            .map(Document::fingerprint)
            .collect();
        match graph.papers().count() - listed.len() {
            0 => Ok(documents),
            count => Err(Error::MissingDocuments { path: self.documents(), count }),
        }
    }

    /// Makes the folder, and keeps other builds out of it until the returned file is dropped.
    pub(crate) fn lock(&self) -> Result<File> {
        let locked = fs::create_dir_all(&self.0).and_then(|()| {
            let lock = File::create(self.0.join(".lock"))?;
            lock.lock().map(|()| lock)
        });
        Ok(locked.map_err(geo_core::Error::writing(&self.0))?)
    }

    /// Makes the graph of all `documents`, and writes its files. It is made anew each time, since
    /// one paper's abbreviation can change another's nodes.
    pub(crate) fn write(
        &self,
        documents: &[Document],
        domain: &Domain,
        corrections: NameTable,
    ) -> Result<Graph> {
        let (mut graph, mut naming) = (Graph::default(), domain.naming()?);
        corrections.apply(&mut naming);
        naming.learn(documents);
        graph.add_papers(documents, &domain.relations(), &naming);

        let page = geo_view::overview(&graph, &domain.headings());
        write_whole(&self.documents(), |out| geo_corpus::write_jsonl(out, documents))?;
        graph.save(self.graph())?;
        write_whole(&self.page(), |out| out.write_all(page.as_bytes()))?;
        corrections.write(&self.names(), &graph)?;
        Ok(graph)
    }
}
