//! A step from one token's tags to the next one's, which skips most of what a tag scheme forbids.
//!
//! Inside an entity, a tag leads only to its neighbours. Those steps lie on a few diagonals of the
//! matrix, and only the tags that can end an entity, the hubs, need a whole row.

use fearless_simd::{f32x16, prelude::*};

use super::table;
use crate::{Aligned, LANES};

/// How far apart two tags of one entity type can be.
const REACH: usize = 2;

/// How the steps into a tag are joined.
pub(super) trait Semiring {
    /// The value of an illegal step.
    const NONE: f32;

    fn join<S: Simd>(sum: f32x16<S>, from: f32x16<S>, step: f32x16<S>) -> f32x16<S>;
}

#[derive(Clone, Debug)]
pub(super) struct Steps {
    stride: usize,
    pub hubs: Vec<usize>,
    /// Whether a tag is reached by the hubs' rows.
    pub is_open: Vec<bool>,
    /// A row for each tag, which only the hubs use.
    pub rows: Aligned,
    /// Where in a [`Front`] the tag that leads to tag 0 is, and the steps into each tag.
    diagonals: Vec<(usize, Aligned)>,
}

/// One token's values, with margins for the diagonals to read.
pub(super) struct Front(Aligned);

impl Front {
    pub fn new<R: Semiring>(stride: usize) -> Self {
        Self(Aligned::filled(stride + 2 * LANES, R::NONE))
    }

    #[inline(always)]
    pub fn values(&mut self) -> &mut [f32] {
        let end = self.0.len() - LANES;
        &mut self.0[LANES..end]
    }
}

impl Steps {
    pub fn new<R: Semiring>(tags: usize, step: impl Fn(usize, usize) -> f32) -> Self {
        let is_far = |from: usize, to: usize| from.abs_diff(to) > REACH && step(from, to) != R::NONE;
        let is_hub: Vec<_> = (0..tags).map(|from| (0..tags).any(|to| is_far(from, to))).collect();
        let is_open: Vec<_> = (0..tags).map(|to| (0..tags).any(|from| is_far(from, to))).collect();
        let rows =
            table(
                tags,
                tags,
                R::NONE,
                |from, to| if is_hub[from] && is_open[to] { step(from, to) } else { R::NONE },
            );
        let diagonals = (LANES - REACH..=LANES + REACH).map(|start| {
            let near = |_, to: usize| {
                let from = (start + to)
                    .checked_sub(LANES)
                    .filter(|&from| from < tags && !(is_hub[from] && is_open[to]));
                from.map_or(R::NONE, |from| step(from, to))
            };
            (start, table(1, tags, R::NONE, near))
        });
        let diagonals = diagonals.filter(|(_, steps)| steps.iter().any(|&step| step != R::NONE)).collect();
        let hubs = (0..tags).filter(|&tag| is_hub[tag]).collect();
        Self { stride: tags.next_multiple_of(LANES), hubs, is_open, rows, diagonals }
    }

    /// Fills `next` from `front`, of whose hubs only `hubs` count.
    #[inline(always)]
    pub fn take<S: Simd, R: Semiring>(&self, simd: S, front: &Front, hubs: &[usize], next: &mut [f32]) {
        let mut at = 0;
        while at < self.stride {
            at += match (self.stride - at) / LANES {
                1 => self.group::<S, R, 1>(simd, &front.0, hubs, at, next),
                2 => self.group::<S, R, 2>(simd, &front.0, hubs, at, next),
                3..6 => self.group::<S, R, 3>(simd, &front.0, hubs, at, next),
                _ => self.group::<S, R, 6>(simd, &front.0, hubs, at, next),
            };
        }
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "plain loops are sure to inline and unroll")]
    fn group<S: Simd, R: Semiring, const VECTORS: usize>(
        &self,
        simd: S,
        front: &[f32],
        hubs: &[usize],
        at: usize,
        next: &mut [f32],
    ) -> usize {
        let (width, rows) = (VECTORS * LANES, &self.rows[at..]);
        let load = |values: &[f32], v: usize| f32x16::from_slice(simd, &values[v * LANES..][..LANES]);
        let mut sums = [f32x16::splat(simd, R::NONE); VECTORS];
        for &hub in hubs {
            let (from, steps) =
                (f32x16::splat(simd, front[LANES + hub]), &rows[hub * self.stride..][..width]);
            for v in 0..VECTORS {
                sums[v] = R::join(sums[v], from, load(steps, v));
            }
        }
        for (start, steps) in &self.diagonals {
            let (from, steps) = (&front[start + at..][..width], &steps[at..][..width]);
            for v in 0..VECTORS {
                sums[v] = R::join(sums[v], load(from, v), load(steps, v));
            }
        }
        for v in 0..VECTORS {
            sums[v].store_slice(&mut next[at..][..width][v * LANES..][..LANES]);
        }
        width
    }
}
