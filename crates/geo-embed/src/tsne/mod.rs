//! t-SNE (van der Maaten and Hinton, 2008), with sparse affinities and a Barnes-Hut tree.

mod affinities;
mod repulsion;

use geo_core::Progress;
use ndarray::{Array1, Array2, Axis};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use self::affinities::Affinities;
use self::repulsion::Tree;
use crate::vectors::unit;
use crate::{Result, Vectors};

/// At first attraction is this much stronger, for a quarter of the iterations, so that clusters form.
const EXAGGERATION: f32 = 12.0;
/// No point moves further in one iteration.
const MAX_STEP: f32 = 5.0;

type Point = [f32; 2];

/// Settings for laying words out on a plane, so that those with a high cosine stand together.
#[derive(Clone, Debug, PartialEq)]
pub struct Tsne {
    /// About how many neighbours each word attends to.
    pub perplexity: f32,
    /// Steps of gradient descent.
    pub iterations: usize,
    /// The same seed gives the same layout, with any number of threads.
    pub seed: u64,
}

impl Default for Tsne {
    fn default() -> Self {
        Self { perplexity: 30.0, iterations: 1000, seed: 0 }
    }
}

/// Where t-SNE put each word.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// In the order that the rows were given.
    pub points: Vec<[f32; 2]>,
    /// The Kullback-Leibler divergence that t-SNE minimises, as the tree estimates it.
    pub divergence: f64,
}

impl Tsne {
    /// The most words in a layout. Finding their neighbours takes time by the square.
    pub const MAX_WORDS: usize = 100_000;

    /// Lays out some rows of `vectors`.
    ///
    /// # Errors
    /// If a setting is out of range, or the rows are fewer than 2 or more than [`Tsne::MAX_WORDS`].
    pub fn layout(
        &self,
        vectors: &Vectors,
        rows: &[usize],
        report: &mut dyn FnMut(Progress),
    ) -> Result<Layout> {
        use geo_core::Error;
        let known = rows.iter().all(|&row| row < vectors.words.len());
        Error::require(
            known && (2..=Self::MAX_WORDS).contains(&rows.len()),
            "words",
            "from 2 to 100,000 of the vectors' words",
        )?;
        Error::require((1.0..=1000.0).contains(&self.perplexity), "perplexity", "from 1 to 1,000")?;
        Error::require(self.iterations > 0, "iterations", "at least 1")?;

        let units = vectors.unit_rows(rows);
        let mut points = principal_plane(&units, self.seed);
        let affinities = Affinities::new(units, self.perplexity)?;
        let (mut moves, mut gains) = (vec![[0.0f32; 2]; rows.len()], vec![[1.0f32; 2]; rows.len()]);
        let mut tree = Tree::new(rows.len());
        let mut divergence = 0.0;
        for iteration in 1..=self.iterations {
            let exaggeration = if 4 * iteration <= self.iterations { EXAGGERATION } else { 1.0 };
            let rate = rows.len() as f32 / exaggeration;
            let (pushes, total) = tree.repel(&points);
            let pulls = affinities.attract(&points);
            let states = points
                .par_iter_mut()
                .zip(&mut moves)
                .zip(&mut gains)
                .zip(pulls)
                .zip(pushes)
                .with_min_len(1024);
            states.for_each(|((((point, step), gain), pull), push)| {
                for axis in 0..2 {
                    let slope = exaggeration * pull[axis] - push[axis] / total as f32;
                    gain[axis] =
                        if slope * step[axis] < 0.0 { gain[axis] + 0.2 } else { gain[axis] * 0.8 + 0.01 };
                    step[axis] = (0.8 * step[axis] - rate * gain[axis] * slope).clamp(-MAX_STEP, MAX_STEP);
                    point[axis] += step[axis];
                }
            });
            if iteration % 50 == 0 || iteration == self.iterations {
                divergence = affinities.divergence(&points, tree.repel(&points).1);
                report(Progress {
                    epoch: iteration as f32,
                    epochs: self.iterations,
                    loss: divergence,
                    dev_f1: None,
                });
            }
        }
        Ok(Layout { points, divergence })
    }
}

/// The first two principal components, by power iteration, shrunk to a speck. Starting there
/// keeps the large-scale arrangement (Kobak and Berens, 2019).
fn principal_plane(units: &Array2<f32>, seed: u64) -> Vec<Point> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut rest = units - &units.mean_axis(Axis(0)).expect("two rows or more");
    let [x, y] = [(); 2].map(|()| {
        let mut axis = Array1::from_shape_simple_fn(units.ncols(), || random.random_range(-1.0..1.0));
        for _ in 0..30 {
            let mut next = Array1::zeros(axis.len());
            rest.outer_iter().for_each(|row| next.scaled_add(row.dot(&axis), &row));
            axis = unit(next);
        }
        let along = rest.dot(&axis);
        rest.outer_iter_mut().zip(&along).for_each(|(mut row, &along)| row.scaled_add(-along, &axis));
        along
    });
    let scale = 1e-4 / x.std(0.0).max(1e-6);
    // The jitter parts words whose vectors are equal.
    x.iter()
        .zip(&y)
        .map(|(x, y)| [x, y].map(|value| value * scale + random.random_range(-1e-6..1e-6)))
        .collect()
}
