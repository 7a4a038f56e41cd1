use std::path::PathBuf;

use anyhow::Result;
use geo_embed::Metric;

use super::answers::{Answers, Asked};

#[derive(Clone, Copy, clap::ValueEnum)]
enum MetricName {
    Cosine,
    Euclidean,
}

/// List the words nearest to each of some words
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geokg embed similar vectors.txt gold iron_ore --type LOCATION --with other.bin"
)]
pub struct Similar {
    /// Vectors from word2vec, GloVe, fastText or geokg
    vectors: PathBuf,
    /// The words to look up
    #[arg(required = true, value_name = "WORD")]
    words: Vec<String>,
    /// How nearness is measured
    #[arg(long, default_value = "cosine")]
    metric: MetricName,
    #[command(flatten)]
    answers: Answers,
}

impl Similar {
    pub fn run(self) -> Result<()> {
        let metric = match self.metric {
            MetricName::Cosine => Metric::Cosine,
            MetricName::Euclidean => Metric::Euclidean,
        };
        let queries: Vec<_> =
            self.words.iter().map(|word| Asked { query: word.clone(), words: vec![word] }).collect();
        self.answers.print(&self.vectors, &queries, |vectors, index, search| {
            vectors.nearest(&self.words[index], metric, search)
        })
    }
}
