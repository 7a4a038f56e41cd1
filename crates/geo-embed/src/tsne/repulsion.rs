//! Barnes-Hut (van der Maaten, 2014), walked once for each leaf rather than each point: a leaf's
//! points fill one vector, and meet one list of bodies together.

use geo_simd::{Isa, LANES, repel};
use rayon::prelude::*;

use super::Point;

/// A node counts as one body if its longer side is below this share of its distance.
const THETA: f32 = 0.35;

/// A range of points. The nodes under it come straight after it.
#[derive(Clone, Copy, Default)]
struct Node {
    low: Point,
    high: Point,
    /// The centre of mass, and the number of points.
    body: [f32; 3],
    start: u32,
    size: u32,
}

/// A k-d tree with full leaves. Its order is kept between iterations, when it changes little.
pub(super) struct Tree {
    placed: Vec<(Point, u32)>,
    /// Depth first.
    nodes: Vec<Node>,
}

fn node_count(points: usize) -> usize {
    2 * points.div_ceil(LANES) - 1
}

impl Tree {
    pub fn new(size: usize) -> Self {
        Self {
            placed: (0..size as u32).map(|index| ([0.0; 2], index)).collect(),
            nodes: vec![Node::default(); node_count(size)],
        }
    }

    /// The push on each point, `Σ k² (y - y')`, and the sum of `k = 1 / (1 + d²)` over all pairs.
    pub fn repel(&mut self, points: &[Point]) -> (Vec<Point>, f64) {
        self.placed.iter_mut().for_each(|(point, index)| *point = points[*index as usize]);
        build(&mut self.placed, 0, &mut self.nodes);
        let leaves: Vec<&Node> = self.nodes.iter().filter(|node| node.size as usize <= LANES).collect();
        let push_leaf = |bodies: &mut Vec<[f32; 3]>, leaf: &&Node| {
            self.gather(leaf, bodies);
            let own = self.points_of(leaf);
            let [x, y] = [0, 1].map(|axis| std::array::from_fn(|lane| own[lane.min(own.len() - 1)].0[axis]));
            repel(Isa::best(), &x, &y, bodies)
        };
        let results: Vec<_> = leaves.par_iter().map_init(Vec::new, push_leaf).collect();

        let (mut pushes, mut total) = (vec![[0.0; 2]; points.len()], 0.0);
        for (leaf, [x, y, sums]) in leaves.iter().zip(results) {
            for (lane, &(_, index)) in self.points_of(leaf).iter().enumerate() {
                pushes[index as usize] = [x[lane], y[lane]];
                // Each point met itself, at distance 0.
                total += f64::from(sums[lane]) - 1.0;
            }
        }
        (pushes, total.max(1e-12))
    }

    fn points_of(&self, node: &Node) -> &[(Point, u32)] {
        &self.placed[node.start as usize..][..node.size as usize]
    }

    /// The bodies that stand for all points, seen from `leaf`.
    fn gather(&self, leaf: &Node, bodies: &mut Vec<[f32; 3]>) {
        bodies.clear();
        let mut at = 0;
        while let Some(node) = self.nodes.get(at) {
            let [dx, dy] = [0, 1].map(|axis| {
                (leaf.low[axis] - node.body[axis]).max(node.body[axis] - leaf.high[axis]).max(0.0)
            });
            let side = (node.high[0] - node.low[0]).max(node.high[1] - node.low[1]);
            // The kernel is flat within a unit, so a small node is one body even from close by.
            if side * side < THETA * THETA * (dx * dx + dy * dy).max(0.01) {
                bodies.push(node.body);
                at += node_count(node.size as usize);
                continue;
            }
            if node.size as usize <= LANES {
                bodies.extend(self.points_of(node).iter().map(|&([x, y], _)| [x, y, 1.0]));
            }
            at += 1;
        }
    }
}

fn build(placed: &mut [(Point, u32)], start: usize, nodes: &mut [Node]) {
    let (mut low, mut high, mut sum) = ([f32::MAX; 2], [f32::MIN; 2], [0.0f32; 2]);
    for (point, _) in &*placed {
        for axis in 0..2 {
            low[axis] = if point[axis] < low[axis] { point[axis] } else { low[axis] };
            high[axis] = if point[axis] > high[axis] { point[axis] } else { high[axis] };
            sum[axis] += point[axis];
        }
    }
    let (size, mass) = (placed.len(), placed.len() as f32);
    nodes[0] = Node {
        low,
        high,
        body: [sum[0] / mass, sum[1] / mass, mass],
        start: start as u32,
        size: size as u32,
    };
    if size <= LANES {
        return;
    }
    let (axis, middle) = (usize::from(high[1] - low[1] > high[0] - low[0]), size.div_ceil(LANES) / 2 * LANES);
    placed.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let ((left, right), (left_nodes, right_nodes)) =
        (placed.split_at_mut(middle), nodes[1..].split_at_mut(node_count(middle)));
    let (mut left, mut right) =
        (|| build(left, start, left_nodes), || build(right, start + middle, right_nodes));
    if size > 2048 {
        rayon::join(left, right);
    } else {
        left();
        right();
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn the_tree_gives_the_sum_over_all_pairs_within_a_few_percent() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for (size, spread) in [(2, 1.0), (17, 3.0), (700, 1e-4), (700, 1.0), (3000, 60.0f32)] {
            let points: Vec<Point> =
                (0..size).map(|_| [(); 2].map(|()| random.random_range(-spread..spread))).collect();
            let (pushes, total) = Tree::new(size).repel(&points);
            let (mut expected_total, mut error, mut magnitude) = (-(size as f64), 0.0, 0.0);
            for (point, push) in points.iter().zip(pushes) {
                let mut expected = [0.0; 2];
                for other in &points {
                    let [dx, dy] = [0, 1].map(|axis| point[axis] - other[axis]);
                    let kernel = (1.0 + dx * dx + dy * dy).recip();
                    expected = [expected[0] + kernel * kernel * dx, expected[1] + kernel * kernel * dy];
                    expected_total += f64::from(kernel);
                }
                error += (push[0] - expected[0]).hypot(push[1] - expected[1]);
                magnitude += expected[0].hypot(expected[1]);
            }
            assert!((total / expected_total - 1.0).abs() < 0.01 && error < 0.02 * magnitude, "{size} points");
        }
    }
}
