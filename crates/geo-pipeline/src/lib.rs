#![doc = include_str!("../README.md")]

mod build;
mod compare;
mod distillation;
mod domain;
mod domain_files;
mod earlier;
mod embedding;
mod error;
mod folder;
mod instances;
mod mistakes;
mod models;
mod name_table;
mod paper_names;
mod picking;
mod ready;
mod settings;
mod townships;
mod training;
mod weak;

pub use build::{Added, Built, Event, Source, build};
pub use compare::{Trial, compare};
pub use distillation::teach;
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
pub use {geo_core, geo_corpus, geo_crf, geo_embed, geo_kg, geo_seq_models, geo_view};
