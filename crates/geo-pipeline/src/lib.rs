//! What spans the geokg crates: domains, the choice of model, and the whole job from documents
//! to a graph and its page.
//!
//! ```
//! use geo_core::Tagger;
//! use geo_pipeline::Domain;
//!
//! let tagger = Domain::load("geohazard")?.tagger()?;
//! let paper = tagger.tag("以舟曲县为例，采用信息量模型。")?;
//! let names: Vec<_> = paper.entities().map(|entity| (entity.label(), entity.text())).collect();
//! assert_eq!(names, [("LOCATION", "舟曲县"), ("METHOD", "信息量模型")]);
//! # Ok::<(), geo_pipeline::Error>(())
//! ```

mod build;
mod compare;
mod distillation;
mod domain;
mod domain_files;
mod embedding;
mod error;
mod folder;
mod instances;
mod language;
mod mistakes;
mod models;
mod name_table;
mod picking;
mod ready;
mod townships;
mod training;
mod weak;

pub use build::{Added, Built, Event, Source, build};
pub use compare::{Trial, compare};
pub use distillation::{distill, is_raw, teach};
pub use domain::Domain;
pub use embedding::{embedding_text, load_vectors, save_vectors, types_path, word_map};
pub use error::{Error, Result};
pub use folder::Folder;
pub use geo_seq_models::{Device, Preset};
pub use models::{Arch, load_model, load_model_on};
pub use picking::pick;
pub use ready::{DomainTagger, PassedOver};
pub use townships::read_townships;
pub use training::Training;
pub use weak::Weak;
