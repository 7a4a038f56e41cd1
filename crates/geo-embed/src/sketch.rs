//! The unit vectors at a byte a number. One query is bound by reading the matrix, so it reads this
//! quarter of it instead, and then scores exactly the few rows that rounding could not rule out.

use geo_simd::{BYTE_ROWS, Isa, byte_dots};
use rayon::prelude::*;

use crate::Vectors;

/// Groups of rows that one thread takes at least.
const GROUPS_PER_JOB: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct Sketch {
    /// For each group of rows, each of their columns.
    columns: Vec<[i8; BYTE_ROWS]>,
    /// What a step of each row's bytes is worth. Rows past the last have 0.
    steps: Vec<[f32; BYTE_ROWS]>,
    rows: usize,
    /// No cosine to a unit vector is off by more.
    error: f32,
}

impl Sketch {
    pub fn new(vectors: &Vectors) -> Self {
        let (rows, dimensions) = vectors.matrix.dim();
        let mut columns = vec![[0; BYTE_ROWS]; rows.div_ceil(BYTE_ROWS) * dimensions];
        let mut steps = vec![[0.0; BYTE_ROWS]; rows.div_ceil(BYTE_ROWS)];
        let mut error = 0.0f32;
        for (row, (values, &inverse_norm)) in
            vectors.matrix.outer_iter().zip(&vectors.inverse_norms).enumerate()
        {
            let (group, lane) = (row / BYTE_ROWS, row % BYTE_ROWS);
            let step = values
                .fold(1e-30f32, |largest, value| if value.abs() > largest { value.abs() } else { largest })
                / 127.0;
            let (per_step, mut squares) = (step.recip(), 0.0);
            for (column, value) in columns[group * dimensions..].iter_mut().zip(values) {
                let exact = value * per_step;
                column[lane] = (exact + 0.5f32.copysign(exact)) as i8;
                squares += (exact - f32::from(column[lane])).powi(2);
            }
            steps[group][lane] = step * inverse_norm;
            error = error.max(squares.sqrt() * step * inverse_norm);
        }
        Self { columns, steps, rows, error: error + 1e-4 }
    }

    /// Some rows, ascending, among which are the `count` with the highest cosine to `unit`.
    /// `None` if it cannot narrow them down.
    pub fn candidates(&self, unit: &[f32], count: usize) -> Option<Vec<usize>> {
        let whole_groups = self.rows / BYTE_ROWS;
        if count >= whole_groups / 4 {
            return None;
        }
        let mut cosines = self.steps.clone();
        let jobs =
            cosines.par_chunks_mut(GROUPS_PER_JOB).zip(self.columns.par_chunks(GROUPS_PER_JOB * unit.len()));
        let highest: Vec<Vec<f32>> =
            jobs.map(|(cosines, columns)| byte_dots(Isa::best(), columns, unit, cosines)).collect();
        let highest = highest.concat();
        // At least `count` rows reach the floor before rounding is allowed for, one in each group.
        let floor = *highest[..whole_groups].to_vec().select_nth_unstable_by(count, |a, b| b.total_cmp(a)).1
            - 2.0 * self.error;
        let groups = (0..highest.len()).filter(|&group| highest[group] >= floor);
        let rows = groups.flat_map(|group| group * BYTE_ROWS..self.rows.min((group + 1) * BYTE_ROWS));
        Some(rows.filter(|row| cosines[row / BYTE_ROWS][row % BYTE_ROWS] >= floor).collect())
    }
}
