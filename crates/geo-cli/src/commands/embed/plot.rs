use std::path::PathBuf;

use anyhow::{Result, bail};
use geo_embed::Tsne;
use serde_json::json;

use super::load::{Vocabulary, load};
use crate::input::keep_apart;
use crate::output::{report, write_to};
use crate::progress::Steps;

/// Draw a t-SNE map of the words, coloured by type
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg embed plot vectors.txt --only-terms -o map.html -o map.svg")]
pub struct Plot {
    /// Vectors from word2vec, GloVe, fastText or geokg
    vectors: PathBuf,
    /// A page (.html), a picture (.svg) or the points (.json); repeat it for several
    #[arg(short, long, required = true, value_name = "PATH")]
    output: Vec<PathBuf>,
    /// How many of the commonest words to show
    #[arg(short = 'n', long, default_value_t = 2000, value_name = "N")]
    top: usize,
    /// Show only words of this type
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    types: Vec<String>,
    /// Show only words that have a type
    #[arg(long)]
    only_terms: bool,
    #[command(flatten)]
    vocabulary: Vocabulary,
    /// About how many neighbours each word attends to
    #[arg(long, default_value_t = Tsne::default().perplexity)]
    perplexity: f32,
    /// The same seed gives the same map
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Plot {
    pub fn run(self) -> Result<()> {
        let kind = |path: &PathBuf| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        for path in &self.output {
            if !["html", "htm", "svg", "json"].contains(&kind(path).as_str()) {
                bail!(
                    "{}: a map is not written in this format\nhint: end the name in .html, .svg or .json",
                    path.display()
                );
            }
            keep_apart(self.vocabulary.paths().iter().chain([&self.vectors]), Some(path))?;
        }
        let vectors = load(&self.vectors, &self.vocabulary.terms()?)?;
        let mut rows = if self.types.is_empty() {
            (0..vectors.words().len()).collect()
        } else {
            vectors.rows_of(&self.types)?
        };
        rows.retain(|&row| !self.only_terms || vectors.types(row).next().is_some());
        if rows.len() < 2 {
            bail!(
                "{}: fewer than two words are left to map\nhint: types come from --domain or --terms",
                self.vectors.display()
            );
        }
        rows.truncate(self.top);

        let (tsne, mut steps) =
            (Tsne { perplexity: self.perplexity, seed: self.seed, ..Tsne::default() }, Steps::new());
        let (map, divergence) = geo_pipeline::word_map(&vectors, &rows, &tsne, &mut |progress| {
            steps.show("Mapping", f64::from(progress.epoch) / progress.epochs as f64, String::new());
        })?;
        drop(steps);
        let mut text = format!("Mapped {} words, with a KL divergence of {divergence:.3}", rows.len());
        for path in &self.output {
            let content = match kind(path).as_str() {
                "svg" => map.svg(),
                "json" => serde_json::to_string(map.points())?,
                _ => map.page(),
            };
            write_to(Some(path), |out| Ok(out.write_all(content.as_bytes())?))?;
            text += &format!("\nWrote {}", path.display());
        }
        report(self.json, &json!({"words": rows.len(), "divergence": divergence}), &text)
    }
}
