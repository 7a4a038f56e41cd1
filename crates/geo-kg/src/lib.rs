//! A knowledge graph of papers and the entities that they name, as in section 6.4 of the
//! geohazard paper. Every edge keeps its evidence, and node ids derive from content, so the same
//! papers give the same graph in any order.
//!
//! ```
//! use geo_core::{Dictionary, Tagger, Term};
//! use geo_kg::{Graph, Naming, Relations};
//!
//! let methods = Dictionary::new(&[Term::new("random forest", "METHOD")])?;
//! let papers = [methods.tag("We use random forest.")?, methods.tag("Random Forest again.")?];
//!
//! let mut graph = Graph::default();
//! graph.add_papers(&papers, &Relations::from_iter([("METHOD", "uses method")]), &Naming::default());
//! assert_eq!(graph.top("METHOD", 15)[0].papers, 2);
//! # Ok::<(), geo_core::Error>(())
//! ```

mod error;
mod graph;
mod naming;
mod ontology;
mod parts;
mod places;
mod query;
mod store;

pub use error::{Error, Result};
pub use graph::{Added, Graph, Relations};
pub use naming::{Correction, Naming};
pub use ontology::{
    Characteristic, Closure, Explanation, Fact, INFERRED_GRAPH, Name, NameKind, Ontology, Problem,
    ProblemKind, Property, Report, ResultFormat, Rule, Step, Syntax, TermId,
};
pub use oxrdf;
pub use parts::{Edge, Evidence, Node, NodeId, Paper};
pub use places::{Gazetteer, Level, Located, Place, TownshipError};
pub use query::{Mention, Ranked, Triple};
