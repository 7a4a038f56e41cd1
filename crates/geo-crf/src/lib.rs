//! The linear-chain conditional random field (Lafferty et al., 2001) that every geokg model
//! decodes with, and the feature CRF that is the papers' baseline.
//!
//! ```
//! use geo_core::{Annotation, Corpus, Document, Tagger};
//! use geo_crf::{Crf, TrainConfig};
//!
//! let mut example = Document::new("钻孔中见花岗岩。");
//! example.set_entities(vec![Annotation::new(12..21, "ROCK")])?;
//! let model = Crf::train(&Corpus::from(vec![example; 5]), &TrainConfig::default())?;
//!
//! let document = model.tag("山顶见花岗岩。")?;
//! assert_eq!(document.entities().next().map(|entity| entity.text()), Some("花岗岩"));
//! # Ok::<(), geo_core::Error>(())
//! ```

mod chain;
mod decoder;
mod feature;

pub use chain::{Chain, Posterior};
pub use decoder::{Decoder, Emitter};
pub use feature::{Crf, Features, TrainConfig};
