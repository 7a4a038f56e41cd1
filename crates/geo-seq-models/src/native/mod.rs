//! The backend that tags: packed weights, SIMD, and nothing kept for a backward pass.

mod recurrent;
mod sweep;
mod transformer;

use geo_simd::{Isa, Linear, Precision};
use ndarray::{Array2, ArrayView2, Axis, s};
use rayon::prelude::*;

use self::recurrent::Recurrent;
#[cfg(feature = "torch")]
pub(crate) use self::sweep::Sweep;
use self::transformer::{PieceEmbedding, Transformer};
use crate::Source;
use crate::batch::Batch;
use crate::inputs::Inputs;
use crate::layers::{Layer, Layers, Weights};

/// The largest vocabulary whose input products are worth a table. It holds any Chinese one.
const MAX_TABLE_ROWS: usize = 8192;

#[derive(Clone, Debug)]
enum Operation {
    Embed {
        field: usize,
        slots: usize,
        table: Array2<f32>,
    },
    Pool,
    Pieces(PieceEmbedding),
    Transform(Box<Transformer>),
    FirstPieces,
    /// With a `field`, it looks its products up by that field's tokens, and has no other input.
    Recur {
        field: Option<usize>,
        layer: Box<Recurrent>,
    },
    Concatenate,
    Product,
    Sum,
    Project {
        size: usize,
        weights: Linear,
    },
    /// Dropout, or a layer that nothing reads.
    Skip,
}

/// For each layer, its operation and the layers that it reads.
#[derive(Clone, Debug)]
pub(crate) struct Native {
    operations: Vec<(Operation, Vec<usize>)>,
}

impl Native {
    /// The weights must fit the layers.
    pub fn new(layers: &Layers, inputs: &Inputs, weights: &Weights, precision: Precision) -> Self {
        let packer = Packer { isa: Isa::best(), precision, layers, inputs, weights };
        let mut operations: Vec<_> =
            layers.0.par_iter().map(|(name, layer)| packer.operation(name, layer)).collect();
        for index in 0..operations.len() - 1 {
            if !operations.iter().any(|(_, inputs)| inputs.contains(&index)) {
                operations[index].0 = Operation::Skip;
            }
        }
        Self { operations }
    }

    /// The last layer's row for each token, in the order that the batch's sentences were given.
    pub fn output(&self, batch: &Batch) -> Array2<f32> {
        let mut values: Vec<Array2<f32>> = Vec::new();
        for (index, (operation, inputs)) in self.operations.iter().enumerate() {
            let later = &self.operations[index + 1..];
            let inputs = inputs.iter().enumerate().map(|(nth, input)| {
                let needed = inputs[nth + 1..].contains(input)
                    || later.iter().any(|(_, inputs)| inputs.contains(input));
                if needed { values[*input].clone() } else { std::mem::take(&mut values[*input]) }
            });
            let output = operation.run(batch, inputs.collect());
            values.push(output);
        }
        gather(values[values.len() - 1].view(), batch.rows.iter().copied())
    }
}

struct Packer<'a> {
    isa: Isa,
    precision: Precision,
    layers: &'a Layers,
    inputs: &'a Inputs,
    weights: &'a Weights,
}

impl<'a> Packer<'a> {
    fn past_dropout(&self, index: usize) -> usize {
        if let Layer::Dropout { input, .. } = self.layers.0[index].1 {
            self.past_dropout(input)
        } else {
            index
        }
    }

