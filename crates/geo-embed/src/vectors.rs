use std::collections::BTreeMap;
use std::sync::OnceLock;

use geo_core::as_word;
use indexmap::IndexSet;
use ndarray::{Array1, Array2, ArrayView2};
use rayon::prelude::*;

use crate::sketch::Sketch;
use crate::subwords::Subwords;
use crate::{Error, Result};

pub(crate) type Words = IndexSet<Box<str>, foldhash::fast::RandomState>;

const SUGGESTIONS: usize = 5;

/// Words, commonest first, each with a vector and perhaps some types.
#[derive(Clone, Debug)]
pub struct Vectors {
    pub(crate) words: Words,
    pub(crate) matrix: Array2<f32>,
    /// One over each row's length, or 0 for a row of zeros. It spares a second, normalised matrix.
    pub(crate) inverse_norms: Vec<f32>,
    pub(crate) subwords: Option<Subwords>,
    /// Made for the first query that can use it.
    pub(crate) sketch: OnceLock<Sketch>,
    /// The types that some word has.
    pub(crate) labels: IndexSet<String>,
    /// Each typed row's labels, in the order that they were given for it.
    pub(crate) types: BTreeMap<usize, Vec<usize>>,
}

impl Vectors {
    /// Vectors from a row for each word.
    ///
    /// # Errors
    /// Unless there are as many rows as distinct words, and all numbers are finite.
    pub fn new<S: AsRef<str>>(words: &[S], matrix: Array2<f32>) -> Result<Self> {
        Self::assemble(
            words.iter().map(|word| word.as_ref().into()).collect(),
            matrix.as_standard_layout().into_owned(),
            None,
        )
    }

    pub(crate) fn assemble(words: Words, matrix: Array2<f32>, subwords: Option<Subwords>) -> Result<Self> {
        let (rows, dimensions) = matrix.dim();
        let norms: Vec<f32> =
            (0..rows).into_par_iter().map(|row| matrix.row(row).dot(&matrix.row(row)).sqrt()).collect();
        if words.len() != rows || matrix.is_empty() || !norms.iter().all(|norm| norm.is_finite()) {
            return Err(Error::BadMatrix { words: words.len(), rows, dimensions });
        }
        let inverse_norms =
            norms.into_iter().map(|norm| if norm.is_normal() { norm.recip() } else { 0.0 }).collect();
        Ok(Self {
            words,
            matrix,
            inverse_norms,
            subwords,
            sketch: OnceLock::new(),
            labels: IndexSet::new(),
            types: BTreeMap::new(),
        })
    }

    /// The words, in the order of the rows.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.words.iter().map(|word| &**word)
    }

    /// The word of a row.
    pub fn word(&self, row: usize) -> &str {
        &self.words[row]
    }

    /// A row for each word.
    pub fn matrix(&self) -> ArrayView2<'_, f32> {
        self.matrix.view()
    }

    /// Whether unseen words get vectors too, from their n-grams.
    pub fn has_subwords(&self) -> bool {
        self.subwords.is_some()
    }

    /// The row of `word` as it is typed, or else in lower case with `_` for spaces and hyphens,
    /// so that `Iron ore` finds `iron_ore`.
    pub fn row(&self, word: &str) -> Option<usize> {
        let find = |word: &str| self.words.get_index_of(word);
        find(word)
            .or_else(|| find(&word.replace(' ', "_")))
            .or_else(|| find(&word.to_lowercase()))
            .or_else(|| find(&as_word(word)))
    }

    /// The vector of a word, or one made of its n-grams if there are subwords.
    ///
    /// # Errors
    /// If it has neither. The error suggests words that are spelt like it.
    pub fn vector(&self, word: &str) -> Result<Array1<f32>> {
        if let Some(row) = self.row(word) {
            return Ok(self.matrix.row(row).to_owned());
        }
        let from_ngrams = |word: &str| {
            let (sum, count) = self.subwords.as_ref()?.sum(word.as_bytes());
            sum.iter().any(|&value| value != 0.0).then(|| sum / count as f32)
        };
        // A model that never saw a capital has no n-gram with one.
        let uncased = || !self.words().any(|word| word.contains(char::is_uppercase));
        let lower = word.to_lowercase();
        let spelling = if lower != word && self.has_subwords() && uncased() { &lower } else { word };
        from_ngrams(&spelling.replace(' ', "_"))
            .ok_or_else(|| Error::UnknownWord { word: word.to_owned(), suggestions: self.suggestions(word) })
    }

    pub(crate) fn unit_vector(&self, word: &str) -> Result<Array1<f32>> {
        Ok(unit(self.vector(word)?))
    }

    pub(crate) fn unit_row(&self, row: usize) -> Array1<f32> {
        &self.matrix.row(row) * self.inverse_norms[row]
    }

    /// The cosine of two words' vectors.
    ///
    /// # Errors
    /// As [`Vectors::vector`].
    pub fn similarity(&self, a: &str, b: &str) -> Result<f32> {
        Ok(self.unit_vector(a)?.dot(&self.unit_vector(b)?))
    }

    /// A few words that are spelt like `word` or contain it, the closest and then the commonest first.
    pub fn suggestions(&self, word: &str) -> Vec<String> {
        let typed = as_word(word);
        let length = typed.chars().count();
        let allowed = length.div_ceil(4).min(3);
        let close = (0..self.words.len()).into_par_iter().filter_map(|row| {
            let known = self.words[row].to_lowercase();
            let edits = (known.chars().count().abs_diff(length) <= allowed)
                .then(|| strsim::osa_distance(&typed, &known));
            let contains = || (typed.len() >= 4 && known.contains(&typed)).then_some(allowed + 1);
            Some((edits.filter(|&edits| edits <= allowed && edits < length).or_else(contains)?, row))
        });
        let mut close: Vec<_> = close.collect();
        close.sort_unstable();
        close.into_iter().take(SUGGESTIONS).map(|(_, row)| self.words[row].to_string()).collect()
    }
}

pub(crate) fn unit(vector: Array1<f32>) -> Array1<f32> {
    let norm = vector.dot(&vector).sqrt();
    if norm.is_normal() { vector / norm } else { vector }
}
