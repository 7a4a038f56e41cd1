//! Headings, which name the hazard and the place for the text under them.

use std::sync::LazyLock;

use geo_core::{Document, Section, Span};
use regex::Regex;

use super::name::Name;
use super::sentence::Sentence;
use super::{Reader, links};
use crate::survey::nested::Address;
use crate::survey::values::measurements;
use crate::survey::{Division, Primitive, Rank, Surveyor, regex};

/// A line with more bytes is prose.
const LONGEST: usize = 150;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let han = "[一二三四五六七八九十百]+";
    regex(&format!(
        r"^(?:第(?:{han}|\d+)[章节]|{han}[、．.]|[（(](?:{han}|\d+)[)）]|\d+(?:[.．]\d+)*[、．.)）\s]|\d+(?:[.．]\d+)+|[①-⑳])\s*"
    ))
});
static CAPTION: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"^[（(]?(?:续|附)?(?:表|图|照片)\s*(?:\d+(?:[-－—.．]\d+)*|[一二三四五六七八九十]+[\s、]|$|[)）])[)）\s：:]*",
    )
});
static PAGE_NUMBER: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:[\t…·]|\.\.|\s\s)\s*[（(]?\d+[)）]?$"));
/// A heading on one side of a hazard, which does not end it.
static ASPECT: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        "特征|条件|概况|成因|稳定|危害|规模|形态|结构|位置|变形|机理|机制|组成|因素|威胁|参数|措施|调查表|防治建议",
    )
});
/// A heading on hazards at large.
static GENERAL: LazyLock<Regex> =
    LazyLock::new(|| regex("分布|规律|类型|统计|区划|分区|易发|一览|汇总|对比"));

pub(super) enum Line {
    /// With its level, if the file marks it as one.
    Heading(Option<u8>),
    Caption,
    /// An entry of the table of contents.
    Contents,
    Prose,
}

struct Open<'a> {
    span: Span,
    level: Option<u8>,
    hazard: Option<usize>,
    surroundings: Vec<Division<'a>>,
}

pub(super) struct Outline<'a> {
    sections: &'a [Section],
    /// The county or city of the report's title.
    title: Vec<Division<'a>>,
    open: Vec<Open<'a>>,
    /// The caption since the last paragraph.
    pub caption: Option<Span>,
}

/// The units that a heading or title is about, unless it has several of a rank.
fn units_of<'a>(surveyor: &Surveyor, heading: &'a str) -> Vec<Division<'a>> {
    let chains = surveyor.gazetteer.find(heading);
    let start = chains.first().map_or(0, |(span, _)| span.start);
    let address = Address::read(surveyor, &heading[start..]);
    let mut units = address.divisions(&heading[start..]);
    if chains.len() > 1
        || heading[start + address.length..].starts_with(['、', '与', '和', '及', '等', '—', '-'])
    {
        units.pop();
    }
    units.retain(|unit| !chains.is_empty() || unit.rank >= Rank::Township && !unit.name.ends_with("乡镇"));
    units
}

impl<'a> Outline<'a> {
    pub fn new(surveyor: &Surveyor, document: &'a Document) -> Self {
        let title = units_of(surveyor, document.meta.title.as_deref().unwrap_or_default());
        Self { sections: &document.structure().sections, title, open: Vec::new(), caption: None }
    }

    /// What the paragraph that opens with `sentence` is, and how much of it that covers.
    pub fn line(&self, text: &str, sentence: Span) -> (Line, Span) {
        let ahead = &text[sentence.start..text.floor_char_boundary(sentence.start + LONGEST)];
        let Some(length) = ahead.find(['\n', '\r']) else { return (Line::Prose, sentence) };
        let span = Span::new(0, length).shifted(sentence.start).trim(text);
        let (line, is_last) = (&text[span], text[span.end..].trim_start().is_empty());
        let section = self.sections.binary_search_by_key(&span.start, |section| section.span.start).ok();
        let runs_on = line.trim_end_matches(['：', ':']).contains(['。', '，', '；', '：', ':', ',', '\t'])
            || line.contains("位于")
            || span.end < sentence.end && length > 72;
        match section {
            // An item of a numbered list can be a whole description.
            Some(index) if !has_measurement(line) => (Line::Heading(Some(self.sections[index].level)), span),
            _ if CAPTION.is_match(line) && !line.contains('。') => (Line::Caption, span),
            _ if PAGE_NUMBER.is_match(line) && !line.contains(['。', '，']) && !has_measurement(line) => {
                (Line::Contents, span)
            }
            _ if is_last || runs_on || has_measurement(line) => (Line::Prose, sentence),
            _ => (Line::Heading(None), span),
        }
    }

    pub fn heading(&self) -> Option<Span> {
        self.open.last().map(|open| open.span)
    }

    pub fn hazard(&self) -> Option<usize> {
        self.open.last()?.hazard
    }

    pub fn surroundings(&self) -> &[Division<'a>] {
        self.open.last().map_or(&self.title, |open| &open.surroundings)
    }

