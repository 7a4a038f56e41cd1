//! Reads a Chinese name as a chain of units, the largest first, and whatever follows them.

use std::borrow::Cow;

use super::index::{Form, Index, Meaning, UnitId};
use super::reading::Reading;
use super::suffix::{Fit, Suffix};
use super::{Level, running_text};

/// After these, a short name is part of the name of something that may lie elsewhere.
const LANDFORMS: [&str; 27] = [
    "山",
    "河",
    "江",
    "湖",
    "海",
    "洋",
    "湾",
    "岭",
    "岛",
    "峡",
    "沟",
    "峰",
    "溪",
    "水",
    "泊",
    "高原",
    "平原",
    "盆地",
    "走廊",
    "半岛",
    "群岛",
    "流域",
    "沙漠",
    "沙地",
    "断裂",
    "三角洲",
    "上游",
];
const STREETS: [&str; 7] = ["路", "街", "东路", "西路", "南路", "北路", "中路"];
const PARTS: [&str; 15] = [
    "城区", "市区", "主城", "中心", "郊区", "区域", "境内", "一带", "县", "市", "绿洲", "草原", "垦区",
    "灌区", "矿区",
];
const DIRECTIONS: [char; 5] = ['东', '南', '西', '北', '中'];
const SETTLEMENTS: [char; 3] = ['镇', '乡', '村'];
const JOINERS: [char; 15] =
    ['和', '与', '及', '至', '、', '，', ',', '/', '-', '－', '—', '–', '~', '～', '一'];

/// How surely some characters name a unit, the least sure first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    Doubtful,
    Part,
    Bare,
    Suffixed(Fit),
    Generic,
    Full,
}

/// The longest name at some point of a text.
struct Link {
    len: usize,
    naming: Naming,
    units: Vec<UnitId>,
}

impl Link {
    /// Among the units under `parents`, or among all if there are none.
    fn at(index: &Index, text: &str, parents: &[UnitId]) -> Option<Self> {
        let mut best = Self { len: 0, naming: Naming::Doubtful, units: Vec::new() };
        for name in index.chinese_at(text) {
            let len = name.text.len();
            let rank = match name.meaning {
                None => (len, Naming::Full),
                Some(Meaning { unit, .. }) if !parents.is_empty() && !index.is_under(unit, parents) => {
                    continue;
                }
                Some(Meaning { unit, form }) => Suffix::chinese(&text[len..])
                    .and_then(|(more, suffix)| {
                        Some((len + more, Naming::Suffixed(suffix.fit(&index[unit], form)?)))
                    })
                    .unwrap_or((len, naming(form))),
            };
            // A township without its suffix must not hide a greater name, as 青海湖 would 青海.
            let is_township =
                name.meaning.is_some_and(|meaning| index[meaning.unit].level == Level::Township);
            if is_township && (rank.1 == Naming::Doubtful || rank.1 == Naming::Generic && parents.is_empty())
            {
                continue;
            }
            if rank > (best.len, best.naming) {
                (best.len, best.naming) = rank;
                best.units.clear();
            }
            if rank == (best.len, best.naming) {
                best.units.extend(name.meaning.map(|meaning| meaning.unit));
            }
        }
        (!best.units.is_empty()).then_some(best)
    }

    fn level(&self, index: &Index) -> Level {
        self.units.iter().map(|&id| index[id].level).min().unwrap_or(Level::Township)
    }

    /// Whether a chain may end with it, given what comes `after` it.
    fn can_end(&self, index: &Index, has_parent: bool, after: &str) -> bool {
        let is_outside =
            after.strip_prefix('以').is_some_and(|side| side.starts_with(['东', '南', '西', '北', '外']));
        match self.naming {
            _ if is_outside => false,
            Naming::Doubtful => false,
            Naming::Generic => has_parent,
            Naming::Part | Naming::Suffixed(_) | Naming::Full => true,
            Naming::Bare if after.is_empty() => true,
            Naming::Bare if starts_with_any(after, &STREETS) => false,
            Naming::Bare => match self.level(index) {
                Level::Province => true,
                Level::Country => !starts_with_any(after, &LANDFORMS) || index[self.units[0]].code == "CN",
                _ if starts_with_any(after, &LANDFORMS) => false,
                _ if has_parent || names_a_part(after) => true,
                Level::City => !after.starts_with(JOINERS) && !continues_a_name(after),
                _ => after.ends_with(SETTLEMENTS) && !continues_a_name(after),
            },
        }
    }
}

