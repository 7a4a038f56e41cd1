//! Tables for spreadsheets, and for Neo4j's importer.

use std::io::{self, Write};

use geo_core::as_cell;
use rust_xlsxwriter::{Format, Workbook, XlsxError};

use super::Tables;
use super::rows::{Cell, Column, EDGE_COLUMNS, NODE_COLUMNS, edge_values, node_values, text};
use crate::Graph;

/// The command that loads [`Tables::Neo4j`] into an empty database, from their folder.
pub const NEO4J_IMPORT: &str = "neo4j-admin database import full --nodes=nodes.csv --relationships=relationships.csv --multiline-fields=true --array-delimiter=TAB neo4j";

/// Excel's limits. A longer table goes on in another sheet.
const MOST_ROWS: u32 = 1_048_575;
const LONGEST_CELL: usize = 32_767;

pub(crate) struct Table<'a> {
    pub name: &'static str,
    pub header: Vec<String>,
    pub rows: Box<dyn Iterator<Item = Vec<Cell<'a>>> + 'a>,
}

fn row<'a>(
    own: impl IntoIterator<Item = String>,
    values: impl IntoIterator<Item = Cell<'a>>,
) -> Vec<Cell<'a>> {
    own.into_iter().map(|cell| text(Some(cell))).chain(values).collect()
}

fn header(own: &[&str], columns: &[Column], heading: fn(&Column) -> String) -> Vec<String> {
    own.iter().map(|&name| name.to_owned()).chain(columns.iter().map(heading)).collect()
}

fn nodes<'a>(graph: &'a Graph, header: Vec<String>) -> Table<'a> {
    let language = graph.language();
    let rows = graph.nodes().map(move |node| {
        row([node.id.to_string(), node.kind.name().to_owned()], node_values(graph, node, language))
    });
    Table { name: "nodes", header, rows: Box::new(rows) }
}

pub(super) fn for_neo4j(graph: &Graph) -> Vec<Table<'_>> {
    let typed: fn(&Column) -> String = |(name, kind)| format!("{name}:{kind}");
    let rows = graph.triples().map(|triple| {
        row(
            [triple.subject.id.to_string(), triple.object.id.to_string(), triple.relation.to_owned()],
            edge_values(&triple),
        )
    });
    let edges = Table {
        name: "relationships",
        header: header(&[":START_ID", ":END_ID", ":TYPE"], &EDGE_COLUMNS, typed),
        rows: Box::new(rows),
    };
    vec![nodes(graph, header(&["id:ID", ":LABEL"], &NODE_COLUMNS, typed)), edges]
}

pub(super) fn for_people(graph: &Graph) -> Vec<Table<'_>> {
    let (plain, language): (fn(&Column) -> String, _) = (|&(name, _)| name.to_owned(), graph.language());
    let edges = graph.triples().map(move |triple| {
        let [from, to] =
            [triple.subject, triple.object].map(|node| language.pick(node.both_names()).to_owned());
        let own = [
            from,
            triple.relation.to_owned(),
            to,
            triple.object.kind.name().to_owned(),
            triple.subject.id.to_string(),
            triple.object.id.to_string(),
        ];
        row(own, edge_values(&triple))
    });
    let papers = graph.papers().iter().zip(graph.nodes()).map(|(paper, node)| {
        let meta = &paper.meta;
        let own = [
            node.id.to_string(),
            paper.id.clone(),
            node.name.clone(),
            meta.authors.join("; "),
            meta.keywords.join("; "),
        ];
        let year = meta.year.map_or(Cell::Missing, |year| Cell::Whole(year.into()));
        row(own, [year, text(meta.journal.as_deref()), text(meta.doi.as_deref())])
    });
    let edge_header =
        header(&["from", "relation", "to", "to_type", "from_id", "to_id"], &EDGE_COLUMNS, plain);
    let paper_header =
        header(&["id", "paper_id", "title", "authors", "keywords", "year", "journal", "doi"], &[], plain);
    vec![
        nodes(graph, header(&["id", "type"], &NODE_COLUMNS, plain)),
        Table { name: "edges", header: edge_header, rows: Box::new(edges) },
        Table { name: "papers", header: paper_header, rows: Box::new(papers) },
    ]
}

impl Table<'_> {
    pub fn write_csv(self, format: Tables, out: &mut dyn Write) -> io::Result<()> {
        if format == Tables::Csv {
            out.write_all(geo_core::BYTE_ORDER_MARK)?;
        }
        let mut table = csv::Writer::from_writer(out);
        table.write_record(&self.header)?;
        for row in self.rows {
            table.write_record(row.iter().map(|value| match value {
                Cell::Text(text) if format == Tables::Csv => as_cell(text).into_owned(),
                other => other.to_string(),
            }))?;
        }
        table.flush()
    }

    fn add_sheets(self, workbook: &mut Workbook) -> Result<(), XlsxError> {
        let mut rows = self.rows.peekable();
        for part in 1.. {
            let sheet = workbook.add_worksheet().set_name(if part > 1 {
                format!("{} {part}", self.name)
            } else {
                self.name.to_owned()
            })?;
            sheet
                .write_row_with_format(0, 0, &self.header, &Format::new().set_bold())?
                .set_freeze_panes(1, 0)?;
            sheet.set_column_range_width(0, self.header.len() as u16, 20)?;
            for (number, row) in (1..=MOST_ROWS).zip(rows.by_ref()) {
                for (column, value) in (0..).zip(row) {
                    match value {
                        Cell::Missing => &mut *sheet,
                        Cell::Text(text) => sheet.write_string(
                            number,
                            column,
                            &text[..text.floor_char_boundary(LONGEST_CELL)],
                        )?,
                        Cell::Number(value) => sheet.write_number(number, column, value)?,
                        Cell::Whole(whole) => sheet.write_number(number, column, whole as f64)?,
                        Cell::Fraction(fraction) => {
                            sheet.write_number(number, column, (f64::from(fraction) * 1e4).round() / 1e4)?
                        }
                    };
                }
            }
            if rows.peek().is_none() {
                break;
            }
        }
        Ok(())
    }
}

pub(crate) fn write_workbook<'a>(
    tables: impl IntoIterator<Item = Table<'a>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut workbook = Workbook::new();
    // By this a later run tells it from a report.
    workbook.set_properties(&rust_xlsxwriter::DocProperties::new().set_author("geokg"));
    let added = tables.into_iter().try_for_each(|table| table.add_sheets(&mut workbook));
    out.write_all(&added.and_then(|()| workbook.save_to_buffer()).map_err(io::Error::other)?)
}