    /// An unmarked heading has no level, so what it says decides.
    fn close(&mut self, level: Option<u8>, is_aspect: bool) {
        while let Some(last) = self.open.last() {
            let above = self.open.len().checked_sub(2).and_then(|index| self.open[index].hazard);
            let names_hazard = last.hazard.is_some() && last.hazard != above;
            let is_ended = match (last.level, level) {
                (Some(own), Some(next)) => own >= next,
                (None, Some(next)) => {
                    !(names_hazard && is_aspect) || self.open.iter().any(|open| open.level >= Some(next))
                }
                (None, None) => !(names_hazard && is_aspect),
                (Some(_), None) => false,
            };
            if !is_ended {
                return;
            }
            self.open.pop();
        }
    }
}

fn has_measurement(line: &str) -> bool {
    measurements(line).any(|(span, amounts)| {
        line[span].starts_with(|c: char| c.is_ascii_digit())
            && amounts[0].unit.is_some_and(|unit| !unit.is_count() && unit.base != "h")
    })
}

impl<'a> Reader<'a> {
    /// The one hazard that a heading or caption is about.
    pub(super) fn headed_name(&self, line: Span) -> Option<(Name<'a>, Span)> {
        let number = [&*CAPTION, &*NUMBER]
            .iter()
            .find_map(|number| number.find(&self.text[line]))
            .map_or(0, |number| number.end());
        let (name, span, rest) =
            Name::leading(self.surveyor, self.text, Span::new(line.start + number, line.end))?;
        let is_of_several = rest.starts_with(['、', '与', '和', '及', '等'])
            && self.surveyor.concepts.under(rest, "Hazard").is_some();
        (!is_of_several && !GENERAL.is_match(rest)).then_some((name, span))
    }

    /// A paragraph that opens with a name, as in （3）东沟崩塌：…, ends another hazard's heading.
    pub(super) fn read_run_in_heading(&mut self, sentence: &Sentence) {
        let ahead =
            &self.text[sentence.span.start..self.text.floor_char_boundary(sentence.span.start + LONGEST)];
        let number = NUMBER.find(ahead).map_or(0, |number| number.end());
        let label = ahead
            .find(['：', ':', '，', '。', '\n'])
            .filter(|&end| ahead[end..].starts_with(['：', ':']) && end > number);
        let label = label.map(|end| Span::new(0, end).shifted(sentence.span.start));
        let is_name_alone = |&label: &Span| {
            self.headed_name(label).is_some_and(|(_, name)| {
                label.end - name.end <= 30 && !self.text[name].contains(['的', '在'])
            })
        };
        let is_described = |index| {
            sentence.after(index).is_empty()
                || sentence.after(index).starts_with(['（', '(', '位', '地', '为', '属', '系'])
                || sentence.gap(index + 1).is_empty()
        };
        let first = (0..sentence.tokens.len().saturating_sub(1).min(2))
            .find(|&index| sentence.is(index, Primitive::Subject));
        let first = first
            .filter(|&index| {
                is_described(index) && !sentence.words(index).starts_with(['自', '从', '与', '距'])
            })
            .map(|index| sentence.tokens[index]);
        let opening = first.map(|token| token.span).filter(|_| {
            self.outline.hazard().is_some() && sentence.tokens[0].span.start <= sentence.span.start + number
        });
        let is_other = |&name: &Span| {
            self.headed_name(name).is_some_and(|(name, _)| {
                self.outline.hazard().is_some_and(|headed| self.accounts[headed].key != name.key)
            })
        };
        if let Some(heading) = label.filter(is_name_alone).or(opening.filter(is_other)) {
            self.read_heading(heading, None);
        }
    }

    pub(super) fn read_heading(&mut self, line: Span, level: Option<u8>) {
        let (text, named) = (&self.text[line], self.headed_name(line));
        let known = self
            .outline
            .hazard()
            .filter(|&known| named.as_ref().is_some_and(|(name, _)| name.key == self.accounts[known].key));
        self.outline.close(level, ASPECT.is_match(text) && (named.is_none() || known.is_some()));
        let mut surroundings = self.outline.surroundings().to_vec();
        if named.is_none() {
            let own = units_of(self.surveyor, &text[NUMBER.find(text).map_or(0, |number| number.end())..]);
            surroundings.retain(|unit| own.first().is_none_or(|first| unit.rank < first.rank));
            surroundings.extend(own);
        }
        // A heading on several hazards, or on any other, ends the one above it.
        let inherited = self
            .outline
            .hazard()
            .filter(|&above| named.as_ref().is_none_or(|(name, _)| name.key == self.accounts[above].key));
        self.outline.open.push(Open { span: line, level, hazard: inherited, surroundings });
        self.focus_on(None, line.start);
        if let Some((name, span)) = named.filter(|_| inherited.is_none())
            && let Some(kind) = name.kind
        {
            let hazard = self.introduce(&name, kind, self.source(span, line, None));
            self.outline.open.last_mut().into_iter().for_each(|open| open.hazard = Some(hazard));
            let bracket = self.text[span.end..line.end].find(['（', '(']).map(|at| span.end + at);
            let inside = bracket.map(|at| Span::new(self.text.ceil_char_boundary(at + 1), line.end));
            let address = inside.and_then(|inside| links::address(self, self.source(inside, line, None)));
            links::marks(self, line)
                .chain(address)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|fact| self.add(hazard, fact));
        }
        self.outline.caption = None;
    }
}
