use geo_core::{Span, Table};

use crate::limits;

/// No cell spans more columns, nor do more columns hang down from a row above.
const WIDEST: usize = 1000;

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
    table: Table,
    /// The cells of this table and those before it. Past the limit, no more are kept.
    pub count: usize,
    /// For each column, the cell that last stood in it and the row at which that ends.
    above: Vec<(Option<Span>, usize)>,
}

impl Grid {
    pub fn finish(&mut self) -> Table {
        self.fill_from_above();
        self.above.clear();
        std::mem::take(&mut self.table)
    }

    pub fn start_row(&mut self) {
        self.fill_from_above();
        self.count += 1;
        if self.count <= limits::CELLS.most {
            self.table.rows.push(Vec::new());
        }
    }

    fn fill_from_above(&mut self) {
        let index = self.table.rows.len().wrapping_sub(1);
        if let Some(row) = self.table.rows.last_mut().filter(|_| self.count <= limits::CELLS.most) {
            let (length, later) = (row.len(), self.above.iter().skip(row.len()));
            row.extend(later.take_while(|&&(_, end)| end > index).map(|&(cell, _)| cell));
            self.count += row.len() - length;
        }
    }

    pub fn add(&mut self, own: Option<Span>, extent: Extent) {
        if self.table.rows.is_empty() {
            self.start_row();
        }
        self.fill_from_above();
        let columns = extent.columns.clamp(1, WIDEST);
        self.count += columns;
        if self.count > limits::CELLS.most {
            return;
        }
        let index = self.table.rows.len() - 1;
        let row = &mut self.table.rows[index];
        let cell = own.or(self.above.get(row.len()).filter(|_| extent.continues).and_then(|&(cell, _)| cell));
        for _ in 0..columns {
            self.above.resize(self.above.len().max(row.len() + 1).min(WIDEST), (None, 0));
            if let Some(above) = self.above.get_mut(row.len()) {
                *above = (cell, index.saturating_add(extent.rows));
            }
            row.push(cell);
        }
    }
}
