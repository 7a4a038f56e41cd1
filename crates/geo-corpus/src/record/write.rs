use geo_core::{Annotation, CharOffsets, Document, Labelled, Meta, Relation, Section, Span};
use serde::Serialize;

use super::{Cells, Chars, EntityRecord, SectionRecord};

#[derive(Serialize)]
pub(crate) struct Record<'a> {
    id: &'a str,
    text: &'a str,
    meta: &'a Meta,
    entities: Vec<EntityRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    labelled: Option<Labelled>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    relations: &'a [Relation],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tokens: Vec<Chars>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sentences: Vec<Chars>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sections: Vec<SectionRecord>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pages: Vec<Chars>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tables: Vec<Cells>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unknown: Vec<Chars>,
}

impl<'a> Record<'a> {
    pub fn new(document: &'a Document) -> Self {
        let (text, structure) = (document.text(), document.structure());
        let offsets = std::cell::LazyCell::new(|| CharOffsets::new(text));
        let chars = |span: &Span| {
            let range = offsets.char_range(*span);
            (range.start, range.end)
        };
        let all = |spans: &[Span]| spans.iter().map(chars).collect();
        let entity = |entity: &Annotation| {
            let (start, end) = chars(&entity.span);
            EntityRecord {
                start,
                end,
                label: entity.label.clone(),
                text: Some(text[entity.span].to_owned()),
                fragments: all(&entity.fragments),
                score: entity.score,
                origin: entity.origin,
            }
        };
        let section = |section: &Section| {
            let (start, end) = chars(&section.span);
            SectionRecord { start, end, heading: section.heading.clone(), level: section.level }
        };
        let row = |cells: &Vec<Option<Span>>| cells.iter().map(|cell| cell.as_ref().map(chars)).collect();
        Self {
            id: &document.id,
            text,
            meta: &document.meta,
            entities: document.annotations().iter().map(entity).collect(),
            labelled: document.labelled,
            relations: document.relations(),
            tokens: all(&structure.tokens),
            sentences: all(&structure.sentences),
            sections: structure.sections.iter().map(section).collect(),
            pages: all(&structure.pages),
            tables: structure.tables.iter().map(|table| table.rows.iter().map(row).collect()).collect(),
            unknown: all(document.unknown()),
        }
    }
}
