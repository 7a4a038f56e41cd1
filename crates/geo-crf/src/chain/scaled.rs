//! The distribution that forward-backward in rescaled probabilities gives.

use geo_core::TagId;
use geo_simd::Sums;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Zip, s};

use super::Posterior;

pub(super) struct Scaled<'a> {
    pub tags: usize,
    pub stride: usize,
    pub sums: Sums<'a>,
}

impl Scaled<'_> {
    fn rows<'v>(&self, values: &'v [f32]) -> ArrayView2<'v, f32> {
        let padded =
            ArrayView2::from_shape((values.len() / self.stride, self.stride), values).expect("whole rows");
        padded.slice_move(s![.., ..self.tags])
    }
}

impl Posterior for Scaled<'_> {
    fn log_partition(&self) -> f64 {
        self.sums.log_partition
    }

    fn marginals(&self) -> Array2<f32> {
        Zip::from(self.rows(&self.sums.alpha))
            .and(self.rows(&self.sums.beta))
            .map_collect(|alpha, beta| alpha * beta)
    }

    fn probability(&self, start: usize, tags: &[TagId]) -> f64 {
        let at = |values: &[f32], row: usize, tag: TagId| f64::from(values[row * self.stride + tag]);
        let mut forward = at(&self.sums.alpha, start, tags[0]);
        for (token, step) in (start + 1..).zip(tags.windows(2)) {
            forward *= at(self.sums.steps, step[0], step[1]) * at(&self.sums.potential, token, step[1]);
        }
        forward * at(&self.sums.beta, start + tags.len() - 1, tags[tags.len() - 1])
    }

    fn add_transitions(&self, factor: f64, counts: ArrayViewMut2<f64>) {
        let Sums { steps, potential, alpha, beta, .. } = &self.sums;
        let onward: Vec<f32> =
            potential[self.stride..].iter().zip(&beta[self.stride..]).map(|(p, b)| p * b).collect();
        let pairs = self.rows(&alpha[..onward.len()]).t().dot(&self.rows(&onward));
        Zip::from(counts)
            .and(&pairs)
            .and(self.rows(steps))
            .for_each(|count, pair, weight| *count += factor * f64::from(pair * weight));
    }
}
