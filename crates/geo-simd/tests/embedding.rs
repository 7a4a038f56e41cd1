//! The kernels for word vectors against their plain references, on every instruction set here.

use geo_simd::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn numbers(seed: u64) -> impl FnMut(usize) -> Vec<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    move |count| (0..count).map(|_| random.random_range(-1.0..1.0)).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add(sum: &mut [f32], factor: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

fn close(a: &[f32], b: &[f32]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-4 * (1.0 + b.abs()))
}

fn shared(rows: &[Vec<f32>]) -> SharedRows {
    let mut values = rows.iter().flatten();
    SharedRows::new(rows.len(), rows[0].len(), |_| *values.next().unwrap())
}

fn contents(shared: &SharedRows, rows: u32) -> Vec<f32> {
    let mut copies = Copies::new(0, shared);
    copies.read_each(Isa::best(), shared, &(0..rows).collect::<Vec<_>>());
    (0..rows as usize).flat_map(|slot| copies.values(slot)).collect()
}

fn mean(rows: &[Vec<f32>]) -> Vec<f32> {
    (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at]).sum::<f32>() / rows.len() as f32).collect()
}

/// word2vec's step. Returns the input's change.
fn plain_step(input: &[f32], outputs: &mut [Vec<f32>], answers: &[f32]) -> Vec<f32> {
    let mut moved = input.to_vec();
    for (outputs, answers) in outputs.chunks_mut(6).zip(answers.chunks(6)) {
        let before = moved.clone();
        for (output, answer) in outputs.iter_mut().zip(answers) {
            let step = 0.1 * (answer - 1.0 / (1.0 + (-dot(&before, output)).exp()));
            add(&mut moved, step, output);
            add(output, step, &before);
        }
    }
    add(&mut moved, -1.0, input);
    moved
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    /// A window of two words, of which the second is the mean of three rows, as in fastText.
    #[test]
    fn a_step_on_copies_is_word2vecs(chunks in 1..14usize, count in 1..15u32, by_mean: bool, seed: u64) {
        let mut draw = numbers(seed);
        let mut rows = |count| (0..count).map(|_| draw(chunks * ROW_LANES)).collect::<Vec<_>>();
        let (inputs, outputs) = (rows(4), rows(count));
        let answers: Vec<f32> = (0..count).map(|row| f32::from(row % 3 == 0)).collect();

        let (mut expected_inputs, mut expected_outputs) = (inputs.clone(), outputs.clone());
        let words = [inputs[0].clone(), mean(&inputs[1..])];
        let mut step = |word: &Vec<f32>| plain_step(word, &mut expected_outputs, &answers);
        let changes = if by_mean { vec![step(&mean(&words)); 2] } else { words.iter().map(step).collect() };
        expected_inputs.iter_mut().enumerate().for_each(|(row, values)| add(values, 1.0, &changes[row.min(1)]));

        for isa in Isa::all() {
            let (inputs, outputs, all) = (shared(&inputs), shared(&outputs), (0..count).collect::<Vec<_>>());
            let (mut window, mut copies, parts) = (Copies::new(2, &inputs), Copies::new(0, &outputs), [&[0][..], &[1, 2, 3]]);
            inputs.prefetch(parts[1]);
            (0..2).for_each(|slot| window.read(isa, slot, &inputs, parts[slot]));
            copies.read_each(isa, &outputs, &all);
            let lesson = Lesson { outputs: &mut copies, answers: &answers, rate: 0.1, errors: &mut answers.clone() };
            window.learn(isa, &[0, 1], if by_mean { Context::Mean } else { Context::Each }, lesson);
            copies.write_back_each(isa, &outputs, &all);
            (0..2).for_each(|slot| window.write_back(isa, slot, &inputs, parts[slot]));
            prop_assert!(close(&contents(&inputs, 4), &expected_inputs.concat()));
            prop_assert!(close(&contents(&outputs, count), &expected_outputs.concat()));
        }
    }

    #[test]
    fn a_glove_step_is_adagrads(chunks in 1..14usize, seed: u64) {
        let (mut draw, size) = (numbers(seed), chunks * ROW_LANES);
        let rows = [(); 2].map(|()| [draw(size), draw(size).iter().map(|value| value + 2.0).collect()].concat());
        let (error, mut expected) = (dot(&rows[0][..size], &rows[1]) - 0.7, rows.clone());
        for (side, at) in (0..2).flat_map(|side| (0..size).map(move |at| (side, at))) {
            let step = 0.05 * error * rows[1 - side][at];
            expected[side][at] -= step / rows[side][size + at].sqrt();
            expected[side][size + at] += step * step;
        }
        for isa in Isa::all() {
            let [mut word, mut context] = rows.clone();
            prop_assert!(close(&[glove_step(isa, &mut word, &mut context, 0.7, 0.05)], &[error]));
            prop_assert!(close(&[word, context].concat(), &expected.concat()));
        }
    }

    #[test]
    fn products_are_the_plain_ones(dimensions in 1..70usize, count in 1..4usize, seed: u64) {
        let mut draw = numbers(seed);
        let rows: Vec<f32> = draw(BYTE_ROWS * dimensions).iter().map(|value| (value * 9.0).round()).collect();
        let probes = draw(count * dimensions);
        let expected: Vec<f32> = rows.chunks(dimensions).flat_map(|row| probes.chunks(dimensions).map(|probe| dot(row, probe))).collect();
        let columns: Vec<_> = (0..dimensions).map(|column| std::array::from_fn(|row| rows[row * dimensions + column] as i8)).collect();
        for isa in Isa::all() {
            let (mut products, mut scaled) = (vec![0.0; expected.len()], [[0.5; BYTE_ROWS]]);
            dots(isa, &rows, &probes, dimensions, &mut products);
            prop_assert!(close(&products, &expected));
            let highest = byte_dots(isa, &columns, &probes[..dimensions], &mut scaled);
            prop_assert!(close(&scaled[0], &expected.iter().step_by(count).map(|product| product / 2.0).collect::<Vec<_>>()));
            prop_assert_eq!(highest, [scaled[0].into_iter().fold(f32::MIN, f32::max)]);
        }
    }

    #[test]
    fn repulsion_is_the_plain_sum(count in 0..40usize, seed: u64) {
        let mut draw = numbers(seed);
        let [x, y]: [[f32; LANES]; 2] = [(); 2].map(|()| draw(LANES).try_into().unwrap());
        let bodies: Vec<[f32; 3]> = (0..count).map(|_| draw(3).try_into().unwrap()).collect();
        let mut expected = [[0.0; LANES]; 3];
        for (lane, [body_x, body_y, mass]) in (0..LANES).flat_map(|lane| bodies.iter().map(move |body| (lane, body))) {
            let (dx, dy) = (x[lane] - body_x, y[lane] - body_y);
            let kernel = 1.0 / (1.0 + dx * dx + dy * dy);
            expected.iter_mut().zip([kernel * dx, kernel * dy, 1.0]).for_each(|(sums, term)| sums[lane] += mass * kernel * term);
        }
        for isa in Isa::all() {
            prop_assert!(close(repel(isa, &x, &y, &bodies).as_flattened(), expected.as_flattened()));
        }
    }
}
