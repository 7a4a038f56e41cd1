//! The likeliest paths, by Lawler's partition of the rest into detours from each path found.

use geo_core::TagId;
use ndarray::ArrayView2;

use super::{Chain, in_rows};

/// The best path that follows the found path `from` after `token`, and has `tag` there.
struct Detour {
    /// How far it scores below the best path of all.
    cost: f32,
    from: usize,
    token: usize,
    tag: TagId,
}

impl Chain {
    /// The `count` legal paths with the highest scores, the best first, or all if there are fewer.
    pub fn n_best(&self, emissions: ArrayView2<f32>, count: usize) -> Vec<Vec<TagId>> {
        let (length, stride, best) =
            (emissions.nrows(), self.trellis.stride(), self.trellis.best_prefixes(&in_rows(emissions)));
        let mut paths: Vec<Vec<TagId>> = Vec::new();
        let mut detours = vec![Detour { cost: 0.0, from: 0, token: length, tag: self.tags }];
        while paths.len() < count
            && let Some(Detour { cost, from, token: fixed, tag }) = detours.pop()
        {
            let mut path = paths.get(from).cloned().unwrap_or_else(|| vec![0; length]);
            path.iter_mut().skip(fixed).take(1).for_each(|old| *old = tag);
            let mut next = tag;
            for token in (0..fixed).rev() {
                let score = |tag: TagId| best[token * stride + tag] + self.scores[[tag, next]];
                let top = (0..self.tags).rev().max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0);
                let others = (0..self.tags).filter(|&tag| tag != top && score(tag).is_finite());
                let detour =
                    |tag| Detour { cost: cost + score(top) - score(tag), from: paths.len(), token, tag };
                detours.extend(others.map(detour));
                (path[token], next) = (top, top);
            }
            paths.push(path);
            detours.sort_by(|a, b| b.cost.total_cmp(&a.cost));
            detours.drain(..detours.len().saturating_sub(count - paths.len()));
        }
        paths
    }
}
