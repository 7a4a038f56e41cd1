//! Options that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use geo_core::MatchOrder;
use geo_pipeline::{Arch, Domain, Training};

#[derive(clap::Args)]
pub struct DomainOption {
    /// A built-in domain, or a folder with your own
    #[arg(long, default_value = Domain::DEFAULT)]
    domain: PathBuf,
}

impl DomainOption {
    pub fn load(&self) -> Result<Domain> {
        Ok(Domain::load(&self.domain)?)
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
    pub fn order(&self) -> MatchOrder {
        match self.order {
            Order::Leftmost => MatchOrder::LeftmostLongest,
            Order::Paper => MatchOrder::ByClass,
        }
    }
}

#[derive(clap::Args)]
pub struct TrainingOptions {
    /// Passes over the corpus in training [default: by the model and the size of the corpus]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    epochs: Option<u32>,
    /// Seeds all that training draws at random
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl TrainingOptions {
    pub fn training(&self, arch: Arch) -> Result<Training> {
        let mut training = Training::new(arch)?;
        (training.epochs, training.seed) = (self.epochs.map(|epochs| epochs as usize), self.seed);
        Ok(training)
    }
}

pub fn arch_parser() -> impl TypedValueParser<Value = Arch> {
    PossibleValuesParser::new(Arch::ALL.map(Arch::name)).try_map(|name| name.parse())
}
