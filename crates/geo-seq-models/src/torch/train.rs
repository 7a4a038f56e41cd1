use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use geo_core::{
    Annotation, Corpus, Course, Document, Error, Material, Progress, Result, Run, Sentence, Tagger,
    Tokenizer, Trainer, Words,
};
use geo_crf::{Chain, Decoder, Emitter};
use ndarray::{Array2, s};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tch::TchError;

use super::device::AllThreads;
use super::examples::{Example, Examples};
use super::forward::{Pass, propagate};
use super::optimiser::{Descent, Moments};
use super::transformer::Dropout;
use super::{Engine, backend, device, matrix, tensor, values};
use crate::batch::Batch;
use crate::layers::{TRANSITIONS, Weights};
use crate::stored::Stored;
use crate::{Frozen, Network, TrainConfig};

/// What a checkpoint holds besides the course. Random draws need no state: each step seeds its own.
#[derive(Serialize, Deserialize)]
struct State<'a> {
    start: Cow<'a, Stored>,
    weights: Weights,
    moments: Moments,
    /// The batches of the epoch under way that are over.
    batches: usize,
}

impl TrainConfig {
    fn check(&self) -> Result<()> {
        let is_rate = |rate: f64| rate > 0.0 && rate.is_finite();
        Error::require(self.batch_size != Some(0), "batch_size", "at least 1")?;
        Error::require(is_rate(self.learning_rate), "learning_rate", "above 0")?;
        Error::require(is_rate(self.bert.learning_rate), "bert.learning_rate", "above 0")?;
        Error::require((0.0..1.0).contains(&self.bert.warm_up), "bert.warm_up", "from 0 to below 1")?;
        Error::require(self.max_gradient_norm > 0.0, "max_gradient_norm", "above 0")?;
        Error::require(self.weight_decay >= 0.0, "weight_decay", "zero or more")?;
        Error::require((0.0..=1.0).contains(&self.name_swaps), "name_swaps", "from 0 to 1")?;
        Error::require((0.0..f64::INFINITY).contains(&self.token_dropout), "token_dropout", "zero or more")?;
        Error::require((0.0..f64::INFINITY).contains(&self.word_dropout), "word_dropout", "zero or more")?;
        device::open(self.device).map(drop)
    }

    /// Enough for training to see a budget of tokens, within a range.
    fn default_epochs(&self, corpus: &Corpus) -> usize {
        let has_bert = self.architecture.has_bert();
        let (budget, least, most) = match self.bert.frozen {
            Frozen::All if has_bert => (2_000_000, 4, 15),
            _ if has_bert => (150_000, 3, 12),
            _ => (3_000_000, 6, 25),
        };
        let tokens = corpus.iter().flat_map(|document| Words.sentences(document));
        (budget / tokens.map(|sentence| sentence.tokens.len()).sum::<usize>().max(1)).clamp(least, most)
    }

    fn random(&self, epoch: usize, step: usize) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(!self.seed);
        random.set_stream((epoch as u64) << 32 | step as u64);
        random
    }
}

impl Trainer for TrainConfig {
    type Model = Network;

    fn train(&self, corpus: &Corpus, base: Option<&Network>, mut run: Run) -> Result<Network> {
        self.check()?;
        let material = Material::new(corpus, run.dev, self.stopping, self.seed);
        let epochs = self.epochs.unwrap_or_else(|| self.default_epochs(corpus));
        let settings = (self, self.raw_text.len(), base.map(|base| &base.stored.weights[TRANSITIONS]));
        let mut course = Course::new(epochs, self.stopping, &material, &settings)?;
        let (mut stored, saved) = match (course.resume(&run)?, base) {
            (Some(State { start, weights, moments, batches }), _) => {
                (start.into_owned(), Some((weights, moments, batches)))
            }
            (None, Some(base)) => (Stored::clone(&base.stored).grown(&material, self)?, None),
            (None, None) => (Stored::untrained(&material, self)?, None),
        };
        let weights = self.descend(&stored, saved, &material, &mut course, &mut run)?;
        stored.weights.extend(course.into_best().unwrap_or(weights));
        Network::new(stored).ok_or(Error::Diverged)
    }
}

