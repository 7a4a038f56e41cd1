//! The functions between a network's products.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

use fearless_simd::{dispatch, prelude::*};

use crate::{Isa, LANES};

/// Two factors of `2^power`, within a part in 5 million, for a power from -126 to 126.
#[inline(always)]
pub(crate) fn exp2_factors<S: Simd>(simd: S, power: S::f32s) -> [S::f32s; 2] {
    // Adding this leaves the nearest integer, with the exponent's bias, in the low bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    let rounded = power + ROUNDER;
    let rest = power - (rounded - ROUNDER);
    // The polynomial with the least relative error from -1/2 to 1/2.
    let mut series = S::f32s::splat(simd, 0.001_326_472_7);
    #[allow(clippy::approx_constant, reason = "a fitted value")]
    for coefficient in [0.009_671_513, 0.055_507_336, 0.240_222_42, 0.693_147, 1.0] {
        series = series.mul_add(rest, coefficient);
    }
    [series, S::f32s::from_bits(rounded.to_bits() << 23)]
}

/// For a power that is held between -40 and 40.
#[inline(always)]
fn exp2<S: Simd>(simd: S, power: S::f32s) -> S::f32s {
    let [fraction, whole] = exp2_factors(simd, power.max(-40.0).min(40.0));
    fraction * whole
}

/// `e^(-factor x)`, held between `2^-40` and `2^40`.
#[inline(always)]
pub(crate) fn decay<S: Simd>(simd: S, factor: f32, x: S::f32s) -> S::f32s {
    exp2(simd, x * (-factor * LOG2_E))
}

/// `top / (1 + 2^power)`.
#[inline(always)]
fn logistic<S: Simd>(simd: S, top: f32, power: S::f32s) -> S::f32s {
    let [fraction, whole] = exp2_factors(simd, power.max(-40.0).min(40.0));
    S::f32s::splat(simd, top) / fraction.mul_add(whole, 1.0)
}

#[inline(always)]
pub(crate) fn sigmoid<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    logistic(simd, 1.0, x * -LOG2_E)
}

#[inline(always)]
pub(crate) fn tanh<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    logistic(simd, 2.0, x * (-2.0 * LOG2_E)) - 1.0
}

/// Replaces each value by its GELU, within 1e-6.
///
/// # Panics
/// If `values` is not padded to a multiple of [`LANES`].
pub fn gelu(isa: Isa, values: &mut [f32]) {
    assert!(values.len().is_multiple_of(LANES));
    dispatch!(isa.0, simd => gelu_with(simd, values));
}

/// By formula 7.1.26 of Abramowitz and Stegun for the error function.
#[inline(always)]
fn gelu_with<S: Simd>(simd: S, values: &mut [f32]) {
    for values in values.chunks_exact_mut(S::f32s::LEN) {
        let x = S::f32s::from_slice(simd, values);
        let size = x.abs();
        let t = S::f32s::splat(simd, 1.0) / size.mul_add(0.327_591_1 * FRAC_1_SQRT_2, 1.0);
        let mut series = S::f32s::splat(simd, 1.061_405_4);
        for coefficient in [-1.453_152, 1.421_413_8, -0.284_496_72, 0.254_829_6] {
            series = series.mul_add(t, coefficient);
        }
        let tail = series * t * exp2(simd, x * x * (-0.5 * LOG2_E));
        (size * tail).mul_add(-0.5, x.max(0.0)).store_slice(values);
    }
}

/// Turns the first `count` values, times `scale`, into probabilities. The rest become zero.
///
/// # Panics
/// If `values` is too short, or not padded to a multiple of [`LANES`].
pub fn softmax(isa: Isa, values: &mut [f32], count: usize, scale: f32) {
    assert!(values.len().is_multiple_of(LANES));
    dispatch!(isa.0, simd => softmax_with(simd, values, count, scale * LOG2_E));
}

#[inline(always)]
fn softmax_with<S: Simd>(simd: S, values: &mut [f32], count: usize, scale: f32) {
    values[count..].fill(f32::NEG_INFINITY);
    let (zero, mut top) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, f32::NEG_INFINITY));
    for values in values.chunks_exact(S::f32s::LEN) {
        top = top.max(S::f32s::from_slice(simd, values));
    }
    let (top, mut total) = (top.reduce_max(), zero);
    for values in values.chunks_exact_mut(S::f32s::LEN) {
        let x = S::f32s::from_slice(simd, values);
        let share = x.simd_eq(f32::NEG_INFINITY).select(zero, exp2(simd, (x - top) * scale));
        total += share;
        share.store_slice(values);
    }
    let inverse = total.reduce_sum().recip();
    values.iter_mut().for_each(|value| *value *= inverse);
}
