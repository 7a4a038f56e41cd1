use std::cmp::Reverse;

use foldhash::HashMap;
use geo_core::{Sentence, Shape, fold, fold_into};
use serde::{Deserialize, Serialize};

/// Numbers folded tokens, commonest first. The numbers before them stand for unknown tokens, one
/// for each [`Shape`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub(crate) struct Vocabulary {
    tokens: Vec<String>,
    ids: HashMap<String, u32>,
}

impl Vocabulary {
    pub fn of<'a>(surfaces: impl Iterator<Item = &'a str>) -> Self {
        let mut counts: HashMap<String, usize> = HashMap::default();
        surfaces.for_each(|surface| *counts.entry(fold(surface)).or_default() += 1);
        let mut counts: Vec<_> = counts.into_iter().map(|(token, count)| (Reverse(count), token)).collect();
        counts.sort_unstable();
        counts.into_iter().map(|(_, token)| token).collect::<Vec<_>>().into()
    }

    pub fn size(&self) -> usize {
        Shape::COUNT + self.tokens.len()
    }

    pub fn unknown(surface: &str) -> u32 {
        Shape::of(surface) as u32
    }

    pub fn encode(&self, sentence: &Sentence) -> Vec<u32> {
        let mut folded = String::new();
        let id = |surface| {
            fold_into(surface, &mut folded);
            self.ids.get(&folded).copied().unwrap_or_else(|| Self::unknown(surface))
        };
        sentence.surfaces().map(id).collect()
    }
}

impl From<Vec<String>> for Vocabulary {
    fn from(tokens: Vec<String>) -> Self {
        Self { ids: tokens.iter().cloned().zip(Shape::COUNT as u32..).collect(), tokens }
    }
}

impl From<Vocabulary> for Vec<String> {
    fn from(vocabulary: Vocabulary) -> Self {
        vocabulary.tokens
    }
}
