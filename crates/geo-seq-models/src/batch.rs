use std::cmp::Reverse;
use std::ops::Range;

/// Sentences with no padding, laid out step by step: every first token, longest sentence first,
/// then every second token, and so on. It is libtorch's packed sequence.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    /// The token of each row.
    pub ids: Vec<u32>,
    /// The rows of each step. No step has more than the one before.
    pub steps: Vec<Range<usize>>,
    /// The row of each token, taking the sentences one after the other as they were given.
    pub rows: Vec<usize>,
}

impl Batch {
    pub fn new(sentences: &[Vec<u32>]) -> Self {
        let mut order: Vec<usize> = (0..sentences.len()).collect();
        order.sort_by_key(|&index| Reverse(sentences[index].len()));
        let mut total = 0;
        let starts: Vec<usize> = sentences
            .iter()
            .map(|sentence| {
                total += sentence.len();
                total - sentence.len()
            })
            .collect();
        let mut batch = Self { ids: Vec::with_capacity(total), steps: Vec::new(), rows: vec![0; total] };
        while batch.ids.len() < total {
            let (step, first) = (batch.steps.len(), batch.ids.len());
            for &index in order.iter().take_while(|&&index| step < sentences[index].len()) {
                batch.rows[starts[index] + step] = batch.ids.len();
                batch.ids.push(sentences[index][step]);
            }
            batch.steps.push(first..batch.ids.len());
        }
        batch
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
