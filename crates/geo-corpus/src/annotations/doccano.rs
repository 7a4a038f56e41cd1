//! doccano's JSON Lines, with or without relations.

use std::io::{self, Write};

use geo_core::{Document, Relation};
use serde_json::{Map, Value, json};

use super::Place;
use super::losses::{Losses, Part};
use super::offsets::{Link, Mark, Offsets, Unit, annotate, fragments, plain, range};
use crate::record::{self, Fault};

/// Where its versions keep entities.
const LISTS: [&str; 4] = ["label", "labels", "entities", "annotations"];
/// Only doccano's own exports have these, and they count as a browser does.
const EXPORTED: [&str; 3] = ["Comments", "annotation_approver", "utf16_offsets"];

/// Our own `entities` have `start` instead.
fn list_name(fields: &Map<String, Value>) -> Option<&'static str> {
    let is_mark =
        |item: &Value| item.get("start_offset").is_some() || (item[0].is_number() && item[1].is_number());
    let lists = || LISTS.into_iter().filter_map(|name| Some((name, fields.get(name)?.as_array()?)));
    let is_ours = fields.contains_key("entities")
        && !EXPORTED.iter().any(|key| fields.contains_key(*key))
        && !fields.get("relations").is_some_and(|links| links.as_array().is_some_and(Vec::is_empty));
    let filled = lists().find(|(_, items)| items.first().is_some_and(is_mark));
    filled.or_else(|| lists().find(|(_, items)| items.is_empty() && !is_ours)).map(|(name, _)| name)
}

pub(super) fn recognise(fields: &Map<String, Value>) -> bool {
    list_name(fields).is_some()
}

pub(super) fn read(mut fields: Map<String, Value>, place: &Place) -> Result<Document, Fault> {
    let items = list_name(&fields).and_then(|name| fields.remove(name)).unwrap_or_default();
    let mark = |item: &Value| match item {
        Value::Array(_) => {
            Mark { label: plain(&item[2]), ranges: range(&item[0], &item[1]), ..Mark::default() }
        }
        _ => Mark {
            id: plain(&item["id"]),
            label: plain(&item["label"]),
            ranges: range(&item["start_offset"], &item["end_offset"]),
            surface: None,
        },
    };
    let link = |item: &Value| Link {
        from: plain(&item["from_id"]),
        to: plain(&item["to_id"]),
        label: plain(&item["type"]),
    };
    let marks: Vec<_> = items.as_array().into_iter().flatten().map(mark).collect();
    let links = fields.remove("relations").iter().filter_map(Value::as_array).flatten().map(link).collect();

    let exported = EXPORTED.iter().filter_map(|key| fields.remove(*key)).count() > 0;
    if !fields.contains_key("text") {
        let text = fields.remove("data").unwrap_or_default();
        fields.insert("text".into(), text);
    }
    let mut document = record::to_document(fields)?;
    let last = marks.iter().map(|mark| mark.ranges[0][1]).max().unwrap_or_default();
    if !exported && document.text().chars().take(last).any(|c| c.len_utf16() > 1) {
        place
            .note("records whose offsets may count UTF-16 units, and were read as characters where they fit");
    }
    let units = if exported { [Unit::Utf16, Unit::CodePoint] } else { [Unit::CodePoint, Unit::Utf16] };
    annotate(&mut document, &marks, links, &units).map(|()| document)
}

/// A project has relations or not, so all records take the same shape.
pub(super) fn write(out: &mut dyn Write, documents: &[Document]) -> io::Result<Losses> {
    let has_relations = documents.iter().any(|document| !document.relations().is_empty());
    for document in documents {
        let (text, offsets) = (document.text(), Offsets::new(document.text(), Unit::Utf16));
        let mut record = json!({"id": document.id, "text": text, "meta": document.meta});
        let marks = fragments(document).map(|(id, span, entity)| (id, offsets.range(span), &entity.label));
        if has_relations {
            let entity = |(id, [start, end], label): (usize, [usize; 2], &String)| json!({"id": id, "label": label, "start_offset": start, "end_offset": end});
            let link = |(id, Relation { from, to, label }): (usize, &Relation)| json!({"id": id, "from_id": from, "to_id": to, "type": label});
            record["entities"] = marks.map(entity).collect();
            record["relations"] = document.relations().iter().enumerate().map(link).collect();
        } else {
            record["label"] = marks.map(|(_, [start, end], label)| json!([start, end, label])).collect();
        }
        if text.chars().any(|c| c.len_utf16() > 1) {
            record["utf16_offsets"] = true.into();
        }
        writeln!(out, "{record}")?;
    }
    Ok(Losses::of(documents, &[Part::Meta, Part::Relations]))
}
