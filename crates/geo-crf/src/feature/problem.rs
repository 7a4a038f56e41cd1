//! A corpus as numbers, and its penalised loss on all threads.

use std::ops::Range;

use foldhash::HashMap;
use geo_core::{Error, Floats, Material, Result, Scheme, Segmenter, TagSet, Target, labelled_sentences};
use ndarray::{Array1, Array2, ArrayView2};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Crf, Stored, TrainConfig, add_weights, for_each_attribute, widen};
use crate::Chain;

/// Dropout makes as many copies of a corpus as fit in this many tokens, within the range below.
const DROPOUT_TOKENS: usize = 120_000;
const COPIES: (usize, usize) = (2, 6);
const MOST_TYPES_FOR_BIOES: usize = 12;

#[derive(Clone)]
struct Example {
    held_out: bool,
    targets: Vec<Target>,
    /// Each token's index, with the weights of one of its attributes.
    attributes: Vec<(u32, Range<u32>)>,
}

#[derive(Default)]
struct Sightings {
    hash: u64,
    count: usize,
    tags: Vec<u16>,
}

/// The parameters are the attributes' weights, then the transitions. They count from `origin`, so
/// that the penalties hold a fine-tuned model near its base.
pub(super) struct Problem<'a> {
    config: &'a TrainConfig,
    segmenter: Segmenter,
    tag_set: TagSet,
    examples: Vec<Example>,
    pub tokens: usize,
    /// How many times `examples` repeat the corpus.
    copies: usize,
    /// Each attribute's hash and weights.
    rows: Vec<(u64, Range<u32>)>,
    /// The tag of each weight.
    tags: Vec<u16>,
    origin: Vec<f32>,
}

impl<'a> Problem<'a> {
    pub fn new(material: &Material, config: &'a TrainConfig, base: Option<&Crf>) -> Result<Self> {
        let (segmenter, tag_set) = match base {
            Some(Crf { stored, .. }) => {
                (stored.segmenter.clone(), stored.tag_set.extended(material.labels())?)
            }
            None => {
                let usual =
                    if material.labels().len() <= MOST_TYPES_FOR_BIOES { Scheme::Bioes } else { Scheme::Bio };
                (
                    Segmenter::learn(&material.learnt),
                    TagSet::new(config.scheme.unwrap_or(usual), material.labels())?,
                )
            }
        };
        let (examples, rows, tags, origin) = Default::default();
        let mut problem =
            Self { config, segmenter, tag_set, examples, tokens: 0, copies: 1, rows, tags, origin };
        let seen = problem.read(material, base);
        problem.lay_out(seen, base);
        problem.repeat_with_dropout()?;
        Ok(problem)
    }

    /// An attribute's number stands in for its weights until they are laid out.
    fn read(&mut self, material: &Material, base: Option<&Crf>) -> Vec<Sightings> {
        let inherited = base.iter().flat_map(|base| &base.stored.attributes);
        let mut seen: Vec<_> = inherited.map(|&(hash, _)| Sightings { hash, ..Default::default() }).collect();
        let mut numbers: HashMap<u64, u32> = seen.iter().map(|sightings| sightings.hash).zip(0..).collect();
        for (index, document) in material.documents().enumerate() {
            for labelled in labelled_sentences(document, &self.segmenter) {
                let (targets, mut attributes) = (self.tag_set.encode(&labelled), Vec::new());
                for_each_attribute(self.config, &labelled.sentence, |token, hash| {
                    let number = *numbers.entry(hash).or_insert_with(|| {
                        seen.push(Sightings { hash, ..Default::default() });
                        seen.len() as u32 - 1
                    });
                    let sightings = &mut seen[number as usize];
                    sightings.count += 1;
                    let tag = targets[token].tag().map(|tag| tag as u16);
                    sightings.tags.extend(tag.filter(|tag| !sightings.tags.contains(tag)));
                    attributes.push((token as u32, number..number));
                });
                self.tokens += targets.len();
                self.examples.push(Example { held_out: index >= material.learnt.len(), targets, attributes });
            }
        }
        seen
    }

    fn lay_out(&mut self, seen: Vec<Sightings>, base: Option<&Crf>) {
        for Sightings { hash, count, mut tags } in seen {
            let (old_tags, old_weights) = base.map(|base| base.row(hash)).unwrap_or_default();
            tags.extend(old_tags);
            tags.extend((0..self.tag_set.size() as u16).filter(|_| count >= self.config.frequent));
            tags.sort_unstable();
            tags.dedup();
            let old =
                |tag| old_tags.iter().position(|old| old == tag).map_or(0.0, |index| old_weights[index]);
            self.origin.extend(tags.iter().map(old));
            self.rows.push((hash, self.tags.len() as u32..self.origin.len() as u32));
            self.tags.extend(tags);
        }
        self.origin.resize(self.tags.len() + (self.tag_set.size() + 1).pow(2), 0.0);
        if let Some(base) = base {
            Chain::extend_transitions(&base.stored.transitions.0, &mut self.origin[self.tags.len()..]);
        }
        for (_, row) in self.examples.iter_mut().flat_map(|example| &mut example.attributes) {
            *row = self.rows[row.start as usize].1.clone();
        }
    }

