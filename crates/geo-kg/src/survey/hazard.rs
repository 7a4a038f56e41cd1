//! A hazard, with all that is said of it.

use super::{Concept, Division, Fact, Rank, Source, Value};
use crate::Place;

/// A landslide, collapse, debris flow or unstable slope.
#[derive(Clone, Debug)]
pub struct Hazard<'a> {
    /// As it is first written. One that has no name goes by its class word.
    pub name: String,
    /// One of the four classes, or the one above them if a table does not say.
    pub class: &'a Concept,
    /// Its first mention in each report.
    pub mentions: Vec<Source<'a>>,
    /// Its administrative units as written, the largest first.
    pub units: Vec<Division<'a>>,
    /// The smallest division that the gazetteer knows it to be in.
    pub division: Option<Place<'a>>,
    /// In the order of each report. Reports that disagree keep both values.
    pub facts: Vec<Fact<'a>>,
    /// Its name in a form to compare, if it has one.
    pub(super) key: Option<String>,
    /// The units of the headings and title above it.
    pub(super) surroundings: Vec<Division<'a>>,
    /// Where its paragraph, or the section that is headed by its name, starts.
    pub(super) scope: usize,
}

impl<'a> Hazard<'a> {
    /// The side of its last unit on which it lies.
    pub fn direction(&self) -> Option<&'a str> {
        self.facts.iter().find_map(|fact| match &fact.value {
            Value::Address { units, direction }
                if units.last().map(|unit| unit.rank) == self.units.last().map(|unit| unit.rank) =>
            {
                *direction
            }
            _ => None,
        })
    }

    /// Its site codes.
    pub fn codes(&self) -> impl Iterator<Item = &'a str> {
        self.facts.iter().filter(|fact| fact.value == Value::Code).map(|fact| fact.source.text())
    }

    /// The first longitude and latitude that it is given.
    pub fn position(&self) -> Option<[f64; 2]> {
        self.facts
            .iter()
            .find_map(|fact| if let Value::Position(position) = fact.value { Some(position) } else { None })
    }

    /// The name of its unit of `rank`: the gazetteer's, or as the text or a heading gives it.
    pub fn unit(&self, rank: Rank) -> Option<&'a str> {
        let listed = self
            .division
            .into_iter()
            .flat_map(Place::lineage)
            .find(|place| Rank::of(place.level()) == Some(rank));
        let own = || self.units.iter().chain(self.outer_units()).find(|unit| unit.rank == rank);
        listed.map(|place| place.names()[0]).or_else(|| own().map(|unit| unit.name))
    }

    /// The units that only its headings give.
    pub(super) fn outer_units(&self) -> impl Iterator<Item = &Division<'a>> {
        let top = self.units.first().map(|unit| unit.rank);
        self.surroundings
            .iter()
            .filter(move |unit| top.is_none_or(|top| top > Rank::County && unit.rank < top))
    }

    /// Whether `units` name another unit than its own at some rank.
    pub(super) fn lies_outside(&self, units: &[Division]) -> bool {
        self.units.iter().any(|own| units.iter().any(|unit| unit.rank == own.rank && !unit.is_same(own)))
    }

    pub(super) fn add(&mut self, fact: Fact<'a>) {
        if let Value::Address { units, .. } = &fact.value {
            for unit in units {
                if let Err(place) = self.units.binary_search_by_key(&unit.rank, |own| own.rank) {
                    self.units.insert(place, *unit);
                }
            }
        }
        self.facts.push(fact);
    }

    /// Takes in another account of the same hazard.
    pub(super) fn absorb(&mut self, other: Self) {
        other.facts.into_iter().for_each(|fact| self.add(fact));
        self.mentions.extend(other.mentions);
        self.division = self.division.into_iter().chain(other.division).max_by_key(|place| place.level());
        if self.surroundings.len() < other.surroundings.len() {
            self.surroundings = other.surroundings;
        }
    }
}
