#![doc = include_str!("../README.md")]

mod architecture;
mod batch;
mod bert;
mod config;
mod inputs;
mod layers;
mod native;
mod network;
mod preset;
mod rounded;
mod stored;
#[cfg(feature = "torch")]
mod torch;

pub use architecture::{Architecture, Input, Unit};
pub use bert::{Bert, is_hub_name};
pub use config::{BertTuning, Device, Frozen, Optimiser, Schedule, TrainConfig};
pub use geo_embed::Algorithm;
pub use geo_simd::Cell;
pub use inputs::{Grouping, Key, Source};
pub use network::Network;
pub use preset::Preset;
pub use {geo_core, geo_crf, geo_embed};
