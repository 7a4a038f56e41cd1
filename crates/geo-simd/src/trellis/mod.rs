//! Viterbi and forward-backward over a whole sentence. Emissions have a row for each token and a
//! column for each tag; results have rows that are padded to [`Trellis::stride`].

mod best;
mod steps;
mod sums;

use self::best::Scores;
pub use self::sums::Sums;
use self::sums::Weights;
use crate::{Aligned, Isa, LANES};

/// The transition scores of a linear chain, packed for speed.
#[derive(Clone, Debug)]
pub struct Trellis {
    isa: Isa,
    tags: usize,
    scores: Scores,
    weights: Weights,
}

impl Trellis {
    /// `score(a, b)` scores `b` after `a`, or is minus infinity. Number `tags` is the sentence's edge.
    pub fn new(isa: Isa, tags: usize, score: impl Fn(usize, usize) -> f32) -> Self {
        Self { isa, tags, scores: Scores::new(tags, &score), weights: Weights::new(tags, &score) }
    }

    /// The length of a padded row.
    pub fn stride(&self) -> usize {
        self.tags.next_multiple_of(LANES)
    }

    /// The emissions, padded with minus infinity.
    #[inline(always)]
    fn padded(&self, emissions: &[f32]) -> Aligned {
        let mut rows = Aligned::filled(emissions.len() / self.tags * self.stride(), f32::NEG_INFINITY);
        for (row, emission) in rows.chunks_exact_mut(self.stride()).zip(emissions.chunks_exact(self.tags)) {
            row[..self.tags].copy_from_slice(emission);
        }
        rows
    }
}

/// `rows` padded rows of `value(row, tag)`.
fn table(rows: usize, tags: usize, padding: f32, value: impl Fn(usize, usize) -> f32) -> Aligned {
    let stride = tags.next_multiple_of(LANES);
    let mut table = Aligned::filled(rows * stride, padding);
    for (row, values) in table.chunks_exact_mut(stride).enumerate() {
        values[..tags].iter_mut().enumerate().for_each(|(tag, cell)| *cell = value(row, tag));
    }
    table
}
