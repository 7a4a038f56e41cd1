//! Rows under a header, from any kind of table.

use std::path::Path;

use foldhash::HashSet;
use geo_core::{Document, excerpt};

use super::Field;
use super::dialects::WEB_OF_SCIENCE;
use super::draft::Draft;
use super::field::{Slot, slot_named, squeezed};
use crate::reader::{Record, Records, records};
use crate::{Error, Reader, Result, limits};

/// A row's number and cells.
pub(super) type Row = (usize, Vec<String>);

/// The header is among this many rows.
pub(super) const REACH: usize = 30;
const LONGEST_HEADING: usize = 200;
/// How the heading of a column of sites ends, before any 名称.
const SITES: [&str; 7] = ["点", "灾害", "隐患", "滑坡", "崩塌", "泥石流", "沟"];
/// Columns that mark a database's export, whose dozens of others nobody asked for.
const ACCESSIONS: &[&str] = &["ut", "utuniquewosid", "eid", "pmid", "openurllink", "srcdatabase来源库"];

pub(super) struct Header {
    slots: Vec<Option<Slot>>,
    /// The names under which the other columns are kept, if they are.
    others: Vec<String>,
}

impl Header {
    /// `None` unless a cell names a column of text, and every one of `named` is there.
    pub fn new(cells: &[String], named: &[(Field, String)]) -> Option<Self> {
        let cells = &cells[..=cells.iter().rposition(|cell| !cell.is_empty())?];
        let keys: Vec<_> = cells
            .iter()
            .map(|cell| if cell.len() < LONGEST_HEADING { squeezed(cell) } else { String::new() })
            .collect();
        let has = |key: &str| keys.iter().any(|own| own == key);
        let tagged = has("ti") && (has("ab") || has("au") || has("pt"));
        let chosen = |key: &String| {
            named.iter().find(|(_, name)| squeezed(name) == *key).map(|&(field, _)| (field, 0))
        };
        let usual = |key: &String| {
            let slot = if tagged { WEB_OF_SCIENCE.slot(&key.to_uppercase()) } else { slot_named(key) };
            slot.filter(|(field, _)| named.iter().all(|(other, _)| other != field))
        };
        let mut slots: Vec<_> = keys.iter().map(|key| chosen(key).or_else(|| usual(key))).collect();
        let holds =
            |slots: &[Option<Slot>], wanted| slots.iter().flatten().any(|&(field, _)| field == wanted);
        // Beside an abstract, a column such as `description` is not the text. Nor is a second one.
        let plain =
            if holds(&slots, Field::Abstract) { Field::Text.plain_names().count() as u8 } else { u8::MAX };
        let best = slots.iter().flatten().filter(|slot| slot.0 == Field::Text).map(|slot| slot.1).min();
        slots.iter_mut().for_each(|slot| {
            _ = slot
                .take_if(|&mut (field, rank)| field == Field::Text && (rank >= plain || Some(rank) != best))
        });
        let complete = named.iter().all(|(_, name)| has(&squeezed(name)));
        let others = if ACCESSIONS.iter().any(|key| has(key)) {
            Vec::new()
        } else {
            cells.iter().map(|cell| cell[..cell.floor_char_boundary(LONGEST_HEADING)].to_owned()).collect()
        };
        (complete && slots.iter().flatten().any(|(field, _)| field.has_text()))
            .then_some(Self { slots, others })
    }

    pub fn known(&self) -> usize {
        self.slots.iter().flatten().count()
    }

    fn is_of_papers(&self) -> bool {
        let has = |wanted| self.slots.iter().flatten().any(|&(field, _)| field == wanted);
        has(Field::Title) && (has(Field::Abstract) || has(Field::Journal))
    }

    fn draft(&self, number: usize, cells: Vec<String>) -> Draft {
        let (mut draft, mut others) = (Draft::at(number), serde_json::Map::new());
        for (index, (&slot, cell)) in
            self.slots.iter().zip(cells).enumerate().filter(|(_, (_, cell))| !cell.is_empty())
        {
            match self.others.get(index) {
                Some(name) if slot.is_none() && !name.is_empty() => {
                    _ = others.insert(name.clone(), cell.into())
                }
                _ => draft.add(slot, &cell),
            }
        }
        if !others.is_empty() {
            draft.paper.0[Field::COUNT] = serde_json::Value::from(others).to_string();
        }
        draft
    }
}

