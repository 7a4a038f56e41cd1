//! Words without types, which tell a model where Chinese words may begin and end.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use jieba_rs::Jieba;
use serde::{Deserialize, Serialize};

use crate::{Case, Error, Result, Sentence, Span, TermMatcher, is_unspaced};

/// Stored models rest on its dictionary, so a test holds it to today's answers.
static GENERAL: LazyLock<Jieba> = LazyLock::new(Jieba::new);

/// The class of a token that is in no dictionary.
const OTHER: &str = "x";

/// An entry of a [`Lexicon`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Word {
    /// The word or phrase.
    pub text: String,
    /// How often it occurs, or 0 if that is not known.
    pub count: u64,
    /// Its part of speech, such as `n` or `v`, or any other class, such as an entity type.
    pub class: String,
}

impl Word {
    /// A term of no known count or class.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), count: 0, class: "term".to_owned() }
    }
}

/// A word in a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordMatch<'a> {
    /// Its tokens.
    pub token_range: Range<usize>,
    /// Its surface.
    pub text: &'a str,
    /// Its part of speech, or its entry's class.
    pub class: &'a str,
    /// The entry, if the word is one of the lexicon's own.
    pub own: Option<&'a Word>,
}

/// jieba's general Chinese dictionary, and any words of one's own in any language.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Vec<Word>", into = "Vec<Word>")]
pub struct Lexicon(Option<Arc<(Vec<Word>, TermMatcher)>>);

impl Lexicon {
    /// Adds `words` to the general dictionary. Of two equal words the first counts.
    ///
    /// # Errors
    /// As [`TermMatcher::new`].
    pub fn new(words: Vec<Word>) -> Result<Self> {
        let matcher = TermMatcher::new(words.iter().map(|word| word.text.as_str()).zip(0..), Case::Ignore)?;
        Ok(Self((!words.is_empty()).then(|| Arc::new((words, matcher)))))
    }

    /// Its own words.
    pub fn words(&self) -> &[Word] {
        self.0.as_ref().map_or(&[], |own| &own.0)
    }

    /// Every occurrence of its own words, from the left and the longest first.
    pub fn own_matches<'a>(&'a self, sentence: &Sentence<'a>) -> Vec<WordMatch<'a>> {
        let Some((words, matcher)) = self.0.as_deref() else { return Vec::new() };
        let found = matcher.find_all(surface(sentence)).into_iter().filter_map(|found| {
            let word = &words[found.class];
            Some(WordMatch { own: Some(word), ..on_tokens(sentence, found.span, &word.class)? })
        });
        in_order(found.collect())
    }

    /// Every word in `sentence`, overlapping or not, from the left and the longest first. Each
    /// token counts as a word too.
    pub fn matches<'a>(&'a self, sentence: &Sentence<'a>) -> Vec<WordMatch<'a>> {
        let (text, mut found) = (surface(sentence), self.own_matches(sentence));
        if text.contains(is_unspaced) {
            found.extend(GENERAL.cut_all(text).into_iter().filter_map(|word| {
                let span = Span::new(word.byte_start, word.byte_end);
                on_tokens(sentence, span, part_of_speech(word.word))
            }));
        }
        found.extend((0..sentence.tokens.len()).map(|index| single(sentence, index)));
        in_order(found)
    }

    /// The likeliest way to cut `sentence` into words, each token in just one. Its own words win.
    pub fn segment<'a>(&'a self, sentence: &Sentence<'a>) -> Vec<WordMatch<'a>> {
        let (text, mut candidates) = (surface(sentence), self.own_matches(sentence));
        if text.contains(is_unspaced) {
            let words = GENERAL.tag(text, false).into_iter();
            candidates.extend(
                words.filter_map(|word| {
                    on_tokens(sentence, Span::new(word.byte_start, word.byte_end), word.tag)
                }),
            );
        }
        let mut taken = vec![false; sentence.tokens.len()];
        candidates.retain(|word| {
            let tokens = &mut taken[word.token_range.clone()];
            let free = !tokens.contains(&true);
            tokens.iter_mut().for_each(|taken| *taken |= free);
            free
        });
        candidates
            .extend((0..taken.len()).filter(|&index| !taken[index]).map(|index| single(sentence, index)));
        in_order(candidates)
    }
}

impl PartialEq for Lexicon {
    fn eq(&self, other: &Self) -> bool {
        self.words() == other.words()
    }
}

impl TryFrom<Vec<Word>> for Lexicon {
    type Error = Error;

    fn try_from(words: Vec<Word>) -> Result<Self> {
        Self::new(words)
    }
}

impl From<Lexicon> for Vec<Word> {
    fn from(lexicon: Lexicon) -> Self {
        lexicon.words().to_vec()
    }
}

fn surface<'a>(sentence: &Sentence<'a>) -> &'a str {
    let ends = sentence.tokens.first().zip(sentence.tokens.last());
    ends.map_or("", |(first, last)| &sentence.text[first.start..last.end])
}

/// The match at `span` of the sentence's surface, unless that cuts a token.
fn on_tokens<'a>(sentence: &Sentence<'a>, span: Span, class: &'a str) -> Option<WordMatch<'a>> {
    let (tokens, span) = (&sentence.tokens, span.shifted(sentence.tokens[0].start));
    let first = tokens.binary_search_by_key(&span.start, |token| token.start).ok()?;
    let last = first + tokens[first..].iter().position(|token| token.end >= span.end)?;
    let found = WordMatch { token_range: first..last + 1, text: &sentence.text[span], class, own: None };
    (tokens[last].end == span.end).then_some(found)
}

fn single<'a>(sentence: &Sentence<'a>, index: usize) -> WordMatch<'a> {
    let text = &sentence.text[sentence.tokens[index]];
    WordMatch { token_range: index..index + 1, text, class: part_of_speech(text), own: None }
}

/// jieba tells only by tagging, which may cut a rare word into commoner ones.
fn part_of_speech(word: &str) -> &str {
    if !word.contains(is_unspaced) {
        return OTHER;
    }
    if let [whole] = &GENERAL.tag(word, false)[..] { whole.tag } else { OTHER }
}

/// Keeps the first of the matches that cover the same tokens.
fn in_order(mut words: Vec<WordMatch>) -> Vec<WordMatch> {
    words.sort_by_key(|word| (word.token_range.start, Reverse(word.token_range.end)));
    words.dedup_by_key(|word| word.token_range.clone());
    words
}
