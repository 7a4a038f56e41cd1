//! The words such as 县 and "county" that follow a short name, and which units each can mean.

use super::index::{Form, Unit};
use super::{Level, townships};

#[derive(Clone, Copy)]
pub(super) enum Suffix {
    Province,
    Municipality,
    City,
    Prefecture,
    County,
    Banner,
    District,
    Township,
    /// 地区, which follows a place of any level, or a landform.
    Area,
}

/// How well a suffix suits a unit, the worse first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Loose,
    /// The unit may once have had it, as 康定市 was 康定县.
    Changed,
    Own,
}

const CHINESE: [(&str, Suffix); 14] = [
    ("省", Suffix::Province),
    ("自治区", Suffix::Province),
    ("特别行政区", Suffix::Province),
    ("市", Suffix::City),
    ("州", Suffix::Prefecture),
    ("自治州", Suffix::Prefecture),
    ("盟", Suffix::Prefecture),
    ("县", Suffix::County),
    ("自治县", Suffix::County),
    ("旗", Suffix::Banner),
    ("自治旗", Suffix::Banner),
    ("区", Suffix::District),
    ("地区", Suffix::Area),
    ("专区", Suffix::Area),
];

impl Suffix {
    /// The suffix that `text` starts with, and its length in bytes.
    pub fn chinese(text: &str) -> Option<(usize, Self)> {
        let townships = townships::SUFFIXES.iter().map(|&word| (word, Self::Township));
        let (word, suffix) =
            CHINESE.iter().copied().chain(townships).find(|(word, _)| text.starts_with(word))?;
        (!text.starts_with("区域")).then_some((word.len(), suffix))
    }

    pub fn english(word: &str) -> Option<Self> {
        Some(match word {
            "province" | "sar" => Self::Province,
            "municipality" => Self::Municipality,
            "city" => Self::City,
            "prefecture" | "league" => Self::Prefecture,
            "county" => Self::County,
            "banner" => Self::Banner,
            "district" => Self::District,
            "region" | "area" => Self::Area,
            _ => return None,
        })
    }

    /// How it suits `unit`, after a name of that `form`.
    pub fn fit(self, unit: &Unit, form: Form) -> Option<Fit> {
        let ends = |ending: char| unit.name.ends_with(ending);
        let (is_own, was_own) = match (self, unit.level) {
            _ if !matches!(form, Form::Short | Form::Doubtful) => return None,
            (Self::Area, _) => return (form == Form::Short).then_some(Fit::Loose),
            (Self::Province, Level::Province) | (Self::Township, Level::Township) => (true, true),
            (Self::Municipality | Self::City, Level::Province) => (ends('市'), false),
            (Self::Municipality | Self::City, Level::City) => (ends('市'), true),
            (Self::City, Level::County) => (ends('市'), ends('区')),
            (Self::Prefecture, Level::City) => (!ends('市'), true),
            (Self::County, Level::County) => (ends('县') || unit.short.ends_with('县'), true),
            (Self::Banner, Level::County) => (ends('旗'), false),
            (Self::District, Level::County) => (ends('区'), true),
            _ => return None,
        };
        // 太湖区 is the lake's district, and 西山县 never was 西山区; but 巢湖县 is 巢湖市.
        let is_safe = form == Form::Short || ends('市') && !matches!(self, Self::District);
        if is_own { Some(Fit::Own) } else { (was_own && is_safe).then_some(Fit::Changed) }
    }
}
