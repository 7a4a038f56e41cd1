//! A document's hazards and facts as a line of JSON. `docs/surveys.md` has the fields.

use std::io::{self, Write};

use geo_core::{CharOffsets, Document};
use serde::Serialize;

use crate::survey::{Amount, Fact, Hazard, Qualifier, Source, Value};

#[derive(Serialize)]
struct Evidence<'a> {
    file: &'a str,
    section: Option<&'a str>,
    page: Option<usize>,
    sentence: &'a str,
    start: usize,
    end: usize,
    score: Option<f32>,
}

#[derive(Serialize)]
struct HazardRecord<'a> {
    name: &'a str,
    class: &'a str,
    code: Option<&'a str>,
    longitude: Option<f64>,
    latitude: Option<f64>,
    division: Option<&'a str>,
    evidence: Evidence<'a>,
}

#[derive(Serialize)]
struct PlaceRecord<'a> {
    of: &'a str,
    hazard: usize,
    chain: Vec<&'a str>,
    direction: Option<&'a str>,
    evidence: Evidence<'a>,
}

/// A whole number has no point.
fn number(value: Option<f64>) -> Option<serde_json::Number> {
    let value = value?;
    if value.fract() == 0.0 && value.abs() < 1e15 {
        Some((value as i64).into())
    } else {
        serde_json::Number::from_f64(value)
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Quantity {
        min: Option<serde_json::Number>,
        max: Option<serde_json::Number>,
        unit: Option<&'a str>,
        qualifier: Option<Qualifier>,
    },
    Quality {
        value: &'a str,
        negated: bool,
    },
    Relation {
        relation: Option<&'a str>,
        object: &'a str,
        object_class: &'a str,
    },
}

#[derive(Serialize)]
struct FactRecord<'a> {
    of: &'a str,
    hazard: usize,
    part: Option<&'a str>,
    attribute: Option<&'a str>,
    #[serde(flatten)]
    content: Content<'a>,
    modifiers: &'a [&'a str],
    concept: Option<&'a str>,
    factor: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    of_setting: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
    evidence: Evidence<'a>,
}

#[derive(Default, Serialize)]
struct Record<'a> {
    id: &'a str,
    text: &'a str,
    hazards: Vec<HazardRecord<'a>>,
    places: Vec<PlaceRecord<'a>>,
    quantities: Vec<FactRecord<'a>>,
    qualities: Vec<FactRecord<'a>>,
    relations: Vec<FactRecord<'a>>,
    problems: Vec<FactRecord<'a>>,
}

fn content<'a>(fact: &Fact<'a>) -> Option<Content<'a>> {
    Some(match fact.value {
        Value::Amount(Amount { min, max, unit, qualifier }) => Content::Quantity {
            min: number(min),
            max: number(max),
            unit: unit.map(|unit| unit.name),
            qualifier,
        },
        Value::Quality | Value::Material { .. } => {
            Content::Quality { value: fact.source.text(), negated: fact.negated }
        }
        Value::Link { target } => Content::Relation {
            relation: fact.concept.map(|relation| relation.names.en.as_str()),
            object: fact.source.text(),
            object_class: &target.names.zh,
        },
        Value::Address { .. } | Value::Code | Value::Position(_) => return None,
    })
}

/// Writes the `hazards` that were read from `document`.
///
/// # Errors
/// If `out` fails.
pub fn write_record<'a>(
    document: &'a Document,
    hazards: &'a [Hazard<'a>],
    mut out: impl Write,
) -> io::Result<()> {
    let offsets = CharOffsets::new(document.text());
    let evidence = |source: &Source<'a>| {
        let std::ops::Range { start, end } = offsets.char_range(source.span);
        Evidence {
            file: source.file(),
            section: source.section(),
            page: source.page(),
            sentence: source.sentence_text(),
            start,
            end,
            score: source.score,
        }
    };
    let mut record = Record { id: &document.id, text: document.text(), ..Record::default() };
    for (index, hazard) in hazards.iter().enumerate() {
        let (of, [longitude, latitude]) =
            (hazard.name.as_str(), hazard.position().map_or([None; 2], |position| position.map(Some)));
        let (class, division) = (&hazard.class.names.zh, hazard.division.map(|place| place.code()));
        record.hazards.push(HazardRecord {
            name: of,
            class,
            code: hazard.codes().next(),
            longitude,
            latitude,
            division,
            evidence: evidence(&hazard.mentions[0]),
        });
        if let Some(address) = hazard.facts.iter().rfind(|fact| matches!(fact.value, Value::Address { .. })) {
            let chain = hazard.units.iter().map(|unit| unit.name).collect();
            record.places.push(PlaceRecord {
                of,
                hazard: index,
                chain,
                direction: hazard.direction(),
                evidence: evidence(&address.source),
            });
        }
        for (fact, content) in hazard.facts.iter().filter_map(|fact| Some((fact, content(fact)?))) {
            let list = match content {
                _ if fact.problem.is_some() => &mut record.problems,
                Content::Quantity { .. } => &mut record.quantities,
                Content::Quality { .. } => &mut record.qualities,
                Content::Relation { .. } => &mut record.relations,
            };
            list.push(FactRecord {
                of,
                hazard: index,
                part: fact.part,
                attribute: fact.attribute,
                content,
                modifiers: &fact.modifiers,
                concept: fact.concept.map(|concept| concept.names.zh.as_str()),
                factor: fact.factor().map(|factor| factor.zh.as_str()),
                of_setting: fact.of_setting,
                problem: fact.problem.map(|problem| problem.to_string()),
                evidence: evidence(&fact.source),
            });
        }
    }
    serde_json::to_writer(&mut out, &record)?;
    writeln!(out)
}
