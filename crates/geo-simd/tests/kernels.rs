//! Every kernel against its plain reference, on every instruction set that this processor runs.

use geo_simd::{Cell, Isa, LANES, Linear, Order, Precision, Products, SparseRows, gelu, softmax};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn numbers(seed: u64, scale: f32) -> impl FnMut(usize) -> Vec<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    move |count| (0..count).map(|_| random.random_range(-scale..scale)).collect()
}

fn weights_rounded(row: &[f32]) -> Vec<f32> {
    let step = row.iter().fold(0.0, |top, weight| weight.abs().max(top)) / 63.0;
    row.iter().map(|weight| (weight / step).round_ties_even() * step).collect()
}

fn inputs_rounded(row: &[f32]) -> Vec<f32> {
    let [low, high] = [f32::min, f32::max].map(|pick| row.iter().copied().reduce(pick).unwrap());
    let step = (high - low) * (1.0 / 255.0);
    row.iter()
        .map(|x| low + (f64::from(x - low) * f64::from(step.recip())).round_ties_even() as f32 * step)
        .collect()
}

/// One unit's new memory and state, from its old memory, its input products and its recurrent ones.
fn plain_unit(cell: Cell, values: [f64; 9]) -> (f64, f64) {
    let sigmoid = |x: f64| 1.0 / (1.0 + (-x).exp());
    let (memory, input, recurrent) = (values[0], &values[1..5], &values[5..]);
    let gate = |g: usize| input[g] + recurrent[g];
    if cell == Cell::Gru {
        let candidate = (input[2] + sigmoid(gate(0)) * recurrent[2]).tanh();
        let state = sigmoid(gate(1)) * memory + (1.0 - sigmoid(gate(1))) * candidate;
        return (state, state);
    }
    let memory = sigmoid(gate(1)) * memory + sigmoid(gate(0)) * gate(2).tanh();
    (memory, sigmoid(gate(3)) * memory.tanh())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn gelu_is_the_value_times_the_normal_integral(scale in 0.1..12f32, seed: u64) {
        let values = numbers(seed, scale)(2 * LANES);
        let density = |t: f64| (-t * t / 2.0).exp() / std::f64::consts::TAU.sqrt();
        let plain = |x: f64| x * (0.5 + (0..4000).map(|step| density((f64::from(step) + 0.5) * x / 4000.0) * x / 4000.0).sum::<f64>());
        for isa in Isa::all() {
            let mut fast = values.clone();
            gelu(isa, &mut fast);
            prop_assert!(fast.iter().zip(&values).all(|(&y, &x)| (f64::from(y) - plain(x.into())).abs() < 1e-6));
        }
    }

    #[test]
    fn softmax_is_the_plain_one(count in 1..=3 * LANES, scale in 0.01..2f32, seed: u64) {
        let values = numbers(seed, 100.0)(3 * LANES);
        let power = |at: usize| if at < count { (f64::from(values[at]) * f64::from(scale)).exp() } else { 0.0 };
        let total: f64 = (0..count).map(power).sum();
        for isa in Isa::all() {
            let mut fast = values.clone();
            softmax(isa, &mut fast, count, scale);
            prop_assert!(fast.iter().enumerate().all(|(at, &share)| (f64::from(share) - power(at) / total).abs() < 1e-5));
        }
    }

    #[test]
    fn linear_is_the_plain_product(
        precision in prop::sample::select(vec![Precision::Floats, Precision::Bytes]),
        rows in prop_oneof![0..14usize, 90..110usize],
        inputs in 1..70usize,
        outputs in 1..300usize,
        seed: u64,
    ) {
        let mut draw = numbers(seed, 1.0);
        let (weights, bias, input) = (draw(inputs * outputs), draw(outputs), draw(rows * (inputs + 3)));
        for isa in Isa::all() {
            let layer = Linear::new(isa, precision, &weights, &bias);
            let mut output = vec![0.0; rows * layer.stride()];
            layer.apply(&input, inputs + 3, &mut output);
            let is_rounded = layer.precision() == Precision::Bytes;
            let weights: Vec<_> = weights.chunks(inputs).map(|row| if is_rounded { weights_rounded(row) } else { row.to_vec() }).collect();
            for (x, y) in input.chunks(inputs + 3).zip(output.chunks(layer.stride())) {
                let mut alone = vec![0.0; layer.stride()];
                layer.apply_in(Order::Falling, x, inputs, &mut alone);
                prop_assert_eq!(&alone[..outputs], &y[..outputs]);
                let x = if is_rounded { inputs_rounded(&x[..inputs]) } else { x.to_vec() };
                for (j, w) in weights.iter().enumerate() {
                    let expected = bias[j] + w.iter().zip(&x).map(|(w, x)| w * x).sum::<f32>();
                    prop_assert!((y[j] - expected).abs() < 2e-5);
                }
            }
        }
    }

    #[test]
    fn a_gradient_is_the_sum_over_rows(rows in 0..150usize, inputs in 1..20usize, outputs in 1..90usize, seed: u64) {
        for isa in Isa::all() {
            let (mut draw, layer) = (numbers(seed, 1.0), Linear::new(isa, Precision::Floats, &vec![0.0; inputs * outputs], &vec![0.0; outputs]));
            let (input, slopes) = (draw(rows * inputs), draw(rows * layer.stride()));
            let plain = |i: usize, j: usize| {
                let pairs = input.chunks(inputs).zip(slopes.chunks(layer.stride()));
                pairs.map(|(x, slope)| x.get(i).unwrap_or(&1.0) * slope[j]).sum::<f32>()
            };
            let all = layer.gradient(&input, &slopes).concat();
            prop_assert_eq!(all.len(), (inputs + 1) * outputs);
            prop_assert!(all.iter().enumerate().all(|(at, sum)| (sum - plain(at / outputs, at % outputs)).abs() < 1e-4));
        }
    }

    #[test]
    fn sparse_rows_add_up(columns in 1..150u16, rows in 0..60usize, features in 0..600usize, seed: u64) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let table: Vec<(Vec<u16>, Vec<f32>)> = (0..rows).map(|row| {
            let share = random.random::<f64>().powi(3);
            let set: Vec<u16> = (0..columns).filter(|_| random.random_bool(share)).collect();
            let weights = numbers(row as u64, 1.0)(set.len());
            (set, weights)
        }).collect();
        let features: Vec<(u32, u64)> = (0..features).map(|_| (random.random_range(0..9), random.random_range(0..70))).collect();
        let mut expected = vec![0.0; 9 * usize::from(columns)];
        for &(row, hash) in &features {
            for (&column, weight) in table.get(hash as usize).into_iter().flat_map(|(set, weights)| set.iter().zip(weights)) {
                expected[row as usize * usize::from(columns) + usize::from(column)] += weight;
            }
        }
        let sparse = SparseRows::new(columns.into(), table.iter().enumerate().map(|(hash, (set, weights))| (hash as u64, &set[..], &weights[..])));
        for isa in Isa::all() {
            let mut sums = Vec::new();
            sparse.sum(isa, &features, 9, &mut sums);
            prop_assert!(sums.len() == expected.len() && sums.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-4));
        }
    }

    #[test]
    fn gates_follow_their_equations_and_finite_differences(
        cell in prop::sample::select(vec![Cell::Gru, Cell::Lstm]),
        scale in prop::sample::select(vec![1.0f32, 8.0, 300.0]),
        size in 1..50usize,
        seed: u64,
    ) {
        let (mut draw, mut unit, padded) = (numbers(seed, scale), numbers(!seed, 1.0), size.next_multiple_of(LANES));
        let (input, recurrent) = (draw(4 * size + LANES), draw(4 * size + LANES));
        let (before, by_state, by_new) = (unit(padded), unit(padded), unit(padded));
        let products = Products { size, input: &input, recurrent: &recurrent };
        let tolerance = 3e-6 * f64::from(scale);
        for isa in Isa::all() {
            let (mut memory, mut state, mut by_memory) = (before.clone(), vec![0.0; padded], by_new.clone());
            let (mut by_input, mut by_recurrent) = (input.clone(), input.clone());
            cell.forward(isa, products, &mut memory, &mut state);
            cell.backward(isa, products, &before, &by_state, &mut by_memory, [&mut by_input, &mut by_recurrent]);
            for j in 0..size {
                let gather = |memory: &[f32], input: &[f32], recurrent: &[f32]| -> [f64; 9] {
                    let value = |k: usize| if k == 0 { memory[j] } else { [input, recurrent][(k - 1) / 4][(k - 1) % 4 * size + j] };
                    std::array::from_fn(|k| value(k).into())
                };
                let values = gather(&before, &input, &recurrent);
                let expected = plain_unit(cell, values);
                prop_assert!((f64::from(memory[j]) - expected.0).abs() < tolerance);
                prop_assert!((f64::from(state[j]) - expected.1).abs() < tolerance);

                let slopes = gather(&by_memory, &by_input, &by_recurrent);
                for k in (0..9).filter(|&k| k == 0 || (k - 1) % 4 < cell.gates()) {
                    let loss = |nudge: f64| {
                        let mut values = values;
                        values[k] += nudge;
                        let (memory, state) = plain_unit(cell, values);
                        memory * f64::from(by_new[j]) + state * f64::from(by_state[j])
                    };
                    prop_assert!((slopes[k] - (loss(1e-6) - loss(-1e-6)) / 2e-6).abs() < tolerance * f64::from(scale));
                }
            }
        }
    }
}
