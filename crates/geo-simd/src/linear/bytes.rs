//! Products in whole numbers, four inputs to a lane. AVX2 and AVX-512 give the same bits.

use std::arch::x86_64::{
    _mm256_add_epi32, _mm256_madd_epi16, _mm256_maddubs_epi16, _mm256_set1_epi16, _mm512_dpbusd_epi32,
};

use fearless_simd::{Avx2, Avx512, f32x16, i32x8, i32x16, kernel, prelude::*};

use super::tiling::{Tiled, panel_of};
use super::{Operands, Shape};
use crate::memory::Line;
use crate::{Isa, LANES};

/// AVX2 adds two products in 16 bits, which 255 times a larger weight would overflow.
const LARGEST_WEIGHT: f32 = 63.0;
/// Adding this leaves the nearest integer in the low bits.
const ROUNDER: f32 = 12_582_912.0;

#[derive(Clone, Debug)]
pub(super) struct Panels {
    /// For each group of [`LANES`] outputs, the weights of each four inputs.
    lines: Vec<Line<i32>>,
    /// For each group: what one step of a weight is worth, the sum of the weights, and the bias.
    finishes: Vec<Line<f32>>,
}

impl Panels {
    pub fn new(shape: Shape, weights: &[f32], bias: &[f32]) -> Self {
        let quads = shape.inputs.div_ceil(4);
        let mut lines = vec![Line::default(); shape.panels() * quads];
        let (mut finishes, mut rounded) = (vec![Line::default(); shape.panels() * 3], vec![0; quads]);
        for (output, (row, &bias)) in weights.chunks_exact(shape.inputs).zip(bias).enumerate() {
            let largest = f32::from_bits(row.iter().fold(0, |top, weight| weight.abs().to_bits().max(top)));
            let step = (largest / LARGEST_WEIGHT).max(f32::MIN_POSITIVE);
            for (byte, weight) in bytemuck::cast_slice_mut::<i32, i8>(&mut rounded).iter_mut().zip(row) {
                *byte = (weight / step + ROUNDER).to_bits() as i8;
            }
            let (panel, lane) = (output / LANES, output % LANES);
            lines[panel * quads..].iter_mut().zip(&rounded).for_each(|(line, &quad)| line.0[lane] = quad);
            let sum: i32 =
                bytemuck::cast_slice::<i32, i8>(&rounded).iter().map(|&byte| i32::from(byte)).sum();
            for (line, value) in finishes[panel * 3..].iter_mut().zip([step, step * sum as f32, bias]) {
                line.0[lane] = value;
            }
        }
        Self { lines, finishes }
    }

    pub fn apply(&self, isa: Isa, shape: Shape, operands: Operands) {
        let Operands { input, input_stride, output, order } = operands;
        let rows = output.len() / shape.stride();
        if let Some(simd) = isa.0.as_avx512() {
            simd.vectorize(
                #[inline(always)]
                || {
                    Job::new(simd, self, shape, input, input_stride, output).cover::<6, 4>(
                        rows,
                        shape.panels(),
                        order,
                    )
                },
            );
        } else if let Some(simd) = isa.0.as_avx2() {
            simd.vectorize(
                #[inline(always)]
                || {
                    Job::new(simd, self, shape, input, input_stride, output).cover::<4, 2>(
                        rows,
                        shape.outputs.div_ceil(8),
                        order,
                    )
                },
            );
        }
    }
}

trait Quads: Simd {
    /// Adds to each lane the products of its four unsigned inputs and four signed weights.
    fn add_products(self, sums: Self::i32s, inputs: Self::i32s, weights: Self::i32s) -> Self::i32s;
}

impl Quads for Avx512 {
    #[inline(always)]
    fn add_products(self, sums: i32x16<Self>, inputs: i32x16<Self>, weights: i32x16<Self>) -> i32x16<Self> {
        kernel!(
            #[inline(always)]
            fn add(
                simd: Avx512,
                sums: i32x16<Avx512>,
                inputs: i32x16<Avx512>,
                weights: i32x16<Avx512>,
            ) -> i32x16<Avx512> {
                _mm512_dpbusd_epi32(sums.into(), inputs.into(), weights.into()).simd_into(simd)
            }
        );
        add(self, sums, inputs, weights)
    }
}

impl Quads for Avx2 {
    #[inline(always)]
    fn add_products(self, sums: i32x8<Self>, inputs: i32x8<Self>, weights: i32x8<Self>) -> i32x8<Self> {
        kernel!(
            #[inline(always)]
            fn add(simd: Avx2, sums: i32x8<Avx2>, inputs: i32x8<Avx2>, weights: i32x8<Avx2>) -> i32x8<Avx2> {
                let pairs = _mm256_maddubs_epi16(inputs.into(), weights.into());
                _mm256_add_epi32(sums.into(), _mm256_madd_epi16(pairs, _mm256_set1_epi16(1))).simd_into(simd)
            }
        );
        add(self, sums, inputs, weights)
    }
}

