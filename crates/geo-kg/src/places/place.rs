//! A place, and the answer to where a name points.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::index::{Index, UnitId};

/// A place's rank. Higher ranks sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// A country.
    Country,
    /// A province, autonomous region, municipality or special administrative region.
    Province,
    /// A prefecture-level city, prefecture or league.
    City,
    /// A county, district, banner or county-level city.
    County,
    /// A unit that [`Gazetteer::with_townships`](super::Gazetteer::with_townships) added.
    Township,
}

/// A view of one place in a [`Gazetteer`](super::Gazetteer). Places are equal if their codes are.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    index: &'a Index,
    id: UnitId,
}

impl<'a> Place<'a> {
    pub(super) fn new(index: &'a Index, id: UnitId) -> Self {
        Self { index, id }
    }

    /// A country's ISO 3166 code (`PE`), or a division's digits (`62`, `6230`, `623023`).
    pub fn code(self) -> &'a str {
        &self.index[self.id].code
    }

    /// Its full Chinese name and its English one. A township has its Chinese name twice.
    pub fn names(self) -> [&'a str; 2] {
        [&self.index[self.id].name, &self.index[self.id].english]
    }

    /// Its Chinese name without suffix or ethnic words, such as `甘南`.
    pub fn short_name(self) -> &'a str {
        &self.index[self.id].short
    }

    /// Its rank.
    pub fn level(self) -> Level {
        self.index[self.id].level
    }

    /// The place that it is part of, which may be two levels up: Beijing's districts have no city.
    pub fn parent(self) -> Option<Self> {
        self.index[self.id].parent.map(|id| Self::new(self.index, id))
    }

    /// Itself, then each place that contains it, up to the country.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        self.index.lineage(self.id).map(move |id| Self::new(self.index, id))
    }

    /// Whether it is `other`, or lies in it.
    pub fn is_within(self, other: Place<'_>) -> bool {
        self.lineage().any(|place| place.code() == other.code())
    }
}

impl PartialEq for Place<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.code() == other.code()
    }
}

impl Eq for Place<'_> {}

impl Hash for Place<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.code().hash(state);
    }
}

impl fmt::Debug for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.code(), self.names()[0])
    }
}

/// Where a name points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Located<'a> {
    /// It names this place.
    Exactly(Place<'a>),
    /// It names something in this place, as `陕西北部` does.
    Within(Place<'a>),
    /// It names, or lies in, one of these places, which are in the order of their codes.
    Ambiguous(Vec<Place<'a>>),
    /// It names no known place, or contradicts itself.
    Unknown,
}

impl<'a> Located<'a> {
    /// The one place that it names or lies in.
    pub fn place(&self) -> Option<Place<'a>> {
        match self {
            Self::Exactly(place) | Self::Within(place) => Some(*place),
            Self::Ambiguous(_) | Self::Unknown => None,
        }
    }
}
