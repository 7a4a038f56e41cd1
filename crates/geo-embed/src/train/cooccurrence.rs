//! GloVe's counts, in a grid of tiles.
//!
//! Each pass over the text counts only some of the rows, so that its table stays small and no
//! partial counts ever need merging. Finished tiles stay in memory up to a limit, and the rest go
//! to a temporary file.

use std::borrow::Cow;
use std::io;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::TrainConfig;
use crate::spool::Spool;
use crate::text::{BREAK, Ranked};

/// Word `w` belongs to stripe `w % STRIPES`, and a tile is a stripe of words by one of contexts.
pub(super) const STRIPES: usize = 32;
/// What a pair takes at most while it is counted: the table as it doubles, then the sorted copy.
const COUNTING_BYTES: usize = 48;

/// A word, its context, and the bits of their count, in which a pair `d` apart adds `1 / d`.
pub(super) type Pair = [u32; 3];

pub(super) enum Piece {
    Held(Vec<Pair>),
    Spilled { start: u64, length: usize },
}

pub(super) struct Counts {
    /// The pieces of each tile, by the words' stripe and then the contexts'. Each is shuffled.
    pub tiles: Vec<Vec<Vec<Piece>>>,
    spool: Spool,
}

struct Counter<'a> {
    text: &'a Ranked<'a>,
    config: &'a TrainConfig,
    spool: Spool,
    /// Half of the memory limit is for finished pieces, and half for the threads' tables.
    room: AtomicUsize,
    table_limit: usize,
}

impl Counts {
    pub fn new(text: &Ranked, config: &TrainConfig) -> io::Result<Self> {
        let half = config.memory_limit / 2;
        // One row must always fit.
        let table_limit = (half / rayon::current_num_threads() / COUNTING_BYTES).max(text.words.len());
        let counter = Counter { text, config, spool: Spool::new()?, room: half.into(), table_limit };
        let stripe = |stripe| {
            let mut tiles: Vec<Vec<Piece>> = (0..STRIPES).map(|_| Vec::new()).collect();
            counter.count(stripe as u64, STRIPES as u64, &mut tiles).map(|()| tiles)
        };
        let tiles = (0..STRIPES).into_par_iter().with_max_len(1).map(stripe).collect::<io::Result<_>>()?;
        Ok(Self { tiles, spool: counter.spool })
    }

    pub fn read<'a>(&self, piece: &'a Piece) -> io::Result<Cow<'a, [Pair]>> {
        match *piece {
            Piece::Held(ref pairs) => Ok(pairs.into()),
            Piece::Spilled { start, length } => {
                let mut pairs = vec![Pair::default(); length];
                self.spool.read(start, bytemuck::cast_slice_mut(&mut pairs)).map(|()| pairs.into())
            }
        }
    }
}

impl Counter<'_> {
    /// Counts the words whose number leaves `remainder` by `modulus`, a power of two.
    fn count(&self, remainder: u64, modulus: u64, tiles: &mut [Vec<Piece>]) -> io::Result<()> {
        let Some(table) = self.table(|word| u64::from(word) & (modulus - 1) == remainder)? else {
            self.count(remainder, 2 * modulus, tiles)?;
            return self.count(remainder + modulus, 2 * modulus, tiles);
        };
        let mut pieces = vec![Vec::new(); STRIPES];
        for (key, count) in table {
            let [word, context] = [(key >> 32) as u32, key as u32];
            pieces[context as usize % STRIPES].push([word, context, (count as f32).to_bits()]);
        }
        let mut random =
            Xoshiro256PlusPlus::seed_from_u64(self.config.seed.rotate_left(32) ^ (modulus + remainder));
        for (mut pairs, tile) in pieces.into_iter().zip(tiles) {
            // A table's order differs from run to run.
            pairs.sort_unstable_by_key(|&[word, context, _]| u64::from(word) << 32 | u64::from(context));
            pairs.shuffle(&mut random);
            pairs.shrink_to_fit();
            let bytes: &[u8] = bytemuck::cast_slice(&pairs);
            tile.push(match self.room.try_update(Relaxed, Relaxed, |room| room.checked_sub(bytes.len())) {
                Ok(_) => Piece::Held(pairs),
                Err(_) => Piece::Spilled { start: self.spool.append(bytes)?, length: pairs.len() },
            });
        }
        Ok(())
    }

    /// `None` if it outgrows its limit.
    fn table(&self, wanted: impl Fn(u32) -> bool) -> io::Result<Option<HashMap<u64, f64>>> {
        let window = self.config.window;
        let weights: Vec<f64> = (1..=window).map(|distance| (distance as f64).recip()).collect();
        let mut table: HashMap<u64, f64> = HashMap::default();
        // A line may go on from the block before.
        let mut words = Vec::new();
        for block in 0..self.text.blocks() {
            words.drain(..words.len().saturating_sub(window));
            let counted = words.len();
            words.extend(self.text.block(block)?);
            for (centre, &word) in
                words.iter().enumerate().filter(|&(_, &word)| wanted(word) && word != BREAK)
            {
                let before = (0..centre).rev().zip(&weights).take_while(|&(at, _)| words[at] != BREAK);
                let after = (centre + 1..words.len()).zip(&weights).take_while(|&(at, _)| words[at] != BREAK);
                for (at, weight) in before.chain(after).filter(|&(at, _)| at.max(centre) >= counted) {
                    *table.entry(u64::from(word) << 32 | u64::from(words[at])).or_default() += weight;
                }
                if table.len() > self.table_limit {
                    return Ok(None);
                }
            }
        }
        Ok(Some(table))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::RngExt;

    use super::*;
    use crate::{Algorithm, Text};

    #[test]
    fn counts_are_the_plain_ones_whether_they_spill_or_not() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut line =
            |length| (0..length).map(|_| random.random_range(0..150).to_string()).collect::<Vec<_>>();
        let lines = [1, 7, 20_000, 0, 300].map(&mut line);
        let mut text = Text::new().unwrap();
        lines.iter().for_each(|line| text.push(line.iter().map(String::as_str)).unwrap());
        let text = Ranked::new(&text, 1).unwrap();

        let mut expected: BTreeMap<[usize; 2], f32> = BTreeMap::new();
        for line in &lines {
            let rank = |at: usize| text.words.get_index_of(line[at].as_str()).unwrap();
            for (at, distance) in
                (0..line.len()).flat_map(|at| (1..=3.min(at)).map(move |distance| (at, distance)))
            {
                for pair in [[rank(at), rank(at - distance)], [rank(at - distance), rank(at)]] {
                    *expected.entry(pair).or_default() += (distance as f32).recip();
                }
            }
        }
        for memory_limit in [1 << 30, 20_000] {
            let counts = Counts::new(
                &text,
                &TrainConfig { window: 3, memory_limit, ..TrainConfig::new(Algorithm::Glove) },
            )
            .unwrap();
            let pieces = || counts.tiles.iter().flatten().flatten();
            assert_eq!(pieces().any(|piece| matches!(piece, Piece::Spilled { .. })), memory_limit < 1 << 30);
            let pairs: Vec<Pair> =
                pieces().flat_map(|piece| counts.read(piece).unwrap().into_owned()).collect();
            assert_eq!(pairs.len(), expected.len());
            for [word, context, count] in pairs {
                assert!((f32::from_bits(count) - expected[&[word as usize, context as usize]]).abs() < 1e-4);
            }
        }
    }
}
