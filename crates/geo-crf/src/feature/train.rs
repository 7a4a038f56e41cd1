//! Maximum likelihood by AdaGrad (Duchi et al., 2011), with attributes dropped afresh at each step.

use std::ops::Range;

use geo_core::{Corpus, Course, Error, Floats, Material, Progress, Result, Run, Tagger, Trainer};
use ndarray::{Array2, ArrayView2};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::problem::{Example, Problem, widen};
use super::{Crf, TrainConfig};
use crate::Chain;

/// Sentences in a step, which threads share.
const BATCH: usize = 8;
/// By default training sees about this many tokens, within the range of epochs below.
const TOKEN_BUDGET: usize = 4_000_000;
const EPOCHS: (usize, usize) = (10, 40);
/// Starting above zero keeps a tiny first slope from taking a full step.
const FIRST_SQUARE: f32 = 0.1;

/// The attributes' weights and then the transitions, each with its sum of squared slopes.
#[derive(Serialize, Deserialize)]
struct State {
    weights: Floats,
    squares: Floats,
}

/// One sentence's loss, and its slopes by the emissions and the transitions.
struct Lesson {
    attributes: Vec<(u32, Range<u32>)>,
    loss: f64,
    by_emissions: Array2<f32>,
    by_transitions: Array2<f64>,
}

impl Trainer for TrainConfig {
    type Model = Crf;

    fn train(&self, corpus: &Corpus, base: Option<&Crf>, mut run: Run) -> Result<Crf> {
        Error::require(
            self.learning_rate > 0.0 && self.learning_rate.is_finite(),
            "learning_rate",
            "above 0",
        )?;
        Error::require((0.0..1.0).contains(&self.dropout), "dropout", "from 0 to below 1")?;
        let material = Material::new(corpus, run.dev, self.stopping, self.seed);
        let (problem, start) = Problem::new(&material, self, base)?;
        let by_size = TOKEN_BUDGET.checked_div(problem.tokens()).ok_or(Error::NothingToLearn)?;
        let epochs = self.epochs.unwrap_or(by_size.clamp(EPOCHS.0, EPOCHS.1));
        let settings = (self, base.map(|base| &base.stored.transitions));
        let mut course = Course::new(epochs, self.stopping, &material, &settings)?;
        let fresh = State { squares: Floats(vec![FIRST_SQUARE; start.len()]), weights: Floats(start) };
        let mut state = course.resume(&run)?.unwrap_or(fresh);

        while course.done < epochs && !course.pause(&run, || &state)? {
            let loss = self.epoch(&problem, &mut state, &course);
            let dev = course.dev(&material).map(|dev| problem.model(&state.weights)?.evaluate(dev));
            let dev_f1 = dev.transpose()?.map(|scores| scores.overall.f1());
            run.tell(Progress { epoch: (course.done + 1) as f32, epochs, loss, dev_f1 });
            if let Some(best) = course.end_epoch(dev_f1, || state.weights.clone()) {
                state.weights.clone_from(best);
            }
        }
        if course.done == 0 {
            return Err(Error::Stopped);
        }
        problem.model(&course.into_best().unwrap_or(state.weights))
    }
}

impl TrainConfig {
    /// One pass over the corpus. Returns the mean loss for a token.
    fn epoch(&self, problem: &Problem, state: &mut State, course: &Course<Floats>) -> f64 {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(course.done as u64);
        let examples = problem.examples.iter().filter(|example| course.is_closing() || !example.held_out);
        let mut order: Vec<(&Example, u64)> = examples.map(|example| (example, random.random())).collect();
        order.shuffle(&mut random);

        let (size, mut loss) = (problem.tag_set.size() + 1, 0.0);
        for (index, batch) in order.chunks(BATCH).enumerate() {
            let (weights, transitions) = state.weights.0.split_at(problem.tags.len());
            let chain = Chain::new(
                &problem.tag_set,
                ArrayView2::from_shape((size, size), transitions).expect("a square"),
            );
            let lessons =
                batch.par_iter().map(|&(example, seed)| self.lesson(problem, weights, &chain, example, seed));
            let passes = course.done as f32 + (index * BATCH) as f32 / order.len() as f32;
            let rate = self.learning_rate * (1.0 - passes / course.epochs as f32);
            for lesson in lessons.collect::<Vec<_>>() {
                loss += lesson.loss;
                state.learn(problem, &lesson, rate);
            }
        }
        loss / order.iter().map(|(example, _)| example.targets.len()).sum::<usize>() as f64
    }

    fn lesson(
        &self,
        problem: &Problem,
        weights: &[f32],
        chain: &Chain,
        example: &Example,
        seed: u64,
    ) -> Lesson {
        let (size, mut random) = (problem.tag_set.size(), ChaCha8Rng::seed_from_u64(seed));
        let attributes: Vec<_> =
            example.attributes.iter().filter(|_| random.random::<f32>() >= self.dropout).cloned().collect();
        let mut scores = vec![0.0; example.targets.len() * size];
        for (token, row) in &attributes {
            add_weights(
                &mut scores[*token as usize * size..][..size],
                &problem.tags[widen(row)],
                &weights[widen(row)],
            );
        }
        let emissions = ArrayView2::from_shape((example.targets.len(), size), &scores).expect("whole rows");
        let mut by_transitions = Array2::zeros((size + 1, size + 1));
        let (loss, by_emissions) = chain.loss(emissions, &example.targets, &mut by_transitions);
        Lesson { attributes, loss, by_emissions, by_transitions }
    }
}

impl State {
    fn learn(&mut self, problem: &Problem, lesson: &Lesson, rate: f32) {
        let size = problem.tag_set.size();
        let slopes = lesson.by_emissions.as_slice().expect("rows in order");
        for (token, row) in &lesson.attributes {
            let slopes = &slopes[*token as usize * size..][..size];
            if row.len() == size {
                self.descend(widen(row), slopes.iter().copied(), rate);
            } else {
                self.descend(
                    widen(row),
                    problem.tags[widen(row)].iter().map(|&tag| slopes[usize::from(tag)]),
                    rate,
                );
            }
        }
        let transitions = problem.tags.len()..self.weights.0.len();
        self.descend(transitions, lesson.by_transitions.iter().map(|&slope| slope as f32), rate);
    }

    fn descend(&mut self, range: Range<usize>, slopes: impl Iterator<Item = f32>, rate: f32) {
        for ((weight, square), slope) in
            self.weights.0[range.clone()].iter_mut().zip(&mut self.squares.0[range]).zip(slopes)
        {
            // The square of a tinier slope would be subnormal, and slow.
            let slope = if slope.abs() < 1e-9 { 0.0 } else { slope };
            *square += slope * slope;
            *weight -= rate * slope / square.sqrt();
        }
    }
}

/// Adds one attribute's weights to a token's emissions.
fn add_weights(emission: &mut [f32], tags: &[u16], weights: &[f32]) {
    if tags.len() == emission.len() {
        emission.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight);
    } else {
        tags.iter().zip(weights).for_each(|(&tag, weight)| emission[usize::from(tag)] += weight);
    }
}
