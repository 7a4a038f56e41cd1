use ndarray::Array2;
use rayon::prelude::*;

use super::Point;
use crate::scan::{Among, Query};
use crate::{Result, Vectors};

/// For each word, its neighbours and their joint probabilities, which sum to 1 over all words.
pub(super) struct Affinities(Vec<Vec<(u32, f32)>>);

impl Affinities {
    /// From unit vectors, over three times `perplexity` neighbours.
    pub fn new(units: Array2<f32>, perplexity: f32) -> Result<Self> {
        let size = units.nrows();
        let count = ((3.0 * perplexity) as usize).min(size - 1);
        let perplexity = perplexity.min(count as f32 / 3.0).max(1.0);
        let queries: Vec<_> = units
            .outer_iter()
            .enumerate()
            .map(|(row, unit)| Query::cosine(unit.to_owned(), vec![row]))
            .collect();
        let vectors = Vectors::new(&(0..size).map(|row| row.to_string()).collect::<Vec<_>>(), units)?;
        let nearest = vectors.scan(&queries, Among::First(size), count);
        let chances: Vec<Vec<f32>> = nearest.par_iter().map(|hits| calibrate(hits, perplexity)).collect();

        let mut rows = vec![Vec::new(); size];
        for (row, (hits, chances)) in nearest.iter().zip(chances).enumerate() {
            for (&(_, other), chance) in hits.iter().zip(chances) {
                rows[row].push((other as u32, chance / (2 * size) as f32));
                rows[other].push((row as u32, chance / (2 * size) as f32));
            }
        }
        rows.par_iter_mut().for_each(|row| {
            row.sort_unstable_by_key(|&(other, _)| other);
            *row = row
                .chunk_by(|a, b| a.0 == b.0)
                .map(|same| (same[0].0, same.iter().map(|(_, chance)| chance).sum()))
                .collect();
        });
        Ok(Self(rows))
    }

    /// The pull of its neighbours on each point.
    pub fn attract(&self, points: &[Point]) -> Vec<Point> {
        let pull = |(neighbours, &[x, y]): (&Vec<(u32, f32)>, &Point)| {
            neighbours.iter().fold([0.0; 2], |[pull_x, pull_y], &(other, chance)| {
                let [dx, dy] = [x - points[other as usize][0], y - points[other as usize][1]];
                let strength = chance / (1.0 + dx * dx + dy * dy);
                [pull_x + strength * dx, pull_y + strength * dy]
            })
        };
        self.0.par_iter().zip(points).with_min_len(128).map(pull).collect()
    }

    /// `total` is the sum of the kernel over all pairs of points.
    pub fn divergence(&self, points: &[Point], total: f64) -> f64 {
        let share = |(neighbours, &[x, y]): (&Vec<(u32, f32)>, &Point)| {
            let terms = neighbours.iter().filter(|(_, chance)| *chance > 0.0).map(|&(other, chance)| {
                let [dx, dy] = [x - points[other as usize][0], y - points[other as usize][1]];
                f64::from(chance * (chance * (1.0 + dx * dx + dy * dy)).ln())
            });
            terms.sum::<f64>()
        };
        self.0.par_iter().zip(points).map(share).collect::<Vec<_>>().into_iter().sum::<f64>() + total.ln()
    }
}

/// A Gaussian over the neighbours, whose width bisection sets to give the perplexity.
fn calibrate(hits: &[(f32, usize)], perplexity: f32) -> Vec<f32> {
    // Between unit vectors, the squared distance is 2 - 2 cos. Only its differences matter.
    let distances: Vec<f32> = hits.iter().map(|(cosine, _)| 2.0 * (hits[0].0 - cosine)).collect();
    let (mut low, mut high, mut chances) = (-20.0f32, 20.0f32, Vec::new());
    for _ in 0..24 {
        let middle = (low + high) / 2.0;
        let sharpness = middle.exp();
        chances = distances.iter().map(|distance| (-sharpness * distance).exp()).collect();
        let sum: f32 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= sum);
        let entropy = sum.ln() + sharpness * chances.iter().zip(&distances).map(|(p, d)| p * d).sum::<f32>();
        *if entropy > perplexity.ln() { &mut low } else { &mut high } = middle;
    }
    chances
}
