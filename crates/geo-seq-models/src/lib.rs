//! Neural taggers: BiLSTM-CRF, and the geohazard paper's multi-branch BiGRU-CRF.
//!
//! A network is a list of layers with named weights, which two backends run. libtorch trains it,
//! behind the feature `torch`. The native backend tags with it, and needs nothing but Rust.
//!
//! ```
//! # #[cfg(feature = "torch")] {
//! use geo_core::{Annotation, Corpus, Document, Tagger};
//! use geo_seq_models::{Architecture, Network, TrainConfig};
//!
//! let mut example = Document::new("钻孔中见花岗岩。");
//! example.set_entities(vec![Annotation::new(12..21, "ROCK")])?;
//! let config = TrainConfig { epochs: Some(10), ..TrainConfig::new(Architecture::bilstm()) };
//! let model = Network::train(&Corpus::from(vec![example; 8]), &config)?;
//!
//! let document = model.tag("孔中见花岗岩。")?;
//! assert_eq!(document.entities().next().map(|entity| entity.text()), Some("花岗岩"));
//! # }
//! # Ok::<(), geo_core::Error>(())
//! ```

mod architecture;
mod batch;
mod config;
mod layers;
mod native;
mod network;
#[cfg(feature = "torch")]
mod torch;
mod vocabulary;

pub use architecture::Architecture;
pub use config::TrainConfig;
pub use geo_simd::Cell;
pub use network::Network;
#[cfg(feature = "torch")]
pub use torch::TorchEmitter;
