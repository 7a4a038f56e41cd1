//! Viterbi.

use fearless_simd::{dispatch, f32x16, prelude::*};

use super::steps::{Front, Semiring, Steps};
use super::{Trellis, table};
use crate::{Aligned, LANES};

struct Highest;

impl Semiring for Highest {
    const NONE: f32 = f32::NEG_INFINITY;

    #[inline(always)]
    fn join<S: Simd>(best: f32x16<S>, from: f32x16<S>, step: f32x16<S>) -> f32x16<S> {
        best.max(from + step)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Scores {
    steps: Steps,
    start: Aligned,
    /// The steps into each tag, then into the sentence's end.
    into: Aligned,
    /// The worst and the best step in each hub's row.
    extremes: [Aligned; 2],
}

impl Scores {
    pub fn new(tags: usize, score: &impl Fn(usize, usize) -> f32) -> Self {
        let (steps, stride) = (Steps::new::<Highest>(tags, score), tags.next_multiple_of(LANES));
        let extremes = [f32::min, f32::max].map(|pick| {
            table(1, tags, Highest::NONE, |_, from| {
                let open =
                    steps.rows[from * stride..].iter().zip(&steps.is_open).filter(|(_, is_open)| **is_open);
                open.map(|(&step, _)| step).reduce(pick).unwrap_or(Highest::NONE)
            })
        });
        let start = table(1, tags, Highest::NONE, |_, to| score(tags, to));
        Self {
            steps,
            start,
            into: table(tags + 1, tags, Highest::NONE, |to, from| score(from, to)),
            extremes,
        }
    }
}

/// Each vector of `a` plus `b`.
#[inline(always)]
fn added<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> impl Iterator<Item = f32x16<S>> {
    let pairs = a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0);
    pairs.map(
        #[inline(always)]
        move |(a, b)| f32x16::from_slice(simd, a) + f32x16::from_slice(simd, b),
    )
}

#[inline(always)]
fn highest_sum<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut top = f32x16::splat(simd, Highest::NONE);
    for sum in added(simd, a, b) {
        top = top.max(sum);
    }
    top.reduce_max()
}

impl Trellis {
    /// The score of the best path up to each tag at each token, less a constant for each token.
    pub fn best_prefixes(&self, emissions: &[f32]) -> Aligned {
        dispatch!(self.isa.0, simd => self.best_prefixes_with(simd, emissions))
    }

    #[inline(always)]
    fn best_prefixes_with<S: Simd>(&self, simd: S, emissions: &[f32]) -> Aligned {
        let (Scores { steps, start, extremes: [worst, best], .. }, stride) = (&self.scores, self.stride());
        let (mut prefixes, mut front, mut arriving) =
            (self.padded(emissions), Front::new::<Highest>(stride), start.clone());
        let mut hubs = Vec::with_capacity(stride);
        for row in prefixes.chunks_exact_mut(stride) {
            // Measured from `O`, which is always legal somewhere, so that a long sentence's sums
            // do not outgrow single precision.
            let origin = if arriving[0].is_finite() { arriving[0] } else { 0.0 };
            let vectors =
                row.as_chunks_mut::<LANES>().0.iter_mut().zip(front.values().as_chunks_mut::<LANES>().0);
            for ((row, front), arriving) in vectors.zip(arriving.as_chunks::<LANES>().0) {
                let score = f32x16::from_slice(simd, arriving) - origin + f32x16::from_slice(simd, row);
                score.store_slice(row);
                score.store_slice(front);
            }
            // A hub whose best step is below another's worst wins nowhere.
            let floor = highest_sum(simd, row, worst).max(f32::MIN);
            hubs.clear();
            for (vector, reach) in added(simd, row, best).enumerate() {
                let mut lanes = reach.simd_ge(floor).to_bitmask();
                while lanes != 0 {
                    hubs.push(vector * LANES + lanes.trailing_zeros() as usize);
                    lanes &= lanes - 1;
                }
            }
            steps.take::<S, Highest>(simd, &front, &hubs, &mut arriving);
        }
        prefixes
    }

    /// The path with the highest score. Of equal tags it takes the first.
    pub fn best_path(&self, emissions: &[f32]) -> Vec<usize> {
        let prefixes = self.best_prefixes(emissions);
        dispatch!(self.isa.0, simd => self.trace_back(simd, &prefixes))
    }

    /// Finding one predecessor again for each token costs less than storing them all.
    #[inline(always)]
    fn trace_back<S: Simd>(&self, simd: S, prefixes: &[f32]) -> Vec<usize> {
        let (stride, mut next) = (self.stride(), self.tags);
        let mut path = vec![0; prefixes.len() / stride];
        for (tag, row) in path.iter_mut().zip(prefixes.chunks_exact(stride)).rev() {
            let steps = &self.scores.into[next * stride..][..stride];
            let top = highest_sum(simd, row, steps);
            for (vector, sum) in added(simd, row, steps).enumerate() {
                let lanes = sum.simd_eq(top).to_bitmask();
                if lanes != 0 {
                    *tag = (vector * LANES + lanes.trailing_zeros() as usize).min(self.tags - 1);
                    break;
                }
            }
            next = *tag;
        }
        path
    }
}
