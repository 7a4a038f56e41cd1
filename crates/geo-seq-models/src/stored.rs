//! What a model file holds, and how it is put together before training.

use std::collections::BTreeMap;

use geo_core::{
    Document, Error, Floats, Material, Result, Segmenter, Sentence, TagSet, Tokenizer, is_unspaced,
    labelled_sentences,
};
use geo_crf::{Chain, Decoder};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::batch::Batch;
use crate::bert::Checkpoint;
use crate::inputs::{Cutter, Field, Inputs, Vocabulary, pretrained_table};
use crate::layers::{Layer, Layers, OUTPUT, Shapes, TRANSITIONS, Weights};
use crate::rounded::Rounded;
use crate::{Input, Source, TrainConfig, Unit};

/// The length of a letter's vector.
const LETTER_SIZE: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stored {
    pub config: TrainConfig,
    pub inputs: Inputs,
    pub tag_set: TagSet,
    pub layers: Layers,
    pub weights: Weights,
    /// The weights that its file holds as bytes instead.
    #[serde(default)]
    pub rounded: BTreeMap<String, Rounded>,
}

impl Stored {
    /// A network with its pretrained weights, and random ones for the rest.
    pub fn untrained(material: &Material, config: &TrainConfig) -> Result<Self> {
        let cutter = match config.architecture.unit {
            Unit::AsCorpus => Cutter::AsCorpus(Segmenter::learn(&material.learnt)),
            Unit::Word => Cutter::Words(config.lexicon.clone()),
        };
        let mut stored = Self {
            config: config.clone(),
            inputs: Inputs::new(cutter, config.lexicon.clone()),
            tag_set: TagSet::new(config.scheme, material.labels())?,
            layers: Layers::default(),
            weights: Weights::new(),
            rounded: BTreeMap::new(),
        };
        let inputs = stored.add_inputs(&material.documents().collect::<Vec<_>>())?;
        stored.add_encoder(inputs);
        stored.grown(material, config)
    }

    /// The same network, with random weights for the words and types of `material` that it lacks.
    pub fn grown(mut self, material: &Material, config: &TrainConfig) -> Result<Self> {
        let architecture = self.config.architecture;
        self.config =
            TrainConfig { architecture, raw_text: Default::default(), vectors: None, ..config.clone() };
        // The inputs hold it.
        self.config.lexicon = Default::default();
        self.tag_set = self.tag_set.extended(material.labels())?;
        self.rounded.clear();
        self.layers.resize_output(self.tag_set.size());
        self.inputs.count_words(material.documents().chain(config.raw_text.iter()));
        let cutter = self.inputs.cutter.clone();
        let sentences = material.documents().flat_map(|document| labelled_sentences(document, &cutter));
        self.inputs.learn(sentences.map(|labelled| labelled.sentence), config.min_count);
        let requirement =
            "made of some inputs, sizes above 0, branches of equal width and dropout rates below 1";
        let shapes = self.shapes().ok_or(Error::BadSetting { name: "architecture", requirement })?;
        let mut random = ChaCha8Rng::seed_from_u64(config.seed);
        for (name, shape) in shapes {
            let (size, is_table) = (shape.iter().product(), name.starts_with("table"));
            let Floats(values) = self.weights.entry(name.clone()).or_default();
            if name == TRANSITIONS {
                Chain::extend_transitions(&std::mem::replace(values, vec![0.0; size]), values);
            }
            let bound = match shape[..] {
                [_, _] if is_table => 1.0,
                [_, inputs] => (inputs as f32).sqrt().recip(),
                _ => 0.0,
            };
            values.resize_with(size, || random.random_range(-bound..=bound));
        }
        Ok(self)
    }

