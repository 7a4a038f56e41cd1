//! A recurrent layer for training. libtorch does the products that span the whole batch, and
//! native kernels do the steps, forward and back.

use geo_simd::{Cell, Isa, LANES, Linear, Products};
use tch::{Kind, TchError, Tensor};

use super::forward::propagate;
use super::{tensor, values};
use crate::batch::Batch;
use crate::native::{Sweep, both};

#[derive(Clone, Copy)]
struct Shape<'a> {
    cell: Cell,
    size: usize,
    batch: &'a Batch,
}

/// What one direction's steps started from, with a row for each token.
struct Trace {
    input_products: Vec<f32>,
    recurrent_products: Vec<f32>,
    states: Vec<f32>,
    memories: Vec<f32>,
}

pub(super) struct Spliced<'a> {
    shape: Shape<'a>,
    input: Tensor,
    weights: [[Tensor; 4]; 2],
    traces: [Trace; 2],
}

impl<'a> Spliced<'a> {
    /// The layer's output, and the way back.
    pub fn forward(
        cell: Cell,
        size: usize,
        weights: [[Tensor; 4]; 2],
        input: Tensor,
        batch: &'a Batch,
    ) -> Result<(Tensor, Self), TchError> {
        let _no_grad = tch::no_grad_guard();
        let shape = Shape { cell, size, batch };
        let prepare = |[matrix, recurrent, bias, recurrent_bias]: &[Tensor; 4]| {
            Ok::<_, TchError>([
                values(&input.f_linear(matrix, Some(bias))?),
                values(recurrent),
                values(recurrent_bias),
            ])
        };
        let prepared = [prepare(&weights[0])?, prepare(&weights[1])?];
        let [(forward, first), (backward, second)] = both(|direction| {
            let [products, recurrent, bias] = &prepared[direction];
            shape.forward(direction, products, &Linear::new(recurrent, bias))
        });
        let halves = [forward, backward].map(|states| tensor(&states, &[batch.ids.len(), size]));
        Ok((Tensor::f_cat(&halves, 1)?, Self { shape, input, weights, traces: [first, second] }))
    }

    /// Adds to the gradients of the input and the weights, given that of the output.
    pub fn backward(self, gradient: &Tensor) -> Result<(), TchError> {
        let Self { shape, input, weights, traces } = self;
        let (rows, size) = (shape.batch.ids.len(), shape.size);
        let (by_output, transposed) =
            (values(gradient), weights.each_ref().map(|weights| values(&weights[1].tr())));
        let slopes = both(|direction| {
            let recurrent = Linear::new(&transposed[direction], &vec![0.0; size]);
            shape.backward(direction, &traces[direction], &by_output, &recurrent)
        });
        for ((weights, trace), slopes) in weights.iter().zip(&traces).zip(slopes) {
            let [by_input, by_recurrent] = slopes.map(|slopes| tensor(&slopes, &[rows, shape.gates()]));
            let total = |slopes: &Tensor| slopes.f_sum_dim_intlist(0, false, Kind::Float);
            let gradients = [
                by_input.tr().f_mm(&input.detach())?,
                by_recurrent.tr().f_mm(&tensor(&trace.states, &[rows, size]))?,
                total(&by_input)?,
                total(&by_recurrent)?,
            ];
            weights.iter().zip(&gradients).try_for_each(|(weight, gradient)| propagate(weight, gradient))?;
            propagate(&input, &by_input.f_mm(&weights[0].detach())?)?;
        }
        Ok(())
    }
}

impl Shape<'_> {
    fn gates(self) -> usize {
        self.cell.gates() * self.size
    }

    fn forward(self, direction: usize, input_products: &[f32], recurrent: &Linear) -> (Vec<f32>, Trace) {
        let (rows, size, gates) = (self.batch.ids.len(), self.size, self.gates());
        // The kernels read a little past a row's end.
        let mut trace = Trace {
            input_products: [input_products, &[0.0; LANES]].concat(),
            recurrent_products: vec![0.0; rows * gates + LANES],
            states: vec![0.0; rows * size],
            memories: vec![0.0; rows * size + LANES],
        };
        let mut output = vec![0.0; rows * size];
        let mut sweep = Sweep::new(Isa::best(), self.cell, size, recurrent, self.batch.width());
        for step in self.batch.steps_in(direction) {
            for (sentence, row) in step.clone().enumerate() {
                trace.states[row * size..][..size].copy_from_slice(sweep.state(sentence));
                trace.memories[row * size..][..size].copy_from_slice(sweep.memory(sentence));
            }
            sweep.step(step.len(), |sentence| &trace.input_products[(step.start + sentence) * gates..]);
            for (sentence, row) in step.enumerate() {
                trace.recurrent_products[row * gates..][..gates].copy_from_slice(sweep.product(sentence));
                output[row * size..][..size].copy_from_slice(sweep.state(sentence));
            }
        }
        (output, trace)
    }

    /// The slopes of the loss by the input's products and by the recurrent ones.
    fn backward(
        self,
        direction: usize,
        trace: &Trace,
        by_output: &[f32],
        transposed: &Linear,
    ) -> [Vec<f32>; 2] {
        let (isa, size, gates, stride) = (Isa::best(), self.size, self.gates(), transposed.stride());
        let mut slopes = [(); 2].map(|()| vec![0.0; self.batch.ids.len() * gates]);
        let [mut by_states, mut by_memories] = [(); 2].map(|()| vec![0.0; self.batch.width() * stride]);
        let mut scratch = [(); 2].map(|()| vec![0.0; gates + LANES]);
        for step in self.batch.steps_in(1 - direction) {
            let carried = by_states.chunks_exact_mut(stride).zip(by_memories.chunks_exact_mut(stride));
            for (row, (by_state, by_memory)) in step.clone().zip(carried) {
                let from_above = &by_output[(2 * row + direction) * size..][..size];
                by_state.iter_mut().zip(from_above).for_each(|(sum, slope)| *sum += slope);
                let (input, recurrent) =
                    (&trace.input_products[row * gates..], &trace.recurrent_products[row * gates..]);
                let (products, memory) = (Products { size, input, recurrent }, &trace.memories[row * size..]);
                self.cell.backward(
                    isa,
                    products,
                    memory,
                    by_state,
                    by_memory,
                    scratch.each_mut().map(Vec::as_mut_slice),
                );
                for (slopes, scratch) in slopes.iter_mut().zip(&scratch) {
                    slopes[row * gates..][..gates].copy_from_slice(&scratch[..gates]);
                }
            }
            transposed.apply(
                isa,
                &slopes[1][step.start * gates..],
                gates,
                &mut by_states[..step.len() * stride],
            );
        }
        slopes
    }
}
