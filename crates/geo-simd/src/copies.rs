//! A thread's own copies of shared rows, and word2vec's step on them.

use fearless_simd::{dispatch, f32x8, prelude::*};

use crate::functions::sigmoid;
use crate::{Isa, LANES, ROW_LANES, SharedRows};

/// Output rows that a step takes at once: a word and five negative samples.
const GROUP: usize = 6;

/// Aligned, so that no load or store straddles two cache lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Lanes([f32; ROW_LANES]);

impl Lanes {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }
}

/// How the words of a window predict its centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// One after the other, as in skip-gram.
    Each,
    /// By their mean, each then taking the mean's whole change, as in CBOW.
    Mean,
}

/// What some output rows should answer, and how fast to learn it.
#[derive(Debug)]
pub struct Lesson<'a> {
    /// The rows, one for each answer.
    pub outputs: &'a mut Copies,
    /// 0 or 1.
    pub answers: &'a [f32],
    /// The learning rate.
    pub rate: f32,
    /// Gets each answer less its last prediction.
    pub errors: &'a mut [f32],
}

/// Slots that hold rows of a [`SharedRows`] as they are now and as they were read, so that only
/// the change goes back.
#[derive(Debug)]
pub struct Copies {
    now: Vec<Lanes>,
    before: Vec<Lanes>,
    mean: Vec<Lanes>,
    per_row: usize,
}

impl Copies {
    /// Empty slots for rows of `shared`.
    pub fn new(slots: usize, shared: &SharedRows) -> Self {
        let zeros = |rows: usize| vec![Lanes::default(); rows * shared.per_row];
        Self { now: zeros(slots), before: zeros(slots), mean: zeros(2), per_row: shared.per_row }
    }

    /// What a slot holds now, padding included.
    pub fn values(&self, slot: usize) -> impl Iterator<Item = f32> {
        self.now[slot * self.per_row..][..self.per_row].iter().flat_map(|lanes| lanes.0)
    }

    /// Fills `slot` with the mean of one row or more.
    pub fn read(&mut self, isa: Isa, slot: usize, shared: &SharedRows, rows: &[u32]) {
        dispatch!(isa.0, simd => self.read_with(simd, slot, shared, rows));
    }

    /// Fills the first slots with a row each, adding slots if there are too few.
    pub fn read_each(&mut self, isa: Isa, shared: &SharedRows, rows: &[u32]) {
        for values in [&mut self.now, &mut self.before] {
            values.resize(values.len().max(rows.len() * self.per_row), Lanes::default());
        }
        dispatch!(isa.0, simd => for (slot, &row) in rows.iter().enumerate() {
            self.read_with(simd, slot, shared, &[row]);
        });
    }

    #[inline(always)]
    fn read_with<S: Simd>(&mut self, simd: S, slot: usize, shared: &SharedRows, rows: &[u32]) {
        let range = slot * self.per_row..(slot + 1) * self.per_row;
        let (now, before) = (&mut self.now[range.clone()], &mut self.before[range]);
        let share = f32x8::splat(simd, (rows.len() as f32).recip());
        for ((now, before), cells) in now.iter_mut().zip(&mut *before).zip(shared.row(rows[0])) {
            *now = Lanes((cells.load(simd) * share).to_array());
            *before = *now;
        }
        for &row in &rows[1..] {
            for ((now, before), cells) in now.iter_mut().zip(&mut *before).zip(shared.row(row)) {
                *now = Lanes(cells.load(simd).mul_add(share, now.load(simd)).to_array());
                *before = *now;
            }
        }
    }

    /// Adds the whole change of `slot` to each of `rows`, and so to their mean.
    pub fn write_back(&self, isa: Isa, slot: usize, shared: &SharedRows, rows: &[u32]) {
        dispatch!(isa.0, simd => for &row in rows {
            self.write_with(simd, slot, shared, row);
        });
    }

    /// Adds the change of each of the first slots to its row.
    pub fn write_back_each(&self, isa: Isa, shared: &SharedRows, rows: &[u32]) {
        dispatch!(isa.0, simd => for (slot, &row) in rows.iter().enumerate() {
            self.write_with(simd, slot, shared, row);
        });
    }

    #[inline(always)]
    fn write_with<S: Simd>(&self, simd: S, slot: usize, shared: &SharedRows, row: u32) {
        let copies = self.now[slot * self.per_row..].iter().zip(&self.before[slot * self.per_row..]);
        for (cells, (now, before)) in shared.row(row).iter().zip(copies) {
            cells.store(simd, cells.load(simd) + (now.load(simd) - before.load(simd)));
        }
    }

