//! One run of training, from its checks to its model file, for `train` and `distill`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use geo_core::{Corpus, Model, Progress, Run};
use geo_pipeline::{Arch, Training};
use serde_json::json;

use super::training::{check_corpus, overlaps};
use crate::input::{Files, keep_apart};
use crate::interrupt;
use crate::output::report;
use crate::progress::{Steps, note, waiting};

#[derive(clap::Args)]
pub struct RunOptions {
    /// The file to write, replacing any that is there
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Labelled documents on which to choose the best epoch
    #[arg(long, value_name = "FILE")]
    dev: Vec<PathBuf>,
    /// The test set, only to check that the corpus shares no sentence with it
    #[arg(long, value_name = "FILE")]
    test: Vec<PathBuf>,
    /// Go on with a run that was stopped, from MODEL.checkpoint
    #[arg(long)]
    resume: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

/// How a run went.
#[derive(Default)]
struct Course {
    epochs: f32,
    finished: bool,
    best_f1: Option<f64>,
}

impl RunOptions {
    /// Finds out before any long job whether its output can be written.
    pub fn check<'a>(&'a self, inputs: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
        keep_apart(inputs.chain(&self.dev).chain(&self.test), Some(&self.output))?;
        geo_core::check_writable(&self.output)?;
        self.check_checkpoint()
    }

    pub fn run(&self, training: &Training, files: &Files, corpus: &Corpus) -> Result<()> {
        let (path, checkpoint) = (self.output.display(), self.checkpoint());
        let read =
            |paths: &[PathBuf]| (!paths.is_empty()).then(|| files.others(paths)?.labelled()).transpose();
        let (dev, test) = (read(&self.dev)?, read(&self.test)?);
        let findings = check_corpus(&files.reader, corpus, overlaps(corpus, dev.as_ref(), test.as_ref()))?;

        let started = Instant::now();
        let (model, course) = self.train(training, corpus, dev.as_ref())?;
        let (seconds, stopped) =
            (started.elapsed().as_secs_f64(), interrupt::has_happened() && !course.finished);
        // An early Ctrl-C often means that the command was a mistake, and resuming needs the base.
        let is_base = keep_apart(&training.base, Some(&self.output)).is_err();
        let saves = !(stopped && self.output.exists() && (course.epochs < 1.0 || is_base));
        if saves {
            model.save(&self.output)?;
        }
        if stopped {
            note(format_args!("Stopped. To go on, run the same command with --resume."));
        } else if checkpoint.exists() {
            std::fs::remove_file(&checkpoint).map_err(geo_core::Error::writing(&checkpoint))?;
        }

        let (arch, types) = (training.arch.map(Arch::name), model.tag_set().labels());
        let measured = match (&dev, training.paper || training.stopping.is_some()) {
            (Some(_), _) => "",
            (None, true) => ", on sentences held out of the corpus",
            (None, false) => ", on sentences held out of the first half of the run",
        };
        let text = format!(
            "Trained {} on {} documents in {seconds:.1} s\nTypes: {}\n{}{} {path}",
            arch.unwrap_or("the model further"),
            corpus.len(),
            types.join(", "),
            course.best_f1.map(|f1| format!("Dev F1: {f1:.2}{measured}\n")).unwrap_or_default(),
            if saves { "Wrote" } else { "Only the checkpoint has this run; nothing has replaced" },
        );
        let value = json!({
            "arch": arch, "documents": corpus.len(), "types": types, "seconds": seconds, "epochs": course.epochs,
            "dev_f1": course.best_f1, "stopped": stopped, "model": saves.then(|| path.to_string()), "findings": findings,
        });
        report(self.json, &value, &text)
    }

    fn checkpoint(&self) -> PathBuf {
        self.output.with_added_extension("checkpoint")
    }

    fn check_checkpoint(&self) -> Result<()> {
        let checkpoint = self.checkpoint();
        match (self.resume, checkpoint.exists(), checkpoint.display()) {
            (true, false, path) => bail!(
                "{path}: there is no such checkpoint, so no run is unfinished\nhint: start one without --resume; to train a finished model further, add --from {}",
                self.output.display()
            ),
            (false, true, path) => note(format_args!(
                "warning: starting afresh, which will replace the unfinished run in {path}; --resume would go on with it"
            )),
            _ => {}
        }
        Ok(())
    }

    fn train(
        &self,
        training: &Training,
        corpus: &Corpus,
        dev: Option<&Corpus>,
    ) -> Result<(Box<dyn Model>, Course)> {
        let (mut steps, mut course, checkpoint) = (Steps::new(), Course::default(), self.checkpoint());
        let mut preparing = Some(waiting("Preparing"));
        let watch = &mut |progress: Progress| {
            // Until the first step there is nothing to keep.
            if preparing.take().is_some() {
                interrupt::catch();
            }
            (course.epochs, course.finished) = (progress.epoch, progress.epoch >= progress.epochs as f32);
            course.best_f1 = progress.dev_f1.into_iter().chain(course.best_f1).reduce(f64::max);
            steps.training(progress);
        };
        let run = Run {
            dev,
            report: Some(watch),
            stop: Some(&interrupt::STOP),
            checkpoint: Some(&checkpoint),
            resume: self.resume,
        };
        let model = training.run(corpus, run)?;
        // The best epoch may have come before the run was stopped.
        if let Some(dev) = dev.filter(|_| self.resume) {
            course.best_f1 = Some(model.evaluate(dev)?.overall.f1());
        }
        Ok((model, course))
    }
}
