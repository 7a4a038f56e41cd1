//! What every geokg crate shares: documents, tokens, tags, scores, stored files, and the traits
//! that let patterns, dictionaries, CRFs and networks stand in for each other.
//!
//! ```
//! use geo_core::{Dictionary, Tagger, Term};
//!
//! let rocks = Dictionary::new(&[Term::new("花岗岩", "ROCK"), Term::new("tin ore", "ORE")])?;
//! let document = rocks.tag("深１０㎞处见花岗岩 and Tin  ore.")?;
//! let names: Vec<_> = document.entities().map(|entity| entity.text()).collect();
//! assert_eq!(names, ["花岗岩", "Tin  ore"]);
//! # Ok::<(), geo_core::Error>(())
//! ```

mod annotation;
mod cell;
mod corpus;
mod course;
mod dictionary;
mod document;
mod error;
mod fold;
mod labelled;
mod lexicon;
mod output;
mod scheme;
mod score;
mod script;
mod sentences;
mod span;
mod stored;
mod structure;
mod tag_set;
mod tagger;
mod terms;
mod tokenize;
mod trainer;

pub use annotation::{Annotation, Entity, Origin, Relation};
pub use cell::{as_cell, from_cell};
pub use corpus::Corpus;
pub use course::{Course, Material, Stopping};
pub use dictionary::{Dictionary, Term};
pub use document::{Document, Labelled, Meta};
pub use error::{Error, Result, excerpt};
pub use fold::{Folded, as_word, fold, fold_into, plural, singular};
pub use labelled::{LabelledSentence, labelled_sentences};
pub use lexicon::{Lexicon, Word, WordMatch};
pub use output::{check_writable, write_whole};
pub use scheme::{Chunk, Orphans, Position, Scheme, Tag, TagScheme, chunks};
pub use score::{Counts, Scores};
pub use script::{Shape, is_unspaced};
pub use sentences::split_sentences;
pub use span::{CharOffsets, Span};
pub use stored::{Floats, Format};
pub use structure::{Section, Structure, Table};
pub use tag_set::{TagId, TagSet, Target};
pub use tagger::Tagger;
pub use terms::{Case, MatchOrder, TermMatch, TermMatcher};
pub use tokenize::{Characters, Segmenter, Sentence, Tokenizer, Words};
pub use trainer::{Marginals, Model, Progress, Reading, Run, Trainer};