    fn table(&self, name: &str, size: usize) -> ArrayView2<'a, f32> {
        let values = &self.weights[&format!("{name}.weight")].0;
        ArrayView2::from_shape((values.len() / size, size), values).expect("weights that fit")
    }

    /// The field and table of a layer that is just a small vocabulary's vector for each token.
    fn token_table(&self, index: usize) -> Option<(usize, ArrayView2<'a, f32>)> {
        let (name, Layer::Embedding { field, size }) = &self.layers.0[self.past_dropout(index)] else {
            return None;
        };
        let table = self.table(name, *size);
        (self.inputs.fields[*field].source == Source::Tokens && table.nrows() <= MAX_TABLE_ROWS)
            .then_some((*field, table))
    }

    fn operation(&self, name: &str, layer: &Layer) -> (Operation, Vec<usize>) {
        let weight = |part: &str| self.weights[&format!("{name}.{part}")].0.as_slice();
        let (operation, inputs) = match *layer {
            Layer::Dropout { .. } => (Operation::Skip, vec![]),
            Layer::Embedding { field, size } => {
                let slots = self.inputs.fields[field].source.slots();
                (Operation::Embed { field, slots, table: self.table(name, size).to_owned() }, vec![])
            }
            Layer::Pool { input } => (Operation::Pool, vec![input]),
            Layer::Pieces { size, epsilon, .. } => {
                (Operation::Pieces(PieceEmbedding::new(weight, size, epsilon)), vec![])
            }
            Layer::Transformer { input, heads, epsilon, .. } => (
                Operation::Transform(
                    Transformer::new(self.isa, self.precision, weight, heads, epsilon).into(),
                ),
                vec![input],
            ),
            Layer::FirstPieces { input } => (Operation::FirstPieces, vec![input]),
            Layer::Recurrent { input, cell, size } => {
                let (field, table) = self.token_table(input).unzip();
                let layer = Recurrent::new(self.isa, self.precision, cell, size, weight, table).into();
                (Operation::Recur { field, layer }, if field.is_some() { vec![] } else { vec![input] })
            }
            Layer::Concatenate { ref inputs } => (Operation::Concatenate, inputs.clone()),
            Layer::Product { ref inputs } => (Operation::Product, inputs.clone()),
            Layer::Sum { ref inputs } => (Operation::Sum, inputs.clone()),
            Layer::Linear { input, size } => (
                Operation::Project {
                    size,
                    weights: Linear::new(self.isa, self.precision, weight("weight"), weight("bias")),
                },
                vec![input],
            ),
        };
        (operation, inputs.into_iter().map(|input| self.past_dropout(input)).collect())
    }
}

impl Operation {
    fn run(&self, batch: &Batch, inputs: Vec<Array2<f32>>) -> Array2<f32> {
        let mut others = inputs.into_iter().map(|input| {
            if input.is_standard_layout() { input } else { gather(input.view(), 0..input.nrows()) }
        });
        let first = others.next().unwrap_or_default();
        match self {
            Self::Skip => first,
            Self::Embed { field, slots, table } => {
                let ((cells, entries), size) = (&batch.fields[*field], table.ncols());
                let (table, mut sums) = (table.as_slice().expect("rows in order"), vec![0.0; cells * size]);
                for entry in entries {
                    let sums = sums[entry.cell as usize * size..][..size].iter_mut();
                    sums.zip(&table[entry.id as usize * size..])
                        .for_each(|(sum, value)| *sum += entry.weight * value);
                }
                Array2::from_shape_vec((cells / slots, slots * size), sums).expect("whole rows")
            }
            Self::Pool => {
                let mut highest = Array2::<f32>::zeros((batch.len(), first.ncols()));
                for (letter, &row) in first.outer_iter().zip(&batch.letters) {
                    highest
                        .row_mut(row)
                        .zip_mut_with(&letter, |highest, &value| *highest = highest.max(value));
                }
                highest
            }
            Self::Pieces(embedding) => embedding.run(&batch.windows),
            Self::Transform(transformer) => transformer.run(&batch.windows, first),
            Self::FirstPieces => gather(first.view(), batch.first_pieces.iter().copied()),
            Self::Recur { field, layer } => {
                let mut ids = vec![0; batch.len()];
                field
                    .iter()
                    .flat_map(|&field| &batch.fields[field].1)
                    .for_each(|entry| ids[entry.cell as usize] = entry.id);
                layer.run(batch, first.view(), &ids)
            }
            Self::Concatenate => {
                let parts: Vec<_> = [first].into_iter().chain(others).collect();
                let width = parts.iter().map(Array2::ncols).sum();
                let mut values = Vec::with_capacity(batch.len() * width);
                for row in (0..batch.len()).flat_map(|row| parts.iter().map(move |part| part.row(row))) {
                    values.extend_from_slice(row.as_slice().expect("a whole row"));
                }
                Array2::from_shape_vec((batch.len(), width), values).expect("whole rows")
            }
            Self::Product => others.fold(first, |all, next| all * next),
            Self::Sum => others.fold(first, |all, next| all + next),
            Self::Project { size, weights } => project(weights, first.view()).slice_move(s![.., ..*size]),
        }
    }
}

fn gather(table: ArrayView2<f32>, rows: impl ExactSizeIterator<Item = usize>) -> Array2<f32> {
    let shape = (rows.len(), table.ncols());
    let mut values = Vec::with_capacity(shape.0 * shape.1);
    rows.for_each(|row| {
        values.extend_from_slice(table.index_axis(Axis(0), row).as_slice().expect("a whole row"))
    });
    Array2::from_shape_vec(shape, values).expect("whole rows")
}

/// Rows of [`Linear::stride`] values.
fn project(weights: &Linear, input: ArrayView2<f32>) -> Array2<f32> {
    let mut output = vec![0.0; input.nrows() * weights.stride()];
    weights.apply(input.as_slice().expect("rows in order"), input.ncols(), &mut output);
    Array2::from_shape_vec((input.nrows(), weights.stride()), output).expect("whole rows")
}
