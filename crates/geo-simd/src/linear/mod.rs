//! Matrix products for networks. A recurrent step multiplies a few rows by the same small matrix
//! thousands of times, so the matrix is packed once.

#[cfg(target_arch = "x86_64")]
mod bytes;
mod floats;
mod gradient;
mod tiling;

use crate::{Isa, LANES};

/// What products are computed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Single precision.
    Floats,
    /// With each input row rounded to 8 bits and each row of weights to 7, which is up to four
    /// times as fast. It needs x86-64 with AVX2, and [`LANES`] inputs; otherwise it is `Floats`.
    Bytes,
}

/// Which end of the matrix a product starts from. It does not change the result. Products that
/// take turns start on the weights that are still in the cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the two ends")]
pub enum Order {
    Rising,
    Falling,
}

/// The rows of one product.
struct Operands<'a> {
    input: &'a [f32],
    input_stride: usize,
    output: &'a mut [f32],
    order: Order,
}

#[derive(Clone, Debug)]
enum Packed {
    Floats(floats::Panels),
    #[cfg(target_arch = "x86_64")]
    Bytes(bytes::Panels),
}

/// The map `x ↦ W x + b`, packed for speed.
#[derive(Clone, Debug)]
pub struct Linear {
    isa: Isa,
    shape: Shape,
    packed: Packed,
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    inputs: usize,
    outputs: usize,
}

impl Shape {
    /// Groups of [`LANES`] outputs.
    fn panels(self) -> usize {
        self.outputs.div_ceil(LANES)
    }

    /// With room for a vector that starts at the last output.
    fn stride(self) -> usize {
        (self.panels() + 1) * LANES
    }
}

impl Linear {
    /// Packs `weights`, which hold a row for each entry of `bias`.
    ///
    /// # Panics
    /// If `bias` is empty or does not divide `weights` into rows.
    pub fn new(isa: Isa, precision: Precision, weights: &[f32], bias: &[f32]) -> Self {
        let shape = Shape { inputs: weights.len() / bias.len(), outputs: bias.len() };
        assert_eq!(weights.len(), shape.inputs * bias.len(), "a row of weights for each bias");
        let packed = match precision {
            #[cfg(target_arch = "x86_64")]
            Precision::Bytes if isa.0.as_avx2().is_some() && shape.inputs >= LANES => {
                Packed::Bytes(bytes::Panels::new(shape, weights, bias))
            }
            _ => Packed::Floats(floats::Panels::new(shape, weights, bias)),
        };
        Self { isa, shape, packed }
    }

    /// What it came to be packed in.
    pub fn precision(&self) -> Precision {
        if matches!(self.packed, Packed::Floats(_)) { Precision::Floats } else { Precision::Bytes }
    }

    /// The length of an output row: the outputs, then at least [`LANES`] values that mean nothing.
    pub fn stride(&self) -> usize {
        self.shape.stride()
    }

    /// Fills each row of `output` from the same row of `input`, whose rows start `input_stride` apart.
    ///
    /// A row's result does not depend on the rows beside it, to the last bit.
    ///
    /// # Panics
    /// If `input` has too few rows.
    pub fn apply(&self, input: &[f32], input_stride: usize, output: &mut [f32]) {
        self.apply_in(Order::Rising, input, input_stride, output);
    }

    /// [`Linear::apply`] from either end.
    pub fn apply_in(&self, order: Order, input: &[f32], input_stride: usize, output: &mut [f32]) {
        let operands = Operands { input, input_stride, output, order };
        match &self.packed {
            Packed::Floats(panels) => panels.apply(self.isa, self.shape, operands),
            #[cfg(target_arch = "x86_64")]
            Packed::Bytes(panels) => panels.apply(self.isa, self.shape, operands),
        }
    }
}
