//! What spans the geokg crates: domains, the choice of model, and the whole job from documents
//! to a graph and its page.
//!
//! ```
//! use geo_core::Tagger;
//! use geo_pipeline::Domain;
//!
//! let patterns = Domain::load("geohazard")?.patterns()?;
//! let paper = patterns.tag("以舟曲县为例，采用信息量模型。")?;
//! let names: Vec<_> = paper.entities().map(|entity| (entity.label(), entity.text())).collect();
//! assert_eq!(names, [("LOCATION", "舟曲县"), ("METHOD", "信息量模型")]);
//! # Ok::<(), geo_pipeline::Error>(())
//! ```

mod build;
mod domain;
mod embedding;
mod error;
mod folder;
mod models;

pub use build::{Built, Event, Source, build};
pub use domain::Domain;
pub use embedding::{embedding_text, load_vectors, save_vectors, types_path, word_map};
pub use error::{Error, Result};
pub use folder::Folder;
pub use models::{Arch, Training, load_model};
