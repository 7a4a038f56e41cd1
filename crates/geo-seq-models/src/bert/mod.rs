//! BERT (Devlin et al., 2019), as `transformers` saves it.

mod checkpoint;
mod classifier;
mod hub;
mod word_piece;

use std::path::Path;

use geo_core::{Lexicon, Result, Sentence, Span};
use ndarray::Array2;

pub(crate) use self::checkpoint::Checkpoint;
pub use self::hub::is_hub_name;
pub(crate) use self::word_piece::{Pieces, WordPiece, basic_words};
use crate::batch::Batch;
use crate::inputs::{Cutter, Inputs};
use crate::native::Native;

/// BERT's encoder alone, on the native backend.
#[derive(Clone, Debug)]
pub struct Bert {
    inputs: Inputs,
    native: Native,
}

impl Bert {
    /// Reads a folder, or fetches a model by its name on the Hugging Face hub.
    ///
    /// # Errors
    /// If it cannot be had, is no BERT or lacks a tensor.
    pub fn load(name: impl AsRef<Path>) -> Result<Self> {
        let mut inputs = Inputs::new(Cutter::Bert, Lexicon::default());
        let (layers, weights) = Checkpoint::open(name.as_ref())?.encoder(&mut inputs)?;
        Ok(Self { native: Native::new(&layers, &inputs, &weights, geo_simd::Precision::Floats), inputs })
    }

    /// The words of `text`, and a row for each: the last layer at the word's first piece.
    pub fn encode(&self, text: &str) -> (Vec<Span>, Array2<f32>) {
        let sentence = Sentence { text, tokens: basic_words(text, Span::new(0, text.len())) };
        let rows = self.native.output(&Batch::new(&[self.inputs.encode(&sentence)], &[]));
        (sentence.tokens, rows)
    }
}
