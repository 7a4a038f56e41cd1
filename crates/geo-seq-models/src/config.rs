use std::path::PathBuf;
use std::sync::Arc;

use geo_core::{Corpus, Lexicon, Scheme, Stopping};

use geo_embed::Vectors;
use serde::{Deserialize, Serialize};

use crate::{Architecture, Preset};

/// Where libtorch computes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// The processor.
    #[default]
    Cpu,
    /// The first NVIDIA GPU.
    Cuda,
}

/// How gradients become steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Optimiser {
    /// Adam, with decoupled weight decay.
    Adam,
    /// Stochastic gradient descent, with a momentum of 0.9.
    Sgd,
}

/// How the learning rate changes over a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Schedule {
    /// It rises at the start, and falls to zero by the end.
    Linear,
    /// It does not.
    Constant,
}

/// Some of BERT's layers, with its embeddings if there are any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Frozen {
    /// All of them.
    All,
    /// The lower half.
    Half,
    /// This many, from the lowest.
    Lowest(usize),
}

/// Which BERT to start from, and how to train it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BertTuning {
    /// A folder, or a name on the Hugging Face hub. `None` takes `google-bert/bert-base-chinese`
    /// or `google-bert/bert-base-cased`, by the corpus's language.
    #[serde(skip)]
    pub model: Option<PathBuf>,
    /// The layers that stay as they are, and so are computed only once for each sentence.
    pub frozen: Frozen,
    /// The peak rate of the other layers.
    pub learning_rate: f64,
    /// The share of the steps over which that rate rises.
    pub warm_up: f64,
}

/// Settings for training a [`Network`](crate::Network) and, with the feature `torch`, its
/// [`Trainer`](geo_core::Trainer). Start from a [`Preset`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TrainConfig {
    /// The network to train.
    pub architecture: Architecture,
    /// The tags that it works in.
    pub scheme: Scheme,
    /// The most passes over the corpus. `None` takes more for a small corpus than for a large one.
    pub epochs: Option<usize>,
    /// How the dev corpus is used.
    pub stopping: Stopping,
    /// Sentences in a step. `None` takes 16, or 8 with BERT, and fewer for a tiny corpus.
    pub batch_size: Option<usize>,
    /// How gradients become steps.
    pub optimiser: Optimiser,
    /// The rate at its peak.
    pub learning_rate: f64,
    /// How the rate changes.
    pub schedule: Schedule,
    /// How fast weights shrink, as a multiple of the learning rate.
    pub weight_decay: f64,
    /// A longer gradient is clipped to this length.
    pub max_gradient_norm: f64,
    /// The network leaves out entities that it finds less likely than this.
    pub min_confidence: f32,
    /// A token seen `n` times is hidden with probability `a / (a + n)` for this `a`, so
    /// that the network learns what to make of unknown ones.
    pub token_dropout: f64,
    /// The same for words, bigrams and all else that is looked up.
    pub word_dropout: f64,
    /// What the corpus has less often than this gets no vector of its own. Above 1, a bigram
    /// needs twice as many.
    #[serde(default)]
    pub min_count: usize,
    /// The chance, in each epoch, that a name is swapped for another of its type.
    pub name_swaps: f64,
    /// For networks with BERT.
    pub bert: BertTuning,
    /// The words to look for.
    pub lexicon: Lexicon,
    /// Unlabelled text, on which vectors are pretrained and words are counted.
    #[serde(skip)]
    pub raw_text: Arc<Corpus>,
    /// Vectors of words and characters, to take instead of pretraining any.
    #[serde(skip)]
    pub vectors: Option<Arc<Vectors>>,
    /// Where to train.
    #[serde(skip)]
    pub device: Device,
    /// Seeds the first weights, the dev split, the order of sentences and the dropout.
    pub seed: u64,
}

impl Default for TrainConfig {
    fn default() -> Self {
        Preset::SoftLexicon.config()
    }
}
