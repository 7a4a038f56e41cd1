#![doc = include_str!("../README.md")]

mod annotations;
mod archive;
mod check;
mod copies;
mod corrections;
mod error;
mod folders;
mod jsonl;
mod limits;
mod lines;
mod log;
mod papers;
mod patterns;
#[cfg(feature = "prepare")]
mod prepare;
mod reader;
mod recognise;
mod record;
mod reports;
mod results;
mod seeds;
mod source;
mod table;
mod term_table;
mod typography;
mod weak;
mod word_list;

pub use annotations::{Format, Losses, write_brat};
pub use check::{Finding, check, shared_sentences};
pub use corrections::{correct_terms, names};
pub use error::{Error, Result};
pub use folders::files;
pub use geo_core;
pub use jsonl::write_jsonl;
pub use lines::read_text;
pub use log::{Cases, Log, Summary};
pub use papers::{Field, merge_papers, same_papers};
pub use patterns::{Grammar, Patterns};
#[cfg(feature = "prepare")]
pub use prepare::{Chinese, Preparation, Preparer};
pub use reader::{Documents, Prose, Reader, in_chunks, read};
pub use results::is_result;
pub use seeds::{Seed, as_seeds, seeds};
pub use table::{parse_rows, read_rows, write_rows};
pub use term_table::{parse_terms, read_terms, write_seeds, write_terms};
pub use weak::open_labels;
pub use word_list::read_words;
