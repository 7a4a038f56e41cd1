//! Every run of words that could be a name, and what can be said about it.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use geo_core::{Document, Lexicon, Shape, Span, Tokenizer, Words, fold, is_unspaced, singular};
use rayon::prelude::*;

use super::classifier::Features;

/// No phrase has more words.
const LONGEST: usize = 12;
/// A phrase is described by about this many of its places.
const CONTEXTS: usize = 20;

fn hash(value: impl Hash) -> u64 {
    FixedState::with_seed(0).hash_one(value)
}

/// Equal for spellings that differ in case, spacing or number.
fn key(name: &str) -> String {
    singular(&fold(name)).replace(' ', "")
}

fn keys(name: &str) -> Vec<String> {
    Words.tokenize(name, Span::new(0, name.len())).into_iter().map(|word| key(&name[word])).collect()
}

fn magnitude(count: usize) -> u32 {
    (count + 1).ilog2()
}

/// What names are made of: Chinese characters, and whole words of other scripts.
fn parts(key: &str) -> Vec<&str> {
    if key.contains(is_unspaced) { key.matches(|_| true).collect() } else { vec![key] }
}

/// The beginning and two ends of a word, each of about one morpheme.
fn edges(key: &str) -> [&str; 3] {
    let size = if key.contains(is_unspaced) { 1 } else { 3 };
    let start = |count: usize| key.char_indices().nth_back(count - 1).map_or(0, |(at, _)| at);
    let end = key.char_indices().nth(size).map_or(key.len(), |(at, _)| at);
    [&key[..end], &key[start(size)..], &key[start(size + 1)..]]
}

/// A word, or with no key the gap between two sentences.
#[derive(Default)]
pub(super) struct Word {
    pub document: usize,
    pub span: Span,
    key: Box<str>,
    /// Its part of speech and shape.
    class: u64,
    /// The types of the labelled entities that start and end with it.
    opens: Option<usize>,
    closes: Option<usize>,
}

/// One phrase at one place.
pub(super) struct Place {
    pub phrase: u64,
    pub words: Range<usize>,
}

pub(super) struct Phrases {
    pub labels: Vec<String>,
    pub words: Vec<Word>,
    /// Sorted by phrase.
    places: Vec<Place>,
    /// Each known name's type.
    names: HashMap<u64, usize>,
    /// Those that a person has confirmed.
    confirmed: HashSet<u64>,
    /// How many known names have each part, and each proper beginning and end.
    pieces: HashMap<u64, usize>,
}

impl Phrases {
    /// The known names are the entities of `documents`.
    pub fn new(documents: &[Document]) -> Self {
        let mut counts = BTreeMap::<String, (&str, BTreeMap<&str, usize>)>::new();
        let entities = documents.iter().flat_map(Document::entities).map(|name| (name.text(), name.label()));
        for (name, label) in entities {
            *counts.entry(key(name)).or_insert((name, BTreeMap::new())).1.entry(label).or_default() += 1;
        }

        let mut labels: Vec<String> =
            counts.values().flat_map(|(_, types)| types.keys().map(|&label| label.to_owned())).collect();
        labels.sort_unstable();
        labels.dedup();

        let (mut names, mut pieces, mut endings) =
            (HashMap::default(), HashMap::default(), HashSet::default());
        for (name, types) in counts.values() {
            let words = keys(name);
            let commonest = types.iter().max_by_key(|&(_, count)| count).map_or("", |(label, _)| label);
            names.insert(
                hash(words.concat().as_str()),
                labels.partition_point(|label| label.as_str() < commonest),
            );
            endings.extend(words.last().map(|last| hash(edges(last)[1])));
            let cuts = (1..words.len().min(2 * LONGEST))
                .flat_map(|cut| [hash(("<", words[..cut].concat())), hash((">", words[cut..].concat()))]);
            let own: HashSet<u64> = words.iter().flat_map(|word| parts(word)).map(hash).chain(cuts).collect();
            own.into_iter().for_each(|piece| *pieces.entry(piece).or_default() += 1);
        }
        let words = documents
            .par_iter()
            .enumerate()
            .flat_map_iter(|(index, document)| words_of(index, document, &labels));
        let words = words.chain([Word::default()]).collect();
        let corrected =
            documents.iter().filter(|document| document.is_corrected()).flat_map(Document::entities);
        let confirmed = corrected.map(|name| hash(keys(name.text()).concat().as_str())).collect();
        let mut phrases = Self { labels, words, places: Vec::new(), names, confirmed, pieces };
        phrases.places = (0..phrases.words.len())
            .into_par_iter()
            .flat_map_iter(|first| phrases.starting_at(first, &endings))
            .collect();
        phrases.places.par_sort_by_key(|place| place.phrase);
        phrases
    }

    /// A long phrase must end as some known name does, and none has a mark that they lack.
    fn starting_at(&self, first: usize, endings: &HashSet<u64>) -> Vec<Place> {
        let is_inside = |word: &&Word| {
            word.key.starts_with(char::is_alphanumeric)
                || (!word.key.is_empty() && self.familiarity(word) > 2)
        };
        let (mut text, mut places) = (String::new(), Vec::new());
        for (end, word) in (first + 1..).zip(self.words[first..].iter().take(LONGEST).take_while(is_inside)) {
            text.push_str(&word.key);
            if end <= first + 2 || endings.contains(&hash(edges(&word.key)[1])) {
                places.push(Place { phrase: hash(text.as_str()), words: first..end });
            }
        }
        places
    }

    /// The places of each distinct phrase, in an order that is as good as random.
    pub fn distinct(&self) -> Vec<&[Place]> {
        self.places.chunk_by(|a, b| a.phrase == b.phrase).collect()
    }

