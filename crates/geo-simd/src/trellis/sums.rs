//! Forward-backward in probabilities that are rescaled at each token (Rabiner, 1989). It takes
//! one exponential for each tag, where logarithms take one for each pair of tags.
//!
//! Single precision drops the least likely prefixes. What they could have added is their share
//! times their `beta`, so the limits below keep each such loss under a part in ten million.

use std::f32::consts::LOG2_E;

use fearless_simd::{dispatch, f32x16, prelude::*};

use super::steps::{Front, Semiring, Steps};
use super::{Trellis, table};
use crate::functions::exp2_factors;
use crate::{Aligned, LANES};

const LEAST_POWER: f32 = -115.0;
const LEAST_ALPHA: f32 = 1e-20;
const LEAST_TOTAL: f32 = 1e-14;
const LARGEST_BETA: f32 = 1e13;
/// No legal step may score further below the best.
const WIDEST_STEPS: f32 = 80.0;

struct Total;

impl Semiring for Total {
    const NONE: f32 = 0.0;

    #[inline(always)]
    fn join<S: Simd>(sum: f32x16<S>, from: f32x16<S>, step: f32x16<S>) -> f32x16<S> {
        from.mul_add(step, sum)
    }
}

/// The exponentials of the transition scores less the highest.
#[derive(Clone, Debug)]
pub(super) struct Weights {
    top: f32,
    is_narrow: bool,
    /// A row for each tag left, then one for the sentence's start.
    all: Aligned,
    end: Aligned,
    forward: Steps,
    backward: Steps,
}

impl Weights {
    pub fn new(tags: usize, score: &impl Fn(usize, usize) -> f32) -> Self {
        let scores = (0..=tags).flat_map(|from| (0..=tags).map(move |to| score(from, to)));
        let (low, top) = scores
            .filter(|score| score.is_finite())
            .fold((f32::MAX, f32::MIN), |(low, top), score| (low.min(score), top.max(score)));
        let (all, stride) = (
            table(tags + 1, tags, 0.0, |from, to| (score(from, to) - top).exp()),
            tags.next_multiple_of(LANES),
        );
        Self {
            top,
            is_narrow: top - low < WIDEST_STEPS,
            end: table(1, tags, 0.0, |_, from| (score(from, tags) - top).exp()),
            forward: Steps::new::<Total>(tags, |from, to| all[from * stride + to]),
            backward: Steps::new::<Total>(tags, |to, from| all[from * stride + to]),
            all,
        }
    }
}

/// The sums over a sentence's paths. A tag's probability at a token is its `alpha` times its `beta`.
#[derive(Debug)]
pub struct Sums<'a> {
    /// The logarithm of the sum over all paths.
    pub log_partition: f64,
    /// The weight of the step from each tag to each tag.
    pub steps: &'a [f32],
    /// The weight of each tag at each token, over what `alpha` was divided by there.
    pub potential: Aligned,
    /// The weight of the prefixes that end in each tag. Each token's add up to one.
    pub alpha: Aligned,
    /// The weight of all that can follow each tag.
    pub beta: Aligned,
}

/// Replaces scores by the exponentials of how far they lie below the highest, and gives that one.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, row: &mut [f32]) -> f32 {
    let mut top = S::f32s::splat(simd, f32::MIN);
    for scores in row.chunks_exact(S::f32s::LEN) {
        top = top.max(S::f32s::from_slice(simd, scores));
    }
    let top = top.reduce_max();
    for scores in row.chunks_exact_mut(S::f32s::LEN) {
        let score = S::f32s::from_slice(simd, scores);
        let [fraction, whole] = exp2_factors(simd, ((score - top) * LOG2_E).max(LEAST_POWER));
        score
            .simd_eq(f32::NEG_INFINITY)
            .select(S::f32s::splat(simd, 0.0), fraction * whole)
            .store_slice(scores);
    }
    top
}

#[inline(always)]
fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sum = f32x16::from_slice(simd, a).mul_add(f32x16::from_slice(simd, b), sum);
    }
    // In one order on every processor.
    let [a, b, c, d] = *{
        let (low, high) = sum.split();
        let (low, high) = (low + high).split();
        low + high
    };
    (a + c) + (b + d)
}

