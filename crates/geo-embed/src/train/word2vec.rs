//! CBOW, skip-gram and fastText, as one loop.
//!
//! At each position, the words of the window predict the word in its centre. They share one set
//! of negative samples (Ji et al., 2016), and a word's vector is read when it enters the window
//! and written back when it leaves. So a position touches few shared rows, and all the arithmetic
//! is on copies in the first-level cache.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use geo_core::Progress;
use geo_simd::{Context, Copies, Isa, Lesson, ROW_LANES, SharedRows};
use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};
use rayon::prelude::*;

use super::targets::Targets;
use super::{Algorithm, TrainConfig};
use crate::Result;
use crate::subwords::Subwords;
use crate::text::{BREAK, Ranked};

/// The learning rate falls to this share of its first value.
const LAST_RATE: f32 = 1e-4;

const SUBSAMPLE: f64 = 1e-4;
/// In a small text, that share would thin out every word. By default it is never fewer tokens than this.
const SUBSAMPLE_FLOOR: f64 = 100.0;
/// By default training sees at least this many tokens, within the range of epochs below.
const FEWEST_TOKENS: f64 = 2e6;
const EPOCHS: (usize, usize) = (5, 50);

struct Model<'a> {
    config: &'a TrainConfig,

    /// For fastText, each word's own input row and those of its n-grams. Otherwise empty.
    parts: Vec<Box<[u32]>>,
    inputs: SharedRows,
    outputs: SharedRows,
    targets: Targets,
    /// A word survives subsampling if a random number is at most this.
    keep: Vec<u32>,
}

pub(super) fn train(
    text: &Ranked,
    config: &TrainConfig,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<(Array2<f32>, Option<Subwords>)> {
    let (model, buckets) = Model::new(text, config);
    let kept: f64 = text
        .counts
        .iter()
        .zip(&model.keep)
        .map(|(&count, &keep)| count as f64 * f64::from(keep) / f64::from(u32::MAX))
        .sum();
    let epochs = config.epochs.unwrap_or(((FEWEST_TOKENS / kept).ceil() as usize).clamp(EPOCHS.0, EPOCHS.1));
    let (next, jobs) = (AtomicUsize::new(0), text.blocks() * epochs);
    (0..rayon::current_num_threads()).into_par_iter().try_for_each(|_| -> Result<()> {
        let mut worker = Worker::new(&model);
        loop {
            let job = next.fetch_add(1, Relaxed);
            if job >= jobs {
                return Ok(());
            }
            let loss = worker.block(text.block(job % text.blocks())?, job, jobs);
            if !loss.is_finite() {
                next.store(jobs, Relaxed);
                return Err(geo_core::Error::Diverged.into());
            }
            report(Progress { epoch: (job + 1) as f32 / text.blocks() as f32, epochs, loss, dev_f1: None });
        }
    })?;

    let words = text.words.len() as u32;
    let subwords = (config.algorithm == Algorithm::FastText).then(|| Subwords {
        ngrams: config.ngrams,
        rows: model.matrix(words..words + buckets.len() as u32),
        buckets,
    });
    Ok((model.matrix(0..words), subwords))
}

impl<'a> Model<'a> {
    /// With it come the buckets that the n-gram rows stand for.
    fn new(text: &Ranked, config: &'a TrainConfig) -> (Self, Vec<u32>) {
        let (words, stride) = (text.words.len(), config.dimensions.next_multiple_of(ROW_LANES));
        let with_ngrams = text.words.iter().filter(|_| config.algorithm == Algorithm::FastText);
        let ngrams: Vec<Vec<u32>> = with_ngrams.map(|word| config.ngrams.of(word.as_bytes())).collect();
        let mut buckets = ngrams.concat();
        buckets.par_sort_unstable();
        buckets.dedup();
        let row_of = |bucket: &u32| (words + buckets.partition_point(|other| other < bucket)) as u32;
        let parts = ngrams
            .par_iter()
            .enumerate()
            .map(|(word, ngrams)| [word as u32].into_iter().chain(ngrams.iter().map(row_of)).collect());

        let mut random = Xoshiro256PlusPlus::seed_from_u64(config.seed);
        let targets = Targets::new(config.loss, &text.counts, &mut random);
        let bound = (config.dimensions as f32).recip();
        let first_value =
            |column| if column < config.dimensions { random.random_range(-bound..bound) } else { 0.0 };
        let tokens = text.counts.iter().sum::<u64>() as f64;
        let threshold =
            config.subsample.map_or((SUBSAMPLE * tokens).max(SUBSAMPLE_FLOOR), |share| share * tokens);
        let keep = |&count: &u64| {
            let ratio = if threshold > 0.0 { threshold / count as f64 } else { 1.0 };
            ((ratio.sqrt() + ratio) * f64::from(u32::MAX)) as u32
        };
        let model = Self {
            config,
            parts: parts.collect(),
            inputs: SharedRows::new(words + buckets.len(), stride, first_value),
            outputs: SharedRows::new(words, stride, |_| 0.0),
            targets,
            keep: text.counts.iter().map(keep).collect(),
        };
        (model, buckets)
    }

    /// The input rows whose mean is a word's vector.
    fn parts<'w>(&'w self, word: &'w u32) -> &'w [u32] {
        self.parts.get(*word as usize).map_or(std::slice::from_ref(word), |parts| parts)
    }

    /// The slots in a ring that holds the widest window: a power of two, so that a mask finds them.
    fn ring(&self) -> usize {
        (2 * self.config.window + 1).next_power_of_two()
    }

    /// The vectors of some words, or past them of n-grams.
    fn matrix(&self, rows: Range<u32>) -> Array2<f32> {
        let (mut matrix, mut copy) =
            (Array2::zeros((rows.len(), self.config.dimensions)), Copies::new(1, &self.inputs));
        for (row, mut values) in rows.zip(matrix.outer_iter_mut()) {
            copy.read(Isa::best(), 0, &self.inputs, self.parts(&row));
            values.iter_mut().zip(copy.values(0)).for_each(|(value, read)| *value = read);
        }
        matrix
    }
}

/// The output rows for one position, each with the answer that it should give.
#[derive(Default)]
struct Question {
    rows: Vec<u32>,
    answers: Vec<f32>,
}

struct Worker<'a> {
    model: &'a Model<'a>,
    isa: Isa,
    random: Xoshiro256PlusPlus,
    /// A ring with a slot for each word of the widest window.
    window: Copies,
    outputs: Copies,
    /// This position's, and the next one's, which is drawn early so that its rows can be fetched.
    questions: [Question; 2],
    /// Its place among the negative samples.
    cursor: usize,
    slots: Vec<usize>,
    errors: Vec<f32>,
}

