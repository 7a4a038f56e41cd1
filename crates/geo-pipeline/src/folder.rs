use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use geo_core::{Corpus, Document, Labelled, write_whole};
use geo_corpus::Reader;
use geo_kg::survey::Surveyor;
use geo_kg::{Graph, Schema};

use crate::earlier::have_same_entities;
use crate::paper_names::paper_named;
use crate::{Error, Result, name_table};

const DOMAIN: &str = ".domain";
/// Is there while the documents may be ahead of the graph.
const UNFINISHED: &str = ".unfinished";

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

fn has_second_page(graph: &Graph) -> bool {
    graph.schema().surveys
        && graph.entity_types().into_iter().any(|kind| !graph.schema().is_element(kind.name()))
}

fn pages(graph: &Graph) -> Result<Vec<String>> {
    if !graph.schema().surveys {
        return Ok(vec![geo_view::explorer(graph)]);
    }
    let cards = geo_view::cards(&Surveyor::new(graph.schema())?.sites(graph.papers()));
    Ok([cards].into_iter().chain(has_second_page(graph).then(|| geo_view::explorer(graph))).collect())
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

    /// Removes the paper that has each of `names` as its id, DOI, title, file name or node's id.
    /// Returns the graph.
    ///
    /// # Errors
    /// If a name fits no paper or several, in which case nothing changes; or as [`build`](crate::build()).
    pub fn remove(&self, names: &[String]) -> Result<Graph> {
        self.existing_graph()?;
        let (lock, mut contents) = self.open(&[])?;
        let unwanted = names
            .iter()
            .map(|name| paper_named(&contents.documents, name))
            .collect::<Result<HashSet<_>>>()?;
        contents.documents.retain(|paper| !unwanted.contains(&paper.fingerprint()));
        self.write(&lock, contents, None)
    }

    /// Adds the graphs of `others` to its own, if it has one. The order changes nothing.
    ///
    /// # Errors
    /// If one has no graph, two correct a name differently, or as [`build`](crate::build()).
    pub fn merge(&self, others: &[Self]) -> Result<Graph> {
        let corrected = |folder: &Self| {
            let (mut schema, papers) = folder.load()?.into_parts();
            if folder.names().exists() {
                folder.read_corrections(&mut schema, &papers, &[])?;
            }
            Ok((schema, papers))
        };
        let mut parts = others.iter().map(corrected).collect::<Result<Vec<_>>>()?;
        let (lock, Contents { schema, documents }) = self.open(&[])?;
        parts.push((schema, documents));
        let mut agreed = HashMap::new();
        for (key, correction) in parts.iter().flat_map(|(schema, _)| &schema.corrections) {
            if *agreed.entry(key).or_insert(correction) != correction {
                return Err(Error::CorrectionsDiffer { name: key.1.clone() });
            }
        }
        let graph = Graph::merge(parts)?;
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
        let mut documents = if written {
            Reader { is_trusted: true, ..Reader::default() }.read(&self.documents())?
        } else {
            Corpus::default()
        };
        let mut schema = Schema::default();
        if self.graph().exists() {
            let papers;
            (schema, papers) = self.load()?.into_parts();
            let mut unlisted: BTreeMap<_, _> =
                papers.into_iter().map(|paper| (paper.fingerprint(), paper)).collect();
            let was_finished = !self.0.join(UNFINISHED).exists();
            for document in documents.iter_mut() {
                // What a user has edited must outlast the next tagging.
                if unlisted
                    .remove(&document.fingerprint())
                    .is_some_and(|paper| was_finished && !have_same_entities(&paper, document))
                {
                    document.labelled = Some(Labelled::Given);
                }
            }
            documents.extend(unlisted.into_values());
        } else if documents.iter().any(|document| document.labelled.is_none()) {
            return Err(Error::ForeignFile { path: self.documents() });
        } else if let Some(path) =
            [self.page(), self.names()].into_iter().find(|path| !written && path.exists())
        {
            return Err(Error::ForeignFile { path });
        }
        self.read_corrections(&mut schema, &documents, labels)?;
        Ok((lock, Contents { schema, documents: documents.into_iter().collect() }))
    }

    fn read_corrections(&self, schema: &mut Schema, papers: &[Document], coming: &[String]) -> Result<()> {
        let known = schema.types.keys().chain(schema.corrections.keys().map(|(label, _)| label));
        let given = papers.iter().flat_map(Document::annotations).map(|entity| &entity.label);
        let labels: BTreeSet<_> = coming.iter().chain(known).chain(given).collect();
        schema.corrections = name_table::read(&self.names(), &Vec::from_iter(labels.into_iter().cloned()))?;
        Ok(())
    }

    /// Derives its graph anew, with the corrections in its files. Returns the graph.
    ///
    /// # Errors
    /// If it has no graph, or as [`build`](crate::build()).
    pub fn rebuild(&self) -> Result<Graph> {
        self.existing_graph()?;
        let (lock, contents) = self.open(&[])?;
        self.write(&lock, contents, None)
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
        let second_page = self.second_page();
        let is_foreign = second_page.exists() && !geo_corpus::is_result(&second_page);
        if is_foreign && has_second_page(graph) {
            return Err(Error::ForeignFile { path: second_page });
        }
        // Excel locks the table while it shows it, and that must be known before anything changes.
        if self.names().exists() {
            File::options()
                .append(true)
                .open(self.names())
                .map_err(geo_core::Error::writing(&self.names()))?;
        }
        let unfinished = self.0.join(UNFINISHED);
        File::create(&unfinished).map_err(geo_core::Error::writing(&unfinished))?;
        write_whole(&self.documents(), |out| geo_corpus::write_jsonl(out, papers))?;
        let (saved, pages) = rayon::join(|| graph.save(self.graph()), || pages(graph));
        saved?;
        fs::remove_file(&unfinished).map_err(geo_core::Error::writing(&unfinished))?;
        for (path, page) in [self.page(), self.second_page()].iter().zip(pages?) {
            write_whole(path, |out| out.write_all(page.as_bytes()))?;
        }
        if second_page.exists() && !is_foreign && !has_second_page(graph) {
            fs::remove_file(&second_page).map_err(geo_core::Error::writing(&second_page))?;
        }
        if let Some(domain) = domain {
            write_whole(&self.0.join(DOMAIN), |out| write!(out, "{}", domain.display()))?;
        }
        name_table::write(&self.names(), graph)
    }
}
