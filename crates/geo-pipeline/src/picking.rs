//! The sentences most worth correcting.

use std::collections::HashSet;

use geo_core::{Document, Marginals, Model, fold};
use rayon::prelude::*;

use crate::Result;

/// A token with less than this chance of its likeliest tag is in doubt.
const DOUBTFUL: f32 = 0.8;

/// The `count` sentences of `documents` that `model` is least sure of, as it labels them, the most
/// doubtful first. It passes over those in `done`, and those whose doubts an earlier pick shares.
///
/// # Errors
/// If the model fails.
pub fn pick(
    model: &dyn Model,
    documents: &[Document],
    done: &[Document],
    count: usize,
) -> Result<Vec<Document>> {
    let key = |sentence: &Document| geo_core::sentence_key(sentence.text());
    let mut seen: HashSet<String> =
        done.iter().flat_map(Document::by_sentence).map(|sentence| key(&sentence)).collect();
    let mut sentences = Vec::new();
    for document in documents {
        for (number, mut sentence) in
            (1..).zip(document.by_sentence()).filter(|(_, sentence)| seen.insert(key(sentence)))
        {
            sentence.id = format!("{}-{number}", document.id);
            sentences.push(sentence);
        }
    }
    let doubts = sentences
        .into_par_iter()
        .map(|sentence| Ok((doubt(&sentence, &model.marginals(&sentence)?), sentence)));
    let mut doubts: Vec<_> = doubts.collect::<Result<_>>()?;
    doubts.sort_by(|((a, _), _), ((b, _), _)| b.total_cmp(a));

    let mut covered = HashSet::new();
    let is_new = |((_, phrases), _): &((f32, Vec<String>), _)| {
        phrases.iter().filter(|&phrase| covered.insert(phrase.clone())).count() > 0
    };
    let (new, others): (Vec<_>, Vec<_>) = doubts.into_iter().partition(is_new);
    let mut picked: Vec<_> =
        new.into_iter().chain(others).take(count).map(|(_, sentence)| sentence).collect();
    model.tag_all(&mut picked)?;
    Ok(picked)
}

/// The expected number of wrong tags over the root of the length, since a long sentence costs more
/// to correct; and each run of doubtful tokens.
fn doubt(sentence: &Document, Marginals { tokens, probabilities }: &Marginals) -> (f32, Vec<String>) {
    let best = probabilities.outer_iter().map(|row| row.fold(0.0, |best, &chance| chance.max(best)));
    let tokens: Vec<_> = tokens.iter().zip(best).collect();
    let runs = tokens.chunk_by(|a, b| (a.1 < DOUBTFUL) == (b.1 < DOUBTFUL)).filter(|run| run[0].1 < DOUBTFUL);
    let phrases = runs.map(|run| fold(&sentence.text()[run[0].0.start..run[run.len() - 1].0.end])).collect();
    (tokens.iter().map(|(_, best)| 1.0 - best).sum::<f32>() / (tokens.len().max(1) as f32).sqrt(), phrases)
}
