//! Training, on the current `rayon` pool.

mod cooccurrence;
mod glove;

mod targets;
mod word2vec;

use geo_core::Progress;

use crate::files::MAX_DIMENSIONS;
use crate::text::Ranked;
use crate::{Ngrams, Result, Text, Vectors};

/// A way to learn vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Algorithm {
    /// word2vec's skip-gram (Mikolov et al., 2013), which the paper uses.
    #[default]
    SkipGram,
    /// word2vec's continuous bag of words.
    Cbow,
    /// Skip-gram on words and their n-grams (Bojanowski et al., 2017).
    FastText,
    /// Fits the logarithms of co-occurrence counts (Pennington et al., 2014).
    Glove,
}

/// How word2vec and fastText tell the right word from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// Against this many random words.
    NegativeSampling(usize),
    /// By the branches of a Huffman tree.
    HierarchicalSoftmax,
}

/// Settings for [`Vectors::train`].
#[derive(Clone, Debug, PartialEq)]
pub struct TrainConfig {
    /// The algorithm.
    pub algorithm: Algorithm,
    /// The length of a vector.
    pub dimensions: usize,
    /// How many words to each side count as context.
    pub window: usize,
    /// Rarer words are left out.
    pub min_count: u64,
    /// Passes over the text. `None` takes 5, or up to 50 over a text so small that 5 would leave
    /// all vectors alike; and 15 over GloVe's counts.
    pub epochs: Option<usize>,
    /// The first learning rate.
    pub learning_rate: f32,
    /// Not for GloVe.
    pub loss: Loss,
    /// Words above this share of the text are thinned out; 0 keeps all. `None` takes 1e-4, but
    /// never less than 100 occurrences. Not for GloVe.
    pub subsample: Option<f64>,
    /// For fastText.
    pub ngrams: Ngrams,
    /// For GloVe: the count from which a pair has its full weight.
    pub x_max: f32,
    /// For GloVe: the bytes that its counts may take before they go to a temporary file.
    pub memory_limit: usize,
    /// With one thread, the same seed gives the same vectors.
    pub seed: u64,
}

impl TrainConfig {
    /// The usual settings of an algorithm.
    pub fn new(algorithm: Algorithm) -> Self {
        Self {
            algorithm,
            dimensions: 100,
            window: if algorithm == Algorithm::Glove { 10 } else { 5 },
            min_count: 5,
            epochs: None,
            learning_rate: if algorithm == Algorithm::FastText { 0.04 } else { 0.05 },
            loss: Loss::NegativeSampling(5),
            subsample: None,
            ngrams: Ngrams::default(),
            x_max: 10.0,
            memory_limit: 1 << 30,
            seed: 0,
        }
    }

    /// Checks the settings, as training does before it starts.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn check(&self) -> Result<()> {
        use geo_core::Error;
        Error::require((1..=MAX_DIMENSIONS).contains(&self.dimensions), "dimensions", "from 1 to 65,536")?;
        Error::require((1..=1000).contains(&self.window), "window", "from 1 to 1,000")?;
        Error::require(
            self.epochs.is_none_or(|epochs| (1..=1_000_000).contains(&epochs)),
            "epochs",
            "from 1 to 1,000,000",
        )?;
        Error::require(self.learning_rate > 0.0, "learning_rate", "above 0")?;
        Error::require(
            !matches!(self.loss, Loss::NegativeSampling(0 | 1001..)),
            "negatives",
            "from 1 to 1,000",
        )?;
        Error::require(
            self.subsample.is_none_or(|share| (0.0..1.0).contains(&share)),
            "subsample",
            "from 0 to below 1",
        )?;
        Error::require(
            self.ngrams.is_sound(),
            "ngrams",
            "from 1 to 64 characters, the shortest first, with a bucket or more",
        )?;
        Ok(Error::require(self.x_max > 0.0, "x_max", "above 0")?)
    }
}

impl Default for TrainConfig {
    fn default() -> Self {
        Self::new(Algorithm::default())
    }
}

impl Vectors {
    /// Learns a vector for each word that is common enough. Any thread may call `report`.
    ///
    /// # Errors
    /// If a setting is out of range, there is too little text, or training diverges.
    pub fn train(text: &Text, config: &TrainConfig, report: &(dyn Fn(Progress) + Sync)) -> Result<Self> {
        config.check()?;
        let text = Ranked::new(text, config.min_count)?;
        let (matrix, subwords) = match config.algorithm {
            Algorithm::Glove => (glove::train(&text, config, report)?, None),
            _ => word2vec::train(&text, config, report)?,
        };
        Self::assemble(text.words, matrix, subwords).map_err(|_| geo_core::Error::Diverged.into())
    }
}
