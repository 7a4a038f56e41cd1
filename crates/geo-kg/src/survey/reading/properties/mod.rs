//! Gives each value of a sentence its attribute and its part.

mod bearer;
mod values;

use std::sync::LazyLock;

use regex::Regex;

use super::Reader;
use super::sentence::{Sentence, negator_at};
use super::subjects::Subjects;
use crate::survey::Primitive::{
    Attribute, Frame, Joint, Measurement, Modifier, Nested, Part, Predicate, Quality, Subject,
};
use crate::survey::nested::is_material;
use crate::survey::{Fact, Problem, Value, regex};

/// Each stands for the face of the part that was just named.
const FACES: [(&str, &[char]); 3] = [("壁面", &['壁', '崖']), ("台面", &['台']), ("坎面", &['坎'])];

/// Ends with the size of a borehole or trench itself, not of what it shows.
static DIGGING: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?:钻孔|探槽|探井|浅井|平硐|ZK|TC|TJ)[A-Z0-9\s-]*号?的?(?:最大|平均|总|终?孔)?[长宽深]度?$")
});

/// A fact with its hazard, if it has one yet.
pub(super) type Owned<'a> = (Option<usize>, Fact<'a>);

struct Pairing<'r, 'a> {
    reader: &'r Reader<'a>,
    sentence: &'r Sentence<'a>,
    subjects: &'r Subjects,
    /// The parts that are being described, and the token of the last.
    parts: (Vec<&'a str>, usize),
    /// The last attribute's token, and whether a value has taken it.
    attribute: Option<(usize, bool)>,
    /// The last amount, from which one like it takes what it leaves out.
    last_amount: Option<Fact<'a>>,
    /// The part before a semicolon, which soil tests may go on with.
    earlier_part: Option<&'a str>,
    /// Whether the clauses are about something near the hazard.
    is_aside: bool,
    facts: Vec<Owned<'a>>,
}

pub(super) fn read<'a>(reader: &Reader<'a>, sentence: &Sentence<'a>, subjects: &Subjects) -> Vec<Owned<'a>> {
    let mut pairing = Pairing {
        reader,
        sentence,
        subjects,
        parts: (Vec::new(), 0),
        attribute: None,
        last_amount: None,
        earlier_part: None,
        is_aside: false,
        facts: Vec::new(),
    };
    let is_value = |index| {
        sentence.is(index, Measurement)
            || sentence.is(index, Quality)
            || sentence.is(index, Nested) && is_material(reader.surveyor, sentence.words(index))
    };
    let is_value: Vec<_> = (0..sentence.tokens.len()).map(is_value).collect();
    let mut is_continued = vec![false; is_value.len()];
    (0..is_value.len())
        .filter(|&index| is_value[index])
        .filter_map(|index| sentence.joined_to(index))
        .for_each(|index| is_continued[index] = true);
    for index in 0..is_value.len() {
        if sentence.follows_semicolon(index) {
            let part = pairing.parts.0.last().copied().or(pairing.earlier_part);
            pairing.let_go();
            pairing.earlier_part = part;
        }
        pairing.notice_setting(index);
        match sentence.tokens[index].kind {
            Subject if subjects.objects[index].is_none() && sentence.words(index) != "其" => {
                pairing.let_go()
            }
            Part => pairing.take_part(index),
            Attribute => pairing.take_attribute(index),
            _ if is_value[index] && !is_continued[index] => {
                let values = sentence.coordination(index).into_iter().filter(|&index| is_value[index]);
                pairing.pair(&values.collect::<Vec<_>>());
            }
            _ => {}
        }
    }
    pairing.facts
}

impl<'a> Pairing<'_, 'a> {
    fn let_go(&mut self) {
        (self.parts.0, self.attribute, self.earlier_part, self.is_aside) = (Vec::new(), None, None, false);
    }

