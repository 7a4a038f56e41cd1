//! Forward-backward in logarithms: plain, slow, and right for scores of any size.

use geo_core::TagId;
use ndarray::{Array2, ArrayView2, ArrayViewMut2};

use super::{Chain, Posterior};

pub(super) struct Logarithmic {
    transitions: Array2<f64>,
    emissions: Array2<f64>,
    alpha: Array2<f64>,
    beta: Array2<f64>,
    log_partition: f64,
}

fn log_sum_exp(terms: impl Iterator<Item = f64> + Clone) -> f64 {
    let top = terms.clone().fold(f64::NEG_INFINITY, f64::max);
    if top.is_finite() { top + terms.map(|term| (term - top).exp()).sum::<f64>().ln() } else { top }
}

impl Logarithmic {
    pub fn new(chain: &Chain, emissions: ArrayView2<f32>) -> Self {
        let (transitions, emissions) = (chain.scores.mapv(f64::from), emissions.mapv(f64::from));
        let (length, tags) = emissions.dim();
        let (mut alpha, mut beta) =
            (Array2::<f64>::zeros((length, tags)), Array2::<f64>::zeros((length, tags)));
        for (token, tag) in ndarray::indices((length, tags)) {
            let arriving = match token {
                0 => transitions[[tags, tag]],
                _ => log_sum_exp((0..tags).map(|from| alpha[[token - 1, from]] + transitions[[from, tag]])),
            };
            alpha[[token, tag]] = arriving + emissions[[token, tag]];

            let next = length - token;
            beta[[next - 1, tag]] = match token {
                0 => transitions[[tag, tags]],
                _ => log_sum_exp(
                    (0..tags).map(|to| transitions[[tag, to]] + emissions[[next, to]] + beta[[next, to]]),
                ),
            };
        }
        let log_partition = log_sum_exp((0..tags).map(|tag| alpha[[0, tag]] + beta[[0, tag]]));
        Self { transitions, emissions, alpha, beta, log_partition }
    }
}

impl Posterior for Logarithmic {
    fn log_partition(&self) -> f64 {
        self.log_partition
    }

    fn marginals(&self) -> Array2<f32> {
        Array2::from_shape_fn(self.alpha.dim(), |(token, tag)| self.probability(token, &[tag]) as f32)
    }

    fn probability(&self, start: usize, tags: &[TagId]) -> f64 {
        let mut score = self.alpha[[start, tags[0]]];
        for (token, step) in (start + 1..).zip(tags.windows(2)) {
            score += self.transitions[[step[0], step[1]]] + self.emissions[[token, step[1]]];
        }
        (score + self.beta[[start + tags.len() - 1, tags[tags.len() - 1]]] - self.log_partition).exp()
    }

    fn add_transitions(&self, factor: f64, mut counts: ArrayViewMut2<f64>) {
        for ((from, to), count) in counts.indexed_iter_mut() {
            let steps = 0..self.alpha.nrows() - 1;
            *count += factor * steps.map(|token| self.probability(token, &[from, to])).sum::<f64>();
        }
    }
}
