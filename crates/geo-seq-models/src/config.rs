use geo_core::Scheme;
use serde::{Deserialize, Serialize};

use crate::Architecture;

/// Settings for training a [`Network`](crate::Network) and, with the feature `torch`, its
/// [`Trainer`](geo_core::Trainer).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainConfig {
    /// The network to train.
    pub architecture: Architecture,
    /// The tags that it works in.
    pub scheme: Scheme,
    /// Passes over the corpus. `None` takes 25 for a small corpus, down to 6 for a large one.
    pub epochs: Option<usize>,
    /// The most sentences in a step.
    pub batch_size: usize,
    /// Adam's rate at its peak. It rises to that at the start, and falls to zero by the end.
    pub learning_rate: f64,
    /// How fast weights shrink, as a multiple of the learning rate.
    pub weight_decay: f64,
    /// A token seen `n` times is hidden with probability `a / (a + n)` for this `a`, so that the
    /// network learns what to make of unknown ones.
    pub token_dropout: f64,
    /// Seeds the first weights, the order of sentences and the dropout.
    pub seed: u64,
}

impl TrainConfig {
    /// The default settings for an architecture.
    pub fn new(architecture: Architecture) -> Self {
        // Stacked layers need smaller steps, and more decay to make up for them.
        let stacked = architecture.depths.iter().any(|&depth| depth > 1);
        let (learning_rate, weight_decay) = if stacked { (0.005, 0.3) } else { (0.01, 0.1) };
        Self {
            architecture,
            scheme: Scheme::Bioes,
            epochs: None,
            batch_size: 16,
            learning_rate,
            weight_decay,
            token_dropout: 0.5,
            seed: 0,
        }
    }
}

impl Default for TrainConfig {
    fn default() -> Self {
        Self::new(Architecture::multi_branch_bigru())
    }
}
