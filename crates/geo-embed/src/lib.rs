#![doc = include_str!("../README.md")]

mod analogy;
mod error;
mod evaluate;
mod files;
mod scan;
mod search;
mod sketch;
mod spool;
mod subwords;
mod text;
mod train;
mod tsne;
mod types;
mod vectors;

pub use analogy::{Analogy, PairMethod, SetMethod};
pub use error::{Error, Result};
pub use evaluate::{AnalogyScore, AnalogyTest, PairScore, PairTest, Test};
pub use files::{FileFormat, Flaws};
pub use geo_core;
pub use search::{Metric, Neighbour, Search};
pub use subwords::Ngrams;
pub use text::Text;
pub use train::{Algorithm, Loss, TrainConfig};
pub use tsne::{Layout, Tsne};
pub use vectors::Vectors;
