//! Every kind of model behind one name, one way to train and one way to load.

use std::path::Path;
use std::str::FromStr;

use geo_core::{Corpus, Model, Progress, Trainer};
use geo_crf::Crf;
use geo_seq_models::{Architecture, Network};

use crate::{Error, Result};

/// A kind of model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arch {
    /// The feature CRF.
    Crf,
    /// BiLSTM-CRF.
    BilstmCrf,
    /// The geohazard paper's multi-branch BiGRU-CRF.
    MultiBigruCrf,
}

impl Arch {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Crf, Self::BilstmCrf, Self::MultiBigruCrf];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crf => "crf",
            Self::BilstmCrf => "bilstm-crf",
            Self::MultiBigruCrf => "multi-bigru-crf",
        }
    }

    /// Its network, if it is one.
    pub fn network(self) -> Option<Architecture> {
        match self {
            Self::Crf => None,
            Self::BilstmCrf => Some(Architecture::bilstm()),
            Self::MultiBigruCrf => Some(Architecture::multi_branch_bigru()),
        }
    }
}

impl FromStr for Arch {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|arch| arch.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| Error::UnknownArch { name: name.to_owned() })
    }
}

/// How to train a model of any kind, with its own defaults for all else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Training {
    arch: Arch,
    /// Passes over the corpus, if not the default.
    pub epochs: Option<usize>,
    /// Seeds all that training draws at random.
    pub seed: u64,
}

impl Training {
    /// The default training for `arch`.
    ///
    /// # Errors
    /// If it is a network, and the feature `torch` is off.
    pub fn new(arch: Arch) -> Result<Self> {
        if arch.network().is_some() && !cfg!(feature = "torch") {
            return Err(Error::NeedsTorch { arch });
        }
        Ok(Self { arch, epochs: None, seed: 0 })
    }

    /// Trains the model.
    ///
    /// # Errors
    /// As [`Trainer::train`].
    pub fn run(
        &self,
        corpus: &Corpus,
        dev: Option<&Corpus>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Box<dyn Model>> {
        #[cfg(feature = "torch")]
        if let Some(architecture) = self.arch.network() {
            let defaults = geo_seq_models::TrainConfig::new(architecture);
            let config = geo_seq_models::TrainConfig { epochs: self.epochs, seed: self.seed, ..defaults };
            return Ok(Box::new(config.train(corpus, dev, report)?));
        }
        let defaults = geo_crf::TrainConfig::default();
        let config = geo_crf::TrainConfig {
            epochs: self.epochs.unwrap_or(defaults.epochs),
            seed: self.seed,
            ..defaults
        };
        Ok(Box::new(config.train(corpus, dev, report)?))
    }
}

/// Loads a model of any kind.
///
/// # Errors
/// If the file is missing, damaged or no model.
pub fn load_model(path: impl AsRef<Path>) -> Result<Box<dyn Model>> {
    match Crf::load(&path) {
        Err(geo_core::Error::WrongKind { .. }) => Ok(Box::new(Network::load(path)?)),
        crf => Ok(Box::new(crf?)),
    }
}
