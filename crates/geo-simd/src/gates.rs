//! The gates of one recurrent step, fused, in libtorch's order and form.
//!
//! Each gate takes `size` values of a row. Vectors run past a gate's end into the next, so rows
//! need [`LANES`](crate::LANES) values of slack, and the state is padded to a multiple of that.

use fearless_simd::{dispatch, prelude::*};
use serde::{Deserialize, Serialize};

use crate::Isa;
use crate::functions::{decay, sigmoid, tanh};

/// A kind of recurrent unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cell {
    /// Reset, update and candidate gates. The reset gate scales the recurrent product, where
    /// equation 4 of the geohazard paper scales the state before it.
    Gru,
    /// Input, forget, candidate and output gates.
    Lstm,
}

/// What the gates of one step are computed from: `size` values for each gate in turn.
#[derive(Clone, Copy, Debug)]
pub struct Products<'a> {
    /// The number of units.
    pub size: usize,
    /// The input's product, with its bias.
    pub input: &'a [f32],
    /// The previous state's product, with its bias.
    pub recurrent: &'a [f32],
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &row[at..][..S::f32s::LEN])
}

#[inline(always)]
fn store<S: Simd>(value: S::f32s, row: &mut [f32], at: usize) {
    value.store_slice(&mut row[at..][..S::f32s::LEN]);
}

/// `sigmoid(gate) · tanh(x)`, with one division.
#[inline(always)]
fn gated<S: Simd>(simd: S, gate: S::f32s, x: S::f32s) -> S::f32s {
    let (closed, x) = (decay(simd, 1.0, gate) + 1.0, decay(simd, 2.0, x));
    (S::f32s::splat(simd, 1.0) - x) / closed.mul_add(x, closed)
}

impl Products<'_> {
    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S, gate: usize, at: usize) -> S::f32s {
        load(simd, self.input, gate * self.size + at) + load(simd, self.recurrent, gate * self.size + at)
    }

    /// The reset, update and candidate gates.
    #[inline(always)]
    fn gru<S: Simd>(&self, simd: S, at: usize) -> [S::f32s; 3] {
        let (reset, third) = (sigmoid(simd, self.sum(simd, 0, at)), 2 * self.size + at);
        let candidate = reset.mul_add(load(simd, self.recurrent, third), load(simd, self.input, third));
        [reset, sigmoid(simd, self.sum(simd, 1, at)), tanh(simd, candidate)]
    }

    /// The input, forget and candidate gates.
    #[inline(always)]
    fn lstm<S: Simd>(&self, simd: S, at: usize) -> [S::f32s; 3] {
        let (admit, keep) = (sigmoid(simd, self.sum(simd, 0, at)), sigmoid(simd, self.sum(simd, 1, at)));
        [admit, keep, tanh(simd, self.sum(simd, 2, at))]
    }
}

impl Cell {
    /// How many gates it has.
    pub const fn gates(self) -> usize {
        match self {
            Self::Gru => 3,
            Self::Lstm => 4,
        }
    }

    /// Advances `memory`, which is a GRU's state or an LSTM's cell, and writes the new `state`.
    ///
    /// # Panics
    /// If a row lacks its slack.
    pub fn forward(self, isa: Isa, products: Products, memory: &mut [f32], state: &mut [f32]) {
        dispatch!(isa.0, simd => self.forward_with(simd, products, memory, state));
    }

    #[inline(always)]
    fn forward_with<S: Simd>(self, simd: S, products: Products, memory: &mut [f32], state: &mut [f32]) {
        let units = (0..products.size).step_by(S::f32s::LEN);
        if self == Self::Gru {
            for at in units {
                let [_, update, candidate] = products.gru(simd, at);
                let next = update.mul_add(load(simd, memory, at) - candidate, candidate);
                store::<S>(next, memory, at);
                store::<S>(next, state, at);
            }
            return;
        }
        for at in units.clone() {
            let admitted = gated(simd, products.sum(simd, 0, at), products.sum(simd, 2, at));
            store::<S>(
                sigmoid(simd, products.sum(simd, 1, at)).mul_add(load(simd, memory, at), admitted),
                memory,
                at,
            );
        }
        // A loop of its own, so that it does not wait on the cell just computed.
        for at in units {
            store::<S>(gated(simd, products.sum(simd, 3, at), load(simd, memory, at)), state, at);
        }
    }

    /// The gradient of [`Cell::forward`] at the `memory` that it started from. Given the slopes
    /// of the loss by the new state and memory, it leaves in `by_memory` the slope by the old
    /// memory, and writes those by the input's and the recurrent products.
    ///
    /// # Panics
    /// If a row lacks its slack.
    pub fn backward(
        self,
        isa: Isa,
        products: Products,
        memory: &[f32],
        by_state: &[f32],
        by_memory: &mut [f32],
        by_products: [&mut [f32]; 2],
    ) {
        dispatch!(isa.0, simd => self.backward_with(simd, products, memory, by_state, by_memory, by_products));
    }

    #[inline(always)]
    fn backward_with<S: Simd>(
        self,
        simd: S,
        products: Products,
        memory: &[f32],
        by_state: &[f32],
        by_memory: &mut [f32],
        [by_input, by_recurrent]: [&mut [f32]; 2],
    ) {
        let (size, one) = (products.size, S::f32s::splat(simd, 1.0));
        // From the end, so that what a gate's last vector spills into the next is overwritten.
        for at in (0..size).step_by(S::f32s::LEN).rev() {
            let (before, by_state, by_new) =
                (load(simd, memory, at), load(simd, by_state, at), load(simd, by_memory, at));
            if self == Self::Gru {
                let [reset, update, candidate] = products.gru(simd, at);
                let by_new = by_new + by_state;
                let by_candidate = by_new * (one - update) * (one - candidate * candidate);
                let by_reset =
                    by_candidate * load(simd, products.recurrent, 2 * size + at) * reset * (one - reset);
                let by_update = by_new * (before - candidate) * update * (one - update);
                for (row, third) in
                    [(&mut *by_input, by_candidate), (&mut *by_recurrent, by_candidate * reset)]
                {
                    store::<S>(by_reset, row, at);
                    store::<S>(by_update, row, size + at);
                    store::<S>(third, row, 2 * size + at);
                }
                store::<S>(by_new * update, by_memory, at);
            } else {
                let [admit, keep, candidate] = products.lstm(simd, at);
                let reveal = sigmoid(simd, products.sum(simd, 3, at));
                let shown = tanh(simd, keep.mul_add(before, admit * candidate));
                let by_new = by_new + by_state * reveal * (one - shown * shown);
                for row in [&mut *by_input, &mut *by_recurrent] {
                    store::<S>(by_new * candidate * admit * (one - admit), row, at);
                    store::<S>(by_new * before * keep * (one - keep), row, size + at);
                    store::<S>(by_new * admit * (one - candidate * candidate), row, 2 * size + at);
                    store::<S>(by_state * shown * reveal * (one - reveal), row, 3 * size + at);
                }
                store::<S>(by_new * keep, by_memory, at);
            }
        }
    }
}
