use geo_core::{Span, Table};

/// No cell spans more columns, nor do more columns hang down from a row above.
const WIDEST: usize = 64;

/// How much of its table a cell covers.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub columns: usize,
    pub rows: usize,
    /// Word gives each row of a merged cell as a cell.
    pub continues: bool,
}

impl Default for Extent {
    fn default() -> Self {
        Self { columns: 1, rows: 1, continues: false }
    }
}

/// A table as its cells come in.
#[derive(Default)]
pub(super) struct Grid {
    pub table: Table,
    /// For each column, the cell that last stood in it and the row at which that ends.
    above: Vec<(Option<Span>, usize)>,
}

impl Grid {
    pub fn start_row(&mut self) {
        self.fill_from_above();
        self.table.rows.push(Vec::new());
    }

    pub fn fill_from_above(&mut self) {
        let index = self.table.rows.len().wrapping_sub(1);
        if let Some(row) = self.table.rows.last_mut() {
            let later = self.above.iter().skip(row.len());
            row.extend(later.take_while(|&&(_, end)| end > index).map(|&(cell, _)| cell));
        }
    }

    pub fn add(&mut self, own: Option<Span>, extent: Extent) {
        if self.table.rows.is_empty() {
            self.start_row();
        }
        self.fill_from_above();
        let index = self.table.rows.len() - 1;
        let row = &mut self.table.rows[index];
        let cell = own.or(self.above.get(row.len()).filter(|_| extent.continues).and_then(|&(cell, _)| cell));
        for _ in 0..extent.columns.clamp(1, WIDEST) {
            self.above.resize(self.above.len().max(row.len() + 1).min(WIDEST), (None, 0));
            if let Some(above) = self.above.get_mut(row.len()) {
                *above = (cell, index.saturating_add(extent.rows));
            }
            row.push(cell);
        }
    }
}
