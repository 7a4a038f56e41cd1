use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use geo_core::Corpus;
use geo_pipeline::Arch;
use serde_json::json;

use super::options::{TrainingOptions, arch_parser};
use crate::input::{Files, Inputs, keep_apart};
use crate::output::report;
use crate::progress::Steps;

/// Train a tagger on labelled documents
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg train train.conll --arch crf --dev dev.conll -o model.geokg")]
pub struct Train {
    #[command(flatten)]
    inputs: Inputs,
    /// The kind of model
    #[arg(long, value_parser = arch_parser(), ignore_case = true)]
    arch: Arch,
    /// The file to write, replacing any that is there
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Labelled documents on which to choose the best epoch
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    #[command(flatten)]
    training: TrainingOptions,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let (training, files) = (self.training.training(self.arch)?, self.inputs.files()?);
        keep_apart(files.paths.iter().chain(&self.dev), Some(&self.output))?;
        geo_core::check_writable(&self.output)?;
        let corpus = labelled(&files)?;
        let dev = self.dev.as_ref().map(|dev| labelled(&Files::of([dev], files.reader)?)).transpose()?;

        let (started, mut steps) = (Instant::now(), Steps::new());
        let model = training.run(&corpus, dev.as_ref(), &mut |progress| steps.training(progress))?;
        drop(steps);
        let seconds = started.elapsed().as_secs_f64();
        model.save(&self.output)?;

        let dev_f1 = dev.map(|dev| model.evaluate(&dev)).transpose()?.map(|scores| scores.overall.f1());
        let (arch, path, types) =
            (self.arch.name(), self.output.display().to_string(), model.tag_set().labels());
        let text = format!(
            "Trained {arch} on {} documents in {seconds:.1} s\nTypes: {}\n{}Wrote {path}",
            corpus.len(),
            types.join(", "),
            dev_f1.map(|f1| format!("Dev F1: {f1:.2}\n")).unwrap_or_default(),
        );
        let value = json!({"arch": arch, "documents": corpus.len(), "types": types, "seconds": seconds, "dev_f1": dev_f1, "model": path});
        report(self.json, &value, &text)
    }
}

fn labelled(files: &Files) -> Result<Corpus> {
    let corpus = files.corpus()?;
    if corpus.labels().is_empty() {
        bail!("{}: {}", files.paths[0].display(), geo_core::Error::NothingToLearn);
    }
    Ok(corpus)
}
