use std::path::Path;

use ndarray::Array2;

use crate::{Corpus, Document, Result, Span, TagSet, Tagger};

/// Anything that learns a [`Model`] from labelled documents.
pub trait Trainer {
    /// What it learns.
    type Model: Model;

    /// Learns from `corpus`. Given `dev`, it returns the state that scored best there.
    ///
    /// # Errors
    /// If there is nothing to learn from, a setting is out of range, or training fails.
    fn train(
        &self,
        corpus: &Corpus,
        dev: Option<&Corpus>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Self::Model>;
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

/// Where training stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// Passes over the corpus so far, which is a fraction in the middle of one.
    pub epoch: f32,
    /// The most passes that there will be.
    pub epochs: usize,
    /// The mean loss for a token.
    pub loss: f64,
    /// The latest F1 on the dev corpus, in percent.
    pub dev_f1: Option<f64>,
}
