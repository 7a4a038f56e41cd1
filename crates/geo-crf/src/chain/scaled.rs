//! Forward-backward in probabilities that are rescaled at each token (Rabiner, 1989). It takes
//! one exponential for each tag, where logarithms take one for each pair of tags.

use geo_core::TagId;
use geo_simd::{exp_shifted, mix};
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Zip, s};

use super::{Chain, Posterior};

/// Any tag reaches any other in three steps. So while one step's scores lie within this range,
/// no probability that matters falls below e^-450, and double precision holds it.
const SAFE_RANGE: f32 = 150.0;

/// The highest of some scores, and how far below it the lowest finite one lies.
fn top_and_range<'a>(scores: impl IntoIterator<Item = &'a f32>) -> (f32, f32) {
    let (mut low, mut top) = (f32::INFINITY, f32::NEG_INFINITY);
    for &score in scores {
        top = if score > top { score } else { top };
        low = if score < low && score > f32::NEG_INFINITY { score } else { low };
    }
    (top, top - low)
}

/// The exponentials of the transition scores less the highest, in padded rows.
#[derive(Clone, Debug)]
pub(super) struct Weights {
    top: f64,
    range: f32,
    /// A row for each tag left, then one for the sentence's start.
    leaving: Vec<f64>,
    /// A row for each tag entered, then one for the sentence's end.
    entering: Vec<f64>,
}

impl Weights {
    pub fn new(scores: &Array2<f32>, stride: usize) -> Self {
        let (top, range) = top_and_range(scores);
        let (top, tags) = (f64::from(top), scores.nrows() - 1);
        let rows = |scores: ArrayView2<f32>| {
            let weight = |row, column| {
                if column < tags { (f64::from(scores[[row, column]]) - top).exp() } else { 0.0 }
            };
            (0..(tags + 1) * stride).map(|at| weight(at / stride, at % stride)).collect()
        };
        Self { top, range, leaving: rows(scores.view()), entering: rows(scores.t()) }
    }
}

pub(super) struct Scaled<'a> {
    chain: &'a Chain,
    log_partition: f64,
    /// The exponentials of the emissions, over what `alpha` was divided by at that token.
    potential: Vec<f64>,
    alpha: Vec<f64>,
    beta: Vec<f64>,
}

impl<'a> Scaled<'a> {
    /// `None` if the scores range too widely for scaling.
    pub fn new(chain: &'a Chain, emissions: ArrayView2<f32>) -> Option<Self> {
        let (isa, tags, stride, weights) = (chain.isa, chain.tags, chain.stride(), &chain.weights);
        let size = emissions.nrows() * stride;
        let (mut potential, mut alpha) = (vec![f64::NEG_INFINITY; size], vec![0.0; size]);
        let mut log_partition = weights.top;
        let emissions = emissions.as_standard_layout();
        let rows = emissions.as_slice()?.chunks_exact(tags).zip(potential.chunks_exact_mut(stride));
        for (token, (emission, potential)) in rows.enumerate() {
            let (top, range) = top_and_range(emission);
            if range + weights.range > SAFE_RANGE {
                return None;
            }
            potential.iter_mut().zip(emission).for_each(|(wide, &score)| *wide = f64::from(score));
            exp_shifted(isa, potential, f64::from(top));
            let (before, row) = alpha.split_at_mut(token * stride);
            let row = &mut row[..stride];
            match token.checked_sub(1) {
                Some(previous) => mix(isa, &before[previous * stride..][..tags], &weights.leaving, row),
                None => row.copy_from_slice(&weights.leaving[tags * stride..]),
            }
            let total = dot(row, potential);
            let inverse = total.recip();
            for (alpha, potential) in row.iter_mut().zip(potential) {
                *potential *= inverse;
                *alpha *= *potential;
            }
            log_partition += total.ln() + f64::from(top) + weights.top;
        }

        let ending = &weights.entering[tags * stride..];
        let total = dot(&alpha[size - stride..], ending);
        let mut beta = vec![0.0; size];
        beta[size - stride..].iter_mut().zip(ending).for_each(|(beta, ending)| *beta = ending / total);
        let mut onward = vec![0.0; tags];
        for at in (stride..size).step_by(stride).rev() {
            for (onward, (potential, beta)) in onward.iter_mut().zip(potential[at..].iter().zip(&beta[at..]))
            {
                *onward = potential * beta;
            }
            mix(isa, &onward, &weights.entering, &mut beta[at - stride..at]);
        }
        Some(Self { chain, log_partition: log_partition + total.ln(), potential, alpha, beta })
    }

    fn rows<'v>(&self, values: &'v [f64]) -> ArrayView2<'v, f64> {
        let stride = self.chain.stride();
        let padded = ArrayView2::from_shape((values.len() / stride, stride), values).expect("whole rows");
        padded.slice_move(s![.., ..self.chain.tags])
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    ndarray::aview1(a).dot(&ndarray::aview1(b))
}

impl Posterior for Scaled<'_> {
    fn log_partition(&self) -> f64 {
        self.log_partition
    }

    fn marginals(&self) -> Array2<f32> {
        Zip::from(self.rows(&self.alpha))
            .and(self.rows(&self.beta))
            .map_collect(|alpha, beta| (alpha * beta) as f32)
    }

    fn probability(&self, start: usize, tags: &[TagId]) -> f64 {
        let stride = self.chain.stride();
        let mut forward = self.alpha[start * stride + tags[0]];
        for (token, step) in (start + 1..).zip(tags.windows(2)) {
            forward *= self.chain.weights.leaving[step[0] * stride + step[1]]
                * self.potential[token * stride + step[1]];
        }
        forward * self.beta[(start + tags.len() - 1) * stride + tags[tags.len() - 1]]
    }

    fn add_transitions(&self, factor: f64, counts: ArrayViewMut2<f64>) {
        let (tags, stride) = (self.chain.tags, self.chain.stride());
        let onward: Vec<f64> =
            self.potential.iter().zip(&self.beta).skip(stride).map(|(p, b)| p * b).collect();
        let pairs = self.rows(&self.alpha[..onward.len()]).t().dot(&self.rows(&onward));
        let weights = self.rows(&self.chain.weights.leaving[..tags * stride]);
        Zip::from(counts)
            .and(&pairs)
            .and(weights)
            .for_each(|count, pair, weight| *count += factor * pair * weight);
    }
}
