//! Maximum likelihood with L1 and L2 penalties, on all threads.

use std::ops::Range;

use foldhash::HashMap;
use geo_core::{
    Corpus, Error, Floats, Progress, Result, Scheme, Segmenter, TagId, TagSet, Tagger, Trainer,
    labelled_sentences,
};
use ndarray::{Array1, Array2, ArrayView2, s};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Crf, Stored, add_weights, for_each_attribute};
use crate::Chain;
use crate::lbfgs::Lbfgs;

/// How often the dev corpus is scored, and over how many iterations convergence is judged.
const PERIOD: usize = 10;
const CONVERGED: f64 = 1e-4;
/// Dropout makes as many copies of a corpus as fit in this many tokens, up to the most below.
const DROPOUT_TOKENS: usize = 120_000;
const MAX_COPIES: usize = 6;

/// Settings for training a [`Crf`], and its [`Trainer`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainConfig {
    /// The penalty on the sum of the weights' sizes, which makes the model small.
    pub l1: f64,
    /// The penalty on the sum of their squares.
    pub l2: f64,
    /// The most iterations of L-BFGS.
    pub epochs: usize,
    /// The tags that the model works in.
    pub scheme: Scheme,
    /// An attribute seen this often gets a weight for every tag, and so can count against one.
    /// A rarer one gets weights only for the tags that it was seen with.
    pub frequent: usize,
    /// A small corpus is repeated, with this share of the attributes hidden in each copy. The
    /// weak attributes then learn to work without the strong ones, as they must on unseen names.
    pub dropout: f64,
    /// Seeds the dropout.
    pub seed: u64,
}

impl Default for TrainConfig {
    fn default() -> Self {
        Self { l1: 0.015, l2: 0.1, epochs: 100, scheme: Scheme::Bio, frequent: 5, dropout: 0.25, seed: 0 }
    }
}

impl Trainer for TrainConfig {
    type Model = Crf;

    fn train(&self, corpus: &Corpus, dev: Option<&Corpus>, report: &mut dyn FnMut(Progress)) -> Result<Crf> {
        Error::require(self.l1 >= 0.0 && self.l1.is_finite(), "l1", "zero or more")?;
        Error::require(self.l2 >= 0.0 && self.l2.is_finite(), "l2", "zero or more")?;
        Error::require((0.0..1.0).contains(&self.dropout), "dropout", "from 0 to below 1")?;
        Error::require(self.epochs > 0, "epochs", "at least 1")?;
        let problem = Problem::new(corpus, self)?;
        let mut search = Lbfgs::new(|weights| problem.objective(weights), problem.dimensions(), self.l1);
        let mut values = vec![search.value];
        let mut best: Option<(f64, Crf)> = None;
        let mut dev_f1 = None;
        for epoch in 1..=self.epochs {
            let moved = search.step();
            values.push(search.value);
            let settled = epoch >= PERIOD && values[epoch - PERIOD] - search.value < CONVERGED * search.value;
            let last = !moved || settled || epoch == self.epochs;
            if last || (dev.is_some() && epoch % PERIOD == 0) {
                let model = problem.model(&search.position).ok_or(Error::Diverged)?;
                dev_f1 = dev.map(|dev| model.evaluate(dev)).transpose()?.map(|scores| scores.overall.f1());
                let f1 = dev_f1.unwrap_or_default();
                best = best.filter(|(best, _)| *best > f1).or(Some((f1, model)));
            }
            let loss = search.value / problem.tokens as f64;
            report(Progress { epoch: epoch as f32, epochs: self.epochs, loss, dev_f1 });
            if last {
                break;
            }
        }
        Ok(best.expect("the last iteration gives a model").1)
    }
}

#[derive(Clone)]
struct Example {
    targets: Vec<Option<TagId>>,
    /// Each token's index, with the weights of one of its attributes.
    attributes: Vec<(u32, Range<u32>)>,
}

/// A corpus as numbers. The parameters are the attributes' weights, then the transitions.
struct Problem<'a> {
    config: &'a TrainConfig,
    segmenter: Segmenter,
    tag_set: TagSet,
    examples: Vec<Example>,
    tokens: usize,
    /// How many times `examples` repeat the corpus.
    copies: usize,
    /// Each attribute's hash and weights.
    rows: Vec<(u64, Range<u32>)>,
    /// The tag of each weight.
    tags: Vec<u16>,
}

#[derive(Default)]
struct Sightings {
    hash: u64,
    count: usize,
    tags: Vec<u16>,
}

fn widen(row: &Range<u32>) -> Range<usize> {
    row.start as usize..row.end as usize
}

