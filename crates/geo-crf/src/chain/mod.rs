//! The linear chain. Emissions have a row for each token and a column for each tag.

mod logarithmic;
mod n_best;
mod scaled;
mod soft;

use std::borrow::Cow;

use geo_core::{TagId, TagSet, Target};
use geo_simd::{Isa, Trellis};
use ndarray::{Array2, ArrayView2, ArrayViewMut2};

use self::logarithmic::Logarithmic;
use self::scaled::Scaled;

/// Transition scores under a tag scheme's constraints. Illegal paths have no probability.
#[derive(Clone, Debug)]
pub struct Chain {
    tags: usize,
    /// From each tag to each tag, with the sentence's edge last; minus infinity where illegal.
    scores: Array2<f32>,
    trellis: Trellis,
}

/// The distribution over one sentence's legal paths.
pub trait Posterior {
    /// The logarithm of the sum over all paths.
    fn log_partition(&self) -> f64;

    /// The probability of each tag at each token.
    fn marginals(&self) -> Array2<f32>;

    /// The probability that the tokens from `start` on have exactly `tags`.
    fn probability(&self, start: usize, tags: &[TagId]) -> f64;

    /// Adds `factor` times the expected number of steps from each tag to each tag.
    fn add_transitions(&self, factor: f64, counts: ArrayViewMut2<f64>);
}

impl Chain {
    /// `transitions[[a, b]]` scores `b` after `a`. It has one row and column more than there are
    /// tags: the last row scores a sentence's first tag, and the last column its last.
    ///
    /// # Panics
    /// If `transitions` has another shape.
    pub fn new(tag_set: &TagSet, transitions: ArrayView2<f32>) -> Self {
        let tags = tag_set.size();
        assert_eq!(transitions.dim(), (tags + 1, tags + 1), "a row and a column for each tag and the edge");
        // To a scheme, the edge is the same as `O`.
        let legal = |from, to| tag_set.allows(from % tags, to % tags);
        let scores = Array2::from_shape_fn(transitions.dim(), |(from, to)| {
            if legal(from, to) { transitions[[from, to]] } else { f32::NEG_INFINITY }
        });
        Self { tags, trellis: Trellis::new(Isa::best(), tags, |from, to| scores[[from, to]]), scores }
    }

    /// Copies the transitions `from` a tag set into those of one that [`TagSet::extended`] it.
    pub fn extend_transitions(from: &[f32], into: &mut [f32]) {
        let (old, new) = (from.len().isqrt(), into.len().isqrt());
        let moved = |tag| if tag + 1 == old { new - 1 } else { tag };
        for (at, &score) in from.iter().enumerate() {
            into[moved(at / old) * new + moved(at % old)] = score;
        }
    }

    /// The legal path with the highest score.
    pub fn viterbi(&self, emissions: ArrayView2<f32>) -> Vec<TagId> {
        self.trellis.best_path(&in_rows(emissions))
    }

    /// Forward-backward over a sentence of at least one token. An emission of minus infinity
    /// forbids its tag there.
    pub fn posterior<'a>(&'a self, emissions: ArrayView2<'a, f32>) -> Box<dyn Posterior + 'a> {
        match self.trellis.sums(&in_rows(emissions)) {
            Some(sums) => Box::new(Scaled { tags: self.tags, stride: self.trellis.stride(), sums }),
            None => Box::new(Logarithmic::new(self, emissions)),
        }
    }

    /// The negative log-likelihood of all paths that `targets` allow, of which one must be legal.
    /// If they have chances, it is the expected one of the paths that those describe.
    /// Returns it with its gradient by the emissions, and adds its gradient by the transitions to
    /// `transition_gradient`.
    pub fn loss(
        &self,
        emissions: ArrayView2<f32>,
        targets: &[Target],
        transition_gradient: &mut Array2<f64>,
    ) -> (f64, Array2<f32>) {
        let (all, mut gradient) = self.expect(emissions, 1.0, transition_gradient);
        if targets.iter().any(|target| matches!(target, Target::Chances(_))) {
            return (
                all - self.expected_score(emissions, targets, &mut gradient, transition_gradient),
                gradient,
            );
        }
        let Some(path) = targets.iter().map(Target::tag).collect::<Option<Vec<_>>>() else {
            let allowed = Array2::from_shape_fn(emissions.dim(), |(token, tag)| {
                if targets[token].allows(tag) { emissions[[token, tag]] } else { f32::NEG_INFINITY }
            });
            let (agreeing, marginals) = self.expect(allowed.view(), -1.0, transition_gradient);
            return (all - agreeing, gradient - marginals);
        };
        let mut score = 0.0;
        for (token, &tag) in path.iter().enumerate() {
            score += f64::from(emissions[[token, tag]]);
            gradient[[token, tag]] -= 1.0;
        }
        let edge = [self.tags];
        for (&from, &to) in edge.iter().chain(&path).zip(path.iter().chain(&edge)) {
            score += f64::from(self.scores[[from, to]]);
            transition_gradient[[from, to]] -= 1.0;
        }
        (all - score, gradient)
    }

    /// The log-partition and marginals, adding `factor` times the expected transitions to `counts`.
    fn expect(
        &self,
        emissions: ArrayView2<f32>,
        factor: f64,
        counts: &mut Array2<f64>,
    ) -> (f64, Array2<f32>) {
        let posterior = self.posterior(emissions.view());
        let marginals = posterior.marginals();
        let (edge, last) = (self.tags, marginals.nrows() - 1);
        posterior.add_transitions(factor, counts.slice_mut(ndarray::s![..edge, ..edge]));
        for tag in 0..edge {
            counts[[edge, tag]] += factor * f64::from(marginals[[0, tag]]);
            counts[[tag, edge]] += factor * f64::from(marginals[[last, tag]]);
        }
        (posterior.log_partition(), marginals)
    }
}

fn in_rows(emissions: ArrayView2<'_, f32>) -> Cow<'_, [f32]> {
    emissions.to_slice().map_or_else(|| emissions.iter().copied().collect(), Cow::Borrowed)
}
