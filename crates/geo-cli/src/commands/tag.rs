use std::path::PathBuf;

use anyhow::Result;
use geo_core::Tagger;

use super::options::{DeviceOption, DomainOption};
use crate::input::{Inputs, keep_apart};
use crate::output::DocumentOutput;

/// Find the entities in documents, with a model or a domain's patterns
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg tag papers.jsonl --model model.geokg -o tagged.jsonl")]
pub struct Tag {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    domain: DomainOption,
    /// A model from `geokg train`, or a fine-tuned BERT: its folder, or its name on the hub
    #[arg(long, conflicts_with = "domain")]
    model: Option<PathBuf>,
    /// List every entity that the model finds possible, for `distill` or `train` to learn from
    #[arg(long, requires = "model")]
    marginals: bool,
    #[command(flatten)]
    device: DeviceOption,
    #[command(flatten)]
    output: DocumentOutput,
}

impl Tag {
    pub fn run(self) -> Result<()> {
        let files = self.inputs.files()?;
        keep_apart(files.paths.iter().chain(&self.model), self.output.output.as_deref())?;
        if let Some(model) = self.model.as_ref().filter(|_| self.marginals) {
            let teacher = self.device.load(model)?;
            return self
                .output
                .write_after(files.stream(), "Tagging", |chunk| Ok(geo_pipeline::teach(&*teacher, chunk)?));
        }
        let tagger: Box<dyn Tagger> = match &self.model {
            Some(model) => self.device.load(model)?,
            None => Box::new(self.domain.load()?.patterns()?),
        };
        self.output.write(files.stream(), Some(&*tagger))
    }
}