impl<'a> Problem<'a> {
    fn new(corpus: &Corpus, config: &'a TrainConfig) -> Result<Self> {
        let (segmenter, tag_set) = (Segmenter::learn(corpus), TagSet::new(config.scheme, corpus.labels())?);
        let mut numbers: HashMap<u64, u32> = HashMap::default();
        let (mut seen, mut examples) = (Vec::<Sightings>::new(), Vec::new());
        for labelled in corpus.iter().flat_map(|document| labelled_sentences(document, &segmenter)) {
            let (targets, mut attributes) = (tag_set.encode(&labelled), Vec::new());
            for_each_attribute(&labelled.sentence, |token, hash| {
                let number = *numbers.entry(hash).or_insert_with(|| {
                    seen.push(Sightings { hash, ..Default::default() });
                    seen.len() as u32 - 1
                });
                let sightings = &mut seen[number as usize];
                sightings.count += 1;
                let tag = targets[token].map(|tag| tag as u16);
                sightings.tags.extend(tag.filter(|tag| !sightings.tags.contains(tag)));
                // The attribute's number stands in for its weights until all are laid out.
                attributes.push((token as u32, number..number));
            });
            examples.push(Example { targets, attributes });
        }

        let (mut rows, mut tags) = (Vec::new(), Vec::new());
        for mut sightings in seen {
            let start = tags.len() as u32;
            if sightings.count >= config.frequent {
                tags.extend(0..tag_set.size() as u16);
            } else {
                sightings.tags.sort_unstable();
                tags.extend(sightings.tags);
            }
            rows.push((sightings.hash, start..tags.len() as u32));
        }
        for (_, row) in examples.iter_mut().flat_map(|example| &mut example.attributes) {
            *row = rows[row.start as usize].1.clone();
        }
        let tokens = examples.iter().map(|example| example.targets.len()).sum();
        let room = DROPOUT_TOKENS.checked_div(tokens).ok_or(Error::NothingToLearn)?;
        let copies = if config.dropout > 0.0 { room.clamp(1, MAX_COPIES) } else { 1 };
        if copies > 1 {
            let mut random = ChaCha8Rng::seed_from_u64(config.seed);
            examples = std::iter::repeat_n(examples, copies).flatten().collect();
            for example in &mut examples {
                example.attributes.retain(|_| !random.random_bool(config.dropout));
            }
        }
        Ok(Self { config, segmenter, tag_set, examples, tokens, copies, rows, tags })
    }

    fn dimensions(&self) -> usize {
        self.tags.len() + (self.tag_set.size() + 1).pow(2)
    }

    fn objective(&self, parameters: &Array1<f64>) -> (f64, Array1<f64>) {
        let narrow: Vec<f32> = parameters.iter().map(|&value| value as f32).collect();
        let (weights, transitions) = narrow.split_at(self.tags.len());
        let size = self.tag_set.size() + 1;
        let chain =
            Chain::new(&self.tag_set, ArrayView2::from_shape((size, size), transitions).expect("a square"));
        // Fixed shares, summed in order, give the same model for the same number of threads.
        let threads = rayon::current_num_threads();
        let share = |thread| self.loss(self.examples.iter().skip(thread).step_by(threads), &chain, weights);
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
        let mut gradient = vec![0.0; weights.len()];
        let mut transition_gradient = Array2::zeros((size + 1, size + 1));
        let mut total = 0.0;
        for Example { targets, attributes } in examples {
            let mut scores = vec![0.0; targets.len() * size];
            for (token, row) in attributes {
                add_weights(
                    &mut scores[*token as usize * size..][..size],
                    &self.tags[widen(row)],
                    &weights[widen(row)],
                );
            }
            let emissions = ArrayView2::from_shape((targets.len(), size), &scores).expect("whole rows");
            let (loss, slopes) = chain.loss(emissions, targets, &mut transition_gradient);
            total += loss;
            let slopes = slopes.as_slice().expect("rows in order");
            for (token, row) in attributes {
                let (slopes, gradient) =
                    (&slopes[*token as usize * size..][..size], &mut gradient[widen(row)]);
                if gradient.len() == size {
                    gradient.iter_mut().zip(slopes).for_each(|(sum, &slope)| *sum += f64::from(slope));
                } else {
                    let tags = &self.tags[widen(row)];
                    gradient
                        .iter_mut()
                        .zip(tags)
                        .for_each(|(sum, &tag)| *sum += f64::from(slopes[usize::from(tag)]));
                }
            }
        }
        gradient.extend(transition_gradient);
        (total, gradient.into())
    }

    /// The model at `parameters`, without the weights that are zero.
    fn model(&self, parameters: &Array1<f64>) -> Option<Crf> {
        let (mut attributes, mut tags, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for (hash, row) in &self.rows {
            let start = tags.len();
            for index in widen(row).filter(|&index| parameters[index] != 0.0) {
                tags.push(self.tags[index]);
                weights.push(parameters[index] as f32);
            }
            if tags.len() > start {
                attributes.push((*hash, (tags.len() - start) as u16));
            }
        }
        Crf::new(Stored {
            config: self.config.clone(),
            segmenter: self.segmenter.clone(),
            tag_set: self.tag_set.clone(),
            transitions: Floats(
                parameters.slice(s![self.tags.len()..]).iter().map(|&value| value as f32).collect(),
            ),
            attributes,
            tags,
            weights: Floats(weights),
        })
    }
}
