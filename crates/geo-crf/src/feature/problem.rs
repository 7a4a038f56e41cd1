//! A corpus as numbers, and the way from weights back to a model.

use std::ops::Range;

use foldhash::HashMap;
use geo_core::{Error, Floats, Material, Result, Scheme, Segmenter, TagSet, Target, labelled_sentences};

use super::{Crf, Stored, TrainConfig, for_each_attribute};
use crate::Chain;

const MOST_TYPES_FOR_BIOES: usize = 12;
const LEAST_WEIGHT: f32 = 0.03;

pub(super) struct Example {
    pub held_out: bool,
    pub targets: Vec<Target>,
    /// Each token's index, with the weights of one of its attributes.
    pub attributes: Vec<(u32, Range<u32>)>,
}

#[derive(Default)]
struct Sightings {
    hash: u64,
    count: usize,
    tags: Vec<u16>,
}

/// The parameters are the attributes' weights, then the transitions.
pub(super) struct Problem<'a> {
    config: &'a TrainConfig,
    segmenter: Segmenter,
    pub tag_set: TagSet,
    pub examples: Vec<Example>,
    /// Each attribute's hash and weights.
    rows: Vec<(u64, Range<u32>)>,
    /// The tag of each weight.
    pub tags: Vec<u16>,
}

impl<'a> Problem<'a> {
    /// With the parameters to start from: those of `base`, or zeros.
    pub fn new(material: &Material, config: &'a TrainConfig, base: Option<&Crf>) -> Result<(Self, Vec<f32>)> {
        let (segmenter, tag_set) = match base {
            Some(Crf { stored, .. }) => {
                (stored.segmenter.clone(), stored.tag_set.extended(material.labels())?)
            }
            None => {
                let usual =
                    if material.labels().len() <= MOST_TYPES_FOR_BIOES { Scheme::Bioes } else { Scheme::Bio };
                (
                    Segmenter::learn(&material.learnt),
                    TagSet::new(config.scheme.unwrap_or(usual), material.labels())?,
                )
            }
        };
        let mut problem =
            Self { config, segmenter, tag_set, examples: Vec::new(), rows: Vec::new(), tags: Vec::new() };
        let seen = problem.read(material, base);
        let start = problem.lay_out(seen, base);
        Ok((problem, start))
    }

    pub fn tokens(&self) -> usize {
        self.examples.iter().map(|example| example.targets.len()).sum()
    }

    /// An attribute's number stands in for its weights until they are laid out.
    fn read(&mut self, material: &Material, base: Option<&Crf>) -> Vec<Sightings> {
        let inherited = base.iter().flat_map(|base| &base.stored.attributes);
        let mut seen: Vec<_> = inherited.map(|&(hash, _)| Sightings { hash, ..Default::default() }).collect();
        let mut numbers: HashMap<u64, u32> = seen.iter().map(|sightings| sightings.hash).zip(0..).collect();
        for (index, document) in material.documents().enumerate() {
            for labelled in labelled_sentences(document, &self.segmenter) {
                let (targets, mut attributes) = (self.tag_set.encode(&labelled), Vec::new());
                for_each_attribute(self.config, &labelled.sentence, |token, hash| {
                    let number = *numbers.entry(hash).or_insert_with(|| {
                        seen.push(Sightings { hash, ..Default::default() });
                        seen.len() as u32 - 1
                    });
                    let sightings = &mut seen[number as usize];
                    sightings.count += 1;
                    for tag in targets[token].chances().map(|(tag, _)| tag as u16) {
                        sightings.tags.extend(Some(tag).filter(|tag| !sightings.tags.contains(tag)));
                    }
                    attributes.push((token as u32, number..number));
                });

                self.examples.push(Example { held_out: index >= material.learnt.len(), targets, attributes });
            }
        }
        seen
    }

    fn lay_out(&mut self, seen: Vec<Sightings>, base: Option<&Crf>) -> Vec<f32> {
        // Its attributes come first, in its own order.
        let (mut start, mut inherited) = (Vec::new(), base.into_iter().flat_map(|base| base.stored.rows()));
        for Sightings { hash, count, mut tags } in seen {
            let (_, old_tags, old_weights) = inherited.next().unwrap_or_default();
            tags.extend(old_tags);
            tags.extend((0..self.tag_set.size() as u16).filter(|_| count >= self.config.frequent));
            tags.sort_unstable();
            tags.dedup();
            let old = |tag| {
                old_tags
                    .iter()
                    .position(|old| old == tag)
                    .map_or(0.0, |index| old_weights[index] / self.shrinkage())
            };
            start.extend(tags.iter().map(old));
            self.rows.push((hash, self.tags.len() as u32..start.len() as u32));
            self.tags.extend(tags);
        }
        start.resize(self.tags.len() + (self.tag_set.size() + 1).pow(2), 0.0);
        if let Some(base) = base {
            Chain::extend_transitions(&base.stored.transitions.0, &mut start[self.tags.len()..]);
        }
        for (_, row) in self.examples.iter_mut().flat_map(|example| &mut example.attributes) {
            *row = self.rows[row.start as usize].1.clone();
        }
        start
    }

    /// What makes up for tagging with all attributes after training with some. Making up for all of
    /// the dropout would cost recall.
    fn shrinkage(&self) -> f32 {
        1.0 - 0.7 * self.config.dropout
    }

    /// The model at these parameters, without the weights that are too small to matter.
    pub fn model(&self, Floats(all): &Floats) -> Result<Crf> {
        if !all.iter().all(|value| value.is_finite()) {
            return Err(Error::Diverged);
        }

        let (mut attributes, mut tags, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for (hash, row) in &self.rows {
            let start = tags.len();
            for index in widen(row).filter(|&index| all[index].abs() >= LEAST_WEIGHT) {
                tags.push(self.tags[index]);
                weights.push(all[index] * self.shrinkage());
            }
            if tags.len() > start {
                attributes.push((*hash, (tags.len() - start) as u16));
            }
        }
        let model = Crf::new(Stored {
            config: self.config.clone(),
            features: self.config.features.as_ref().map(|features| features.name().to_owned()),
            segmenter: self.segmenter.clone(),
            tag_set: self.tag_set.clone(),
            transitions: Floats(all[self.tags.len()..].to_vec()),
            attributes,
            tags,
            weights: Floats(weights),
        });
        model.ok_or(Error::Diverged)
    }
}

pub(super) fn widen(row: &Range<u32>) -> Range<usize> {
    row.start as usize..row.end as usize
}
