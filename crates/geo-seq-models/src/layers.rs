//! The one description of a network that both backends run.

use std::collections::BTreeMap;

use geo_core::Floats;
use geo_simd::Cell;
use serde::{Deserialize, Serialize};

use crate::Source;
use crate::inputs::Inputs;

/// Each weight's values by its name, with matrices in rows.
pub(crate) type Weights = BTreeMap<String, Floats>;

/// Each weight's name and shape.
pub(crate) type Shapes = Vec<(String, Vec<usize>)>;

/// The name of the chain's transition scores, which belong to no layer.
pub(crate) const TRANSITIONS: &str = "transitions";

/// The name of the layer that gives the emissions.
pub(crate) const OUTPUT: &str = "output";

/// What the names of BERT's layers start with. The rest is as in `transformers`.
pub(crate) const BERT: &str = "bert.";

/// A recurrent layer's directions, in the order of its output's halves.
pub(crate) const DIRECTIONS: [&str; 2] = ["forward", "backward"];

/// The weights of one direction, in libtorch's order.
pub(crate) const RECURRENT_WEIGHTS: [&str; 4] = ["weight_ih", "weight_hh", "bias_ih", "bias_hh"];

/// The tables that BERT adds up for a piece: its own row, its position's, and the first type's.
pub(crate) const PIECE_TABLES: [&str; 3] =
    ["word_embeddings.weight", "position_embeddings.weight", "token_type_embeddings.weight"];

/// A transformer's products: query, key, value, after attention, then widening and narrowing.
pub(crate) const TRANSFORMER_PRODUCTS: [&str; 6] = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
];

/// Its normalisations, after attention and at the end.
pub(crate) const TRANSFORMER_NORMS: [&str; 2] = ["attention.output.LayerNorm", "output.LayerNorm"];

/// No real size comes near, and products of sizes below it cannot overflow.
const MAX_SIZE: usize = 1 << 24;

