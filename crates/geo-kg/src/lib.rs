#![doc = include_str!("../README.md")]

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
pub use geo_core;
pub use graph::Graph;
pub use ontology::{
    Characteristic, Closure, Explanation, Fact, Name, NameKind, Ontology, Problem, ProblemKind, Property,
    Report, ResultFormat, Rule, Step, Syntax, TermId,
};
pub use oxrdf;
pub use parts::{Evidence, Kind, Measure, Node, NodeId, PART_OF, Placement};
pub use places::{Gazetteer, Level, Located, Place, TownshipError};
pub use query::{Filter, Hit, Ranked};
pub use schema::{Correction, EntityType, Link, Names, Schema};
pub use walk::Triple;
