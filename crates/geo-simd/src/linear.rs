//! Matrix products for recurrent steps. A step multiplies a few rows by the same small matrix
//! thousands of times, so the matrix is packed once, and the rows are not packed at all.

use fearless_simd::{dispatch, prelude::*};

use crate::{Isa, LANES};

/// Rows in a tile. With two vectors for each, sums and operands fill AVX2's 16 registers.
const TILE_ROWS: usize = 6;

/// One input's weights for [`LANES`] outputs, on a cache line of their own.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Weights([f32; LANES]);

/// The map `x ↦ W x + b`, packed for speed.
#[derive(Clone, Debug)]
pub struct Linear {
    inputs: usize,
    outputs: usize,
    /// For each group of [`LANES`] outputs: the bias, then the weights of each input.
    panels: Vec<Weights>,
}

impl Linear {
    /// Packs `weights`, which hold a row for each entry of `bias`.
    ///
    /// # Panics
    /// If `bias` is empty or does not divide `weights` into rows.
    pub fn new(weights: &[f32], bias: &[f32]) -> Self {
        let inputs = weights.len() / bias.len();
        assert_eq!(weights.len(), inputs * bias.len(), "a row of weights for each bias");
        // Whole pairs of panels, and room for a vector that starts at the last output.
        let stride = (bias.len() + LANES).next_multiple_of(2 * LANES);
        let mut panels = vec![Weights([0.0; LANES]); stride / LANES * (inputs + 1)];
        for (output, bias) in bias.iter().enumerate() {
            let panel = &mut panels[output / LANES * (inputs + 1)..];
            let column = std::iter::once(bias).chain(&weights[output * inputs..][..inputs]);
            for (packed, &value) in panel.iter_mut().zip(column) {
                packed.0[output % LANES] = value;
            }
        }
        Self { inputs, outputs: bias.len(), panels }
    }

    /// The length of an output row: the outputs, then at least [`LANES`] values that mean nothing.
    pub fn stride(&self) -> usize {
        self.panels.len() / (self.inputs + 1) * LANES
    }

    /// Fills each row of `output` from the same row of `input`, whose rows start `input_stride` apart.
    ///
    /// A row's result does not depend on the rows beside it, to the last bit.
    ///
    /// # Panics
    /// If `input` has too few rows.
    pub fn apply(&self, isa: Isa, input: &[f32], input_stride: usize, output: &mut [f32]) {
        dispatch!(isa.0, simd => self.product(simd, input, input_stride, output));
    }

    #[inline(always)]
    fn product<S: Simd>(&self, simd: S, input: &[f32], input_stride: usize, output: &mut [f32]) {
        let (stride, width) = (self.stride(), S::f32s::LEN);
        let rows = output.len() / stride;
        let tiled = rows - rows % TILE_ROWS;
        let mut job = Job { layer: self, input, input_stride, output, stride };
        // Blocks of rows stay in the first-level cache, beside one panel.
        for block in (0..tiled).step_by(4 * TILE_ROWS) {
            for column in (0..self.outputs).step_by(2 * width) {
                for row in (block..tiled.min(block + 4 * TILE_ROWS)).step_by(TILE_ROWS) {
                    job.tile::<S, TILE_ROWS, 2>(simd, row, column);
                }
            }
        }
        // Fewer rows take wider tiles, to keep enough sums in flight.
        match rows - tiled {
            1 => job.strip::<S, 1, 8>(simd, tiled),
            2 => job.strip::<S, 2, 4>(simd, tiled),
            3 => job.strip::<S, 3, 2>(simd, tiled),
            4 => job.strip::<S, 4, 2>(simd, tiled),
            5 => job.strip::<S, 5, 2>(simd, tiled),
            _ => {}
        }
    }
}

struct Job<'a> {
    layer: &'a Linear,
    input: &'a [f32],
    input_stride: usize,
    output: &'a mut [f32],
    stride: usize,
}

impl Job<'_> {
    #[inline(always)]
    fn strip<S: Simd, const ROWS: usize, const VECTORS: usize>(&mut self, simd: S, row: usize) {
        let mut column = 0;
        while column + VECTORS * S::f32s::LEN <= self.layer.outputs {
            self.tile::<S, ROWS, VECTORS>(simd, row, column);
            column += VECTORS * S::f32s::LEN;
        }
        for column in (column..self.layer.outputs).step_by(2 * S::f32s::LEN) {
            self.tile::<S, ROWS, 2>(simd, row, column);
        }
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "plain loops are sure to inline and unroll")]
    fn tile<S: Simd, const ROWS: usize, const VECTORS: usize>(&mut self, simd: S, row: usize, column: usize) {
        let (depth, width) = (self.layer.inputs, S::f32s::LEN);
        let mut inputs: [&[f32]; ROWS] = [&[]; ROWS];
        for r in 0..ROWS {
            inputs[r] = &self.input[(row + r) * self.input_stride..][..depth];
        }
        let mut panels: [&[Weights]; VECTORS] = [&[]; VECTORS];
        let mut lanes = [0; VECTORS];
        let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
        for v in 0..VECTORS {
            let vector = column / width + v;
            let panel = &self.layer.panels[vector * width / LANES * (depth + 1)..];
            (panels[v], lanes[v]) = (&panel[1..][..depth], vector % (LANES / width) * width);
            for r in 0..ROWS {
                sums[r][v] = S::f32s::from_slice(simd, &panel[0].0[lanes[v]..][..width]);
            }
        }
        for k in 0..depth {
            let mut weights = [S::f32s::splat(simd, 0.0); VECTORS];
            for v in 0..VECTORS {
                weights[v] = S::f32s::from_slice(simd, &panels[v][k].0[lanes[v]..][..width]);
            }
            for r in 0..ROWS {
                let x = S::f32s::splat(simd, inputs[r][k]);
                for v in 0..VECTORS {
                    sums[r][v] = weights[v].mul_add(x, sums[r][v]);
                }
            }
        }
        for r in 0..ROWS {
            let output = &mut self.output[(row + r) * self.stride + column..][..VECTORS * width];
            for v in 0..VECTORS {
                sums[r][v].store_slice(&mut output[v * width..][..width]);
            }
        }
    }
}
