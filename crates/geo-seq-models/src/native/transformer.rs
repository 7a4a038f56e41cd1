//! BERT's layers, with a row for each piece.

use geo_simd::{Isa, Linear, Precision, gelu, softmax};
use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;

use crate::layers::{PIECE_TABLES, TRANSFORMER_NORMS, TRANSFORMER_PRODUCTS};

/// Rows go through the products at most this many at a time, each block on one thread.
const BLOCK_ROWS: usize = 96;

#[derive(Clone, Debug)]
struct Norm {
    weights: Vec<f32>,
    biases: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    fn new<'a>(weight: &impl Fn(&str) -> &'a [f32], name: &str, epsilon: f32) -> Self {
        let [weights, biases] = ["weight", "bias"].map(|part| weight(&format!("{name}.{part}")).to_vec());
        Self { weights, biases, epsilon }
    }

    /// Adds `added` to `row`, and normalises the sum.
    fn apply(&self, row: &mut [f32], added: &[f32]) {
        row.iter_mut().zip(added).for_each(|(value, added)| *value += added);
        let mut view = ndarray::aview_mut1(row);
        view -= view.sum() / view.len() as f32;
        let scale = (view.dot(&view) / view.len() as f32 + self.epsilon).sqrt().recip();
        for (value, (weight, bias)) in row.iter_mut().zip(self.weights.iter().zip(&self.biases)) {
            *value = *value * scale * weight + bias;
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct PieceEmbedding {
    pieces: Vec<f32>,
    /// With the first type's row added.
    positions: Vec<f32>,
    norm: Norm,
}

impl PieceEmbedding {
    pub fn new<'a>(weight: impl Fn(&str) -> &'a [f32], size: usize, epsilon: f32) -> Self {
        let [pieces, positions, types] = PIECE_TABLES.map(&weight);
        let positions = positions.iter().zip(types[..size].iter().cycle()).map(|(a, b)| a + b).collect();
        Self { pieces: pieces.to_vec(), positions, norm: Norm::new(&weight, "LayerNorm", epsilon) }
    }

    pub fn run(&self, windows: &[Vec<u32>]) -> Array2<f32> {
        let (size, mut rows) = (self.norm.weights.len(), Vec::new());
        for (position, &id) in windows.iter().flat_map(|window| window.iter().enumerate()) {
            let start = rows.len();
            rows.extend_from_slice(&self.pieces[id as usize * size..][..size]);
            self.norm.apply(&mut rows[start..], &self.positions[position * size..]);
        }
        Array2::from_shape_vec((rows.len() / size, size), rows).expect("whole rows")
    }
}

#[derive(Clone, Debug)]
pub(super) struct Transformer {
    isa: Isa,
    heads: usize,
    /// Queries, keys and values side by side.
    attention: Linear,
    merge: Linear,
    widen: Linear,
    narrow: Linear,
    norms: [Norm; 2],
}

impl Transformer {
    pub fn new<'a>(
        isa: Isa,
        precision: Precision,
        weight: impl Fn(&str) -> &'a [f32],
        heads: usize,
        epsilon: f32,
    ) -> Self {
        let [attention, merge, widen, narrow] = [0..3, 3..4, 4..5, 5..6].map(|products| {
            let joined = |part| {
                TRANSFORMER_PRODUCTS[products.clone()]
                    .iter()
                    .map(|name| weight(&format!("{name}.{part}")))
                    .collect::<Vec<_>>()
                    .concat()
            };
            Linear::new(isa, precision, &joined("weight"), &joined("bias"))
        });
        let norms = TRANSFORMER_NORMS.map(|name| Norm::new(&weight, name, epsilon));
        Self { isa, heads, attention, merge, widen, narrow, norms }
    }

    pub fn run(&self, windows: &[Vec<u32>], mut all: Array2<f32>) -> Array2<f32> {
        let (size, stride) = (all.ncols(), self.attention.stride());
        let mut products = vec![0.0; all.nrows() * stride];
        let block = all.nrows().div_ceil(rayon::current_num_threads()).clamp(1, BLOCK_ROWS);
        let rows = all.as_slice_mut().expect("rows in order");
        let blocks = products.par_chunks_mut(block * stride).zip(rows.par_chunks(block * size));
        blocks.for_each(|(products, rows)| self.attention.apply(rows, size, products));

        let mut attended = vec![0.0; rows.len()];
        let (mut inputs, mut outputs) = (products.as_slice(), attended.as_mut_slice());
        let parts = windows.iter().filter_map(|window| {
            inputs.split_off(..window.len() * stride).zip(outputs.split_off_mut(..window.len() * size))
        });
        parts
            .collect::<Vec<_>>()
            .into_par_iter()
            .for_each(|(products, attended)| self.attend(products, attended, size));

        let blocks = rows.par_chunks_mut(block * size).zip(attended.par_chunks(block * size));
        blocks.for_each(|(rows, attended)| self.transform(rows, attended, size));
        all
    }

    /// Self-attention within one window.
    fn attend(&self, products: &[f32], attended: &mut [f32], size: usize) {
        let (count, stride, width) = (attended.len() / size, self.attention.stride(), size / self.heads);
        let matrix = ArrayView2::from_shape((count, stride), products).expect("whole rows");
        let (mut shares, mut mixed) = (Vec::new(), Vec::new());
        for head in (0..size).step_by(width) {
            let [keys, values] =
                [1, 2].map(|part| matrix.slice(s![.., part * size + head..part * size + head + width]));
            let [keys, values] = [keys, values.t()].map(|rows| {
                Linear::new(
                    self.isa,
                    Precision::Floats,
                    rows.as_standard_layout().as_slice().expect("rows in order"),
                    &vec![0.0; rows.nrows()],
                )
            });
            shares.resize(count * keys.stride(), 0.0);
            keys.apply(&products[head..], stride, &mut shares);
            for row in shares.chunks_exact_mut(keys.stride()) {
                softmax(self.isa, row, count, (width as f32).sqrt().recip());
            }
            mixed.resize(count * values.stride(), 0.0);
            values.apply(&shares, keys.stride(), &mut mixed);
            for (row, mixed) in attended.chunks_exact_mut(size).zip(mixed.chunks_exact(values.stride())) {
                row[head..head + width].copy_from_slice(&mixed[..width]);
            }
        }
    }

    /// All that follows attention, which takes each row by itself.
    fn transform(&self, rows: &mut [f32], attended: &[f32], size: usize) {
        let (count, stride) = (rows.len() / size, self.merge.stride());
        let (mut sums, mut wide) = (vec![0.0; count * stride], vec![0.0; count * self.widen.stride()]);
        self.merge.apply(attended, size, &mut sums);
        rows.chunks_exact_mut(size)
            .zip(sums.chunks_exact(stride))
            .for_each(|(row, sum)| self.norms[0].apply(row, sum));
        self.widen.apply(rows, size, &mut wide);
        gelu(self.isa, &mut wide);
        self.narrow.apply(&wide, self.widen.stride(), &mut sums);
        rows.chunks_exact_mut(size)
            .zip(sums.chunks_exact(stride))
            .for_each(|(row, sum)| self.norms[1].apply(row, sum));
    }
}
