//! A run of administrative units, and the direction after it.

use geo_core::{Span, is_unspaced};

use super::{Inner, instance_at};
use crate::Level;
use crate::survey::Surveyor;

/// An administrative unit's rank. Higher ranks sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the usual ranks")]
pub enum Rank {
    Province,
    City,
    County,
    Township,
    Village,
    /// A 组, 社 or 屯 of a village.
    Hamlet,
}

/// Each rank's suffixes, the longer first, and how many characters the name before one may have.
const SUFFIXES: [(Rank, &[&str], usize); 6] = [
    (Rank::Province, &["自治区", "省"], 5),
    (Rank::City, &["自治州", "地区", "市", "州", "盟"], 9),
    (Rank::County, &["自治县", "县", "区", "市", "旗"], 9),
    (Rank::Township, &["街道办事处", "街道办", "办事处", "街道", "苏木", "镇", "乡"], 10),
    (Rank::Village, &["行政村", "村委会", "村委", "居委会", "社区", "嘎查", "村"], 7),
    (Rank::Hamlet, &["村民小组", "村民组", "自然村", "村小组", "小组", "组", "社", "队", "屯", "村"], 6),
];

impl Rank {
    pub(in crate::survey) fn of(level: Level) -> Option<Self> {
        match level {
            Level::Country => None,
            Level::Province => Some(Self::Province),
            Level::City => Some(Self::City),
            Level::County => Some(Self::County),
            Level::Township => Some(Self::Township),
        }
    }
}

/// An administrative unit as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Division<'a> {
    /// Its rank.
    pub rank: Rank,
    /// Such as 桥山镇.
    pub name: &'a str,
}

impl Division<'_> {
    /// 甘南州 is 甘南藏族自治州, and 子长县 is 子长市.
    pub(in crate::survey) fn is_same(&self, other: &Division) -> bool {
        let stem = |name: &str| name.chars().take(2).collect::<String>();
        self.name == other.name || self.rank <= Rank::County && stem(self.name) == stem(other.name)
    }
}

/// The units that a text starts with.
#[derive(Debug, Default)]
pub(in crate::survey) struct Address {
    pub units: Vec<(Rank, Span)>,
    /// Where the last one ends.
    pub length: usize,
}

/// The suffix that `text` starts with, of `rank` or below.
fn has_suffix(text: &str, rank: Rank) -> bool {
    SUFFIXES[rank as usize..Rank::Hamlet as usize]
        .iter()
        .flat_map(|(_, suffixes, _)| *suffixes)
        .any(|suffix| text.starts_with(suffix))
}

/// The length of the unit of `rank` that `text` starts with.
fn unit_at(text: &str, rank: Rank) -> Option<usize> {
    let (_, suffixes, longest) = SUFFIXES[rank as usize];
    let is_short_county = rank == Rank::County && text.chars().nth(1) == Some('县');
    let shortest = if rank <= Rank::County && !is_short_county { 2 } else { 1 };
    let name = text
        .char_indices()
        .take(longest + 1)
        .take_while(|&(_, c)| c.is_alphanumeric() && !"的与及".contains(c));
    name.skip(shortest).find_map(|(at, _)| {
        let (stem, rest) = text.split_at(at);
        let suffix = suffixes.iter().find(|suffix| rest.starts_with(**suffix))?;
        let after = &rest[suffix.len()..];
        // The 州 of 巴州镇 and the 镇 of 古镇村 end nothing, and a county's name holds no township's.
        let runs_on = rank < Rank::Village
            && has_suffix(after, rank)
            && after.chars().nth(1).is_none_or(|c| !"镇乡村".contains(c))
            || rank == Rank::Village && after.starts_with('村') && !after.starts_with("村民")
            || rest.starts_with("村民") && rank == Rank::Village;
        let holds_lower = rank <= Rank::County
            && (stem.contains(['镇', '乡', '村', '县'])
                || *suffix == "区"
                    && stem.ends_with(['社', '矿', '库', '山', '小', '灾', '景', '工', '学', '校']));
        let is_pronoun = matches!(stem, "该" | "本" | "全" | "同" | "各" | "邻" | "某" | "郊" | "一")
            || rank == Rank::Township
                && stem.chars().all(|c| c.is_numeric() || "两二三四五六七八九十个".contains(c))
            || rank == Rank::Hamlet && stem.starts_with('和');
        // 通村公路 and 村村通 are roads.
        let is_road = *suffix == "村"
            && (matches!(stem, "通" | "进" | "入" | "乡" | "环") && !after.is_empty()
                || stem == "村" && after.starts_with('通'));
        (!runs_on && !holds_lower && !is_pronoun && !is_road).then_some(at + suffix.len())
    })
}

