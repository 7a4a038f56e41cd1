//! The layouts of tables: a row or a column for each site, a form for one site, a site's parameters.

use geo_core::{Span, Table, fold};

use super::Reader;
use super::cells::{Entry, TICKS};
use super::columns::{Field, field};
use super::name::Name;
use crate::survey::{Amount, Problem, Value};

type Row = Vec<Option<Span>>;

const TOTALS: [&str; 12] =
    ["total", "总数", "汇总", "累计", "说明", "合计", "总计", "小计", "共计", "平均", "注:", "备注"];
/// A header has at most this many rows.
const DEEPEST: usize = 4;

pub(super) fn extent<'s>(cells: impl IntoIterator<Item = &'s Span>) -> Option<Span> {
    cells.into_iter().copied().reduce(|all, cell| Span::new(all.start.min(cell.start), all.end.max(cell.end)))
}

/// The tables of a text that has only tabs to show them, as from a PDF file. A line with fewer
/// cells than the first cannot be lined up, and is left out.
pub(super) fn tabbed(text: &str) -> Vec<Table> {
    let span = |piece: &str| Span::of(piece, text).trim(text);
    let row = |line: &str| {
        Row::from_iter(line.split('\t').map(|cell| Some(span(cell)).filter(|cell| !cell.is_empty())))
    };
    let lines: Vec<_> = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect();
    let is_row = |line: &str| line.trim_start().matches('\t').count() >= 2;
    let runs = lines.chunk_by(|a, b| is_row(a) && is_row(b)).filter(|run| run.len() > 1);
    let table = |run: &[&str]| Table {
        rows: run.iter().map(|line| row(line)).filter(|own| own.len() == row(run[0]).len()).collect(),
    };
    runs.map(table).collect()
}

/// A row's cells, a merged one once.
fn distinct(row: &[Option<Span>]) -> Vec<Span> {
    let mut cells: Vec<_> = row.iter().flatten().copied().collect();
    cells.dedup();
    cells
}

fn cell(row: &Row, column: usize) -> Option<Span> {
    row.get(column).copied().flatten()
}

fn transposed(rows: &[Row]) -> Vec<Row> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    (0..width).map(|column| rows.iter().map(|row| cell(row, column)).collect()).collect()
}

fn is_label(field: &Field) -> bool {
    !matches!(field, Field::Property { is_known: false, .. })
}

