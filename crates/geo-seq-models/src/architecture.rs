use geo_embed::Algorithm;
use geo_simd::Cell;
use serde::{Deserialize, Serialize};

use crate::Source;

/// What a network takes for a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    /// Whatever its corpus has: a character in Chinese, a word in English.
    AsCorpus,
    /// A word, as the lexicon cuts Chinese.
    Word,
}

/// A part of what a network sees at each token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Input {
    /// Vectors of the given length, learnt with the tags.
    Learnt(Source, usize),
    /// Vectors of the given length that training leaves alone. They are the given ones, or else
    /// are made by the algorithm from the corpus and the raw text.
    Pretrained(Source, usize, Algorithm),
    /// The same, but left out if there are neither given vectors nor raw text.
    Optional(Source, usize, Algorithm),
    /// This many convolution filters over a token's characters, each at its maximum. It is left
    /// out where the tokens are mostly single characters.
    Spelling(usize),
    /// BERT's last layer at the token's first piece.
    Bert,
}

/// Inputs side by side, then branches of stacked bidirectional layers, then a CRF.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Architecture {
    /// What a token is.
    pub unit: Unit,
    /// What the network sees of each.
    pub inputs: Vec<Input>,
    /// The recurrent unit.
    pub cell: Cell,
    /// The units in each direction.
    pub hidden: usize,
    /// The depth of each branch, if there are any. Several combine as `h1 + h1 * h2 * …`.
    pub depths: Vec<usize>,
    /// The share of the inputs' values that training drops.
    pub input_dropout: f32,
    /// The share of the encoder's values that training drops.
    pub dropout: f32,
}

impl Architecture {
    /// Whether BERT is among its inputs.
    pub fn has_bert(&self) -> bool {
        self.inputs.contains(&Input::Bert)
    }

    /// Adds each token's pair with the next as an input, unless it is one.
    pub fn add_bigrams(&mut self) {
        if !self.inputs.iter().any(|input| matches!(input, Input::Learnt(Source::Bigrams, _))) {
            self.inputs.push(Input::Learnt(Source::Bigrams, 32));
        }
    }
}
