use geo_core::Floats;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// A matrix as a signed byte for each value, and a scale for each row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rounded {
    scales: Floats,
    values: ByteBuf,
}

impl Rounded {
    pub fn new(Floats(matrix): &Floats, columns: usize) -> Self {
        let largest =
            |row: &[f32]| row.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        let scales: Vec<f32> = matrix.chunks(columns).map(|row| largest(row) / 127.0).collect();
        let rows = matrix.chunks(columns).zip(&scales);
        let values =
            rows.flat_map(|(row, scale)| row.iter().map(move |value| (value / scale).round() as i8 as u8));
        Self { values: values.collect::<Vec<_>>().into(), scales: Floats(scales) }
    }

    pub fn expanded(&self) -> Floats {
        let mut matrix = Vec::with_capacity(self.values.len());
        let columns = (self.values.len() / self.scales.0.len().max(1)).max(1);
        for (row, scale) in self.values.chunks(columns).zip(&self.scales.0) {
            matrix.extend(row.iter().map(|&value| f32::from(value as i8) * scale));
        }
        Floats(matrix)
    }
}
