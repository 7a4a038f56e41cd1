//! Adam and SGD. `tch`'s own cannot save their state, which resuming needs.

use geo_core::Floats;
use geo_simd::{Adam, Isa};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tch::{Device, Kind, TchError, Tensor};

use super::{Engine, values};
use crate::layers::{BERT, TRANSITIONS};
use crate::{Optimiser, Schedule, TrainConfig};

/// The share of the steps over which the rate rises, outside BERT.
const WARM_UP: f64 = 0.05;
const BETAS: [f32; 2] = [0.9, 0.999];
const BERT_WEIGHT_DECAY: f64 = 0.01;
/// The chain's few scores must move far, so Adam never gives them a lower peak rate than this.
const LEAST_CHAIN_RATE: f64 = 0.01;
/// A thread updates this many weights at a time.
const CHUNK: usize = 1 << 16;

/// What a checkpoint keeps.
#[derive(Serialize, Deserialize)]
pub(super) struct Moments {
    steps: i32,
    values: Vec<[Floats; 2]>,
}

pub(super) struct Descent<'a> {
    config: &'a TrainConfig,
    /// Each learnt weight's name, values and two moments. SGD uses only the first.
    parameters: Vec<(String, Tensor, [Tensor; 2])>,
    steps: i32,
}

impl<'a> Descent<'a> {
    pub fn new(engine: &Engine, config: &'a TrainConfig, saved: Option<Moments>) -> Result<Self, TchError> {
        let Moments { steps, values } = saved.unwrap_or(Moments { steps: 0, values: Vec::new() });
        let (mut saved, mut parameters) = (values.into_iter(), Vec::new());
        for (name, tensor) in engine.learnt() {
            let mut moments = [tensor.detach().f_zeros_like()?, tensor.detach().f_zeros_like()?];
            for (moment, Floats(values)) in moments.iter_mut().zip(saved.next().into_iter().flatten()) {
                moment.f_copy_(&Tensor::from_slice(&values).f_view_as(tensor)?)?;
            }
            parameters.push((name.clone(), tensor.shallow_clone(), moments));
        }
        Ok(Self { config, parameters, steps })
    }

    pub fn moments(&self) -> Moments {
        let saved =
            |(_, _, moments): &(_, _, [Tensor; 2])| moments.each_ref().map(|moment| Floats(values(moment)));
        Moments { steps: self.steps, values: self.parameters.iter().map(saved).collect() }
    }

    /// A weight's learning rate and decay, once `done` of the run has passed.
    fn rate_and_decay(&self, name: &str, done: f64) -> (f64, f64) {
        let config = self.config;
        let (peak, warm_up, decay) = match name {
            _ if name.starts_with(BERT) => {
                (config.bert.learning_rate, config.bert.warm_up, BERT_WEIGHT_DECAY)
            }
            TRANSITIONS if config.schedule == Schedule::Linear && config.optimiser == Optimiser::Adam => {
                (config.learning_rate.max(LEAST_CHAIN_RATE), WARM_UP, config.weight_decay)
            }
            _ if config.schedule == Schedule::Constant => (config.learning_rate, 0.0, config.weight_decay),
            _ => (config.learning_rate, WARM_UP, config.weight_decay),
        };
        let falling = if config.schedule == Schedule::Linear { (1.0 - done) / (1.0 - warm_up) } else { 1.0 };
        (peak * falling.min(done / warm_up), decay)
    }

