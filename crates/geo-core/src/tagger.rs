use rayon::prelude::*;

use crate::{Annotation, Document, Labelled, Result, Scores};

/// Anything that finds entities: patterns, a dictionary, a CRF, a network.
///
/// Work on many documents runs on the current `rayon` pool, so `ThreadPool::install` sets the
/// number of threads.
pub trait Tagger: Send + Sync {
    /// The entities in one document, whatever it already carries.
    ///
    /// # Errors
    /// If the backend fails.
    fn find(&self, document: &Document) -> Result<Vec<Annotation>>;

    /// The entities in each document. Taggers that gain from batching override it.
    ///
    /// # Errors
    /// As [`Tagger::find`].
    fn find_all(&self, documents: &[Document]) -> Result<Vec<Vec<Annotation>>> {
        documents.par_iter().map(|document| self.find(document)).collect()
    }

    /// Makes a tagged document of `text`.
    ///
    /// # Errors
    /// As [`Tagger::find`].
    fn tag(&self, text: &str) -> Result<Document> {
        let mut document = Document::new(text);
        self.tag_all(std::slice::from_mut(&mut document))?;
        Ok(document)
    }

    /// Replaces the entities of each document with those found.
    ///
    /// # Errors
    /// As [`Tagger::find`].
    fn tag_all(&self, documents: &mut [Document]) -> Result<()> {
        let found = self.find_all(documents)?;
        documents.iter_mut().zip(found).try_for_each(|(document, found)| {
            document.labelled = Some(Labelled::Found);
            document.set_entities(found)
        })
    }

    /// Scores the entities found against those that `gold` carries.
    ///
    /// # Errors
    /// As [`Tagger::find`].
    fn evaluate(&self, gold: &[Document]) -> Result<Scores> {
        let mut predicted = gold.to_vec();
        self.tag_all(&mut predicted)?;
        Scores::exact_spans(gold, &predicted)
    }
}