impl<'a> Reader<'a> {
    fn words(&self, cell: Option<Span>) -> &'a str {
        cell.map_or("", |cell| &self.text[cell])
    }

    fn is_number(&self, cell: Option<Span>) -> bool {
        self.words(cell).starts_with(|c: char| c.is_ascii_digit())
            && !Amount::parse(self.words(cell)).is_empty()
    }

    fn is_name(&self, cell: Option<Span>) -> bool {
        cell.and_then(|cell| Name::leading(self.surveyor, self.text, cell))
            .is_some_and(|(.., rest)| rest.is_empty())
    }

    fn label(&self, cell: Option<Span>) -> Option<Field<'a>> {
        field(self.surveyor, &[self.words(cell)]).filter(is_label)
    }

    /// Cuts where the label of names comes again: a new header, or the next form.
    fn blocks<'r>(&self, rows: &'r [Row]) -> Vec<&'r [Row]> {
        let is_label = |cell: &&Span| {
            self.text[**cell].ends_with(['称', '名']) && self.label(Some(**cell)) == Some(Field::Name)
        };
        let mut labels: Vec<_> = (0..)
            .zip(rows)
            .filter_map(|(index, row)| Some((index, row.iter().flatten().find(is_label)?)))
            .collect();
        labels.dedup_by_key(|(_, cell)| *cell);
        // What stands before the first label, such as a code, stands before each.
        let lead = labels
            .first()
            .map_or(0, |&(first, _)| rows[..first].iter().filter(|row| distinct(row).len() > 1).count());
        let cuts = labels.iter().skip(1).map(|&(index, _)| index - lead);
        let cuts: Vec<_> = [0].into_iter().chain(cuts).chain([rows.len()]).collect();
        cuts.array_windows().map(|&[start, end]| &rows[start..end]).collect()
    }

    pub(super) fn read_table(&mut self, table: &Table) {
        // A title fills its row.
        let titles = table.rows.iter().take_while(|row| distinct(row).len() < 2).count();
        self.outline.caption =
            table.rows[..titles].iter().flatten().flatten().next().copied().or(self.outline.caption);
        for block in self.blocks(&table.rows[titles..]) {
            // Lists may also stand side by side.
            for columns in self.blocks(&transposed(block)) {
                let mut rows = transposed(columns);
                if self.read_list(&rows) {
                    continue;
                }
                rows.retain(|row| distinct(row).len() > 1);
                if !self.read_list(&transposed(&rows)) && !self.read_parameters(&rows) {
                    self.read_form(&rows);
                }
            }
        }
        self.outline.caption = None;
        self.focus_on(None, self.scope);
    }

    /// The field of each column, and how many rows the header has.
    fn header(&self, rows: &[Row]) -> Option<(Vec<Option<Field<'a>>>, usize)> {
        let has_number = |row: &Row| row.iter().any(|&cell| self.is_number(cell));
        let mut first = rows.first().filter(|row| !has_number(row))?.clone();
        let is_merged = |row: &Row| row.iter().zip(&first).any(|(a, b)| a.is_some() && a == b);
        let is_under_groups = |row: &Row| {
            distinct(&first).len() < distinct(row).len()
                && row.iter().all(|&cell| self.label(cell).is_some() && !self.is_name(cell))
        };
        let continues = |row: &&Row| {
            !has_number(row) && (is_merged(row) || row.first() == Some(&None) || is_under_groups(row))
        };
        let depth = 1 + rows[1..].iter().take(DEEPEST - 1).take_while(continues).count();
        // A workbook gives a merged label only to its first column.
        for column in (1..first.len()).filter(|&column| depth > 1 && cell(&rows[1], column).is_some()) {
            first[column] = first[column].or(first[column - 1]);
        }
        let fields = (0..first.len()).map(|column| {
            let labels =
                Row::from_iter([&first].into_iter().chain(&rows[1..depth]).map(|row| cell(row, column)));
            field(
                self.surveyor,
                &Vec::from_iter(distinct(&labels).into_iter().map(|label| &self.text[label])),
            )
        });
        Some((fields.collect(), depth))
    }

    fn entries<'f>(&self, fields: &'f [Option<Field<'a>>], row: &Row, above: &Row) -> Vec<Entry<'f, 'a>> {
        let own =
            extent(row.iter().zip(above).filter(|(cell, above)| cell != above).flat_map(|(cell, _)| cell));
        // The cells of a column are far apart, and no quotation.
        let own = own.filter(|own| own.len() <= row.iter().flatten().map(|cell| cell.len() + 2).sum());
        let line =
            |cell: Span| own.filter(|own| own.start <= cell.start && cell.end <= own.end).unwrap_or(cell);
        let filled = fields.iter().zip(row).filter_map(|(field, cell)| Some((field.as_ref()?, (*cell)?)));
        let mut entries: Vec<_> =
            filled.map(|(field, cell)| Entry { field, cell, line: line(cell) }).collect();
        entries.dedup_by_key(|entry| entry.cell);
        entries
    }

    /// The column that names the sites of a list, or failing that gives their class.
    fn naming_column(&self, rows: &[Row], fields: &[Option<Field>], depth: usize) -> Option<usize> {
        let of = |wanted: Field| fields.iter().position(|field| field.as_ref() == Some(&wanted));
        let body = || rows[depth..].iter().filter(|row| distinct(row).len() > 1);
        let by_content = || {
            (0..fields.len()).find(|&column| {
                body().next().is_some() && body().take(3).all(|row| self.is_name(cell(row, column)))
            })
        };
        let is_tally = rows[..depth].iter().flatten().any(|&cell| {
            ["数量", "处", "个数", "比", "合计"].iter().any(|word| self.words(cell).contains(word))
        });
        let by_class =
            || of(Field::Class).filter(|_| !is_tally && of(Field::Code).or(of(Field::Place)).is_some());
        let column = of(Field::Name).or_else(by_content).or_else(by_class)?;
        // In a form, labels stand under labels and a name beside its label.
        let mut under: Vec<_> = body().take(12).map(|row| cell(row, column)).collect();
        under.dedup();
        let labels: Vec<_> = under
            .into_iter()
            .take(3)
            .filter(|&cell| !self.is_name(cell))
            .filter_map(|cell| self.label(cell))
            .collect();
        let is_beyond_doubt = |label: &Field| match label {
            Field::Property { unit, .. } => !unit.is_empty(),
            other => !matches!(other, Field::Name | Field::Place),
        };
        let is_form = rows[..depth].iter().flatten().any(|&cell| self.is_name(cell))
            || labels.iter().any(is_beyond_doubt)
            || labels.len() == 3 && !labels.contains(&Field::Place);
        (!is_form && fields.iter().flatten().filter(|field| is_label(field)).count() > 1).then_some(column)
    }

    /// Reads a table that has a row for each site. Says whether it is one.
    fn read_list(&mut self, rows: &[Row]) -> bool {
        let Some((mut fields, depth)) = self.header(rows) else { return false };
        let Some(column) = self.naming_column(rows, &fields, depth) else { return false };
        fields[column] = Some(Field::Name);
        let class = fields.iter().position(|field| *field == Some(Field::Class)).unwrap_or(column);
        let has_sites = rows[depth..].iter().any(|row| {
            [column, class].iter().any(|&own| cell(row, own).and_then(|own| self.class_in(own)).is_some())
        });
        let (mut band, mut above) = (None, rows[depth - 1].clone());
        for (index, row) in rows.iter().enumerate().skip(depth) {
            // A row with one cell gives the county or class of those below.
            if let [only] = distinct(row)[..]
                && !self.is_name(Some(only))
            {
                band = Some(only);
                continue;
            }
            let is_ditto = |own: Option<Span>| matches!(self.words(own), "同上" | "〃" | "″");
            let row: Row = row
                .iter()
                .zip(&above)
                .map(|(&own, &above)| if is_ditto(own) { above } else { own })
                .collect();
            let is_header = rows[..depth]
                .iter()
                .any(|header| self.words(cell(header, column)) == self.words(cell(&row, column)));
            let is_total = row
                .iter()
                .take(column + 1)
                .any(|&cell| TOTALS.iter().any(|total| fold(self.words(cell)).starts_with(total)));
            let mut entries = self.entries(&fields, &row, &above);
            entries.extend(band.filter(|&band| self.has_address(band)).map(|band| Entry {
                field: &Field::Place,
                cell: band,
                line: band,
            }));
            if let Some(hazard) = (!is_header && !is_total)
                .then(|| self.site(&entries, band.into_iter().chain(cell(&rows[0], column)), has_sites))
                .flatten()
            {
                self.read_entries(hazard, &entries, None);
                self.mind_merged_cells(
                    hazard,
                    &rows[index],
                    column,
                    [index - 1, index + 1].map(|other| rows.get(other)),
                );
            }
            above = row;
        }
        true
    }

    /// A total that is merged over two sites is neither's, and one of a site's rows is not all of it.
    fn mind_merged_cells(&mut self, hazard: usize, row: &Row, name: usize, neighbours: [Option<&Row>; 2]) {
        for fact in self.accounts[hazard].facts.iter_mut().filter(|fact| fact.source.score.is_none()) {
            let (Value::Amount(amount), Some(own)) =
                (&fact.value, row.iter().position(|&cell| cell == Some(fact.source.span)))
            else {
                continue;
            };
            let is_total = amount.unit.is_some_and(|unit| matches!(unit.base, "count" | "yuan" | "m3"));
            for other in neighbours.into_iter().flatten() {
                let [has_name, has_value] = [name, own].map(|column| cell(other, column) == row[column]);
                fact.problem =
                    fact.problem.or((has_value && !has_name && is_total).then_some(Problem::Shared));
                fact.of_setting |= has_name && !has_value;
            }
        }
    }

    /// The hazard that a table without names is about.
    fn captioned(&mut self) -> Option<usize> {
        let headed = self.outline.hazard();
        let Some((caption, (name, span))) =
            self.outline.caption.and_then(|caption| Some((caption, self.headed_name(caption)?)))
        else {
            return headed;
        };
        let at_hand = headed
            .into_iter()
            .chain(self.recent.iter().rev().copied())
            .find(|&known| self.accounts[known].key == name.key);
        at_hand.or_else(|| Some(self.introduce(&name, name.kind?, self.source(span, caption, None))))
    }

    /// Reads a table of one site whose header names attributes, and whose rows are parts or conditions.
    fn read_parameters(&mut self, rows: &[Row]) -> bool {
        let Some((fields, depth)) = self.header(rows) else { return false };
        let labelled = fields.iter().skip(1).filter(|field| field.as_ref().is_some_and(is_label)).count();
        let has_numbers_in_a_row = |row: &Row| {
            row.windows(2).any(|pair| pair[0] != pair[1] && pair.iter().all(|&cell| self.is_number(cell)))
        };
        let has_header =
            labelled > 0 && (2 * labelled >= fields.len() || rows[depth..].iter().any(has_numbers_in_a_row));
        if !has_header
            || fields.contains(&Some(Field::Name))
            || rows[0].iter().any(|&cell| self.words(cell).contains(TICKS))
        {
            return false;
        }
        // Rows of places or codes are other sites.
        let is_list = rows.len() > depth + 1
            && fields
                .iter()
                .flatten()
                .any(|field| matches!(field, Field::Place | Field::Code | Field::Class));
        let Some(hazard) = self.captioned().filter(|_| !is_list) else { return true };
        for (index, row) in rows.iter().enumerate().skip(depth) {
            let entries = self.entries(&fields, row, &rows[index - 1]);
            let label = entries
                .iter()
                .position(|entry| *entry.field != Field::Clerical)
                .filter(|&first| !self.is_number(Some(entries[first].cell)));
            let own = label.map(|label| &self.text[entries[label].cell]);
            self.read_entries(hazard, &entries[label.map_or(0, |label| label + 1)..], own);
        }
        true
    }

    /// Each value of a form's row with its labels: its own, after that of any group.
    fn side_by_side(row: &Row, neighbours: [Option<&Row>; 2]) -> Vec<(Vec<Span>, Span)> {
        let mut cells = row.clone();
        cells.dedup_by(|a, b| a.is_some() && a == b);
        // A label heads a group if it covers more rows than the cell after it.
        let covers = |other: &Row, at: usize| other.contains(&cells[at]) && !other.contains(&cells[at + 1]);
        let heads = |at: usize| {
            cells[at].is_some()
                && at + 2 < cells.len()
                && neighbours.into_iter().flatten().any(|other| covers(other, at))
        };
        let is_odd = cells.len() % 2 == 1 && cells.last() != Some(&None) && !(0..cells.len()).any(heads);
        let (mut at, mut group, mut pairs) = (0, None, Vec::new());
        while at + 1 < cells.len() {
            if heads(at) || at == 0 && is_odd {
                (group, at) = (cells[at], at + 1);
                continue;
            }
            pairs.extend(
                cells[at]
                    .zip(cells[at + 1])
                    .map(|(label, value)| (group.into_iter().chain([label]).collect(), value)),
            );
            at += 2;
        }
        pairs
    }

    /// Reads labels with their values beside or under them.
    fn read_form(&mut self, rows: &[Row]) {
        let (mut pairs, mut index) = (Vec::new(), 0);
        while let Some(row) = rows.get(index) {
            let is_of_labels = distinct(row)
                .into_iter()
                .all(|cell| self.label(Some(cell)).is_some() && !self.is_name(Some(cell)));
            let below = rows.get(index + 1).filter(|below| {
                is_of_labels
                    && below
                        .iter()
                        .zip(row)
                        .find(|(a, b)| a != b)
                        .is_some_and(|(&first, _)| self.label(first).is_none())
            });
            match below {
                Some(below) => pairs.extend(
                    row.iter()
                        .zip(below)
                        .filter(|(a, b)| a != b)
                        .filter_map(|(&label, &value)| Some((vec![label?], value?))),
                ),
                None => pairs.extend(Self::side_by_side(
                    row,
                    [index.wrapping_sub(1), index + 1].map(|other| rows.get(other)),
                )),
            }
            index += 1 + usize::from(below.is_some());
        }
        pairs.sort_by_key(|&(_, value)| value);
        pairs.dedup_by_key(|&mut (_, value)| value);
        let read = pairs.into_iter().filter_map(|(labels, value)| {
            let own = *labels.last().filter(|&&own| !self.is_number(Some(own)))?;
            Some((
                field(self.surveyor, &Vec::from_iter(labels.iter().map(|&label| &self.text[label])))?,
                own,
                value,
            ))
        });
        let read: Vec<_> = read.collect();
        let entries: Vec<_> = read
            .iter()
            .map(|&(ref field, label, cell)| Entry {
                field,
                cell,
                line: extent(&[label, cell]).unwrap_or(cell),
            })
            .collect();
        let label = read.iter().find(|(field, ..)| *field == Field::Name).map(|&(_, label, _)| label);
        let hazard = if label.is_some() { self.site(&entries, label, false) } else { self.captioned() };
        hazard.into_iter().for_each(|hazard| self.read_entries(hazard, &entries, None));
    }
}
