//! CLUENER: for each type and surface its places, whose ends are included.

use std::collections::BTreeMap;
use std::io::{self, Write};

use geo_core::Document;
use serde_json::{Map, Value, json};

use super::Losses;
use super::offsets::{Mark, Offsets, Unit, annotate, fragments};
use crate::record::{self, FIELDS, Fault};

type Labels<S> = BTreeMap<S, BTreeMap<S, Vec<[usize; 2]>>>;

pub(super) fn recognise(fields: &Map<String, Value>) -> bool {
    fields.get("label").and_then(Value::as_object).is_some_and(|types| types.values().all(Value::is_object))
}

pub(super) fn read(mut fields: Map<String, Value>) -> Result<Document, Fault> {
    let labels: Labels<String> = serde_json::from_value(fields.remove("label").unwrap_or_default())
        .map_err(|error| Fault { finding: format!("in \"label\": {error}"), hint: FIELDS })?;
    let mut document = record::to_document(fields)?;
    let surfaces = labels.values().flatten();
    record::check_nesting(document.text(), surfaces.map(|(surface, places)| surface.len() * places.len()))?;
    let mut marks = Vec::new();
    for (label, surfaces) in labels {
        for (surface, [start, last]) in
            surfaces.iter().flat_map(|(surface, places)| places.iter().map(move |&place| (surface, place)))
        {
            marks.push(Mark {
                label: label.clone(),
                ranges: vec![[start, last.saturating_add(1)]],
                surface: Some(surface.clone()),
                ..Mark::default()
            });
        }
    }
    marks.sort_by_key(|mark| mark.ranges[0]);
    annotate(&mut document, &marks, Vec::new(), &[Unit::CodePoint]).map(|()| document)
}

pub(super) fn write(out: &mut dyn Write, documents: &[Document]) -> io::Result<Losses> {
    for document in documents {
        let (text, mut labels) = (document.text(), Labels::<&str>::new());
        let offsets = Offsets::new(text, Unit::CodePoint);
        for (_, span, entity) in fragments(document) {
            let [start, end] = offsets.range(span);
            labels.entry(&entity.label).or_default().entry(&text[span]).or_default().push([start, end - 1]);
        }
        writeln!(out, r#"{{"id":{},"text":{},"label":{}}}"#, json!(document.id), json!(text), json!(labels))?;
    }
    Ok(Losses::of(documents, &[]))
}
