use std::path::PathBuf;

use anyhow::Result;
use geo_corpus::Seed;
use serde_json::{Value, json};

use super::options::DomainOption;
use crate::input::{Inputs, keep_apart};
use crate::output::write_to;

/// List the names that a domain's patterns find, as a table to correct and give to --terms
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg seeds papers.jsonl -o seeds.tsv")]
pub struct Seeds {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    domain: DomainOption,
    /// The file to write, instead of standard output; with commas if it ends in .csv
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Print the seeds as JSON
    #[arg(long)]
    json: bool,
}

impl Seeds {
    pub fn run(self) -> Result<()> {
        let (files, path) = (self.inputs.files()?, self.output.as_deref());
        keep_apart(&files.paths, path)?;
        let seeds = geo_corpus::seeds(&self.domain.load()?.patterns()?, &files.corpus()?)?;
        write_to(path, |out| {
            if self.json {
                let row = |Seed { term, count, example }| json!({"term": term.text, "type": term.label, "count": count, "example": example});
                return Ok(writeln!(out, "{}", seeds.into_iter().map(row).collect::<Value>())?);
            }
            if path.is_some() {
                // Without this mark, Excel takes the file for the system's own encoding.
                out.write_all("\u{FEFF}".as_bytes())?;
            }
            let csv = path
                .and_then(|path| path.extension())
                .is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
            Ok(geo_corpus::write_seeds(out, &seeds, if csv { b',' } else { b'\t' })?)
        })
    }
}
