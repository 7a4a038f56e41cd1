use geo_core::{Annotation, CharOffsets, Document, Meta, Section, Structure, Table, excerpt};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Cells, Chars, EntityRecord, SectionRecord};
use crate::Field;
use crate::limits::NESTING;

/// What is wrong with a record. The caller knows where it stands.
pub(crate) struct Fault {
    pub finding: String,
    pub hint: &'static str,
}

const OFFSETS: &str = "offsets count the characters of \"text\" from 0, and the end is excluded";
pub(crate) const FIELDS: &str = "docs/formats.md lists the fields of a document";

impl From<geo_core::Error> for Fault {
    fn from(error: geo_core::Error) -> Self {
        Self { finding: error.to_string(), hint: FIELDS }
    }
}

/// Refuses entities of these `lengths` before anything copies their text.
pub(crate) fn check_nesting(text: &str, lengths: impl Iterator<Item = usize>) -> Result<(), Fault> {
    let covered = lengths.fold(0, usize::saturating_add);
    let finding = || format!("its entities cover its text over {NESTING} times, which is the limit");
    // A wrong offset in a short text has a better message of its own.
    (covered <= NESTING * text.len() + (1 << 20))
        .then_some(())
        .ok_or_else(|| Fault { finding: finding(), hint: OFFSETS })
}

struct Fields(Map<String, Value>);

impl Fields {
    fn take(&mut self, name: &str) -> Option<Value> {
        let value = self.0.remove(name).or_else(|| {
            let field = Field::own(name)?;
            let named = |key: &&String| field.plain_names().any(|name| key.trim().eq_ignore_ascii_case(name));
            let key = self.0.keys().find(named)?.clone();
            self.0.remove(&key)
        });
        value.filter(|value| !value.is_null())
    }

    fn string(&mut self, name: &str) -> Result<Option<String>, Fault> {
        match self.take(name) {
            None => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(Value::Number(number)) => Ok(Some(number.to_string())),
            Some(other) => {
                let finding = format!("\"{name}\" must be a string, but is {}", excerpt(&other.to_string()));
                Err(Fault { finding, hint: FIELDS })
            }
        }
    }

    fn parsed<T: DeserializeOwned + Default>(&mut self, name: &str) -> Result<T, Fault> {
        let fault = |error| Fault { finding: format!("in \"{name}\": {error}"), hint: FIELDS };
        self.take(name).map_or_else(|| Ok(T::default()), |value| serde_json::from_value(value).map_err(fault))
    }

    /// A field of metadata. One in a form that is not understood is kept under another name.
    fn meta<T>(&mut self, name: &str, understand: impl Fn(&Value) -> Option<T>) -> Option<T> {
        let value =
            self.take(name).filter(|value| value.as_str().is_none_or(|text| !text.trim().is_empty()))?;
        let understood = understand(&value);
        if understood.is_none() {
            self.0.insert(format!("{name}_as_given"), value);
        }
        understood
    }
}

fn phrase(value: &Value) -> Option<String> {
    value.as_str().map(|text| text.trim().to_owned())
}

fn list(value: &Value) -> Option<Vec<String>> {
    let items: Vec<String> = match value {
        Value::Array(items) => items.iter().map(phrase).collect::<Option<_>>()?,
        _ => value.as_str()?.split([';', '；']).map(|item| item.trim().to_owned()).collect(),
    };
    Some(items.into_iter().filter(|item| !item.is_empty()).collect())
}

