//! What can be looked up for each token of a sentence.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt::Write;

use geo_core::{Lexicon, Scheme, Sentence, Shape, TagScheme, WordMatch, fold, fold_into};
use serde::{Deserialize, Serialize};

/// Longer words share a class with those of this many tokens.
const LONGEST_CLASS: usize = 5;
/// A longer token is spelt by its two ends.
const LONGEST_SPELLING: usize = 24;

/// What a table of vectors is indexed by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// The token.
    Tokens,
    /// The token and the next.
    Bigrams,
    /// The token's place in its word, with the word's part of speech, as the lexicon cuts the
    /// sentence; and the token's shape.
    Segments,
    /// The token's place in each of the lexicon's own words that covers it, with that word's
    /// class; and the token's shape. It needs no general dictionary, which is slow to load.
    Terms,
    /// Soft-Lexicon: all the lexicon's words that cover the token, in groups, weighted by how
    /// often they occur.
    Words(Grouping, Key),
    /// Each character of the token with its two neighbours, for [`Input::Spelling`](crate::Input).
    Letters,
}

/// How Soft-Lexicon groups the words that cover a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grouping {
    /// By whether the token begins the word, is in its middle, ends it or is all of it.
    Positions,
    /// By noun, verb, adjective or other; and then by whether the token begins the word, continues
    /// it or stands alone. The weights of each part of speech sum to one.
    Orders,
}

/// What stands for a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Key {
    /// Its spelling.
    Word,
    /// Its class and length, which are known even for a word that training never saw.
    Class,
}

/// One row of a table to add to one slot of the input.
pub(crate) struct Lookup<'a> {
    /// The token, or for letters the character, times the slots of each, plus the slot.
    pub cell: usize,
    pub key: &'a str,
    /// What stands in if the key is unknown.
    pub shape: Shape,
    pub weight: f32,
}

/// A sentence, with its words found when they are first needed.
pub(crate) struct Analysis<'a> {
    sentence: &'a Sentence<'a>,
    lexicon: &'a Lexicon,
    counts: &'a BTreeMap<String, u32>,
    /// Each with its fold and its count.
    matches: OnceCell<Vec<(WordMatch<'a>, String, f32)>>,
    folded: OnceCell<(String, Vec<usize>)>,
}

impl<'a> Analysis<'a> {
    pub fn new(sentence: &'a Sentence<'a>, lexicon: &'a Lexicon, counts: &'a BTreeMap<String, u32>) -> Self {
        Self { sentence, lexicon, counts, matches: OnceCell::new(), folded: OnceCell::new() }
    }

    /// Each token's fold and a space, then an empty token's; and where each starts and the last ends.
    fn folded(&self) -> &(String, Vec<usize>) {
        self.folded.get_or_init(|| {
            let (mut all, mut starts, mut folded) = (String::new(), vec![0], String::new());
            for surface in self.sentence.surfaces().chain([""]) {
                fold_into(surface, &mut folded);
                all.extend([&folded, " "]);
                starts.push(all.len());
            }
            (all, starts)
        })
    }

    fn matches(&self) -> &[(WordMatch<'a>, String, f32)] {
        let counted = |word: WordMatch<'a>| {
            let folded = fold(word.text);
            let count = self.counts.get(&folded).map_or(0, |&count| u64::from(count));
            let count = 1.0 + count.max(word.own.map_or(0, |own| own.count)) as f32;
            (word, folded, count)
        };
        self.matches.get_or_init(|| self.lexicon.matches(self.sentence).into_iter().map(counted).collect())
    }
}

/// The characters that spell `token`.
pub(crate) fn letters(token: &str) -> Vec<char> {
    let mut letters: Vec<char> = token.chars().collect();
    if letters.len() > LONGEST_SPELLING {
        letters.drain(LONGEST_SPELLING / 2..letters.len() - LONGEST_SPELLING / 2);
    }
    letters
}

impl Grouping {
    /// The slot of token `index` of `word`, and the group of slots whose weights share a total.
    fn place(self, word: &WordMatch, index: usize) -> (usize, usize) {
        let length = word.token_range.len();
        if self == Self::Positions {
            return (Scheme::Bioes.position(index, length) as usize, 0);
        }
        let part = match word.class.chars().next().map(|first| first.to_ascii_lowercase()) {
            Some('v') => 1,
            Some('a') => 2,
            Some('n') => 0,
            // A lexicon of one's own is mostly terms.
            _ if word.own.is_some() && word.class.len() > 2 => 0,
            _ => 3,
        };
        (3 * part + if length == 1 { 2 } else { index.min(1) }, part)
    }
}

impl Source {
    /// How many vectors it gives for each row.
    pub(crate) fn slots(self) -> usize {
        match self {
            Self::Tokens | Self::Bigrams | Self::Segments | Self::Terms => 1,
            Self::Letters => 3,
            Self::Words(Grouping::Positions, _) => 4,
            Self::Words(Grouping::Orders, _) => 12,
        }
    }

