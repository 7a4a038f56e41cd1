use std::path::PathBuf;

use anyhow::Result;

use super::options::DeviceOption;
use super::training::counting_from;
use crate::input::{Inputs, keep_apart};
use crate::output::DocumentOutput;

/// Pick the sentences that a model is least sure of, with its labels, for correcting
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geokg pick reports/ --model model.geokg -n 200 --to doccano -o batch.jsonl"
)]
pub struct Pick {
    #[command(flatten)]
    inputs: Inputs,
    /// The model whose doubts count
    #[arg(long)]
    model: PathBuf,
    /// How many sentences
    #[arg(short = 'n', long, value_name = "N", default_value_t = 100, value_parser = counting_from(1))]
    count: usize,
    /// Sentences that are corrected already, to pass over
    #[arg(long, value_name = "FILE")]
    corrected: Vec<PathBuf>,
    #[command(flatten)]
    device: DeviceOption,
    #[command(flatten)]
    output: DocumentOutput,
}

impl Pick {
    pub fn run(self) -> Result<()> {
        let files = self.inputs.files()?;
        let corrected = files.others(&self.corrected)?;
        keep_apart(
            files.paths.iter().chain(&corrected.paths).chain([&self.model]),
            self.output.output.as_deref(),
        )?;
        let picked = geo_pipeline::pick(
            &*self.device.load(&self.model)?,
            &files.corpus()?,
            &corrected.corpus()?,
            self.count,
        )?;
        self.output.write(picked.into_iter().map(Ok), None)
    }
}
