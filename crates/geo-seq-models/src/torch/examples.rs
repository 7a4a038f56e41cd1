//! A corpus as numbers, dealt into batches.

use std::collections::BTreeMap;
use std::ops::Range;

use geo_core::{Chunk, LabelledSentence, Material, Sentence, Span, Target, labelled_sentences};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::Source;
use crate::inputs::Encoded;
use crate::stored::Stored;

/// A longer sentence is cut at its next pause, since one long sentence holds up its whole batch.
const SOFT_LENGTH: usize = 150;
/// With no pause, it is cut here, outside any entity.
const HARD_LENGTH: usize = 400;

#[derive(Clone)]
pub(super) struct Example {
    pub encoded: Encoded,
    pub targets: Vec<Target>,
}

pub(super) struct Examples<'a> {
    stored: &'a Stored,
    /// The held-out ones come last.
    all: Vec<(LabelledSentence<'a>, Example)>,
    learnt: usize,
    /// For each field, the chance that each of its keys is hidden.
    hiding: Vec<Vec<f64>>,
    /// For each type, the tokens of each mention outside the held-out sentences.
    names: BTreeMap<&'a str, Vec<Sentence<'a>>>,
}

impl<'a> Examples<'a> {
    pub fn new(material: &'a Material, stored: &'a Stored) -> Self {
        let [mut all, held_out] = [&*material.learnt, &material.held_out].map(|corpus| {
            let sentences = corpus
                .par_iter()
                .flat_map_iter(|document| labelled_sentences(document, &stored.inputs.cutter));
            sentences
                .flat_map_iter(pieces)
                .map(|labelled| (labelled.clone(), example(stored, &labelled)))
                .collect::<Vec<_>>()
        });
        let (learnt, mut names) = (all.len(), BTreeMap::<_, Vec<_>>::new());
        for (LabelledSentence { sentence, chunks, .. }, _) in &all {
            for Chunk { token_range, label } in chunks {
                let tokens = sentence.tokens[token_range.clone()].to_vec();
                names.entry(*label).or_default().push(Sentence { text: sentence.text, tokens });
            }
        }
        all.extend(held_out);
        let hiding = stored.inputs.fields.iter().enumerate().map(|(index, field)| {
            let mut counts = vec![0.0; if field.pretrained { 0 } else { field.vocabulary.size() }];
            for (_, example) in all.iter().filter(|_| !field.pretrained) {
                example.encoded.fields[index].iter().for_each(|entry| counts[entry.id as usize] += 1.0);
            }
            let strength = if field.source == Source::Tokens {
                stored.config.token_dropout
            } else {
                stored.config.word_dropout
            };
            counts.into_iter().map(|count: f64| strength / (strength + count.max(1.0))).collect()
        });
        Self { stored, hiding: hiding.collect(), all, learnt, names }
    }

    /// One pass, in batches of random sentences; with the held-out ones if `closing`.
    pub fn deal(&self, closing: bool, random: &mut ChaCha8Rng) -> Vec<Vec<usize>> {
        let mut order: Vec<usize> = (0..if closing { self.all.len() } else { self.learnt }).collect();
        order.shuffle(random);
        let config = &self.stored.config;
        // A tiny corpus still needs enough steps.
        let usual = (self.all.len() / 16).clamp(1, if config.architecture.has_bert() { 8 } else { 16 });
        order.chunks(config.batch_size.unwrap_or(usual)).map(<[_]>::to_vec).collect()
    }

    /// An example with some of its names swapped, and some of its rare keys hidden.
    pub fn draw(&self, index: usize, random: &mut ChaCha8Rng) -> Example {
        let (labelled, plain) = &self.all[index];
        let mut example = self.swapped(labelled, random).unwrap_or_else(|| plain.clone());
        for (entries, hiding) in
            example.encoded.fields.iter_mut().zip(&self.hiding).filter(|(_, hiding)| !hiding.is_empty())
        {
            // The entries of one word follow each other, and are hidden together.
            for same in entries.chunk_by_mut(|a, b| a.id == b.id) {
                if random.random_bool(hiding[same[0].id as usize]) {
                    same.iter_mut().for_each(|entry| entry.id = entry.unknown);
                }
            }
        }
        example
    }

