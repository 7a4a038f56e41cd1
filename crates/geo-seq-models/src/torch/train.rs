use geo_core::{Corpus, Error, Progress, Result, Tagger, Trainer};
use geo_crf::Chain;
use ndarray::{Array2, s};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use tch::TchError;
use tch::nn::{AdamW, Optimizer, OptimizerConfig};

use super::examples::{Example, Examples};
use super::forward::{Mode, Pass, propagate};
use super::{Parameters, backend, matrix, tensor};
use crate::batch::Batch;
use crate::layers::TRANSITIONS;
use crate::network::Stored;
use crate::{Network, TrainConfig};

/// By default training sees about this many tokens, within the range of epochs below.
const TOKEN_BUDGET: usize = 2_000_000;
const EPOCHS: (usize, usize) = (6, 25);
/// The share of the steps over which the learning rate rises.
const WARM_UP: f64 = 0.05;
const MAX_GRADIENT_NORM: f64 = 5.0;

impl Trainer for TrainConfig {
    type Model = Network;

    fn train(
        &self,
        corpus: &Corpus,
        dev: Option<&Corpus>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Network> {
        Error::require(self.epochs != Some(0), "epochs", "at least 1")?;
        Error::require(self.batch_size > 0, "batch_size", "at least 1")?;
        Error::require(self.learning_rate > 0.0, "learning_rate", "above 0")?;
        Error::require(self.weight_decay >= 0.0, "weight_decay", "zero or more")?;
        Error::require((0.0..f64::INFINITY).contains(&self.token_dropout), "token_dropout", "zero or more")?;
        // The two directions run side by side, and libtorch's idle threads would spin against them.
        let threads = (rayon::current_num_threads() / 2).max(1) as i32;
        tch::set_num_threads(threads);
        rayon::broadcast(|_| tch::set_num_threads(threads));

        let stored = Stored::random(corpus, self)?;
        let examples = Examples::new(corpus, &stored);
        let by_size = TOKEN_BUDGET.checked_div(examples.tokens()).ok_or(Error::NothingToLearn)?;
        let epochs = self.epochs.unwrap_or(by_size.clamp(EPOCHS.0, EPOCHS.1));
        let mut run = Run::new(&stored, &examples).map_err(backend)?;
        let mut best: Option<(f64, Network)> = None;
        let mut progress = Progress { epoch: 0.0, epochs, loss: 0.0, dev_f1: None };
        for epoch in 1..=epochs {
            let batches = examples.deal(&mut run.random);
            let (mut loss, mut tokens) = (0.0, 0);
            for (index, batch) in batches.iter().enumerate() {
                let passes = (epoch - 1) as f64 + (index as f64 + 0.5) / batches.len() as f64;
                let done = passes / epochs as f64;
                let rate = self.learning_rate * (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP));
                loss += run.step(batch, rate).map_err(backend)?;
                tokens += batch.iter().map(|example| example.targets.len()).sum::<usize>();
                if !loss.is_finite() {
                    return Err(Error::Diverged);
                }
                (progress.epoch, progress.loss) = (passes as f32, loss / tokens as f64);
                report(progress);
            }
            if dev.is_some() || epoch == epochs {
                let model = Network::new(Stored { weights: run.parameters.weights(), ..stored.clone() });
                let model = model.ok_or(Error::Diverged)?;
                progress.dev_f1 =
                    dev.map(|dev| model.evaluate(dev)).transpose()?.map(|scores| scores.overall.f1());
                let f1 = progress.dev_f1.unwrap_or_default();
                best = best.filter(|(best, _)| *best > f1).or(Some((f1, model)));
            }
            report(Progress { epoch: epoch as f32, ..progress });
        }
        Ok(best.expect("the last epoch gives a model").1)
    }
}

struct Run<'a> {
    stored: &'a Stored,
    examples: &'a Examples,
    parameters: Parameters,
    optimiser: Optimizer,
    random: ChaCha8Rng,
}

impl<'a> Run<'a> {
    fn new(stored: &'a Stored, examples: &'a Examples) -> Result<Self, TchError> {
        let config = &stored.config;
        let parameters = Parameters::new(stored);
        let optimiser =
            AdamW::default().wd(config.weight_decay).build(&parameters.store, config.learning_rate)?;
        Ok(Self { stored, examples, parameters, optimiser, random: ChaCha8Rng::seed_from_u64(!config.seed) })
    }

    /// Learns from one batch, and returns its summed loss.
    fn step(&mut self, examples: &[&Example], rate: f64) -> Result<f64, TchError> {
        let ids: Vec<_> =
            examples.iter().map(|example| self.examples.ids(example, &mut self.random)).collect();
        let batch = Batch::new(&ids);
        let pass =
            Pass::new(&self.stored.layers, &self.parameters, &batch, Mode::Training(&mut self.random))?;
        let emissions = pass.emissions();

        let transitions = &self.parameters.tensors[TRANSITIONS];
        let chain = Chain::new(&self.stored.tag_set, matrix(transitions).view());
        let size = self.stored.tag_set.size() + 1;
        let (mut by_transitions, mut by_emissions) = (Array2::zeros((size, size)), Vec::new());
        let (mut total, mut row, share) = (0.0, 0, (examples.len() as f32).recip());
        for Example { targets, .. } in examples {
            let (loss, slopes) =
                chain.loss(emissions.slice(s![row..row + targets.len(), ..]), targets, &mut by_transitions);
            by_emissions.extend(slopes.iter().map(|slope| slope * share));
            total += loss;
            row += targets.len();
        }
        let by_transitions: Vec<f32> = by_transitions.iter().map(|&slope| slope as f32 * share).collect();

        self.optimiser.zero_grad();
        propagate(transitions, &tensor(&by_transitions, &[size, size]))?;
        pass.backward(&by_emissions)?;
        self.optimiser.clip_grad_norm(MAX_GRADIENT_NORM);
        self.optimiser.set_lr(rate);
        self.optimiser.step();
        Ok(total)
    }
}
