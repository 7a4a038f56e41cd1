//! A knowledge graph of papers and the entities that they name, with its ontology, places, queries
//! and exports. Every edge keeps its evidence, and node ids derive from content, so the same papers
//! give the same graph in any order.
//!
//! ```
//! use geo_core::{Dictionary, Tagger, Term};
//! use geo_kg::{Filter, Graph, Kind, Schema};
//!
//! let methods = Dictionary::new(&[Term::new("random forest", "METHOD")])?;
//! let papers = [methods.tag("We use random forest.")?, methods.tag("Random Forest again.")?];
//!
//! let graph = Graph::new(Schema::default(), papers)?;
//! assert_eq!(graph.top(&Kind::Entity("METHOD".into()), &Filter::default())[0].papers, 2);
//! # Ok::<(), geo_kg::Error>(())
//! ```

mod bibliography;
mod derive;
mod error;
mod export;
mod graph;
mod naming;
mod ontology;
mod parts;
mod places;
mod query;
mod schema;
mod store;
pub mod survey;
mod walk;

pub use error::{Error, Result};
pub use export::{Export, NEO4J_IMPORT, Tables};
pub use graph::Graph;
pub use ontology::{
    Characteristic, Closure, Explanation, Fact, INFERRED_GRAPH, Name, NameKind, Ontology, Problem,
    ProblemKind, Property, Report, ResultFormat, Rule, Step, Syntax, TermId,
};
pub use oxrdf;
pub use parts::{Evidence, Kind, Measure, Node, NodeId, PART_OF, Placement};
pub use places::{Gazetteer, Level, Located, Place, TownshipError};
pub use query::{Filter, Hit, Ranked};
pub use schema::{Correction, EntityType, Link, Names, Schema};
pub use walk::Triple;
