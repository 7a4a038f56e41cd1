//! Runs layers on libtorch.
//!
//! `tch` has no custom autograd function. So each layer's output is cut from the graph, and the
//! backward pass goes a layer at a time, which lets a native kernel stand in for any of them.

use std::ops::Range;

use geo_simd::Cell;
use ndarray::Array2;
use tch::{Device, Kind, TchError, Tensor};

use super::spliced::Spliced;
use super::transformer::{Dropout, Windows};
use super::{Engine, indices, matrix};
use crate::batch::Batch;
use crate::layers::{DIRECTIONS, Layer, RECURRENT_WEIGHTS};

/// How a gradient gets from a layer's output to its inputs and weights.
enum Way<'a> {
    Autograd(Tensor),
    Native(Box<Spliced<'a>>),
    /// Nothing there learns.
    Closed,
}

/// Each layer's output for one batch.
pub(super) struct Pass<'a> {
    engine: &'a Engine,
    batch: &'a Batch,
    outputs: Vec<(Tensor, Way<'a>)>,
}

/// Sends `gradient` back from `tensor`.
pub(super) fn propagate(tensor: &Tensor, gradient: &Tensor) -> Result<(), TchError> {
    tensor.f_reshape([-1])?.f_dot(&gradient.f_to_device(tensor.device())?.f_reshape([-1])?)?.f_backward()
}

impl<'a> Pass<'a> {
    pub fn new(engine: &'a Engine, batch: &'a Batch, mut dropout: Dropout) -> Result<Self, TchError> {
        let mut pass = Self { engine, batch, outputs: Vec::new() };
        if engine.frozen > 0 {
            pass.outputs.resize_with(engine.frozen - 1, || (Tensor::new(), Way::Closed));
            pass.outputs.push((engine.frozen_output(&batch.windows)?, Way::Closed));
        }
        let windows = Windows::new(engine, &batch.windows)?;
        for (name, layer) in &engine.layers.0[engine.frozen..] {
            let output = pass.run(name, layer, &windows, &mut dropout)?;
            pass.outputs.push(output);
        }
        Ok(pass)
    }

    fn run(
        &self,
        name: &str,
        layer: &Layer,
        windows: &Windows,
        dropout: &mut Dropout,
    ) -> Result<(Tensor, Way<'a>), TchError> {
        let (batch, device) = (self.batch, self.engine.device);
        let weight = |part: &str| self.engine.tensors[&format!("{name}.{part}")].shallow_clone();
        let output = |index: &usize| self.outputs[*index].0.shallow_clone();

        let result = match layer {
            Layer::Embedding { field, size } => {
                let (cells, entries) = &batch.fields[*field];
                let rows = weight("weight")
                    .f_index_select(0, &indices(entries.iter().map(|entry| entry.id as usize), device)?)?;
                let shares =
                    Tensor::from_slice(&entries.iter().map(|entry| entry.weight).collect::<Vec<_>>());
                let rows = rows.f_mul(&shares.f_to_device(device)?.f_unsqueeze(1)?)?;
                let places = indices(entries.iter().map(|entry| entry.cell as usize), device)?;
                Tensor::f_zeros([*cells as i64, *size as i64], (Kind::Float, device))?
                    .f_index_add_(0, &places, &rows)?
                    .f_view([-1, (size * self.engine.slots[*field]) as i64])?
            }
            Layer::Pool { input } => pool(&output(input), batch)?,
            Layer::Pieces { .. } => windows.run(name, layer, &Tensor::new(), dropout)?,
            Layer::Transformer { input, .. } => windows.run(name, layer, &output(input), dropout)?,
            Layer::FirstPieces { input } => {
                output(input).f_index_select(0, &indices(batch.first_pieces.iter().copied(), device)?)?
            }
            Layer::Dropout { input, rate } => dropout.apply(&output(input), *rate)?,
            Layer::Recurrent { input, cell, size } => {
                let weights =
                    DIRECTIONS.map(|way| RECURRENT_WEIGHTS.map(|part| weight(&format!("{way}.{part}"))));
                if self.engine.splices {
                    let (states, spliced) = Spliced::forward(*cell, *size, weights, output(input), batch);
                    return Ok((states.set_requires_grad(true), Way::Native(Box::new(spliced))));
                }
                recurrent(*cell, *size, weights.as_flattened(), &output(input), batch)?
            }
            Layer::Concatenate { inputs } => {
                Tensor::f_cat(&inputs.iter().map(output).collect::<Vec<_>>(), 1)?
            }
            Layer::Product { inputs } => {
                inputs[1..].iter().try_fold(output(&inputs[0]), |all, next| all.f_mul(&output(next)))?
            }
            Layer::Sum { inputs } => {
                inputs[1..].iter().try_fold(output(&inputs[0]), |all, next| all.f_add(&output(next)))?
            }
            Layer::Linear { input, .. } => output(input).f_linear(&weight("weight"), Some(weight("bias")))?,
        };
        Ok(if result.requires_grad() {
            (result.detach().set_requires_grad(true), Way::Autograd(result))
        } else {
            (result, Way::Closed)
        })
    }

