use std::path::PathBuf;

use anyhow::Result;
use geo_core::Tagger;

use super::options::{DeviceOption, DomainOption, warn_of_languages};
use crate::input::{Inputs, keep_apart};
use crate::output::DocumentOutput;

/// Find the entities in documents, with a domain's ready models or your own
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  geokg tag export.ris -o tagged.jsonl\n  geokg tag papers.jsonl --model model.geokg -o tagged.jsonl"
)]
pub struct Tag {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    domain: DomainOption,
    /// A model from `geokg train`, or a fine-tuned BERT: its folder, or its name on the hub
    #[arg(long, conflicts_with = "domain")]
    model: Option<PathBuf>,
    /// Use the domain's patterns and terms instead of its models
    #[arg(long, conflicts_with = "model")]
    patterns: bool,
    /// Add the units of places and the parts of lithologies, in a domain of survey reports
    #[arg(long, requires = "domain", conflicts_with = "patterns")]
    nested: bool,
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
        if let Some(model) = &self.model {
            let model = self.device.load(model)?;
            if self.marginals {
                return self.output.write_after(files.stream(), "Tagging", |chunk| {
                    Ok(geo_pipeline::teach(&*model, chunk)?)
                });
            }
            return self.output.write(files.stream(), Some(&*model));
        }
        let domain = self.domain.load()?;
        if self.patterns {
            return self.output.write(files.stream(), Some(&domain.patterns()?));
        }
        let tagger = domain.tagger()?;
        let surveyor = self.nested.then(|| domain.surveyor()).transpose()?;
        self.output.write_after(files.stream(), "Tagging", |chunk| {
            tagger.tag_all(chunk)?;
            Ok(surveyor
                .iter()
                .try_for_each(|surveyor| chunk.iter_mut().try_for_each(|document| surveyor.nest(document)))?)
        })?;
        warn_of_languages(&tagger);
        Ok(())
    }
}
