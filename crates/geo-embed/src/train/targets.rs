use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::Loss;

/// The noise has this many places for each word, on average, and at least the number after it.
const PLACES_PER_WORD: usize = 64;
const FEWEST_PLACES: usize = 1 << 18;

/// For a word to predict: the output rows to score, each with the answer that it should give.
pub(super) enum Targets {
    /// Words in random order, each as often as its count to the power 3/4. Reading on through
    /// them is a fair sample, and unlike a draw for each it never misses the cache.
    Sampled { noise: Vec<u32>, count: usize },
    /// For each word and then each inner node: its parent among the inner nodes, and on which side.
    Tree(Vec<(u32, bool)>),
}

impl Targets {
    /// `counts` descend, and there are at least two.
    pub fn new(loss: Loss, counts: &[u64], random: &mut Xoshiro256PlusPlus) -> Self {
        match loss {
            Loss::HierarchicalSoftmax => Self::Tree(huffman(counts)),
            Loss::NegativeSampling(count) => {
                let weights = || counts.iter().map(|&count| (count as f64).powf(0.75));
                let scale = FEWEST_PLACES.max(PLACES_PER_WORD * counts.len()) as f64 / weights().sum::<f64>();
                let (mut noise, mut reached) = (Vec::new(), 0.0);
                for (word, weight) in (0..).zip(weights()) {
                    reached += weight * scale;
                    noise.resize(reached.round() as usize, word);
                }
                noise.shuffle(random);
                Self::Sampled { noise, count }
            }
        }
    }

    /// `cursor` is the caller's place in the noise, and may start anywhere.
    pub fn choose(&self, word: u32, cursor: &mut usize, rows: &mut Vec<u32>, answers: &mut Vec<f32>) {
        rows.clear();
        answers.clear();
        match self {
            Self::Sampled { noise, count } => {
                rows.push(word);
                *cursor += count;
                if *cursor + count > noise.len() {
                    *cursor %= noise.len() - count;
                }
                rows.extend(noise[*cursor..][..*count].iter().filter(|&&other| other != word));
                answers.push(1.0);
                answers.resize(rows.len(), 0.0);
            }
            Self::Tree(parents) => {
                let words = parents.len() / 2 + 1;
                let mut node = word as usize;
                while let Some(&(parent, side)) = parents.get(node) {
                    rows.push(parent);
                    answers.push(f32::from(side));
                    node = words + parent as usize;
                }
            }
        }
    }
}

/// Both the words from the last and the inner nodes from the first come in rising order, so the
/// lightest node is always at the front of one of the two.
fn huffman(counts: &[u64]) -> Vec<(u32, bool)> {
    let words = counts.len();
    let mut parents = vec![(0, false); 2 * words - 2];
    let mut weights = counts.to_vec();
    let (mut words_left, mut next_inner) = (words, words);
    for inner in 0..words - 1 {
        let mut sum = 0;
        for side in [false, true] {
            let node = if words_left > 0
                && weights.get(next_inner).is_none_or(|&inner| weights[words_left - 1] < inner)
            {
                words_left -= 1;
                words_left
            } else {
                next_inner += 1;
                next_inner - 1
            };
            parents[node] = (inner as u32, side);
            sum += weights[node];
        }
        weights.push(sum);
    }
    parents
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn common_words_have_short_distinct_codes() {
        let tree = Targets::new(
            Loss::HierarchicalSoftmax,
            &[45, 16, 13, 12, 9, 5],
            &mut Xoshiro256PlusPlus::seed_from_u64(0),
        );
        let code = |word| {
            let (mut rows, mut answers) = (Vec::new(), Vec::new());
            tree.choose(word, &mut 0, &mut rows, &mut answers);
            answers.iter().rev().map(|answer| answer.to_string()).collect::<String>()
        };
        assert_eq!([0, 1, 2, 3, 4, 5].map(code), ["0", "111", "101", "100", "1101", "1100"]);
    }
}
