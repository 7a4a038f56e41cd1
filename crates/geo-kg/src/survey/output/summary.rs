//! A hazard as one row.

use indexmap::IndexSet;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::export::{Cell, text};
use crate::survey::{Amount, Fact, Hazard, Qualifier, Rank, Value};

/// With no more than these before it, an attribute is of the hazard itself: 平均厚度, but not 回水长度.
const PLAIN: &str = "平均最大小总合计整一般纵横斜轴向东西南北顺沿河坡沟路线全主估算现滑崩塌垮动落体积方土石规模均自然地形面相对前后缘可见";

/// A hazard's cells, in the order of [`SiteSummary::COLUMNS`]. A cell holds a number where all
/// reports give the same one, and else each range, bound or differing value as text.
#[derive(Clone, Debug)]
pub struct SiteSummary<'a>(pub(super) Vec<Cell<'a>>);

/// A column of numbers: its English name, its properties, and for a count its measure words.
#[derive(Debug)]
pub(in crate::survey) struct Measured(&'static str, pub &'static [&'static str], &'static str);

static MEASURED: [Measured; 12] = [
    Measured("length_m", &["length"], ""),
    Measured("width_m", &["width"], ""),
    Measured("thickness_m", &["thickness"], ""),
    Measured("height_m", &["height", "slopeHeightValue"], ""),
    Measured("area_m2", &["area"], ""),
    Measured("volume_m3", &["volume"], ""),
    Measured("catchment_m2", &["catchmentArea"], ""),
    Measured("slope_deg", &["slopeGradientValue"], ""),
    Measured("movement_deg", &["slidingDirection"], ""),
    Measured("households_at_risk", &["threatened"], "户"),
    Measured("people_at_risk", &["threatened"], "人名口位"),
    Measured("deaths", &["killed"], "人名口位"),
];

impl Measured {
    /// By its heading in either language.
    pub fn named(name: &str) -> Option<&'static Self> {
        let [english, _] = SiteSummary::COLUMNS.into_iter().find(|names| names.contains(&name))?;
        MEASURED.iter().find(|column| column.0 == english)
    }

    pub fn takes(&self, fact: &Fact) -> bool {
        fact.concept.is_some_and(|concept| self.1.contains(&concept.local_name()))
            && (self.2.is_empty() || fact.attribute.is_some_and(|own| self.2.contains(own)))
    }
}

fn listed<'a, T: AsRef<str>>(values: impl Iterator<Item = T>) -> Cell<'a> {
    let values: IndexSet<String> = values.map(|value| value.as_ref().to_owned()).collect();
    text(Some(Vec::from_iter(values).join("; ")))
}

/// As an object with the English names of its columns.
impl Serialize for SiteSummary<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = |cell: &Cell| match *cell {
            Cell::Missing => json!(null),
            Cell::Whole(number) => json!(number),
            Cell::Number(number) => json!(number),
            ref other => json!(other.to_string()),
        };
        serializer.collect_map(Self::COLUMNS.iter().map(|[key, _]| key).zip(self.0.iter().map(value)))
    }
}

impl Fact<'_> {
    /// Whether it is the hazard's own value of its property.
    pub fn is_main(&self) -> bool {
        let is_plain = |attribute: &str| {
            let own = self.concept.map_or("", |concept| &concept.names.zh);
            attribute
                .chars()
                .rev()
                .skip(1)
                .all(|c| PLAIN.contains(c) || own.contains(c) || "长宽厚高".contains(c))
        };
        let is_dimension = self.concept.is_some_and(|concept| {
            ["length", "width", "thickness", "height", "area", "volume"].contains(&concept.local_name())
        });
        self.is_of_whole() && (!is_dimension || self.attribute.is_none_or(is_plain))
    }
}

