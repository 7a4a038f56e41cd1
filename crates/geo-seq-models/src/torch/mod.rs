//! The backend that trains, and the reference for the native one.

mod device;
mod engine;
mod examples;
mod forward;
mod optimiser;
mod spliced;
mod train;
mod transformer;

use geo_core::Error;
use ndarray::Array2;
use tch::{Device, TchError, Tensor};

pub(crate) use self::engine::Engine;

fn tensor(values: &[f32], shape: &[usize]) -> Tensor {
    Tensor::from_slice(values).view(shape.iter().map(|&size| size as i64).collect::<Vec<_>>().as_slice())
}

fn indices(values: impl IntoIterator<Item = usize>, device: Device) -> Result<Tensor, TchError> {
    Tensor::from_slice(&values.into_iter().map(|value| value as i64).collect::<Vec<_>>()).f_to_device(device)
}

fn values(tensor: &Tensor) -> Vec<f32> {
    let mut values = vec![0.0; tensor.numel()];
    tensor.detach().copy_data(&mut values, tensor.numel());
    values
}

fn matrix(tensor: &Tensor) -> Array2<f32> {
    let size = tensor.size();
    Array2::from_shape_vec((size[0] as usize, size[1] as usize), values(tensor)).expect("a matrix")
}

/// Without the C++ stack that libtorch adds.
fn backend(error: TchError) -> Error {
    Error::Backend(error.to_string().lines().next().unwrap_or_default().into())
}
