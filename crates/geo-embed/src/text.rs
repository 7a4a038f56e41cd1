use std::cmp::Reverse;
use std::io;

use crate::spool::Spool;
use crate::vectors::Words;
use crate::{Error, Result};

/// Ends a line in the stream of word numbers, and marks a word that training leaves out.
pub(crate) const BREAK: u32 = u32::MAX;
/// Word numbers in a block, which is what a thread takes at a time.
const BLOCK: usize = 1 << 14;

/// Tokens to train on. It keeps the distinct words in memory and their order in a temporary
/// file, at four bytes a token, so the source is read and prepared only once.
#[derive(Debug)]
pub struct Text {
    words: Words,
    counts: Vec<u64>,
    spool: Spool,
    spooled_blocks: usize,
    tail: Vec<u32>,
}

impl Text {
    /// No text yet.
    ///
    /// # Errors
    /// If no temporary file can be made.
    pub fn new() -> Result<Self> {
        Ok(Self {
            words: Words::default(),
            counts: Vec::new(),
            spool: Spool::new()?,
            spooled_blocks: 0,
            tail: Vec::new(),
        })
    }

    /// Adds a line of tokens. No window reaches across its ends.
    ///
    /// # Errors
    /// If the temporary file cannot be written.
    pub fn push<'a>(&mut self, tokens: impl IntoIterator<Item = &'a str>) -> Result<()> {
        for token in tokens {
            let number = self.words.get_index_of(token).unwrap_or_else(|| {
                self.counts.push(0);
                self.words.insert_full(token.into()).0
            });
            self.counts[number] += 1;
            self.append(number as u32)?;
        }
        self.append(BREAK)
    }

    /// How many tokens it holds.
    pub fn tokens(&self) -> u64 {
        self.counts.iter().sum()
    }

    fn append(&mut self, number: u32) -> Result<()> {
        self.tail.push(number);
        if self.tail.len() == BLOCK {
            self.spool.append(bytemuck::cast_slice(&self.tail))?;
            self.spooled_blocks += 1;
            self.tail.clear();
        }
        Ok(())
    }
}

/// A text with only its commoner words, numbered from the commonest.
pub(crate) struct Ranked<'a> {
    text: &'a Text,
    pub words: Words,
    pub counts: Vec<u64>,
    ranks: Vec<u32>,
}

impl<'a> Ranked<'a> {
    pub fn new(text: &'a Text, min_count: u64) -> Result<Self> {
        let mut kept: Vec<usize> =
            (0..text.counts.len()).filter(|&word| text.counts[word] >= min_count).collect();
        kept.sort_by_key(|&word| Reverse(text.counts[word]));
        let mut ranks = vec![BREAK; text.counts.len()];
        kept.iter().zip(0..).for_each(|(&word, rank)| ranks[word] = rank);
        let words = kept.iter().map(|&word| text.words[word].clone()).collect();
        let ranked =
            Self { text, words, counts: kept.iter().map(|&word| text.counts[word]).collect(), ranks };
        for block in 0..ranked.blocks() {
            if ranked.words.len() > 1 && ranked.block(block)?.windows(2).any(|pair| !pair.contains(&BREAK)) {
                return Ok(ranked);
            }
        }
        Err(Error::TooLittleText { tokens: text.tokens(), min_count })
    }

    pub fn blocks(&self) -> usize {
        self.text.spooled_blocks + 1
    }

    /// The words of a block, with [`BREAK`] between lines.
    pub fn block(&self, index: usize) -> io::Result<Vec<u32>> {
        let mut numbers =
            if index < self.text.spooled_blocks { vec![0; BLOCK] } else { self.text.tail.clone() };
        if index < self.text.spooled_blocks {
            self.text
                .spool
                .read((index * BLOCK * size_of::<u32>()) as u64, bytemuck::cast_slice_mut(&mut numbers))?;
        }
        numbers.retain_mut(|number| {
            let Some(&rank) = self.ranks.get(*number as usize) else { return true };
            *number = rank;
            rank != BREAK
        });
        Ok(numbers)
    }
}
