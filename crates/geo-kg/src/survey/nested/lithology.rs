//! A lithology's age, unit, colour, rock and interbeds.

use std::sync::LazyLock;

use geo_core::Span;
use regex::Regex;

use super::{Address, Inner, instance_at};
use crate::survey::{Concept, Surveyor, regex};

static AGE: LazyLock<Regex> = LazyLock::new(|| {
    let periods = "第[三四]|新近|古近|白垩|侏罗|三叠|二叠|石炭|泥盆|志留|奥陶|寒武|震旦|全新|更新|上新|中新|渐新|始新|古新|元古|太古|古生|中生|新生";
    let pattern = format!(
        r"^(?:(?:[上中下早晚新老][-—～、]?){{0,2}}(?:{periods})(?:[系纪统世界代宇][早中晚]?期?)|[上中下]统|[（(]?[QNEKJTPCDSO][0-9₁-₄][0-9a-z+\-]*[)）]?)"
    );
    regex(&pattern)
});

const HUES: &str = "灰黄红褐棕紫绿青黑白蓝杂橙赭";
const SHADES: &str = "浅深暗淡土砖肉墨-—～、至";
/// These describe a bed, and are no part of its rock's name.
const TEXTURES: [&str; 16] = [
    "中厚层状",
    "中厚层",
    "巨厚层",
    "厚层状",
    "薄层状",
    "厚层",
    "薄层",
    "强风化",
    "中风化",
    "全风化",
    "弱风化",
    "微风化",
    "中等风化",
    "少量",
    "多层",
    "互层",
];
const JOINERS: [char; 9] = ['、', '与', '和', '及', '或', '的', '，', ' ', '有'];

/// Whether `text` names a rock or soil, rather than a place or a cause.
pub(in crate::survey) fn is_material(surveyor: &Surveyor, text: &str) -> bool {
    let (concepts, head) =
        (&surveyor.concepts, text.trim_end_matches(['互', '夹', '层', '地', '体', '组', '合', '等']));
    let is_rock = concepts
        .under(head, "Material")
        .is_some_and(|(_, span)| span.end == head.len() || head.contains('夹'));
    // 采矿弃渣 and 取土 are things that people do.
    let is_deed = concepts
        .under(text, "HumanAction")
        .is_some_and(|(_, span)| span.start == 0 || text.starts_with(['挖', '采', '开', '堆']))
        || text.contains(['挖', '掏']);
    (is_rock || head.ends_with(['石', '砾', '砂', '泥', '物', '渣', '粒', '屑', '块', '煤']))
        && !is_deed
        && !(text.contains(['县', '镇', '乡', '村']) && Address::read(surveyor, text).units.len() > 1)
}

fn colour_at(text: &str) -> Option<usize> {
    let rest = text.trim_start_matches(|c| HUES.contains(c) || SHADES.contains(c)).strip_prefix('色')?;
    Some(text.len() - rest.len())
}

fn unit_at(text: &str) -> Option<usize> {
    let mut name = text.char_indices().take(6).take_while(|&(_, c)| !"岩色夹、".contains(c));
    name.find(|&(at, c)| at > 0 && matches!(c, '组' | '群')).map(|(at, c)| at + c.len_utf8())
}

fn rock_at(text: &str) -> usize {
    let ends = |&(at, c): &(usize, char)| {
        let rest = &text[at..];
        JOINERS.contains(&c)
            || c == '夹'
            || rest.starts_with("互层")
            || text[..at].ends_with(['岩', '土']) && colour_at(rest).is_some()
    };
    text.char_indices().skip(1).find(ends).map_or(text.len(), |(at, _)| at)
}

pub(super) fn split(surveyor: &Surveyor, text: &str) -> Vec<(Inner, Span)> {
    let (mut inner, mut at, mut rock) = (Vec::new(), 0, Inner::Rock);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if first == '夹' {
            rock = Inner::Interbed;
        }
        let skipped = TEXTURES.iter().find(|word| rest.starts_with(**word)).map(|word| word.len());
        if let Some(length) =
            skipped.or((first == '夹' || JOINERS.contains(&first)).then(|| first.len_utf8()))
        {
            at += length;
            continue;
        }
        let learnt = [Inner::Age, Inner::Unit, Inner::Colour, rock]
            .into_iter()
            .find_map(|kind| Some((kind, instance_at(surveyor, rest, kind)?)));
        let (kind, length) = learnt
            .or_else(|| AGE.find(rest).map(|age| (Inner::Age, age.end())))
            .or_else(|| colour_at(rest).map(|length| (Inner::Colour, length)))
            .or_else(|| unit_at(rest).map(|length| (Inner::Unit, length)))
            .unwrap_or_else(|| (rock, rock_at(rest)));
        inner.push((kind, Span::new(at, at + length)));
        at += length;
    }
    inner
}

/// The ontology's concepts for the rocks and soils in `text`.
pub(in crate::survey) fn rocks<'a>(surveyor: &'a Surveyor, text: &str) -> Vec<&'a Concept> {
    let named =
        split(surveyor, text).into_iter().filter(|(kind, _)| matches!(kind, Inner::Rock | Inner::Interbed));
    let mut rocks: Vec<_> =
        named.filter_map(|(_, span)| Some(surveyor.concepts.under(&text[span], "Material")?.0)).collect();
    rocks.dedup();
    rocks
}
