//! The functions between a network's products.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::{dispatch, prelude::*};

use crate::{Isa, LANES};

/// `2^power` within a part in 5 million, for a power that is held between -40 and 40.
#[inline(always)]
fn exp2<S: Simd>(simd: S, power: S::f32s) -> S::f32s {
    // Adding this leaves the nearest integer, with the exponent's bias, in the low bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    let power = power.max(-40.0).min(40.0);
    let rounded = power + ROUNDER;
    let rest = (power - (rounded - ROUNDER)) * LN_2;
    let mut series = S::f32s::splat(simd, 1.0 / 720.0);
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(rest, coefficient);
    }
    series * S::f32s::from_bits(rounded.to_bits() << 23)
}

#[inline(always)]
pub(crate) fn sigmoid<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    S::f32s::splat(simd, 1.0) / (exp2(simd, x * -LOG2_E) + 1.0)
}

#[inline(always)]
pub(crate) fn tanh<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    sigmoid(simd, x + x).mul_add(2.0, -1.0)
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
    let top = values[..count].iter().copied().fold(f32::NEG_INFINITY, f32::max);
    dispatch!(isa.0, simd => exponentials(simd, values, top, scale * LOG2_E));
    values[count..].fill(0.0);
    let inverse = values.iter().sum::<f32>().recip();
    values.iter_mut().for_each(|value| *value *= inverse);
}

#[inline(always)]
fn exponentials<S: Simd>(simd: S, values: &mut [f32], top: f32, scale: f32) {
    for values in values.chunks_exact_mut(S::f32s::LEN) {
        exp2(simd, (S::f32s::from_slice(simd, values) - top) * scale).store_slice(values);
    }
}