/// An operation on rows, one for each token unless it says otherwise. An `input` is an earlier
/// layer's index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Layer {
    /// The weighted sums of a field's rows, a slot beside the other. Spelling has a row for each letter.
    Embedding {
        field: usize,
        size: usize,
    },
    /// The maximum over each token's letters, and at least zero.
    Pool {
        input: usize,
    },
    /// BERT's embeddings, with a row for each piece.
    Pieces {
        rows: usize,
        types: usize,
        size: usize,
        epsilon: f32,
    },
    /// One of BERT's layers, from pieces to pieces.
    Transformer {
        input: usize,
        heads: usize,
        inner: usize,
        epsilon: f32,
    },
    /// The row of each token's first piece.
    FirstPieces {
        input: usize,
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
    Concatenate {
        inputs: Vec<usize>,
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

/// What a layer's rows stand for.
#[derive(Clone, Copy, PartialEq)]
enum Rows {
    Tokens,
    Letters,
    Pieces,
}

/// Named layers in the order that they run, BERT's first. The last gives the emissions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layers(pub Vec<(String, Layer)>);

impl Layers {
    pub fn add(&mut self, name: &str, layer: Layer) -> usize {
        self.0.push((name.to_owned(), layer));
        self.0.len() - 1
    }

    /// Gives the last layer `size` outputs.
    pub fn resize_output(&mut self, outputs: usize) {
        if let Some((_, Layer::Linear { size, .. })) = self.0.last_mut() {
            *size = outputs;
        }
    }

    /// `None` unless the layers fit each other, the inputs and the tags.
    pub fn shapes(&self, inputs: &Inputs, tags: usize) -> Option<Shapes> {
        let (mut shapes, last) = self.shapes_and_output(inputs)?;
        shapes.push((TRANSITIONS.to_owned(), vec![tags + 1, tags + 1]));
        (last == tags).then_some(shapes)
    }

    /// The layers' own weights, and the width of the last, which must have a row for each token.
    pub fn shapes_and_output(&self, inputs: &Inputs) -> Option<(Shapes, usize)> {
        let (mut outputs, mut shapes) = (Vec::new(), Vec::new());
        for (name, layer) in &self.0 {
            let add = |part: &str, shape: &[usize]| shapes.push((format!("{name}.{part}"), shape.to_vec()));
            outputs.push(
                layer.describe(inputs, &outputs, add).filter(|&(_, width)| (1..MAX_SIZE).contains(&width))?,
            );
        }
        outputs.pop().filter(|&(rows, _)| rows == Rows::Tokens).map(|(_, width)| (shapes, width))
    }
}

impl Layer {
    /// Tells `add` of each weight, and gives the output's rows and width, given the earlier ones.
    fn describe(
        &self,
        all: &Inputs,
        earlier: &[(Rows, usize)],
        mut add: impl FnMut(&str, &[usize]),
    ) -> Option<(Rows, usize)> {
        let width = |input: &usize, rows| {
            earlier.get(*input).filter(|output| output.0 == rows).map(|output| output.1)
        };
        let bounded = |size: &usize| (1..MAX_SIZE).contains(size).then_some(*size);
        Some(match self {
            Self::Embedding { field, size } => {
                let field = all.fields.get(*field)?;
                add("weight", &[field.vocabulary.size(), *size]);
                let rows = if field.source == Source::Letters { Rows::Letters } else { Rows::Tokens };
                (rows, field.source.slots() * bounded(size)?)
            }
            Self::Pool { input } => (Rows::Tokens, width(input, Rows::Letters)?),
            Self::Pieces { rows, types, size, .. } => {
                let word_piece = all.word_piece.as_ref().filter(|word_piece| word_piece.fits(*rows))?;
                for (table, rows) in PIECE_TABLES.iter().zip([rows, &word_piece.positions, types]) {
                    add(table, &[bounded(rows)?, *size]);
                }
                add("LayerNorm.weight", &[*size]);
                add("LayerNorm.bias", &[*size]);
                (Rows::Pieces, *size)
            }
            Self::Transformer { input, heads, inner, .. } => {
                let size = width(input, Rows::Pieces).filter(|size| size.is_multiple_of(*heads))?;
                let shapes =
                    [[size; 2], [size; 2], [size; 2], [size; 2], [bounded(inner)?, size], [size, *inner]];
                for (part, shape) in TRANSFORMER_PRODUCTS.iter().zip(shapes) {
                    add(&format!("{part}.weight"), &shape);
                    add(&format!("{part}.bias"), &shape[..1]);
                }
                for part in TRANSFORMER_NORMS {
                    add(&format!("{part}.weight"), &[size]);
                    add(&format!("{part}.bias"), &[size]);
                }
                (Rows::Pieces, size)
            }
            Self::FirstPieces { input } => (Rows::Tokens, width(input, Rows::Pieces)?),
            Self::Dropout { input, rate } => *earlier.get(*input).filter(|_| (0.0..1.0).contains(rate))?,
            Self::Recurrent { input, cell, size } => {
                let gates = cell.gates() * bounded(size)?;
                let shapes: [&[usize]; 4] =
                    [&[gates, width(input, Rows::Tokens)?], &[gates, *size], &[gates], &[gates]];
                for direction in DIRECTIONS {
                    for (part, shape) in RECURRENT_WEIGHTS.iter().zip(shapes) {
                        add(&format!("{direction}.{part}"), shape);
                    }
                }
                (Rows::Tokens, 2 * size)
            }
            Self::Concatenate { inputs } => {
                (Rows::Tokens, inputs.iter().map(|input| width(input, Rows::Tokens)).sum::<Option<_>>()?)
            }
            Self::Product { inputs } | Self::Sum { inputs } => {
                let first = earlier.get(*inputs.first()?)?;
                *inputs.iter().all(|&input| earlier.get(input) == Some(first)).then_some(first)?
            }
            Self::Linear { input, size } => {
                let &(rows, width) = earlier.get(*input)?;
                add("weight", &[*size, width]);
                add("bias", &[*size]);
                (rows, *size)
            }
        })
    }
}
