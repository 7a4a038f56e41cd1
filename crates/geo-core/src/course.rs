//! What every trainer does around its steps: the dev split, early stopping and checkpoints.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::{Corpus, Document, Error, Format, Result, Run};

/// Fewer sentences than this cannot spare any.
const LEAST_TO_SPLIT: usize = 40;
/// A tenth is held out, but about this many sentences are enough.
const ENOUGH_HELD_OUT: usize = 400;
/// As the rate falls, the best epoch is often the very last, so a short close is never cut.
const CLOSING_PATIENCE: usize = 15;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(300);

const CHECKPOINT: Format =
    Format { magic: b"geokg run\0\0\0", version: 1, kind: "checkpoint", remedy: "start the run afresh" };

/// How a run uses its dev corpus.
///
/// It scores dev after each epoch. If the score stalls, it goes back to the best epoch and skips
/// to the closing ones, whose small steps often gain again. With a given dev corpus, a second stall
/// ends the run, and the best epoch of all is kept. Sentences that the run held out itself join
/// the corpus for the closing epochs instead, and the last is kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stopping {
    /// Whether to hold out a tenth of the corpus if no dev corpus is given.
    pub hold_out: bool,
    /// The score has stalled after this share of the epochs without a gain, and three at least.
    pub patience: f32,
    /// The share of the epochs that close a run. With none, held-out sentences stay out, and the
    /// best epoch is kept.
    pub closing: f32,
}

impl Default for Stopping {
    fn default() -> Self {
        Self { hold_out: true, patience: 0.3, closing: 0.5 }
    }
}

/// A corpus, divided for one run.
#[derive(Debug)]
pub struct Material<'a> {
    /// What every epoch learns from.
    pub learnt: Cow<'a, Corpus>,
    /// What only the closing epochs learn from.
    pub held_out: Corpus,
    given: Option<&'a Corpus>,
}

impl<'a> Material<'a> {
    /// Holds out a part of `corpus` if `stopping` asks for it and there is no `dev`.
    pub fn new(corpus: &'a Corpus, dev: Option<&'a Corpus>, stopping: Stopping, seed: u64) -> Self {
        let sentences: usize = corpus.iter().map(|document| document.sentences().len()).sum();
        if dev.is_none() && stopping.hold_out && sentences >= LEAST_TO_SPLIT {
            let (learnt, held_out) = corpus.fold(0, (sentences / ENOUGH_HELD_OUT).max(10), seed);
            if !held_out.labels().is_empty() && 4 * held_out.len() < learnt.len() {
                return Self { learnt: Cow::Owned(learnt), held_out, given: None };
            }
        }
        Self { learnt: Cow::Borrowed(corpus), held_out: Corpus::default(), given: dev }
    }