    /// Notes a road, house, lake or borehole, whose length is not the hazard's.
    fn notice_setting(&mut self, index: usize) {
        let sentence = self.sentence;
        if sentence.is(index, Attribute) {
            let span = sentence.tokens[index].span;
            self.is_aside |=
                DIGGING.is_match(&sentence.text[span.start - sentence.before(index).len()..span.end]);
        }
        let words = if sentence.is(index, Nested) { sentence.words(index) } else { sentence.gap(index) };
        if words.len() < 3
            || !matches!(sentence.tokens[index].kind, Attribute | Measurement | Modifier | Nested | Predicate)
        {
            return;
        }
        let is_thing = self
            .reader
            .surveyor
            .concepts
            .under(words, "Place")
            .is_some_and(|(_, span)| span.end + 3 >= words.len());
        let is_measured = (index..sentence.clause(index).end).any(|other| sentence.is(other, Measurement));
        if is_thing && is_measured && !sentence.before(index).contains(['沿', '顺', '距', '横']) {
            self.is_aside = true;
            if self.sentence.earlier(index, Part).is_none() {
                self.parts.0.clear();
            }
        }
    }

    fn part_name(&self, index: usize) -> &'a str {
        let words = self.sentence.words(index);
        let Some(&(_, owner)) = FACES.iter().find(|(face, _)| *face == words) else { return words };
        let tokens = &self.reader.tokens;
        let earlier = tokens[..tokens.partition_point(|token| token.span < self.sentence.tokens[index].span)]
            .iter()
            .rev()
            .take(32);
        let mut parts =
            earlier.filter(|token| token.kind == Part).map(|token| &self.sentence.text[token.span]);
        parts.find(|part| part.contains(owner) && *part != words).unwrap_or(words)
    }

    fn take_part(&mut self, index: usize) {
        let sentence = self.sentence;
        // 以陡坎为界 and 距坡脚5m describe no part.
        let is_framed = index > 0
            && sentence.is(index - 1, Frame)
            && sentence.tokens[index - 1].clause == sentence.tokens[index].clause;
        let is_far_end = sentence
            .earlier(index, Attribute)
            .is_some_and(|attribute| matches!(sentence.words(attribute), "距" | "距离" | "高出" | "高于"));
        let is_object =
            (sentence.clause(index).start..index).any(|other| self.subjects.objects[other].is_some());
        if is_framed || is_far_end || is_object {
            return;
        }
        self.parts =
            (sentence.coordination(index).into_iter().map(|part| self.part_name(part)).collect(), index);
        self.is_aside = false;
        self.attribute = self
            .attribute
            .filter(|&(attribute, _)| sentence.tokens[attribute].clause == sentence.tokens[index].clause);
    }

    fn take_attribute(&mut self, index: usize) {
        // It may have been taken already, by the value before it.
        let is_bracketed = self.sentence.gap(index).starts_with(['（', '(']);
        let is_far_end = |attribute: usize| {
            (is_bracketed || self.sentence.words(attribute) == "距")
                && self.sentence.clause(index).contains(&attribute)
        };
        if self
            .attribute
            .is_some_and(|(attribute, is_taken)| attribute == index || !is_taken && is_far_end(attribute))
        {
            return;
        }
        let (sentence, words) = (self.sentence, self.sentence.words(index));
        if let Some(edge) =
            ["前缘", "后缘"].iter().find(|edge| words.starts_with(**edge) && words.len() > edge.len())
        {
            self.parts = (vec![&words[..edge.len()]], index);
        }
        self.attribute = Some((index, false));
        // 地下水未见
        let after =
            sentence.after(index).trim_start_matches(['：', ':', '均', '也', ' ']).trim_end_matches('。');
        if negator_at(after) == Some(after) {
            let mut fact = self.fact(index, Value::Quality);
            (fact.part, fact.negated, fact.modifiers) = (self.parts.0.last().copied(), true, vec![after]);
            self.facts.extend(owners(self.subjects.of(index)).map(|owner| (owner, fact.clone())));
        }
    }

    /// As the record has it: the paper's 平面上呈, 形态呈 and 前缘宽 are 平面, 形态 and 宽.
    fn attribute_name(&self, index: usize) -> Option<&'a str> {
        let words = self.sentence.words(index);
        let plain = words.trim_end_matches('呈');
        let own = ["前缘", "后缘"]
            .iter()
            .find_map(|edge| plain.strip_prefix(edge))
            .filter(|own| !own.is_empty())
            .unwrap_or(plain);
        let view =
            || Some(self.sentence.words(self.sentence.earlier(index, Modifier)?).trim_end_matches('上'));
        Some(own).filter(|own| !own.is_empty()).or_else(view)
    }

    /// The attributes' tokens for the values from `first` to `last`.
    fn attributes(&mut self, first: usize, last: usize) -> Vec<usize> {
        let (sentence, is_amount) = (self.sentence, self.sentence.is(first, Measurement));
        let clause = sentence.tokens[first].clause;
        let is_free =
            |&(attribute, is_taken): &(usize, bool)| !is_taken && sentence.tokens[attribute].clause == clause;
        // 6米高的陡坎
        let next = last + 1 + usize::from(sentence.is(last + 1, Modifier));
        let is_postposed = is_amount
            && sentence.is(next, Attribute)
            && sentence.tokens[next].clause == clause
            && matches!(sentence.gap(next), "" | "的");
        let has_own_value =
            (next + 1..sentence.clause(last).end).find(|&other| !sentence.is(other, Modifier)).is_some_and(
                |other| sentence.is(other, Measurement) && !sentence.after(next).starts_with(['、', '的']),
            );
        if is_postposed && !has_own_value && !self.attribute.as_ref().is_some_and(is_free) {
            self.attribute = Some((next, true));
            return vec![next];
        }
        let Some((attribute, is_taken)) = self.attribute else { return Vec::new() };
        let is_same_clause = sentence.tokens[attribute].clause == clause;
        let is_bare_clause = (sentence.clause(first).start..first).all(|other| sentence.is(other, Modifier));
        let is_next_clause = sentence.tokens[attribute].clause + 1 == clause && is_bare_clause;
        let follows_its_kind = first > 0 && sentence.is(first - 1, Quality);
        let fits = match is_same_clause {
            true => {
                !is_taken
                    || (attribute + 1..first).all(|other| !sentence.is(other, Predicate))
                        && (is_amount || follows_its_kind)
            }
            false => is_next_clause && !is_taken,
        };
        if !fits {
            return Vec::new();
        }
        self.attribute = Some((attribute, true));
        sentence.coordination(attribute)
    }

    /// The part that follows its description, as in 3条裂缝 and 高6m的陡坎.
    fn following_part(&self, last: usize, is_count: bool) -> Option<usize> {
        let sentence = self.sentence;
        let later = (last + 1..sentence.clause(last).end)
            .take_while(|&other| !matches!(sentence.tokens[other].kind, Predicate | Subject | Frame));
        let mut part = later.clone().find(|&other| sentence.is(other, Part))?;
        let is_linked = (last + 1..=part).any(|other| sentence.gap(other).starts_with('的'));
        let is_adjacent = part == last + 1
            && !sentence.is(last, Measurement)
            && sentence.gap(part).len() <= if sentence.is(last, Attribute) { 6 } else { 0 };
        while sentence.is(part + 1, Part)
            && sentence.tokens[part + 1].clause == sentence.tokens[part].clause
            && sentence.gap(part + 1).chars().count() <= 2
            && sentence.joined_to(part + 1).is_none()
        {
            part += 1;
        }
        (is_linked
            || is_adjacent
            || is_count
                && !sentence.gap(last + 1).starts_with(['、', '和', '及'])
                && !sentence.is(last + 1, Joint))
        .then_some(part)
    }

    /// Makes facts of a coordination of values. 分别 deals them out to as many attributes, parts or hazards.
    fn pair(&mut self, values: &[usize]) {
        let (sentence, first, last) = (self.sentence, values[0], values[values.len() - 1]);
        let facts: Vec<_> = values.iter().map(|&index| self.values(index, last)).collect();
        let is_count = matches!(facts[0][0].value, Value::Amount(amount) if amount.is_count());
        let attributes = if is_count { Vec::new() } else { self.attributes(first, last) };
        let following =
            self.following_part(attributes.last().map_or(last, |&attribute| attribute.max(last)), is_count);
        let is_tied =
            following.is_some() || !self.parts.0.is_empty() && sentence.clause(first).contains(&self.parts.1);
        let count = values.len();
        if self.parts.0.len() > 1
            && !is_tied
            && count == 1
            && sentence.is(first, Measurement)
            && !sentence.before(first).contains('均')
        {
            self.parts.0.clear();
        }
        let parts = following.map_or_else(|| self.parts.0.clone(), |part| vec![self.part_name(part)]);
        let is_for_all = count > 1
            && count == self.reader.recent.len()
            && parts.len().max(attributes.len()) <= 1
            && !is_tied
            && sentence.before(first).contains("分别")
            && sentence.earlier(first, Subject).is_none();
        let hazards = if is_for_all { &self.reader.recent } else { self.subjects.of(first) };

        let sizes = [hazards.len(), parts.len(), attributes.len()].map(|size| size.max(1));
        let is_crossed = count > 1 && sizes.iter().product::<usize>() == count;
        let dealt = (0..3).rev().find(|&list| count > 1 && sizes[list] == count);
        let is_each = sentence.before(first).contains(['均', '各', '都', '皆']);
        let is_unpaired =
            !is_crossed && dealt.is_none() && sizes[2] > 1 && !is_each && sentence.is(first, Measurement);
        for (place, (&index, facts)) in values.iter().zip(facts).enumerate() {
            let chosen = |list: usize| match dealt {
                _ if is_crossed => Some(place / sizes[list + 1..].iter().product::<usize>() % sizes[list]),
                Some(own) if own == list => Some(place),
                _ => is_unpaired.then_some(sizes[list] - 1),
            };
            let range = |list: usize| chosen(list).map_or(0..sizes[list], |one| one..one + 1);
            let is_shared = range(0).len() > 1 && !is_each && sentence.is(index, Measurement);
            let combinations = range(0).flat_map(|hazard| {
                range(1).flat_map(move |part| range(2).map(move |attribute| [hazard, part, attribute]))
            });
            for [hazard, part, attribute] in combinations.take(64) {
                for mut fact in facts.iter().cloned() {
                    fact.attribute = fact
                        .attribute
                        .or(attributes.get(attribute).and_then(|&attribute| self.attribute_name(attribute)));
                    fact.problem = fact
                        .problem
                        .or(is_unpaired.then_some(Problem::Unpaired))
                        .or(is_shared.then_some(Problem::Shared));
                    self.complete(&mut fact, index, parts.get(part).copied(), is_tied);
                    // 56公里处, 见表2
                    let is_label = sentence.after(index).starts_with(['处', '+'])
                        || fact.problem.is_some() && sentence.before(index).ends_with(['表', '图', '片']);
                    let is_compared = sentence.before(index).split_once('比').is_some_and(|(_, other)| {
                        other.len() > 12
                            && other
                                .trim_end_matches(['约', '出', '了'])
                                .ends_with(['大', '小', '多', '少', '高', '低', '长', '宽'])
                    });
                    let is_milestone = fact.attribute.is_none() && is_label
                        || is_compared
                        || !fact.source.text().contains(char::is_alphanumeric);
                    if !is_incidental(&fact) && !is_milestone {
                        self.facts.push((hazards.get(hazard).copied(), fact));
                    }
                }
            }
        }
    }
}

/// A count of hazards, or a time that measures nothing.
fn is_incidental(fact: &Fact) -> bool {
    let is_time =
        matches!(fact.value, Value::Amount(amount) if amount.unit.is_some_and(|unit| unit.base == "h"));
    fact.part.is_none()
        && fact.concept.is_none_or(|concept| is_time && !concept.is("damaged"))
        && (matches!(fact.attribute, Some("处" | "起" | "期"))
            || (is_time || fact.problem == Some(Problem::NoNumber)) && fact.attribute.is_none())
}

/// One owner for each hazard, or none that is known yet.
pub(super) fn owners(hazards: &[usize]) -> impl Iterator<Item = Option<usize>> {
    hazards.iter().copied().map(Some).chain(hazards.is_empty().then_some(None))
}
