//! The feature CRF: emissions are sums of weights, one for each attribute of a token and tag.

mod attributes;
mod config;
mod problem;
mod train;

use std::path::Path;
use std::sync::Arc;

use geo_core::{Corpus, Error, Floats, Format, Result, Run, Segmenter, Sentence, TagSet, Trainer};
use geo_simd::{Isa, SparseRows};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

pub use self::attributes::Features;
use self::attributes::for_each_attribute;
pub use self::config::TrainConfig;
use crate::{Decoder, Emitter};

/// All that a model file holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stored {
    config: TrainConfig,
    /// The name of the caller's features.
    features: Option<String>,
    segmenter: Segmenter,
    tag_set: TagSet,
    transitions: Floats,
    /// Each attribute's hash, and how many of the following tags and weights are its own.
    attributes: Vec<(u64, u16)>,
    tags: Vec<u16>,
    weights: Floats,
}

/// A tagger that weighs the tokens and words around each token, their shapes and their affixes.
#[derive(Clone, Debug)]
pub struct Crf {
    stored: Stored,
    rows: SparseRows,
    decoder: Decoder,
}

impl Crf {
    /// Its kind of file.
    pub const FORMAT: Format = Format {
        magic: b"geokg crf\0\0\0",
        version: 1,
        kind: "model",
        remedy: "make a model with `geokg train`",
    };

    /// Trains with no dev corpus and no report; [`Trainer::train`] takes both.
    ///
    /// # Errors
    /// As [`Trainer::train`].
    pub fn train(corpus: &Corpus, config: &TrainConfig) -> Result<Self> {
        config.train(corpus, None, Run::default())
    }

    /// Reads what [`Model::save`](geo_core::Model::save) wrote.
    ///
    /// # Errors
    /// If the file is missing, damaged or of another kind.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, None)
    }

    /// Reads a model that was trained with `features`.
    ///
    /// # Errors
    /// As [`Crf::load`], or if the model needs other features.
    pub fn load_with(path: impl AsRef<Path>, features: Option<Arc<dyn Features>>) -> Result<Self> {
        let path = path.as_ref();
        let mut stored: Stored = Self::FORMAT.load(path)?;
        if let Some(name) = stored.features.clone() {
            let features = features.filter(|features| features.name() == name);
            stored.config.features = Some(features.ok_or(Error::NeedsFeatures { name })?);
        }
        Self::new(stored).ok_or_else(|| Self::FORMAT.damaged(path, "its weights do not fit its tags"))
    }

    /// The settings that it was trained with.
    pub fn config(&self) -> &TrainConfig {
        &self.stored.config
    }

    fn to_store(&self) -> &Stored {
        &self.stored
    }

    fn new(stored: Stored) -> Option<Self> {
        let decoder = Decoder::new(stored.segmenter.clone(), stored.tag_set.clone(), &stored.transitions.0)?;
        let decoder = decoder.with_min_confidence(stored.config.min_confidence);
        let total: usize = stored.attributes.iter().map(|&(_, count)| usize::from(count)).sum();
        let sound = [stored.tags.len(), stored.weights.0.len()] == [total; 2]
            && stored.tags.iter().all(|&tag| usize::from(tag) < stored.tag_set.size());
        let rows = sound.then(|| SparseRows::new(stored.tag_set.size(), stored.rows()))?;
        Some(Self { stored, rows, decoder })
    }
}

impl Stored {
    /// Each attribute's hash, its tags, and its weight for each.
    fn rows(&self) -> impl ExactSizeIterator<Item = (u64, &[u16], &[f32])> {
        let mut end = 0;
        self.attributes.iter().map(move |&(hash, count)| {
            let row = end..end + usize::from(count);
            end = row.end;
            (hash, &self.tags[row.clone()], &self.weights.0[row])
        })
    }
}

impl Emitter for Crf {
    fn emissions(&self, sentences: &[&Sentence]) -> Result<Array2<f32>> {
        let size = self.stored.tag_set.size();
        let length: usize = sentences.iter().map(|sentence| sentence.tokens.len()).sum();
        let (mut scores, mut features) = (Vec::with_capacity(length * size), Vec::new());
        for sentence in sentences {
            features.clear();
            for_each_attribute(self.config(), sentence, |token, hash| features.push((token as u32, hash)));
            self.rows.sum(Isa::best(), &features, sentence.tokens.len(), &mut scores);
        }
        Ok(Array2::from_shape_vec((scores.len() / size, size), scores).expect("whole rows"))
    }
}

crate::impl_model!(Crf);
