use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use geo_core::{Corpus, Document, fold, write_whole};
use geo_kg::survey::Surveyor;
use geo_kg::{Graph, Schema};

use crate::{Error, Result, name_table};

const DOMAIN: &str = ".domain";

pub(crate) struct Lock {
    _file: File,
}

/// What a folder's graph is made of, with the corrections of its table of names.
pub(crate) struct Contents {
    pub schema: Schema,
    pub documents: Vec<Document>,
}

/// The folder that a build writes to, and adds to when it runs again.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

fn pages(graph: &Graph) -> Result<Vec<String>> {
    if !graph.schema().surveys {
        return Ok(vec![geo_view::explorer(graph)]);
    }
    let cards = geo_view::cards(&Surveyor::new(graph.schema())?.sites(graph.papers()));
    let has_others = graph.entity_types().into_iter().any(|kind| !graph.schema().is_element(kind.name()));
    Ok([cards].into_iter().chain(has_others.then(|| geo_view::explorer(graph))).collect())
}

impl Folder {
    /// The folder at `path`, which need not exist yet.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self(path.as_ref().to_owned())
    }

    /// The page.
    pub fn page(&self) -> PathBuf {
        self.0.join("index.html")
    }

    /// The page of the other entities, where the first is that of surveys.
    fn second_page(&self) -> PathBuf {
        self.0.join("papers.html")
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
        [
            folder.page(),
            folder.second_page(),
            folder.documents(),
            folder.graph(),
            folder.names(),
            folder.model(),
        ]
        .iter()
        .any(|own| own == file)
            && folder.graph().exists()
    }

    /// The domain that it was last built with, if it was.
    pub fn domain(&self) -> Option<PathBuf> {
        fs::read_to_string(self.0.join(DOMAIN)).ok().map(PathBuf::from)
    }

    /// Its graph.
    ///
    /// # Errors
    /// If there is none, or it is damaged.
    pub fn load(&self) -> Result<Graph> {
        Ok(Graph::load(self.existing_graph()?)?)
    }

    fn existing_graph(&self) -> Result<PathBuf> {
        Some(self.graph()).filter(|path| path.exists()).ok_or_else(|| Error::NoGraph { path: self.0.clone() })
    }

    /// Removes the papers that have one of `names` as their id, DOI or title. Returns the graph.
    ///
    /// # Errors
    /// If a name fits no paper, in which case nothing changes; or as [`build`](crate::build()).
    pub fn remove(&self, names: &[String]) -> Result<Graph> {
        self.existing_graph()?;
        let (lock, mut contents) = self.open(&[])?;
        for name in names {
            let (count, key) = (contents.documents.len(), fold(name));
            let is_named = |paper: &Document| {
                [Some(&paper.id), paper.meta.doi.as_ref(), paper.meta.title.as_ref()]
                    .into_iter()
                    .flatten()
                    .any(|own| fold(own) == key)
            };
            contents.documents.retain(|paper| !is_named(paper));
            if contents.documents.len() == count {
                return Err(Error::NoPaper { name: name.clone() });
            }
        }
        self.write(&lock, contents, None)
    }

    /// Adds the graphs of `others` to its own, if it has one. The order changes nothing.
    ///
    /// # Errors
    /// If one has no graph, or as [`build`](crate::build()).
    pub fn merge(&self, others: &[Self]) -> Result<Graph> {
        let mut graphs = others.iter().map(Self::load).collect::<Result<Vec<_>>>()?;
        let (lock, Contents { schema, documents }) = self.open(&[])?;
        graphs.push(Graph::new(schema, documents)?);
        let graph = Graph::merge(graphs)?;
        self.save(
            &lock,
            &graph,
            graph.papers(),
            others.iter().chain([self]).filter_map(Self::domain).min().as_deref(),
        )?;
        Ok(graph)
    }

    /// Makes the folder, keeps other builds out of it until the lock is dropped, and reads it.
    /// `labels` are the types that are coming.
    pub(crate) fn open(&self, labels: &[String]) -> Result<(Lock, Contents)> {
        let locked = fs::create_dir_all(&self.0).and_then(|()| {
            let file = File::create(self.0.join(".lock"))?;
            file.lock().map(|()| Lock { _file: file })
        });
        let lock = locked.map_err(geo_core::Error::writing(&self.0))?;

        let written = fs::metadata(self.documents()).is_ok_and(|file| file.len() > 0);
        let mut documents = if written { geo_corpus::read(self.documents())? } else { Corpus::default() };
        let mut schema = Schema::default();
        if self.graph().exists() {
            let listed: HashSet<u64> = documents.iter().map(Document::fingerprint).collect();
            let papers;
            (schema, papers) = self.load()?.into_parts();
            documents.extend(papers.into_iter().filter(|paper| !listed.contains(&paper.fingerprint())));
        } else if documents.iter().any(|document| document.labelled.is_none()) {
            return Err(Error::ForeignFile { path: self.documents() });
        } else if let Some(path) =
            [self.page(), self.names()].into_iter().find(|path| !written && path.exists())
        {
            return Err(Error::ForeignFile { path });
        }
        let known = schema.types.keys().chain(schema.corrections.keys().map(|(label, _)| label));
        let labels: BTreeSet<_> = labels.iter().chain(known).cloned().chain(documents.labels()).collect();
        schema.corrections = name_table::read(&self.names(), &Vec::from_iter(labels))?;
        Ok((lock, Contents { schema, documents: documents.into_iter().collect() }))
    }

    pub(crate) fn write(
        &self,
        lock: &Lock,
        Contents { schema, documents }: Contents,
        domain: Option<&Path>,
    ) -> Result<Graph> {
        let order: Vec<u64> = documents.iter().map(Document::fingerprint).collect();
        let graph = Graph::new(schema, documents)?;
        let mut papers: HashMap<u64, &Document> =
            graph.papers().iter().map(|paper| (paper.fingerprint(), paper)).collect();
        self.save(lock, &graph, order.iter().filter_map(|fingerprint| papers.remove(fingerprint)), domain)?;
        Ok(graph)
    }

    /// Each file is replaced whole. After a crash between them, the next build takes the papers of
    /// both the graph and the documents.
    fn save<'a>(
        &self,
        _: &Lock,
        graph: &Graph,
        papers: impl IntoIterator<Item = &'a Document>,
        domain: Option<&Path>,
    ) -> Result<()> {
        write_whole(&self.documents(), |out| geo_corpus::write_jsonl(out, papers))?;
        let (saved, pages) = rayon::join(|| graph.save(self.graph()), || pages(graph));
        saved?;
        for (path, page) in [self.page(), self.second_page()].iter().zip(pages?) {
            write_whole(path, |out| out.write_all(page.as_bytes()))?;
        }
        if let Some(domain) = domain {
            write_whole(&self.0.join(DOMAIN), |out| write!(out, "{}", domain.display()))?;
        }
        name_table::write(&self.names(), graph)
    }
}