    /// A step of logistic regression, in which the vectors in `slots` and the lesson's outputs
    /// both move so that their products give its answers. Outputs go six at a time, and the
    /// input moves after each six.
    ///
    /// # Panics
    /// If the lesson lacks an output or an error for some answer.
    pub fn learn(&mut self, isa: Isa, slots: &[usize], context: Context, lesson: Lesson) {
        dispatch!(isa.0, simd => self.learn_with(simd, slots, context, lesson));
    }

    #[inline(always)]
    fn learn_with<S: Simd>(&mut self, simd: S, slots: &[usize], context: Context, lesson: Lesson) {
        let (Lesson { outputs, answers, rate, errors }, length) = (lesson, self.per_row);
        if context == Context::Each {
            for &slot in slots {
                learn_one(
                    simd,
                    &mut self.now[slot * length..][..length],
                    &mut outputs.now,
                    answers,
                    rate,
                    errors,
                );
            }
            return;
        }
        let (mean, before) = self.mean.split_at_mut(length);
        let share = f32x8::splat(simd, (slots.len() as f32).recip());
        for (at, (mean, before)) in mean.iter_mut().zip(&mut *before).enumerate() {
            let mut sum = f32x8::splat(simd, 0.0);
            for &slot in slots {
                sum += self.now[slot * length + at].load(simd);
            }
            *mean = Lanes((sum * share).to_array());
            *before = *mean;
        }
        learn_one(simd, mean, &mut outputs.now, answers, rate, errors);
        for (at, (mean, before)) in mean.iter().zip(&*before).enumerate() {
            let change = mean.load(simd) - before.load(simd);
            for &slot in slots {
                let lanes = &mut self.now[slot * length + at];
                (lanes.load(simd) + change).store_array(&mut lanes.0);
            }
        }
    }
}

#[inline(always)]
fn learn_one<S: Simd>(
    simd: S,
    input: &mut [Lanes],
    outputs: &mut [Lanes],
    answers: &[f32],
    rate: f32,
    errors: &mut [f32],
) {
    let mut done = 0;
    while done < answers.len() {
        let (outputs, answers, errors) =
            (&mut outputs[done * input.len()..], &answers[done..], &mut errors[done..]);
        match answers.len() {
            1 => learn_group::<S, 1>(simd, input, outputs, answers, rate, errors),
            2 => learn_group::<S, 2>(simd, input, outputs, answers, rate, errors),
            3 => learn_group::<S, 3>(simd, input, outputs, answers, rate, errors),
            4 => learn_group::<S, 4>(simd, input, outputs, answers, rate, errors),
            5 => learn_group::<S, 5>(simd, input, outputs, answers, rate, errors),
            _ => learn_group::<S, GROUP>(simd, input, outputs, answers, rate, errors),
        }
        done += GROUP;
    }
}

#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "plain loops are sure to inline and unroll")]
fn learn_group<S: Simd, const ROWS: usize>(
    simd: S,
    input: &mut [Lanes],
    mut outputs: &mut [Lanes],
    answers: &[f32],
    rate: f32,
    errors: &mut [f32],
) {
    let length = input.len();
    let rows: [&mut [Lanes]; ROWS] = std::array::from_fn(|_| {
        &mut outputs.split_off_mut(..length).expect("a row for each answer")[..length]
    });
    let mut sums = [f32x8::splat(simd, 0.0); ROWS];
    for at in 0..length {
        let x = input[at].load(simd);
        for row in 0..ROWS {
            sums[row] = rows[row][at].load(simd).mul_add(x, sums[row]);
        }
    }
    let mut predictions = [0.0; LANES];
    for row in 0..ROWS {
        predictions[row] = sums[row].reduce_sum();
    }
    // Clamping inside the sigmoid would hide a product that is no longer a number.
    let overflow = 0.0 * predictions[0];
    for lanes in predictions[..ROWS.next_multiple_of(S::f32s::LEN)].chunks_exact_mut(S::f32s::LEN) {
        sigmoid(simd, S::f32s::from_slice(simd, lanes)).store_slice(lanes);
    }
    let mut steps = sums;
    for row in 0..ROWS {
        errors[row] = answers[row] - predictions[row] + overflow;
        steps[row] = f32x8::splat(simd, errors[row] * rate);
    }
    for at in 0..length {
        let x = input[at].load(simd);
        let mut moved = x;
        for row in 0..ROWS {
            let y = rows[row][at].load(simd);
            moved = y.mul_add(steps[row], moved);
            x.mul_add(steps[row], y).store_array(&mut rows[row][at].0);
        }
        moved.store_array(&mut input[at].0);
    }
}
