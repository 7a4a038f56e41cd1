//! Pages for geokg graphs. Each is one HTML file that works offline.
//!
//! ```
//! use geo_core::{Dictionary, Tagger, Term};
//! use geo_kg::{Graph, Relations};
//!
//! let paper = Dictionary::new(&[Term::new("InSAR", "METHOD")])?.tag("We use InSAR.")?;
//! let mut graph = Graph::default();
//! graph.add_papers(&[paper], &Relations::default());
//! assert!(geo_view::overview(&graph, &[]).contains("InSAR"));
//! # Ok::<(), geo_core::Error>(())
//! ```

mod overview;
mod page;

pub use overview::{Heading, overview};
