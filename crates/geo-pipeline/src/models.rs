//! Every kind of model behind one name and one way to load.

use std::path::Path;
use std::str::FromStr;

use geo_core::Model;
use geo_crf::Crf;
use geo_seq_models::{Device, Network, Preset, is_hub_name};

use crate::{Error, Result};

/// A kind of model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arch {
    /// The feature CRF.
    Crf,
    /// A neural tagger.
    Network(Preset),
}

impl Arch {
    /// Every kind.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Crf].into_iter().chain(Preset::ALL.map(|(preset, _)| Self::Network(preset)))
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        Preset::ALL
            .into_iter()
            .find(|&(preset, _)| self == Self::Network(preset))
            .map_or("crf", |(_, name)| name)
    }
}

impl FromStr for Arch {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::all().find(|arch| arch.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| Error::UnknownArch { name: name.to_owned() })
    }
}

pub(crate) enum Loaded {
    Crf(Box<Crf>),
    Network(Box<Network>),
}

impl Loaded {
    pub fn new(path: &Path) -> geo_core::Result<Self> {
        if path.join("config.json").exists() || is_hub_name(path) {
            return Ok(Self::Network(Network::pretrained(path)?.into()));
        }
        match Crf::load(path) {
            Err(geo_core::Error::WrongKind { .. }) => Ok(Self::Network(Network::load(path)?.into())),
            crf => Ok(Self::Crf(crf?.into())),
        }
    }

    /// Whether it has the shape of `arch`, in our form or its paper's, with bigrams or without.
    pub fn is(&self, arch: Arch) -> bool {
        let (Self::Network(network), Arch::Network(preset)) = (self, arch) else {
            return matches!((self, arch), (Self::Crf(_), Arch::Crf));
        };
        let own = network.config().architecture;
        [preset.config().architecture, preset.paper_config().architecture].iter().any(|usual| {
            (usual.unit, &usual.depths) == (own.unit, &own.depths)
                && own.inputs.starts_with(&usual.inputs)
                && own.inputs.len() <= usual.inputs.len() + 1
        })
    }

    pub fn into_model(self) -> Box<dyn Model> {
        match self {
            Self::Crf(crf) => crf,
            Self::Network(network) => network,
        }
    }

    pub fn model(&self) -> &dyn Model {
        match self {
            Self::Crf(crf) => &**crf,
            Self::Network(network) => &**network,
        }
    }
}

/// Loads a model of any kind: a file from training, or a fine-tuned BERT from its folder or by its
/// name on the Hugging Face hub.
///
/// # Errors
/// If it is missing, damaged or no model.
pub fn load_model(path: impl AsRef<Path>) -> Result<Box<dyn Model>> {
    load_model_on(path, Device::Cpu)
}

/// As [`load_model`], to tag on `device`.
///
/// # Errors
/// As [`load_model`], or if the model cannot use the device.
pub fn load_model_on(path: impl AsRef<Path>, device: Device) -> Result<Box<dyn Model>> {
    match (Loaded::new(path.as_ref())?, device) {
        (Loaded::Crf(crf), Device::Cpu) => Ok(crf),
        (Loaded::Crf(_), Device::Cuda) => Err(Error::UnusedSetting { setting: "--device cuda" }),
        (Loaded::Network(network), _) => placed(*network, device),
    }
}

pub(crate) fn placed(network: Network, device: Device) -> Result<Box<dyn Model>> {
    match device {
        Device::Cpu => Ok(Box::new(network)),
        #[cfg(feature = "torch")]
        Device::Cuda => Ok(Box::new(network.on_libtorch(device)?)),
        #[cfg(not(feature = "torch"))]
        Device::Cuda => Err(Error::NeedsTorch { what: "CUDA".into() }),
    }
}
