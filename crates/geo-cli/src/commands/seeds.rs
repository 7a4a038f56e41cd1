use std::path::PathBuf;

use anyhow::Result;
use geo_corpus::Seed;
use serde_json::{Value, json};

use super::options::DomainOption;
use crate::input::{Files, Inputs, keep_apart};
use crate::output::write_to;

/// List the names that a domain's patterns find, as a table to correct and give to --terms
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg seeds papers.jsonl -o seeds.tsv")]
pub struct Seeds {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    domain: DomainOption,
    /// List this table's terms instead
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    /// Add, retype and drop names as these corrected documents have them
    #[arg(long, value_name = "FILE")]
    corrected: Vec<PathBuf>,
    /// The file to write, instead of standard output; with commas if it ends in .csv
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Print the seeds as JSON
    #[arg(long)]
    json: bool,
}

impl Seeds {
    fn seeds(&self, files: &Files) -> Result<Vec<Seed>> {
        let (domain, corpus) = (self.domain.load()?, files.corpus()?);
        let terms = match &self.terms {
            Some(table) => domain.read_terms(table)?,
            None if self.corrected.is_empty() => return Ok(geo_corpus::seeds(&domain.patterns()?, &corpus)?),
            None => domain.seeds(&corpus)?,
        };
        let terms = geo_corpus::correct_terms(&terms, &files.others(&self.corrected)?.corpus()?)?;
        Ok(geo_corpus::as_seeds(terms, &corpus)?)
    }

    pub fn run(self) -> Result<()> {
        let (files, path) = (self.inputs.files()?, self.output.as_deref());
        keep_apart(files.paths.iter().chain(&self.terms).chain(&self.corrected), path)?;
        let seeds = self.seeds(&files)?;
        write_to(path, |out| {
            if self.json {
                let row = |Seed { term, count, quality, example }| json!({"term": term.text, "type": term.label, "count": count, "quality": quality, "example": example});
                return Ok(writeln!(out, "{}", seeds.into_iter().map(row).collect::<Value>())?);
            }
            if path.is_some() {
                out.write_all(geo_core::BYTE_ORDER_MARK)?;
            }
            let csv = path
                .and_then(|path| path.extension())
                .is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
            Ok(geo_corpus::write_seeds(out, &seeds, if csv { b',' } else { b'\t' })?)
        })
    }
}
