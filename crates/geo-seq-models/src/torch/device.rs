use std::error::Error as _;

use geo_core::{Error, Result};

use crate::Device;

/// libtorch's device. CUDA's library is loaded only here, because a program that linked to it
/// would not start on a machine that lacks NVIDIA's.
pub(super) fn open(device: Device) -> Result<tch::Device> {
    // The two directions of a recurrent layer run side by side, and libtorch's idle threads would
    // spin against them.
    let half = rayon::current_num_threads() / 2;
    set_threads(half);
    rayon::broadcast(|_| set_threads(half));
    if device == Device::Cpu {
        return Ok(tch::Device::Cpu);
    }
    #[allow(unsafe_code, reason = "a foreign call")]
    // SAFETY: it is a part of the libtorch that is already loaded, and its initialisers only
    // register its kernels there. It is never unloaded.
    let library = unsafe { libloading::Library::new(libloading::library_filename("torch_cuda")) };
    let library =
        library.map_err(|error| Error::NoCuda { reason: error.source().unwrap_or(&error).to_string() })?;
    std::mem::forget(library);
    // cuDNN would warn at every step that a recurrent layer's weights are separate tensors.
    tch::Cuda::set_user_enabled_cudnn(false);
    if tch::Cuda::is_available() {
        Ok(tch::Device::Cuda(0))
    } else {
        Err(Error::NoCuda { reason: "libtorch finds no GPU".into() })
    }
}

/// What training computes BERT's products in: bfloat16 wherever the hardware multiplies that.
pub(super) fn training_precision(device: tch::Device) -> tch::Kind {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx512bf16") {
        return tch::Kind::BFloat16;
    }
    if device == tch::Device::Cpu { tch::Kind::Float } else { tch::Kind::BFloat16 }
}

/// Sets this thread's share of libtorch's threads, and returns what it was.
fn set_threads(threads: usize) -> usize {
    let before = tch::get_num_threads() as usize;
    tch::set_num_threads(threads.max(1) as i32);
    before
}

/// While it lives, libtorch has all threads, which BERT's products are worth.
pub(super) struct AllThreads(usize);

impl AllThreads {
    pub fn new() -> Self {
        Self(set_threads(rayon::current_num_threads()))
    }
}

impl Drop for AllThreads {
    fn drop(&mut self) {
        set_threads(self.0);
    }
}
