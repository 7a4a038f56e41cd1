use std::ops::{Index, Range};

use serde::{Deserialize, Serialize};

/// A half-open range of UTF-8 bytes in a document's original text. `&text[span]` is its surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(usize, usize)", into = "(usize, usize)")]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// The bytes `start..end`.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// Where `piece`, which must be a slice of `text`, stands in it.
    pub fn of(piece: &str, text: &str) -> Self {
        Self::new(0, piece.len()).shifted(piece.as_ptr().addr() - text.as_ptr().addr())
    }

    /// The same bytes as a standard range.
    pub const fn byte_range(self) -> Range<usize> {
        self.start..self.end
    }

    /// The length in bytes.
    pub const fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    /// The span of a part of a text, as a span of the whole in which that part starts at `start`.
    pub const fn shifted(self, start: usize) -> Self {
        Self::new(start + self.start, start + self.end)
    }

    /// Whether it covers nothing.
    pub const fn is_empty(self) -> bool {
        self.end <= self.start
    }

    /// Whether it covers one or more whole characters of `text`.
    pub fn fits(self, text: &str) -> bool {
        !self.is_empty() && text.get(self.byte_range()).is_some()
    }

    /// The span without the white space at its ends.
    pub fn trim(self, text: &str) -> Self {
        let rest = text[self].trim_start();
        let start = self.end - rest.len();
        Self::new(start, start + rest.trim_end().len())
    }

    /// What to quote as evidence for this span: its sentence among the ordered `sentences` of
    /// `text`, up to 300 bytes to either side.
    pub fn context(self, text: &str, sentences: &[Span]) -> Self {
        const REACH: usize = 300;
        let first = sentences.get(sentences.partition_point(|sentence| sentence.end <= self.start));
        let last = sentences.get(sentences.partition_point(|sentence| sentence.end < self.end));
        let start = first.unwrap_or(&self).start.clamp(self.start.saturating_sub(REACH), self.start);
        let end = last.unwrap_or(&self).end.clamp(self.end, self.end + REACH);
        Self::new(text.ceil_char_boundary(start), text.floor_char_boundary(end))
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

impl From<(usize, usize)> for Span {
    fn from((start, end): (usize, usize)) -> Self {
        Self::new(start, end)
    }
}

impl From<Span> for (usize, usize) {
    fn from(span: Span) -> Self {
        (span.start, span.end)
    }
}

impl Index<Span> for str {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[span.byte_range()]
    }
}
