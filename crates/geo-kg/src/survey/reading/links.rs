//! A sentence's addresses, spatial relations, causes, codes and coordinates.

use std::sync::LazyLock;

use geo_core::Span;
use regex::Regex;

use super::Reader;
use super::properties::{Owned, owners};
use super::sentence::Sentence;
use super::subjects::Subjects;
use crate::survey::Primitive::{Frame, Modifier, Nested, Part, Predicate, Subject};
use crate::survey::concepts::Family;
use crate::survey::nested::{Address, direction_at, is_material};
use crate::survey::values::{codes, positions};
use crate::survey::{Concept, Fact, Hazard, Problem, Rank, Source, Surveyor, Value, regex};

/// What states a cause.
static CAUSAL: LazyLock<Regex> =
    LazyLock::new(|| regex("因|由于|受|[诱引触激]发|引起|导致|造成|所致|作用下|影响|促|加剧|形成|系"));
/// What comes before a place where something else happens, or after one that only reports or helps.
static ELSEWHERE: [LazyLock<Regex>; 2] = [
    LazyLock::new(|| {
        regex("(?:^与|距|距离|离|接|至|往|通往|威胁|危及|[流汇]入|淹没|掩埋|转移|安置)[^，]{0,3}$")
    }),
    LazyLock::new(|| regex("^(?:人民)?(?:政府|[厅局]|国土|自然资源|应急|气象|地质|报告|领导|消防)")),
];
/// What comes before the address of all a sentence's hazards.
static SHARED: LazyLock<Regex> = LazyLock::new(|| regex("[均同都全皆](?:位于|处于?|属于?|在)$"));
/// The longer first.
const SIDES: [(&str, &str); 14] = [
    ("左岸", "onLeftBankOf"),
    ("右岸", "onRightBankOf"),
    ("上游", "upstreamOf"),
    ("下游", "downstreamOf"),
    ("上方", "above"),
    ("下方", "below"),
    ("东北", "northeastOf"),
    ("东南", "southeastOf"),
    ("西北", "northwestOf"),
    ("西南", "southwestOf"),
    ("东", "eastOf"),
    ("南", "southOf"),
    ("西", "westOf"),
    ("北", "northOf"),
];

/// The address that the source's words start with.
pub(super) fn address<'a>(reader: &Reader<'a>, source: Source<'a>) -> Option<Fact<'a>> {
    let address = Some(Address::read(reader.surveyor, source.text())).filter(|address| address.length > 0)?;
    let span = Span::new(0, address.length).shifted(source.span.start);
    let direction = direction_at(reader.surveyor, reader.text, span.end).map(|side| &reader.text[side]);
    let value = Value::Address { units: address.divisions(source.text()), direction };
    Some(Fact { modifiers: Vec::from_iter(direction), ..Fact::new(value, Source { span, ..source }) })
}

/// The codes and coordinates in a sentence.
pub(super) fn marks<'a>(reader: &Reader<'a>, sentence: Span) -> impl Iterator<Item = Fact<'a>> {
    let text = &reader.text[sentence];
    let all = codes(text)
        .map(|span| (span, Value::Code))
        .chain(positions(text).map(|(span, position)| (span, Value::Position(position))));
    all.map(move |(span, value)| {
        Fact::new(value, reader.source(span.shifted(sentence.start), sentence, None))
    })
}

/// Whether a fact from before a paragraph's first hazard is that hazard's.
pub(super) fn can_wait(fact: &Fact) -> bool {
    let is_weather = |concept: &Concept| concept.domain.as_deref() == Some("Climate");
    match fact.value {
        Value::Link { target } => target.is("Factor"),
        Value::Amount(_) | Value::Quality | Value::Material { .. } => {
            fact.part.is_some() || fact.concept.is_some_and(is_weather)
        }
        _ => true,
    }
}

/// Turns an address that contradicts the hazard's own into a place near it.
pub(super) fn settle<'a>(surveyor: &'a Surveyor, hazard: &Hazard, fact: &mut Fact<'a>) {
    let Value::Address { units, .. } = &fact.value else { return };
    let is_outside_heading = units
        .first()
        .is_some_and(|top| hazard.surroundings.iter().any(|own| own.rank == top.rank && !own.is_same(top)));
    let is_in_passing = fact.attribute.is_none()
        && fact.source.score.is_some()
        && fact.source.span.start > hazard.mentions[0].span.end;
    if hazard.lies_outside(units) || is_outside_heading && is_in_passing {
        (fact.value, fact.concept) = (
            Value::Link { target: surveyor.concepts.needed("Place") },
            Some(surveyor.concepts.needed("near")),
        );
    }
}