    /// Its type, if it is a known name.
    pub fn known(&self, place: &Place) -> Option<usize> {
        self.names.get(&place.phrase).copied()
    }

    /// Whether a known name is confirmed, or is labelled at a fair share of its places. A stray label
    /// on a common word must not spread.
    pub fn is_usually_a_name(&self, places: &[Place]) -> bool {
        let words =
            places.iter().map(|place| (&self.words[place.words.start], &self.words[place.words.end - 1]));
        let edges = words.map(|(first, last)| (first.opens.is_some(), last.closes.is_some()));
        let (labelled, bare) = (
            edges.clone().filter(|&edges| edges == (true, true)),
            edges.filter(|&edges| edges == (false, false)),
        );
        self.confirmed.contains(&places[0].phrase) || 2 * labelled.count() >= bare.count()
    }

    fn count(&self, piece: impl Hash) -> usize {
        self.pieces.get(&hash(piece)).copied().unwrap_or_default()
    }

    /// How many known names have the word's rarest part.
    fn familiarity(&self, word: &Word) -> usize {
        parts(&word.key).into_iter().map(|part| self.count(part)).min().unwrap_or_default()
    }

    /// Nothing here tells whether the phrase is itself a known name.
    pub fn describe(&self, places: &[Place]) -> Features {
        let words = &self.words[places[0].words.clone()];
        let (first, last, size) = (&words[0], &words[words.len() - 1], words.len());
        let joined = |words: &[Word]| words.iter().map(|word| &*word.key).collect::<String>();
        let (text, own) = (joined(words), usize::from(self.known(&places[0]).is_some()));
        let length =
            |text: &str| if text.contains(is_unspaced) { text.chars().count() } else { text.len() / 3 };
        let rarest = words.iter().map(|word| self.familiarity(word).saturating_sub(own)).min();
        let name = |words: &[Word]| self.names.get(&hash(joined(words).as_str()));
        let whole = [
            hash(edges(&last.key)[1]),
            hash(edges(&text)[2]),
            hash(&last.key),
            hash(edges(&first.key)[0]),
            hash(&first.key),
            last.class,
            first.class,
            hash(length(&text).min(10)),
            hash(size.min(6)),
            hash((magnitude(places.len()), size.min(3))),
            hash((length(&first.key).min(3), size > 1)),
            hash((length(&last.key).min(3), size > 1)),
            hash(magnitude(self.count(("<", &text)))),
            hash(magnitude(self.count((">", &text)))),
            hash((first.class, last.class, size.min(3))),
            hash((1..size).find_map(|cut| name(&words[cut..]))),
            hash((1..size).find_map(|cut| name(&words[..cut]))),
            hash(rarest.map(magnitude)),
        ];
        let mut features: Features =
            whole.into_iter().enumerate().map(|feature| (hash(feature), 1.0)).collect();
        for inner in &words[..size - 1] {
            features.extend([(hash(("class", inner.class)), 1.0), (hash(("word", &inner.key)), 0.5)]);
        }
        self.describe_contexts(places, &mut features);
        features
    }

    fn describe_contexts(&self, places: &[Place], features: &mut Features) {
        let sample: Vec<_> =
            places.iter().step_by(places.len().div_ceil(CONTEXTS)).map(|place| &place.words).collect();
        let mut seen = Vec::new();
        for after in [false, true] {
            let mut variety = HashSet::default();
            for words in &sample {
                let near = if after { words.end } else { words.start - 1 };
                let far = self.words.get(if after { near + 1 } else { near.wrapping_sub(1) });
                let touching = |word: &Word| if after { word.opens } else { word.closes };
                let word = &self.words[near];
                let all = [
                    hash(&word.key),
                    hash(edges(&word.key)[usize::from(!after)]),
                    word.class,
                    hash(magnitude(self.familiarity(word))),
                    hash(touching(word)),
                    hash(far.and_then(touching).map(|label| (label, &word.key))),
                ];
                seen.extend(all.into_iter().enumerate().map(|feature| hash((after, feature))));
                variety.insert(if word.key.is_empty() { near as u64 } else { all[0] });
            }
            features.push((hash((after, magnitude(variety.len()), magnitude(sample.len()))), 1.0));
        }
        seen.sort_unstable();
        features
            .extend(seen.chunk_by(u64::eq).map(|same| (same[0], same.len() as f32 / sample.len() as f32)));
    }
}

/// Each sentence's words, after a gap.
fn words_of(index: usize, document: &Document, labels: &[String]) -> Vec<Word> {
    let number = |label: &String| labels.binary_search(label).ok();
    let entities = || document.annotations().iter();
    let starts: HashMap<_, _> = entities().map(|entity| (entity.span.start, &entity.label)).collect();
    let ends: HashMap<_, _> = entities().map(|entity| (entity.span.end, &entity.label)).collect();
    let (lexicon, mut words) = (Lexicon::default(), Vec::new());
    for sentence in Words.sentences(document) {
        words.push(Word::default());
        for word in lexicon.segment(&sentence).into_iter().filter(|word| !word.text.trim().is_empty()) {
            let tokens = &sentence.tokens[word.token_range];
            let span = Span::new(tokens[0].start, tokens[tokens.len() - 1].end);
            words.push(Word {
                document: index,
                span,
                key: key(word.text).into(),
                class: hash((word.class, Shape::of(word.text) as u8)),
                opens: starts.get(&span.start).copied().and_then(number),
                closes: ends.get(&span.end).copied().and_then(number),
            });
        }
    }
    words
}
