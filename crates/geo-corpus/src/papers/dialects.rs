//! The tagged export formats, which differ mostly in their tags.

use geo_core::is_unspaced;

use super::Field::{self, Abstract, Affiliations, Authors, Doi, Journal, Keywords, Title, Year};
use super::field::{Slot, slot_named, squeezed};

pub(crate) struct Dialect {
    /// A line's tag and value, if it has a tag.
    pub split: fn(&str) -> Option<(&str, &str)>,
    /// The tags that start a record.
    pub openers: &'static [&'static str],
    /// Each field's tags, the best first. With none, the tags are the fields' usual names.
    tags: &'static [(Field, &'static str)],
    /// The lists that have an item on each line, tagged or not.
    pub itemised: &'static [Field],
}

impl Dialect {
    pub fn slot(&self, tag: &str) -> Option<Slot> {
        if self.tags.is_empty() {
            return slot_named(tag);
        }
        let rank = |tags: &str| tags.split(' ').position(|known| known == tag);
        self.tags.iter().find_map(|&(field, tags)| Some((field, rank(tags)? as u8)))
    }
}

/// Two capitals or a capital and a digit, and the rest.
fn short_tag(line: &str) -> Option<(&str, &str)> {
    matches!(line.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9', ..]).then(|| line.split_at(2))
}

fn spaced<'a>((tag, rest): (&'a str, &'a str)) -> Option<(&'a str, &'a str)> {
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then_some((tag, rest))
}

fn after_colon(rest: &str) -> Option<&str> {
    rest.trim_start().strip_prefix([':', '：'])
}

/// A wrapped line may start with any two letters, so only these are tags.
const REFWORKS_TAGS: &str = "RT SR ID A1 A2 A3 A4 A5 A6 T1 T2 T3 JF JO YR FD VO vo IS SP OP K1 AB NO ED PB PP U1 U2 U3 U4 U5 AD SN CN CL LA DS LK DO UL OT AV AN DB IP RD ST SL LL CR WT WV WP OL SF";

/// Abstracts have headings in the same brackets.
const VIP_TAGS: &str =
    "序号 题名 篇名 作者 机构 刊名 出处 关键词 文摘 摘要 分类号 基金 issn号 cn号 馆藏号 网址 doi 年份";

pub(super) static WEB_OF_SCIENCE: &Dialect = &DIALECTS[2];

pub(super) static DIALECTS: [Dialect; 8] = [
    // RIS
    Dialect {
        split: |line| {
            let (tag, rest) = short_tag(line.trim_ascii_start())?;
            let dashed = rest.trim_start_matches([' ', '\u{A0}']);
            // One space is how a wrapped line could start, too.
            let is_spaced = rest.len() - dashed.len() > 1
                || (rest != dashed && ["TY", "TI", "T1", "AB", "AU", "PY", "KW", "DO", "ER"].contains(&tag));
            Some((tag, dashed.strip_prefix(['-', '–', '—']).filter(|_| is_spaced)?))
        },
        openers: &["TY"],
        tags: &[
            (Title, "TI T1 CT BT ST"),
            (Abstract, "AB N2"),
            (Authors, "AU A1"),
            (Affiliations, "AD"),
            (Keywords, "KW"),
            (Year, "PY Y1 DA"),
            (Journal, "JF T2 JO JA J2"),
            (Doi, "DO DI"),
        ],
        itemised: &[Authors, Affiliations, Keywords],
    },
    // MEDLINE
    Dialect {
        split: |line| {
            let (tag, rest) = line.split_at_checked(4).filter(|_| short_tag(line).is_some())?;
            Some((tag.trim_end(), rest.strip_prefix('-')?))
        },
        openers: &["PMID"],
        tags: &[
            (Title, "TI BTI"),
            (Abstract, "AB OAB"),
            (Authors, "FAU AU CN"),
            (Affiliations, "AD"),
            (Keywords, "OT MH"),
            (Year, "DP"),
            (Journal, "JT TA"),
            (Doi, "LID AID"),
        ],
        itemised: &[],
    },
    // Web of Science
    Dialect {
        split: |line| spaced(short_tag(line)?),
        openers: &["PT"],
        tags: &[
            (Title, "TI Z1"),
            (Abstract, "AB Z4"),
            (Authors, "AF AU CA"),
            (Affiliations, "C1"),
            (Keywords, "DE ID"),
            (Year, "PY EA PD"),
            (Journal, "SO"),
            (Doi, "DI"),
        ],
        itemised: &[Authors, Affiliations],
    },
    // RefWorks
    Dialect {
        split: |line| {
            spaced(
                line.trim_start()
                    .split_at_checked(2)
                    .filter(|(tag, _)| REFWORKS_TAGS.split(' ').any(|known| known == *tag))?,
            )
        },
        openers: &["RT"],
        tags: &[
            (Title, "T1"),
            (Abstract, "AB"),
            (Authors, "A1"),
            (Affiliations, "AD"),
            (Keywords, "K1"),
            (Year, "YR FD"),
            (Journal, "JF JO T2"),
            (Doi, "DO"),
        ],
        itemised: &[],
    },
    // EndNote
    Dialect {
        split: |line| {
            spaced(
                line.trim_start()
                    .split_at_checked(2)
                    .filter(|(tag, _)| tag.starts_with('%') && *tag != "% ")?,
            )
        },
        openers: &["%0"],
        tags: &[
            (Title, "%T"),
            (Abstract, "%X"),
            (Authors, "%A"),
            (Affiliations, "%+"),
            (Keywords, "%K"),
            (Year, "%D %8"),
            (Journal, "%J %B"),
            (Doi, "%R"),
        ],
        itemised: &[Authors, Keywords],
    },
    // NoteExpress
    Dialect {
        split: |line| {
            let (tag, rest) = line.trim_start().strip_prefix('{')?.split_once('}')?;
            Some((tag, after_colon(rest)?))
        },
        openers: &["Reference Type"],
        tags: &[],
        itemised: &[],
    },
    // CNKI's custom text
    Dialect {
        split: |line| {
            let (tag, value) = line.trim_start().split_once([':', '：'])?;
            let (english, chinese) = tag.split_once('-').unwrap_or((tag, ""));
            let is_name = english.len() > 1
                && english.starts_with(char::is_uppercase)
                && english.chars().all(|c| c.is_ascii_alphabetic() || c == '/');
            let is_pair =
                chinese.chars().count() <= 10 && (chinese.starts_with(is_unspaced) || chinese == english);
            (is_name && (is_pair || ["DataType", "Link"].contains(&tag))).then_some((english, value))
        },
        openers: &["SrcDatabase", "DataType"],
        tags: &[],
        itemised: &[],
    },
    // VIP
    Dialect {
        split: |line| {
            line.trim_start()
                .strip_prefix('【')?
                .split_once('】')
                .filter(|(tag, _)| VIP_TAGS.split(' ').any(|known| known == squeezed(tag)))
        },
        openers: &["序  号", "序　号", "序 号"],
        tags: &[],
        itemised: &[],
    },
];
