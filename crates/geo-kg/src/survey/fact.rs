//! What a report says of a hazard, and where.

use std::fmt;

use geo_core::{Document, Span};

use super::{Amount, Concept, Division};
use crate::Names;

/// Where a report says something: the paper's Ref.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The report.
    pub document: &'a Document,
    /// The words that say it.
    pub span: Span,
    /// Their sentence, or their row of a table.
    pub sentence: Span,
    /// The heading that they stand under.
    pub heading: Option<Span>,
    /// The tagger's confidence. A cell needs no tagger.
    pub score: Option<f32>,
}

impl<'a> Source<'a> {
    /// The words that say it.
    pub fn text(&self) -> &'a str {
        &self.document.text()[self.span]
    }

    /// The text of its sentence.
    pub fn sentence_text(&self) -> &'a str {
        &self.document.text()[self.sentence]
    }

    /// The text of its heading.
    pub fn section(&self) -> Option<&'a str> {
        self.heading.map(|heading| &self.document.text()[heading])
    }

    /// The name of the report's file, or else its id.
    pub fn file(&self) -> &'a str {
        self.document.meta.file().unwrap_or(&self.document.id)
    }

    /// From 1, if the file has pages.
    pub fn page(&self) -> Option<usize> {
        let pages = &self.document.structure().pages;
        Some(pages.partition_point(|page| page.end <= self.span.start) + 1)
            .filter(|&page| page <= pages.len())
    }
}

/// The V of the paper's <P, V>, or the far end of a relation.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// A measurement.
    Amount(Amount),
    /// A value in words.
    Quality,
    /// A rock or soil.
    Material {
        /// Those that it names and the ontology knows, the main one first.
        rocks: Vec<&'a Concept>,
    },
    /// Where the hazard is.
    Address {
        /// The largest first.
        units: Vec<Division<'a>>,
        /// Such as 东侧.
        direction: Option<&'a str>,
    },
    /// A spatial relation or a cause. The fact's concept is the relation.
    Link {
        /// The ontology's nearest concept for the other end.
        target: &'a Concept,
    },
    /// The site's code.
    Code,
    /// Longitude and latitude, in degrees.
    Position([f64; 2]),
}

/// The check that a fact fails. Such a fact is listed, but fills no column and answers no query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// Such as a volume in metres.
    Unit,
    /// Such as 数十米.
    NoNumber,
    /// Nothing says what it measures.
    NoAttribute,
    /// 分别 has more values than attributes, or fewer.
    Unpaired,
    /// One amount is given for several hazards together.
    Shared,
    /// The subject is outside the relation's domain.
    Domain,
    /// The object is outside the relation's range.
    Range,
    /// The sentence denies it.
    Denied,
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Unit => "its unit does not fit its attribute",
            Self::NoNumber => "it is no exact number",
            Self::NoAttribute => "nothing says what it measures",
            Self::Unpaired => "the values cannot be paired with their attributes",
            Self::Shared => "it is given for several hazards together",
            Self::Domain => "its subject is outside the relation's domain",
            Self::Range => "its object is outside the relation's range",
            Self::Denied => "the sentence denies it",
        })
    }
}

/// One thing that a report says of a hazard or of its part.
#[derive(Clone, Debug)]
pub struct Fact<'a> {
    /// The part as it is written, or `None` for the hazard itself and its setting.
    pub part: Option<&'a str>,
    /// The ontology's class for that part.
    pub part_concept: Option<&'a Concept>,
    /// The attribute or predicate as it is written. A count's is its measure word.
    pub attribute: Option<&'a str>,
    /// The ontology's property, or failing that its nearest class.
    pub concept: Option<&'a Concept>,
    /// What it says. Its words are those of `source`.
    pub value: Value<'a>,
    /// Whether the text denies the value, as in 未见地下水出露.
    pub negated: bool,
    /// Its negator, hedges, conditions and sides, as they are written.
    pub modifiers: Vec<&'a str>,
    /// Whether it is about something near the hazard, such as the length of a buried road.
    pub of_setting: bool,
    /// The check that it fails.
    pub problem: Option<Problem>,
    /// Where it is said.
    pub source: Source<'a>,
}

impl<'a> Fact<'a> {
    pub(super) fn new(value: Value<'a>, source: Source<'a>) -> Self {
        let attribute = match value {
            Value::Code => Some("编号"),
            Value::Position(_) => Some("坐标"),
            _ => None,
        };
        Self {
            part: None,
            part_concept: None,
            attribute,
            concept: None,
            value,
            negated: false,
            modifiers: Vec::new(),
            of_setting: false,
            problem: None,
            source,
        }
    }

    /// The factor, or other heading, that it falls under.
    pub fn factor(&self) -> Option<&'a Names> {
        let own = match &self.value {
            Value::Link { target } if target.is("Factor") => Some(*target),
            Value::Material { rocks } => rocks.first().copied(),
            // The width of a crack is no topography.
            _ => self.part_concept.filter(|part| part.factor.is_some()),
        };
        own.into_iter().chain(self.concept).find_map(|concept| concept.factor.as_ref())
    }

    /// The value as a person would quote it: with its negator, or an amount with its hedge.
    pub fn wording(&self) -> String {
        let text = self.source.text().replace(['\r', '\n'], "");
        match &self.value {
            _ if self.negated => format!("{}{text}", self.modifiers.first().unwrap_or(&"无")),
            Value::Amount(amount) => amount.wording(self.attribute.unwrap_or_default()),
            Value::Address { direction, .. } => {
                format!("{text}{}", direction.filter(|side| !text.contains(side)).unwrap_or_default())
            }
            Value::Position([east, north]) => format!("{east}°E, {north}°N"),
            _ => text,
        }
    }

    /// The same with any condition, such as `欠稳定（暴雨条件下）`.
    pub fn wording_with_condition(&self) -> String {
        let condition = self
            .modifiers
            .iter()
            .skip(self.negated.into())
            .find(|modifier| modifier.chars().count() > 3 || modifier.ends_with(['时', '期']));
        self.wording() + &condition.map(|condition| format!("（{condition}）")).unwrap_or_default()
    }

    /// Whether it names a rock or soil. The tagger takes some for plain qualities.
    pub(super) fn is_material(&self) -> bool {
        matches!(self.value, Value::Material { .. })
            || self.value == Value::Quality && self.concept.is_some_and(|concept| concept.is("Material"))
    }

    /// Whether it holds for the hazard as a whole, as the volume of its sliding mass does.
    pub fn is_of_whole(&self) -> bool {
        let is_sound = self.problem.is_none() && !self.of_setting;
        is_sound && (self.part.is_none() || self.part_concept.is_some_and(|part| part.is("Body")))
    }
}
