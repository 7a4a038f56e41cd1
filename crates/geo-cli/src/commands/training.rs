//! What the commands that train share.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use geo_core::{Corpus, Lexicon, Stopping};
use geo_corpus::{Finding, Prose, Reader, shared_sentences};
use geo_pipeline::{Arch, Training, Weak};

use super::options::DeviceOption;
use crate::input::Files;
use crate::progress::note;

pub fn arch_parser() -> impl TypedValueParser<Value = Arch> {
    PossibleValuesParser::new(Arch::all().map(Arch::name)).try_map(|name| name.parse())
}

pub fn counting_from(least: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=1_000_000)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Training")]
pub struct TrainingOptions {
    /// The most passes over the corpus [default: by the model and the size of the corpus]
    #[arg(long, value_name = "N", value_parser = counting_from(1))]
    epochs: Option<usize>,
    /// Take the sizes and settings of the model's paper instead of ours
    #[arg(long)]
    paper: bool,
    /// The labels are a dictionary's: learn the names that it misses too
    #[arg(long)]
    weak: bool,
    /// How often a weakly trained model relabels its corpus and is trained anew
    #[arg(long, value_name = "N", default_value_t = Weak::default().rounds, requires = "weak", value_parser = counting_from(0).range(0..=20))]
    rounds: usize,
    /// Keep the dev split out of training to the end, and keep its best epoch
    #[arg(long)]
    keep_dev_out: bool,
    /// Words to add to the general dictionary, each with an optional count and class
    #[arg(long, value_name = "FILE")]
    lexicon: Vec<PathBuf>,
    /// Unlabelled text to pretrain vectors on
    #[arg(long, value_name = "INPUT")]
    raw: Vec<PathBuf>,
    /// Vectors of words and characters, to take instead of pretraining them
    #[arg(long, value_name = "FILE")]
    vectors: Option<PathBuf>,
    /// Let a network see each pair of neighbouring tokens too
    #[arg(long)]
    bigrams: bool,
    /// BERT's folder, or its name on the Hugging Face hub [default: by the corpus's language]
    #[arg(long, value_name = "MODEL")]
    bert: Option<PathBuf>,
    /// How many of BERT's lower layers stay as they are [default: all; half for bert-crf]
    #[arg(long, value_name = "N")]
    freeze: Option<usize>,
    /// The peak learning rate of BERT's other layers
    #[arg(long, value_name = "RATE")]
    bert_learning_rate: Option<f64>,
    /// The peak learning rate of all else
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f64>,
    /// Sentences in a network's step
    #[arg(long, value_name = "N", value_parser = counting_from(1))]
    batch_size: Option<usize>,
    /// The model leaves out entities that it finds less likely than this [default: 0.5 for crf, else 0.4]
    #[arg(long, value_name = "P")]
    min_confidence: Option<f32>,
    /// Store a network's weights in 8 bits, for a quarter of the size
    #[arg(long)]
    int8: bool,
    #[command(flatten)]
    device: DeviceOption,
    /// Seeds all that training draws at random
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl TrainingOptions {
    /// The files that it reads.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.lexicon.iter().chain(&self.raw).chain(&self.vectors)
    }

    pub fn training(&self, arch: Option<Arch>) -> Result<Training> {
        let words =
            self.lexicon.iter().map(|path| geo_corpus::read_words(path)).collect::<Result<Vec<_>, _>>()?;
        let raw = Files::of(&self.raw, Reader { prose: Prose::Piece, ..Reader::default() })?;
        let vectors =
            self.vectors.as_deref().map(|path| super::embed::load_vectors(path, &[])).transpose()?;
        Ok(Training {
            arch,
            paper: self.paper,
            int8: self.int8,
            min_confidence: self.min_confidence,
            weak: self.weak.then(|| Weak { rounds: self.rounds, ..Weak::default() }),
            epochs: self.epochs,
            stopping: self.keep_dev_out.then(|| Stopping { closing: 0.0, ..Stopping::default() }),
            batch_size: self.batch_size,
            learning_rate: self.learning_rate,
            bigrams: self.bigrams,
            bert: self.bert.clone(),
            frozen_layers: self.freeze,
            bert_learning_rate: self.bert_learning_rate,
            lexicon: (!words.is_empty()).then(|| Lexicon::new(words.concat())).transpose()?,
            raw_text: raw.corpus()?.into(),
            vectors: vectors.map(Into::into),
            device: self.device.device(),
            seed: self.seed,
            ..Training::default()
        })
    }
}

/// The sentences that any two of the sets share.
pub fn overlaps(train: &Corpus, dev: Option<&Corpus>, test: Option<&Corpus>) -> Vec<Finding> {
    let pairs = [
        (Some(train), dev, ["train", "dev"]),
        (Some(train), test, ["train", "test"]),
        (dev, test, ["dev", "test"]),
    ];
    pairs.into_iter().filter_map(|(first, second, roles)| shared_sentences(first?, second?, roles)).collect()
}

/// Warns of what is wrong with a corpus that `reader` has read, and with what it is scored on.
pub fn check_corpus(
    reader: &Reader,
    train: &Corpus,
    shared: impl IntoIterator<Item = Finding>,
) -> Result<Vec<Finding>> {
    let findings: Vec<_> =
        reader.log.orphans().into_iter().chain(geo_corpus::check(train)?).chain(shared).collect();
    findings.iter().for_each(|finding| note(format_args!("warning: {finding}")));
    Ok(findings)
}