/// Rounds `row` to 256 even steps, and gives its lowest value and a step's size.
#[inline(always)]
fn round<S: Simd>(simd: S, row: &[f32], bytes: &mut [u8]) -> [f32; 2] {
    // The last vector overlaps the one before.
    let last = row.len() - LANES;
    let mut low = f32x16::from_slice(simd, &row[last..]);
    let mut high = low;
    for values in row.as_chunks::<LANES>().0 {
        let values = f32x16::from_slice(simd, values);
        (low, high) = (low.min(values), high.max(values));
    }
    let lowest = low.reduce_min();
    let step = ((high.reduce_max() - lowest) * (1.0 / 255.0)).max(1e-30);
    let inverse = step.recip();
    for at in 0..row.len().div_ceil(LANES) {
        let at = last.min(at * LANES);
        let rounded: [f32; LANES] =
            (f32x16::from_slice(simd, &row[at..][..LANES]) - lowest).mul_add(inverse, ROUNDER).into();
        for (byte, value) in bytes[at..][..LANES].iter_mut().zip(rounded) {
            *byte = value.to_bits() as u8;
        }
    }
    [lowest, step]
}

struct Job<'a, S> {
    simd: S,
    shape: Shape,
    panels: &'a Panels,
    /// For each row, the bits of what [`round`] gave, then its bytes.
    rows: Vec<i32>,
    output: &'a mut [f32],
}

impl<'a, S: Quads> Job<'a, S> {
    #[inline(always)]
    fn new(
        simd: S,
        panels: &'a Panels,
        shape: Shape,
        input: &[f32],
        input_stride: usize,
        output: &'a mut [f32],
    ) -> Self {
        let length = 2 + shape.inputs.div_ceil(4);
        let mut rows = vec![0; output.len() / shape.stride() * length];
        for (index, row) in rows.chunks_exact_mut(length).enumerate() {
            let range = round(
                simd,
                &input[index * input_stride..][..shape.inputs],
                bytemuck::cast_slice_mut(&mut row[2..]),
            );
            row[..2].copy_from_slice(bytemuck::cast_slice(&range));
        }
        Self { simd, shape, panels, rows, output }
    }
}

impl<S: Quads> Tiled for Job<'_, S> {
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "plain loops are sure to inline and unroll")]
    fn tile<const ROWS: usize, const VECTORS: usize>(&mut self, row: usize, vector: usize) {
        let (simd, depth, width) = (self.simd, self.shape.inputs.div_ceil(4), S::f32s::LEN);
        let (mut inputs, mut ranges): ([&[i32]; ROWS], [&[i32]; ROWS]) = ([&[]; ROWS], [&[]; ROWS]);
        for r in 0..ROWS {
            let all = &self.rows[(row + r) * (2 + depth)..];
            (ranges[r], inputs[r]) = (&all[..2], &all[2..][..depth]);
        }
        let mut panels: [(&[Line<i32>], usize); VECTORS] = [(&[], 0); VECTORS];
        for v in 0..VECTORS {
            panels[v] = panel_of::<S, _>(&self.panels.lines, depth, vector + v);
        }
        // Every bound is checked before the sums fill the registers.
        let (mut finishes, mut outputs): ([[&[f32]; 3]; VECTORS], [&mut [f32]; ROWS]) =
            ([[&[]; 3]; VECTORS], [(); ROWS].map(|()| &mut [][..]));
        for v in 0..VECTORS {
            let (finish, lane) = panel_of::<S, _>(&self.panels.finishes, 3, vector + v);
            for part in 0..3 {
                finishes[v][part] = &finish[part].0[lane..][..width];
            }
        }
        let mut rest = &mut self.output[row * self.shape.stride()..];
        for r in 0..ROWS {
            let (own, later) = rest.split_at_mut(self.shape.stride());
            (outputs[r], rest) = (&mut own[vector * width..][..VECTORS * width], later);
        }
        let mut sums = [[S::i32s::splat(simd, 0); VECTORS]; ROWS];
        for k in 0..depth {
            let mut weights = [S::i32s::splat(simd, 0); VECTORS];
            for v in 0..VECTORS {
                weights[v] = S::i32s::from_slice(simd, &panels[v].0[k].0[panels[v].1..][..width]);
            }
            for r in 0..ROWS {
                let x = S::i32s::splat(simd, inputs[r][k]);
                for v in 0..VECTORS {
                    sums[r][v] = simd.add_products(sums[r][v], x, weights[v]);
                }
            }
        }
        for v in 0..VECTORS {
            let part = |index: usize| S::f32s::from_slice(simd, finishes[v][index]);
            let (weight_step, weight_sum, bias) = (part(0), part(1), part(2));
            for r in 0..ROWS {
                let (lowest, step) =
                    (f32::from_bits(ranges[r][0] as u32), f32::from_bits(ranges[r][1] as u32));
                let sum: S::f32s = sums[r][v].to_float();
                (sum * step)
                    .mul_add(weight_step, weight_sum.mul_add(lowest, bias))
                    .store_slice(&mut outputs[r][v * width..][..width]);
            }
        }
    }
}
