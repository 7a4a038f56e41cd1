//! The backend that trains, and the reference for the native one.

mod examples;
mod forward;
mod spliced;
mod train;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use geo_core::{Error, Floats, Result, Sentence};
use geo_crf::Emitter;
use ndarray::Array2;
use tch::nn::VarStore;
use tch::{Device, TchError, Tensor};

use self::forward::{Mode, Pass};
use crate::Network;
use crate::layers::Weights;
use crate::network::Stored;

/// A network's weights as tensors that gather gradients.
struct Parameters {
    store: VarStore,
    tensors: BTreeMap<String, Tensor>,
}

impl Parameters {
    fn new(stored: &Stored) -> Self {
        let store = VarStore::new(Device::Cpu);
        let tensors = stored.shapes().into_iter().flatten().map(|(name, shape)| {
            let values = tensor(&stored.weights[&name].0, &shape);
            let variable = store.root().var_copy(&name.replace('.', "_"), &values);
            (name, variable)
        });
        Self { tensors: tensors.collect(), store }
    }

    fn weights(&self) -> Weights {
        self.tensors.iter().map(|(name, tensor)| (name.clone(), Floats(values(tensor)))).collect()
    }
}

fn tensor(values: &[f32], shape: &[usize]) -> Tensor {
    Tensor::from_slice(values).view(shape.iter().map(|&size| size as i64).collect::<Vec<_>>().as_slice())
}

fn indices(values: impl IntoIterator<Item = usize>) -> Tensor {
    Tensor::from_slice(&values.into_iter().map(|value| value as i64).collect::<Vec<_>>())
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

fn backend(error: TchError) -> Error {
    Error::Backend(error.into())
}

/// A network's emissions as libtorch's own layers compute them.
pub struct TorchEmitter<'a> {
    stored: &'a Stored,
    /// A tensor is not `Sync`.
    parameters: Mutex<Parameters>,
}

impl<'a> TorchEmitter<'a> {
    /// Copies the weights of `network` into libtorch.
    pub fn new(network: &'a Network) -> Self {
        Self { stored: &network.stored, parameters: Mutex::new(Parameters::new(&network.stored)) }
    }
}

impl Emitter for TorchEmitter<'_> {
    fn emissions(&self, sentences: &[&Sentence]) -> Result<Array2<f32>> {
        let parameters = self.parameters.lock().unwrap_or_else(PoisonError::into_inner);
        let batch = self.stored.batch(sentences);
        let pass = tch::no_grad(|| Pass::new(&self.stored.layers, &parameters, &batch, Mode::Reference));
        Ok(pass.map_err(backend)?.emissions())
    }
}
