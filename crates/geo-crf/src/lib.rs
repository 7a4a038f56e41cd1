#![doc = include_str!("../README.md")]

mod chain;
mod decoder;
mod feature;

pub use chain::{Chain, Posterior};
pub use decoder::{Decoder, Emitter};
pub use feature::{Crf, Features, TrainConfig};
pub use geo_core;
