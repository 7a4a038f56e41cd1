//! fastText's character n-grams (Bojanowski et al., 2017).

use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

/// Which n-grams a word has, and how they are hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ngrams {
    /// The fewest characters, counting the `<` and `>` around the word.
    pub min: usize,
    /// The most.
    pub max: usize,
    /// How many buckets the hashes fall into.
    pub buckets: u32,
}

impl Default for Ngrams {
    fn default() -> Self {
        Self { min: 3, max: 6, buckets: 2_000_000 }
    }
}

/// FNV-1a, with each byte sign-extended as fastText does it.
fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(2_166_136_261, |hash, &byte| (hash ^ byte as i8 as u32).wrapping_mul(16_777_619))
}

impl Ngrams {
    /// The longest n-gram that may be asked for.
    pub(crate) const LONGEST: usize = 64;

    pub(crate) fn is_sound(self) -> bool {
        self.buckets > 0 && self.min <= self.max && (1..=Self::LONGEST).contains(&self.max)
    }

    /// The bucket of each n-gram of `word`, which is bytes because real files cut words in mid-character.
    pub(crate) fn of(self, word: &[u8]) -> Vec<u32> {
        let marked = [b"<", word, b">"].concat();
        let edges: Vec<usize> =
            (0..=marked.len()).filter(|&at| marked.get(at).is_none_or(|byte| byte & 0xC0 != 0x80)).collect();
        let mut buckets = Vec::new();
        for (first, &start) in edges.iter().enumerate() {
            for &end in edges[first..].iter().take(self.max + 1).skip(self.min.max(1)) {
                let only_a_mark = end == 1 || start == marked.len() - 1;
                if !only_a_mark {
                    buckets.push(hash(&marked[start..end]) % self.buckets);
                }
            }
        }
        buckets
    }
}

/// The vectors of n-grams, from which any word gets one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Subwords {
    pub ngrams: Ngrams,
    /// The bucket of each row, ascending. Training keeps only those that its words use.
    pub buckets: Vec<u32>,
    pub rows: Array2<f32>,
}

impl Subwords {
    /// The sum of the vectors of a word's n-grams, and how many n-grams it has.
    pub fn sum(&self, word: &[u8]) -> (Array1<f32>, usize) {
        let (mut sum, buckets) = (Array1::zeros(self.rows.ncols()), self.ngrams.of(word));
        let complete = self.buckets.len() == self.ngrams.buckets as usize;
        for bucket in &buckets {
            if let Ok(row) = if complete { Ok(*bucket as usize) } else { self.buckets.binary_search(bucket) }
            {
                sum += &self.rows.row(row);
            }
        }
        (sum, buckets.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_hashes_as_in_fasttext() {
        assert_eq!(hash("<花岗".as_bytes()), 546_528_264);
        let expected = ["<花岗", "<花岗>", "花岗>"].map(|ngram| hash(ngram.as_bytes()) % 2_000_000);
        assert_eq!(Ngrams::default().of("花岗".as_bytes()), expected);
        assert_eq!(Ngrams { min: 1, max: 1, ..Default::default() }.of(b"ab").len(), 2);
    }
}
