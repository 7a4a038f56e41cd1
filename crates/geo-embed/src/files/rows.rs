use std::io::{self, Read};
use std::path::Path;

use ndarray::Array2;

use super::Flaws;
use crate::subwords::Subwords;
use crate::vectors::Words;
use crate::{Error, Result, Vectors};

/// The most numbers that a vector may have.
pub(crate) const MAX_DIMENSIONS: usize = 1 << 16;
pub(super) const MAX_WORD_BYTES: u64 = 1 << 16;

pub(super) const CUT_SHORT: &str = "the file is cut short or damaged; copy or download it again";

/// Rows as they are read. It grows with what a file holds, not with what its header claims.
#[derive(Default)]
pub(super) struct Rows {
    words: Words,
    values: Vec<f32>,
    flaws: Flaws,
}

impl Rows {
    /// Takes over a matrix with a row for each word, without a second copy of it.
    pub fn of(words: &[Vec<u8>], matrix: Array2<f32>) -> Self {
        let dimensions = matrix.ncols();
        let mut rows = Self { values: matrix.into_raw_vec_and_offset().0, ..Self::default() };
        for (row, word) in words.iter().enumerate() {
            if rows.add_word(word) {
                rows.values.copy_within(
                    row * dimensions..(row + 1) * dimensions,
                    (rows.words.len() - 1) * dimensions,
                );
            }
        }
        rows.values.truncate(rows.words.len() * dimensions);
        rows
    }

    pub fn push(&mut self, word: &[u8], values: &[f32]) {
        if self.add_word(word) {
            self.values.extend_from_slice(values);
        }
    }

    /// Whether the word is new.
    fn add_word(&mut self, word: &[u8]) -> bool {
        let new = self.words.insert(String::from_utf8_lossy(word).into());
        self.flaws.damaged_words += usize::from(str::from_utf8(word).is_err());
        self.flaws.repeated_words += usize::from(!new);
        new
    }

    /// How many rows were read, repeats included.
    pub fn count(&self) -> usize {
        self.words.len() + self.flaws.repeated_words
    }

    pub fn finish(
        self,
        path: &Path,
        dimensions: usize,
        subwords: Option<Subwords>,
    ) -> Result<(Vectors, Flaws)> {
        if self.words.is_empty() {
            return Err(Error::unreadable(path, "is empty: it has no vectors", CUT_SHORT));
        }
        if self.flaws.damaged_words > 1 && 4 * self.flaws.damaged_words > self.count() {
            let finding = format!("{} of its {} words are not UTF-8", self.flaws.damaged_words, self.count());
            return Err(Error::unreadable(path, finding, "if it is text, save it again as UTF-8"));
        }
        let matrix = Array2::from_shape_vec((self.words.len(), dimensions), self.values).expect("whole rows");
        let too_large = |_| Error::unreadable(path, "a vector is too long to measure", CUT_SHORT);
        Ok((Vectors::assemble(self.words, matrix, subwords).map_err(too_large)?, self.flaws))
    }
}

/// Fills `values` with finite little-endian numbers.
pub(super) fn read_floats(source: &mut impl Read, values: &mut [f32]) -> io::Result<()> {
    source.read_exact(bytemuck::cast_slice_mut(values))?;
    values.iter_mut().for_each(|value| *value = f32::from_bits(u32::from_le(value.to_bits())));
    // Without an early exit, so that it vectorises.
    match values.iter().fold(true, |finite, value| finite & value.is_finite()) {
        true => Ok(()),
        false => Err(io::Error::new(io::ErrorKind::InvalidData, "a value is not a finite number")),
    }
}

/// What went wrong in reading, as the end of a sentence.
pub(super) fn cause(error: &io::Error) -> String {
    if error.kind() == io::ErrorKind::UnexpectedEof { "the file ends".to_owned() } else { error.to_string() }
}
