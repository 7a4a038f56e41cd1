//! The gradient of a [`Linear`] by its weights.

use fearless_simd::{dispatch, prelude::*};

use super::tiling::Tiled;
use super::{Linear, Order, Shape};
use crate::Aligned;

/// So many rows are summed at a time, which keeps them in the cache.
const BLOCK_ROWS: usize = 64;

impl Linear {
    /// The slopes of a loss by the weights, with a row for each *input*, and by the bias. `input`
    /// has rows with no gaps, and `by_output` rows of [`Linear::stride`] values.
    ///
    /// # Panics
    /// If `by_output` has too few rows.
    pub fn gradient(&self, input: &[f32], by_output: &[f32]) -> [Vec<f32>; 2] {
        let (shape, stride) = (self.shape, self.stride());
        let (mut sums, mut by_bias) = (Aligned::filled(shape.inputs * stride, 0.0), vec![0.0; shape.outputs]);
        for (input, by_output) in
            input.chunks(BLOCK_ROWS * shape.inputs).zip(by_output.chunks(BLOCK_ROWS * stride))
        {
            dispatch!(self.isa.0, simd => Job { simd, shape, input, by_output, sums: &mut sums }.run(&mut by_bias));
        }
        [sums.chunks_exact(stride).map(|row| &row[..shape.outputs]).collect::<Vec<_>>().concat(), by_bias]
    }
}

struct Job<'a, S> {
    simd: S,
    shape: Shape,
    input: &'a [f32],
    by_output: &'a [f32],
    sums: &'a mut [f32],
}

impl<S: Simd> Job<'_, S> {
    #[inline(always)]
    fn run(mut self, by_bias: &mut [f32]) {
        for row in self.by_output.chunks_exact(self.shape.stride()).take(self.input.len() / self.shape.inputs)
        {
            by_bias.iter_mut().zip(row).for_each(|(sum, slope)| *sum += slope);
        }
        self.cover_floats::<S>(self.shape.inputs, self.shape.outputs, Order::Rising);
    }
}

impl<S: Simd> Tiled for Job<'_, S> {
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "plain loops are sure to inline and unroll")]
    fn tile<const ROWS: usize, const VECTORS: usize>(&mut self, row: usize, vector: usize) {
        let (simd, stride, width) = (self.simd, self.shape.stride(), S::f32s::LEN);
        let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
        for (input, slopes) in
            self.input.chunks_exact(self.shape.inputs).zip(self.by_output.chunks_exact(stride))
        {
            let (input, slopes) = (&input[row..][..ROWS], &slopes[vector * width..][..VECTORS * width]);
            for r in 0..ROWS {
                let x = S::f32s::splat(simd, input[r]);
                for v in 0..VECTORS {
                    sums[r][v] =
                        S::f32s::from_slice(simd, &slopes[v * width..][..width]).mul_add(x, sums[r][v]);
                }
            }
        }
        for r in 0..ROWS {
            let totals = &mut self.sums[(row + r) * stride + vector * width..][..VECTORS * width];
            for v in 0..VECTORS {
                let total = &mut totals[v * width..][..width];
                (sums[r][v] + S::f32s::from_slice(simd, total)).store_slice(total);
            }
        }
    }
}
