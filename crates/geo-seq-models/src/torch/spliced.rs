//! A recurrent layer for training. libtorch does the products that span the whole batch, and
//! native kernels do the steps, forward and back.

use geo_simd::{Cell, Isa, LANES, Linear, Products};
use tch::{Kind, TchError, Tensor};

use super::forward::propagate;
use super::{tensor, values};
use crate::batch::Batch;
use crate::native::Sweep;

/// A layer on its way forward, with what the way back will need.
pub(super) struct Spliced<'a> {
    input: Tensor,
    directions: [Direction<'a>; 2],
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
        let [first, second] = weights;
        let mut directions = [(0, first), (1, second)].map(|(number, weights)| Direction {
            number,
            cell,
            size,
            batch,
            weights,
            input: input.detach(),
            reaches_input: input.requires_grad(),
            trace: Trace::default(),
        });
        let [first, second] = &mut directions;
        let halves = rayon::join(|| first.forward(), || second.forward());
        Ok((Tensor::f_cat(&[halves.0?, halves.1?], 1)?, Self { input, directions }))
    }

    /// Adds to the gradients of the input and the weights, given that of the output.
    pub fn backward(self, gradient: &Tensor) -> Result<(), TchError> {
        let (by_output, [first, second]) = (values(gradient), self.directions);
        let by_input = rayon::join(|| first.backward(&by_output), || second.backward(&by_output));
        by_input
            .0?
            .zip(by_input.1?)
            .map_or(Ok(()), |(first, second)| propagate(&self.input, &first.f_add(&second)?))
    }
}

/// What each step started from, with a row for each token.
#[derive(Default)]
struct Trace {
    input_products: Vec<f32>,
    recurrent_products: Vec<f32>,
    states: Vec<f32>,
    memories: Vec<f32>,
}

/// Half of a layer, which one thread takes.
struct Direction<'a> {
    number: usize,
    cell: Cell,
    size: usize,
    batch: &'a Batch,
    weights: [Tensor; 4],
    input: Tensor,
    /// Whether anything below learns.
    reaches_input: bool,
    trace: Trace,
}

impl Direction<'_> {
    fn gates(&self) -> usize {
        self.cell.gates() * self.size
    }

    fn forward(&mut self) -> Result<Tensor, TchError> {
        let (rows, size, gates) = (self.batch.len(), self.size, self.gates());
        let [matrix, recurrent, bias, recurrent_bias] = self.weights.each_ref().map(Tensor::detach);
        // The kernels read a little past a row's end.
        let mut trace = Trace {
            input_products: vec![0.0; rows * gates + LANES],
            recurrent_products: vec![0.0; rows * gates + LANES],
            states: vec![0.0; rows * size],
            memories: vec![0.0; rows * size + LANES],
        };
        self.input.f_linear(&matrix, Some(bias))?.f_copy_data(&mut trace.input_products, rows * gates)?;
        let recurrent = Linear::new(&values(&recurrent), &values(&recurrent_bias));
        let mut output = vec![0.0; rows * size];
        let mut sweep = Sweep::new(Isa::best(), self.cell, size, &recurrent, self.batch.width());
        for step in self.batch.steps_in(self.number) {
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
        self.trace = trace;
        Ok(tensor(&output, &[rows, size]))
    }

    /// Adds to the weights' gradients, and returns the input's.
    fn backward(self, by_output: &[f32]) -> Result<Option<Tensor>, TchError> {
        let rows = self.batch.len();
        let [by_input, by_recurrent] =
            self.slopes(by_output).map(|slopes| tensor(&slopes, &[rows, self.gates()]));
        let total = |slopes: &Tensor| slopes.f_sum_dim_intlist(0, false, Kind::Float);
        let gradients = [
            by_input.tr().f_mm(&self.input)?,
            by_recurrent.tr().f_mm(&tensor(&self.trace.states, &[rows, self.size]))?,
            total(&by_input)?,
            total(&by_recurrent)?,
        ];
        self.weights.iter().zip(&gradients).try_for_each(|(weight, gradient)| propagate(weight, gradient))?;
        self.reaches_input.then(|| by_input.f_mm(&self.weights[0].detach())).transpose()
    }

    /// The slopes of the loss by the input's products and by the recurrent ones.
    fn slopes(&self, by_output: &[f32]) -> [Vec<f32>; 2] {
        let transposed = Linear::new(&values(&self.weights[1].tr()), &vec![0.0; self.size]);
        let (direction, trace) = (self.number, &self.trace);
        let (isa, size, gates, stride) = (Isa::best(), self.size, self.gates(), transposed.stride());
        let mut slopes = [(); 2].map(|()| vec![0.0; self.batch.len() * gates]);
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
