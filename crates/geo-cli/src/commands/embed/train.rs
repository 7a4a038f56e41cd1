use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Result, bail};
use geo_corpus::{Chinese, Preparation, Preparer, Prose};
use geo_embed::{Algorithm, Loss, TrainConfig, Vectors};
use serde_json::json;

use super::load::{VectorOutput, Vocabulary};
use crate::input::Inputs;
use crate::output::report;
use crate::progress::{Steps, counter};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Algo {
    Skipgram,
    Cbow,
    Fasttext,
    Glove,
}

/// Learn word vectors from text
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  geokg embed train reports/ --domain minerals -o vectors.txt\n  geokg embed train tokens.txt.gz --tokenized --algo fasttext -o vectors.geokg"
)]
pub struct Train {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    output: VectorOutput,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    text: TextOptions,
    #[command(flatten)]
    model: ModelOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Preparing the text")]
struct TextOptions {
    #[command(flatten)]
    vocabulary: Vocabulary,
    /// Take the input's tokens as they are, with no cleaning; terms then only give types
    #[arg(long, conflicts_with_all = ["only_terms", "characters", "stop_words", "keep_stop_words", "no_lemmas"])]
    tokenized: bool,
    /// Drop every word that is not a term
    #[arg(long)]
    only_terms: bool,
    /// Cut Chinese into characters instead of words
    #[arg(long)]
    characters: bool,
    /// More stop words, separated by white space
    #[arg(long, value_name = "FILE")]
    stop_words: Option<PathBuf>,
    /// Do not drop the built-in stop words
    #[arg(long)]
    keep_stop_words: bool,
    /// Leave English plurals as they are
    #[arg(long)]
    no_lemmas: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Training")]
struct ModelOptions {
    /// The algorithm
    #[arg(long, default_value = "skipgram", ignore_case = true)]
    algo: Algo,
    /// The length of a vector [default: 100]
    #[arg(long, value_name = "N", alias = "dim")]
    dimensions: Option<usize>,
    /// Words of context on each side [default: 5, or 10 for glove]
    #[arg(long, value_name = "N")]
    window: Option<usize>,
    /// Leave out rarer words [default: 5]
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
    /// Passes over the text [default: 5, more for a small text, or 15 for glove]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// The first learning rate [default: 0.05, or 0.04 for fasttext]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f32>,
    /// Negative samples for each word [default: 5]
    #[arg(long, value_name = "N", conflicts_with = "hierarchical")]
    negatives: Option<usize>,
    /// Use hierarchical softmax instead of negative samples
    #[arg(long, alias = "hs")]
    hierarchical: bool,
    /// Thin out words above this share of the text; 0 keeps all [default: 0.0001, more for a small text]
    #[arg(long, value_name = "SHARE")]
    subsample: Option<f64>,
    /// fasttext: the shortest and longest n-gram [default: 3 6]
    #[arg(long, num_args = 2, value_names = ["MIN", "MAX"], action = clap::ArgAction::Set)]
    ngrams: Vec<usize>,
    /// glove: the count from which a pair has full weight [default: 10]
    #[arg(long, value_name = "COUNT")]
    x_max: Option<f32>,
    /// glove: megabytes for counts, past which they go to a temporary file [default: 1024]
    #[arg(long, value_name = "MB")]
    memory: Option<usize>,
    /// With --threads 1, a seed gives the same vectors every time
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl ModelOptions {
    fn check(&self) -> Result<()> {
        let glove = self.algo == Algo::Glove;
        let misplaced = [
            ("--ngrams", self.algo != Algo::Fasttext && !self.ngrams.is_empty()),
            ("--x-max", !glove && self.x_max.is_some()),
            ("--memory", !glove && self.memory.is_some()),
            ("--hierarchical", glove && self.hierarchical),
            ("--negatives", glove && self.negatives.is_some()),
            ("--subsample", glove && self.subsample.is_some()),
        ];
        match misplaced.into_iter().find(|&(_, misplaced)| misplaced) {
            Some((option, _)) => {
                bail!("{option} has no effect on this algorithm\nhint: leave it out, or change --algo")
            }
            None => Ok(()),
        }
    }

    fn config(&self) -> TrainConfig {
        let usual = TrainConfig::new(match self.algo {
            Algo::Skipgram => Algorithm::SkipGram,
            Algo::Cbow => Algorithm::Cbow,
            Algo::Fasttext => Algorithm::FastText,
            Algo::Glove => Algorithm::Glove,
        });
        TrainConfig {
            dimensions: self.dimensions.unwrap_or(usual.dimensions),
            window: self.window.unwrap_or(usual.window),
            min_count: self.min_count.unwrap_or(usual.min_count),
            epochs: self.epochs,
            learning_rate: self.learning_rate.unwrap_or(usual.learning_rate),
            loss: if self.hierarchical {
                Loss::HierarchicalSoftmax
            } else {
                self.negatives.map_or(usual.loss, Loss::NegativeSampling)
            },
            subsample: self.subsample,
            ngrams: if let [min, max] = self.ngrams[..] {
                geo_embed::Ngrams { min, max, ..usual.ngrams }
            } else {
                usual.ngrams
            },
            x_max: self.x_max.unwrap_or(usual.x_max),
            memory_limit: self
                .memory
                .map_or(usual.memory_limit, |megabytes| megabytes.saturating_mul(1 << 20)),
            seed: self.seed,
            ..usual
        }
    }
}

impl TextOptions {
    fn preparation(&self) -> Result<Preparation> {
        let mut stop_words =
            if self.keep_stop_words { Vec::new() } else { Preparation::default().stop_words };
        if let Some(path) = &self.stop_words {
            stop_words.extend(geo_corpus::read_text(path)?.split_whitespace().map(str::to_owned));
        }
        let chinese = if self.characters { Chinese::Characters } else { Chinese::Words };
        Ok(Preparation {
            chinese,
            stop_words,
            lemmas: !self.no_lemmas,
            terms: self.vocabulary.terms()?,
            only_terms: self.only_terms,
        })
    }
}

impl Train {
    pub fn run(self) -> Result<()> {
        let (started, config, mut files) = (Instant::now(), self.model.config(), self.inputs.files()?);
        files.reader.prose = Prose::Piece;
        config.check()?;
        self.model.check()?;
        self.output.keep_apart(
            files.paths.iter().chain(self.text.vocabulary.paths()).chain(&self.text.stop_words),
        )?;
        geo_core::check_writable(&self.output.path)?;

        let preparation = self.text.preparation()?;
        let preparer = (!self.text.tokenized).then(|| Preparer::new(&preparation)).transpose()?;
        let text =
            geo_pipeline::embedding_text(counter("Reading").wrap_iter(files.stream()), preparer.as_ref())?;
        let steps = Mutex::new(Steps::new());
        let mut vectors = Vectors::train(&text, &config, &|progress| {
            if let Ok(mut steps) = steps.try_lock() {
                steps.training(progress);
            }
        })?;
        drop(steps);
        vectors.add_types(&preparation.terms);
        self.output.save(&vectors)?;

        let (words, tokens, seconds) =
            (vectors.words().len(), text.tokens(), started.elapsed().as_secs_f64());
        let (typed, path) = (
            (0..words).filter(|&row| vectors.types(row).next().is_some()).count(),
            self.output.path.display().to_string(),
        );
        let value = json!({"tokens": tokens, "words": words, "typed_words": typed, "dimensions": config.dimensions, "seconds": seconds, "vectors": path});
        report(
            self.json,
            &value,
            &format!(
                "Trained {words} words ({typed} with a type) on {tokens} tokens in {seconds:.1} s\nWrote {path}"
            ),
        )
    }
}