impl<'a> SiteSummary<'a> {
    /// In English, and in Chinese.
    pub const COLUMNS: [[&'static str; 2]; 33] = [
        ["site", "序号"],
        ["name", "名称"],
        ["class", "类型"],
        ["code", "编号"],
        ["province", "省"],
        ["city", "市"],
        ["county", "县"],
        ["township", "乡镇"],
        ["village", "村"],
        ["direction", "方位"],
        ["longitude", "经度"],
        ["latitude", "纬度"],
        ["length_m", "长"],
        ["width_m", "宽"],
        ["thickness_m", "厚"],
        ["height_m", "高"],
        ["area_m2", "面积"],
        ["volume_m3", "体积"],
        ["catchment_m2", "流域面积"],
        ["slope_deg", "坡度"],
        ["movement_deg", "运动方向"],
        ["plan_shape", "平面形态"],
        ["size_class", "规模"],
        ["material", "岩性"],
        ["bed_material", "滑床岩性"],
        ["stability", "稳定性"],
        ["causes", "诱因"],
        ["households_at_risk", "威胁户数"],
        ["people_at_risk", "威胁人数"],
        ["deaths", "死亡人数"],
        ["facts", "事实数"],
        ["file", "文件"],
        ["section", "章节"],
    ];

    /// The row of the site with this number.
    pub fn new(number: i64, site: &'a Hazard<'a>) -> Self {
        let own: Vec<_> = site.facts.iter().filter(|fact| fact.is_main()).collect();
        let of = |properties: &'static [&str]| {
            own.iter().filter(move |fact| {
                fact.concept.is_some_and(|concept| properties.contains(&concept.local_name()))
            })
        };
        let amounts = |column: &Measured| {
            let facts = own.iter().copied().filter(|fact| column.takes(fact));
            let amounts = facts.filter_map(|fact| {
                if let Value::Amount(amount) = fact.value {
                    Some((fact, amount.in_base_unit()))
                } else {
                    None
                }
            });
            let amounts: Vec<_> = amounts.collect();
            // 最大厚度 is not the thickness.
            let extreme = |fact: &Fact<'a>| {
                ["最大", "最小"].into_iter().find(|word| fact.attribute.is_some_and(|own| own.contains(word)))
            };
            let is_over = |amount: &Amount| amount.qualifier == Some(Qualifier::More) && amount.max.is_some();
            let first = amounts.first().and_then(|(_, amount)| amount.single());
            match first.filter(|_| {
                amounts.iter().all(|(fact, amount)| {
                    amount.single() == first && extreme(fact).is_none() && !is_over(amount)
                })
            }) {
                Some(number) => Cell::Number(number),
                None => listed(amounts.iter().map(|(fact, amount)| {
                    format!(
                        "{}{amount}{}",
                        extreme(fact).unwrap_or_default(),
                        if is_over(amount) { "余" } else { "" }
                    )
                })),
            }
        };
        let words = |properties| listed(of(properties).map(|fact| fact.wording_with_condition()));
        let in_bed = site
            .facts
            .iter()
            .filter(|fact| fact.part_concept.is_some_and(|part| part.is("SlidingBed")) && fact.is_material());
        let [longitude, latitude] =
            site.position().map_or([Cell::Missing, Cell::Missing], |position| position.map(Cell::Number));
        let mut cells = vec![
            Cell::Whole(number),
            text(Some(site.name.as_str())),
            text(Some(site.class.names.zh.as_str())),
            listed(site.codes()),
        ];
        cells.extend(
            [Rank::Province, Rank::City, Rank::County, Rank::Township, Rank::Village]
                .map(|rank| text(site.unit(rank))),
        );
        cells.extend([text(site.direction()), longitude, latitude]);
        let (dimensions, counts) = MEASURED.split_at(9);
        cells.extend(dimensions.iter().map(amounts));
        cells.extend([
            words(&["planShape"]),
            words(&["sizeClass"]),
            listed(own.iter().filter(|fact| fact.is_material()).map(|fact| fact.wording_with_condition())),
            listed(in_bed.map(Fact::wording)),
            words(&["stability"]),
            words(&["triggeredBy"]),
        ]);
        cells.extend(counts.iter().map(amounts));
        cells.extend([
            Cell::Whole(site.facts.len() as i64),
            listed(site.mentions.iter().map(|mention| mention.file())),
            listed(site.facts.iter().filter_map(|fact| fact.source.section())),
        ]);
        Self(cells)
    }

    /// The text of the column with this English name.
    pub fn get(&self, column: &str) -> Option<String> {
        Some(self.0[Self::COLUMNS.iter().position(|&[own, _]| own == column)?].to_string())
    }
}