fn year(value: &Value) -> Option<i32> {
    crate::papers::year(&value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

pub(crate) fn to_document(fields: Map<String, Value>) -> Result<Document, Fault> {
    let mut fields = Fields(fields);
    let id = fields.string("id")?.filter(|id| !id.is_empty());
    let text = fields.string("text")?;
    let (mut document, title) = match text {
        Some(text) if !text.is_empty() => (Document::new(text), fields.meta("title", phrase)),
        _ => match (fields.string("title")?, fields.string("abstract")?) {
            (None, None) if text.is_none() => {
                let keys: Vec<_> = fields.0.keys().map(String::as_str).collect();
                let finding =
                    format!("the record has no text; its other fields are [{}]", excerpt(&keys.join(", ")));
                return Err(Fault {
                    finding,
                    hint: "each record needs \"text\", or \"title\" and \"abstract\"",
                });
            }
            (title, summary) => {
                (Document::paper(&title.unwrap_or_default(), &summary.unwrap_or_default()), None)
            }
        },
    };
    if fields
        .0
        .get("labelled")
        .is_some_and(|who| ["found", "given", "possible"].iter().any(|known| who == known))
    {
        document.labelled = fields.parsed("labelled")?;
    }
    read_spans(&mut fields, &mut document)?;

    let mut nested = Fields(fields.parsed("meta")?);
    let title = document.meta.title.take().or(title).or_else(|| nested.meta("title", phrase));
    for (name, value) in nested.0 {
        let name = if fields.0.contains_key(&name) { format!("meta.{name}") } else { name };
        fields.0.insert(name, value);
    }
    if let Some(other) = fields.0.remove("title") {
        fields.0.insert("meta.title".to_owned(), other);
    }
    document.meta = Meta {
        title,
        authors: fields.meta("authors", list).unwrap_or_default(),
        affiliations: fields.meta("affiliations", list).unwrap_or_default(),
        keywords: fields.meta("keywords", list).unwrap_or_default(),
        year: fields.meta("year", year),
        journal: fields.meta("journal", phrase),
        doi: fields.meta("doi", phrase),
        extra: fields.0.into_iter().collect(),
    };
    // Two papers may have one title and no abstract.
    if let Some(id) = id.or_else(|| Some(document.meta.doi.as_ref()?.to_lowercase())) {
        document.id = id;
    }
    Ok(document)
}

fn read_spans(fields: &mut Fields, document: &mut Document) -> Result<(), Fault> {
    let text = document.text();
    let offsets = CharOffsets::new(text);
    let span = |(start, end): Chars| {
        offsets.span(start..end).filter(|_| start <= end).ok_or_else(|| Fault {
            finding: format!("{start}..{end} is no span of a text of {} characters", text.chars().count()),
            hint: OFFSETS,
        })
    };
    let all = |ranges: Vec<Chars>| ranges.into_iter().map(span).collect::<Result<Vec<_>, _>>();
    let entity = |record: EntityRecord| {
        let EntityRecord { start, end, label, text: surface, fragments, score, origin } = record;
        let entity =
            Annotation { span: span((start, end))?, fragments: all(fragments)?, label, score, origin };
        let (actual, hint) = (&text[entity.span], OFFSETS);
        match &surface {
            Some(surface) if surface != actual => {
                let (surface, actual) = (excerpt(surface), excerpt(actual));
                Err(Fault {
                    finding: format!("the entity {surface:?} is marked {start}..{end}, which is {actual:?}"),
                    hint,
                })
            }
            // CoNLL can label a space, and then our own record has that text.
            _ if entity.label.trim().is_empty() || actual.trim().is_empty() && surface.is_none() => {
                Err(Fault {
                    finding: format!("the entity at {start}..{end} has no label, or no text"),
                    hint: FIELDS,
                })
            }
            _ => Ok(entity),
        }
    };
    let section = |SectionRecord { start, end, heading, level }| {
        Ok(Section { span: span((start, end))?, heading, level })
    };

    let entities: Vec<EntityRecord> = fields.parsed("entities")?;
    check_nesting(text, entities.iter().map(|entity| entity.end.saturating_sub(entity.start)))?;
    let entities = entities.into_iter().map(entity).collect::<Result<_, _>>()?;
    // Bibliographies use these names for other things, such as "pages": "12-19".
    let mut take_spans = |name: &str| match fields.0.get(name) {
        Some(Value::Array(items)) if items.iter().all(Value::is_array) => all(fields.parsed(name)?),
        _ => Ok(Vec::new()),
    };
    let (tokens, sentences, pages) = (take_spans("tokens")?, take_spans("sentences")?, take_spans("pages")?);
    let unknown = take_spans("unknown")?;
    let marked = fields.0.get("sections").is_some_and(|sections| !sections[0]["start"].is_null());
    let sections: Vec<SectionRecord> = if marked { fields.parsed("sections")? } else { Vec::new() };
    let sections = sections.into_iter().map(section).collect::<Result<_, Fault>>()?;

    let is_grid = fields
        .0
        .get("tables")
        .is_some_and(|tables| tables[0][0].as_array().is_some_and(|row| !row.iter().any(Value::is_string)));
    let row = |cells: Vec<Option<Chars>>| cells.into_iter().map(|cell| cell.map(span).transpose()).collect();
    let table = |rows: Cells| Ok(Table { rows: rows.into_iter().map(row).collect::<Result<_, Fault>>()? });
    let tables: Vec<Cells> = if is_grid { fields.parsed("tables")? } else { Vec::new() };
    let tables = tables.into_iter().map(table).collect::<Result<_, Fault>>()?;

    document.set_entities(entities)?;
    document.set_relations(fields.parsed("relations")?)?;
    document.set_structure(Structure { tokens, sentences, sections, pages, tables })?;
    Ok(document.set_unknown(unknown)?)
}
