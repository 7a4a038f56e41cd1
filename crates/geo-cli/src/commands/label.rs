use anyhow::Result;

use super::options::{DomainOption, TermOptions};
use crate::input::{Inputs, keep_apart};
use crate::output::DocumentOutput;

/// Label every occurrence of the seeds or of your terms, to make a training corpus
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg label papers.jsonl --terms seeds.tsv -o corpus.jsonl")]
pub struct Label {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    domain: DomainOption,
    #[command(flatten)]
    terms: TermOptions,
    #[command(flatten)]
    output: DocumentOutput,
}

impl Label {
    pub fn run(self) -> Result<()> {
        let (files, domain) = (self.inputs.files()?, self.domain.load()?);
        keep_apart(files.paths.iter().chain(&self.terms.terms), self.output.output.as_deref())?;
        if self.terms.terms.is_some() {
            return self.output.write(files.stream(), Some(&self.terms.load(&domain, &[])?.1));
        }
        let corpus = files.corpus()?;
        let (_, seeds) = self.terms.load(&domain, &corpus)?;
        self.output.write(corpus.into_iter().map(Ok), Some(&seeds))
    }
}
