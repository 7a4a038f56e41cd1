use std::path::Path;

use geo_core::{
    Annotation, Corpus, Document, Error, Floats, Format, Marginals, Model, Result, Segmenter, Sentence,
    TagSet, Tagger, Tokenizer,
};
use geo_crf::{Decoder, Emitter};
use ndarray::Array2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::TrainConfig;
use crate::batch::Batch;
use crate::layers::{Layers, TRANSITIONS, Weights};
use crate::native::Native;
use crate::vocabulary::Vocabulary;

/// All that a model file holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stored {
    pub config: TrainConfig,
    pub segmenter: Segmenter,
    pub tag_set: TagSet,
    pub vocabulary: Vocabulary,
    pub layers: Layers,
    pub weights: Weights,
}

impl Stored {
    /// A network for `corpus` with random weights.
    pub fn random(corpus: &Corpus, config: &TrainConfig) -> Result<Self> {
        let (segmenter, tag_set) = (Segmenter::learn(corpus), TagSet::new(config.scheme, corpus.labels())?);
        let sentences: Vec<_> = corpus.iter().flat_map(|document| segmenter.sentences(document)).collect();
        let vocabulary = Vocabulary::of(sentences.iter().flat_map(Sentence::surfaces));
        let layers = config.architecture.layers(vocabulary.size(), tag_set.size());
        let requirement = "made of sizes above 0, branches of equal width and dropout rates below 1";
        let shapes = layers.shapes(vocabulary.size(), tag_set.size());
        let shapes = shapes.ok_or(Error::BadSetting { name: "architecture", requirement })?;

        let mut random = ChaCha8Rng::seed_from_u64(config.seed);
        let weights = shapes.into_iter().map(|(name, shape)| {
            let bound = match shape[..] {
                [_, _] if name == TRANSITIONS => 0.0,
                [_, _] if name == "embedding.weight" => 1.0,
                [_, inputs] => (inputs as f32).sqrt().recip(),
                _ => 0.0,
            };
            (name, Floats((0..shape.iter().product()).map(|_| random.random_range(-bound..=bound)).collect()))
        });
        Ok(Self {
            config: config.clone(),
            weights: weights.collect(),
            segmenter,
            tag_set,
            vocabulary,
            layers,
        })
    }

    pub fn shapes(&self) -> Option<Vec<(String, Vec<usize>)>> {
        self.layers.shapes(self.vocabulary.size(), self.tag_set.size())
    }

    pub fn batch(&self, sentences: &[&Sentence]) -> Batch {
        Batch::new(&sentences.iter().map(|sentence| self.vocabulary.encode(sentence)).collect::<Vec<_>>())
    }
}

/// A neural tagger on the native backend.
#[derive(Clone, Debug)]
pub struct Network {
    pub(crate) stored: Stored,
    native: Native,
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

    /// Trains with no dev corpus and no report; [`Trainer::train`](geo_core::Trainer::train) takes both.
    ///
    /// # Errors
    /// If there is nothing to learn from, a setting is out of range, or training fails.
    #[cfg(feature = "torch")]
    pub fn train(corpus: &Corpus, config: &TrainConfig) -> Result<Self> {
        geo_core::Trainer::train(config, corpus, None, &mut |_| {})
    }

    /// The network that training on `corpus` would start from. It is as fast as a trained one.
    ///
    /// # Errors
    /// If the corpus has no entities, or the architecture is impossible.
    pub fn untrained(corpus: &Corpus, config: &TrainConfig) -> Result<Self> {
        Ok(Self::new(Stored::random(corpus, config)?).expect("weights made to fit"))
    }

    /// Reads what [`Model::save`] wrote.
    ///
    /// # Errors
    /// If the file is missing, damaged or of another kind.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(Self::FORMAT.load(path)?)
            .ok_or_else(|| Self::FORMAT.damaged(path, "its weights do not fit its layers"))
    }

    /// `None` unless every weight is there, finite and of its layer's size.
    pub(crate) fn new(stored: Stored) -> Option<Self> {
        for (name, shape) in stored.shapes()? {
            let Floats(values) = stored.weights.get(&name)?;
            if values.len() != shape.iter().product::<usize>()
                || !values.iter().all(|value| value.is_finite())
            {
                return None;
            }
        }
        let decoder =
            Decoder::new(stored.segmenter.clone(), stored.tag_set.clone(), &stored.weights[TRANSITIONS].0)?;
        Some(Self { native: Native::new(&stored.layers, &stored.weights), stored, decoder })
    }
}

impl Emitter for Network {
    fn emissions(&self, sentences: &[&Sentence]) -> Result<Array2<f32>> {
        Ok(self.native.emissions(&self.stored.batch(sentences)))
    }
}

impl Tagger for Network {
    fn find(&self, document: &Document) -> Result<Vec<Annotation>> {
        Ok(self.find_all(std::slice::from_ref(document))?.remove(0))
    }

    fn find_all(&self, documents: &[Document]) -> Result<Vec<Vec<Annotation>>> {
        self.decoder.find_all(self, documents)
    }
}

impl Model for Network {
    fn tag_set(&self) -> &TagSet {
        self.decoder.tag_set()
    }

    fn marginals(&self, document: &Document) -> Result<Marginals> {
        self.decoder.marginals(self, document)
    }

    fn save(&self, path: &Path) -> Result<()> {
        Self::FORMAT.save(path, &self.stored)
    }
}
