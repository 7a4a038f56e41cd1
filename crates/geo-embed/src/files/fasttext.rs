//! fastText's `.bin`: settings, words, an input matrix of words and then n-grams, an output matrix.

use std::io::{self, BufRead, Read};
use std::path::Path;

use ndarray::{Array2, Axis};
use rayon::prelude::*;

use super::Flaws;
use super::rows::{CUT_SHORT, MAX_DIMENSIONS, MAX_WORD_BYTES, Rows, cause, read_floats};
use crate::subwords::{Ngrams, Subwords};
use crate::{Error, Result, Vectors};

pub(super) const MAGIC: [u8; 4] = 793_712_314_i32.to_le_bytes();
const SUPERVISED: usize = 3;
const END_OF_LINE: &[u8] = b"</s>";

struct Parser<'a, R> {
    path: &'a Path,
    source: R,
    /// The part being read, for messages.
    part: &'static str,
}

pub(super) fn read(path: &Path, source: impl BufRead) -> Result<(Vectors, Flaws)> {
    let mut parser = Parser { path, source, part: "settings" };
    let [_magic, version, dimensions, _, _, _, _, _, _, model, buckets, min, max, _] = parser.sizes()?;
    let _subsampling: [u8; 8] = parser.bytes()?;
    if !(11..=12).contains(&version) || !(1..=MAX_DIMENSIONS).contains(&dimensions) {
        let finding = format!("this fastText file has version {version} and {dimensions} dimensions");
        return Err(Error::unreadable(
            path,
            finding,
            "versions 11 and 12 are read; use its .vec file instead",
        ));
    }
    let words = parser.words()?;

    parser.part = "input vectors";
    let shape = parser.matrix_shape()?;
    if shape != [words.len() + buckets, dimensions].map(|size| size as u64) {
        return Err(parser.fault("their number does not fit the words and buckets".to_owned()));
    }
    let (mut own, ngram_rows) = (parser.rows(words.len(), dimensions)?, parser.rows(buckets, dimensions)?);
    parser.part = "output vectors";
    let [rows, columns] = parser.matrix_shape()?;
    parser.skip(rows.saturating_mul(columns).saturating_mul(4))?;

    let ngrams = Ngrams { min, max, buckets: buckets as u32 };
    let used = ngrams.is_sound() && !(version == 11 && model == SUPERVISED);
    let subwords =
        used.then(|| Subwords { ngrams, buckets: (0..ngrams.buckets).collect(), rows: ngram_rows });
    if let Some(subwords) = &subwords {
        own.axis_iter_mut(Axis(0)).collect::<Vec<_>>().into_par_iter().zip(&words).for_each(
            |(mut row, word)| {
                if word != END_OF_LINE {
                    let (sum, count) = subwords.sum(word);
                    row.zip_mut_with(&sum, |own, sum| *own = (*own + sum) / (count + 1) as f32);
                }
            },
        );
    }
    Rows::of(&words, own).finish(path, dimensions, subwords)
}

impl<R: BufRead> Parser<'_, R> {
    fn fault(&self, finding: String) -> Error {
        Error::unreadable(self.path, format!("in this fastText model's {}, {finding}", self.part), CUT_SHORT)
    }

    fn attempt<T>(&mut self, read: impl FnOnce(&mut R) -> io::Result<T>) -> Result<T> {
        read(&mut self.source).map_err(|error| self.fault(cause(&error)))
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.attempt(|source| source.read_exact(&mut bytes)).map(|()| bytes)
    }

    fn sizes<const N: usize>(&mut self) -> Result<[usize; N]> {
        let mut sizes = [0; N];
        for size in &mut sizes {
            *size = u32::from_le_bytes(self.bytes()?) as usize;
        }
        Ok(sizes)
    }

    fn skip(&mut self, length: u64) -> Result<()> {
        self.attempt(|source| match io::copy(&mut source.take(length), &mut io::sink())? {
            skipped if skipped == length => Ok(()),
            _ => Err(io::ErrorKind::UnexpectedEof.into()),
        })
    }

    /// The words, without the labels of a supervised model.
    fn words(&mut self) -> Result<Vec<Vec<u8>>> {
        self.part = "words";
        let [entries, word_count, _labels] = self.sizes()?;
        let (_tokens, pruned): ([u8; 8], _) = (self.bytes()?, i64::from_le_bytes(self.bytes()?));
        let mut words = Vec::new();
        for _ in 0..entries {
            let mut word = Vec::new();
            self.attempt(|source| source.take(MAX_WORD_BYTES).read_until(0, &mut word))?;
            let ended = word.pop() == Some(0);
            let _count_and_kind: [u8; 9] = self.bytes()?;
            if !ended || word.is_empty() {
                return Err(self.fault("one is empty, or longer than 64 KB".to_owned()));
            }
            words.push(word);
        }
        words.truncate(word_count);
        self.skip((pruned.max(0) as u64).saturating_mul(8))?;
        Ok(words)
    }

    fn matrix_shape(&mut self) -> Result<[u64; 2]> {
        if self.bytes::<1>()? != [0] {
            return Err(Error::unreadable(
                self.path,
                "this fastText model is quantised",
                "use its .bin or .vec file, not the .ftz",
            ));
        }
        Ok([u64::from_le_bytes(self.bytes()?), u64::from_le_bytes(self.bytes()?)])
    }

    /// A row at a time, so that memory follows what the file holds.
    fn rows(&mut self, count: usize, dimensions: usize) -> Result<Array2<f32>> {
        let mut values = Vec::new();
        for row in 0..count {
            values.resize((row + 1) * dimensions, 0.0);
            self.attempt(|source| read_floats(source, &mut values[row * dimensions..]))?;
        }
        Ok(Array2::from_shape_vec((count, dimensions), values).expect("whole rows"))
    }
}
