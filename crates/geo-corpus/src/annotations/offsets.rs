//! The ways that tools count characters, and a document from what they marked.

use foldhash::HashMap;
use geo_core::{Annotation, Document, Labelled, Relation, Span, excerpt};

use crate::record::{FIELDS, Fault, check_nesting};

const HINT: &str = "the text may have changed since it was annotated; offsets count its characters from 0";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    CodePoint,
    /// As a browser counts.
    Utf16,
    /// Code points, but one for CR LF.
    JoinedBreak,
    /// Code points, after a byte-order mark that counts as one.
    AfterMark,
}

/// The byte at each offset of a text.
pub(super) struct Offsets(Vec<usize>);

impl Offsets {
    pub fn new(text: &str, unit: Unit) -> Self {
        let starts = text.char_indices().flat_map(|(at, c)| {
            let count = match unit {
                Unit::Utf16 => c.len_utf16(),
                Unit::JoinedBreak if c == '\n' && text[..at].ends_with('\r') => 0,
                _ => 1,
            };
            // The second half of a surrogate pair starts inside its character.
            at..at + count
        });
        Self((unit == Unit::AfterMark).then_some(0).into_iter().chain(starts).chain([text.len()]).collect())
    }

    pub fn range(&self, span: Span) -> [usize; 2] {
        [span.start, span.end].map(|byte| self.0.partition_point(|&start| start < byte))
    }
}

/// An entity as a tool recorded it.
#[derive(Default)]
pub(super) struct Mark {
    pub id: String,
    pub label: String,
    pub ranges: Vec<[usize; 2]>,
    pub surface: Option<String>,
}

impl Mark {
    /// `None` unless it covers whole characters and they are its surface, spacing aside.
    fn place(&self, text: &str, offsets: &Offsets) -> Option<Annotation> {
        let span = |&[start, end]: &[usize; 2]| {
            Some(Span::new(*offsets.0.get(start)?, *offsets.0.get(end)?)).filter(|span| span.fits(text))
        };
        let mut parts: Vec<Span> = self.ranges.iter().map(span).collect::<Option<_>>()?;
        let visible = |text: &str| text.replace("\\n", "").split_whitespace().collect::<String>();
        let found: String = parts.iter().map(|&part| visible(&text[part])).collect();
        if found.is_empty() || self.surface.as_ref().is_some_and(|surface| visible(surface) != found) {
            return None;
        }
        parts.sort_unstable();
        let whole = Annotation::new(parts[0].start..parts[parts.len() - 1].end, &self.label);
        // A name that a line break cuts is still one name.
        let is_broken = |[a, b]: &[Span; 2]| {
            text.get(a.end..b.start)
                .is_none_or(|gap| gap.is_empty() || !gap.chars().all(|c| matches!(c, '\r' | '\n')))
        };
        Some(if parts.array_windows().any(is_broken) {
            Annotation { fragments: parts, ..whole }
        } else {
            whole
        })
    }
}

/// A relation between the marks with these ids.
pub(super) struct Link {
    pub from: String,
    pub to: String,
    pub label: String,
}

/// Sets the entities and relations of `document`. Of `units`, the first under which the most marks
/// fit their surfaces is tried first.
pub(super) fn annotate(
    document: &mut Document,
    marks: &[Mark],
    links: Vec<Link>,
    units: &[Unit],
) -> Result<(), Fault> {
    let text = document.text();
    check_nesting(
        text,
        marks
            .iter()
            .flat_map(|mark| &mark.ranges)
            .map(|[start, end]| text.len().min(*end).saturating_sub(*start)),
    )?;
    let mut counts: Vec<_> = units.iter().map(|&unit| Offsets::new(text, unit)).collect();
    counts.sort_by_cached_key(|offsets| {
        marks.iter().filter(|mark| mark.place(text, offsets).is_none()).count()
    });
    let place = |mark: &Mark| {
        counts
            .iter()
            .find_map(|offsets| mark.place(text, offsets))
            .filter(|_| !mark.label.trim().is_empty())
            .ok_or_else(|| {
                let [start, end] = mark.ranges.first().copied().unwrap_or_default();
                let actual: String = text.chars().skip(start).take(end.saturating_sub(start)).collect();
                let surface = mark
                    .surface
                    .as_ref()
                    .map(|surface| format!(" {:?}", excerpt(surface)))
                    .unwrap_or_default();
                let finding = format!(
                    "the annotation {} {}{surface} is marked {start}..{end}, which is {:?}",
                    mark.id,
                    mark.label,
                    excerpt(&actual)
                );
                Fault { finding: finding.replace("  ", " "), hint: HINT }
            })
    };
    let entities = marks.iter().map(place).collect::<Result<_, _>>()?;
    let indices: HashMap<&str, usize> =
        marks.iter().enumerate().rev().map(|(index, mark)| (mark.id.as_str(), index)).collect();
    let index = |id: &str| {
        let fault = || Fault {
            finding: format!("a relation refers to {:?}, which is no entity", excerpt(id)),
            hint: FIELDS,
        };
        indices.get(id).copied().ok_or_else(fault)
    };
    let relation = |Link { from, to, label }| Ok(Relation { from: index(&from)?, to: index(&to)?, label });
    let relations = links.into_iter().map(relation).collect::<Result<_, Fault>>()?;
    document.set_entities(entities)?;
    document.labelled = Some(Labelled::Given);
    Ok(document.set_relations(relations)?)
}

/// Each fragment as an entity, for formats that have none, with an id that is its entity's index
/// if it is the first.
pub(super) fn fragments(document: &Document) -> impl Iterator<Item = (usize, Span, &Annotation)> {
    let mut later = document.annotations().len()..;
    let parts = document.annotations().iter().enumerate().flat_map(|(index, entity)| {
        entity
            .parts()
            .iter()
            .enumerate()
            .map(move |(part, &span)| ((part == 0).then_some(index), span, entity))
    });
    parts.map(move |(id, span, entity)| (id.or_else(|| later.next()).unwrap_or_default(), span, entity))
}

/// A JSON string or number as text.
pub(super) fn plain(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::Null => String::new(),
        other => other.as_str().map_or_else(|| other.to_string(), str::to_owned),
    }
}

/// Two JSON numbers as offsets. What is no number fits no text.
pub(super) fn range(start: &serde_json::Value, end: &serde_json::Value) -> Vec<[usize; 2]> {
    vec![[start, end].map(|offset| {
        offset.as_u64().or_else(|| offset.as_str()?.parse().ok()).map_or(usize::MAX, |offset| offset as usize)
    })]
}