/// # Errors
/// If no row near the top is a header.
pub(super) fn read<'a>(
    reader: &Reader,
    path: &Path,
    rows: impl Iterator<Item = Result<Row>> + 'a,
) -> Result<Records<'a>> {
    let name = path.to_owned();
    let rows =
        rows.map(move |row| row.and_then(|row| limits::COLUMNS.check(row.1.len(), &name).map(|()| row)));
    let mut rows =
        rows.filter(|row| !row.as_ref().is_ok_and(|(_, cells)| cells.iter().all(String::is_empty)));
    let top: Vec<Row> = rows.by_ref().take(REACH).collect::<Result<_>>()?;
    let headers = top
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(index, (_, cells))| Some((index, Header::new(cells, &reader.columns)?)));
    // A title above the header may be a field's name too.
    let best = headers.max_by_key(|(_, header)| header.known().min(2));
    let has_prose = |(index, header): &(usize, Header)| {
        // Beside a column of sites, a description is only one of their cells.
        let names_sites = top[*index].1.iter().any(|cell| is_of_sites(cell));
        header.slots.iter().flatten().any(|slot| matches!(slot.0, Field::Text | Field::Abstract))
            && (!names_sites || !reader.columns.is_empty() || header.is_of_papers())
    };
    if reader.whole_tables && !top.is_empty() && !best.as_ref().is_some_and(has_prose) {
        let rows = top.into_iter().map(Ok).chain(rows).map(|row| row.map(|(_, cells)| cells));
        return Ok(Box::new(std::iter::once(crate::reports::of_rows(path, rows).map(Record::Document))));
    }
    let Some((index, mut header)) = best else {
        return Err(no_header(path, &top, &reader.columns));
    };
    let mut heading = top[index].1.clone();
    let mut headings: HashSet<String> = heading.iter().cloned().collect();
    let (mut rows, path, reader) =
        (top.into_iter().skip(index + 1).map(Ok).chain(rows), path.to_owned(), reader.clone());
    Ok(records(move || {
        while let Some((number, cells)) = rows.next().transpose()? {
            // CNKI starts a new header for each kind of document.
            let may_head = cells.iter().all(|cell| cell.len() < 100)
                && cells.iter().any(|cell| !cell.is_empty() && headings.contains(cell));
            if let Some(next) = may_head
                .then(|| Header::new(&cells, &reader.columns))
                .flatten()
                .filter(|next| next.known() > 1 || cells == heading)
            {
                (header, headings, heading) = (next, cells.iter().cloned().collect(), cells);
                continue;
            }
            if cells.len() > heading.len() && cells[heading.len()..].iter().any(|cell| !cell.is_empty()) {
                let finding = format!("this row has {} cells, and the header {}", cells.len(), heading.len());
                return Err(Error::malformed(
                    &path,
                    number,
                    finding,
                    "put quotes around each cell that holds the separator",
                ));
            }
            if let Some(record) = header.draft(number, cells).finish(&[], &path, &reader.log) {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }))
}

fn is_of_sites(heading: &str) -> bool {
    match heading.strip_suffix("名称").or(heading.strip_suffix('名')) {
        Some(named) => named.is_empty() || SITES.iter().any(|end| named.ends_with(end)),
        None => heading.ends_with("灾害点") || heading.ends_with("隐患点"),
    }
}

fn no_header(path: &Path, top: &[Row], named: &[(Field, String)]) -> Error {
    let filled = |row: &&Row| row.1.iter().filter(|cell| !cell.is_empty()).count();
    let Some((number, cells)) = top.iter().rev().max_by_key(filled) else {
        return Error::Empty { path: path.to_owned(), expected: "rows" };
    };
    let columns: Vec<_> =
        cells.iter().filter(|cell| !cell.is_empty()).take(12).map(|cell| excerpt(cell)).collect();
    let missing = named.iter().find(|(_, name)| cells.iter().all(|cell| squeezed(cell) != squeezed(name)));
    let wanted = missing.map_or("title, abstract or text".to_owned(), |(_, name)| format!("{name:?}"));
    let finding = format!("no column is headed {wanted}; the columns are [{}]", columns.join(", "));
    Error::malformed(
        path,
        *number,
        finding,
        "name yours with --column title=NAME, --column abstract=NAME or --column text=NAME",
    )
}

/// The papers in a page that is really a table of them, as CNKI's `.xls` is.
pub(crate) fn in_page<'a>(
    reader: &Reader,
    path: &Path,
    page: &Document,
    is_table: bool,
) -> Result<Option<Records<'a>>> {
    let spans = page.structure().tables.iter().flat_map(|table| &table.rows).flatten().flatten();
    let tabled: usize = spans.map(|span| span.len()).sum();
    limits::CELL_BYTES.check(tabled, path)?;
    let cells = |row: &Vec<_>| {
        row.iter()
            .map(|cell: &Option<geo_core::Span>| cell.map_or("", |span| &page.text()[span]).to_owned())
            .collect()
    };
    let rows: Vec<Row> =
        (1..).zip(page.structure().tables.iter().flat_map(|table| &table.rows).map(cells)).collect();

    let is_header = |(_, cells): &Row| {
        Header::new(cells, &reader.columns)
            .is_some_and(|header| header.is_of_papers() || !reader.columns.is_empty())
    };
    let is_export =
        is_table || (10 * tabled > 7 * page.text().len() && rows.iter().take(REACH).any(is_header));
    is_export.then(|| read(reader, path, rows.into_iter().map(Ok))).transpose()
}