/// A paragraph that opens with a place puts all its hazards there, down to the township. 该县 and
/// 同村 say as much of any earlier address.
pub(super) fn share_address(accounts: &mut [Hazard]) {
    const SAME: [(Rank, [&str; 3]); 3] = [
        (Rank::Village, ["同村", "该村", "同一村"]),
        (Rank::Township, ["同镇", "该镇", "同乡"]),
        (Rank::County, ["同县", "该县", "该市"]),
    ];
    let Some((first, others)) = accounts.split_first_mut() else { return };
    let addresses = first.facts.iter().filter(|fact| matches!(fact.value, Value::Address { .. }));
    let Some(&Fact { source, value: Value::Address { direction, .. }, .. }) = addresses.clone().next() else {
        return;
    };
    let leading = addresses.filter(|fact| fact.source.span.start <= first.mentions[0].span.start);
    let leading = leading
        .filter_map(|fact| {
            if let Value::Address { units, .. } = &fact.value {
                units.last().map(|unit| unit.rank)
            } else {
                None
            }
        })
        .max();
    for other in others {
        let sentence = other.mentions[0].sentence_text();
        let said = SAME
            .iter()
            .find(|(_, words)| words.iter().any(|word| sentence.contains(word)))
            .map(|&(rank, _)| rank);
        let (lowest, own) = (
            said.or(leading.map(|rank| rank.min(Rank::Township))),
            other.units.first().map(|unit| unit.rank),
        );
        let units: Vec<_> = first
            .units
            .iter()
            .filter(|unit| Some(unit.rank) <= lowest && own.is_none_or(|own| unit.rank < own))
            .copied()
            .collect();
        let direction =
            direction.filter(|_| said.is_none() && own.is_none() && units.len() == first.units.len());
        if !units.is_empty() && own.is_none_or(|own| own > Rank::County) {
            other.add(Fact {
                concept: first
                    .facts
                    .iter()
                    .find(|fact| fact.source.span == source.span)
                    .and_then(|fact| fact.concept),
                ..Fact::new(Value::Address { units, direction }, source)
            });
        }
    }
}

pub(super) fn read<'a>(reader: &Reader<'a>, sentence: &Sentence<'a>, subjects: &Subjects) -> Vec<Owned<'a>> {
    let mut facts = Vec::new();
    for index in 0..sentence.tokens.len() {
        let is_end = sentence.is(index, Nested) || subjects.objects[index].is_some();
        if let Some(fact) = is_end.then(|| link(reader, sentence, index, subjects.objects[index])).flatten() {
            let is_shared =
                matches!(fact.value, Value::Address { .. }) && SHARED.is_match(sentence.before(index));
            let all = is_shared.then(|| subjects.all()).filter(|all| all.len() > 1);
            facts.extend(
                owners(all.as_deref().unwrap_or(subjects.of(index))).map(|owner| (owner, fact.clone())),
            );
        }
    }
    for mark in marks(reader, sentence.span) {
        let token = sentence
            .tokens
            .partition_point(|token| token.span.start < mark.source.span.start)
            .saturating_sub(1);
        let is_beside = |_: &usize| {
            mark.source.span.start <= sentence.tokens[token].span.end + 12
                && !sentence.after(token).is_empty()
        };
        let owner = subjects.objects.get(token).copied().flatten().filter(is_beside).or(subjects
            .of(token)
            .iter()
            .copied()
            .rfind(|&hazard| {
                subjects.of(token).len() == 1
                    || reader.accounts[hazard].mentions[0].span.start < mark.source.span.start
            }));
        facts.push((owner, mark));
    }
    facts
}

/// The verb or frame that governs a token: before it, or else after it.
fn verbs(sentence: &Sentence, index: usize) -> impl Iterator<Item = usize> {
    let is_verb = |&other: &usize| sentence.is(other, Predicate) || sentence.is(other, Frame);
    let clause = sentence.clause(index);
    (clause.start..index).rev().find(is_verb).into_iter().chain((index + 1..clause.end).find(is_verb))
}

