//! The trellis against the plain recurrences, on every instruction set that this processor runs.

use geo_simd::{Isa, Trellis};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Each token's score for each tag, with `join` over the tags before it.
fn plain(transitions: &[Vec<f32>], emissions: &[f32], join: fn(f64, f64) -> f64) -> Vec<Vec<f64>> {
    let (tags, mut rows) = (transitions.len() - 1, Vec::<Vec<f64>>::new());
    for emission in emissions.chunks(tags) {
        let arriving = |to: usize| match rows.last() {
            Some(last) => {
                (0..tags).map(|from| last[from] + f64::from(transitions[from][to])).reduce(join).unwrap()
            }
            None => transitions[tags][to].into(),
        };
        let row = (0..tags).map(|to| arriving(to) + f64::from(emission[to])).collect();
        rows.push(row);
    }
    rows
}

fn log_add(a: f64, b: f64) -> f64 {
    if a.max(b).is_finite() { a.max(b) + (-(a - b).abs()).exp().ln_1p() } else { a }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn paths_and_sums_are_the_plain_ones(tags in 1..130usize, length in 1..20usize, scale in 0.5..9f32, seed: u64) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        // As in a tag scheme: some tags lead only to their neighbours, and some are reached only from them.
        let [hubs, open] = [(); 2].map(|()| (0..=tags).map(|tag| tag % tags == 0 || random.random()).collect::<Vec<bool>>());
        let mut step = |from: usize, to: usize| {
            let is_legal = hubs[from] && open[to] || from.abs_diff(to) <= 2 && random.random();
            if is_legal { random.random_range(-3.0..3.0) } else { f32::NEG_INFINITY }
        };
        let transitions: Vec<Vec<f32>> = (0..=tags).map(|from| (0..=tags).map(|to| step(from, to)).collect()).collect();
        let emissions: Vec<f32> = (0..length * tags).map(|_| random.random_range(-scale..scale)).collect();
        let ended = |rows: &[Vec<f64>], join| (0..tags).map(|tag| rows[length - 1][tag] + f64::from(transitions[tag][tags])).reduce(join).unwrap();
        let best = ended(&plain(&transitions, &emissions, f64::max), f64::max as fn(f64, f64) -> f64);
        let forward = plain(&transitions, &emissions, log_add);
        let total = ended(&forward, log_add);
        let reversed: Vec<Vec<f32>> = (0..=tags).map(|to| transitions.iter().map(|row| row[to]).collect()).collect();
        let backward = plain(&reversed, &emissions.rchunks(tags).collect::<Vec<_>>().concat(), log_add);

        for isa in Isa::all() {
            let trellis = Trellis::new(isa, tags, |from, to| transitions[from][to]);
            let path = [vec![tags], trellis.best_path(&emissions), vec![tags]].concat();
            let steps: f32 = path.windows(2).map(|step| transitions[step[0]][step[1]]).sum();
            let emitted: f32 = emissions.chunks(tags).zip(&path[1..]).map(|(row, &tag)| row[tag]).sum();
            prop_assert!((f64::from(steps + emitted) - best).abs() < 1e-3);

            let sums = trellis.sums(&emissions).unwrap();
            prop_assert!((sums.log_partition - total).abs() < 1e-4);
            for (token, tag) in (0..length).flat_map(|token| (0..tags).map(move |tag| (token, tag))) {
                let through = forward[token][tag] + backward[length - 1 - token][tag] - f64::from(emissions[token * tags + tag]);
                let at = token * trellis.stride() + tag;
                prop_assert!((f64::from(sums.alpha[at] * sums.beta[at]) - (through - total).exp()).abs() < 1e-5);
            }
        }
    }
}
