//! Pages, pictures and tables for geokg's graphs and word vectors. A page is one offline file.
//!
//! ```
//! use geo_core::{Dictionary, Tagger, Term};
//! use geo_kg::{Graph, Schema};
//!
//! let paper = Dictionary::new(&[Term::new("InSAR", "METHOD")])?.tag("We use InSAR.")?;
//! let graph = Graph::new(Schema::default(), [paper])?;
//! assert!(geo_view::explorer(&graph).contains("InSAR"));
//! # Ok::<(), geo_kg::Error>(())
//! ```

mod cards;
mod columns;
mod comparison;
mod explorer;
mod map;
mod page;

pub use cards::cards;
pub use columns::side_by_side;
pub use comparison::{Comparison, CurvePoint, Figures, Mistake, MistakeKind, ModelReport, RunReport};
pub use explorer::explorer;
pub use map::{Map, MapPoint};
