//! A slow, accurate teacher labels raw text, and a small student learns from its marginals.

use std::collections::BTreeMap;

use geo_core::{Annotation, Corpus, Document, Labelled, Model, Stopping};
use rayon::prelude::*;

use crate::Result;

/// An entity is possible if one of a sentence's likeliest readings has it.
const READINGS: usize = 16;
const LEAST_CHANCE: f32 = 0.01;

/// Gives each of `documents` every entity that `teacher` finds possible, with its probability.
/// Spans carry its marginals to a student that has other tokens or tags.
///
/// # Errors
/// If the teacher fails.
pub fn teach<'a>(teacher: &dyn Model, documents: impl IntoIterator<Item = &'a mut Document>) -> Result<()> {
    documents.into_iter().collect::<Vec<_>>().into_par_iter().try_for_each(|document| {
        let readings = teacher.n_best(document, READINGS)?.into_iter().flatten();
        let entities =
            readings.flat_map(|reading| reading.entities).filter(|entity| entity.score >= Some(LEAST_CHANCE));
        let distinct: BTreeMap<_, Annotation> =
            entities.map(|entity| ((entity.span, entity.label.clone()), entity)).collect();
        document.labelled = Some(Labelled::Possible);
        Ok(document.set_entities(distinct.into_values().collect())?)
    })
}

/// A teacher's guesses cannot score an epoch.
pub(crate) fn stopping(corpus: &Corpus, usual: Stopping) -> Stopping {
    let is_taught = corpus.iter().any(|document| document.labelled == Some(Labelled::Possible));
    Stopping { hold_out: usual.hold_out && !is_taught, ..usual }
}
