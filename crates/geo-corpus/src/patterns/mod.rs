//! Patterns of the form trigger, phrase, head word (the geohazard paper's Table 2), as a cascade.
//!
//! Known words are first replaced by one symbol for each class. Each regular expression then runs
//! over the symbols in turn, and what it captures becomes a symbol too. So "anything but a
//! function word" is a character class, and a pattern can build on those before it.

mod compile;
mod symbols;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use geo_core::{Annotation, Document, Language, MatchOrder, Tagger, Term, fold, is_unspaced};
use serde::Deserialize;

use self::compile::Cascade;
use self::symbols::Symbols;
use crate::{Error, Result};

/// The sentences that a grammar is for.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a regular expression, or { regex, reject, repeat }")]
enum Pattern {
    Plain(String),
    Full {
        regex: String,
        /// Captures that this matches are let go.
        reject: Option<String>,
        /// Run again until nothing changes, to walk along a list.
        #[serde(default)]
        repeat: bool,
    },
}

/// One file of patterns. `docs/domains.md` describes it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grammar {
    #[serde(skip)]
    path: PathBuf,
    language: Option<Language>,
    patterns: Vec<Pattern>,
    generic: Vec<String>,
    fragments: BTreeMap<String, String>,
    words: BTreeMap<String, Vec<String>>,
}

impl Grammar {
    /// Parses the TOML of a file that messages call `path`.
    ///
    /// # Errors
    /// If it is not TOML, or has an unknown key.
    pub fn parse(path: impl AsRef<Path>, toml: &str) -> Result<Self> {
        let path = path.as_ref().to_owned();
        match toml::from_str(toml) {
            Ok(grammar) => Ok(Self { path, ..grammar }),
            Err(error) => Err(Error::Grammar { path, finding: error.to_string().trim_end().to_owned() }),
        }
    }

    fn fault(&self, finding: String) -> Error {
        Error::Grammar { path: self.path.clone(), finding }
    }
}

/// A [`Tagger`] made of grammars and known terms.
#[derive(Debug)]
pub struct Patterns {
    labels: Vec<String>,
    chinese: Cascade,
    english: Cascade,
}

impl Patterns {
    /// Compiles grammars that find entities of the types `labels`. The `terms` are entities from
    /// the start, which patterns may extend, join or demote.
    ///
    /// # Errors
    /// If a pattern is not a regular expression, or names a class that does not exist.
    pub fn new(grammars: &[Grammar], labels: &[String], terms: &[Term]) -> Result<Self> {
        let mut labels = labels.to_vec();
        for term in terms {
            if !labels.contains(&term.label) {
                labels.push(term.label.clone());
            }
        }
        let compile = |language| {
            let applies = |grammar: &&Grammar| grammar.language.is_none_or(|own| own == language);
            let can_occur = |term: &&Term| language == Language::Chinese || !term.text.contains(is_unspaced);
            Cascade::new(
                &grammars.iter().filter(applies).collect::<Vec<_>>(),
                &labels,
                terms.iter().filter(can_occur),
            )
        };
        let (chinese, english) = rayon::join(|| compile(Language::Chinese), || compile(Language::English));
        Ok(Self { chinese: chinese?, english: english?, labels })
    }
}

impl Tagger for Patterns {
    fn find(&self, document: &Document) -> geo_core::Result<Vec<Annotation>> {
        let mut found = Vec::new();
        for sentence in document.sentences() {
            let text = &document.text()[sentence];
            let cascade = if is_chinese(text) { &self.chinese } else { &self.english };
            let mut symbols = Symbols::new(text, &cascade.lexicon.find(text, MatchOrder::LeftmostLongest));
            cascade.rules.iter().for_each(|rule| rule.apply(&mut symbols));
            for (span, class) in symbols.classed() {
                if let Some(label) = self.labels.get(class)
                    && !cascade.generic.contains(&fold(&text[span]))
                {
                    found.push(Annotation::weak(span.shifted(sentence.start), label));
                }
            }
        }
        Ok(found)
    }
}

/// An English sentence stays English when it gives a name in Chinese too.
fn is_chinese(sentence: &str) -> bool {
    let characters = sentence.chars().filter(|&c| is_unspaced(c)).count();
    characters > 0 && characters >= sentence.split_ascii_whitespace().count() / 2
}
