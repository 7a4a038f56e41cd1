use geo_simd::{Aligned, Cell, Isa, Linear, Precision};
use ndarray::{Array2, ArrayView2};

use super::sweep::Sweep;
use crate::batch::Batch;
use crate::layers::{DIRECTIONS, RECURRENT_WEIGHTS};

/// Input products are made for about this many rows at once: enough to fill the kernel's tiles
/// when a batch is narrow, and few enough to stay in the cache.
const BLOCK_ROWS: usize = 48;
/// With fewer multiplications, a direction is over before another thread wakes.
const LEAST_SHARED_WORK: usize = 1 << 24;

#[derive(Clone, Debug)]
enum Input {
    /// Straight from an embedding, the product depends on the token alone.
    Table(Aligned),
    Weights(Linear),
}

/// A bidirectional layer.
#[derive(Clone, Debug)]
pub(super) struct Recurrent {
    isa: Isa,
    cell: Cell,
    size: usize,
    directions: [(Input, Linear); 2],
}

impl Recurrent {
    pub fn new<'a>(
        isa: Isa,
        precision: Precision,
        cell: Cell,
        size: usize,
        weight: impl Fn(&str) -> &'a [f32] + Sync,
        embedding: Option<ArrayView2<f32>>,
    ) -> Self {
        let pack = |direction: &str| {
            let part = |part| weight(&format!("{direction}.{part}"));
            let [input, recurrent, input_bias, recurrent_bias] = RECURRENT_WEIGHTS.map(part);
            let input = match embedding {
                Some(table) => {
                    let weights = Linear::new(isa, Precision::Floats, input, input_bias);
                    let mut products = Aligned::filled(table.nrows() * weights.stride(), 0.0);
                    weights.apply(table.as_slice().expect("rows in order"), table.ncols(), &mut products);
                    Input::Table(products)
                }
                None => Input::Weights(Linear::new(isa, precision, input, input_bias)),
            };
            (input, Linear::new(isa, precision, recurrent, recurrent_bias))
        };
        let directions = rayon::join(|| pack(DIRECTIONS[0]), || pack(DIRECTIONS[1])).into();
        Self { isa, cell, size, directions }
    }

    /// `input` is the rows to multiply, or `ids` each row's token if it has tables.
    pub fn run(&self, batch: &Batch, input: ArrayView2<f32>, ids: &[u32]) -> Array2<f32> {
        let shape = (batch.len(), 2 * self.size);
        let mut output = vec![0.0; shape.0 * shape.1];
        let (forward, backward): (Vec<_>, Vec<_>) =
            output.chunks_exact_mut(shape.1).map(|row| row.split_at_mut(self.size)).unzip();
        let [forward, backward] = [(0, forward), (1, backward)]
            .map(|(direction, output)| move || self.sweep(direction, batch, input, ids, output));
        if batch.len() * self.cell.gates() * self.size * (self.size + input.ncols()) < LEAST_SHARED_WORK {
            forward();
            backward();
        } else {
            rayon::join(forward, backward);
        }
        Array2::from_shape_vec(shape, output).expect("whole rows")
    }

    fn sweep(
        &self,
        direction: usize,
        batch: &Batch,
        input: ArrayView2<f32>,
        ids: &[u32],
        mut output: Vec<&mut [f32]>,
    ) {
        let (source, weights) = &self.directions[direction];
        let mut sweep = Sweep::new(self.isa, self.cell, self.size, weights, batch.width());
        let (width, stride) = (input.ncols(), weights.stride());
        let input = input.as_slice().expect("rows in order");
        let steps = BLOCK_ROWS.div_ceil(batch.width().max(1));
        let rows = if matches!(source, Input::Weights(_)) { steps * batch.width() } else { 0 };
        let mut products = Aligned::filled(rows * stride, 0.0);
        for block in batch.steps_in(direction).chunks(steps) {
            let first = block[0].start.min(block[block.len() - 1].start);
            if let Input::Weights(weights) = source {
                let length = block.iter().map(|rows| rows.len() * stride).sum();
                weights.apply(&input[first * width..], width, &mut products[..length]);
            }
            for rows in block {
                sweep.step(rows.len(), |sentence| match source {
                    Input::Table(table) => &table[ids[rows.start + sentence] as usize * stride..][..stride],
                    Input::Weights(_) => &products[(rows.start + sentence - first) * stride..][..stride],
                });
                for (sentence, row) in output[rows.clone()].iter_mut().enumerate() {
                    row.copy_from_slice(sweep.state(sentence));
                }
            }
        }
    }
}
