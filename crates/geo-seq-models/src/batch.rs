use std::borrow::Borrow;
use std::cmp::Reverse;
use std::ops::Range;

use crate::Source;
use crate::inputs::{Encoded, Entry, Field};

/// Sentences with no padding. Their tokens are laid out step by step: every first token, longest
/// sentence first, then every second token, and so on. It is libtorch's packed sequence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    /// The rows of each step. No step has more than the one before.
    pub steps: Vec<Range<usize>>,
    /// The row of each token, taking the sentences one after the other as they were given.
    pub rows: Vec<usize>,
    /// For each field, its number of cells and what goes into them.
    pub fields: Vec<(usize, Vec<Entry>)>,
    /// The row of each letter's token.
    pub letters: Vec<usize>,
    /// What BERT reads. Its rows are the pieces of one window after the other.
    pub windows: Vec<Vec<u32>>,
    /// For each token's row, BERT's row of its first piece.
    pub first_pieces: Vec<usize>,
}

impl Batch {
    pub fn new(sentences: &[impl Borrow<Encoded>], fields: &[Field]) -> Self {
        let mut batch =
            Self::packed(&sentences.iter().map(|sentence| sentence.borrow().length).collect::<Vec<_>>());
        batch.fields.resize(fields.len(), Default::default());
        batch.first_pieces.resize(batch.rows.len(), 0);
        let (mut rows, mut pieces) = (batch.rows.as_slice(), 0);
        for sentence in sentences.iter().map(Borrow::borrow) {
            let rows = rows.split_off(..sentence.length).unwrap_or_default();
            for ((field, entries), (cells, all)) in fields.iter().zip(&sentence.fields).zip(&mut batch.fields)
            {
                let (slots, spelt) = (field.source.slots(), field.source == Source::Letters);
                let moved = |cell: usize| {
                    if spelt { *cells + cell } else { rows[cell / slots] * slots + cell % slots }
                };
                all.extend(
                    entries.iter().map(|entry| Entry { cell: moved(entry.cell as usize) as u32, ..*entry }),
                );
                *cells += slots * if spelt { sentence.letters.len() } else { sentence.length };
            }
            batch.letters.extend(sentence.letters.iter().map(|&token| rows[token as usize]));
            for (&row, &first) in rows.iter().zip(&sentence.pieces.firsts) {
                batch.first_pieces[row] = pieces + first;
            }
            pieces += sentence.pieces.windows.iter().map(Vec::len).sum::<usize>();
            batch.windows.extend_from_slice(&sentence.pieces.windows);
        }
        batch
    }

    fn packed(lengths: &[usize]) -> Self {
        let mut total = 0;
        let starts = lengths.iter().map(|&length| {
            total += length;
            (Reverse(length), total - length)
        });
        let mut order: Vec<_> = starts.collect();
        order.sort_unstable();
        let (mut batch, mut row) = (Self { rows: vec![0; total], ..Self::default() }, 0);
        while row < total {
            let (step, first) = (batch.steps.len(), row);
            for (_, start) in order.iter().take_while(|(Reverse(length), _)| step < *length) {
                batch.rows[start + step] = row;
                row += 1;
            }
            batch.steps.push(first..row);
        }
        batch
    }

    /// The number of tokens.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The number of sentences.
    pub fn width(&self) -> usize {
        self.steps.first().map_or(0, Range::len)
    }

    /// The steps in the order that direction 0 (forward) or 1 (backward) takes them.
    pub fn steps_in(&self, direction: usize) -> Vec<Range<usize>> {
        if direction == 0 { self.steps.clone() } else { self.steps.iter().rev().cloned().collect() }
    }
}