    /// Returns the layers that the encoder reads.
    fn add_inputs(&mut self, corpus: &[&Document]) -> Result<Vec<usize>> {
        let (config, mut ends) = (self.config.clone(), Vec::new());
        let sentences: Vec<_> =
            corpus.iter().flat_map(|document| self.inputs.cutter.sentences(document)).collect();
        let share_of = |test: fn(&str) -> bool| {
            let surfaces = || sentences.iter().flat_map(Sentence::surfaces);
            surfaces().filter(|surface| test(surface)).count() as f64 / surfaces().count() as f64
        };
        if config.architecture.has_bert() {
            let chinese = share_of(|surface| surface.contains(is_unspaced)) > 0.25;
            let usual = if chinese { "google-bert/bert-base-chinese" } else { "google-bert/bert-base-cased" };
            let checkpoint = Checkpoint::open(config.bert.model.as_deref().unwrap_or(usual.as_ref()))?;
            (self.layers, self.weights) = checkpoint.encoder(&mut self.inputs)?;
            ends.push(self.layers.0.len() - 1);
        }
        if let Some(vectors) = &config.vectors {
            let mut words = sentences.iter().flat_map(|sentence| config.lexicon.matches(sentence));
            Error::require(
                words.any(|word| vectors.row(word.text).is_some()),
                "vectors",
                "of words or characters that the corpus has",
            )?;
        }
        let has_text = !config.raw_text.is_empty() || config.vectors.is_some();
        let pretrain = |input: &Input| match *input {
            Input::Optional(..) if !has_text => Ok(None),
            Input::Pretrained(source, size, algorithm) | Input::Optional(source, size, algorithm) => {
                pretrained_table(&self.inputs, (source, size, algorithm), corpus, &config)
            }
            _ => Ok(None),
        };
        let tables: Vec<_> = config.architecture.inputs.par_iter().map(pretrain).collect::<Result<_>>()?;
        for (input, table) in config.architecture.inputs.iter().zip(tables) {
            match (*input, table) {
                (Input::Pretrained(source, ..) | Input::Optional(source, ..), Some((vocabulary, rows))) => {
                    let layer = self.add_table(Field { source, vocabulary, pretrained: true }, rows.ncols());
                    self.weights.insert(
                        format!("{}.weight", self.layers.0[layer].0),
                        Floats(rows.into_iter().collect()),
                    );
                    ends.push(layer);
                }
                (Input::Learnt(source, size) | Input::Pretrained(source, size, _), _) => {
                    ends.push(self.add_learnt_table(source, size));
                }
                (Input::Spelling(size), _) if share_of(|surface| surface.chars().nth(1).is_some()) > 0.25 => {
                    let input = self.add_learnt_table(Source::Letters, LETTER_SIZE);
                    let input = self.layers.add(&format!("spelling{input}"), Layer::Linear { input, size });
                    ends.push(self.layers.add("pool", Layer::Pool { input }));
                }
                _ => {}
            }
        }
        Ok(ends)
    }

    fn add_learnt_table(&mut self, source: Source, size: usize) -> usize {
        self.add_table(Field { source, vocabulary: Vocabulary::default(), pretrained: false }, size)
    }

    fn add_table(&mut self, index: Field, size: usize) -> usize {
        let field = self.inputs.fields.len();
        self.inputs.fields.push(index);
        self.layers.add(&format!("table{field}"), Layer::Embedding { field, size })
    }

    fn add_encoder(&mut self, inputs: Vec<usize>) {
        let (architecture, layers) = (&self.config.architecture, &mut self.layers);
        let input =
            if let [only] = inputs[..] { only } else { layers.add("inputs", Layer::Concatenate { inputs }) };
        let mut encoded =
            layers.add("inputs.dropout", Layer::Dropout { input, rate: architecture.input_dropout });
        let mut branches = Vec::new();
        for (branch, &depth) in architecture.depths.iter().enumerate() {
            branches.push((0..depth).fold(encoded, |input, level| {
                let layer = Layer::Recurrent { input, cell: architecture.cell, size: architecture.hidden };
                layers.add(&format!("branch{branch}.level{level}"), layer)
            }));
        }
        if let Some(mut input) = branches.first().copied() {
            if branches.len() > 1 {
                let attended = layers.add("attention", Layer::Product { inputs: branches });
                input = layers.add("residual", Layer::Sum { inputs: vec![input, attended] });
            }
            encoded = layers.add("encoder.dropout", Layer::Dropout { input, rate: architecture.dropout });
        }
        layers.add(OUTPUT, Layer::Linear { input: encoded, size: self.tag_set.size() });
    }

    pub fn shapes(&self) -> Option<Shapes> {
        self.layers.shapes(&self.inputs, self.tag_set.size())
    }

    /// `None` if `transitions` do not fit the tags.
    pub fn decoder(&self, transitions: &[f32]) -> Option<Decoder> {
        let decoder = Decoder::new(self.inputs.cutter.clone(), self.tag_set.clone(), transitions)?;
        Some(decoder.with_min_confidence(self.config.min_confidence))
    }

    pub fn batch(&self, sentences: &[&Sentence]) -> Batch {
        let encoded: Vec<_> = sentences.iter().map(|sentence| self.inputs.encode(sentence)).collect();
        Batch::new(&encoded, &self.inputs.fields)
    }
}
