//! A sentence in which each known word, and each phrase captured so far, is one character.

use std::ops::Range;

use geo_core::{Span, TermMatch, is_unspaced};

/// Classes are numbered through a private-use plane.
const FIRST_SYMBOL: u32 = 0xF_0000;

pub(super) fn symbol(class: usize) -> char {
    char::from_u32(FIRST_SYMBOL + class as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn class_of(symbol: char) -> Option<usize> {
    u32::from(symbol).checked_sub(FIRST_SYMBOL).map(|class| class as usize)
}

#[derive(Default)]
pub(super) struct Symbols {
    text: String,
    /// For each byte of `text`, what its character stands for in the sentence.
    sources: Vec<Span>,
    /// The last `sources`, whose memory the next rule takes again.
    spare: Vec<Span>,
}

impl Symbols {
    pub fn new(sentence: &str, words: &[TermMatch]) -> Self {
        let mut symbols = Self::default();
        let mut reached = 0;
        for word in words {
            symbols.push_literal(sentence, reached..word.span.start);
            symbols.push(symbol(word.class), word.span);
            reached = word.span.end;
        }
        symbols.push_literal(sentence, reached..sentence.len());
        symbols
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces each range of the text, in order and without overlap, by the symbol of a class.
    pub fn reduce(&mut self, captures: &[(Range<usize>, usize)]) {
        let mut old = std::mem::take(self);
        self.sources = std::mem::take(&mut old.spare);
        self.sources.clear();
        let mut reached = 0;
        for (range, class) in captures {
            self.copy(&old, reached..range.start);
            self.push(
                symbol(*class),
                Span::new(old.sources[range.start].start, old.sources[range.end - 1].end),
            );
            reached = range.end;
        }
        self.copy(&old, reached..old.text.len());
        self.spare = old.sources;
    }

    /// The class of each symbol, with what it stands for.
    pub fn classed(&self) -> impl Iterator<Item = (Span, usize)> {
        self.text.char_indices().filter_map(|(at, c)| Some((self.sources[at], class_of(c)?)))
    }

    fn copy(&mut self, from: &Self, range: Range<usize>) {
        self.text.push_str(&from.text[range.clone()]);
        self.sources.extend_from_slice(&from.sources[range]);
    }

    fn push(&mut self, c: char, source: Span) {
        self.text.push(c);
        self.sources.resize(self.text.len(), source);
    }

    /// Patterns see ASCII for its full-width forms, one kind of dash, and single spaces, none of
    /// them next to a Chinese character.
    fn push_literal(&mut self, sentence: &str, range: Range<usize>) {
        let mut chars =
            sentence[range.clone()].char_indices().map(|(at, c)| (range.start + at, c)).peekable();
        while let Some((start, c)) = chars.next() {
            let mut end = start + c.len_utf8();
            let seen = match c {
                _ if c.is_whitespace() => {
                    while let Some((at, space)) = chars.next_if(|(_, c)| c.is_whitespace()) {
                        end = at + space.len_utf8();
                    }
                    if sentence[..start].ends_with(is_unspaced) || sentence[end..].starts_with(is_unspaced) {
                        continue;
                    }
                    ' '
                }
                '！'..='～' => geo_core::narrow(c),
                '‐'..='―' | '−' => '-',
                '’' => '\'',
                _ if class_of(c).is_some() => char::REPLACEMENT_CHARACTER,
                _ => c,
            };
            self.push(seen, Span::new(start, end));
        }
    }
}
