//! What a value is of: a part, the hazard, its setting or those whom it harms.

use geo_core::Span;

use super::Pairing;
use crate::survey::Primitive::{Measurement, Predicate, Subject};
use crate::survey::concepts::Family;
use crate::survey::reading::filing;
use crate::survey::reading::sentence::Sentence;
use crate::survey::{Concept, Fact, Problem, Surveyor, Unit, Value};

/// These count people and their belongings, which are no part's.
const OF_PEOPLE: &str = "户人名位口间栋幢所家辆头只死伤";

impl<'a> Pairing<'_, 'a> {
    /// Gives a fact its concept, and its part unless that is only left over from an earlier clause.
    pub(super) fn complete(
        &mut self,
        fact: &mut Fact<'a>,
        index: usize,
        part: Option<&'a str>,
        is_tied: bool,
    ) {
        let (sentence, concepts, words) =
            (self.sentence, &self.reader.surveyor.concepts, self.sentence.words(index));
        let measure_word = &words[words.floor_char_boundary(words.len() - 1)..];
        let is_count = matches!(fact.value, Value::Amount(amount) if amount.is_count());
        if matches!(fact.value, Value::Amount(_)) && (is_count || fact.attribute.is_none()) {
            fact.concept = harm(
                self.reader.surveyor,
                sentence,
                index,
                is_count && !is_tied && OF_PEOPLE.contains(measure_word),
            )
            .filter(|harm| is_count || !harm.is("missing") && !harm.is("killed") && !harm.is("evacuated"));
        }
        let base = |fact: &Fact| {
            if let Value::Amount(amount) = fact.value {
                Some(amount.unit.map(|unit| unit.base))
            } else {
                None
            }
        };
        let mut part = part;
        if let Some(view) = fact
            .modifiers
            .iter()
            .find_map(|view| view.strip_suffix("面上").map(|_| view.trim_end_matches('上')))
        {
            fact.attribute = fact.attribute.or(Some(view));
        }
        if is_count {
            fact.attribute = Some(measure_word);
        } else if let Some(last) = self.last_amount.as_ref().filter(|last| {
            base(last) == base(fact)
                && fact.attribute.is_none()
                && fact.concept.is_none()
                && !self.is_aside
                && sentence.earlier(index, Predicate).is_none()
        }) {
            // 前者主沟长11km，后者不到4km
            (fact.attribute, part) = (last.attribute, part.or(last.part));
        }
        filing::conceptualise(self.reader.surveyor, fact);
        // 原报告体积为50万m³，本次复核为32万m³
        let is_revised = fact.attribute.is_some_and(|attribute| {
            attribute.ends_with("复核") || attribute.ends_with("核实") || attribute.ends_with("实测")
        });
        if let Some(last) = self.last_amount.as_ref().filter(|last| is_revised && base(last) == base(fact)) {
            (fact.attribute, fact.concept) = (last.attribute, last.concept);
        }
        let is_harm = fact
            .concept
            .is_some_and(|concept| concept.unit.is_some_and(|unit| unit.is_count() || unit.name == "yuan"));
        let is_of_people = is_harm || is_count && OF_PEOPLE.contains(measure_word);
        let is_soil_test = fact.attribute.is_some()
            && fact.concept.is_some_and(|concept| concept.domain.as_deref() == Some("GeotechnicalProperty"));
        let is_left_behind =
            !is_tied && part.is_some_and(|part| !filing::can_go_on(self.reader.surveyor, part, fact));
        // 方量5万m³的堰塞湖
        let is_of_another = base(fact).is_some()
            && sentence.after(index).starts_with('的')
            && self.following_part(index, is_count).is_none()
            && concepts.under(sentence.after(index), "Place").is_some_and(|(_, span)| span.end <= 15)
            && !sentence.is(index + 1, Subject);
        if is_of_people && self.following_part(index, is_count).is_none() || is_left_behind {
            self.parts.0.clear();
        } else if !is_of_another {
            fact.part = part.or(self.earlier_part.filter(|_| is_soil_test));
        }
        // 总体积75万m³，其中残留20万m³
        let is_share = sentence.before(index).starts_with("其中")
            && fact.part.is_none()
            && sentence.earlier(index, Subject).is_none()
            && self.last_amount.as_ref().is_some_and(|whole| {
                whole.concept == fact.concept
                    && base(whole) == base(fact)
                    && (!is_count || whole.attribute == fact.attribute)
            });
        if base(fact).is_some() {
            self.last_amount = Some(fact.clone());
        }
        let is_unexplained =
            base(fact).is_some() && fact.part.is_none() && fact.concept.is_none() && fact.attribute.is_none();
        // 曾掉块45m³ is not the hazard's volume, as 约800m³ is.
        let is_of_an_event = fact.attribute.is_none()
            && fact.part.is_none()
            && base(fact).is_some()
            && sentence.before(index).chars().count() > 3
            && !sentence.after(index).starts_with('的');
        let is_unexplained = is_unexplained || is_of_an_event;
        let is_hamlet = is_count
            && words.ends_with('组')
            && fact.part.is_none()
            && !sentence.after(index).contains(['理', '隙', '面']);
        fact.problem = fact.problem.or((is_hamlet || base(fact) == Some(None) && fact.attribute.is_none())
            .then_some(Problem::NoAttribute));
        fact.of_setting = (self.is_aside || is_of_another || is_unexplained)
            && fact.part.is_none()
            && !is_of_people
            && !filing::is_of_hazard(fact)
            || is_share;
    }
}

/// What befell the people or things at `index`: 4人死亡, 威胁居民14户. `looks_back` takes an earlier clause's verb too.
fn harm<'a>(
    surveyor: &'a Surveyor,
    sentence: &Sentence,
    index: usize,
    looks_back: bool,
) -> Option<&'a Concept> {
    let befell = |words: &str| {
        surveyor.concepts.head(words, Family::Attribute, |concept| concept.unit.is_some_and(Unit::is_count))
    };
    // In 33户173间房屋受损 the verb is for both.
    let last = (index..sentence.clause(index).end)
        .take_while(|&next| next == index || sentence.is(next, Measurement) && sentence.gap(next).is_empty())
        .last()?;
    let (words, before, rest) = (sentence.words(index), sentence.before(index), sentence.after(last));
    let after = rest.split(|c: char| c.is_numeric() || "、和及（(".contains(c)).next().unwrap_or_default();
    let has_own_number = |verb: Span| {
        verb.start > 0 && rest[verb.end..].trim_start_matches(['约', '了']).starts_with(char::is_numeric)
    };
    let start = sentence.tokens[index].span.start;
    let earlier = &sentence.text
        [sentence.text.ceil_char_boundary(start.saturating_sub(90).max(sentence.span.start))..start];
    (befell(words).filter(|_| words.ends_with(['死', '伤'])))
        .or_else(|| befell(after).filter(|&(_, verb)| !has_own_number(verb)))
        .or_else(|| befell(before).filter(|(_, verb)| !before[verb.end..].starts_with('、')))
        .or_else(|| befell(earlier).filter(|_| looks_back))
        .map(|(concept, _)| concept)
        // Harm that may come is a threat.
        .map(|harm| {
            surveyor
                .concepts
                .get("threatened")
                .filter(|_| {
                    ["可能", "一旦", "如果", "若", "预计", "将会", "将造成"]
                        .iter()
                        .any(|word| earlier.contains(word))
                })
                .unwrap_or(harm)
        })
}
