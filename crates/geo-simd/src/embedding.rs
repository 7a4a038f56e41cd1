//! Kernels for GloVe, for searching word vectors, and for t-SNE.

use fearless_simd::{dispatch, f32x8, f32x16, prelude::*};

use crate::{Isa, LANES};

/// What rows in training are padded to a multiple of, with zeros.
pub const ROW_LANES: usize = 8;

type Chunk = [f32; ROW_LANES];

#[inline(always)]
fn load<S: Simd>(simd: S, chunk: &Chunk) -> f32x8<S> {
    f32x8::load_array_ref(simd, chunk)
}

/// One AdaGrad step that moves the product of two vectors towards `target`. Each slice holds a
/// vector and then the sums of its squared steps. Returns the product less the target.
pub fn glove_step(isa: Isa, word: &mut [f32], context: &mut [f32], target: f32, rate: f32) -> f32 {
    dispatch!(isa.0, simd => glove_with(simd, word.as_chunks_mut().0, context.as_chunks_mut().0, target, rate))
}

#[inline(always)]
fn glove_with<S: Simd>(simd: S, word: &mut [Chunk], context: &mut [Chunk], target: f32, rate: f32) -> f32 {
    let length = word.len() / 2;
    let ((word, word_squares), (context, context_squares)) =
        (word.split_at_mut(length), context.split_at_mut(length));
    let mut sum = f32x8::splat(simd, 0.0);
    for (x, y) in word.iter().zip(&*context) {
        sum = load(simd, x).mul_add(load(simd, y), sum);
    }
    let error = sum.reduce_sum() - target;
    for ((x, y), (x_squares, y_squares)) in
        word.iter_mut().zip(context).zip(word_squares.iter_mut().zip(context_squares))
    {
        let (x_step, y_step) = (load(simd, y) * (error * rate), load(simd, x) * (error * rate));
        for (value, squares, step) in [(x, x_squares, x_step), (y, y_squares, y_step)] {
            (load(simd, value) - step / load(simd, squares).sqrt()).store_array(value);
            step.mul_add(step, load(simd, squares)).store_array(squares);
        }
    }
    error
}

/// The product of each row with each probe, row by row. Both are `dimensions` long, unpadded.
///
/// # Panics
/// If there is no probe.
pub fn dots(isa: Isa, rows: &[f32], probes: &[f32], dimensions: usize, products: &mut [f32]) {
    dispatch!(isa.0, simd => dots_with(simd, rows, probes, dimensions, products));
}

#[inline(always)]
fn dots_with<S: Simd>(simd: S, rows: &[f32], probes: &[f32], dimensions: usize, products: &mut [f32]) {
    let count = probes.len() / dimensions;
    for (index, probe) in probes.chunks_exact(dimensions).enumerate() {
        let (probe, probe_rest) = probe.as_chunks::<LANES>();
        for (row, products) in rows.chunks_exact(dimensions).zip(products.chunks_exact_mut(count)) {
            let (row, row_rest) = row.as_chunks::<LANES>();
            let mut sum = f32x16::splat(simd, 0.0);
            for (x, y) in row.iter().zip(probe) {
                sum = f32x16::load_array_ref(simd, x).mul_add(f32x16::load_array_ref(simd, y), sum);
            }
            products[index] =
                sum.reduce_sum() + row_rest.iter().zip(probe_rest).map(|(x, y)| x * y).sum::<f32>();
        }
    }
}

/// How many rows [`byte_dots`] takes at once.
pub const BYTE_ROWS: usize = 2 * LANES;

/// Multiplies each of `scales` by its row's product with `probe`. `columns` hold each group of
/// rows column by column. Returns each group's highest result.
///
/// # Panics
/// If `probe` is empty.
pub fn byte_dots(
    isa: Isa,
    columns: &[[i8; BYTE_ROWS]],
    probe: &[f32],
    scales: &mut [[f32; BYTE_ROWS]],
) -> Vec<f32> {
    dispatch!(isa.0, simd => byte_dots_with(simd, columns, probe, scales))
}

#[inline(always)]
fn byte_dots_with<S: Simd>(
    simd: S,
    columns: &[[i8; BYTE_ROWS]],
    probe: &[f32],
    scales: &mut [[f32; BYTE_ROWS]],
) -> Vec<f32> {
    let mut highest = Vec::with_capacity(scales.len());
    for (columns, scales) in columns.chunks_exact(probe.len()).zip(scales) {
        let [mut low, mut high] = [f32x16::splat(simd, 0.0); 2];
        for (column, &weight) in columns.iter().zip(probe) {
            let mut wide = [0.0; BYTE_ROWS];
            for (wide, &byte) in wide.iter_mut().zip(column) {
                *wide = f32::from(byte);
            }
            low = f32x16::from_slice(simd, &wide[..LANES]).mul_add(weight, low);
            high = f32x16::from_slice(simd, &wide[LANES..]).mul_add(weight, high);
        }
        let (first, second) = scales.split_at_mut(LANES);
        let (low, high) = (low * f32x16::from_slice(simd, first), high * f32x16::from_slice(simd, second));
        low.store_slice(first);
        high.store_slice(second);
        highest.push(low.max(high).reduce_max());
    }
    highest
}

/// t-SNE's repulsion of some points by `bodies`, each an x, a y and a mass. With
/// `k = 1 / (1 + d²)`, it gives each point's `Σ m k² dx`, `Σ m k² dy` and `Σ m k`.
pub fn repel(isa: Isa, x: &[f32; LANES], y: &[f32; LANES], bodies: &[[f32; 3]]) -> [[f32; LANES]; 3] {
    dispatch!(isa.0, simd => repel_with(simd, x, y, bodies))
}

#[inline(always)]
fn repel_with<S: Simd>(
    simd: S,
    x: &[f32; LANES],
    y: &[f32; LANES],
    bodies: &[[f32; 3]],
) -> [[f32; LANES]; 3] {
    let (x, y, one) =
        (f32x16::load_array_ref(simd, x), f32x16::load_array_ref(simd, y), f32x16::splat(simd, 1.0));
    let [mut push_x, mut push_y, mut sum] = [f32x16::splat(simd, 0.0); 3];
    for &[body_x, body_y, mass] in bodies {
        let (dx, dy) = (x - body_x, y - body_y);
        let kernel = one / dx.mul_add(dx, dy.mul_add(dy, one));
        let weight = kernel * mass;
        sum += weight;
        (push_x, push_y) = ((weight * kernel).mul_add(dx, push_x), (weight * kernel).mul_add(dy, push_y));
    }
    [push_x.to_array(), push_y.to_array(), sum.to_array()]
}
