//! What a table's labels ask for.

use geo_core::fold;

use super::cells::is_blank;
use crate::survey::concepts::Family;
use crate::survey::{Amount, Surveyor};

/// A longer cell is no label.
const LONGEST: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Field<'a> {
    Name,
    Class,
    Code,
    Place,
    Longitude,
    Latitude,
    Position,
    Cause,
    /// Serial numbers, dates, people who signed.
    Clerical,
    Property {
        part: Option<&'a str>,
        /// Several in 长×宽×厚.
        attributes: Vec<&'a str>,
        /// All the labels above it, without the unit.
        whole: String,
        /// As it would follow a number.
        unit: String,
        /// Whether the ontology knows it.
        is_known: bool,
    },
}

/// A label without its unit, and that unit.
fn without_unit(label: &str) -> (&str, String) {
    let is_unit = |unit: &str| {
        Amount::parse(&format!("1{unit}"))
            .first()
            .is_some_and(|amount| amount.unit.is_some() || amount.min != Some(1.0))
    };
    if label.starts_with(|c: char| !c.is_ascii_digit())
        && is_unit(label)
        && !label.ends_with(['户', '人', '位', '处', '组', '层', '期', '度'])
    {
        return ("", label.to_owned());
    }
    for (at, _) in label.match_indices(['(', '（', '/', '／', '[']) {
        let unit: String =
            label[at..].chars().skip(1).filter(|c| !"()（）[]".contains(*c) && !c.is_whitespace()).collect();
        let unit = if unit.starts_with("10") { format!("×{unit}") } else { unit };
        // In 户/人 both are attributes.
        if is_unit(&unit) && (at > 3 || !label[at..].starts_with('/') || unit.is_ascii() || unit == "°") {
            return (label[..at].trim(), unit);
        }
    }
    (label, String::new())
}

/// `labels` stand one above the other.
pub(super) fn field<'a>(surveyor: &Surveyor, labels: &[&'a str]) -> Option<Field<'a>> {
    let split: Vec<_> = labels
        .iter()
        .filter(|label| label.len() <= LONGEST && !is_blank(label))
        .map(|label| without_unit(label.trim_end_matches(['：', ':'])))
        .collect();
    let unit =
        split.iter().rev().map(|(_, unit)| unit).find(|unit| !unit.is_empty()).cloned().unwrap_or_default();
    let is_sixtieth = |label: &str| split.len() > 1 && matches!(label, "度" | "分" | "秒");
    let own =
        split.iter().rev().map(|&(label, _)| label).find(|label| !label.is_empty() && !is_sixtieth(label))?;
    let (last, whole) = (fold(own), fold(&split.iter().map(|&(label, _)| label).collect::<String>()));
    let has = |words: &str| words.split(' ').any(|word| last.contains(word));
    let ends = |words: &str| words.split(' ').any(|word| last.ends_with(word));
    let is_of_unit = ends("乡镇 乡(镇) 镇(乡) 街道 街道) 县 区) 市) 村 村组 村名 行政区 行政区划")
        && last.chars().count() <= 7
        && !has("形成 流通");
    Some(match () {
        () if has("序号 日期 时间 单位 负责 填表 审核 调查人 监测人 责任人 电话 照片 图幅 高斯")
            || matches!(&*last, "x" | "y" | "序") =>
        {
            Field::Clerical
        }
        () if has("编号 编码 代码 点号") && !has("钻孔 样") => Field::Code,
        () if has("经纬 坐标") && !has("经度 纬度 东经 北纬") || has("经度 东经") && has("纬度 北纬") => {
            Field::Position
        }
        () if has("经度 东经") || last == "e" => Field::Longitude,
        () if has("纬度 北纬") || last == "n" => Field::Latitude,
        () if is_of_unit || ends("位置 地点 地址 所在地 乡镇名称") && !has("剪出 滑面 构造") => {
            Field::Place
        }
        () if ends("名称 点名 灾害点 隐患点 沟名") && !has("岩土 土名 地层 项目 工程 指标 参数 河流") => {
            Field::Name
        }
        () if matches!(&*last, "类型" | "灾种" | "类别") || ends("灾害类型 隐患类型 灾害种类 灾害类别") => {
            Field::Class
        }
        () if ends("诱因 诱发因素 成因 引发因素 触发因素") => Field::Cause,
        () => {
            let concepts = &surveyor.concepts;
            let part_of = |label: &'a str| {
                concepts
                    .under(label, "Part")
                    .filter(|(_, span)| !label[span.end..].starts_with('积'))
                    .map(|(_, span)| (label, span))
            };
            let part = split.iter().rev().find_map(|&(label, _)| part_of(label));
            let attribute = part
                .filter(|&(label, span)| label == own && span.end < own.len())
                .map_or(own, |(_, span)| &own[span.end..]);
            // Under 标高, 坡顶 is only the part.
            let is_part_alone = part.is_some_and(|(label, span)| label == own && span.len() == own.len());
            let attribute = if is_part_alone { split[0].0 } else { attribute };
            let is_known = part.is_some()
                || !unit.is_empty()
                || concepts.head(own, Family::Attribute, |_| true).is_some()
                || concepts.under(own, "Factor").is_some();
            // In 威胁人口（户/人） the bracket has the attributes.
            let bracketed = attribute
                .split(['(', '（', ')', '）'])
                .nth(1)
                .filter(|inside| inside.contains(['/', '／', '×']));
            let attributes =
                bracketed.unwrap_or(attribute).split(['×', '*', '/', '／']).map(str::trim).collect();
            Field::Property {
                part: part.map(|(label, span)| &label[span]),
                attributes,
                whole,
                unit,
                is_known,
            }
        }
    })
}
