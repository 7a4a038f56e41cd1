//! Hazards and their facts as JSON Lines, GeoJSON and spreadsheets.

mod record;
mod summary;

use std::io::{self, Write};

use serde_json::json;

pub use self::record::write_record;
pub(super) use self::summary::Measured;
pub use self::summary::SiteSummary;
use super::{Fact, Hazard, Value};
use crate::export::{Cell, Table, Tables, text, write_workbook};

/// A format for a list of hazards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteFormat {
    /// A row for each hazard.
    Csv,
    /// A row for each fact.
    FactsCsv,
    /// A sheet of each.
    Xlsx,
    /// A feature for each hazard. One without coordinates has no geometry.
    Geojson,
}

/// In English, and in Chinese.
const FACT_COLUMNS: [[&str; 2]; 18] = [
    ["site", "序号"],
    ["name", "名称"],
    ["factor", "因素"],
    ["part", "部位"],
    ["attribute", "属性"],
    ["concept", "概念"],
    ["value", "值"],
    ["min", "下限"],
    ["max", "上限"],
    ["unit", "单位"],
    ["negated", "否定"],
    ["modifiers", "修饰语"],
    ["problem", "问题"],
    ["file", "文件"],
    ["section", "章节"],
    ["page", "页"],
    ["sentence", "原句"],
    ["score", "置信度"],
];

fn fact_row<'a>(number: i64, hazard: &'a Hazard, fact: &Fact<'a>) -> Vec<Cell<'a>> {
    let amount = if let Value::Amount(amount) = fact.value { Some(amount) } else { None };
    let end = |end: Option<f64>| end.map_or(Cell::Missing, Cell::Number);
    vec![
        Cell::Whole(number),
        text(Some(hazard.name.as_str())),
        text(fact.factor().map(|factor| factor.zh.as_str())),
        text(fact.part),
        text(fact.attribute),
        text(fact.concept.map(|concept| concept.names.zh.as_str())),
        text(Some(fact.wording())),
        end(amount.and_then(|amount| amount.min)),
        end(amount.and_then(|amount| amount.max)),
        text(amount.and_then(|amount| amount.unit).map(|unit| unit.name)),
        text(fact.negated.then_some("是")),
        text(Some(fact.modifiers.join("; "))),
        text(fact.problem.map(|problem| problem.to_string())),
        text(Some(fact.source.file())),
        text(fact.source.section()),
        fact.source.page().map_or(Cell::Missing, |page| Cell::Whole(page as i64)),
        text(Some(fact.source.sentence_text())),
        fact.source.score.map_or(Cell::Missing, Cell::Fraction),
    ]
}

fn feature(summary: SiteSummary, hazard: &Hazard) -> serde_json::Value {
    let geometry = hazard.position().map(|position| json!({"type": "Point", "coordinates": position}));
    json!({"type": "Feature", "geometry": geometry, "properties": summary})
}

/// Writes `sites`, which are numbered from 1 in their order.
///
/// # Errors
/// If `out` fails.
pub fn write_sites(sites: &[Hazard], format: SiteFormat, out: &mut dyn Write) -> io::Result<()> {
    let header = |columns: &[[&str; 2]]| {
        let heading = |&[en, zh]: &[&str; 2]| {
            if format == SiteFormat::Xlsx { format!("{zh} {en}") } else { en.to_owned() }
        };
        columns.iter().map(heading).collect()
    };
    let summaries = (1..).zip(sites).map(|(number, site)| SiteSummary::new(number, site));
    let hazards = Table {
        name: "hazards",
        header: header(&SiteSummary::COLUMNS),
        rows: Box::new(summaries.clone().map(|summary| summary.0)),
    };
    let rows = (1..)
        .zip(sites)
        .flat_map(|(number, site)| site.facts.iter().map(move |fact| fact_row(number, site, fact)));
    let facts = Table { name: "facts", header: header(&FACT_COLUMNS), rows: Box::new(rows) };
    match format {
        SiteFormat::Csv => hazards.write_csv(Tables::Csv, out),
        SiteFormat::FactsCsv => facts.write_csv(Tables::Csv, out),
        SiteFormat::Xlsx => write_workbook([hazards, facts], out),
        SiteFormat::Geojson => {
            let features: Vec<_> =
                summaries.zip(sites).map(|(summary, site)| feature(summary, site)).collect();
            writeln!(out, "{}", json!({"type": "FeatureCollection", "features": features}))
        }
    }
}
