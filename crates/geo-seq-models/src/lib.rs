//! The papers' neural taggers: BiLSTM-CRF, multi-branch BiGRU-CRF, Soft-Lexicon and BERT.
//!
//! A network is inputs, an encoder and a CRF, stated once as layers with named weights, which two
//! backends run. libtorch trains it, behind the feature `torch`. The native backend tags with it,
//! and needs no libtorch.
//!
//! ```
//! # #[cfg(feature = "torch")] {
//! use geo_core::{Annotation, Corpus, Document, Tagger};
//! use geo_seq_models::{Network, Preset};
//!
//! let mut example = Document::new("钻孔中见花岗岩。");
//! example.set_entities(vec![Annotation::new(12..21, "ROCK")])?;
//! let model = Network::train(&Corpus::from(vec![example; 8]), &Preset::SoftLexicon.config())?;
//!
//! let document = model.tag("孔中见花岗岩。")?;
//! assert_eq!(document.entities().next().map(|entity| entity.text()), Some("花岗岩"));
//! # }
//! # Ok::<(), geo_core::Error>(())
//! ```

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
