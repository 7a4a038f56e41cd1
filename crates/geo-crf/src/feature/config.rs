use std::sync::Arc;

use geo_core::{Lexicon, Scheme, Stopping};
use serde::{Deserialize, Serialize};

use super::Features;

/// Settings for training a [`Crf`](crate::Crf), and its [`Trainer`](geo_core::Trainer).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TrainConfig {
    /// The first rate, which falls to zero over the run.
    pub learning_rate: f32,
    /// The model leaves out entities that it finds less likely than this.
    pub min_confidence: f32,
    /// The most passes over the corpus. `None` takes 40 for a small corpus, down to 10 for a large one.
    pub epochs: Option<usize>,
    /// How the dev corpus is used.
    pub stopping: Stopping,
    /// The tags that the model works in. `None` takes BIOES for up to 12 types, and for more BIO,
    /// which then scores as well in a third of the time.
    pub scheme: Option<Scheme>,
    /// The words to look for, or `None` to look at tokens alone.
    pub lexicon: Option<Lexicon>,
    /// Further attributes.
    #[serde(skip)]
    pub features: Option<Arc<dyn Features>>,
    /// An attribute seen this often gets a weight for every tag, and so can count against one.
    /// A rarer one gets weights only for the tags that it was seen with.
    pub frequent: usize,
    /// This share of the attributes is hidden in each step. The
    /// weak attributes then learn to work without the strong ones, as they must on unseen names.
    pub dropout: f32,
    /// Seeds the dev split, the order of sentences and the dropout.
    pub seed: u64,
}

impl TrainConfig {
    /// The papers' baseline: maximum likelihood over the tokens around each one, and no more.
    pub fn paper() -> Self {
        Self {
            min_confidence: 0.0,
            scheme: Some(Scheme::Bio),
            lexicon: None,
            dropout: 0.0,
            ..Self::default()
        }
    }
}

impl Default for TrainConfig {
    fn default() -> Self {
        Self {
            learning_rate: 0.1,
            min_confidence: 0.5,
            epochs: None,
            stopping: Stopping::default(),
            scheme: None,
            lexicon: Some(Lexicon::default()),
            features: None,
            frequent: 5,
            dropout: 0.5,
            seed: 0,
        }
    }
}