fn naming(form: Form) -> Naming {
    match form {
        Form::Full => Naming::Full,
        Form::Generic => Naming::Generic,
        Form::Short => Naming::Bare,
        Form::Doubtful => Naming::Doubtful,
        Form::Part => Naming::Part,
    }
}

fn starts_with_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.starts_with(word))
}

fn names_a_part(text: &str) -> bool {
    let side = text.strip_prefix(DIRECTIONS).map(|side| side.strip_prefix(DIRECTIONS).unwrap_or(side));
    side.is_some_and(|side| side.starts_with(['部', '缘', '郊']) || side == "地区")
        || starts_with_any(text, &PARTS)
}

/// Whether these characters are too few to be a name of their own, as in 海口镇 and 长春堡镇.
fn continues_a_name(text: &str) -> bool {
    text.chars().nth(1).is_none() || text.chars().take(2).any(|c| SETTLEMENTS.contains(&c) || c == '沟')
}

/// Units that each lie in the one before.
pub(super) struct Chain {
    pub len: usize,
    /// Each one's level, and where it ends.
    pub links: Vec<(Level, usize)>,
    /// Whether it is plainly a place even in running text.
    pub is_marked: bool,
    pub reading: Reading,
}

impl Chain {
    /// The longest that `text` starts with.
    pub fn at(index: &Index, text: &str) -> Option<Self> {
        let (mut chain, mut parents, mut len, mut links) = (None, Vec::new(), 0, Vec::new());
        // China is too large to vouch for a name that follows it.
        let mut has_parent = false;
        while let Some(link) = Link::at(index, &text[len..], &parents) {
            len += link.len;
            let level = link.level(index);
            links.push((level, len));
            if link.can_end(index, has_parent, &text[len..]) {
                // 以上城市 is not about 上城区.
                let is_chance =
                    link.naming == Naming::Suffixed(Fit::Changed) && text[..len].ends_with("城市");
                let is_marked = has_parent
                    || link.naming > Naming::Bare && !is_chance
                    || links.len() > 1 && level == Level::Province;
                let reading = Reading::new(index, link.units.clone(), link.naming == Naming::Part);
                chain = Some(Self { len, links: links.clone(), is_marked, reading });
            }
            has_parent = level > Level::Country;
            parents = link.units;
        }
        chain
    }
}

pub(super) fn read(index: &Index, name: &str) -> Option<Reading> {
    let name: Cow<'_, str> =
        if name.contains(char::is_whitespace) { name.split_whitespace().collect() } else { name.into() };
    let (outer, rest) = match Chain::at(index, &name) {
        Some(chain) if chain.len == name.len() => return Some(chain.reading),
        Some(chain) => (chain.reading.candidates, &name[chain.len..]),
        None => (Vec::new(), &*name),
    };
    if !outer.is_empty() && names_another_place(index, rest, &outer) {
        return None;
    }
    // No one member of a list or a range, as in 武都-文县, holds the whole.
    let mut is_list = false;
    let mut end = 0;
    let mut candidates = outer;
    // A unit may come after a landform, as in 柴达木盆地天峻县.
    for (span, mut later) in running_text::chains(index, rest) {
        is_list |= rest[end..span.start].contains(JOINERS) || rest[span.end..].starts_with(JOINERS);
        end = span.end;
        if !candidates.is_empty() && contradicts(index, &later, &candidates) {
            return None;
        }
        later.candidates.retain(|&id| candidates.is_empty() || index.is_under(id, &candidates));
        if !is_list && !later.candidates.is_empty() {
            candidates = later.candidates;
        }
    }
    Some(Reading { candidates, is_part: true })
}

/// Whether the `rest` of a name goes on to a unit outside `units`, as in 甘肃省汶川县 and 中国与不丹边境.
fn names_another_place(index: &Index, rest: &str, units: &[UnitId]) -> bool {
    let next = Chain::at(index, rest).filter(|chain| chain.is_marked || chain.len == rest.len());
    let joined =
        rest.match_indices(JOINERS).filter_map(|(at, joiner)| Chain::at(index, &rest[at + joiner.len()..]));
    next.into_iter().chain(joined).any(|chain| contradicts(index, &chain.reading, units))
}

/// Townships merge and share names too often to contradict anything.
fn contradicts(index: &Index, other: &Reading, units: &[UnitId]) -> bool {
    other.candidates.iter().any(|&id| index[id].level < Level::Township)
        && !index.any_within(&other.candidates, units)
        && !index.any_within(units, &other.candidates)
}
