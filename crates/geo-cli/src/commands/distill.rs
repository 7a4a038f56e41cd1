use std::path::PathBuf;

use anyhow::Result;
use geo_pipeline::{Arch, load_model_on, teach};

use super::run::RunOptions;
use super::training::{TrainingOptions, arch_parser};
use crate::input::Inputs;
use crate::progress::Steps;

/// The teacher labels about this many bytes between reports.
const STEP: usize = 1 << 14;

/// Train a small, fast model on what a slow, accurate one finds in raw text
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geokg distill abstracts.jsonl train.conll --teacher bert.geokg --int8 -o small.geokg"
)]
pub struct Distill {
    #[command(flatten)]
    inputs: Inputs,
    /// The model that labels the documents which have no labels
    #[arg(long, value_name = "MODEL")]
    teacher: PathBuf,
    /// The kind of student
    #[arg(long, value_parser = arch_parser(), ignore_case = true, default_value = if cfg!(feature = "torch") { "compact" } else { "crf" })]
    arch: Arch,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    training: TrainingOptions,
}

impl Distill {
    pub fn run(self) -> Result<()> {
        let files = self.inputs.files()?;
        self.run.check(files.paths.iter().chain([&self.teacher]).chain(self.training.paths()))?;
        let training = self.training.training(Some(self.arch))?;
        training.check(&[])?;
        anyhow::ensure!(
            training.weak.is_none(),
            "--weak does not apply to a teacher's labels\nhint: leave it out"
        );
        let (teacher, mut corpus) = (load_model_on(&self.teacher, training.device)?, files.corpus()?);

        let mut raw: Vec<_> = corpus.iter_mut().filter(|document| document.is_raw()).collect();
        let (total, bytes) = (raw.len(), raw.iter().map(|document| document.text().len()).sum::<usize>());
        let (size, mut steps) =
            ((STEP * rayon::current_num_threads() * total).div_ceil(bytes.max(1)).max(1), Steps::new());
        for (index, chunk) in raw.chunks_mut(size).enumerate() {
            steps.show("Teaching", (index * size) as f64 / total as f64, String::new());
            teach(&*teacher, chunk.iter_mut().map(|document| &mut **document))?;
        }
        drop((steps, teacher));
        self.run.run(&training, &files, &corpus)
    }
}
