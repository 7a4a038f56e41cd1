//! The loss against a teacher's marginals.

use geo_core::{TagId, Target};
use ndarray::{Array2, ArrayView2};

use super::Chain;

/// Fitting is exact after one round for BIOES, and close after a few for BIO.
const ROUNDS: usize = 6;

impl Chain {
    /// The expected score of a path whose tags have the probabilities in `targets`, which it takes
    /// off both gradients.
    pub(super) fn expected_score(
        &self,
        emissions: ArrayView2<f32>,
        targets: &[Target],
        by_emissions: &mut Array2<f32>,
        by_transitions: &mut Array2<f64>,
    ) -> f64 {
        let mut score = 0.0;
        for (token, (tag, chance)) in targets
            .iter()
            .enumerate()
            .flat_map(|(token, target)| target.chances().map(move |tag| (token, tag)))
        {
            score += f64::from(chance * emissions[[token, tag]]);
            by_emissions[[token, tag]] -= chance;
        }
        let edge = [Target::Tag(self.tags)];
        for (before, after) in edge.iter().chain(targets).zip(targets.iter().chain(&edge)) {
            for (step, chance) in self.steps(before, after) {
                score += f64::from(chance * self.scores[step]);
                by_transitions[step] -= f64::from(chance);
            }
        }
        score
    }

    /// The most even chances of the legal steps between two tokens that add up to each one's own,
    /// by iterative proportional fitting.
    fn steps(&self, before: &Target, after: &Target) -> Vec<([TagId; 2], f32)> {
        let pairs =
            before.chances().flat_map(|(from, _)| after.chances().map(move |(to, _)| ([from, to], 1.0)));
        let mut steps: Vec<_> = pairs.filter(|&(step, _)| self.scores[step].is_finite()).collect();
        for (side, target) in
            [(0, before), (1, after)].into_iter().cycle().take(if steps.len() > 1 { 2 * ROUNDS } else { 2 })
        {
            for (tag, chance) in target.chances() {
                let total: f32 =
                    steps.iter().filter(|(step, _)| step[side] == tag).map(|(_, share)| share).sum();
                steps
                    .iter_mut()
                    .filter(|(step, _)| step[side] == tag)
                    .for_each(|(_, share)| *share *= chance / total.max(1e-12));
            }
        }
        steps
    }
}