impl Trellis {
    /// Forward-backward over at least one token, or `None` if the scores range too widely.
    pub fn sums(&self, emissions: &[f32]) -> Option<Sums<'_>> {
        self.weights.is_narrow.then(|| dispatch!(self.isa.0, simd => self.sums_with(simd, emissions)))?
    }

    #[inline(always)]
    fn sums_with<S: Simd>(&self, simd: S, emissions: &[f32]) -> Option<Sums<'_>> {
        let (weights, stride, mut potential) = (&self.weights, self.stride(), self.padded(emissions));
        let (steps, start) = weights.all.split_at(self.tags * stride);
        let mut log_partition = f64::from(weights.top);
        for row in potential.chunks_exact_mut(stride) {
            log_partition += f64::from(exponentiate(simd, row)) + f64::from(weights.top);
        }
        let [alpha, beta] = [(); 2].map(|()| Aligned::filled(potential.len(), 0.0));
        let mut sums = Sums { log_partition, steps, potential, alpha, beta };
        sums.alpha[..stride].copy_from_slice(start);
        sums.go_forward(simd, &weights.forward, stride)?;

        let last = sums.alpha.len() - stride;
        let total =
            Some(dot(simd, &sums.alpha[last..], &weights.end)).filter(|&total| total > LEAST_TOTAL)?;
        sums.log_partition += f64::from(total).ln();
        sums.beta[last..].iter_mut().zip(&*weights.end).for_each(|(beta, end)| *beta = end / total);
        sums.go_back(simd, &weights.backward, stride).then_some(sums)
    }
}

impl Sums<'_> {
    #[inline(always)]
    fn go_forward<S: Simd>(&mut self, simd: S, steps: &Steps, stride: usize) -> Option<()> {
        let (mut front, mut product) = (Front::new::<Total>(stride), 1.0f64);
        let rows = self.alpha.chunks_exact_mut(stride).zip(self.potential.chunks_exact_mut(stride));
        for (token, (alpha, potential)) in rows.enumerate() {
            if token > 0 {
                steps.take::<S, Total>(simd, &front, &steps.hubs, alpha);
            }
            let total = Some(dot(simd, alpha, potential)).filter(|&total| total > LEAST_TOTAL)?;
            let inverse = total.recip();
            let vectors =
                alpha.as_chunks_mut::<LANES>().0.iter_mut().zip(potential.as_chunks_mut::<LANES>().0);
            for ((alpha, potential), front) in vectors.zip(front.values().as_chunks_mut::<LANES>().0) {
                let scaled = f32x16::from_slice(simd, potential) * inverse;
                let share = f32x16::from_slice(simd, alpha) * scaled;
                // Some processors are very slow on subnormal numbers.
                let share = share.simd_lt(LEAST_ALPHA).select(f32x16::splat(simd, 0.0), share);
                scaled.store_slice(potential);
                share.store_slice(alpha);
                share.store_slice(front);
            }
            // One logarithm for as many totals as double precision holds.
            product *= f64::from(total);
            if token % 16 == 15 {
                self.log_partition += std::mem::replace(&mut product, 1.0).ln();
            }
        }
        self.log_partition += product.ln();
        Some(())
    }

    /// Whether every `beta` is within the limit.
    #[inline(always)]
    fn go_back<S: Simd>(&mut self, simd: S, steps: &Steps, stride: usize) -> bool {
        let (mut front, mut total) = (Front::new::<Total>(stride), f32x16::splat(simd, 0.0));
        let rows = self.beta.chunks_exact_mut(stride).zip(self.potential.chunks_exact(stride));
        for (back, (beta, potential)) in rows.rev().enumerate() {
            if back > 0 {
                steps.take::<S, Total>(simd, &front, &steps.hubs, beta);
            }
            let vectors = beta.as_chunks::<LANES>().0.iter().zip(potential.as_chunks::<LANES>().0);
            for ((beta, potential), front) in vectors.zip(front.values().as_chunks_mut::<LANES>().0) {
                let beta = f32x16::from_slice(simd, beta);
                total += beta;
                (beta * f32x16::from_slice(simd, potential)).store_slice(front);
            }
        }
        total.simd_lt(LARGEST_BETA).all_true()
    }
}
