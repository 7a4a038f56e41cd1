//! The fields of a paper, and what people and databases call them.

use std::sync::LazyLock;

use foldhash::HashMap;
use geo_core::{fold, is_unspaced};

/// What a column or a tag holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the usual bibliographic fields")]
pub enum Field {
    Title,
    Abstract,
    Authors,
    Affiliations,
    Keywords,
    Year,
    Journal,
    Doi,
    Id,
    /// A whole text, instead of a title and an abstract.
    Text,
}

/// A field, and the rank of the name that it came under. The lowest rank that has a value wins.
pub(crate) type Slot = (Field, u8);

/// Each field's plain names, which JSON may use too, and then those of databases.
const NAMES: [(Field, &str, &str); Field::COUNT] = [
    (
        Field::Title,
        "title 题名 标题 篇名 题目",
        "articletitle documenttitle primarytitle papertitle 论文题目 论文标题 论文名称 文献标题 文献题名 文章标题 中文题名 中文标题 专利名称 translatedtitle",
    ),
    (
        Field::Abstract,
        "abstract 摘要",
        "summary abstracts abstractnote 中文摘要 文摘 内容摘要 论文摘要 快照 translatedabstract 英文摘要",
    ),
    (
        Field::Authors,
        "authorfullnames authors author 作者",
        "authornames firstauthors 著者 作者姓名 发明人 第一作者",
    ),
    (
        Field::Affiliations,
        "affiliations affiliation 单位 机构",
        "addresses authoraddress authoraffiliations organ institution institutions 作者单位 作者机构 学位授予单位 correspondenceaddress",
    ),
    (
        Field::Keywords,
        "keywords keyword 关键词",
        "authorkeywords 关键字 中文关键词 主题词 manualtags indexkeywords keywordsplus",
    ),
    (
        Field::Year,
        "year 年 年份",
        "publicationyear pubyear 发表年份 出版年 出版年份 年度 学位年度 pubtime publicationdate date trydate 发表时间 发表日期 出版日期 日期",
    ),
    (
        Field::Journal,
        "journal 期刊 刊名",
        "sourcetitle publicationtitle journaltitle journalname journalbook booktitle secondarytitle source 文献来源 期刊名称 期刊名 来源 出处",
    ),
    (Field::Doi, "doi", "doilink openurllink"),
    (Field::Id, "id 编号", ""),
    (Field::Text, "text 正文 文本 全文 fulltext", "content body sentence description 内容 句子 描述"),
];

static SLOTS: LazyLock<HashMap<&str, Slot>> = LazyLock::new(|| {
    let slots = |(field, plain, others): (Field, &'static str, &'static str)| {
        plain
            .split(' ')
            .chain(others.split_whitespace())
            .zip(0..)
            .map(move |(name, rank)| (name, (field, rank)))
    };
    NAMES.into_iter().flat_map(slots).collect()
});

impl Field {
    pub(crate) const COUNT: usize = Self::Text as usize + 1;

    /// The field that has this name in English or Chinese, whatever its case and spacing.
    pub fn named(name: &str) -> Option<Self> {
        slot_named(name).map(|(field, _)| field)
    }

    /// The field whose own name this is.
    pub(crate) fn own(name: &str) -> Option<Self> {
        SLOTS.get(name).map(|&(field, _)| field)
    }

    /// Its own name first.
    pub(crate) fn plain_names(self) -> impl Iterator<Item = &'static str> {
        NAMES[self as usize].1.split(' ')
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self, Self::Authors | Self::Affiliations | Self::Keywords)
    }

    pub(crate) fn has_text(self) -> bool {
        matches!(self, Self::Title | Self::Abstract | Self::Text)
    }
}

/// What is left of a heading without its case, spacing and marks.
pub(super) fn squeezed(name: &str) -> String {
    fold(name).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Of a name in both languages, such as `Title-题名`, either half will do.
pub(super) fn slot_named(name: &str) -> Option<Slot> {
    let name = squeezed(name);
    let (chinese, english): (String, String) = name.chars().partition(|&c| is_unspaced(c));
    [name, english, chinese].iter().find_map(|name| SLOTS.get(name.as_str()).copied())
}
