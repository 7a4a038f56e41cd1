//! The backend that tags: packed weights, SIMD, and nothing kept for a backward pass.

mod recurrent;
mod sweep;

use geo_simd::{Isa, Linear};
use ndarray::{Array2, ArrayView2, Axis, s};

use self::recurrent::Recurrent;
#[cfg(feature = "torch")]
pub(crate) use self::sweep::Sweep;
use crate::batch::Batch;
use crate::layers::{Layer, Layers, Weights};

#[derive(Clone, Debug)]
enum Operation {
    Embed(Array2<f32>),
    Recur { input: usize, layer: Box<Recurrent> },
    Combine { inputs: Vec<usize>, product: bool },
    Project { input: usize, size: usize, weights: Linear },
}

/// Layers without their dropout, and so with their inputs numbered anew.
#[derive(Clone, Debug)]
pub(crate) struct Native {
    isa: Isa,
    operations: Vec<Operation>,
    output: usize,
}

impl Native {
    /// The weights must fit the layers.
    pub fn new(layers: &Layers, weights: &Weights) -> Self {
        let isa = Isa::best();
        let (mut operations, mut numbers) = (Vec::new(), Vec::new());
        for (name, layer) in &layers.0 {
            let weight = |part: &str| weights[&format!("{name}.{part}")].0.as_slice();
            operations.push(match *layer {
                Layer::Dropout { input, .. } => {
                    numbers.push(numbers[input]);
                    continue;
                }
                Layer::Embedding { rows, size } => {
                    let table =
                        ArrayView2::from_shape((rows, size), weight("weight")).expect("weights that fit");
                    Operation::Embed(table.to_owned())
                }
                Layer::Recurrent { input, cell, size } => {
                    let input = numbers[input];
                    let embedding = if let Operation::Embed(table) = &operations[input] {
                        Some(table.view())
                    } else {
                        None
                    };
                    Operation::Recur {
                        input,
                        layer: Box::new(Recurrent::new(isa, cell, size, weight, embedding)),
                    }
                }
                Layer::Product { ref inputs } | Layer::Sum { ref inputs } => Operation::Combine {
                    inputs: inputs.iter().map(|&input| numbers[input]).collect(),
                    product: matches!(layer, Layer::Product { .. }),
                },
                Layer::Linear { input, size } => Operation::Project {
                    input: numbers[input],
                    size,
                    weights: Linear::new(weight("weight"), weight("bias")),
                },
            });
            numbers.push(operations.len() - 1);
        }
        Self { isa, operations, output: numbers[numbers.len() - 1] }
    }

    /// A row for each token, in the order that the batch's sentences were given.
    pub fn emissions(&self, batch: &Batch) -> Array2<f32> {
        let mut values: Vec<Array2<f32>> = Vec::new();
        for operation in &self.operations {
            values.push(match operation {
                Operation::Embed(table) => gather(table.view(), batch.ids.iter().map(|&id| id as usize)),
                Operation::Recur { input, layer } => layer.run(batch, values[*input].view()),
                Operation::Combine { inputs, product } => {
                    let others = inputs[1..].iter().map(|&input| &values[input]);
                    others.fold(
                        values[inputs[0]].clone(),
                        |all, next| if *product { all * next } else { all + next },
                    )
                }
                Operation::Project { input, size, weights } => {
                    let projected = project(self.isa, weights, values[*input].view());
                    gather(projected.slice(s![.., ..*size]), 0..batch.ids.len())
                }
            });
        }
        gather(values[self.output].view(), batch.rows.iter().copied())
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
fn project(isa: Isa, weights: &Linear, input: ArrayView2<f32>) -> Array2<f32> {
    let mut output = vec![0.0; input.nrows() * weights.stride()];
    weights.apply(isa, input.as_slice().expect("rows in order"), input.ncols(), &mut output);
    Array2::from_shape_vec((input.nrows(), weights.stride()), output).expect("whole rows")
}
