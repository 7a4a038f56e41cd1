use fearless_simd::dispatch;

use crate::Isa;

/// One step of Adam with decoupled weight decay (Loshchilov and Hutter, 2019), in a single pass.
#[derive(Clone, Copy, Debug)]
pub struct Adam {
    /// What the gradient is multiplied by first, to clip it.
    pub scale: f32,
    /// How much of the two moments is kept.
    pub betas: [f32; 2],
    /// How much of a weight is kept.
    pub shrink: f32,
    /// The learning rate, with the moments' bias corrected.
    pub rate: f32,
    /// Added to the root of the second moment.
    pub epsilon: f32,
}

impl Adam {
    /// Updates the weights and their moments, and clears the gradient.
    pub fn step(self, isa: Isa, [weights, gradient, first, second]: [&mut [f32]; 4]) {
        dispatch!(isa.0, _ => self.update(weights, gradient, first, second));
    }

    #[inline(always)]
    fn update(self, weights: &mut [f32], gradient: &mut [f32], first: &mut [f32], second: &mut [f32]) {
        // An unused row's moments would decay into subnormal numbers, which are slow.
        let flush = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
        for ((weight, slope), (first, second)) in
            weights.iter_mut().zip(gradient).zip(first.iter_mut().zip(second))
        {
            let slope = std::mem::take(slope) * self.scale;
            *first = flush(self.betas[0] * *first + (1.0 - self.betas[0]) * slope);
            *second = flush(self.betas[1] * *second + (1.0 - self.betas[1]) * slope * slope);
            *weight = self.shrink * *weight - self.rate * *first / (second.sqrt() + self.epsilon);
        }
    }
}
