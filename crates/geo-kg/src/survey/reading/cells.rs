//! From a table's cells to a site and its facts.

use geo_core::Span;

use super::columns::Field;
use super::digressions::is_ground_hazard;
use super::name::{Name, key_of};
use super::sentence::{Sentence, negator_at};
use super::{Reader, filing, links};
use crate::survey::concepts::Family;
use crate::survey::nested::{Address, is_material, rocks};
use crate::survey::values::{coordinate, measurements, position, positions};
use crate::survey::{Amount, Concept, Division, Fact, Problem, Rank, Source, Unit, Value};

pub(super) const TICKS: [char; 7] = ['☑', '■', '√', '✓', '✔', '☒', '●'];
const BOXES: [char; 3] = ['□', '☐', '○'];
const MEASURE_WORDS: [char; 5] = ['户', '人', '间', '孔', '栋'];

/// A cell with what its label asks for.
pub(super) struct Entry<'f, 'a> {
    pub field: &'f Field<'a>,
    pub cell: Span,
    /// What to quote for it.
    pub line: Span,
}

pub(super) fn is_blank(text: &str) -> bool {
    text.chars().all(|c| "-—–/／\\－ ".contains(c)) || matches!(text, "不详" | "未知" | "未测")
}

/// The ticked choices of a cell, or all of it if it offers none.
fn choices(text: &str, cell: Span) -> Vec<Span> {
    let is_mark = |c| TICKS.contains(&c) || BOXES.contains(&c);
    let words = &text[cell];
    if !words.contains(is_mark) {
        return Vec::from_iter((!is_blank(words)).then_some(cell));
    }
    let (is_bracket, is_choice) =
        (|c| "()（）[]".contains(c), |c: char| c.is_alphanumeric() || "-～~".contains(c));
    let has_boxes = words.contains(BOXES);
    let ticked = words.match_indices(TICKS).map(|(at, tick)| {
        let (before, after) = (
            words[..at].trim_end_matches(is_bracket),
            words[at + tick.len()..].trim_start_matches(is_bracket),
        );
        // Boxes are all before their words or all after; a lone tick touches its own.
        let leads = if has_boxes {
            words.starts_with(is_mark) || !words.ends_with(is_mark)
        } else {
            !before.ends_with(is_choice)
        };
        let (before, after) = (before.trim_end(), after.trim_start());
        let span = match leads {
            true => {
                Span::new(words.len() - after.len(), words.len() - after.trim_start_matches(is_choice).len())
            }
            false => Span::new(before.trim_end_matches(is_choice).len(), before.len()),
        };
        span.shifted(cell.start)
    });
    ticked.filter(|span| !span.is_empty()).collect()
}

/// A cell's amounts, in its label's `unit` unless it has its own.
fn amounts(text: &str, attribute: &str, unit: &str) -> Vec<Amount> {
    // A spreadsheet's 1.65E+01 is a plain number, whatever power the unit has.
    let plain =
        text.parse::<f64>().ok().filter(|_| text.contains(['E', 'e'])).map(|number| number.to_string());
    let text = plain.as_deref().unwrap_or(text);
    // A count's unit may be its label, as in 户数.
    let implied = attribute.trim_end_matches(['数', '口']);
    let implied = implied.rmatches(MEASURE_WORDS).next().filter(|word| implied.ends_with(word));
    let unit = Some(unit)
        .filter(|unit| !unit.is_empty())
        .or(implied)
        .or(attribute.ends_with("坡度").then_some("°"))
        .unwrap_or_default();
    let (own, number) = (Amount::parse(text), text.trim_end_matches(['以', '上', '下', '左', '右']));
    let with_unit = || {
        Some(Amount::parse(&[number, unit, &text[number.len()..]].concat()))
            .filter(|amounts| !amounts.is_empty())
    };
    own.first().filter(|amount| amount.unit.is_none()).and_then(|_| with_unit()).unwrap_or(own)
}

impl<'a> Reader<'a> {
    pub(super) fn has_address(&self, cell: Span) -> bool {
        Address::read(self.surveyor, &self.text[cell]).length > 0
    }

