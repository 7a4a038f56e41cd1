//! Options that several commands share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use geo_core::{Case, Dictionary, Document, MatchOrder, Model, Term};
use geo_pipeline::{Device, Domain, DomainTagger, PassedOver};

use crate::progress::{note, waiting};

#[derive(clap::Args)]
pub struct DomainOption {
    /// A built-in domain, or a folder with your own [default: geohazard]
    #[arg(long)]
    pub domain: Option<PathBuf>,
}

impl DomainOption {
    pub fn load(&self) -> Result<Domain> {
        Ok(Domain::load(self.domain.as_deref().unwrap_or(Domain::DEFAULT.as_ref()))?)
    }
}

/// Warns of the documents that `tagger` had no model for.
pub fn warn_of_languages(tagger: &DomainTagger) {
    let PassedOver { count, ids } = tagger.passed_over();
    if count > 0 {
        let more = if count > ids.len() { ", …" } else { "" };
        note(format_args!(
            "warning: documents left without entities, since the domain has no model for their language: {count} ({}{more})",
            ids.join(", ")
        ));
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Order {
    /// The term that starts first wins, then the longer
    Leftmost,
    /// The paper's Algorithm 1: methods, then locations, then data, each longest first
    Paper,
}

#[derive(clap::Args)]
pub struct TermOptions {
    /// Match this table instead of the domain's seeds: a term, a tab and a type on each line
    #[arg(long, value_name = "FILE")]
    pub terms: Option<PathBuf>,
    /// Which of two overlapping terms wins
    #[arg(long, default_value = "leftmost")]
    order: Order,
}

impl TermOptions {
    /// The table's terms, or else the domain's seeds in `documents`, with the dictionary of them.
    pub fn load(&self, domain: &Domain, documents: &[Document]) -> Result<(Vec<Term>, Dictionary)> {
        let (terms, case) = match &self.terms {
            Some(table) => (domain.read_terms(table)?, Case::Ignore),
            None => (domain.seeds(documents)?, Case::Smart),
        };
        let order = match self.order {
            Order::Leftmost => MatchOrder::LeftmostLongest,
            Order::Paper => MatchOrder::ByClass,
        };
        let dictionary = domain.dictionary(&terms, case, order)?;
        Ok((terms, dictionary))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DeviceName {
    Cpu,
    Cuda,
}

#[derive(clap::Args)]
pub struct DeviceOption {
    /// Where a network computes
    #[arg(long, default_value = "cpu", ignore_case = true)]
    device: DeviceName,
}

impl DeviceOption {
    pub fn device(&self) -> Device {
        match self.device {
            DeviceName::Cpu => Device::Cpu,
            DeviceName::Cuda => Device::Cuda,
        }
    }

    pub fn load(&self, model: &Path) -> Result<Box<dyn Model>> {
        let _waiting = waiting("Loading the model");
        Ok(geo_pipeline::load_model_on(model, self.device())?)
    }
}