    /// Mention replacement (Dai and Adel, 2020), or `None` if no name is drawn.
    fn swapped(&self, labelled: &LabelledSentence, random: &mut ChaCha8Rng) -> Option<Example> {
        // A swap would lose a teacher's doubts.
        if labelled.chances.iter().flatten().any(|(.., chance)| (0.1..0.9).contains(chance)) {
            return None;
        }
        let chance = self.stored.config.name_swaps;
        let mut draw = |chunk: &Chunk<&str>| {
            self.names.get(chunk.label).filter(|_| random.random_bool(chance))?.choose(random)
        };
        let others: Vec<_> = labelled.chunks.iter().map(&mut draw).collect();
        others.iter().flatten().next()?;

        let old = &labelled.sentence;
        let (mut text, mut tokens, mut unknown, mut chunks) =
            (String::new(), Vec::new(), Vec::new(), Vec::new());
        let mut append = |from: &Sentence, range: Range<usize>, spaced: bool| {
            for index in range.clone() {
                text.extend(
                    (if index == range.start { spaced } else { is_spaced(from, index) }).then_some(' '),
                );
                text.push_str(&from.text[from.tokens[index]]);
                tokens.push(Span::new(text.len() - from.tokens[index].len(), text.len()));
            }
            tokens.len() - range.len()..tokens.len()
        };
        let mut reached = 0;
        for (Chunk { token_range: range, label }, other) in labelled.chunks.iter().zip(others) {
            append(old, reached..range.start, is_spaced(old, reached));
            let (from, name) = other.map_or((old, range.clone()), |other| (other, 0..other.tokens.len()));
            let token_range = append(from, name, is_spaced(old, range.start));
            unknown.extend(&labelled.unknown[reached..range.start]);
            unknown.resize(token_range.end, false);
            chunks.push(Chunk { token_range, label: *label });
            reached = range.end;
        }
        append(old, reached..old.tokens.len(), is_spaced(old, reached));
        unknown.extend(&labelled.unknown[reached..]);
        Some(example(
            self.stored,
            &LabelledSentence {
                sentence: Sentence { text: &text, tokens },
                chunks,
                unknown,
                chances: Vec::new(),
            },
        ))
    }
}

fn is_spaced(sentence: &Sentence, index: usize) -> bool {
    index > 0 && sentence.tokens.get(index).is_some_and(|token| token.start > sentence.tokens[index - 1].end)
}

fn example(stored: &Stored, labelled: &LabelledSentence) -> Example {
    Example { encoded: stored.inputs.encode(&labelled.sentence), targets: stored.tag_set.encode(labelled) }
}

fn pieces(whole: LabelledSentence) -> Vec<LabelledSentence> {
    let (mut pieces, mut start, mut chunks) = (Vec::new(), 0, Vec::new());
    let mut later = whole.chunks.iter().peekable();
    for (end, surface) in (1..).zip(whole.sentence.surfaces()) {
        if let Some(Chunk { token_range, label }) = later.next_if(|chunk| chunk.token_range.start < end) {
            chunks.push(Chunk {
                token_range: token_range.start - start..token_range.end - start,
                label: *label,
            });
        }
        let outside = chunks.last().is_none_or(|chunk| start + chunk.token_range.end < end);
        let enough =
            if matches!(surface, "," | "，" | ";" | "；" | "。") { SOFT_LENGTH } else { HARD_LENGTH };
        if end == whole.unknown.len() || (outside && end - start >= enough) {
            let sentence =
                Sentence { text: whole.sentence.text, tokens: whole.sentence.tokens[start..end].to_vec() };
            pieces.push(LabelledSentence {
                sentence,
                chunks: std::mem::take(&mut chunks),
                unknown: whole.unknown[start..end].to_vec(),
                chances: whole.chances.get(start..end).unwrap_or_default().to_vec(),
            });
            start = end;
        }
    }
    pieces
}