    /// The one class of hazard that some words name.
    pub(super) fn class_in(&self, span: Span) -> Option<&'a Concept> {
        let concepts = &self.surveyor.concepts;
        let mut named = concepts.named(&self.text[span], Family::Thing).filter(|(kind, _)| kind.is("Hazard"));
        let class = concepts.class_of(named.next()?.0);
        named.all(|(kind, _)| concepts.class_of(kind) == class).then_some(class)
    }

    /// Starts the account of the site that some entries name. `labels` may give its class.
    pub(super) fn site(
        &mut self,
        entries: &[Entry<'_, 'a>],
        labels: impl IntoIterator<Item = Span>,
        is_among_sites: bool,
    ) -> Option<usize> {
        let text = self.text;
        let of = |wanted: Field<'a>| {
            entries.iter().filter(move |entry| *entry.field == wanted && !is_blank(&text[entry.cell]))
        };
        let &Entry { cell, line, .. } = of(Field::Name).next()?;
        let name = match Name::leading(self.surveyor, self.text, cell) {
            Some((name, ..)) => name,
            // A bare class is a site only if it has a place or a code.
            None if self.class_in(cell).is_some() => of(Field::Place)
                .chain(of(Field::Code))
                .next()
                .map(|_| Name::read(self.surveyor, self.text, cell))?,
            None => {
                let typed: Vec<_> =
                    of(Field::Class).flat_map(|entry| choices(self.text, entry.cell)).collect();
                let around: Vec<_> =
                    labels.into_iter().chain(self.outline.caption).chain(self.outline.heading()).collect();
                let class = typed.iter().chain(&around).find_map(|&span| self.class_in(span));
                let written: String = self.text[cell]
                    .split_whitespace()
                    .chain(class.map(|class| class.names.zh.as_str()))
                    .collect();
                // A site whose class nothing gives is still a site.
                let is_of_hazards =
                    |&label: &Span| ["灾害", "隐患"].iter().any(|word| self.text[label].contains(word));
                let is_site = typed.is_empty()
                    && !is_ground_hazard(&written)
                    && (is_among_sites || around.first().is_some_and(is_of_hazards));
                let class = class.or(is_site.then(|| self.surveyor.concepts.needed("Hazard")))?;
                Name {
                    key: Some(key_of(self.surveyor, &written)),
                    written,
                    kind: Some(class),
                    address: None,
                    points_back: false,
                }
            }
        };
        // Under its own heading it is that one, among any of its name.
        let headed = self.outline.hazard().filter(|&headed| self.accounts[headed].key == name.key);
        self.scope = headed.map_or(cell.start, |headed| self.accounts[headed].scope);
        let hazard = self.introduce(&name, name.kind?, self.source(cell, line, None));
        self.is_individual[hazard] = true;
        Some(hazard)
    }

    /// `row` names the part or the condition that all of them are for.
    pub(super) fn read_entries(&mut self, hazard: usize, entries: &[Entry<'_, 'a>], row: Option<&'a str>) {
        let mut facts = Vec::from_iter(self.position(entries));
        for entry in entries {
            let is_prose = self.text[entry.cell].contains(['，', '。', '；']) && entry.cell.len() > 30;
            if is_prose && !matches!(entry.field, Field::Position | Field::Clerical | Field::Name) {
                self.focus_on(Some(hazard), self.accounts[hazard].scope);
                for span in geo_core::split_sentences(&self.text[entry.cell]) {
                    self.read_sentence(&Sentence::new(
                        self.text,
                        span.shifted(entry.cell.start),
                        &self.tokens,
                    ));
                }
                continue;
            }
            for span in choices(self.text, entry.cell) {
                facts.extend(self.cell_facts(entry.field, self.source(span, entry.line, None)));
            }
        }
        let part = row.and_then(|row| Some(&row[self.surveyor.concepts.under(row, "Part")?.1]));
        for mut fact in facts {
            fact.part = fact.part.or(part);
            fact.modifiers.extend(row.filter(|&row| part != Some(row)));
            filing::conceptualise(self.surveyor, &mut fact);
            // A row such as 粉质黏土 or 1号块体 is not the whole hazard.
            fact.of_setting |= row.is_some() && part.is_none() && !filing::is_of_hazard(&fact);
            self.add(hazard, fact);
        }
    }

    /// From a longitude and a latitude, each in one cell or in three: degrees, minutes and seconds.
    fn position(&self, entries: &[Entry<'_, 'a>]) -> Option<Fact<'a>> {
        let degrees = |wanted: Field<'a>| {
            let cells = entries
                .iter()
                .filter(|entry| *entry.field == wanted)
                .map(|entry| coordinate(&self.text[entry.cell]));
            match cells.collect::<Option<Vec<_>>>()?[..] {
                [degrees, minutes, seconds] if minutes.max(seconds) < 60.0 => {
                    Some((1e6 * (degrees + minutes / 60.0 + seconds / 3600.0)).round() / 1e6)
                }
                [degrees, ..] => Some(degrees),
                [] => None,
            }
        };
        let found = position(degrees(Field::Longitude)?, degrees(Field::Latitude)?)?;
        let first = entries.iter().find(|entry| *entry.field == Field::Longitude)?;
        Some(Fact::new(Value::Position(found), self.source(first.cell, first.line, None)))
    }

    fn cell_facts(&self, field: &Field<'a>, source: Source<'a>) -> Vec<Fact<'a>> {
        let (concepts, text) = (&self.surveyor.concepts, source.text());
        match field {
            Field::Code => vec![Fact::new(Value::Code, source)],
            Field::Name => links::marks(self, source.span).collect(),
            Field::Position => {
                positions(text).map(|(_, found)| Fact::new(Value::Position(found), source)).collect()
            }
            Field::Place => {
                let value = match text.ends_with(['组', '社', '队']) {
                    true => Value::Address {
                        units: vec![Division { rank: Rank::Hamlet, name: text }],
                        direction: None,
                    },
                    false => Value::Link { target: concepts.needed("Place") },
                };
                vec![links::address(self, source).unwrap_or(Fact {
                    concept: Some(concepts.needed("locatedIn")),
                    ..Fact::new(value, source)
                })]
            }
            Field::Cause => {
                let causes = text
                    .split(['、', '，', ',', '；', '+', ' '])
                    .filter(|cause| !cause.is_empty() && negator_at(cause).is_none());
                let cause = |words: &str| {
                    let span = Span::of(words, text).shifted(source.span.start);
                    filing::as_cause(self.surveyor, Fact::new(Value::Quality, Source { span, ..source }))
                };
                causes.map(cause).collect()
            }
            Field::Class if self.class_in(source.span).is_some_and(|class| class.names.zh == text) => {
                Vec::new()
            }
            Field::Class => vec![Fact { attribute: Some("类型"), ..Fact::new(Value::Quality, source) }],
            Field::Property { part, attributes, whole, unit, .. } => {
                let mut facts = self.quantities(attributes, whole, unit, source);
                facts.extend(facts.is_empty().then(|| self.quality(attributes[0], source)));
                facts.into_iter().map(|fact| Fact { part: *part, ..fact }).collect()
            }
            Field::Longitude | Field::Latitude | Field::Clerical => Vec::new(),
        }
    }

    fn quantities(
        &self,
        attributes: &[&'a str],
        labels: &str,
        unit: &str,
        source: Source<'a>,
    ) -> Vec<Fact<'a>> {
        let (text, pieces) = (source.text(), Vec::from_iter(source.text().split(['×', '*', 'x', '/', '／'])));
        let is_split = attributes.len() > 1 && pieces.len() == attributes.len();
        let pieces = attributes.iter().copied().zip(if is_split { pieces } else { vec![text] });
        let mut found: Vec<_> = pieces
            .flat_map(|(attribute, piece)| {
                amounts(piece, attribute, unit).into_iter().map(move |amount| (attribute, piece, amount))
            })
            .collect();
        let problem = (attributes.len() > 1 && !is_split && !found.is_empty()).then_some(Problem::Unpaired);
        let harm = self
            .surveyor
            .concepts
            .head(labels, Family::Attribute, |concept| concept.unit.is_some_and(Unit::is_count))
            .map(|(harm, _)| harm);
        if found.is_empty() && harm.is_some() {
            // 14户58人
            found.extend(
                measurements(text)
                    .filter(|(_, amounts)| amounts[0].is_count())
                    .map(|(span, amounts)| (attributes[0], &text[span], amounts[0])),
            );
        }
        let fact = |(attribute, words, amount): (&'a str, &'a str, Amount)| {
            let own =
                || [words, attribute].into_iter().find_map(|words| words.rmatches(MEASURE_WORDS).next());
            let measure_word = ["户", "人", "间"]
                .into_iter()
                .find(|&word| word == unit)
                .or_else(own)
                .filter(|_| amount.is_count());
            Fact {
                attribute: measure_word.or(Some(attribute)),
                concept: harm.filter(|_| amount.is_count()),
                problem,
                ..Fact::new(Value::Amount(amount), source)
            }
        };
        found.into_iter().map(fact).collect()
    }

    fn quality(&self, attribute: &'a str, source: Source<'a>) -> Fact<'a> {
        let text = source.text();
        let value = if is_material(self.surveyor, text) {
            Value::Material { rocks: rocks(self.surveyor, text) }
        } else {
            Value::Quality
        };
        let mut fact = Fact { attribute: Some(attribute), ..Fact::new(value, source) };
        if let Some(negator) =
            negator_at(text).filter(|negator| negator.len() < text.len() && !text.contains("风化"))
        {
            (fact.negated, fact.modifiers, fact.source.span.start) =
                (true, vec![negator], source.span.start + negator.len());
        }
        fact
    }
}
