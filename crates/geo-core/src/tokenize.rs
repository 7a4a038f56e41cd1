use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::script::{is_invisible, is_word_char};
use crate::{Document, Span};

/// Cuts text into tokens.
pub trait Tokenizer: std::fmt::Debug + Send + Sync {
    /// The tokens of `text[within]`, in order, as spans of `text`.
    fn tokenize(&self, text: &str, within: Span) -> Vec<Span>;

    /// The tokens that `document` came with, if this tokenizer can take them as its own.
    fn given<'a>(&self, document: &'a Document) -> Option<&'a [Span]> {
        Some(document.structure().tokens.as_slice()).filter(|tokens| !tokens.is_empty())
    }

    /// Whether a model that cuts text with it has never seen a capital, and so should be shown none.
    fn is_caseless(&self) -> bool {
        false
    }

    /// The stretches of `document` that it takes for sentences.
    fn stretches(&self, document: &Document) -> Vec<Span> {
        document.sentences()
    }

    /// The sentences of `document` that have any tokens.
    fn sentences<'a>(&self, document: &'a Document) -> Vec<Sentence<'a>> {
        let (text, given) = (document.text(), self.given(document));
        let tokens = |sentence: Span| match given {
            None => self.tokenize(text, sentence),
            Some(tokens) => {
                let before = |at| tokens.partition_point(|token| token.start < at);
                tokens[before(sentence.start)..before(sentence.end)].to_vec()
            }
        };
        let sentences =
            self.stretches(document).into_iter().map(|span| Sentence { text, tokens: tokens(span) });
        sentences.filter(|sentence| !sentence.tokens.is_empty()).collect()
    }
}

/// A run of tokens in a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence<'a> {
    /// The text of the whole document.
    pub text: &'a str,
    /// The tokens, as spans of that text.
    pub tokens: Vec<Span>,
}

impl<'a> Sentence<'a> {
    /// The text of each token.
    pub fn surfaces(&self) -> impl ExactSizeIterator<Item = &'a str> {
        self.tokens.iter().map(|&token| &self.text[token])
    }
}

fn visible_chars(text: &str, within: Span) -> impl Iterator<Item = (char, Span)> {
    let chars = text[within].char_indices().filter(|&(_, c)| !c.is_whitespace() && !is_invisible(c));
    chars.map(move |(at, c)| (c, Span::new(within.start + at, within.start + at + c.len_utf8())))
}

/// Every character but white space is a token, as in Chinese CoNLL files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Characters;

impl Tokenizer for Characters {
    fn tokenize(&self, text: &str, within: Span) -> Vec<Span> {
        visible_chars(text, within).map(|(_, span)| span).collect()
    }
}

/// For English, Chinese and mixed text: a Latin word or a number is one token, and so is each
/// Chinese character and each punctuation mark.
#[derive(Clone, Copy, Debug, Default)]
pub struct Words;

impl Tokenizer for Words {
    fn tokenize(&self, text: &str, within: Span) -> Vec<Span> {
        let mut tokens: Vec<Span> = Vec::new();
        let mut in_word = false;
        let is_digit = |c: char| c.is_ascii_digit();
        for (c, span) in visible_chars(text, within) {
            let decimal_point = c == '.'
                && text[within.start..span.start].ends_with(is_digit)
                && text[span.end..within.end].starts_with(is_digit);
            let joins = is_word_char(c) || decimal_point;
            match tokens.last_mut() {
                Some(word) if in_word && joins && text[word.end..span.start].chars().all(is_invisible) => {
                    word.end = span.end;
                }
                _ => tokens.push(span),
            }
            in_word = joins;
        }
        tokens
    }
}

/// The tokenizer that a model carries, so that it cuts new text as its corpus was cut.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Segmenter {
    /// As [`Characters`].
    Characters,
    /// As [`Words`], then joining the longest runs that the corpus had as one token, such as
    /// `Cu-bearing` or `花岗岩`.
    Words {
        /// The corpus's tokens that [`Words`] would cut.
        compounds: BTreeSet<String>,
        /// Whether the corpus was lower-cased.
        caseless: bool,
    },
}

/// Whether a document came with tokens that are all single characters.
fn given_as_characters(document: &Document) -> bool {
    let tokens = &document.structure().tokens;
    !tokens.is_empty() && tokens.iter().all(|&token| document.text()[token].chars().nth(1).is_none())
}

impl Segmenter {
    /// The segmenter that best reproduces the tokens of `documents`.
    pub fn learn(documents: &[Document]) -> Self {
        if documents.iter().all(given_as_characters) {
            return Self::Characters;
        }
        let compounds = documents.iter().flat_map(|document| {
            let text = document.text();
            let tokens = document.structure().tokens.iter();
            tokens
                .filter(|&&token| Words.tokenize(text, token).len() > 1)
                .map(|&token| text[token].to_owned())
        });
        let count = |test: fn(&u8) -> bool| {
            documents.iter().flat_map(|document| document.text().bytes()).filter(test).count()
        };
        // Any real text has more than one capital in a thousand letters.
        let caseless = 1000 * (count(u8::is_ascii_uppercase) + 1) < count(u8::is_ascii_lowercase);
        Self::Words { compounds: compounds.collect(), caseless }
    }
}

impl Tokenizer for Segmenter {
    fn tokenize(&self, text: &str, within: Span) -> Vec<Span> {
        match self {
            Self::Characters => Characters.tokenize(text, within),
            Self::Words { compounds, .. } if compounds.is_empty() => Words.tokenize(text, within),
            Self::Words { compounds, .. } => join_compounds(text, &Words.tokenize(text, within), compounds),
        }
    }

    fn is_caseless(&self) -> bool {
        matches!(self, Self::Words { caseless: true, .. })
    }

    /// Words mean nothing to a model of characters, nor letters to a model of words.
    fn given<'a>(&self, document: &'a Document) -> Option<&'a [Span]> {
        Words.given(document).filter(|_| given_as_characters(document) == (*self == Self::Characters))
    }
}

fn join_compounds(text: &str, mut pieces: &[Span], compounds: &BTreeSet<String>) -> Vec<Span> {
    use std::ops::Bound::{Included, Unbounded};
    let mut tokens = Vec::new();
    while let Some(first) = pieces.first() {
        let mut taken = 1;
        for (index, last) in pieces.iter().enumerate().skip(1) {
            let run = &text[first.start..last.end];
            match compounds.range::<str, _>((Included(run), Unbounded)).next() {
                Some(compound) if compound == run => taken = index + 1,
                Some(compound) if compound.starts_with(run) => {}
                _ => break,
            }
        }
        tokens.push(Span::new(first.start, pieces[taken - 1].end));
        pieces = &pieces[taken..];
    }
    tokens
}
