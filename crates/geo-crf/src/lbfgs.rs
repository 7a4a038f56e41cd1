//! L-BFGS with an L1 penalty: OWL-QN (Andrew and Gao, 2007).

use std::collections::VecDeque;

use ndarray::{Array1, Zip};

const HISTORY: usize = 6;
const MAX_HALVINGS: usize = 30;
const SUFFICIENT_DECREASE: f64 = 1e-4;

/// A change of position, the change of gradient that came with it, and their product.
struct Curvature {
    moved: Array1<f64>,
    turned: Array1<f64>,
    product: f64,
}

/// A value and its gradient at each position.
pub(crate) trait Objective: Fn(&Array1<f64>) -> (f64, Array1<f64>) {}

impl<F: Fn(&Array1<f64>) -> (f64, Array1<f64>)> Objective for F {}

/// Minimises `objective(x) + l1 |x|`.
pub(crate) struct Lbfgs {
    l1: f64,
    pub position: Array1<f64>,
    /// With the penalty.
    pub value: f64,
    gradient: Array1<f64>,
    history: VecDeque<Curvature>,
}

impl Lbfgs {
    pub fn new(objective: impl Objective, position: Array1<f64>, l1: f64) -> Self {
        let mut search =
            Self { l1, position, value: 0.0, gradient: Array1::zeros(0), history: VecDeque::new() };
        search.turn_to(objective);
        search
    }

    /// Goes on with an objective of much the same curvature.
    pub fn turn_to(&mut self, objective: impl Objective) {
        (self.value, self.gradient) = objective(&self.position);
        self.value += self.l1 * self.position.iter().map(|x| x.abs()).sum::<f64>();
    }

    /// Takes one step, and says whether there was one that lowered the value.
    pub fn step(&mut self, objective: impl Objective) -> bool {
        let l1 = self.l1;
        // Minus the gradient, taking at zero whichever side of the penalty's kink leads down.
        let downhill = Zip::from(&self.position).and(&self.gradient).map_collect(|&x, &slope| {
            if x == 0.0 { slope.clamp(-l1, l1) - slope } else { -slope - l1.copysign(x) }
        });
        let direction = self.direction(&downhill);
        let mut length = if self.history.is_empty() { direction.dot(&direction).sqrt().recip() } else { 1.0 };
        if !length.is_finite() {
            return false;
        }
        for _ in 0..MAX_HALVINGS {
            // Under the penalty a weight may reach zero in one step, but not cross it.
            let position = Zip::from(&self.position).and(&direction).map_collect(|&x, &direction| {
                let next = x + length * direction;
                if l1 > 0.0 && next * x < 0.0 { 0.0 } else { next }
            });
            let (value, gradient) = objective(&position);
            let value = value + l1 * position.iter().map(|x| x.abs()).sum::<f64>();
            let moved = &position - &self.position;
            if value < self.value - SUFFICIENT_DECREASE * downhill.dot(&moved) {
                self.remember(moved, &gradient - &self.gradient);
                (self.position, self.value, self.gradient) = (position, value, gradient);
                return true;
            }
            length /= 2.0;
        }
        false
    }

    /// The two-loop recursion.
    fn direction(&self, downhill: &Array1<f64>) -> Array1<f64> {
        let mut direction = downhill.clone();
        let mut shares = Vec::new();
        for Curvature { moved, turned, product } in self.history.iter().rev() {
            let share = moved.dot(&direction) / product;
            direction.scaled_add(-share, turned);
            shares.push(share);
        }
        if let Some(latest) = self.history.back() {
            direction *= latest.product / latest.turned.dot(&latest.turned);
        }
        for (Curvature { moved, turned, product }, share) in self.history.iter().zip(shares.iter().rev()) {
            let correction = share - turned.dot(&direction) / product;
            direction.scaled_add(correction, moved);
        }
        if self.l1 > 0.0 {
            direction.zip_mut_with(downhill, |d, &downhill| *d = if *d * downhill > 0.0 { *d } else { 0.0 });
        }
        direction
    }

    fn remember(&mut self, moved: Array1<f64>, turned: Array1<f64>) {
        let product = moved.dot(&turned);
        // Partial labels make the loss non-convex, and such a pair would point uphill.
        if product > 0.0 {
            if self.history.len() == HISTORY {
                self.history.pop_front();
            }
            self.history.push_back(Curvature { moved, turned, product });
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn finds_the_soft_thresholded_minimum() {
        let (centre, steepness) = (array![3.0, -2.0, 0.2, -0.01], array![1.0, 10.0, 1.0, 30.0]);
        for (l1, expected) in [(0.0, centre.clone()), (0.5, array![2.5, -1.95, 0.0, 0.0])] {
            let bowl = |x: &Array1<f64>| {
                let slope = (x - &centre) * &steepness;
                (slope.dot(&(x - &centre)) / 2.0, slope)
            };
            let mut search = Lbfgs::new(bowl, Array1::zeros(4), l1);
            assert!((0..100).any(|_| !search.step(bowl)), "it stops by itself");
            assert!((&search.position - &expected).iter().all(|error| error.abs() < 1e-6));
        }
    }
}
