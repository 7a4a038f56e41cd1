//! A recurrent layer for training on the CPU, by native kernels, forward and back.

use geo_simd::{Aligned, Cell, Isa, LANES, Linear, Precision, Products};
use tch::{TchError, Tensor};

use super::forward::propagate;
use super::{tensor, values};
use crate::batch::Batch;
use crate::native::Sweep;

/// A layer on its way forward, with what the way back will need.
pub(super) struct Spliced<'a> {
    input: Tensor,
    rows: Vec<f32>,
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
    ) -> (Tensor, Self) {
        let (rows, mut output) = (values(&input), vec![0.0; batch.len() * 2 * size]);
        let halves: (Vec<_>, Vec<_>) =
            output.chunks_exact_mut(2 * size).map(|row| row.split_at_mut(size)).unzip();
        let [first, second] = weights;
        let start = |number, weights| Direction::new(number, cell, size, batch, weights);
        let directions = rayon::join(
            || start(0, first).forward(&rows, halves.0),
            || start(1, second).forward(&rows, halves.1),
        );
        (tensor(&output, &[batch.len(), 2 * size]), Self { input, rows, directions: directions.into() })
    }

    /// Adds to the gradients of the input and the weights, given that of the output.
    pub fn backward(self, gradient: &Tensor) -> Result<(), TchError> {
        let (by_output, [first, second], reaches_input) =
            (values(gradient), self.directions, self.input.requires_grad());
        let back = |direction: Direction| direction.backward(&self.rows, &by_output, reaches_input);
        let by_input = rayon::join(|| back(first), || back(second));
        by_input
            .0?
            .zip(by_input.1?)
            .map_or(Ok(()), |(first, second)| propagate(&self.input, &first.f_add(&second)?))
    }
}

/// Half of a layer, which one thread takes. Each pair is for the input, then for the state.
struct Direction<'a> {
    number: usize,
    cell: Cell,
    size: usize,
    batch: &'a Batch,
    weights: [Tensor; 4],
    packed: [Linear; 2],
    /// These three have a row for each token: what its step started from.
    products: [Aligned; 2],
    states: Vec<f32>,
    memories: Vec<f32>,
}

fn packed(matrix: &Tensor, bias: &[f32]) -> Linear {
    Linear::new(Isa::best(), Precision::Floats, &values(matrix), bias)
}

/// The map from the slopes by a matrix's products to those by its input.
fn transposed(matrix: &Tensor) -> Linear {
    packed(&matrix.detach().tr(), &vec![0.0; matrix.size()[1] as usize])
}

impl<'a> Direction<'a> {
    fn new(number: usize, cell: Cell, size: usize, batch: &'a Batch, weights: [Tensor; 4]) -> Self {
        let packed = [0, 1].map(|part| packed(&weights[part], &values(&weights[2 + part])));
        let products = packed.each_ref().map(|map| Aligned::filled(batch.len() * map.stride(), 0.0));
        // The kernels read a little past a row's end.
        let [states, memories] = [0, LANES].map(|slack| vec![0.0; batch.len() * size + slack]);
        Self { number, cell, size, batch, weights, packed, products, states, memories }
    }

    fn forward(mut self, input: &[f32], mut output: Vec<&mut [f32]>) -> Self {
        let (size, stride, [of_input, of_state]) = (self.size, self.packed[0].stride(), &mut self.products);
        self.packed[0].apply(input, input.len() / self.batch.len(), of_input);
        let mut sweep = Sweep::new(Isa::best(), self.cell, size, &self.packed[1], self.batch.width());
        for step in self.batch.steps_in(self.number) {
            for (sentence, row) in step.clone().enumerate() {
                self.states[row * size..][..size].copy_from_slice(sweep.state(sentence));
                self.memories[row * size..][..size].copy_from_slice(sweep.memory(sentence));
            }
            sweep.step(step.len(), |sentence| &of_input[(step.start + sentence) * stride..]);
            of_state[step.start * stride..step.end * stride].copy_from_slice(sweep.products(step.len()));
            for (sentence, row) in output[step].iter_mut().enumerate() {
                row.copy_from_slice(sweep.state(sentence));
            }
        }
        self
    }

    /// Adds to the weights' gradients, and returns the input's if anything below learns.
    fn backward(
        mut self,
        input: &[f32],
        by_output: &[f32],
        reaches_input: bool,
    ) -> Result<Option<Tensor>, TchError> {
        let (rows, gates) = (self.batch.len(), self.cell.gates() * self.size);
        self.turn_products_into_slopes(by_output);
        for (part, input) in [input, &self.states].into_iter().enumerate() {
            let [by_matrix, by_bias] = self.packed[part].gradient(input, &self.products[part]);
            propagate(&self.weights[part], &tensor(&by_matrix, &[input.len() / rows, gates]).tr())?;
            propagate(&self.weights[2 + part], &Tensor::from_slice(&by_bias))?;
        }
        let by_input = reaches_input.then(|| {
            let back = transposed(&self.weights[0]);
            let mut by_input = vec![0.0; rows * back.stride()];
            back.apply(&self.products[0], self.packed[0].stride(), &mut by_input);
            tensor(&by_input, &[rows, back.stride()]).f_narrow(1, 0, (input.len() / rows) as i64)
        });
        by_input.transpose()
    }

    /// Replaces each product by the slope of the loss by it.
    fn turn_products_into_slopes(&mut self, by_output: &[f32]) {
        let (back, size, width) = (transposed(&self.weights[1]), self.size, self.packed[0].stride());
        let [mut by_states, mut by_memories] =
            [(); 2].map(|()| Aligned::filled(self.batch.width() * back.stride(), 0.0));
        let mut slopes = [(); 2].map(|()| Aligned::filled(width, 0.0));
        for step in self.batch.steps_in(1 - self.number) {
            let carried =
                by_states.chunks_exact_mut(back.stride()).zip(by_memories.chunks_exact_mut(back.stride()));
            for (row, (by_state, by_memory)) in step.clone().zip(carried) {
                let from_above = &by_output[(2 * row + self.number) * size..][..size];
                by_state.iter_mut().zip(from_above).for_each(|(sum, slope)| *sum += slope);
                let [input, recurrent] = self.products.each_mut().map(|all| &mut all[row * width..][..width]);
                let (products, memory) = (Products { size, input, recurrent }, &self.memories[row * size..]);
                self.cell.backward(
                    Isa::best(),
                    products,
                    memory,
                    by_state,
                    by_memory,
                    slopes.each_mut().map(|row| &mut **row),
                );
                input.copy_from_slice(&slopes[0]);
                recurrent.copy_from_slice(&slopes[1]);
            }
            back.apply(
                &self.products[1][step.start * width..],
                width,
                &mut by_states[..step.len() * back.stride()],
            );
        }
    }
}
