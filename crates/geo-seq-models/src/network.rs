use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use geo_core::{Corpus, Floats, Format, Material, Result, Sentence, Stopping};
use geo_crf::{Decoder, Emitter};
use geo_simd::Precision;
use ndarray::Array2;

use crate::TrainConfig;
use crate::bert::Checkpoint;
use crate::layers::TRANSITIONS;
use crate::native::Native;
use crate::rounded::Rounded;
use crate::stored::Stored;

#[derive(Clone, Debug)]
enum Backend {
    Native(Arc<Native>),
    /// A tensor is not `Sync`.
    #[cfg(feature = "torch")]
    Torch(Arc<std::sync::Mutex<crate::torch::Engine>>),
}

/// A neural tagger.
#[derive(Clone, Debug)]
pub struct Network {
    pub(crate) stored: Arc<Stored>,
    backend: Backend,
    decoder: Decoder,
}

impl Network {
    /// Its kind of file.
    pub const FORMAT: Format = Format {
        magic: b"geokg net\0\0\0",
        version: 1,
        kind: "model",
        remedy: "make a model with `geokg train`",
    };

    /// Trains afresh with no report; [`Trainer::train`](geo_core::Trainer::train) can do more.
    ///
    /// # Errors
    /// If there is nothing to learn from, a setting is out of range, or training fails.
    #[cfg(feature = "torch")]
    pub fn train(corpus: &Corpus, config: &TrainConfig) -> Result<Self> {
        geo_core::Trainer::train(config, corpus, None, geo_core::Run::default())
    }

    /// The network that training on `corpus` would start from. It is as fast as a trained one.
    ///
    /// # Errors
    /// If the corpus has no entities, the architecture is impossible, or BERT cannot be had.
    pub fn untrained(corpus: &Corpus, config: &TrainConfig) -> Result<Self> {
        let material = Material::new(corpus, None, Stopping { hold_out: false, ..config.stopping }, 0);
        Self::new(Stored::untrained(&material, config)?).ok_or(geo_core::Error::Diverged)
    }

    /// Reads what [`Model::save`](geo_core::Model::save) wrote.
    ///
    /// # Errors
    /// If the file is missing, damaged or of another kind.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::read(path, std::fs::File::open(path).map_err(geo_core::Error::reading(path))?)
    }

    /// The same from `file`, which messages call `path`.
    ///
    /// # Errors
    /// As [`Network::load`].
    pub fn read(path: &Path, file: impl std::io::Read) -> Result<Self> {
        Self::new(Self::FORMAT.read(path, file)?)
            .ok_or_else(|| Self::FORMAT.damaged(path, "its weights do not fit its layers"))
    }

    /// The same network with its matrices rounded to 8 bits, which saves in a quarter of the room.
    ///
    /// # Errors
    /// If a weight is too large to round.
    pub fn to_int8(&self) -> Result<Self> {
        let mut stored = Stored::clone(&self.stored);
        for (name, shape) in
            self.stored.shapes().into_iter().flatten().filter(|(name, _)| name != TRANSITIONS)
        {
            if let [_, columns] = shape[..] {
                stored.rounded.insert(name.clone(), Rounded::new(&stored.weights[&name], columns));
            }
        }
        Self::new(stored).ok_or(geo_core::Error::Diverged)
    }

    fn to_store(&self) -> Cow<'_, Stored> {
        let mut stored = Cow::Borrowed(&*self.stored);
        self.stored.rounded.keys().for_each(|name| _ = stored.to_mut().weights.remove(name));
        stored
    }

    /// A BERT that was fine-tuned for token classification with `transformers`, from a folder or
    /// by its name on the Hugging Face hub. A word takes the tag of its first piece.
    ///
    /// # Errors
    /// If it cannot be had, or is not such a model.
    pub fn pretrained(name: impl AsRef<Path>) -> Result<Self> {
        let checkpoint = Checkpoint::open(name.as_ref())?;
        Self::new(checkpoint.classifier()?)
            .ok_or_else(|| checkpoint.unfit("its weights do not fit its configuration"))
    }

    /// The same network, tagging in single precision throughout, at about half the speed.
    pub fn in_floats(&self) -> Self {
        let Stored { layers, inputs, weights, .. } = &*self.stored;
        Self {
            backend: Backend::Native(Native::new(layers, inputs, weights, Precision::Floats).into()),
            ..self.clone()
        }
    }

    /// The same network, tagging with libtorch's own layers on `device`.
    ///
    /// # Errors
    /// If there is no such device.
    #[cfg(feature = "torch")]
    pub fn on_libtorch(&self, device: crate::Device) -> Result<Self> {
        let engine = crate::torch::Engine::for_tagging(&self.stored, device)?;
        Ok(Self { backend: Backend::Torch(Arc::new(engine.into())), ..self.clone() })
    }

    /// The settings that it was trained with.
    pub fn config(&self) -> TrainConfig {
        TrainConfig { lexicon: self.stored.inputs.lexicon.clone(), ..self.stored.config.clone() }
    }

    /// `None` unless every weight is there, finite and of its layer's size.
    pub(crate) fn new(mut stored: Stored) -> Option<Self> {
        stored.weights.extend(stored.rounded.iter().map(|(name, matrix)| (name.clone(), matrix.expanded())));
        for (name, shape) in stored.shapes()? {
            let Floats(values) = stored.weights.get(&name)?;
            if values.len() != shape.iter().product::<usize>()
                || !values.iter().all(|value| value.is_finite())
            {
                return None;
            }
        }
        let decoder = stored.decoder(&stored.weights[TRANSITIONS].0)?;
        let backend = Backend::Native(
            Native::new(&stored.layers, &stored.inputs, &stored.weights, Precision::Bytes).into(),
        );
        Some(Self { stored: stored.into(), backend, decoder })
    }
}

impl Emitter for Network {
    fn emissions(&self, sentences: &[&Sentence]) -> Result<Array2<f32>> {
        let batch = self.stored.batch(sentences);
        match &self.backend {
            Backend::Native(native) => Ok(native.output(&batch)),
            #[cfg(feature = "torch")]
            Backend::Torch(engine) => {
                engine.lock().unwrap_or_else(std::sync::PoisonError::into_inner).emissions(&batch)
            }
        }
    }

    fn is_shared(&self) -> bool {
        matches!(self.backend, Backend::Native(_))
    }
}

geo_crf::impl_model!(Network);