/// The gazetteer's units at the start, and how many bytes come before them: the 关于 of 关于海东市.
fn listed_units(surveyor: &Surveyor, text: &str) -> (usize, Vec<(Level, usize)>) {
    let at = |start: usize| (start, surveyor.gazetteer.links(&text[start..]));
    let is_full = |&(start, ref links): &(usize, Vec<(Level, usize)>)| {
        links.first().is_some_and(|&(_, end)| {
            start == 0
                || end >= 9
                    && text[start..][..end].ends_with(['省', '市', '县'])
                    && !text[..start].contains(['省', '市', '州', '县'])
        })
    };
    text.char_indices().take(3).step_by(2).map(|(start, _)| at(start)).find(is_full).unwrap_or_default()
}

impl Address {
    pub fn read(surveyor: &Surveyor, text: &str) -> Self {
        let (skipped, links) = listed_units(surveyor, text);
        let mut address = Self { units: Vec::new(), length: skipped };
        for (index, &(level, end)) in links.iter().enumerate() {
            let end = skipped + end;
            let is_cut_short = text[..end].ends_with('乡') && text[end..].starts_with('县');
            let end = end + if is_cut_short { '县'.len_utf8() } else { 0 };
            let (name, after) = (&text[address.length..end], &text[end..]);
            // A short name may only start a longer one, as 长安 does 长安村.
            let is_short = !name.ends_with(['省', '市', '县', '区', '旗', '镇', '乡']);
            let mut ends = after.char_indices().take(if is_short { 2 } else { 1 });
            if index + 1 == links.len()
                && ends.any(|(at, _)| {
                    has_suffix(&after[at..], Rank::Township) && (is_short || after.chars().nth(1).is_none())
                })
            {
                break;
            }
            address.units.extend(Rank::of(level).map(|rank| (rank, Span::new(address.length, end))));
            address.length = end;
        }
        let listed = address.units.len();
        loop {
            let rest = text[address.length..].trim_start();
            let rest =
                ["该市", "该县", "该区"].iter().find_map(|word| rest.strip_prefix(word)).unwrap_or(rest);
            let start = text.len() - rest.len();
            let mut ranks = SUFFIXES
                .iter()
                .map(|&(rank, ..)| rank)
                .filter(|&rank| address.units.last().map_or(Rank::Province, |&(last, _)| last) < rank);
            let learnt = instance_at(surveyor, rest, Inner::Place).and_then(|length| {
                let by_suffix = ranks.clone().find(|&rank| {
                    SUFFIXES[rank as usize].1.iter().any(|suffix| rest[..length].ends_with(suffix))
                });
                Some((by_suffix.or_else(|| ranks.clone().find(|&rank| rank >= Rank::Township))?, length))
            });
            let can_start = |rank| rank < Rank::Hamlet || !address.units.is_empty();
            let by_suffix =
                || ranks.find_map(|rank| Some((rank, unit_at(rest, rank).filter(|_| can_start(rank))?)));
            let Some((rank, length)) = learnt.or_else(by_suffix) else { break };
            address.length = start + length;
            address.units.push((rank, Span::new(start, address.length)));
        }
        // Alone, 河南 may start 河南店, and 安置区 is no district.
        let is_doubtful = |&(rank, span): &(Rank, Span)| match listed {
            0 => rank <= Rank::County && !text[span].ends_with(['县', '省']),
            _ => {
                span.end < text.len()
                    && !text[span].ends_with(['省', '市', '州', '县', '区', '旗', '镇', '乡'])
            }
        };
        if address.units.len() == 1 && address.units.iter().all(is_doubtful) {
            Self::default()
        } else {
            address
        }
    }

    /// `text` is what it was read from.
    pub fn divisions<'a>(&self, text: &'a str) -> Vec<Division<'a>> {
        self.units.iter().map(|&(rank, span)| Division { rank, name: &text[span] }).collect()
    }
}

/// The compass word at `start`, such as 东侧 or 以南.
pub(in crate::survey) fn direction_at(surveyor: &Surveyor, text: &str, start: usize) -> Option<Span> {
    const POINTS: [char; 4] = ['东', '南', '西', '北'];
    let rest = text[start..].trim_start_matches(['的', '之', ' ', '村']);
    let points = rest.strip_prefix(['以', '正', '偏']).unwrap_or(rest);
    let after = points.strip_prefix(POINTS).map(|after| after.strip_prefix(POINTS).unwrap_or(after));
    let after = after.and_then(|after| {
        // Otherwise it starts a name, such as 东沟.
        let is_free = !after.starts_with(is_unspaced)
            || after.starts_with(['方', '向', '约', '的', '发', '分', '有', '一', '不', '近', '两'])
            || points.len() - after.len() > 3
            || points != rest;
        after.strip_prefix(['侧', '面', '部', '端', '边', '缘', '角', '头']).or(is_free.then_some(after))
    });
    let length =
        instance_at(surveyor, rest, Inner::Direction).or(after.map(|after| rest.len() - after.len()))?;
    Some(Span::new(0, length).shifted(text.len() - rest.len()))
}