    /// Clips the gradients, takes a step and clears them. Returns their length before clipping.
    pub fn step(&mut self, done: f64) -> Result<f64, TchError> {
        self.steps += 1;
        let square = |(_, tensor, _): &(_, Tensor, _)| {
            let gradient = tensor.grad().f_view([-1])?;
            gradient.f_dot(&gradient)
        };
        let squares: Vec<Tensor> = self.parameters.iter().map(square).collect::<Result<_, _>>()?;
        let length = Tensor::f_stack(&squares, 0)?.f_sum(Kind::Float)?.f_double_value(&[])?.sqrt();
        let scale = (self.config.max_gradient_norm / length).min(1.0);
        let [first, second] = BETAS.map(|beta| 1.0 - beta.powi(self.steps));
        let mut on_cpu = Vec::new();
        for (name, weights, [velocity, squares]) in &self.parameters {
            let (rate, decay) = self.rate_and_decay(name, done);
            let tensors =
                [weights.detach(), weights.grad(), velocity.shallow_clone(), squares.shallow_clone()];
            let (scale, shrink, rate) = (scale as f32, (1.0 - rate * decay) as f32, rate as f32);
            let adam = Adam {
                scale,
                betas: BETAS,
                shrink,
                rate: rate * second.sqrt() / first,
                epsilon: 1e-8 * second.sqrt(),
            };
            match self.config.optimiser {
                Optimiser::Sgd => sgd(Adam { rate, ..adam }, tensors)?,
                Optimiser::Adam if weights.device() == Device::Cpu => on_cpu.push((adam, tensors)),
                Optimiser::Adam => plain_adam(adam, tensors)?,
            }
        }
        fused_adam(&mut on_cpu);
        Ok(length)
    }
}

fn sgd(step: Adam, [mut weights, mut gradient, mut velocity, _]: [Tensor; 4]) -> Result<(), TchError> {
    let velocity = velocity
        .f_mul_scalar_(f64::from(step.betas[0]))?
        .f_add_(&gradient.f_mul_scalar_(f64::from(step.scale))?)?;
    let _ = weights
        .f_mul_scalar_(f64::from(step.shrink))?
        .f_sub_(&velocity.f_mul_scalar(f64::from(step.rate))?)?;
    gradient.f_zero_().map(drop)
}

fn plain_adam(
    step: Adam,
    [mut weights, mut gradient, mut first, mut second]: [Tensor; 4],
) -> Result<(), TchError> {
    let slope = gradient.f_mul_scalar_(f64::from(step.scale))?;
    let first = first.f_lerp_(&slope, f64::from(1.0 - step.betas[0]))?;
    let second = second.f_lerp_(&slope.f_square()?, f64::from(1.0 - step.betas[1]))?;
    let divisor = second.f_sqrt()?.f_add_scalar_(f64::from(step.epsilon))?;
    let _ = weights
        .f_mul_scalar_(f64::from(step.shrink))?
        .f_addcdiv_(&first.f_mul_scalar(f64::from(-step.rate))?, &divisor)?;
    gradient.f_zero_().map(drop)
}

/// One pass over memory, where [`plain_adam`] takes ten.
fn fused_adam(parameters: &mut [(Adam, [Tensor; 4])]) {
    let mut jobs = Vec::new();
    for (step, tensors) in parameters {
        let [a, b, c, d] = tensors.each_mut().map(|tensor| {
            assert!(tensor.device() == Device::Cpu && tensor.kind() == Kind::Float && tensor.is_contiguous());
            #[allow(unsafe_code, reason = "libtorch's memory")]
            // SAFETY: the tensor holds that many floats in a row, and lives while it is borrowed.
            // No two of these tensors share memory, and nothing else runs on them meanwhile.
            unsafe { std::slice::from_raw_parts_mut(tensor.data_ptr().cast::<f32>(), tensor.numel()) }
                .chunks_mut(CHUNK)
        });
        jobs.extend(a.zip(b).zip(c).zip(d).map(|(((a, b), c), d)| (*step, [a, b, c, d])));
    }
    jobs.into_par_iter().for_each(|(step, slices)| step.step(Isa::best(), slices));
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn the_fused_step_is_the_plain_one() {
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        for size in [1, 17, CHUNK + 3] {
            let mut draw = |least| {
                Tensor::from_slice(&(0..size).map(|_| random.random_range(least..1.0f32)).collect::<Vec<_>>())
            };
            let plain = [draw(-1.0), draw(-1.0), draw(-1.0), draw(0.01)];
            let step = Adam { scale: 0.7, betas: BETAS, shrink: 0.99, rate: 0.1, epsilon: 1e-3 };
            let mut fused = [(step, plain.each_ref().map(Tensor::copy))];
            fused_adam(&mut fused);
            plain_adam(step, plain.each_ref().map(Tensor::shallow_clone)).unwrap();
            assert!(
                plain.iter().zip(&fused[0].1).all(|(plain, fused)| plain.allclose(fused, 1e-5, 1e-6, false))
            );
        }
    }
}
