//! A domain's own tagger: a model for each language, or its patterns.

use std::sync::{Mutex, OnceLock, PoisonError};

use geo_core::{Annotation, Document, Language, Result, Tagger};
use geo_corpus::Patterns;
use geo_kg::survey::Surveyor;
use geo_seq_models::Network;
use rayon::prelude::*;

use crate::domain_files::ModelFile;

/// A model is loaded when the first text in its language comes.
pub(crate) struct LazyModel {
    pub language: Language,
    pub file: ModelFile,
    pub loaded: OnceLock<Box<dyn Tagger>>,
}

impl LazyModel {
    fn get(&self) -> Result<&dyn Tagger> {
        if let Some(model) = self.loaded.get() {
            return Ok(&**model);
        }
        let model: Box<dyn Tagger> = match &self.file {
            ModelFile::BuiltIn(file) => Box::new(Network::read(file.path(), file.contents())?),
            ModelFile::Path(path) => crate::models::Loaded::new(path)?.into_model(),
        };
        Ok(&**self.loaded.get_or_init(|| model))
    }
}

/// The documents that got no entities, being in a language that there is no model for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PassedOver {
    /// How many there were.
    pub count: usize,
    /// The ids of the first few.
    pub ids: Vec<String>,
}

/// What [`Domain::tagger`](crate::Domain::tagger) gives.
pub struct DomainTagger {
    pub(crate) models: Vec<LazyModel>,
    pub(crate) chosen: Option<Box<dyn Tagger>>,
    /// Their entities win over the models'.
    pub(crate) patterns: Option<Patterns>,
    /// Mends the primitives of survey reports.
    pub(crate) surveyor: Option<Surveyor>,
    pub(crate) passed_over: Mutex<PassedOver>,
}

impl DomainTagger {
    /// With `model` in place of the domain's own models, for every language.
    #[must_use]
    pub fn with_model(self, model: Box<dyn Tagger>) -> Self {
        Self { chosen: Some(model), models: Vec::new(), ..self }
    }

    /// The one that it works with, in a domain of survey reports.
    pub fn surveyor(&self) -> Option<&Surveyor> {
        self.surveyor.as_ref()
    }

    /// Those so far.
    pub fn passed_over(&self) -> PassedOver {
        self.passed_over.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn pass_over(&self, document: &Document) {
        let mut all = self.passed_over.lock().unwrap_or_else(PoisonError::into_inner);
        all.count += 1;
        if all.count <= 3 {
            all.ids.push(document.id.clone());
        }
    }
}

/// A document, or if it has both languages each of its sentences, with its language and start. A
/// paper may give its abstract in both, and a short sentence goes with the rest of its document.
fn passages(document: &Document, whole: Language) -> Vec<(Language, usize, Document)> {
    const TELLING: usize = 60;
    let text = document.text();
    let of = |sentence: geo_core::Span| {
        let own = Language::of(&text[sentence])
            .filter(|&own| own == Language::Chinese || sentence.len() >= TELLING);
        (own.unwrap_or(whole), sentence)
    };
    let is_mixed = !text.is_ascii() && document.structure().tokens.is_empty();
    let sentences: Vec<_> =
        if is_mixed { document.sentences().into_iter().map(of).collect() } else { Vec::new() };
    if sentences.iter().all(|&(own, _)| own == whole) {
        return vec![(whole, 0, document.clone())];
    }
    sentences
        .into_iter()
        .map(|(own, sentence)| (own, sentence.start, Document::new(&text[sentence])))
        .collect()
}

fn is_free(entity: &Annotation, ruled: &[Annotation]) -> bool {
    let next = ruled.partition_point(|other| other.span.end <= entity.span.start);
    ruled.get(next).is_none_or(|other| other.span.start >= entity.span.end)
}

impl Tagger for DomainTagger {
    fn find(&self, document: &Document) -> Result<Vec<Annotation>> {
        Ok(self.find_all(std::slice::from_ref(document))?.remove(0))
    }

    fn find_all(&self, documents: &[Document]) -> Result<Vec<Vec<Annotation>>> {
        let found = self.find_unrefined(documents)?;
        let Some(surveyor) = &self.surveyor else { return Ok(found) };
        Ok(documents
            .par_iter()
            .zip(found)
            .map(|(document, found)| surveyor.refine(document, found))
            .collect())
    }
}

impl DomainTagger {
    fn find_unrefined(&self, documents: &[Document]) -> Result<Vec<Vec<Annotation>>> {
        let mut found = match &self.patterns {
            Some(patterns) => patterns.find_all(documents)?,
            None => vec![Vec::new(); documents.len()],
        };
        let learnt = match &self.chosen {
            Some(model) => model.find_all(documents)?,
            None if self.models.is_empty() => return Ok(found),
            None => self.find_by_language(documents)?,
        };
        for (ruled, mut learnt) in found.iter_mut().zip(learnt) {
            learnt.retain(|entity| is_free(entity, ruled));
            ruled.extend(learnt);
            ruled.sort_by_key(|entity| entity.span);
        }
        Ok(found)
    }

    fn find_by_language(&self, documents: &[Document]) -> Result<Vec<Vec<Annotation>>> {
        let has_model = |wanted: &Language| self.models.iter().any(|model| model.language == *wanted);
        let cut = documents
            .par_iter()
            .map(|document| Some(passages(document, Language::of(document.text()).filter(has_model)?)));
        let mut waiting = Vec::new();
        for (index, passages) in cut.collect::<Vec<_>>().into_iter().enumerate() {
            match passages {
                Some(passages) => waiting.extend(
                    passages.into_iter().map(|(own, start, passage)| (own, ((index, start), passage))),
                ),
                None => self.pass_over(&documents[index]),
            }
        }
        let mut found = vec![Vec::new(); documents.len()];
        for model in &self.models {
            let (places, passages): (Vec<_>, Vec<_>) =
                waiting.extract_if(.., |(own, _)| *own == model.language).map(|(_, passage)| passage).unzip();
            let entities = if passages.is_empty() { Vec::new() } else { model.get()?.find_all(&passages)? };
            for ((index, start), entities) in places.into_iter().zip(entities) {
                let moved = entities
                    .into_iter()
                    .map(|entity| Annotation { span: entity.span.shifted(start), ..entity });
                found[index].extend(moved);
            }
        }
        Ok(found)
    }
}
