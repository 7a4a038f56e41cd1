//! Label Studio's tasks, and its shorter JSON-MIN.

use std::io::{self, Write};

use geo_core::{Annotation, Document, Labelled, Origin, Relation};
use serde_json::{Map, Value, json};

use super::Place;
use super::losses::{Losses, Part};
use super::offsets::{Link, Mark, Offsets, Unit, annotate, fragments, plain, range};
use crate::Field;
use crate::record::{self, Fault};

const MODEL: &str = "geokg";
/// What Label Studio adds to JSON-MIN.
const BOOKKEEPING: [&str; 5] = ["annotator", "annotation_id", "created_at", "updated_at", "lead_time"];

fn short_results(fields: &Map<String, Value>) -> Option<String> {
    fields
        .iter()
        .find(|(_, items)| items[0]["labels"].is_array() && items[0]["start"].is_number())
        .map(|(name, _)| name.clone())
}

pub(super) fn recognise(fields: &Map<String, Value>) -> bool {
    (fields.get("data").is_some_and(Value::is_object) && !fields.contains_key("text"))
        || short_results(fields).is_some()
}

fn items(list: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn marks<'a>(id: &'a Value, value: &'a Value) -> impl Iterator<Item = Mark> + 'a {
    items(&value["labels"]).map(move |label| Mark {
        id: plain(id),
        label: plain(label),
        ranges: range(&value["start"], &value["end"]),
        surface: value["text"].as_str().map(str::to_owned),
    })
}

pub(super) fn read(mut fields: Map<String, Value>, place: &Place) -> Result<Document, Fault> {
    const UNITS: &[Unit] = &[Unit::CodePoint, Unit::Utf16, Unit::JoinedBreak];
    if let Some(values) = short_results(&fields).and_then(|name| fields.remove(&name)) {
        fields.retain(|key, _| !BOOKKEEPING.contains(&key.as_str()));
        let marks: Vec<_> = items(&values).flat_map(|value| marks(&Value::Null, value)).collect();
        let mut document = document(fields, &marks, place)?;
        return annotate(&mut document, &marks, Vec::new(), UNITS).map(|()| document);
    }
    let task = Value::Object(fields);
    let all = items(&task["annotations"]).chain(items(&task["completions"]));
    let done: Vec<_> = all
        .filter(|annotation| annotation["was_cancelled"] != true && annotation["skipped"] != true)
        .collect();
    let latest = done
        .iter()
        .copied()
        .max_by_key(|annotation| (annotation["ground_truth"] == true, annotation["updated_at"].as_str()));
    if done.len() > 1 {
        place.note("tasks with several annotations, of which the latest was taken");
    } else if latest.is_none() {
        place.note("tasks that nobody has annotated");
    }
    // Other models' predictions are no labels. Ours come back as what they were.
    let chosen = latest
        .or_else(|| items(&task["predictions"]).find(|prediction| prediction["model_version"] == MODEL));
    let (mut found, mut links) = (Vec::new(), Vec::new());
    for item in chosen.into_iter().flat_map(|chosen| items(&chosen["result"])) {
        if item["type"] == "relation" {
            let [from, to] =
                if item["direction"] == "left" { ["to_id", "from_id"] } else { ["from_id", "to_id"] };
            let labels = items(&item["labels"])
                .map(plain)
                .chain(item["labels"][0].is_null().then(|| "related".to_owned()));
            for (label, both) in labels.map(|label| (label, item["direction"] == "bi")) {
                links.push(Link { from: plain(&item[from]), to: plain(&item[to]), label: label.clone() });
                links.extend(both.then(|| Link { from: plain(&item[to]), to: plain(&item[from]), label }));
            }
        } else if item["value"]["labels"].is_array() {
            found.extend(marks(&item["id"], &item["value"]));
        } else {
            place.note("results that are neither labels nor relations");
        }
    }
    let mut data = task["data"].as_object().cloned().unwrap_or_default();
    data.entry("id").or_insert_with(|| task["id"].clone());
    let mut document = document(data, &found, place)?;
    if chosen.is_some() {
        annotate(&mut document, &found, links, UNITS)?;
    }
    if chosen.is_some() && latest.is_none() {
        let relations = document.relations().to_vec();
        document.set_entities(
            document
                .annotations()
                .iter()
                .map(|entity| Annotation::weak(entity.span, &entity.label))
                .collect(),
        )?;
        document.set_relations(relations)?;
        document.labelled = Some(Labelled::Found);
    }
    Ok(document)
}

/// A project chooses the text's key, so take the longest string that has the marks' surfaces.
fn document(mut data: Map<String, Value>, marks: &[Mark], place: &Place) -> Result<Document, Fault> {
    let fitness = |(key, value): (&String, &Value)| {
        let text = value.as_str()?;
        let held = marks
            .iter()
            .take(20)
            .filter(|mark| mark.surface.as_ref().is_some_and(|surface| text.contains(surface)))
            .count();
        Some((
            held,
            *key == *place.text_key.borrow(),
            Field::named(key) == Some(Field::Text),
            text.len(),
            key.clone(),
        ))
    };
    if let Some((.., key)) = data.iter().filter_map(fitness).max() {
        let text = data.remove(&key).unwrap_or_default();
        if !marks.is_empty() {
            place.text_key.replace(key);
        }
        let other = data.insert("text".into(), text);
        data.extend(other.map(|other| ("text_as_given".to_owned(), other)));
    }
    record::to_document(data)
}

/// What a tagger found goes under `predictions`, which Label Studio offers for correction.
pub(super) fn write(out: &mut dyn Write, documents: &[Document]) -> io::Result<Losses> {
    write!(out, "[")?;
    for (index, document) in documents.iter().enumerate() {
        let (text, offsets) = (document.text(), Offsets::new(document.text(), Unit::CodePoint));
        let marks = fragments(document).map(|(id, span, entity)| {
            let [start, end] = offsets.range(span);
            let value = json!({"start": start, "end": end, "text": &text[span], "labels": [entity.label]});
            json!({"id": format!("e{id}"), "type": "labels", "from_name": "label", "to_name": "text", "value": value})
        });
        let links = document.relations().iter().map(|Relation { from, to, label }| {
            json!({"type": "relation", "from_id": format!("e{from}"), "to_id": format!("e{to}"), "direction": "right", "labels": [label]})
        });
        let result: Value = marks.chain(links).collect();
        let mut task = json!({"data": {"id": document.id, "text": text, "meta": document.meta}});
        let is_weak = document.annotations().iter().any(|entity| entity.origin == Some(Origin::Weak));
        if !document.is_corrected() && (is_weak || document.labelled == Some(Labelled::Found)) {
            task["predictions"] = json!([{"model_version": MODEL, "result": result}]);
        } else if document.is_labelled() {
            task["annotations"] = json!([{"result": result}]);
        }
        write!(out, "{}\n{task}", if index > 0 { "," } else { "" })?;
    }
    writeln!(out, "\n]")?;
    Ok(Losses::of(documents, &[Part::Meta, Part::Relations]))
}
