//! A corpus as numbers, dealt into batches.

use geo_core::{Corpus, LabelledSentence, TagId, labelled_sentences};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::network::Stored;
use crate::vocabulary::Vocabulary;

/// A longer sentence is cut at its next pause, since one long sentence holds up its whole batch.
const SOFT_LENGTH: usize = 150;
/// With no pause, it is cut here, outside any entity.
const HARD_LENGTH: usize = 400;

pub(super) struct Example {
    ids: Vec<u32>,
    /// What each token would be if it were unknown.
    unknown: Vec<u32>,
    pub targets: Vec<Option<TagId>>,
}

pub(super) struct Examples {
    all: Vec<Example>,
    /// The chance that each token of the vocabulary is hidden.
    hiding: Vec<f64>,
    batch_size: usize,
}

impl Examples {
    pub fn new(corpus: &Corpus, stored: &Stored) -> Self {
        let mut all = Vec::new();
        let mut counts = vec![0.0; stored.vocabulary.size()];
        for labelled in corpus.iter().flat_map(|document| labelled_sentences(document, &stored.segmenter)) {
            let (ids, targets) =
                (stored.vocabulary.encode(&labelled.sentence), stored.tag_set.encode(&labelled));
            let unknown: Vec<u32> = labelled.sentence.surfaces().map(Vocabulary::unknown).collect();
            ids.iter().for_each(|&id| counts[id as usize] += 1.0);
            all.extend(pieces(&labelled, &targets).into_iter().map(|piece| Example {
                ids: ids[piece.clone()].to_vec(),
                unknown: unknown[piece.clone()].to_vec(),
                targets: targets[piece].to_vec(),
            }));
        }
        let strength = stored.config.token_dropout;
        let hiding = counts.into_iter().map(|count: f64| strength / (strength + count.max(1.0))).collect();
        // A tiny corpus still needs enough steps.
        Self { batch_size: stored.config.batch_size.min(all.len() / 16).max(1), all, hiding }
    }

    pub fn tokens(&self) -> usize {
        self.all.iter().map(|example| example.ids.len()).sum()
    }

    /// One pass, in batches of random sentences.
    pub fn deal(&self, random: &mut ChaCha8Rng) -> Vec<Vec<&Example>> {
        let mut order: Vec<&Example> = self.all.iter().collect();
        order.shuffle(random);
        order.chunks(self.batch_size).map(<[_]>::to_vec).collect()
    }

    /// The example's tokens, with some of the rare ones hidden.
    pub fn ids(&self, example: &Example, random: &mut ChaCha8Rng) -> Vec<u32> {
        let pairs = example.ids.iter().zip(&example.unknown);
        pairs
            .map(|(&id, &unknown)| if random.random_bool(self.hiding[id as usize]) { unknown } else { id })
            .collect()
    }
}

fn pieces(labelled: &LabelledSentence, targets: &[Option<TagId>]) -> Vec<std::ops::Range<usize>> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (end, surface) in (1..).zip(labelled.sentence.surfaces()) {
        let pause = matches!(surface, "," | "，" | ";" | "；" | "。");
        let outside = targets[end - 1].is_none_or(|tag| tag == 0);
        if end == targets.len() || (outside && end - start >= if pause { SOFT_LENGTH } else { HARD_LENGTH }) {
            pieces.push(start..end);
            start = end;
        }
    }
    pieces
}
