//! Someone else's token classifier as a network whose chain forbids nothing.

use std::collections::BTreeSet;

use geo_core::{Floats, Lexicon, Position, Result, Scheme, Tag, TagSet};

use super::Checkpoint;
use crate::inputs::{Cutter, Inputs};
use crate::layers::{Layer, OUTPUT, TRANSITIONS};
use crate::stored::Stored;
use crate::{Preset, TrainConfig};

/// The score of a tag that the classifier lacks.
const NEVER: f32 = -60.0;

fn parse(name: &str) -> Tag<&str> {
    let prefixed =
        name.split_once(['-', '_']).filter(|(prefix, label)| prefix.len() == 1 && !label.is_empty());
    let prefixed =
        prefixed.and_then(|(prefix, label)| Some((Position::from_prefix(prefix.chars().next()?)?, label)));
    prefixed.or((name != "O").then_some((Position::Inside, name)))
}

impl Checkpoint {
    pub fn classifier(&self) -> Result<Stored> {
        let tags: Vec<_> = self.config.id2label.values().map(|name| parse(name)).collect();
        if !tags.contains(&None) {
            let hint = "a tagger needs a model that was fine-tuned for token classification, with an O tag. \
                To train one from this, use `geokg train --arch bert-bilstm-crf --bert`";
            return Err(self.fault("its configuration names no entity tags", hint));
        }
        let labels: BTreeSet<_> = tags.iter().flatten().map(|&(_, label)| label.to_owned()).collect();
        let closed = tags.iter().flatten().any(|(position, _)| position.closes());
        let tag_set =
            TagSet::new(if closed { Scheme::Bioes } else { Scheme::Iob }, labels.into_iter().collect())?;
        let mut inputs = Inputs::new(Cutter::Bert, Lexicon::default());
        let (mut layers, mut weights) = self.encoder(&mut inputs)?;

        let (size, width) = (tag_set.size(), self.config.hidden_size);
        let shapes = [
            ("classifier.weight".into(), vec![tags.len(), width]),
            ("classifier.bias".into(), vec![tags.len()]),
        ];
        let theirs = self.tensors(&shapes)?;
        let (mut matrix, mut bias) = (vec![0.0; size * width], vec![NEVER; size]);
        for id in 0..size {
            let tag = tag_set.tag(id).map(|(position, label)| (position, tag_set.labels()[label].as_str()));
            if let Some(row) = tags.iter().position(|&theirs| theirs == tag) {
                matrix[id * width..][..width].copy_from_slice(&theirs[0].0[row * width..][..width]);
                bias[id] = theirs[1].0[row];
            }
        }
        layers.add(OUTPUT, Layer::Linear { input: layers.0.len() - 1, size });
        weights.insert(format!("{OUTPUT}.weight"), Floats(matrix));
        weights.insert(format!("{OUTPUT}.bias"), Floats(bias));
        weights.insert(TRANSITIONS.into(), Floats(vec![0.0; (size + 1).pow(2)]));
        let config = TrainConfig { min_confidence: 0.0, ..Preset::Bert.config() };
        Ok(Stored { config, inputs, tag_set, layers, weights, rounded: Default::default() })
    }
}
