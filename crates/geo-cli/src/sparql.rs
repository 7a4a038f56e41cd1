//! A SPARQL query, and the form of its answer.

use std::path::PathBuf;

use anyhow::{Context, Result};
use geo_kg::{Closure, ResultFormat};

use crate::output::write_to;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Tsv,
    Csv,
    Json,
}

#[derive(clap::Args)]
pub struct Sparql {
    /// A SPARQL 1.1 query
    #[arg(required_unless_present = "file")]
    query: Option<String>,
    /// Take the query from a file
    #[arg(short, long, conflicts_with = "query")]
    file: Option<PathBuf>,
    /// The form of the answer
    #[arg(long, value_name = "FORMAT", ignore_case = true, default_value = "tsv")]
    to: Format,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
}

impl Sparql {
    pub fn answer(self, facts: impl FnOnce() -> Result<Closure>) -> Result<()> {
        let query = self
            .file
            .map(|file| geo_corpus::read_text(&file))
            .transpose()?
            .or(self.query)
            .context("give a query")?;
        let format = match self.to {
            Format::Tsv if !self.json => ResultFormat::Tsv,
            Format::Csv => ResultFormat::Csv,
            Format::Tsv | Format::Json => ResultFormat::Json,
        };
        // The program is about to end, and freeing a large closure takes a while.
        let facts = std::mem::ManuallyDrop::new(facts()?);
        write_to(None, |out| Ok(facts.query(&query, out, format)?))
    }
}
