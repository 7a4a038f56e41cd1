use geo_core::{Document, Meta};
use xxhash_rust::xxh3::xxh3_64;

use super::Field;

/// A clean record. A list has a line for each item, and the last value holds a table's other
/// columns as JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Paper(pub [String; Field::COUNT + 1]);

impl std::ops::Index<Field> for Paper {
    type Output = String;

    fn index(&self, field: Field) -> &String {
        &self.0[field as usize]
    }
}

/// The year in a date of any order.
pub(crate) fn year(date: &str) -> Option<i32> {
    let date = if date.is_ascii() { date } else { &geo_core::fold(date) };
    let years = date.split(|c: char| !c.is_ascii_digit()).filter(|digits| matches!(digits.len(), 4 | 6 | 8));
    years.filter_map(|digits| digits[..4].parse().ok()).find(|year| (1000..2200).contains(year))
}

impl Paper {
    /// The record that `document` was made of, if it is a paper with no id of its own.
    pub fn of(document: &Document) -> Option<Self> {
        let meta = &document.meta;
        let title = meta.title.as_deref().unwrap_or_default();
        let paper = Self([
            title.to_owned(),
            document.text().strip_prefix(title)?.trim_start().to_owned(),
            meta.authors.join("\n"),
            meta.affiliations.join("\n"),
            meta.keywords.join("\n"),
            meta.year.map(|year| year.to_string()).unwrap_or_default(),
            meta.journal.clone().unwrap_or_default(),
            meta.doi.clone().unwrap_or_default(),
            String::new(),
            String::new(),
            if meta.extra.is_empty() { String::new() } else { serde_json::to_string(&meta.extra).ok()? },
        ]);
        (paper.clone().into_document().fingerprint() == document.fingerprint()).then_some(paper)
    }

    pub fn into_document(self) -> Document {
        let [title, summary, authors, affiliations, keywords, date, journal, doi, id, text, others] = self.0;
        let mut document =
            if text.is_empty() { Document::paper(&title, &summary) } else { Document::new(text.as_str()) };
        if !id.is_empty() {
            document.id = id;
        } else if !doi.is_empty() {
            document.id = doi.to_lowercase();
        } else if text.is_empty() && !(authors.is_empty() && date.is_empty()) {
            // Two papers may have one title and no abstract.
            document.id =
                format!("{:016x}", xxh3_64([&*document.id, &authors, &date, &journal].concat().as_bytes()));
        }
        let list = |items: String| items.lines().map(str::to_owned).collect();
        let given = |value: String| (!value.is_empty()).then_some(value);
        document.meta = Meta {
            title: given(title),
            authors: list(authors),
            affiliations: list(affiliations),
            keywords: list(keywords),
            year: year(&date),
            journal: given(journal),
            doi: given(doi),
            extra: given(others).and_then(|others| serde_json::from_str(&others).ok()).unwrap_or_default(),
        };
        if !date.is_empty() && document.meta.year.is_none() {
            document.meta.extra.insert("year_as_given".into(), date.into());
        }
        if !text.is_empty() && !summary.is_empty() {
            document.meta.extra.insert("abstract".into(), summary.into());
        }
        document
    }
}
