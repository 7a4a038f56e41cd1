//! The order in which a product's output is filled.

use fearless_simd::prelude::*;

use super::Order;
use crate::LANES;
use crate::memory::Line;

/// So many rows pass by each group of panels, which comes from memory only once for them.
const BLOCK_ROWS: usize = 96;

/// A product that keeps the sums of some rows and vectors of its output in registers.
pub(super) trait Tiled {
    fn tile<const ROWS: usize, const VECTORS: usize>(&mut self, row: usize, vector: usize);

    /// With tiles whose sums and operands fill AVX-512's 32 registers, or the others' 16.
    #[inline(always)]
    fn cover_floats<S: Simd>(&mut self, rows: usize, columns: usize, order: Order) {
        let vectors = columns.div_ceil(S::f32s::LEN);
        if S::f32s::LEN == LANES {
            self.cover::<6, 4>(rows, vectors, order)
        } else {
            self.cover::<6, 2>(rows, vectors, order)
        }
    }

    /// `ROWS` is at most 6, and divides [`BLOCK_ROWS`].
    #[inline(always)]
    fn cover<const ROWS: usize, const VECTORS: usize>(&mut self, rows: usize, vectors: usize, order: Order) {
        let tiled = rows - rows % ROWS;
        for block in (0..tiled).step_by(BLOCK_ROWS) {
            self.strips::<ROWS, VECTORS>(block, tiled.min(block + BLOCK_ROWS), vectors, order);
        }
        // Fewer rows take wider tiles, to keep enough sums in flight.
        match rows % ROWS {
            1 => self.strips::<1, 8>(tiled, rows, vectors, order),
            2 => self.strips::<2, 4>(tiled, rows, vectors, order),
            3 => self.strips::<3, VECTORS>(tiled, rows, vectors, order),
            4 => self.strips::<4, VECTORS>(tiled, rows, vectors, order),
            5 => self.strips::<5, VECTORS>(tiled, rows, vectors, order),
            _ => {}
        }
    }

    #[inline(always)]
    fn strips<const ROWS: usize, const VECTORS: usize>(
        &mut self,
        first: usize,
        end: usize,
        vectors: usize,
        order: Order,
    ) {
        let grouped = vectors - vectors % VECTORS;
        for vector in (0..grouped).step_by(VECTORS) {
            let vector = if order == Order::Rising { vector } else { grouped - VECTORS - vector };
            for row in (first..end).step_by(ROWS) {
                self.tile::<ROWS, VECTORS>(row, vector);
            }
        }
        for vector in grouped..vectors {
            for row in (first..end).step_by(ROWS) {
                self.tile::<ROWS, 1>(row, vector);
            }
        }
    }
}

/// The panel of `length` lines that holds a vector of outputs, and that vector's first lane.
#[inline(always)]
pub(super) fn panel_of<S: Simd, T>(lines: &[Line<T>], length: usize, vector: usize) -> (&[Line<T>], usize) {
    let in_line = LANES / S::f32s::LEN;
    (&lines[vector / in_line * length..][..length], vector % in_line * S::f32s::LEN)
}
