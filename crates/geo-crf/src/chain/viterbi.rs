use geo_core::TagId;
use geo_simd::max_plus;
use ndarray::ArrayView2;

use super::Chain;

impl Chain {
    /// In padded rows, the score of the best path up to each tag at each token, less a constant
    /// for each token.
    pub(super) fn best_prefixes(&self, emissions: ArrayView2<f32>) -> Vec<f32> {
        let (tags, stride, length) = (self.tags, self.stride(), emissions.nrows());
        let mut best = vec![0.0; length * stride];
        for (token, emission) in emissions.outer_iter().enumerate() {
            let (before, row) = best.split_at_mut(token * stride);
            match token.checked_sub(1) {
                Some(previous) => {
                    max_plus(self.isa, &before[previous * stride..][..tags], &self.padded, &mut row[..stride])
                }
                None => row
                    .iter_mut()
                    .zip(self.scores.row(tags))
                    .take(tags)
                    .for_each(|(best, &start)| *best = start),
            }
            // Measured from `O`, which is always legal somewhere, so that a long sentence's sums
            // do not outgrow single precision.
            let origin = if row[0].is_finite() { row[0] } else { 0.0 };
            row.iter_mut().zip(emission).for_each(|(best, emission)| *best += emission - origin);
        }
        best
    }

    /// The legal path with the highest score.
    pub fn viterbi(&self, emissions: ArrayView2<f32>) -> Vec<TagId> {
        let (tags, stride, length) = (self.tags, self.stride(), emissions.nrows());
        let best = self.best_prefixes(emissions);
        // Finding one predecessor again for each token costs less than storing them all.
        let mut path = vec![0; length];
        let mut next = tags;
        for (tag, row) in path.iter_mut().zip(best.chunks_exact(stride)).rev() {
            let mut top = f32::NEG_INFINITY;
            for (candidate, (best, transition)) in
                row[..tags].iter().zip(self.scores.column(next)).enumerate()
            {
                if best + transition > top {
                    (top, *tag) = (best + transition, candidate);
                }
            }
            next = *tag;
        }
        path
    }
}