    fn repeat_with_dropout(&mut self) -> Result<()> {
        let room = DROPOUT_TOKENS.checked_div(self.tokens).ok_or(Error::NothingToLearn)?;
        if self.config.dropout > 0.0 {
            let mut random = ChaCha8Rng::seed_from_u64(self.config.seed);
            self.copies = room.clamp(COPIES.0, COPIES.1);
            self.examples =
                std::iter::repeat_n(std::mem::take(&mut self.examples), self.copies).flatten().collect();
            for example in &mut self.examples {
                example.attributes.retain(|_| !random.random_bool(self.config.dropout));
            }
        }
        Ok(())
    }

    pub fn dimensions(&self) -> usize {
        self.origin.len()
    }

    /// The loss and its gradient, over the held-out sentences too if `closing`.
    pub fn objective(&self, parameters: &Array1<f64>, closing: bool) -> (f64, Array1<f64>) {
        let narrow: Vec<f32> =
            parameters.iter().zip(&self.origin).map(|(&value, origin)| origin + value as f32).collect();
        let (weights, transitions) = narrow.split_at(self.tags.len());
        let size = self.tag_set.size() + 1;
        let chain =
            Chain::new(&self.tag_set, ArrayView2::from_shape((size, size), transitions).expect("a square"));
        // Fixed shares, summed in order, give the same model for the same number of threads.
        let threads = rayon::current_num_threads();
        let examples = self.examples.iter().filter(|example| closing || !example.held_out);
        let share = |thread| self.loss(examples.clone().skip(thread).step_by(threads), &chain, weights);
        let shares: Vec<_> = (0..threads).into_par_iter().map(share).collect();
        let penalty = (self.config.l2 * parameters.dot(parameters), 2.0 * self.config.l2 * parameters);
        let weight = (self.copies as f64).recip();
        shares.into_iter().fold(penalty, |(sum, mut gradient), share| {
            gradient.scaled_add(weight, &share.1);
            (sum + weight * share.0, gradient)
        })
    }

    fn loss<'e>(
        &self,
        examples: impl Iterator<Item = &'e Example>,
        chain: &Chain,
        weights: &[f32],
    ) -> (f64, Array1<f64>) {
        let size = self.tag_set.size();
        let mut gradient = vec![0.0f32; weights.len()];
        let mut transition_gradient = Array2::zeros((size + 1, size + 1));
        let mut total = 0.0;
        for Example { targets, attributes, .. } in examples {
            let mut scores = vec![0.0; targets.len() * size];
            for (token, row) in attributes {
                let scores = &mut scores[*token as usize * size..][..size];
                add_weights(scores, &self.tags[widen(row)], &weights[widen(row)]);
            }
            let emissions = ArrayView2::from_shape((targets.len(), size), &scores).expect("whole rows");

            let (loss, slopes) = chain.loss(emissions, targets, &mut transition_gradient);
            total += loss;
            let slopes = slopes.as_slice().expect("rows in order");
            for (token, row) in attributes {
                let (slopes, gradient) =
                    (&slopes[*token as usize * size..][..size], &mut gradient[widen(row)]);
                if gradient.len() == size {
                    gradient.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += slope);
                } else {
                    let tags = &self.tags[widen(row)];
                    gradient.iter_mut().zip(tags).for_each(|(sum, &tag)| *sum += slopes[usize::from(tag)]);
                }
            }
        }
        (total, gradient.into_iter().map(f64::from).chain(transition_gradient).collect())
    }

    /// The model at `parameters`, without the weights that are zero.
    pub fn model(&self, Floats(parameters): &Floats) -> Result<Crf> {
        let all: Vec<f32> =
            parameters.iter().zip(&self.origin).map(|(value, origin)| origin + value).collect();
        if all.len() < self.dimensions() || !all.iter().all(|value| value.is_finite()) {
            return Err(Error::Diverged);
        }
        let (mut attributes, mut tags, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for (hash, row) in &self.rows {
            let start = tags.len();
            for index in widen(row).filter(|&index| all[index] != 0.0) {
                tags.push(self.tags[index]);
                weights.push(all[index]);
            }
            if tags.len() > start {
                attributes.push((*hash, (tags.len() - start) as u16));
            }
        }
        let model = Crf::new(Stored {
            config: self.config.clone(),
            features: self.config.features.as_ref().map(|features| features.name().to_owned()),
            segmenter: self.segmenter.clone(),
            tag_set: self.tag_set.clone(),
            transitions: Floats(all[self.tags.len()..].to_vec()),
            attributes,
            tags,
            weights: Floats(weights),
        });
        model.ok_or(Error::Diverged)
    }
}