    pub(crate) fn for_each(self, analysis: &Analysis, mut visit: impl FnMut(Lookup)) {
        let (sentence, mut key) = (analysis.sentence, String::new());
        let mut whole =
            |cell, key: &str, surface| visit(Lookup { cell, key, shape: Shape::of(surface), weight: 1.0 });
        match self {
            Self::Tokens => {
                let (folded, starts) = analysis.folded();
                for ((token, surface), &[start, end]) in
                    sentence.surfaces().enumerate().zip(starts.array_windows())
                {
                    whole(token, &folded[start..end - 1], surface);
                }
            }
            Self::Terms => {
                for (token, surface) in sentence.surfaces().enumerate() {
                    whole(
                        token,
                        char::from(b'a' + Shape::of(surface) as u8).encode_utf8(&mut [0; 4]),
                        surface,
                    );
                }
                for word in analysis.lexicon.own_matches(sentence) {
                    for (index, token) in word.token_range.clone().enumerate() {
                        key.clear();
                        key.push(char::from(
                            b'0' + Scheme::Bioes.position(index, word.token_range.len()) as u8,
                        ));
                        key.push_str(word.class);
                        whole(token, &key, word.text);
                    }
                }
            }
            Self::Bigrams => {
                let (folded, starts) = analysis.folded();
                for ((token, surface), &[start, _, end]) in
                    sentence.surfaces().enumerate().zip(starts.array_windows())
                {
                    whole(token, &folded[start..end - 1], surface);
                }
            }
            Self::Segments => {
                for word in analysis.lexicon.segment(sentence) {
                    for (index, token) in word.token_range.clone().enumerate() {
                        let position = Scheme::Bioes.position(index, word.token_range.len());
                        let shape = Shape::of(&sentence.text[sentence.tokens[token]]);
                        for class in ["", word.class] {
                            key.clear();
                            let _ = write!(key, "{} {} {class}", position as u8, shape as u8);
                            whole(token, &key, word.text);
                        }
                    }
                }
            }
            Self::Letters => {
                let padded =
                    sentence.surfaces().map(|surface| [&[' '], &letters(surface)[..], &[' ']].concat());
                let cells =
                    padded.flat_map(|padded| padded.windows(3).flatten().copied().collect::<Vec<_>>());
                for (cell, letter) in cells.enumerate() {
                    let key = &*letter.encode_utf8(&mut [0; 4]).to_owned();
                    visit(Lookup { cell, key, shape: Shape::of(key), weight: 1.0 });
                }
            }
            Self::Words(grouping, kind) => self.for_each_word(analysis, grouping, kind, visit),
        }
    }

    fn for_each_word(
        self,
        analysis: &Analysis,
        grouping: Grouping,
        kind: Key,
        mut visit: impl FnMut(Lookup),
    ) {
        let mut totals = vec![[0.0; 4]; analysis.sentence.tokens.len()];
        for (word, _, count) in analysis.matches() {
            for (index, token) in word.token_range.clone().enumerate() {
                totals[token][grouping.place(word, index).1] += count;
            }
        }
        // Equation 5 scales by the number of sets.
        let scale = if grouping == Grouping::Positions { 4.0 } else { 1.0 };
        let mut class = String::new();
        for (word, folded, count) in analysis.matches() {
            if kind == Key::Class {
                class.clear();
                let _ = write!(class, "{} {}", word.class, word.token_range.len().min(LONGEST_CLASS));
            }
            let (key, shape) = (if kind == Key::Class { &class } else { folded }, Shape::of(word.text));
            for (index, token) in word.token_range.clone().enumerate() {
                let (slot, group) = grouping.place(word, index);
                visit(Lookup {
                    cell: token * self.slots() + slot,
                    key,
                    shape,
                    weight: scale * count / totals[token][group],
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use geo_core::{Document, Tokenizer, Word, Words};

    use super::*;

    #[test]
    fn word_sets_are_weighted_by_their_counts() {
        let word = |text, count, class: &str| Word { count, class: class.to_owned(), ..Word::new(text) };
        let lexicon =
            Lexicon::new(vec![word("あい", 0, "n"), word("あいう", 2, "n"), word("いう", 0, "v")]).unwrap();
        let (document, counts) = (Document::new("あいう"), BTreeMap::from([("いう".to_owned(), 3)]));
        let sentence = &Words.sentences(&document)[0];
        let middle = |grouping| {
            let (source, mut found) = (Source::Words(grouping, Key::Word), BTreeMap::new());
            source.for_each(
                &Analysis::new(sentence, &lexicon, &counts),
                |Lookup { cell, key, weight, .. }| {
                    found.extend(
                        (cell / source.slots() == 1)
                            .then(|| (key.to_owned(), (cell % source.slots(), weight))),
                    );
                },
            );
            ["あい", "あいう", "いう"].map(|word| found[word])
        };
        // Each count is one more than given, and the character alone counts once: 1 + 3 + 4 + 1.
        let [end, inside, begin] =
            [(1, 2), (1, 3), (0, 2)].map(|(index, length)| Scheme::Bioes.position(index, length) as usize);
        assert_eq!(
            middle(Grouping::Positions),
            [(end, 4.0 / 9.0), (inside, 12.0 / 9.0), (begin, 16.0 / 9.0)]
        );
        assert_eq!(middle(Grouping::Orders), [(1, 0.25), (1, 0.75), (3, 1.0)]);
    }
}
