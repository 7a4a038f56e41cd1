//! From text to the numbers that a network looks up.

mod cutter;
mod pretrained;
mod source;
mod vocabulary;

use std::collections::BTreeMap;

use geo_core::{Document, Lexicon, Sentence, Tokenizer, fold};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::cutter::Cutter;
pub(crate) use self::pretrained::pretrained_table;
use self::source::{Analysis, letters};
pub use self::source::{Grouping, Key, Source};
pub(crate) use self::vocabulary::Vocabulary;
use crate::bert::{Pieces, WordPiece};

/// The index of one table of vectors.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Field {
    pub source: Source,
    pub vocabulary: Vocabulary,
    /// Training leaves the table alone.
    pub pretrained: bool,
}

/// `weight` times row `id` of a table goes into `cell`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub cell: u32,
    pub id: u32,
    /// The row that it would be if its key were unknown.
    #[cfg(feature = "torch")]
    pub unknown: u32,
    pub weight: f32,
}

/// A sentence as numbers.
#[derive(Clone, Debug)]
pub(crate) struct Encoded {
    pub length: usize,
    pub fields: Vec<Vec<Entry>>,
    /// The token of each letter, if a field spells them.
    pub letters: Vec<u32>,
    pub pieces: Pieces,
}

/// All that a network needs to read text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Inputs {
    pub cutter: Cutter,
    pub lexicon: Lexicon,
    /// How often each word occurred outside any longer one.
    pub counts: BTreeMap<String, u32>,
    pub fields: Vec<Field>,
    pub word_piece: Option<WordPiece>,
}

impl Inputs {
    pub fn new(cutter: Cutter, lexicon: Lexicon) -> Self {
        Self { cutter, lexicon, counts: BTreeMap::new(), fields: Vec::new(), word_piece: None }
    }

    /// Counts the words of `documents` as Ma et al. (2020) do, if any field weighs them.
    pub fn count_words<'a>(&mut self, documents: impl Iterator<Item = &'a Document>) {
        if !self.fields.iter().any(|field| matches!(field.source, Source::Words(..))) {
            return;
        }
        let outermost = |document: &&Document| {
            let mut words = Vec::new();
            for sentence in self.cutter.sentences(document) {
                let mut reached = 0;
                for word in self.lexicon.matches(&sentence) {
                    words.extend((word.token_range.end > reached).then(|| fold(word.text)));
                    reached = reached.max(word.token_range.end);
                }
            }
            words
        };
        let mut counts = foldhash::HashMap::<String, u32>::default();
        for chunk in documents.collect::<Vec<_>>().chunks(1024) {
            for word in chunk.par_iter().flat_map_iter(outermost).collect::<Vec<_>>() {
                *counts.entry(word).or_default() += 1;
            }
        }
        for (word, count) in counts {
            let total = self.counts.entry(word).or_default();
            *total = total.saturating_add(count);
        }
    }

    /// Adds what `sentences` look up `min_count` times to the vocabularies of the learnt tables.
    pub fn learn<'a>(&mut self, sentences: impl Iterator<Item = Sentence<'a>>, min_count: usize) {
        let mut counts = vec![foldhash::HashMap::<String, usize>::default(); self.fields.len()];
        for sentence in sentences {
            let analysis = Analysis::new(&sentence, &self.lexicon, &self.counts);
            for (Field { source, vocabulary, .. }, counts) in
                self.fields.iter_mut().zip(&mut counts).filter(|(field, _)| !field.pretrained)
            {
                source.for_each(&analysis, |lookup| {
                    let mut is_common = || {
                        let count = counts.entry(lookup.key.to_owned()).or_default();
                        *count += 1;
                        *count >= if *source == Source::Bigrams { 2 * min_count } else { min_count }
                    };
                    if min_count <= 1 || is_common() {
                        vocabulary.add(lookup.key);
                    }
                });
            }
        }
    }

    pub fn encode(&self, sentence: &Sentence) -> Encoded {
        let analysis = Analysis::new(sentence, &self.lexicon, &self.counts);
        let entries = |Field { source, vocabulary, .. }: &Field| {
            let mut entries = Vec::with_capacity(sentence.tokens.len());
            source.for_each(&analysis, |lookup| {
                entries.push(Entry {
                    cell: lookup.cell as u32,
                    id: vocabulary.id(lookup.key, lookup.shape),
                    #[cfg(feature = "torch")]
                    unknown: lookup.shape as u32,
                    weight: lookup.weight,
                });
            });
            entries
        };
        let spelt = self.fields.iter().any(|field| field.source == Source::Letters);
        let tokens = sentence.surfaces().zip(0..).take_while(|_| spelt);
        Encoded {
            length: sentence.tokens.len(),
            fields: self.fields.iter().map(entries).collect(),
            letters: tokens
                .flat_map(|(surface, token)| letters(surface).into_iter().map(move |_| token))
                .collect(),
            pieces: self
                .word_piece
                .as_ref()
                .map(|word_piece| word_piece.encode(sentence))
                .unwrap_or_default(),
        }
    }
}
