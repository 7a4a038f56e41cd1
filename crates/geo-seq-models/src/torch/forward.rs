//! Runs layers on libtorch.
//!
//! `tch` has no custom autograd function. So each layer's output is cut from the graph, and the
//! backward pass goes a layer at a time, which lets a native kernel stand in for any of them.

use geo_simd::Cell;
use ndarray::Array2;
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use tch::{Device, Kind, TchError, Tensor};

use super::spliced::Spliced;
use super::{Parameters, indices, matrix, tensor};
use crate::batch::Batch;
use crate::layers::{DIRECTIONS, Layer, Layers, RECURRENT_WEIGHTS};

pub(super) enum Mode<'a> {
    /// libtorch's own layers, without dropout.
    Reference,
    /// With dropout, and native recurrence in place of libtorch's, which is slow step by step.
    Training(&'a mut ChaCha8Rng),
}

/// How a gradient gets from a layer's output to its inputs and weights.
enum Way<'a> {
    Autograd(Tensor),
    Native(Box<Spliced<'a>>),
}

/// Each layer's output for one batch.
pub(super) struct Pass<'a> {
    batch: &'a Batch,
    outputs: Vec<(Tensor, Way<'a>)>,
}

/// Sends `gradient` back from `tensor`.
pub(super) fn propagate(tensor: &Tensor, gradient: &Tensor) -> Result<(), TchError> {
    tensor.f_reshape([-1])?.f_dot(&gradient.f_reshape([-1])?)?.f_backward()
}

impl<'a> Pass<'a> {
    pub fn new(
        layers: &Layers,
        parameters: &Parameters,
        batch: &'a Batch,
        mut mode: Mode,
    ) -> Result<Self, TchError> {
        let mut outputs: Vec<(Tensor, Way)> = Vec::new();
        for (name, layer) in &layers.0 {
            let weight = |part: &str| parameters.tensors[&format!("{name}.{part}")].shallow_clone();
            let output = |index: &usize| outputs[*index].0.shallow_clone();
            let result = match (layer, &mut mode) {
                (Layer::Embedding { .. }, _) => {
                    weight("weight").f_index_select(0, &indices(batch.ids.iter().map(|&id| id as usize)))?
                }
                (Layer::Dropout { input, rate }, Mode::Training(random)) => {
                    dropout(&output(input), *rate, random)?
                }
                (Layer::Dropout { input, .. }, Mode::Reference) => output(input),
                (Layer::Recurrent { input, cell, size }, mode) => {
                    let weights =
                        DIRECTIONS.map(|way| RECURRENT_WEIGHTS.map(|part| weight(&format!("{way}.{part}"))));
                    if let Mode::Training(_) = mode {
                        let (states, spliced) =
                            Spliced::forward(*cell, *size, weights, output(input), batch)?;
                        outputs.push((states.set_requires_grad(true), Way::Native(Box::new(spliced))));
                        continue;
                    }
                    recurrent(*cell, *size, weights.as_flattened(), &output(input), batch)?
                }
                (Layer::Product { inputs }, _) => {
                    inputs[1..].iter().try_fold(output(&inputs[0]), |all, next| all.f_mul(&output(next)))?
                }
                (Layer::Sum { inputs }, _) => {
                    inputs[1..].iter().try_fold(output(&inputs[0]), |all, next| all.f_add(&output(next)))?
                }
                (Layer::Linear { input, .. }, _) => {
                    output(input).f_linear(&weight("weight"), Some(weight("bias")))?
                }
            };
            outputs.push((result.detach().set_requires_grad(true), Way::Autograd(result)));
        }
        Ok(Self { batch, outputs })
    }

    /// A row for each token, in the order that the batch's sentences were given.
    pub fn emissions(&self) -> Array2<f32> {
        matrix(&self.in_sentence_order())
    }

