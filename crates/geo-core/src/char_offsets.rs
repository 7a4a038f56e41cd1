use std::ops::Range;

use crate::Span;

/// Converts between the byte offsets of the API and the code-point offsets of JSON.
pub struct CharOffsets<'a> {
    text: &'a str,
    /// The number of characters that start before each block of bytes.
    before_block: Vec<usize>,
}

const BLOCK: usize = 64;

fn starts_char(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| starts_char(byte)).count()
}

impl<'a> CharOffsets<'a> {
    /// Indexes `text`.
    pub fn new(text: &'a str) -> Self {
        let mut before_block = vec![0];
        let mut total = 0;
        before_block.extend(text.as_bytes().chunks(BLOCK).map(|block| {
            total += count_chars(block);
            total
        }));
        Self { text, before_block }
    }

    /// The code points that `span` covers.
    pub fn char_range(&self, span: Span) -> Range<usize> {
        self.char_at(span.start)..self.char_at(span.end)
    }

    /// The span of some code points, unless they lie past the end.
    pub fn span(&self, char_range: Range<usize>) -> Option<Span> {
        Some(Span::new(self.byte_at(char_range.start)?, self.byte_at(char_range.end)?))
    }

    fn char_at(&self, byte: usize) -> usize {
        let block = byte / BLOCK;
        self.before_block[block] + count_chars(&self.text.as_bytes()[block * BLOCK..byte])
    }

    fn byte_at(&self, index: usize) -> Option<usize> {
        let block = self.before_block.partition_point(|&before| before <= index) - 1;
        let bytes = self.text.as_bytes();
        (block * BLOCK..bytes.len())
            .filter(|&at| starts_char(bytes[at]))
            .chain([bytes.len()])
            .nth(index - self.before_block[block])
    }
}
