//! Options that several commands share.

use std::path::{Path, PathBuf};

use anyhow::Result;

use geo_core::{MatchOrder, Model};
use geo_pipeline::{Device, Domain};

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
        let _waiting = crate::progress::waiting("Loading the model");
        Ok(geo_pipeline::load_model_on(model, self.device())?)
    }
}
