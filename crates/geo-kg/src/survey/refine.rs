//! Where the grammar of numbers or the ontology's terms know better than the network.

use std::sync::LazyLock;

use geo_core::{Annotation, Document, Span};
use regex::Regex;

use super::Primitive::{self, Attribute, Measurement, Part, Quality, Subject};
use super::concepts::Family;
use super::values::{codes, measurements, positions};
use super::{Amount, Surveyor};
use crate::survey::regex;

/// A verb of happening, and the words in which its hazard would be named.
static EVENT: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?:发生|[爆暴突]发)了?([1一][起处])?([\p{Han}--[的和及或与在于过]]{2,14})"));
/// These say how a value was got, and not what it is.
const NO_ATTRIBUTE: [&str; 9] = ["造成", "初步", "估计", "估算", "形成", "目前", "现状", "滑坡", "崩塌"];

fn is(entity: &Annotation, kind: Primitive) -> bool {
    entity.label == kind.label()
}

/// The indices of those of the ordered `entities` that overlap `span`.
fn overlapping(entities: &[Annotation], span: Span) -> std::ops::Range<usize> {
    let first = entities.partition_point(|entity| entity.span.end <= span.start);
    first..first + entities[first..].iter().take_while(|entity| entity.span.start < span.end).count()
}

/// `found`, with `better` in the place of whatever they overlap. Both are in order.
fn overlaid(mut found: Vec<Annotation>, better: Vec<Annotation>) -> Vec<Annotation> {
    found.retain(|entity| overlapping(&better, entity.span).is_empty());
    found.extend(better);
    found.sort_by_key(|entity| entity.span);
    found
}

/// Whether these are a measurement even where the network saw none. A time is mostly a date, and
/// Chinese numerals are mostly parts of words.
fn speaks_for_itself(text: &str, amounts: &[Amount]) -> bool {
    let has_unit = amounts[0].unit.is_some_and(|unit| unit.base != "h" && !matches!(unit.name, "g" | "t"));
    has_unit
        && !text.starts_with(char::is_alphabetic)
        && !text.ends_with(['组', '起', '期', '级', '次', '段', '层', '位', '个'])
}

fn with_measurements(text: &str, mut found: Vec<Annotation>) -> Vec<Annotation> {
    let mut marks: Vec<_> = positions(text)
        .map(|(span, _)| span)
        .chain(codes(text))
        .map(|span| Annotation::new(span, ""))
        .collect();
    marks.sort_by_key(|mark| mark.span);
    let is_mark = |span| !overlapping(&marks, span).is_empty();
    found.retain(|entity| !(is(entity, Measurement) && is_mark(entity.span)));
    let measured = measurements(text).filter(|&(span, _)| !is_mark(span)).filter_map(|(span, amounts)| {
        let others = &found[overlapping(&found, span)];
        let agreed = others.iter().find(|other| is(other, Measurement));
        let is_inside = others
            .iter()
            .any(|other| other.span.start <= span.start && span.end <= other.span.end && other.span != span);
        // Of 每秒5米 or 3处/km², the part that the grammar knows would be a wrong value.
        let is_rate = text[span.end..].starts_with('/')
            || text[..span.start].chars().rev().nth(1) == Some('每') && is_inside;
        let is_wanted = match agreed {
            Some(_) if is_rate && is_inside => false,
            Some(other) => {
                (amounts[0].unit.is_some() || other.span == span)
                    && !(is_inside && text[span].starts_with(char::is_alphabetic))
            }
            None => !is_inside && speaks_for_itself(&text[span], &amounts),
        };
        is_wanted.then(|| Annotation {
            score: agreed.and_then(|other| other.score),
            ..Annotation::new(span, Measurement.label())
        })
    });
    let measured = measured.collect();
    overlaid(found, measured)
}

/// What has just happened has no name yet: in 发生1起大型碎屑流滑坡 the hazard is 滑坡.
fn with_events(surveyor: &Surveyor, text: &str, found: Vec<Annotation>) -> Vec<Annotation> {
    let events = EVENT.captures_iter(text).filter_map(|event| {
        let words = event.get(2)?;
        let classes = surveyor
            .concepts
            .named(words.as_str(), Family::Thing)
            .filter(|(kind, _)| kind.is("Hazard") && !kind.is("UnstableSlope"));
        let word =
            classes.map(|(_, word)| word).min_by_key(|word| (word.end, word.len()))?.shifted(words.start());
        let tagged = found[overlapping(&found, word)].iter().find(|other| is(other, Subject));
        let is_wrong = |tagged: &Annotation| {
            tagged.span.start < words.start()
                || tagged.span.start < word.start
                    && (event.get(1).is_some()
                        || words.as_str().starts_with(['大', '中', '小', '特'])
                            && words.as_str().contains('型'))
        };
        let is_compound = text[word.end..].starts_with(['式', '型', '面', '带', '体', '区'])
            || tagged.is_some_and(|tagged| tagged.span.end > word.end);
        (tagged.is_none_or(is_wrong) && !is_compound).then(|| Annotation::new(word, Subject.label()))
    });
    let events = events.collect();
    overlaid(found, events)
}

