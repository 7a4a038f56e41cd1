use std::path::PathBuf;

use anyhow::Result;
use geo_core::{Corpus, Document, Tagger};
use geo_pipeline::{Arch, Training};

use super::options::{DomainOption, TermOptions};
use super::run::RunOptions;
use super::training::{TrainingOptions, arch_parser};
use crate::input::{Files, Inputs};
use crate::progress::note;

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
    #[command(flatten)]
    run: RunOptions,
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
    #[command(flatten)]
    training: TrainingOptions,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let files = self.inputs.files()?;
        self.run.check(
            files.paths.iter().chain(&self.corrected).chain(&self.terms.terms).chain(self.training.paths()),
        )?;
        let mut training = Training {
            base: self.from.clone(),
            forget_types: self.forget_types,
            ..self.training.training(self.arch)?
        };
        training.check(&[])?;
        let corpus = self.corpus(&files, &mut training)?;
        self.run.run(&training, &files, &corpus)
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
}
