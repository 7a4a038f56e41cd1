use std::collections::BTreeMap;
use std::fmt;

use geo_core::{Document, Meta};

/// What a format had no place for, and how much of each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Losses(pub BTreeMap<&'static str, usize>);

/// What only some formats hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Meta,
    Relations,
    Fragments,
    Tokens,
}

impl Losses {
    pub(super) fn add(&mut self, what: &'static str, count: usize) {
        if count > 0 {
            *self.0.entry(what).or_default() += count;
        }
    }

    /// Those of a format that holds the text, the entities and `held`.
    pub(super) fn of(documents: &[Document], held: &[Part]) -> Self {
        let mut losses = Self::default();
        for document in documents {
            let (structure, entities) = (document.structure(), || document.annotations().iter());
            let parts = [
                (Some(Part::Meta), "documents' metadata", usize::from(document.meta != Meta::default())),
                (Some(Part::Relations), "relations", document.relations().len()),
                (
                    Some(Part::Fragments),
                    "ties between an entity's fragments",
                    entities().filter(|entity| entity.parts().len() > 1).count(),
                ),
                (
                    Some(Part::Tokens),
                    "documents' given tokens and sentences",
                    usize::from(structure.tokens.len() + structure.sentences.len() > 0),
                ),
                (
                    None,
                    "sections, pages and tables",
                    structure.sections.len() + structure.pages.len() + structure.tables.len(),
                ),
                (None, "unknown regions", document.unknown().len()),
                (
                    None,
                    "entities' scores and origins",
                    entities().filter(|entity| entity.score.is_some() || entity.origin.is_some()).count(),
                ),
            ];
            let lost = parts.into_iter().filter(|(part, ..)| part.is_none_or(|part| !held.contains(&part)));
            lost.for_each(|(_, what, count)| losses.add(what, count));
        }
        losses
    }

    /// Adds those of more documents.
    pub fn extend(&mut self, other: Self) {
        other.0.into_iter().for_each(|(what, count)| self.add(what, count));
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<_> = self.0.iter().map(|(what, count)| format!("{what}: {count}")).collect();
        out.write_str(&parts.join("; "))
    }
}