/// An entity cut to its head, or in two where it holds a part and an attribute, or an attribute and a value.
fn trimmed(surveyor: &Surveyor, text: &str, entity: Annotation) -> [Option<Annotation>; 2] {
    let (Span { start, end }, words, concepts) = (entity.span, &text[entity.span], &surveyor.concepts);
    let piece = |from: usize, to: usize, kind: Primitive| {
        (from < to).then(|| Annotation {
            span: Span::new(from, to),
            label: kind.label().into(),
            ..entity.clone()
        })
    };
    match Primitive::of(&entity.label) {
        // A wall or shed that falls is no hazard.
        Some(Subject)
            if text[..start].ends_with(['房', '屋', '棚', '墙', '桥'])
                && words.ends_with('塌')
                && words.len() == 6 =>
        {
            [None, None]
        }
        // 拉张裂缝 is a 裂缝.
        Some(Part) => {
            let heads = concepts
                .named(words, Family::Thing)
                .filter(|(part, head)| head.end == words.len() && (part.is("Crack") || part.is("Bench")));
            [piece(start + heads.map(|(_, head)| head.start).max().unwrap_or(0), end, Part), None]
        }
        Some(Attribute) => {
            let parts = concepts.named(words, Family::Thing).filter(|(part, head)| {
                head.start == 0
                    && part.is("Part")
                    && !part.is("FrontEdge")
                    && !part.is("RearEdge")
                    && head.end < words.len()
                    && !words[head.end..].starts_with(['积', '量', '结', '形'])
            });
            let part = parts.map(|(_, head)| head.end).max().unwrap_or(0);
            let own = NO_ATTRIBUTE.iter().fold(&words[part..], |own, word| {
                own.strip_prefix(word)
                    .filter(|rest| !rest.is_empty() && !rest.starts_with(['区', '类', '源']))
                    .unwrap_or(own)
            });
            [piece(start, start + part, Part), piece(end - own.len(), end, Attribute)]
        }
        // In 泉水出露 the water is the attribute.
        Some(Quality) => {
            let water = ["出露", "渗出", "溢出"].iter().find_map(|verb| words.strip_suffix(verb));
            let water = water
                .filter(|water| concepts.called(water).any(|concept| concept.is("Groundwater")))
                .map_or(0, str::len);
            [piece(start, start + water, Attribute), piece(start + water, end, Quality)]
        }
        _ => [Some(entity), None],
    }
}

/// The 体 of 滑坡体总方量 belongs to the part, and the 数 of 数十方 to the number.
fn mend_borders(text: &str, found: &mut [Annotation]) {
    for index in 0..found.len() {
        let span = found[index].span;
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let is_free = index == 0 || found[index - 1].span.end < span.start;
        if is(&found[index], Measurement)
            && is_free
            && before.ends_with(['数', '几', '上'])
            && text[span].starts_with(['十', '百', '千', '万'])
        {
            found[index].span.start -= '数'.len_utf8();
        }
        // 长数百米
        if index > 0
            && is(&found[index], Measurement)
            && !is_free
            && text[span].starts_with(['十', '百', '千'])
            && before.ends_with('数')
            && found[index - 1].span.len() > 3
            && !before.ends_with("人数")
        {
            found[index - 1].span.end -= '数'.len_utf8();
            found[index].span.start -= '数'.len_utf8();
        }
        let is_body = matches!(&text[span], "滑坡" | "崩塌")
            && after.strip_prefix('体').is_some_and(|rest| !rest.starts_with(['积', '量']));
        let end = span.end + '体'.len_utf8();
        if is(&found[index], Subject)
            && is_body
            && found.get(index + 1).is_none_or(|next| next.span.end > end)
        {
            (found[index].span.end, found[index].label) = (end, Part.label().into());
            found.get_mut(index + 1).into_iter().for_each(|next| next.span.start = next.span.start.max(end));
        }
    }
}

/// The paper's Table 4 takes 形态呈 and 前缘宽 for one attribute each.
fn as_in_the_paper(text: &str, found: &mut Vec<Annotation>) {
    found.dedup_by(|width, edge| {
        let is_one = edge.span.end == width.span.start
            && is(edge, Part)
            && is(width, Attribute)
            && matches!((&text[edge.span], &text[width.span]), ("前缘" | "后缘", "宽" | "宽度"));
        if is_one {
            (edge.span.end, edge.label) = (width.span.end, std::mem::take(&mut width.label));
        }
        is_one
    });
    for index in 0..found.len() {
        let (span, next) =
            (found[index].span, found.get(index + 1).map_or(text.len(), |next| next.span.start));
        let has_verb = text[span.end..next].starts_with('呈') && !text[span.end..].starts_with("呈现");
        if is(&found[index], Attribute) && text[span].ends_with("形态") && has_verb {
            found[index].span.end += '呈'.len_utf8();
        }
    }
}

pub(super) fn refine(
    surveyor: &Surveyor,
    document: &Document,
    mut found: Vec<Annotation>,
) -> Vec<Annotation> {
    let text = document.text();
    found.sort_by_key(|entity| entity.span);
    let mut found = with_events(surveyor, text, with_measurements(text, found));
    mend_borders(text, &mut found);
    as_in_the_paper(text, &mut found);
    found.into_iter().flat_map(|entity| trimmed(surveyor, text, entity)).flatten().collect()
}
