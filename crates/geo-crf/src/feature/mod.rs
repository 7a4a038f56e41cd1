//! The feature CRF: emissions are sums of weights, one for each attribute of a token and tag.

mod attributes;
mod train;

use std::ops::Range;
use std::path::Path;

use foldhash::HashMap;
use geo_core::{
    Annotation, Corpus, Document, Floats, Format, Marginals, Model, Result, Segmenter, Sentence, TagSet,
    Tagger, Trainer,
};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use self::attributes::for_each_attribute;
pub use self::train::TrainConfig;
use crate::{Decoder, Emitter};

/// All that a model file holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stored {
    config: TrainConfig,
    segmenter: Segmenter,
    tag_set: TagSet,
    transitions: Floats,
    /// Each attribute's hash, and how many of the following tags and weights are its own.
    attributes: Vec<(u64, u16)>,
    tags: Vec<u16>,
    weights: Floats,
}

/// A tagger that weighs the tokens around each one, their shapes, and a word's affixes.
#[derive(Clone, Debug)]
pub struct Crf {
    stored: Stored,
    rows: HashMap<u64, Range<u32>>,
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
        config.train(corpus, None, &mut |_| {})
    }

    /// Reads what [`Model::save`] wrote.
    ///
    /// # Errors
    /// If the file is missing, damaged or of another kind.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(Self::FORMAT.load(path)?)
            .ok_or_else(|| Self::FORMAT.damaged(path, "its weights do not fit its tags"))
    }

    fn new(stored: Stored) -> Option<Self> {
        let decoder = Decoder::new(stored.segmenter.clone(), stored.tag_set.clone(), &stored.transitions.0)?;
        let mut end = 0u32;
        let rows = stored.attributes.iter().map(|&(hash, count)| {
            let start = end;
            end = end.saturating_add(count.into());
            (hash, start..end)
        });
        let rows = rows.collect();
        let sound = [stored.tags.len(), stored.weights.0.len()] == [end as usize; 2]
            && stored.tags.iter().all(|&tag| usize::from(tag) < stored.tag_set.size());
        sound.then_some(Self { stored, rows, decoder })
    }
}

/// Adds one attribute's weights to a token's emissions.
fn add_weights(emission: &mut [f32], tags: &[u16], weights: &[f32]) {
    if tags.len() == emission.len() {
        emission.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight);
    } else {
        tags.iter().zip(weights).for_each(|(&tag, weight)| emission[usize::from(tag)] += weight);
    }
}

impl Emitter for Crf {
    fn emissions(&self, sentences: &[&Sentence]) -> Result<Array2<f32>> {
        let Stored { tag_set, tags, weights, .. } = &self.stored;
        let size = tag_set.size();
        let mut scores = Vec::new();
        for sentence in sentences {
            let start = scores.len();
            scores.resize(start + sentence.tokens.len() * size, 0.0);
            for_each_attribute(sentence, |token, hash| {
                if let Some(row) = self.rows.get(&hash) {
                    let row = row.start as usize..row.end as usize;
                    add_weights(
                        &mut scores[start + token * size..][..size],
                        &tags[row.clone()],
                        &weights.0[row],
                    );
                }
            });
        }
        Ok(Array2::from_shape_vec((scores.len() / size, size), scores).expect("whole rows"))
    }
}

impl Tagger for Crf {
    fn find(&self, document: &Document) -> Result<Vec<Annotation>> {
        Ok(self.find_all(std::slice::from_ref(document))?.remove(0))
    }

    fn find_all(&self, documents: &[Document]) -> Result<Vec<Vec<Annotation>>> {
        self.decoder.find_all(self, documents)
    }
}

impl Model for Crf {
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