    /// Adds to the parameters' gradients, given the gradient by [`Pass::emissions`].
    pub fn backward(self, gradient: &[f32]) -> Result<(), TchError> {
        propagate(&self.in_sentence_order(), &Tensor::from_slice(gradient))?;
        for (output, way) in self.outputs.into_iter().rev() {
            match way {
                Way::Autograd(result) => propagate(&result, &output.grad())?,
                Way::Native(spliced) => spliced.backward(&output.grad())?,
            }
        }
        Ok(())
    }

    fn in_sentence_order(&self) -> Tensor {
        self.outputs[self.outputs.len() - 1].0.index_select(0, &indices(self.batch.rows.iter().copied()))
    }
}

/// The mask is drawn here because libtorch's generator is global, and slow.
fn dropout(input: &Tensor, rate: f32, random: &mut ChaCha8Rng) -> Result<Tensor, TchError> {
    let mut bytes = vec![0; input.numel()];
    random.fill_bytes(&mut bytes);
    let threshold = (rate * 256.0) as u8;
    let kept = 256.0 / (256.0 - f32::from(threshold));
    let mask: Vec<f32> = bytes.into_iter().map(|byte| if byte >= threshold { kept } else { 0.0 }).collect();
    input.f_mul(&tensor(&mask, &[mask.len()]).f_view_as(input)?)
}

fn recurrent(
    cell: Cell,
    size: usize,
    weights: &[Tensor],
    input: &Tensor,
    batch: &Batch,
) -> Result<Tensor, TchError> {
    let widths = indices(batch.steps.iter().map(|rows| rows.len()));
    let zeros = Tensor::f_zeros([2, batch.width() as i64, size as i64], (Kind::Float, Device::Cpu))?;
    let weights: Vec<&Tensor> = weights.iter().collect();
    let (biased, depth, dropout, training, both_ways) = (true, 1, 0.0, false, true);
    Ok(match cell {
        Cell::Gru => {
            Tensor::f_gru_data(input, &widths, &zeros, &weights, biased, depth, dropout, training, both_ways)?
                .0
        }
        Cell::Lstm => {
            Tensor::f_lstm_data(
                input,
                &widths,
                &[&zeros; 2],
                &weights,
                biased,
                depth,
                dropout,
                training,
                both_ways,
            )?
            .0
        }
    })
}

#[cfg(test)]
mod tests {
    use geo_core::{Annotation, Corpus, Document};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::layers::TRANSITIONS;
    use crate::network::Stored;
    use crate::{Architecture, TrainConfig};

    #[test]
    fn native_recurrence_gives_autograds_gradients() {
        let mut document = Document::new("钻孔中见花岗岩");
        document.set_entities(vec![Annotation::new(12..21, "ROCK")]).unwrap();
        let corpus = Corpus::from(vec![document]);
        for seed in 0..12 {
            let random = &mut ChaCha8Rng::seed_from_u64(seed);
            let architecture = Architecture {
                embedding: random.random_range(1..20),
                cell: [Cell::Gru, Cell::Lstm][seed as usize % 2],
                hidden: random.random_range(1..40),
                depths: vec![1, 2],
                embedding_dropout: 0.0,
                dropout: 0.0,
            };
            let stored =
                Stored::random(&corpus, &TrainConfig { seed, ..TrainConfig::new(architecture) }).unwrap();
            let sentence = |_| (0..random.random_range(1..15)).map(|_| random.random_range(0..14)).collect();
            let batch = Batch::new(&(0..seed + 1).map(sentence).collect::<Vec<_>>());
            let slopes: Vec<f32> = (0..batch.ids.len() * 5).map(|_| random.random_range(-1.0..1.0)).collect();

            let [expected, actual] = [Mode::Reference, Mode::Training(random)].map(|mode| {
                let parameters = Parameters::new(&stored);
                Pass::new(&stored.layers, &parameters, &batch, mode).unwrap().backward(&slopes).unwrap();
                parameters.tensors
            });
            for (name, tensor) in expected.iter().filter(|(name, _)| *name != TRANSITIONS) {
                assert!(
                    tensor.grad().allclose(&actual[name].grad(), 1e-4, 1e-5, false),
                    "{name}, seed {seed}"
                );
            }
        }
    }
}