impl TrainConfig {
    /// Goes through the epochs, and returns the latest weights.
    fn descend(
        &self,
        stored: &Stored,
        saved: Option<(Weights, Moments, usize)>,
        material: &Material,
        course: &mut Course<Weights>,
        run: &mut Run,
    ) -> Result<Weights> {
        let (mut engine, examples) =
            (Engine::for_training(stored, self.device)?, Examples::new(material, stored));

        let (mut next, mut moments) = (0, None);
        if let Some((weights, saved, batches)) = saved {
            engine.set_weights(&weights).map_err(backend)?;
            (next, moments) = (batches, Some(saved));
        }
        let mut descent = Descent::new(&engine, self, moments).map_err(backend)?;
        while course.done < course.epochs {
            let (epoch, epochs) = (course.done, course.epochs);
            let batches = examples.deal(course.is_closing(), &mut self.random(epoch, 0));
            let (mut loss, mut tokens) = (0.0, 0);
            for (index, batch) in batches.iter().enumerate().skip(std::mem::take(&mut next)) {
                let state = || State {
                    start: Cow::Borrowed(stored),
                    weights: engine.learnt_weights(),
                    moments: descent.moments(),
                    batches: index,
                };
                if course.pause(run, state)? {
                    return if epoch + index == 0 {
                        Err(Error::Stopped)
                    } else {
                        Ok(engine.learnt_weights())
                    };
                }
                let random = &mut self.random(epoch, index + 1);
                let batch: Vec<Example> = batch.iter().map(|&index| examples.draw(index, random)).collect();
                let passes = epoch as f64 + (index as f64 + 0.5) / batches.len() as f64;
                loss += self.gradients(&engine, stored, &batch, random).map_err(backend)?;
                tokens += batch.iter().map(|example| example.targets.len()).sum::<usize>();
                if !(loss + descent.step(passes / epochs as f64).map_err(backend)?).is_finite() {
                    return Err(Error::Diverged);
                }
                run.tell(Progress { epoch: passes as f32, epochs, loss: loss / tokens as f64, dev_f1: None });
            }
            let dev_f1 = course.dev(material).map(|dev| score(&mut engine, stored, dev)).transpose()?;
            run.tell(Progress { epoch: (epoch + 1) as f32, epochs, loss: loss / tokens as f64, dev_f1 });
            if let Some(best) = course.end_epoch(dev_f1, || engine.learnt_weights()) {
                engine.set_weights(best).map_err(backend)?;
            }
        }
        Ok(engine.learnt_weights())
    }

    /// Adds one batch's gradients to the weights', and returns its summed loss.
    fn gradients(
        &self,
        engine: &Engine,
        stored: &Stored,
        examples: &[Example],
        random: &mut ChaCha8Rng,
    ) -> Result<f64, TchError> {
        let _threads = engine.runs_bert().then(AllThreads::new);
        let batch = Batch::new(
            &examples.iter().map(|example| &example.encoded).collect::<Vec<_>>(),
            &stored.inputs.fields,
        );
        let pass = Pass::new(engine, &batch, Dropout(Some(random)))?;
        let (emissions, transitions) = (pass.emissions()?, &engine.tensors[TRANSITIONS]);
        let (chain, size) =
            (Chain::new(&stored.tag_set, matrix(transitions).view()), stored.tag_set.size() + 1);

        let ends = examples.iter().scan(0, |end, example| {
            *end += example.targets.len();
            Some((*end, &example.targets))
        });
        let losses = ends.collect::<Vec<_>>().into_par_iter().map(|(end, targets)| {
            let mut by_transitions = Array2::zeros((size, size));
            (
                chain.loss(emissions.slice(s![end - targets.len()..end, ..]), targets, &mut by_transitions),
                by_transitions,
            )
        });
        let (mut total, mut by_emissions, mut by_transitions) =
            (0.0, Vec::new(), Array2::zeros((size, size)));
        let share = (examples.len() as f32).recip();
        for ((loss, slopes), steps) in losses.collect::<Vec<_>>() {
            total += loss;
            by_emissions.extend(slopes.iter().map(|slope| slope * share));
            by_transitions += &steps;
        }
        let by_transitions: Vec<f32> =
            by_transitions.iter().map(|&slope: &f64| slope as f32 * share).collect();
        propagate(transitions, &tensor(&by_transitions, &[size, size]))?;
        pass.backward(&by_emissions)?;
        Ok(total)
    }
}

/// The network as training has it, which spares dev sentences the frozen layers too.
struct Unfinished<'a> {
    stored: &'a Stored,
    engine: Mutex<&'a mut Engine>,
    decoder: Decoder,
}

impl Emitter for Unfinished<'_> {
    fn emissions(&self, sentences: &[&Sentence]) -> Result<Array2<f32>> {
        self.engine.lock().unwrap_or_else(PoisonError::into_inner).emissions(&self.stored.batch(sentences))
    }

    fn is_shared(&self) -> bool {
        false
    }
}

impl Tagger for Unfinished<'_> {
    fn find(&self, document: &Document) -> Result<Vec<Annotation>> {
        Ok(self.find_all(std::slice::from_ref(document))?.remove(0))
    }

    fn find_all(&self, documents: &[Document]) -> Result<Vec<Vec<Annotation>>> {
        self.decoder.find_all(self, documents)
    }
}

fn score(engine: &mut Engine, stored: &Stored, dev: &Corpus) -> Result<f64> {
    let decoder = stored.decoder(&values(&engine.tensors[TRANSITIONS])).ok_or(Error::Diverged)?;
    Ok(Unfinished { stored, engine: Mutex::new(engine), decoder }.evaluate(dev)?.overall.f1())
}
