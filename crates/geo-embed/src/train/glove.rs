//! GloVe by AdaGrad. Tiles on one diagonal of the grid share no word and no context, so threads
//! take them without locks (Gemulla et al., 2011), and a tile's vectors stay in the cache.

use geo_core::Progress;
use geo_simd::{Isa, ROW_LANES, glove_step, prefetch};
use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::TrainConfig;
use super::cooccurrence::{Counts, Pair, STRIPES};
use crate::Result;
use crate::text::Ranked;

const EPOCHS: usize = 15;
const WEIGHT_POWER: f32 = 0.75;
/// How many pairs ahead rows are fetched.
const LOOK_AHEAD: usize = 4;

/// The words, or the contexts, of one stripe.
struct Stripe {
    /// For each: its vector, then the sums of its squared gradients.
    rows: Vec<f32>,
    /// For each: its bias, and the sum of that's squared gradients.
    biases: Vec<[f32; 2]>,
}

impl Stripe {
    fn random(words: usize, dimensions: usize, random: &mut Xoshiro256PlusPlus) -> Self {
        let (stride, bound) = (dimensions.next_multiple_of(ROW_LANES), 0.5 / dimensions as f32);
        let value = |at: usize| match at % (2 * stride) {
            column if column < dimensions => random.random_range(-bound..bound),
            column => f32::from(column >= stride),
        };
        Self { rows: (0..words * 2 * stride).map(value).collect(), biases: vec![[0.0, 1.0]; words] }
    }
}

/// The sum of each word's two vectors, as the GloVe paper advises.
pub(super) fn train(
    text: &Ranked,
    config: &TrainConfig,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<Array2<f32>> {
    let counts = Counts::new(text, config)?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(config.seed);
    let (size, dimensions) = (text.words.len(), config.dimensions);
    let mut side = || -> Vec<_> {
        (0..STRIPES).map(|_| Stripe::random(size.div_ceil(STRIPES), dimensions, &mut random)).collect()
    };
    let (mut words, mut contexts) = (side(), side());

    let mut diagonals: Vec<usize> = (0..STRIPES).collect();
    let epochs = config.epochs.unwrap_or(EPOCHS);
    for epoch in 0..epochs {
        diagonals.shuffle(&mut random);
        let (mut loss, mut pairs) = (0.0, 0);
        for (done, &diagonal) in diagonals.iter().enumerate() {
            contexts.rotate_left(diagonal);
            let tiles = words.par_iter_mut().zip(&mut contexts).enumerate().with_max_len(1);
            let results = tiles.map(|(stripe, (words, contexts))| {
                counts.tiles[stripe][(stripe + diagonal) % STRIPES].iter().try_fold(
                    (0.0, 0),
                    |(loss, count), piece| {
                        counts
                            .read(piece)
                            .map(|pairs| (loss + fit(&pairs, words, contexts, config), count + pairs.len()))
                    },
                )
            });
            for (tile_loss, tile_pairs) in results.collect::<std::io::Result<Vec<_>>>()? {
                (loss, pairs) = (loss + tile_loss, pairs + tile_pairs);
            }
            contexts.rotate_right(diagonal);
            if !loss.is_finite() {
                return Err(geo_core::Error::Diverged.into());
            }
            let epoch = epoch as f32 + (done + 1) as f32 / STRIPES as f32;
            report(Progress { epoch, epochs, loss: loss / pairs.max(1) as f64, dev_f1: None });
        }
    }
    let width = 2 * dimensions.next_multiple_of(ROW_LANES);
    Ok(Array2::from_shape_fn((size, dimensions), |(word, column)| {
        let at = word / STRIPES * width + column;
        words[word % STRIPES].rows[at] + contexts[word % STRIPES].rows[at]
    }))
}

/// One step for each pair. Returns the summed loss.
fn fit(pairs: &[Pair], words: &mut Stripe, contexts: &mut Stripe, config: &TrainConfig) -> f64 {
    let (isa, rate, width) =
        (Isa::best(), config.learning_rate, 2 * config.dimensions.next_multiple_of(ROW_LANES));
    let row = |number: u32| number as usize / STRIPES * width..(number as usize / STRIPES + 1) * width;
    let (mut loss, log_max) = (0.0, config.x_max.ln());
    for (index, &[word, context, count]) in pairs.iter().enumerate() {
        if let Some(&[word, context, _]) = pairs.get(index + LOOK_AHEAD) {
            prefetch(&words.rows[row(word)]);
            prefetch(&contexts.rows[row(context)]);
        }
        let biases =
            [&mut words.biases[word as usize / STRIPES], &mut contexts.biases[context as usize / STRIPES]];
        let log_count = f32::from_bits(count).ln();
        let weight = (WEIGHT_POWER * (log_count - log_max).min(0.0)).exp();
        let target = log_count - biases[0][0] - biases[1][0];
        let error = glove_step(
            isa,
            &mut words.rows[row(word)],
            &mut contexts.rows[row(context)],
            target,
            weight * rate,
        );
        // As in Stanford's trainer, a bias steps without the learning rate.
        let slope = weight * error;
        for [bias, squares] in biases {
            *bias -= slope / squares.sqrt();
            *squares += slope * slope;
        }
        loss += f64::from(slope * error / 2.0);
    }
    loss
}