fn link<'a>(
    reader: &Reader<'a>,
    sentence: &Sentence<'a>,
    index: usize,
    object: Option<usize>,
) -> Option<Fact<'a>> {
    let (surveyor, concepts, token, words) =
        (reader.surveyor, &reader.surveyor.concepts, sentence.tokens[index], sentence.words(index));
    let (source, before, after) = (
        reader.source(token.span, sentence.span, token.score),
        sentence.before(index),
        sentence.after(index),
    );
    let relation = |words: &str| {
        concepts.head(words, Family::Relation, |own| {
            own.is("spatialRelation") && !own.is("hasPart") || own.is("affects")
        })
    };
    let stated = verbs(sentence, index).find_map(|verb| Some((relation(sentence.words(verb))?.0, verb)));
    let attribute = stated
        .map(|(_, verb)| verb)
        .or_else(|| verbs(sentence, index).last())
        .map(|verb| sentence.words(verb));
    let stated = stated.map(|(relation, _)| relation).or_else(|| Some(relation(sentence.gap(index))?.0));
    let is_located = stated.is_none_or(|relation| relation.is("locatedIn"));
    if object.is_none() && is_material(surveyor, words) {
        return None;
    }
    let own = address(reader, source).filter(|_| object.is_none());
    if own.is_some() && ELSEWHERE[1].is_match(after) {
        return None;
    }
    let factor = concepts
        .under(words, "Factor")
        .filter(|(factor, _)| !factor.is("Topography"))
        .map(|(factor, _)| factor);
    let is_causal = CAUSAL.is_match(before) || CAUSAL.is_match(after);
    let is_elsewhere = ELSEWHERE[0].is_match(before)
        || own.is_some()
            && stated.is_some_and(|relation| relation.is("affects") || relation.is("adjacentTo"))
            && verbs(sentence, index).next().is_some_and(|verb| verb < index);
    if let Some(own) =
        own.clone().filter(|own| !is_elsewhere && (factor.is_none() || own.source.span.len() > 6))
    {
        let mut own = Fact { attribute: attribute.filter(|_| stated.is_some()), ..own };
        // Only the tagger can tell the 东 of 镇东留下 from that of a name.
        let side = Some(index + 1).filter(|&next| {
            sentence.is(next, Modifier) && sentence.tokens[next].span.start == own.source.span.end
        });
        if let (Value::Address { direction: direction @ None, .. }, Some(side)) =
            (&mut own.value, side.map(|side| sentence.words(side)))
            && direction_at(surveyor, side, 0).is_some_and(|found| found.len() == side.len())
        {
            (*direction, own.modifiers) = (Some(side), vec![side]);
        }
        return Some(own);
    }

    // 切坡建房 is no house.
    let is_deed = is_causal && factor.is_some();
    let place = concepts
        .under(words, "Place")
        .filter(|(_, span)| span.end == words.len() && !is_deed)
        .map(|(place, _)| place);
    let first = sentence.coordination(index)[0];
    let is_framed = is_causal
        && sentence.before(first).ends_with(['因', '于', '受', '由', '系', '在', '为', '是', '：'])
        && stated.is_none();
    let is_cause = object.is_none()
        && own.is_none()
        && place.is_none()
        && (factor.is_some_and(|factor| !factor.is("Material")) || is_framed);
    let next = Some(index + 1).filter(|&next| {
        sentence.is(next, Modifier)
            && sentence.tokens[next].clause == token.clause
            && sentence.gap(next).len() <= 3
    });
    let side = next.map(|next| sentence.words(next)).filter(|_| !is_cause);
    let by_side = side.and_then(|side| concepts.get(SIDES.iter().find(|(word, _)| side.contains(word))?.1));
    let inside = concepts.needed(if object.is_some() { "within" } else { "locatedIn" });
    let concept = match stated {
        _ if is_cause && (is_causal || stated.is_none()) => concepts.needed("triggeredBy"),
        Some(relation) if !is_located => relation,
        _ if is_elsewhere => concepts.needed("near"),
        None if side.is_none() && object.is_none() && !after.starts_with("附近") => return None,
        _ => by_side
            .or(stated.filter(|_| side.is_none() || side == Some("内")).map(|_| inside))
            .unwrap_or(concepts.needed("near")),
    };
    let target = match object {
        Some(hazard) => reader.accounts[hazard].class,
        None if is_cause => factor.unwrap_or(concepts.needed("Factor")),
        None => place.unwrap_or(concepts.needed("Place")),
    };
    let part = sentence
        .earlier(index, Part)
        .filter(|&part| !is_cause && sentence.earlier(index, Subject) < Some(part));
    let is_denied = sentence.negator(index).is_some()
        || ["无关", "关系不大"].iter().any(|words| after.contains(words))
        || ["排除", "并非", "不是", "而非", "未受"].iter().any(|words| before.contains(words));
    Some(Fact {
        part: part.map(|part| sentence.words(part)),
        attribute,
        concept: Some(concept),
        modifiers: Vec::from_iter(side),
        problem: is_denied.then_some(Problem::Denied),
        ..Fact::new(Value::Link { target }, source)
    })
}
