//! One way to train every kind of model.

use std::path::PathBuf;
use std::sync::Arc;

use geo_core::{Corpus, Document, Lexicon, Model, Run, Stopping, Trainer};
use geo_embed::Vectors;
use geo_seq_models::{Device, Preset};

use crate::distillation::stopping;
use crate::models::Loaded;
use crate::{Arch, Error, Result, Weak};

/// Small steps keep more of what a fine-tuned network knew.
#[cfg(feature = "torch")]
const FINE_TUNING_RATE: f64 = 0.003;

/// How to train a model of any kind. What is not set takes the model's own default.
#[derive(Clone, Debug, Default)]
pub struct Training {
    /// The kind of model. `None` is that of `base`, or else the feature CRF.
    pub arch: Option<Arch>,
    /// Whether to start from its paper's settings instead of ours.
    pub paper: bool,
    /// A model to fine-tune.
    pub base: Option<PathBuf>,
    /// Whether that model may forget the types that the corpus lacks. If not, it first labels
    /// them in the corpus itself.
    pub forget_types: bool,
    /// The most passes over the corpus.
    pub epochs: Option<usize>,
    /// How the dev corpus is used.
    pub stopping: Option<Stopping>,
    /// A network's sentences in a step.
    pub batch_size: Option<usize>,
    /// The learning rate at its peak.
    pub learning_rate: Option<f64>,
    /// Whether a network also sees each pair of tokens.
    pub bigrams: bool,
    /// BERT's folder or name.
    pub bert: Option<PathBuf>,
    /// How many of BERT's lower layers stay as they are.
    pub frozen_layers: Option<usize>,
    /// The peak rate of the others.
    pub bert_learning_rate: Option<f64>,
    /// Words to add to the general dictionary.
    pub lexicon: Option<Lexicon>,
    /// Unlabelled text to pretrain vectors on.
    pub raw_text: Arc<Corpus>,
    /// Vectors to take instead.
    pub vectors: Option<Arc<Vectors>>,
    /// If given, the labels are taken for a dictionary's, which misses names.
    pub weak: Option<Weak>,
    /// The model leaves out entities that it finds less likely than this.
    pub min_confidence: Option<f32>,
    /// Whether a network's weights are rounded to 8 bits.
    pub int8: bool,
    /// Where a network trains.
    pub device: Device,
    /// Seeds all that training draws at random.
    pub seed: u64,
}

impl Training {
    /// The default training for `arch`.
    pub fn new(arch: Arch) -> Self {
        Self { arch: Some(arch), ..Self::default() }
    }

    pub(crate) fn preset_config(&self, preset: Preset) -> geo_seq_models::TrainConfig {
        if self.paper { preset.paper_config() } else { preset.config() }
    }

    pub(crate) fn load_base(&self) -> Result<Option<Loaded>> {
        let Some(path) = &self.base else { return Ok(None) };
        let base = Loaded::new(path)?;
        match self.arch.filter(|&arch| !base.is(arch)) {
            Some(arch) => Err(Error::OtherArch { path: path.clone(), arch }),
            None => Ok(Some(base)),
        }
    }

    /// Trains the model.
    ///
    /// # Errors
    /// As [`Trainer::train`], or if `base` cannot be loaded or is of another kind.
    pub fn run(&self, corpus: &Corpus, run: Run) -> Result<Box<dyn Model>> {
        if let Some(weak) = &self.weak {
            return weak.run(Self { weak: None, ..self.clone() }, corpus, run);
        }
        let Some(base) = self.load_base()? else {
            return match self.arch.unwrap_or(Arch::Crf) {
                Arch::Crf if self.paper => self.crf(geo_crf::TrainConfig::paper(), None, corpus, run),
                Arch::Crf => self.crf(geo_crf::TrainConfig::default(), None, corpus, run),
                Arch::Network(preset) => self.network(self.preset_config(preset), None, corpus, run),
            };
        };
        let taught = corpus.labels();
        let known = base.model().tag_set().labels().iter();
        let kept: Vec<_> = known.filter(|label| !self.forget_types && !taught.contains(label)).collect();
        let dev = run.dev.map(|dev| with_types(base.model(), &kept, dev)).transpose()?;
        let corpus = with_types(base.model(), &kept, corpus)?;
        let Run { report, stop, checkpoint, resume, .. } = run;
        let run =
            Run { dev: dev.as_ref(), report: report.map(|report| report as _), stop, checkpoint, resume };
        match &base {
            Loaded::Crf(crf) => self.crf(crf.config().clone(), Some(crf), &corpus, run),
            Loaded::Network(network) => self.network(network.config(), Some(network), &corpus, run),
        }
    }

