//! Reads and writes corpora, and builds one from raw text as the geohazard paper does: patterns
//! yield seeds, and the seeds label the text.
//!
//! ```
//! use geo_core::{Corpus, Dictionary, Document, Tagger};
//! use geo_corpus::{Grammar, Patterns, seeds};
//!
//! let grammar = Grammar::parse("methods.toml", r#"
//!     patterns = ['{trigger}(?<METHOD>\p{Han}{2,8}{head})']
//!     words = { trigger = ["采用", "利用"], head = ["模型", "法"] }
//! "#)?;
//! let patterns = Patterns::new(&[grammar], &["METHOD".to_owned()], &[])?;
//! let mut corpus = Corpus::from(vec![Document::new("采用信息量模型。信息量模型精度较高。")]);
//!
//! let terms: Vec<_> = seeds(&patterns, &corpus)?.into_iter().map(|seed| seed.term).collect();
//! Dictionary::new(&terms)?.tag_all(&mut corpus)?;
//! assert_eq!(corpus[0].entities().len(), 2);
//! # Ok::<(), geo_corpus::Error>(())
//! ```

mod annotations;
mod check;
mod corrections;
mod error;
mod folders;
mod jsonl;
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
pub use jsonl::write_jsonl;
pub use lines::read_text;
pub use log::{Cases, Log, Summary};
pub use papers::{Field, merge_papers, same_papers};
pub use patterns::{Grammar, Patterns};
#[cfg(feature = "prepare")]
pub use prepare::{Chinese, Preparation, Preparer};
pub use reader::{Documents, Prose, Reader, in_chunks, read};
pub use seeds::{Seed, as_seeds, seeds};
pub use table::{parse_rows, read_rows, write_rows};
pub use term_table::{parse_terms, read_terms, write_seeds, write_terms};
pub use weak::open_labels;
pub use word_list::read_words;