    /// What is learnt from, then what is held out.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.learnt.iter().chain(self.held_out.iter())
    }

    /// The entity types of both, sorted.
    pub fn labels(&self) -> Vec<String> {
        let labels: BTreeSet<_> = self.learnt.labels().into_iter().chain(self.held_out.labels()).collect();
        labels.into_iter().collect()
    }

    fn dev(&self) -> Option<&Corpus> {
        self.given.or(Some(&self.held_out).filter(|held_out| !held_out.is_empty()))
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Best<W> {
    f1: f64,
    epoch: usize,
    weights: W,
}

/// A run's way through its epochs, with the best of its weights `W` so far.
#[derive(Debug, Serialize, Deserialize)]
pub struct Course<W> {
    /// The epochs that are over.
    pub done: usize,
    /// All the epochs.
    pub epochs: usize,
    closing_from: usize,
    patience: usize,
    holds_out: bool,
    best: Option<Best<W>>,
    /// A hash of the corpus and the settings, which a resumed run must share.
    identity: u64,
    #[serde(skip, default = "Instant::now")]
    saved: Instant,
}

impl<W: Serialize + DeserializeOwned> Course<W> {
    /// The start of a run with the given `settings`.
    ///
    /// # Errors
    /// If there are no epochs, or a share in `stopping` is out of range.
    pub fn new(
        epochs: usize,
        stopping: Stopping,
        material: &Material,
        settings: &impl Serialize,
    ) -> Result<Self> {
        Error::require(epochs > 0, "epochs", "at least 1")?;
        Error::require((0.0..1.0).contains(&stopping.closing), "closing", "from 0 to below 1")?;
        Error::require(stopping.patience >= 0.0, "patience", "zero or more")?;
        let mut identity = Xxh3::new();
        identity.update(&rmp_serde::to_vec(settings).unwrap_or_default());
        for document in material.documents().chain(material.given.into_iter().flat_map(|dev| dev.iter())) {
            identity.update(
                format!("{:?}", (document.text(), document.annotations(), document.unknown())).as_bytes(),
            );
        }
        let share = |share: f32| (share * epochs as f32).round() as usize;
        Ok(Self {
            done: 0,
            epochs,
            closing_from: epochs - share(stopping.closing).min(epochs),
            patience: share(stopping.patience).max(3),
            holds_out: !material.held_out.is_empty(),
            best: None,
            identity: identity.digest(),
            saved: Instant::now(),
        })
    }

    /// Whether the epoch under way learns from the held-out sentences too.
    pub fn is_closing(&self) -> bool {
        self.done >= self.closing_from
    }

    /// What to score when the epoch under way ends, if anything.
    pub fn dev<'a>(&self, material: &'a Material) -> Option<&'a Corpus> {
        material.dev().filter(|_| !(self.holds_out && self.is_closing()))
    }

    /// Ends an epoch with its dev score. If that has stalled, gives the weights to go on from.
    pub fn end_epoch(&mut self, f1: Option<f64>, weights: impl FnOnce() -> W) -> Option<&W> {
        if self.holds_out && self.is_closing() {
            self.best = None;
        }
        self.done += 1;
        if let Some(f1) = f1.filter(|&f1| self.best.as_ref().is_none_or(|best| f1 >= best.f1)) {
            // Of equal epochs the later is kept, but it is no gain. Nor has a run stalled that
            // is yet to find anything.
            let equal = self.best.as_ref().filter(|best| best.f1 == f1 && f1 > 0.0);
            self.best =
                Some(Best { f1, epoch: equal.map_or(self.done, |best| best.epoch), weights: weights() });
        }
        let best = self.best.as_ref()?;
        let closing = self.is_closing();
        let (since, patience) = if closing {
            (best.epoch.max(self.closing_from), self.patience.max(CLOSING_PATIENCE))
        } else {
            (best.epoch, self.patience)
        };
        (self.done - since >= patience).then(|| {
            self.done = if closing { self.epochs } else { self.closing_from };
            &best.weights
        })
    }

    /// The weights to keep, unless those are the latest.
    pub fn into_best(self) -> Option<W> {
        self.best.map(|best| best.weights)
    }

    /// If `run` resumes, goes to where its checkpoint was, and gives the trainer's state there.
    ///
    /// # Errors
    /// If the checkpoint cannot be read, or is from another run.
    pub fn resume<S: DeserializeOwned>(&mut self, run: &Run) -> Result<Option<S>> {
        let Some(path) = run.checkpoint.filter(|_| run.resume) else { return Ok(None) };
        let (identity, ..): (u64, serde::de::IgnoredAny) = CHECKPOINT.load(path)?;
        if identity != self.identity {
            return Err(Error::OtherRun { path: path.into() });
        }
        let (_, (course, state)): (u64, _) = CHECKPOINT.load(path)?;
        *self = course;
        Ok(Some(state))
    }

    /// Saves a checkpoint if one is due, and says whether `run` has been told to stop.
    ///
    /// # Errors
    /// If the checkpoint cannot be written.
    pub fn pause<S: Serialize>(&mut self, run: &Run, state: impl FnOnce() -> S) -> Result<bool> {
        let stopped = run.is_stopped();
        if let Some(path) = run.checkpoint.filter(|_| stopped || self.saved.elapsed() > CHECKPOINT_INTERVAL) {
            CHECKPOINT.save(path, &(self.identity, (&*self, state())))?;
            self.saved = Instant::now();
        }
        Ok(stopped)
    }
}
