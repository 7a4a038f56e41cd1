use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use geo_core::Corpus;
use geo_pipeline::{Arch, Trial};

use super::training::{TrainingOptions, check_corpus, counting_from, overlaps};
use crate::input::{Files, Inputs, keep_apart};
use crate::output::report;
use crate::progress::{Steps, note};

type Archs = Vec<Arch>;

fn archs_parser() -> impl TypedValueParser<Value = Archs> {
    let names = PossibleValuesParser::new(Arch::all().map(Arch::name).chain(["all"]));
    names.map(|name| name.parse().map_or_else(|_| Arch::all().collect(), |arch| vec![arch]))
}

/// Train several kinds of model on one corpus, and score them side by side
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geokg compare corpus.conll --arch crf,soft-lexicon --folds 5 -o scores.html"
)]
pub struct Compare {
    #[command(flatten)]
    inputs: Inputs,
    /// The kinds of model, with commas between, or all of them
    #[arg(long, value_parser = archs_parser(), value_delimiter = ',', ignore_case = true, required = true)]
    arch: Vec<Archs>,
    /// Cross-validate in this many folds
    #[arg(long, value_name = "K", default_value_t = 5, value_parser = clap::value_parser!(u8).range(2..=100))]
    folds: u8,
    /// Score on these labelled documents instead
    #[arg(long, value_name = "FILE", conflicts_with = "folds")]
    test: Vec<PathBuf>,
    /// Take each input file with its own --test, in order, as a ready-made fold
    #[arg(long, requires = "test")]
    paired: bool,
    /// Labelled documents on which to choose the best epoch [default: a tenth of the training set]
    #[arg(long, value_name = "FILE")]
    dev: Vec<PathBuf>,
    /// Train this many times, with seeds from --seed up
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = counting_from(1).range(1..=100))]
    seeds: usize,
    /// Write a page with the table, the learning curves and the mistakes in context
    #[arg(short, long, value_name = "PAGE")]
    output: Option<PathBuf>,
    /// Print the scores as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingOptions,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let files = self.inputs.files()?;
        let inputs = files.paths.iter().chain(&self.dev).chain(&self.test).chain(self.training.paths());
        keep_apart(inputs, self.output.as_deref())?;
        self.output.as_deref().map(geo_core::check_writable).transpose()?;
        let archs = distinct(self.arch.concat());
        let training = self.training.training(None)?;
        training.check(&archs)?;

        let (corpus, divisions) = self.divisions(&files, training.seed)?;
        let shared =
            divisions.iter().flat_map(|trial| overlaps(&trial.train, trial.dev.as_ref(), Some(&trial.test)));
        let findings = check_corpus(&files.reader, &corpus, distinct(shared))?;
        let seeded = |step| {
            divisions.iter().map(move |trial| Trial { seed: trial.seed.wrapping_add(step), ..trial.clone() })
        };
        let trials: Vec<Trial> = (0..self.seeds as u64).flat_map(seeded).collect();

        let mut steps = Steps::new();
        let mut comparison =
            geo_pipeline::compare(&archs, &training, &trials, &mut |index, arch, progress| {
                steps.epoch(
                    &format!("Run {} of {}, {}", index + 1, trials.len(), arch.name()),
                    progress,
                    false,
                );
            })?;
        drop(steps);
        comparison.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        comparison.warnings.extend(findings.iter().map(ToString::to_string));
        if let Some(path) = &self.output {
            geo_core::write_whole(path, |out| out.write_all(comparison.page().as_bytes()))?;
            note(format_args!("Wrote {}", path.display()));
        }
        report(self.json, &serde_json::to_value(&comparison)?, &comparison.table())
    }

    /// The corpus to check, and the ways to divide the data.
    fn divisions(&self, files: &Files, seed: u64) -> Result<(Corpus, Vec<Trial>)> {
        let dev = (!self.dev.is_empty()).then(|| files.others(&self.dev)?.labelled()).transpose()?;
        if self.test.is_empty() {
            let corpus = files.labelled()?;
            let trials = Trial::folds(&corpus, self.folds.into(), seed)
                .map(|trial| Trial { dev: dev.clone(), ..trial })
                .collect();
            return Ok((corpus, trials));
        }
        let (train, test) = (&files.paths, files.others(&self.test)?.paths);
        ensure!(
            !self.paired || train.len() == test.len(),
            "there are {} input files and {} test files\nhint: with --paired, give one --test for each input",
            train.len(),
            test.len()
        );
        let size = if self.paired { 1 } else { usize::MAX };
        let trial = |(train, test)| {
            Ok(Trial {
                train: files.others(train)?.labelled()?,
                test: files.others(test)?.labelled()?,
                dev: dev.clone(),
                seed,
            })
        };
        let trials: Vec<Trial> =
            train.chunks(size).zip(test.chunks(size)).map(trial).collect::<Result<_>>()?;
        Ok((trials[0].train.clone(), trials))
    }
}

fn distinct<T: PartialEq>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in all {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