    fn crf(
        &self,
        usual: geo_crf::TrainConfig,
        base: Option<&geo_crf::Crf>,
        corpus: &Corpus,
        run: Run,
    ) -> Result<Box<dyn Model>> {
        let config = geo_crf::TrainConfig {
            epochs: self.epochs,
            learning_rate: self.learning_rate.map_or(usual.learning_rate, |rate| rate as f32),
            stopping: stopping(corpus, self.stopping.unwrap_or(usual.stopping)),
            lexicon: self.lexicon.clone().or(usual.lexicon),
            min_confidence: self.min_confidence.unwrap_or(usual.min_confidence),
            seed: self.seed,
            ..usual
        };
        Ok(Box::new(config.train(corpus, base, run)?))
    }

    #[cfg(feature = "torch")]
    fn network_config(&self, usual: geo_seq_models::TrainConfig) -> geo_seq_models::TrainConfig {
        let mut config = geo_seq_models::TrainConfig {
            epochs: self.epochs.or(usual.epochs.filter(|_| self.base.is_none())),
            stopping: self.stopping.unwrap_or(usual.stopping),
            batch_size: self.batch_size.or(usual.batch_size),
            learning_rate: self.learning_rate.unwrap_or(if self.base.is_some() {
                usual.learning_rate.min(FINE_TUNING_RATE)
            } else {
                usual.learning_rate
            }),
            lexicon: self.lexicon.clone().unwrap_or(usual.lexicon),
            raw_text: self.raw_text.clone(),
            min_confidence: self.min_confidence.unwrap_or(usual.min_confidence),
            vectors: self.vectors.clone(),
            device: self.device,
            seed: self.seed,
            ..usual
        };
        config.bert.model.clone_from(&self.bert);
        config.bert.frozen = self.frozen_layers.map_or(config.bert.frozen, geo_seq_models::Frozen::Lowest);
        config.bert.learning_rate = self.bert_learning_rate.unwrap_or(config.bert.learning_rate);
        if self.bigrams {
            config.architecture.add_bigrams();
        }
        config
    }

    #[cfg(feature = "torch")]
    fn network(
        &self,
        usual: geo_seq_models::TrainConfig,
        base: Option<&geo_seq_models::Network>,
        corpus: &Corpus,
        run: Run,
    ) -> Result<Box<dyn Model>> {
        let mut config = self.network_config(usual);
        config.stopping = stopping(corpus, config.stopping);
        let network = config.train(corpus, base, run)?;
        crate::models::placed(if self.int8 { network.to_int8()? } else { network }, self.device)
    }

    #[cfg(not(feature = "torch"))]
    fn network(
        &self,
        _: geo_seq_models::TrainConfig,
        _: Option<&geo_seq_models::Network>,
        _: &Corpus,
        _: Run,
    ) -> Result<Box<dyn Model>> {
        Err(Error::NeedsTorch { what: "training a network".into() })
    }
}

/// `corpus`, with the entities of the `kept` types that `model` finds between its own.
fn with_types(model: &dyn Model, kept: &[&String], corpus: &Corpus) -> Result<Corpus> {
    if kept.is_empty() {
        return Ok(corpus.clone());
    }
    let merge = |(document, mut found): (&Document, Vec<geo_core::Annotation>)| {
        found.retain(|entity| kept.contains(&&entity.label));
        let mut merged = document.clone();
        merged.add_between(found)?;
        Ok(merged)
    };
    corpus.iter().zip(model.find_all(corpus)?).map(merge).collect()
}