    /// A row for each token, in the order that the batch's sentences were given.
    pub fn emissions(&self) -> Result<Array2<f32>, TchError> {
        Ok(matrix(&self.in_sentence_order()?))
    }

    /// Adds to the parameters' gradients, given the gradient by [`Pass::emissions`].
    pub fn backward(self, gradient: &[f32]) -> Result<(), TchError> {
        propagate(&self.in_sentence_order()?, &Tensor::from_slice(gradient))?;
        for (output, way) in self.outputs.into_iter().rev() {
            match way {
                Way::Autograd(result) => propagate(&result, &output.grad())?,
                Way::Native(spliced) => spliced.backward(&output.grad())?,
                Way::Closed => {}
            }
        }
        Ok(())
    }

    fn in_sentence_order(&self) -> Result<Tensor, TchError> {
        let rows = indices(self.batch.rows.iter().copied(), self.engine.device)?;
        self.outputs[self.outputs.len() - 1].0.f_index_select(0, &rows)
    }
}

/// Each token's letters are repeated up to the length of the longest, which changes no maximum.
fn pool(letters: &Tensor, batch: &Batch) -> Result<Tensor, TchError> {
    let (mut spellings, mut start) = (vec![Range::default(); batch.len()], 0);
    for token in batch.letters.chunk_by(|a, b| a == b) {
        spellings[token[0]] = start..start + token.len();
        start += token.len();
    }
    let longest = spellings.iter().map(ExactSizeIterator::len).max().unwrap_or_default();
    let repeated =
        indices(spellings.into_iter().flat_map(|rows| rows.cycle().take(longest)), letters.device())?;
    let (highest, _) = letters
        .f_index_select(0, &repeated)?
        .f_view([batch.len() as i64, longest as i64, -1])?
        .f_max_dim(1, false)?;
    highest.f_relu()
}

fn recurrent(
    cell: Cell,
    size: usize,
    weights: &[Tensor],
    input: &Tensor,
    batch: &Batch,
) -> Result<Tensor, TchError> {
    let widths = indices(batch.steps.iter().map(|rows| rows.len()), Device::Cpu)?;
    let zeros = Tensor::f_zeros([2, batch.width() as i64, size as i64], (Kind::Float, input.device()))?;
    let weights: Vec<&Tensor> = weights.iter().collect();
    let (biased, depth, dropout, trains, both_ways) = (true, 1, 0.0, false, true);
    Ok(match cell {
        Cell::Gru => {
            Tensor::f_gru_data(input, &widths, &zeros, &weights, biased, depth, dropout, trains, both_ways)?.0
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
                trains,
                both_ways,
            )?
            .0
        }
    })
}

#[cfg(test)]
mod tests {
    use geo_core::{Annotation, Corpus, Document, Tokenizer, Words};
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::layers::TRANSITIONS;
    use crate::{Input, Network, Preset, Source};

    #[test]
    fn native_recurrence_gives_autograds_gradients() {
        let mut document = Document::new("钻孔中见花岗岩");
        document.set_entities(vec![Annotation::new(12..21, "ROCK")]).unwrap();
        let corpus = Corpus::from(vec![document]);
        for seed in 0..12 {
            let (random, mut config) = (&mut ChaCha8Rng::seed_from_u64(seed), Preset::Bilstm.config());
            let architecture = &mut config.architecture;
            architecture.inputs = vec![Input::Learnt(Source::Tokens, random.random_range(1..20))];
            architecture.cell = [Cell::Gru, Cell::Lstm][seed as usize % 2];
            (architecture.hidden, architecture.depths) = (random.random_range(1..40), vec![1, 2]);
            let stored = Network::untrained(&corpus, &config).unwrap().stored;
            let text = |_| {
                (0..random.random_range(1..15))
                    .map(|_| ['钻', '孔', '岩', '水'][random.random_range(0..4)])
                    .collect::<String>()
            };
            let documents: Vec<_> = (0..seed + 1).map(text).map(Document::new).collect();
            let sentences: Vec<_> = documents.iter().flat_map(|document| Words.sentences(document)).collect();
            let batch = stored.batch(&sentences.iter().collect::<Vec<_>>());
            let slopes: Vec<f32> = (0..batch.len() * 5).map(|_| random.random_range(-1.0..1.0)).collect();

            let [expected, actual] = [false, true].map(|splices| {
                let mut engine = Engine::for_training(&stored, crate::Device::Cpu).unwrap();
                engine.splices = splices;
                Pass::new(&engine, &batch, Dropout(None)).unwrap().backward(&slopes).unwrap();
                engine.tensors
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
