//! The one description of a network that both backends run.

use std::collections::BTreeMap;

use geo_core::Floats;
use geo_simd::Cell;
use serde::{Deserialize, Serialize};

/// Each weight's values by its name, with matrices in rows.
pub(crate) type Weights = BTreeMap<String, Floats>;

/// The name of the chain's transition scores, which belong to no layer.
pub(crate) const TRANSITIONS: &str = "transitions";

/// A recurrent layer's directions, in the order of its output's halves.
pub(crate) const DIRECTIONS: [&str; 2] = ["forward", "backward"];

/// The weights of one direction, in libtorch's order.
pub(crate) const RECURRENT_WEIGHTS: [&str; 4] = ["weight_ih", "weight_hh", "bias_ih", "bias_hh"];

/// No real size comes near, and products of sizes below it cannot overflow.
const MAX_SIZE: usize = 1 << 28;

/// An operation that gives a row for each token. An `input` is an earlier layer's index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Layer {
    Embedding {
        rows: usize,
        size: usize,
    },
    /// Does nothing outside training.
    Dropout {
        input: usize,
        rate: f32,
    },
    /// Bidirectional, with `size` units each way.
    Recurrent {
        input: usize,
        cell: Cell,
        size: usize,
    },
    Product {
        inputs: Vec<usize>,
    },
    Sum {
        inputs: Vec<usize>,
    },
    Linear {
        input: usize,
        size: usize,
    },
}

/// Named layers in the order that they run. The last gives the emissions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layers(pub Vec<(String, Layer)>);

impl Layers {
    pub fn add(&mut self, name: &str, layer: Layer) -> usize {
        self.0.push((name.to_owned(), layer));
        self.0.len() - 1
    }

    /// The name and shape of every weight, or `None` unless the layers fit each other, the
    /// vocabulary and the tags.
    pub fn shapes(&self, vocabulary: usize, tags: usize) -> Option<Vec<(String, Vec<usize>)>> {
        let mut widths: Vec<usize> = Vec::new();
        let mut shapes = vec![(TRANSITIONS.to_owned(), vec![tags + 1, tags + 1])];
        for (name, layer) in &self.0 {
            let width_of = |input: &usize| widths.get(*input).copied();
            let bounded = |size: &usize| (1..MAX_SIZE).contains(size).then_some(*size);
            let mut add =
                |part: &str, shape: &[usize]| shapes.push((format!("{name}.{part}"), shape.to_vec()));
            let width = match layer {
                Layer::Embedding { rows, size } => {
                    add("weight", &[*rows, *size]);
                    bounded(size).filter(|_| *rows == vocabulary)?
                }
                Layer::Dropout { input, rate } => width_of(input).filter(|_| (0.0..1.0).contains(rate))?,
                Layer::Recurrent { input, cell, size } => {
                    let gates = cell.gates() * bounded(size)?;
                    let shapes: [&[usize]; 4] =
                        [&[gates, width_of(input)?], &[gates, *size], &[gates], &[gates]];
                    for direction in DIRECTIONS {
                        for (part, shape) in RECURRENT_WEIGHTS.iter().zip(shapes) {
                            add(&format!("{direction}.{part}"), shape);
                        }
                    }
                    2 * size
                }
                Layer::Product { inputs } | Layer::Sum { inputs } => width_of(inputs.first()?)
                    .filter(|&width| inputs.iter().all(|input| width_of(input) == Some(width)))?,
                Layer::Linear { input, size } => {
                    add("weight", &[*size, width_of(input)?]);
                    add("bias", &[*size]);
                    bounded(size)?
                }
            };
            widths.push(width);
        }
        (widths.last() == Some(&tags)).then_some(shapes)
    }
}
