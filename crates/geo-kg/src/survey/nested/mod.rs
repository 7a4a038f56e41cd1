//! Nested entities (the paper's section 3.3): their inner ones, and learning from corrections.

mod address;
mod lithology;

use std::collections::BTreeSet;

use geo_core::{Annotation, Document, Span};
use xxhash_rust::xxh3::xxh3_64;

pub(super) use self::address::{Address, direction_at};
pub use self::address::{Division, Rank};
pub(super) use self::lithology::{is_material, rocks};
use super::concepts::NAMESPACE;
use super::{Primitive, Surveyor};
use crate::{Ontology, Result};

/// What a place or a lithology is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inner {
    /// `NS`: an administrative unit or other place name.
    Place,
    /// `DCT`: a direction.
    Direction,
    /// `AGE`: such as 上三叠统.
    Age,
    /// `UNIT`: such as 胡家村组.
    Unit,
    /// `COLOUR`.
    Colour,
    /// `ROCK`: a main rock or soil.
    Rock,
    /// `INTERBED`: one that lies within the main one.
    Interbed,
}

impl Inner {
    /// Each with its label, and the ontology's class for its instances.
    const ALL: [(Self, &str, &str); 7] = [
        (Self::Place, "NS", "AdministrativeDivision"),
        (Self::Direction, "DCT", "Direction"),
        (Self::Age, "AGE", "Stratum"),
        (Self::Unit, "UNIT", "StratigraphicUnit"),
        (Self::Colour, "COLOUR", "Colour"),
        (Self::Rock, "ROCK", "Material"),
        (Self::Interbed, "INTERBED", "Material"),
    ];

    /// Such as `NS`.
    pub fn label(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The kind with this label.
    pub fn of(label: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|&(_, own, _)| own == label).map(|(kind, ..)| kind)
    }

    fn class(self) -> &'static str {
        Self::ALL[self as usize].2
    }
}

/// The inner entities of the nested one at `span`, with a direction that follows a place.
pub(super) fn split(surveyor: &Surveyor, text: &str, span: Span) -> Vec<(Inner, Span)> {
    if is_material(surveyor, &text[span]) {
        let layers = lithology::split(surveyor, &text[span]).into_iter();
        return layers.map(|(kind, inner)| (kind, inner.shifted(span.start))).collect();
    }
    let Address { units, length } = Address::read(surveyor, &text[span]);
    let mut inner: Vec<_> = units.iter().map(|(_, unit)| (Inner::Place, unit.shifted(span.start))).collect();
    let side = [span.start + length, span.end].into_iter().find_map(|end| direction_at(surveyor, text, end));
    inner.extend(side.filter(|_| length > 0).map(|side| (Inner::Direction, side)));
    inner
}

pub(super) fn inner_entities(surveyor: &Surveyor, document: &Document) -> Vec<Annotation> {
    let nested = document.annotations().iter().filter(|entity| entity.label == Primitive::Nested.label());
    let inner = nested.flat_map(|entity| split(surveyor, document.text(), entity.span));
    inner.map(|(kind, span)| Annotation::weak(span, kind.label())).collect()
}

pub(super) fn learn(surveyor: &Surveyor, corrected: &[Document]) -> Result<Ontology> {
    let mut new = BTreeSet::new();
    for document in corrected {
        let found: BTreeSet<_> = inner_entities(surveyor, document)
            .into_iter()
            .map(|entity| (entity.span, entity.label))
            .collect();
        let missed = document
            .annotations()
            .iter()
            .filter(|entity| !found.contains(&(entity.span, entity.label.clone())));
        new.extend(
            missed.filter_map(|entity| {
                Some((Inner::of(&entity.label)?.class(), &document.text()[entity.span]))
            }),
        );
    }
    let mut instances = Ontology::default();
    instances.set_prefix("slide", NAMESPACE)?;
    for (class, name) in new {
        let iri = format!("urn:geokg:learnt:{class}-{:016x}", xxh3_64(name.as_bytes()));
        instances.add_individual(&iri, &format!("{NAMESPACE}{class}"))?.add_label(&iri, name, "zh")?;
    }
    Ok(instances)
}

/// The longest instance of `kind` in the ontology that `text` starts with.
fn instance_at(surveyor: &Surveyor, text: &str, kind: Inner) -> Option<usize> {
    let named =
        surveyor.concepts.named(&text[..text.floor_char_boundary(60)], super::concepts::Family::Thing);
    named
        .filter(|(concept, span)| span.start == 0 && concept.is(kind.class()) && concept.is_learnt())
        .map(|(_, span)| span.end)
        .max()
}
