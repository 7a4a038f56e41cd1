//! Pages, pictures and tables for geokg's graphs and word vectors. A page is one offline file.
//!
//! ```
//! use geo_core::{Dictionary, Tagger, Term};
//! use geo_kg::{Graph, Naming, Relations};
//!
//! let paper = Dictionary::new(&[Term::new("InSAR", "METHOD")])?.tag("We use InSAR.")?;
//! let mut graph = Graph::default();
//! graph.add_papers(&[paper], &Relations::default(), &Naming::default());
//! assert!(geo_view::overview(&graph, &[]).contains("InSAR"));
//! # Ok::<(), geo_core::Error>(())
//! ```

mod columns;
mod comparison;
mod map;
mod overview;
mod page;

pub use columns::side_by_side;
pub use comparison::{Comparison, CurvePoint, Figures, Mistake, MistakeKind, ModelReport, RunReport};
pub use map::{Map, MapPoint};
pub use overview::{Heading, overview};
