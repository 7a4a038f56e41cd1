//! Word vectors, as in the mineral-reports paper: word2vec, fastText and GloVe; their files;
//! neighbours and analogies, which can be held to a type; evaluation; and t-SNE.
//!
//! ```
//! use geo_embed::{Search, Text, TrainConfig, Vectors};
//!
//! let mut text = Text::new()?;
//! for _ in 0..500 {
//!     text.push("gold in quartz vein".split(' '))?;
//!     text.push("silver in quartz vein".split(' '))?;
//!     text.push("rain fell all night".split(' '))?;
//! }
//! let vectors = Vectors::train(&text, &TrainConfig::default(), &|_| {})?;
//! assert!(vectors.similarity("gold", "silver")? > vectors.similarity("gold", "rain")?);
//! assert_eq!(vectors.similar("gold", &Search::top(3))?.len(), 3);
//! # Ok::<(), geo_embed::Error>(())
//! ```

mod analogy;
mod error;
mod evaluate;
mod files;
mod scan;
mod search;
mod sketch;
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
pub use search::{Metric, Neighbour, Search};
pub use subwords::Ngrams;
pub use text::Text;
pub use train::{Algorithm, Loss, TrainConfig};
pub use tsne::{Layout, Tsne};
pub use vectors::Vectors;
