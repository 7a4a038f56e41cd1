use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use ndarray::Array2;

use crate::{Annotation, Corpus, Document, Result, Span, TagSet, Tagger};

/// Anything that learns a [`Model`] from labelled documents.
pub trait Trainer {
    /// What it learns.
    type Model: Model;

    /// Learns from `corpus`, starting from `base` if there is one. The model then has the types
    /// and the vocabulary of both.
    ///
    /// # Errors
    /// If there is nothing to learn from, a setting is out of range, or training fails.
    fn train(&self, corpus: &Corpus, base: Option<&Self::Model>, run: Run) -> Result<Self::Model>;
}

/// How one run of a [`Trainer`] is watched, stopped and taken up again.
#[derive(Default)]
pub struct Run<'a> {
    /// Labelled documents on which to choose the best epoch; see [`Stopping`](crate::Stopping).
    pub dev: Option<&'a Corpus>,
    /// Is told after each step.
    pub report: Option<&'a mut dyn FnMut(Progress)>,
    /// Once it is set, training ends with the best model so far.
    pub stop: Option<&'a AtomicBool>,
    /// Where the run saves its state every few minutes, and when it is stopped.
    pub checkpoint: Option<&'a Path>,
    /// Whether to go on from that state.
    pub resume: bool,
}

impl Run<'_> {
    /// Passes `progress` on to whoever watches.
    pub fn tell(&mut self, progress: Progress) {
        if let Some(report) = &mut self.report {
            report(progress);
        }
    }

    /// Whether it has been told to stop.
    pub fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
    }
}

/// A learnt [`Tagger`], which knows how sure it is and can be saved.
pub trait Model: Tagger {
    /// The tags that it chooses among.
    fn tag_set(&self) -> &TagSet;

    /// The probability of each tag at each token of `document`.
    ///
    /// # Errors
    /// If the backend fails.
    fn marginals(&self, document: &Document) -> Result<Marginals>;

    /// For each sentence of `document`, its `count` likeliest readings, the best first.
    ///
    /// # Errors
    /// If the backend fails.
    fn n_best(&self, document: &Document, count: usize) -> Result<Vec<Vec<Reading>>>;

    /// Writes one file that holds all that the model needs.
    ///
    /// # Errors
    /// If the file cannot be written.
    fn save(&self, path: &Path) -> Result<()>;
}

/// A model's belief about each token of a document.
#[derive(Clone, Debug)]
pub struct Marginals {
    /// The tokens, in order.
    pub tokens: Vec<Span>,
    /// A row for each token and a column for each tag of [`Model::tag_set`]. Rows sum to 1.
    pub probabilities: Array2<f32>,
}

/// One way to label a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The probability that the sentence has just these entities.
    pub probability: f64,
    /// The entities, each with its own probability over all readings.
    pub entities: Vec<Annotation>,
}

/// Where training stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// Passes over the corpus so far, which is a fraction in the middle of one.
    pub epoch: f32,
    /// The most passes that there will be.
    pub epochs: usize,
    /// The mean loss for a token.
    pub loss: f64,
    /// The F1 on the dev corpus in percent, if it has just been measured.
    pub dev_f1: Option<f64>,
}
