use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use geo_core::{Corpus, Document, Model, Progress, Run, Tagger};
use geo_pipeline::{Arch, Training};
use serde_json::json;

use super::options::{DomainOption, TermOptions};
use super::training::{TrainingOptions, arch_parser, check_corpus, overlaps};
use crate::input::{Files, Inputs, keep_apart};
use crate::interrupt;
use crate::output::report;
use crate::progress::{Steps, note, waiting};

/// Train a tagger on labelled documents
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  geokg train train.conll --arch crf --dev dev.conll -o model.geokg\n  geokg train reports/ --terms terms.tsv --weak --arch crf -o model.geokg"
)]
pub struct Train {
    #[command(flatten)]
    inputs: Inputs,
    /// The kind of model
    #[arg(long, value_parser = arch_parser(), ignore_case = true, required_unless_present = "from")]
    arch: Option<Arch>,
    /// The file to write, replacing any that is there
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Labelled documents on which to choose the best epoch [default: a tenth of the corpus]
    #[arg(long, value_name = "FILE")]
    dev: Vec<PathBuf>,
    /// The test set, only to check that the corpus shares no sentence with it
    #[arg(long, value_name = "FILE")]
    test: Vec<PathBuf>,
    /// Documents that a person has corrected, which with --weak outweigh the others
    #[arg(long, value_name = "FILE")]
    corrected: Vec<PathBuf>,
    #[command(flatten)]
    domain: DomainOption,
    #[command(flatten)]
    terms: TermOptions,
    /// Fine-tune this model on the corpus, which may have new types
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,
    /// Let that model forget the types that the corpus lacks
    #[arg(long, requires = "from")]
    forget_types: bool,
    /// Go on with a run that was stopped, from MODEL.checkpoint
    #[arg(long)]
    resume: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingOptions,
}

/// How a run went.
#[derive(Default)]
struct Course {
    epochs: f32,
    finished: bool,
    best_f1: Option<f64>,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let files = self.inputs.every_file()?;
        keep_apart(
            files
                .paths
                .iter()
                .chain(&self.dev)
                .chain(&self.test)
                .chain(&self.corrected)
                .chain(&self.terms.terms)
                .chain(self.training.paths()),
            Some(&self.output),
        )?;
        geo_core::check_writable(&self.output)?;
        let (path, checkpoint) = (self.output.display(), self.checkpoint());
        self.check_checkpoint()?;
        let mut training = Training {
            base: self.from.clone(),
            forget_types: self.forget_types,
            ..self.training.training(self.arch)?
        };
        training.check(&[])?;
        let corpus = self.corpus(&files, &mut training)?;
        let read =
            |paths: &[PathBuf]| (!paths.is_empty()).then(|| files.others(paths)?.labelled()).transpose();
        let (dev, test) = (read(&self.dev)?, read(&self.test)?);
        let findings = check_corpus(&files.reader, &corpus, overlaps(&corpus, dev.as_ref(), test.as_ref()))?;

        let started = Instant::now();
        let (model, course) = self.train(&training, &corpus, dev.as_ref())?;
        let (seconds, stopped) =
            (started.elapsed().as_secs_f64(), interrupt::has_happened() && !course.finished);
        // An early Ctrl-C often means that the command was a mistake, and resuming needs the base.
        let is_base = keep_apart(&self.from, Some(&self.output)).is_err();
        let saves = !(stopped && self.output.exists() && (course.epochs < 1.0 || is_base));
        if saves {
            model.save(&self.output)?;
        }
        if stopped {
            note(format_args!("Stopped. To go on, run the same command with --resume."));
        } else if checkpoint.exists() {
            std::fs::remove_file(&checkpoint).map_err(geo_core::Error::writing(&checkpoint))?;
        }

        let (arch, types) = (self.arch.map(Arch::name), model.tag_set().labels());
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

    /// Text without labels gets a dictionary's, if one is named or training is weak.
    fn corpus(&self, files: &Files, training: &mut Training) -> Result<Corpus> {
        let is_named = self.terms.terms.is_some() || self.domain.domain.is_some();
        let mut corpus =
            if is_named || training.weak.is_some() { files.corpus()? } else { files.labelled()? };
        let has_labels =
            corpus.iter().any(|document| !document.is_corrected() && document.entities().len() > 0);
        // A CoNLL sentence of nothing but O is labelled too.
        let is_raw = |document: &&mut Document| {
            !document.is_labelled() && (!has_labels || document.structure().tokens.is_empty())
        };
        if is_named || (training.weak.is_some() && !has_labels) {
            let (terms, dictionary) = self.terms.load(&self.domain.load()?, &corpus)?;
            let total = corpus.len();
            let mut raw: Vec<_> = corpus.iter_mut().filter(is_raw).collect();
            note(format_args!(
                "Labelling {} documents by {} terms; {} keep their own labels",
                raw.len(),
                terms.len(),
                total - raw.len()
            ));
            raw.iter_mut().try_for_each(|document| dictionary.tag_all(std::slice::from_mut(*document)))?;
            training.weak.iter_mut().for_each(|weak| weak.terms = terms.as_slice().into());
        }
        if !self.corrected.is_empty() {
            let mut corrected = files.others(&self.corrected)?.corpus()?;
            corrected.iter_mut().for_each(Document::mark_corrected);
            corpus.extend(corrected);
        }
        Ok(corpus)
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
