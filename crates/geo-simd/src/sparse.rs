//! Rows of weights by their hash, for a linear model with many features.
//!
//! Adding them as they come would wait on memory and on a mispredicted branch for each. So a
//! sentence's hashes are looked up together, and their rows are then added in fixed-size pieces.

use fearless_simd::{dispatch, f32x16, prelude::*};

use crate::memory::{Line, prefetch_to_read};
use crate::{Aligned, Isa, LANES};

/// A row is stored whole if at least one in so many of its weights is set.
const DENSE_SHARE: usize = 12;

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    hash: u64,
    /// The first of its lines or pieces.
    start: u32,
    /// No piece and no line means a free slot.
    pieces: u16,
    is_dense: bool,
}

impl Slot {
    fn is_free(self) -> bool {
        self.pieces == 0 && !self.is_dense
    }
}

/// Up to four weights, with their columns.
#[derive(Clone, Copy, Debug, Default)]
struct Piece([u16; 4], [f32; 4]);

/// Mostly empty rows, each under a hash.
#[derive(Clone, Debug)]
pub struct SparseRows {
    columns: usize,
    /// Open addressing, at most half full.
    slots: Vec<Slot>,
    lines: Vec<Line<f32>>,
    pieces: Vec<Piece>,
}

impl SparseRows {
    /// `rows` gives each hash with its columns and their weights.
    ///
    /// # Panics
    /// If a column is not below `columns`.
    pub fn new<'a>(columns: usize, rows: impl ExactSizeIterator<Item = (u64, &'a [u16], &'a [f32])>) -> Self {
        let slots = vec![Slot::default(); (2 * rows.len() + 2).next_power_of_two()];
        let mut all = Self { columns, slots, lines: Vec::new(), pieces: Vec::new() };
        for (hash, set, weights) in rows {
            assert!(set.iter().all(|&column| usize::from(column) < columns));
            let (at, mut slot) = (all.find(hash), Slot { hash, ..Slot::default() });
            if set.len() > 4 && set.len() * DENSE_SHARE >= columns {
                let start = all.lines.len();
                all.lines.resize(start + columns.div_ceil(LANES), Line::default());
                for (&column, weight) in set.iter().zip(weights) {
                    all.lines[start + usize::from(column) / LANES].0[usize::from(column) % LANES] += weight;
                }
                (slot.start, slot.is_dense) = (start as u32, true);
            } else {
                (slot.start, slot.pieces) = (all.pieces.len() as u32, set.len().div_ceil(4) as u16);
                for (set, weights) in set.chunks(4).zip(weights.chunks(4)) {
                    let mut piece = Piece::default();
                    piece.0[..set.len()].copy_from_slice(set);
                    piece.1[..set.len()].copy_from_slice(weights);
                    all.pieces.push(piece);
                }
            }
            all.slots[at] = slot;
        }
        all
    }

    fn home(&self, hash: u64) -> usize {
        (hash.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    /// The slot that has `hash`, or the free one where it belongs.
    #[inline(always)]
    fn find(&self, hash: u64) -> usize {
        let mut at = self.home(hash);
        while (self.slots[at].hash != hash) & !self.slots[at].is_free() {
            at = (at + 1) & (self.slots.len() - 1);
        }
        at
    }

    /// Appends `count` rows to `output`. Each is the sum of the rows whose hashes `features` pair
    /// with its index.
    ///
    /// # Panics
    /// If an index is not below `count`.
    pub fn sum(&self, isa: Isa, features: &[(u32, u64)], count: usize, output: &mut Vec<f32>) {
        let stride = self.columns.next_multiple_of(LANES);
        let mut sums = Aligned::filled(count * stride, 0.0);
        dispatch!(isa.0, simd => self.sum_with(simd, features, stride, &mut sums));
        sums.chunks_exact(stride).for_each(|row| output.extend_from_slice(&row[..self.columns]));
    }

    #[inline(always)]
    fn sum_with<S: Simd>(&self, simd: S, features: &[(u32, u64)], stride: usize, sums: &mut [f32]) {
        const CHUNK: usize = 256;
        let (mut dense, mut sparse) = ([(0, 0); CHUNK], [(0, 0, 0); CHUNK]);
        for features in features.chunks(CHUNK) {
            features
                .iter()
                .for_each(|&(_, hash)| prefetch_to_read(self.slots.as_ptr().wrapping_add(self.home(hash))));
            let (mut dense_count, mut sparse_count) = (0, 0);
            for &(row, hash) in features {
                let slot = self.slots[self.find(hash)];
                (dense[dense_count], sparse[sparse_count]) =
                    ((row, slot.start), (row, slot.start, slot.pieces));
                dense_count += usize::from(slot.is_dense);
                sparse_count += usize::from(slot.pieces > 0);
            }
            for &(_, start, _) in &sparse[..sparse_count] {
                prefetch_to_read(self.pieces.as_ptr().wrapping_add(start as usize));
            }
            for &(row, start) in &dense[..dense_count] {
                let sums = sums[row as usize * stride..][..stride].as_chunks_mut::<LANES>().0.iter_mut();
                for (sum, line) in sums.zip(&self.lines[start as usize..]) {
                    (f32x16::from_slice(simd, sum) + f32x16::from_slice(simd, &line.0)).store_slice(sum);
                }
            }
            for &(row, start, pieces) in &sparse[..sparse_count] {
                let sums = &mut sums[row as usize * stride..][..stride];
                for Piece(columns, weights) in &self.pieces[start as usize..][..pieces.into()] {
                    columns
                        .iter()
                        .zip(weights)
                        .for_each(|(&column, weight)| sums[usize::from(column)] += weight);
                }
            }
        }
    }
}
