//! Which records are one paper, and what they make together. Neither depends on their order.

use std::cmp::Reverse;

use geo_core::{Document, fold, is_unspaced};
use xxhash_rust::xxh3::xxh3_64;

use super::{Field, Paper, year};

/// A title of fewer bytes of letters, such as 前言, identifies nothing by itself.
const TELLING_TITLE: usize = 24;
/// Two abstracts are one if the longer has this share of the shorter: databases add their own endings.
const SHARED: f64 = 0.9;
/// A record is compared with at most this many others of its title.
const MOST_NAMESAKES: usize = 64;

/// Hashes of what identifies a paper. Zero is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    title: u64,
    lacks_doi: bool,
    doi: u64,
    year: Reverse<i16>,
    summary: u32,
    /// A bit for each word of the first author's name, which may come in any order.
    author: u64,
    journal: u32,
    telling: bool,
}

fn hash(text: &[u8]) -> u64 {
    if text.is_empty() { 0 } else { xxh3_64(text) }
}

/// The letters and digits, without case or accents.
fn letters(text: &str) -> Vec<u8> {
    if text.is_ascii() {
        return text
            .bytes()
            .filter(u8::is_ascii_alphanumeric)
            .map(|byte| byte.to_ascii_lowercase())
            .collect();
    }
    let is_letter = |c: &char| c.is_alphanumeric() && !('\u{300}'..='\u{36F}').contains(c);
    fold(text).chars().filter(is_letter).collect::<String>().into()
}

impl Key {
    pub fn of(paper: &Paper) -> Self {
        let title =
            letters(&paper[if paper[Field::Title].is_empty() { Field::Abstract } else { Field::Title }]);
        let author = paper[Field::Authors].lines().next().unwrap_or_default();
        let words = author.split(|c| matches!(c, ' ' | ',' | '.' | '-') && !author.starts_with(is_unspaced));
        let words = words.map(letters).filter(|word| word.len() > 1);
        Self {
            // Rows that a user gave different ids are different, unless their DOI says otherwise.
            title: hash(&title) ^ hash(paper[Field::Id].as_bytes()),
            lacks_doi: paper[Field::Doi].is_empty(),
            doi: hash(paper[Field::Doi].to_ascii_lowercase().as_bytes()),
            year: Reverse(year(&paper[Field::Year]).unwrap_or_default() as i16),
            summary: hash(paper[Field::Abstract].as_bytes()) as u32,
            author: words.fold(0, |bits, word| bits | 1 << (hash(&word) % 64)),
            journal: hash(&letters(&paper[Field::Journal])) as u32,
            telling: title.len() >= TELLING_TITLE,
        }
    }

    /// For two records of one title, of which one has no DOI.
    fn agrees_with(&self, other: &Self, are_alike: impl FnOnce() -> bool) -> bool {
        let compare = |a: u64, b: u64, same: bool| (a != 0 && b != 0).then_some(same);
        let (a, b) = (self.year.0, other.year.0);
        let year = compare(a as u64, b as u64, a == b);
        let author = compare(self.author, other.author, self.author & other.author != 0);
        let summary =
            (self.summary != 0 && other.summary != 0).then(|| self.summary == other.summary || are_alike());
        match (summary, author, year) {
            _ if self == other => true,
            // A paper often appears online in the year before its issue.
            (Some(true), ..) => year != Some(false) || (a - b).abs() == 1,
            (Some(false), ..) | (_, Some(false), _) | (_, _, Some(false)) => false,
            (None, ..) => {
                self.telling || (author.is_some() && year.is_some() && self.journal == other.journal)
            }
        }
    }
}

fn are_alike(a: &Paper, b: &Paper) -> bool {
    let mut both = [a, b].map(|paper| letters(&paper[Field::Abstract]));
    both.sort_by_key(Vec::len);
    let [shorter, longer] = both.each_ref().map(|letters| letters.windows(both[0].len().clamp(1, 6)));
    let (count, held): (_, foldhash::HashSet<_>) = (shorter.len(), longer.collect());
    shorter.filter(|piece| held.contains(piece)).count() as f64 >= SHARED * count as f64
}

/// For each key, the index of the first of its paper. `paper` is asked only for a few.
pub(super) fn firsts(keys: &[Key], mut paper: impl FnMut(usize) -> Option<Paper>) -> Vec<usize> {
    let mut are_alike = |a, b| paper(a).zip(paper(b)).is_some_and(|(a, b)| are_alike(&a, &b));
    let (mut groups, mut order): (Vec<_>, Vec<_>) = (0..keys.len()).map(|index| (index, index)).unzip();
    order.sort_unstable_by_key(|&index| keys[index].doi);
    for same in order.chunk_by(|&a, &b| keys[a].doi == keys[b].doi && !keys[a].lacks_doi) {
        same.iter().for_each(|&index| groups[index] = same[0]);
    }
    order.sort_unstable_by_key(|&index| &keys[index]);
    for namesakes in order.chunk_by(|&a, &b| keys[a].title == keys[b].title && keys[a].title != 0) {
        for (place, &index) in
            namesakes.iter().enumerate().skip(1).filter(|&(_, &index)| keys[index].lacks_doi)
        {
            let earlier = namesakes[..place].iter().rev().take(MOST_NAMESAKES);
            let mut agreeing =
                earlier.filter(|&&other| keys[other].agrees_with(&keys[index], || are_alike(other, index)));
            // One that could be either of two papers is neither.
            if let Some(&nearest) = agreeing.next()
                && (keys[nearest] == keys[index] || agreeing.all(|&other| groups[other] == groups[nearest]))
            {
                groups[index] = groups[nearest];
            }
        }
    }
    let mut firsts = vec![usize::MAX; keys.len()];
    groups.iter().enumerate().rev().for_each(|(index, &group)| firsts[group] = index);
    groups.into_iter().map(|group| firsts[group]).collect()
}

/// The title and abstract of the record with the longer abstract, and the fuller of all else.
pub(super) fn merge(a: Paper, b: Paper) -> Paper {
    let fullness = |value: &String| (value.lines().count(), value.contains(char::is_lowercase), value.len());
    let rank = |paper: &Paper| (paper[Field::Abstract].len(), fullness(&paper[Field::Title]));
    let (mut best, other) = if (rank(&a), &a.0[..2]) >= (rank(&b), &b.0[..2]) { (a, b) } else { (b, a) };
    for (index, (kept, value)) in best.0.iter_mut().zip(other.0).enumerate() {
        if kept.is_empty()
            || (index > Field::Abstract as usize && (fullness(&value), &value) > (fullness(kept), kept))
        {
            *kept = value;
        }
    }
    best
}

/// For each document, the index of the first that is the same paper: one with its DOI, or with its
/// title and nothing against it. A document with an id of its own is only itself.
pub fn same_papers<'a>(documents: impl IntoIterator<Item = &'a Document>) -> Vec<usize> {
    let documents: Vec<_> = documents.into_iter().collect();
    let paper = |index: usize| {
        Some(documents[index]).filter(|document| document.meta.title.is_some()).and_then(Paper::of)
    };
    let keys: Vec<_> = (0..documents.len()).map(|index| Key::of(&paper(index).unwrap_or_default())).collect();
    firsts(&keys, paper)
}

/// One unlabelled document with the fields of two that [`same_papers`] pairs.
pub fn merge_papers(a: &Document, b: &Document) -> Option<Document> {
    Some(merge(Paper::of(a)?, Paper::of(b)?).into_document())
}
