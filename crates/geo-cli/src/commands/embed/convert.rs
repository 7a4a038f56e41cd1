use std::path::PathBuf;

use anyhow::Result;

use super::load::{VectorOutput, Vocabulary, load};

/// Write vectors in another format
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg embed convert glove.txt -o vectors.bin")]
pub struct Convert {
    /// Vectors from word2vec, GloVe, fastText or geokg
    vectors: PathBuf,
    #[command(flatten)]
    output: VectorOutput,
    #[command(flatten)]
    vocabulary: Vocabulary,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        self.output.keep_apart(self.vocabulary.paths().iter().chain([&self.vectors]))?;
        self.output.save(&load(&self.vectors, &self.vocabulary.terms()?)?)
    }
}
