//! Products in single precision.

use fearless_simd::{dispatch, prelude::*};

use super::tiling::{Tiled, panel_of};
use super::{Operands, Order, Shape};
use crate::memory::Line;
use crate::{Isa, LANES};

/// For each group of [`LANES`] outputs: the bias, then the weights of each input.
#[derive(Clone, Debug)]
pub(super) struct Panels(Vec<Line<f32>>);

impl Panels {
    pub fn new(shape: Shape, weights: &[f32], bias: &[f32]) -> Self {
        let mut lines = vec![Line::default(); shape.panels() * (shape.inputs + 1)];
        for (output, bias) in bias.iter().enumerate() {
            let panel = &mut lines[output / LANES * (shape.inputs + 1)..];
            let column = std::iter::once(bias).chain(&weights[output * shape.inputs..][..shape.inputs]);
            for (line, &value) in panel.iter_mut().zip(column) {
                line.0[output % LANES] = value;
            }
        }
        Self(lines)
    }

    pub fn apply(&self, isa: Isa, shape: Shape, operands: Operands) {
        let Operands { input, input_stride, output, order } = operands;
        let rows = output.len() / shape.stride();
        dispatch!(isa.0, simd => cover(Job { simd, shape, lines: &self.0, input, input_stride, output }, rows, order));
    }
}

#[inline(always)]
fn cover<S: Simd>(mut job: Job<S>, rows: usize, order: Order) {
    job.cover_floats::<S>(rows, job.shape.outputs, order);
}

struct Job<'a, S> {
    simd: S,
    shape: Shape,
    lines: &'a [Line<f32>],
    input: &'a [f32],
    input_stride: usize,
    output: &'a mut [f32],
}

impl<S: Simd> Tiled for Job<'_, S> {
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "plain loops are sure to inline and unroll")]
    fn tile<const ROWS: usize, const VECTORS: usize>(&mut self, row: usize, vector: usize) {
        let (simd, depth, width) = (self.simd, self.shape.inputs, S::f32s::LEN);
        let mut inputs: [&[f32]; ROWS] = [&[]; ROWS];
        for r in 0..ROWS {
            inputs[r] = &self.input[(row + r) * self.input_stride..][..depth];
        }
        let mut panels: [(&[Line<f32>], usize); VECTORS] = [(&[], 0); VECTORS];
        let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
        for v in 0..VECTORS {
            let (panel, lane) = panel_of::<S, _>(self.lines, depth + 1, vector + v);
            panels[v] = (&panel[1..][..depth], lane);
            for r in 0..ROWS {
                sums[r][v] = S::f32s::from_slice(simd, &panel[0].0[lane..][..width]);
            }
        }
        for k in 0..depth {
            let mut weights = [S::f32s::splat(simd, 0.0); VECTORS];
            for v in 0..VECTORS {
                weights[v] = S::f32s::from_slice(simd, &panels[v].0[k].0[panels[v].1..][..width]);
            }
            for r in 0..ROWS {
                let x = S::f32s::splat(simd, inputs[r][k]);
                for v in 0..VECTORS {
                    sums[r][v] = weights[v].mul_add(x, sums[r][v]);
                }
            }
        }
        for r in 0..ROWS {
            let output =
                &mut self.output[(row + r) * self.shape.stride() + vector * width..][..VECTORS * width];
            for v in 0..VECTORS {
                sums[r][v].store_slice(&mut output[v * width..][..width]);
            }
        }
    }
}