impl<'a> Worker<'a> {
    fn new(model: &'a Model) -> Self {
        Self {
            model,
            isa: Isa::best(),
            random: Xoshiro256PlusPlus::seed_from_u64(0),
            window: Copies::new(model.ring(), &model.inputs),
            outputs: Copies::new(0, &model.outputs),
            questions: Default::default(),
            cursor: 0,
            slots: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// Trains on a block, and returns the mean loss at the ends of its lines.
    fn block(&mut self, mut words: Vec<u32>, job: usize, jobs: usize) -> f64 {
        let config = self.model.config;
        self.random = Xoshiro256PlusPlus::seed_from_u64(config.seed.rotate_left(32) ^ (job as u64 + 1));
        self.cursor = self.random.next_u32() as usize / 2;
        // Without a branch, which could not be predicted.
        let mut kept = 0;
        for at in 0..words.len() {
            let word = words[at];
            words[kept] = word;
            kept += usize::from(
                self.random.next_u32() <= self.model.keep.get(word as usize).copied().unwrap_or(u32::MAX),
            );
        }
        words.truncate(kept);
        let (mut loss, mut samples, mut done) = (0.0, 0, 0);
        for line in words.split(|&word| word == BREAK) {
            let progress = (job as f32 + done as f32 / words.len() as f32) / jobs as f32;
            done += line.len() + 1;
            if line.len() > 1 {
                self.line(line, config.learning_rate * (1.0 - progress).max(LAST_RATE));
                // The floor keeps a sure mistake finite, and lets NaN through.
                loss -= self
                    .errors
                    .iter()
                    .map(|error| f64::from((1.0 - error.abs()).clamp(1e-7, 1.0).ln()))
                    .sum::<f64>();
                samples += 1;
            }
        }
        loss / f64::from(samples.max(1))
    }

    fn line(&mut self, line: &[u32], rate: f32) {
        let window = self.model.config.window;
        self.draw(line[0]);
        (0..window.min(line.len())).for_each(|position| self.enter(line, position));
        for centre in 0..line.len() {
            self.questions.swap(0, 1);
            if let Some(&next) = line.get(centre + 1) {
                self.draw(next);
            }
            if centre + window < line.len() {
                self.enter(line, centre + window);
            }
            let reach = self.random.random_range(1..=window);
            self.predict(centre, centre.saturating_sub(reach)..line.len().min(centre + reach + 1), rate);
            if let Some(position) = centre.checked_sub(window) {
                self.leave(line, position);
            }
        }
        (line.len().saturating_sub(window)..line.len()).for_each(|position| self.leave(line, position));
    }

    fn draw(&mut self, word: u32) {
        let Question { rows, answers } = &mut self.questions[1];
        self.model.targets.choose(word, &mut self.cursor, rows, answers);
        self.model.outputs.prefetch(rows);
    }

    fn enter(&mut self, line: &[u32], position: usize) {
        let Self { model, window, .. } = self;
        if let Some(next) = line.get(position + 1) {
            model.inputs.prefetch(model.parts(next));
        }
        window.read(self.isa, position & (model.ring() - 1), &model.inputs, model.parts(&line[position]));
    }

    fn leave(&mut self, line: &[u32], position: usize) {
        let Self { model, window, .. } = self;
        window.write_back(
            self.isa,
            position & (model.ring() - 1),
            &model.inputs,
            model.parts(&line[position]),
        );
    }

    fn predict(&mut self, centre: usize, reach: Range<usize>, rate: f32) {
        let Self {
            model, window, outputs, slots, errors, questions: [Question { rows, answers }, _], ..
        } = self;
        let context = if model.config.algorithm == Algorithm::Cbow { Context::Mean } else { Context::Each };
        let mask = model.ring() - 1;
        slots.clear();
        slots.extend(
            (reach.start..reach.end - 1).map(|position| (position + usize::from(position >= centre)) & mask),
        );
        errors.resize(rows.len(), 0.0);
        outputs.read_each(self.isa, &model.outputs, rows);
        window.learn(self.isa, slots, context, Lesson { outputs, answers, rate, errors });
        outputs.write_back_each(self.isa, &model.outputs, rows);
    }
}
