//! What the words that mention a hazard say: its name, its class, and any place before them.

use geo_core::{Span, fold};

use crate::survey::nested::Address;
use crate::survey::{Concept, Rank, Surveyor};

const DEMONSTRATIVES: [&str; 6] = ["上述", "前述", "该", "此", "本", "这"];
/// These may follow a class word.
const TAILS: [&str; 9] = ["地质灾害", "灾害", "隐患", "险情", "点", "沟", "体", "区", "群"];
/// A name that is only these is a kind of hazard.
const KINDS: &str = "典型 重点 重要 重大 主要 其他 其它 一般 潜在 山体 黄土 土质 岩质 基岩 岩体 土体 堆积层 高位 高速 远程 碎屑流 斜坡 边坡 陡坎 山洪 岩石 崖体 疑似 顺层 切层 浅层 中层 深层 表层 浅表 降雨 地震 暴雨 区域 区内 境内 全县 单体 坡面 沟谷 公路 道路 工程 人工 高陡 不稳定 特大 规模 水库 库岸 两岸 两侧 路堤 路堑 新生 原 新 老 古 大 中 小 巨 型 性 式 类 级 处 个 一 次 起 段 场 条 面 各 某 与 和 及 、 滑坡 崩塌 泥石流";

#[derive(Clone, Debug)]
pub(super) struct Name<'a> {
    /// Without any units above it. Of an unnamed hazard, the class word.
    pub written: String,
    /// `None` unless it is a proper name.
    pub key: Option<String>,
    pub kind: Option<&'a Concept>,
    /// The administrative units that it starts with.
    pub address: Option<Span>,
    /// Whether it starts with such as 该.
    pub points_back: bool,
}

/// The form in which names are compared: X不稳定斜坡 is X边坡, and X泥石流沟 is X泥石流.
pub(in crate::survey) fn key_of(surveyor: &Surveyor, name: &str) -> String {
    let class =
        surveyor.concepts.under(name, "Hazard").filter(|(kind, _)| surveyor.concepts.class_of(kind) == *kind);
    class
        .map_or_else(|| fold(name), |(class, word)| fold(&name[..word.start]) + &class.names.zh)
        .replace('#', "号")
}

fn is_kind(stem: &str) -> bool {
    let mut rest = stem.trim();
    while let Some(shorter) = KINDS.split(' ').find_map(|word| rest.strip_prefix(word)) {
        rest = shorter;
    }
    rest.is_empty()
        || rest.ends_with(['型', '性', '式', '类', '的', '、', '与', '及', '起', '处', '条', '个', '一'])
}

/// No name holds these words, so it starts after them.
fn without_lead(words: &str) -> &str {
    let ends = ["的", "在", "位于", "基于", "地区", "算法", "效益"]
        .iter()
        .filter_map(|lead| Some(words.rfind(lead)? + lead.len()));
    let rest = &words[ends.max().unwrap_or(0)..];
    rest.strip_prefix(['自', '从', '与', '距', '即'])
        .filter(|name| name.chars().count() > 3 && !name.starts_with(['然', '来', '强', '由']))
        .unwrap_or(rest)
}

impl<'a> Name<'a> {
    pub fn read(surveyor: &'a Surveyor, text: &str, span: Span) -> Self {
        let span = Span::new(span.end - without_lead(&text[span]).len(), span.end);
        let whole = &text[span];
        let demonstrative = DEMONSTRATIVES.iter().find(|word| whole.starts_with(**word));
        let Some((kind, word)) = surveyor.concepts.under(whole, "Hazard") else {
            return Self {
                written: whole.to_owned(),
                key: None,
                kind: None,
                address: None,
                points_back: demonstrative.is_some(),
            };
        };
        let stem = &whole[demonstrative.map_or(0, |word| word.len()).min(word.start)..word.start];
        let mut units = Address::read(surveyor, stem).units;
        // 东台 is a terrace more often than the city, and 望乡台 is in no township.
        units.pop_if(|(rank, last)| {
            last.start == 0
                && (!stem[*last].ends_with(['省', '市', '州', '县', '区', '旗', '镇', '乡', '道', '村'])
                    || *rank >= Rank::Township && stem[*last].chars().count() == 2)
        });
        // To be named after a village is not to lie in it.
        let address = units
            .last()
            .filter(|(rank, last)| {
                demonstrative.is_none()
                    && (*rank < Rank::Village
                        || last.start > 0
                        || !is_kind(&stem[last.end..]) && stem[last.end..].chars().count() > 2)
            })
            .map(|(_, last)| Span::new(0, last.end).shifted(span.start));
        // A county is no hazard's name, but a village can be.
        let is_regional =
            units.last().is_some_and(|&(rank, last)| rank <= Rank::County && is_kind(&stem[last.end..]));
        if is_kind(stem) || is_regional {
            let class_word = whole[word].trim_start_matches("山体");
            let class = &surveyor.concepts.class_of(kind).names.zh;
            let written = if whole.ends_with(class) { class } else { class_word }.to_owned();
            return Self {
                written,
                key: None,
                kind: Some(kind),
                address: None,
                points_back: demonstrative.is_some(),
            };
        }
        let is_bare = |units: &[(Rank, Span)]| {
            let rest = &stem[units.last().map_or(0, |(_, last)| last.end)..];
            let is_numbered = rest.chars().next().is_some_and(|c| c.is_numeric() || c.is_ascii_alphabetic())
                || rest.contains('号');
            is_kind(rest)
                || is_numbered
                || rest.chars().count() == 1
                || rest.chars().count() == 2 && rest.starts_with(['东', '南', '西', '北', '后', '前', '口'])
        };
        while units.last().is_some_and(|&(rank, _)| rank == Rank::Hamlet) && is_bare(&units) {
            units.pop();
        }
        if is_bare(&units) {
            units.pop();
        }
        let start = match demonstrative {
            // It may start a name, such as 本溪.
            Some(&"本") => 0,
            Some(word) => word.len(),
            None => units.last().map_or(0, |(_, last)| last.end),
        };
        let written: String = whole[start..word.end + usize::from(whole[word.end..].starts_with('群')) * 3]
            .split_whitespace()
            .collect();
        Self { key: Some(key_of(surveyor, &written)), written, kind: Some(kind), address, points_back: false }
    }

    /// The hazard that a heading, caption or cell starts with, and what is left of that.
    pub fn leading(surveyor: &'a Surveyor, text: &'a str, span: Span) -> Option<(Self, Span, &'a str)> {
        let words = surveyor
            .concepts
            .named(&text[span], crate::survey::concepts::Family::Thing)
            .filter(|(kind, _)| kind.is("Hazard"));
        let mut ends: Vec<_> = words.map(|(_, word)| word.end).collect();
        ends.sort_unstable();
        // 滑坡湾滑坡 and 西坡危岩崩塌 are one name each.
        let end = ends.into_iter().reduce(|first, next| {
            if next <= first + 9 && !text[span][first..next].contains(['、', '与', '和', '及']) {
                next
            } else {
                first
            }
        })?;
        let own = Span::new(span.start, span.start + end);
        let mut rest = &text[own.end..span.end];
        while let Some(shorter) = TAILS.iter().find_map(|tail| rest.strip_prefix(tail)) {
            rest = shorter;
        }
        Some((Self::read(surveyor, text, own), own, rest)).filter(|(name, ..)| name.key.is_some())
    }
}
