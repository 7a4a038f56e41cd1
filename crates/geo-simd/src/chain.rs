//! One step along a linear chain. Rows are padded to a multiple of [`LANES`].

use fearless_simd::{dispatch, prelude::*};

use crate::{Isa, LANES};

/// `out[j] = Σ weights[i] · rows[i][j]`: a step of forward-backward.
///
/// # Panics
/// If `rows` does not hold a padded row as long as `out` for each weight.
pub fn mix(isa: Isa, weights: &[f64], rows: &[f64], out: &mut [f64]) {
    assert!(out.len().is_multiple_of(LANES) && rows.len() >= weights.len() * out.len());
    dispatch!(isa.0, simd => mix_with(simd, weights, rows, out));
}

#[inline(always)]
fn mix_with<S: Simd>(simd: S, weights: &[f64], rows: &[f64], out: &mut [f64]) {
    use fearless_simd::f64x8;
    let stride = out.len();
    for (block, out) in out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let (mut low, mut high) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
        for (index, &weight) in weights.iter().enumerate() {
            let row = &rows[index * stride + block * LANES..][..LANES];
            let weight = f64x8::splat(simd, weight);
            low = f64x8::from_slice(simd, &row[..8]).mul_add(weight, low);
            high = f64x8::from_slice(simd, &row[8..]).mul_add(weight, high);
        }
        low.store_slice(&mut out[..8]);
        high.store_slice(&mut out[8..]);
    }
}

/// `out[j] = max (scores[i] + rows[i][j])`: a step of Viterbi.
///
/// # Panics
/// If `rows` does not hold a padded row as long as `out` for each score.
pub fn max_plus(isa: Isa, scores: &[f32], rows: &[f32], out: &mut [f32]) {
    assert!(out.len().is_multiple_of(LANES) && rows.len() >= scores.len() * out.len());
    dispatch!(isa.0, simd => max_plus_with(simd, scores, rows, out));
}

#[inline(always)]
fn max_plus_with<S: Simd>(simd: S, scores: &[f32], rows: &[f32], out: &mut [f32]) {
    use fearless_simd::f32x16;
    let stride = out.len();
    for (block, out) in out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let mut best = f32x16::splat(simd, f32::NEG_INFINITY);
        for (index, &score) in scores.iter().enumerate() {
            let row = &rows[index * stride + block * LANES..][..LANES];
            best = best.max(f32x16::from_slice(simd, row) + score);
        }
        best.store_slice(out);
    }
}

/// Replaces each value `x` by `exp(x - shift)`, within a part in 1e9, for `x` up to `shift`.
/// Below `shift - 700`, which includes minus infinity, it gives 0.
///
/// # Panics
/// If `values` is not padded.
pub fn exp_shifted(isa: Isa, values: &mut [f64], shift: f64) {
    assert!(values.len().is_multiple_of(LANES));
    dispatch!(isa.0, simd => exp_with(simd, values, shift));
}

#[inline(always)]
fn exp_with<S: Simd>(simd: S, values: &mut [f64], shift: f64) {
    // Adding this leaves the nearest integer, with the exponent's bias, in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0 + 1023.0;
    for values in values.chunks_exact_mut(S::f64s::LEN) {
        let x = S::f64s::from_slice(simd, values) - shift;
        let rounded = x.mul_add(std::f64::consts::LOG2_E, ROUNDER);
        let rest = (rounded - ROUNDER).mul_add(-std::f64::consts::LN_2, x);
        let mut series = S::f64s::splat(simd, 1.0 / 40320.0);
        for factorial in [5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0, 1.0] {
            series = series.mul_add(rest, 1.0 / factorial);
        }
        let result = series * S::f64s::from_bits(rounded.to_bits() << 52);
        x.simd_lt(-700.0).select(S::f64s::splat(simd, 0.0), result).store_slice(values);
    }
}
