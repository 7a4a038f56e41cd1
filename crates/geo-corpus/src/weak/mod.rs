//! Partial labels from a dictionary's matches.
//!
//! A dictionary holds some of a field's names. So a classifier learns to tell the corpus's distinct
//! phrases that it holds from all the others, and its probability over the dictionary's coverage is
//! that of a phrase being a name (Elkan and Noto, 2008). Each phrase counts once, so a common name
//! that the dictionary lacks is one wrong example instead of hundreds.

mod classifier;
mod phrases;

use std::cmp::Reverse;

use geo_core::{Annotation, Document, Span};
use rayon::prelude::*;

use self::classifier::{Classifier, Features};
use self::phrases::{Phrases, Place};
use crate::Result;

const FOLDS: usize = 4;
/// The classifier sees this many other phrases for each known name.
const OTHERS: usize = 40;

/// A phrase with this chance of being a name becomes an entity, and one with the next is unknown.
const SURE: f32 = 0.7;
const POSSIBLE: f32 = 0.08;

/// A stretch of a document that may be an entity.
struct Candidate {
    span: Span,
    label: usize,
    chance: f32,
}

/// Turns the weak labels of `documents` into partial ones. Phrases that are much like the known
/// names become entities, those somewhat like them become unknown regions, and so does a match
/// inside such a phrase. Corrected documents stay as they are.
///
/// # Errors
/// None that a document can cause.
pub fn open_labels(documents: &mut [Document]) -> Result<()> {
    let phrases = Phrases::new(documents);
    let mut candidates: Vec<Vec<Candidate>> = documents.iter().map(|_| Vec::new()).collect();
    for (places, label, chance) in likely_names(&phrases) {
        for Place { words, .. } in places {
            let (first, last) = (&phrases.words[words.start], &phrases.words[words.end - 1]);
            candidates[first.document].push(Candidate {
                span: Span::new(first.span.start, last.span.end),
                label,
                chance,
            });
        }
    }
    let weak = documents.par_iter_mut().zip(candidates).filter(|(document, _)| !document.is_corrected());
    weak.try_for_each(|(document, candidates)| relabel(document, &candidates, &phrases.labels))
}

/// Each phrase that may be a name, with its type and the chance that it is one.
fn likely_names(phrases: &Phrases) -> Vec<(&[Place], usize, f32)> {
    let distinct = phrases.distinct();
    let known = |places: &[Place]| phrases.known(&places[0]);
    let count = distinct.iter().filter(|places| known(places).is_some()).count();
    if count == 0 {
        return Vec::new();
    }
    let stride = (distinct.len() / (OTHERS * count)).max(1);
    let sample = distinct
        .par_iter()
        .enumerate()
        .filter(|(index, places)| (index / FOLDS).is_multiple_of(stride) || known(places).is_some());
    let sample: Vec<(usize, Features, Option<usize>)> =
        sample.map(|(index, places)| (index % FOLDS, phrases.describe(places), known(places))).collect();

    let named: Vec<_> =
        sample.iter().filter_map(|(_, features, label)| Some((features, (*label)?))).collect();
    let types = Classifier::train(&named, phrases.labels.len());
    // No phrase is judged by a classifier that has learnt its answer.
    let without = |fold| {
        let others = sample.iter().filter(|example| example.0 != fold);
        Classifier::train(
            &others.map(|(_, features, label)| (features, usize::from(label.is_some()))).collect::<Vec<_>>(),
            2,
        )
    };
    let judges: Vec<_> = (0..FOLDS).into_par_iter().map(without).collect();
    let judge = |(index, &places): (usize, &&[Place])| {
        let odds = judges[index % FOLDS].probabilities(&phrases.describe(places));
        (odds[1] / (odds[1] + odds[0] * stride as f32), index)
    };
    let mut ranked: Vec<(f32, usize)> = distinct.par_iter().enumerate().map(judge).collect();
    ranked.par_sort_by(|a, b| b.0.total_cmp(&a.0));

    let top = &ranked[..count.div_ceil(2)];
    let coverage = (1 + top.iter().filter(|&&(_, index)| known(distinct[index]).is_some()).count()) as f32
        / (1 + top.len()) as f32;
    let likely = ranked.into_par_iter().filter_map(|(listed, index)| {
        let places = distinct[index];
        if let Some(label) = known(places) {
            return phrases.is_usually_a_name(places).then_some((places, label, 1.0));
        }
        let chance = listed * (1.0 - coverage) / (coverage * (1.0 - listed));
        // The fuller a dictionary is, the less likely it is to lack a common name.
        let chance = Some(chance / (places.len() as f32).powf(2.0 * coverage * coverage))
            .filter(|&chance| chance >= POSSIBLE)?;
        let chances = types.probabilities(&phrases.describe(places));
        let (label, &share) = chances.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
        Some((places, label, chance.min(1.0) * share))
    });
    likely.collect()
}

fn relabel(document: &mut Document, candidates: &[Candidate], labels: &[String]) -> Result<()> {
    let (sure, unsure): (Vec<_>, Vec<_>) = candidates.iter().partition(|candidate| candidate.chance >= SURE);
    let mut entities = document.annotations().to_vec();
    entities.extend(sure.iter().map(|name| Annotation::weak(name.span, &labels[name.label])));
    entities.sort_by_key(|entity| Reverse(entity.span.len()));

    let mut owners = vec![None; document.text().len()];
    entities.retain(|entity| {
        let bytes = &mut owners[entity.span.byte_range()];
        let free = bytes.iter().all(Option::is_none);
        if free {
            bytes.fill(Some(entity.span));
        }
        free
    });
    let (mut unknown, mut doubted) = (document.unknown().to_vec(), foldhash::HashSet::default());
    for Candidate { span, .. } in unsure {
        let bytes = &owners[span.byte_range()];
        if bytes.contains(&None) {
            unknown.push(*span);
            doubted.extend(
                bytes
                    .iter()
                    .flatten()
                    .filter(|name| span.start <= name.start && name.end <= span.end)
                    .copied(),
            );
        }
    }
    entities.retain(|entity| !doubted.contains(&entity.span));
    entities.sort_by_key(|entity| entity.span);
    document.set_entities(entities)?;
    Ok(document.set_unknown(unknown)?)
}
