use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Document, fold};

/// Documents in order. It dereferences to a slice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Corpus(Vec<Document>);

impl Corpus {
    /// The entity types that occur, sorted.
    pub fn labels(&self) -> Vec<String> {
        let entities = self.iter().flat_map(Document::entities);
        let labels: BTreeSet<_> = entities.map(|entity| entity.label()).collect();
        labels.into_iter().map(str::to_owned).collect()
    }

    /// Shuffles whole documents into parts of the given relative sizes; the first paper takes
    /// `[8, 1, 1]`. The same seed gives the same parts on every machine.
    pub fn split<const N: usize>(mut self, shares: [u32; N], seed: u64) -> [Corpus; N] {
        self.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let mut shares_left: u64 = shares.iter().copied().map(u64::from).sum();
        let mut rest = self.into_iter();
        shares.map(|share| {
            let size = (rest.len() as u64 * u64::from(share)).div_ceil(shares_left.max(1));
            shares_left -= u64::from(share);
            rest.by_ref().take(size as usize).collect()
        })
    }

    /// All but part `index` of `count` random parts, and then that part. Copies of a text fall in
    /// the same part. With under ten documents for each part, it deals out their sentences.
    pub fn fold(&self, index: usize, count: usize, seed: u64) -> (Corpus, Corpus) {
        let units: Vec<Document> = if self.len() < count.saturating_mul(10) {
            self.iter().flat_map(Document::by_sentence).collect()
        } else {
            self.to_vec()
        };
        let keys: Vec<u64> =
            units.iter().map(|unit| xxh3_64_with_seed(fold(unit.text()).as_bytes(), seed)).collect();
        let order: Vec<u64> = keys.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        let mut parts = (Corpus::default(), Corpus::default());
        for (unit, key) in units.into_iter().zip(keys) {
            let chosen = order.partition_point(|&other| other < key) % count == index;
            if chosen { &mut parts.1 } else { &mut parts.0 }.0.push(unit);
        }
        parts
    }
}

impl Deref for Corpus {
    type Target = [Document];

    fn deref(&self) -> &[Document] {
        &self.0
    }
}

impl DerefMut for Corpus {
    fn deref_mut(&mut self) -> &mut [Document] {
        &mut self.0
    }
}

impl From<Vec<Document>> for Corpus {
    fn from(documents: Vec<Document>) -> Self {
        Self(documents)
    }
}

impl FromIterator<Document> for Corpus {
    fn from_iter<I: IntoIterator<Item = Document>>(documents: I) -> Self {
        Self(documents.into_iter().collect())
    }
}

impl Extend<Document> for Corpus {
    fn extend<I: IntoIterator<Item = Document>>(&mut self, documents: I) {
        self.0.extend(documents);
    }
}

impl IntoIterator for Corpus {
    type Item = Document;
    type IntoIter = std::vec::IntoIter<Document>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
