//! The units of survey reports, and the ways that they are written.

use std::cmp::Reverse;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::cursor::Cursor;

/// A unit of measurement.
#[derive(Debug, PartialEq)]
pub struct Unit {
    /// Such as `km2`.
    pub name: &'static str,
    /// The unit in which such amounts are compared, such as `m2`.
    pub base: &'static str,
    /// How many of those it is.
    pub size: f64,
    spellings: &'static str,
}

const fn unit(name: &'static str, size: f64, base: &'static str, spellings: &'static str) -> Unit {
    Unit { name, base, size, spellings }
}

/// Spellings are in lower case, and `2` and `3` stand for their superscripts too.
static UNITS: [Unit; 43] = [
    unit("m", 1.0, "m", "m 米 延米 公尺"),
    unit("cm", 1e-2, "m", "cm 厘米 公分 ㎝"),
    unit("mm", 1e-3, "m", "mm 毫米 ㎜"),
    unit("km", 1e3, "m", "km 千米 公里 ㎞"),
    unit("m2", 1.0, "m2", "m2 m^2 ㎡ 平方米 平米 平方"),
    unit("km2", 1e6, "m2", "km2 km^2 ㎢ ㎞2 平方千米 平方公里"),
    unit("hm2", 1e4, "m2", "hm2 ha 公顷"),
    unit("mu", 2e3 / 3.0, "m2", "亩"),
    unit("m3", 1.0, "m3", "m3 m^3 ㎥ 立方米 立方 立米 方"),
    unit("km3", 1e9, "m3", "km3 立方千米 立方公里"),
    unit("deg", 1.0, "deg", "° 度"),
    unit("degC", 1.0, "degC", "℃ °c 摄氏度"),
    unit("%", 1.0, "%", "%"),
    unit("permille", 0.1, "%", "‰"),
    unit("kPa", 1.0, "kPa", "kpa 千帕 kn/m2"),
    unit("MPa", 1e3, "kPa", "mpa 兆帕"),
    unit("1/MPa", 1.0, "1/MPa", "mpa-1 mpa⁻¹ /mpa"),
    unit("kN", 1.0, "kN", "kn 千牛"),
    unit("kN/m", 1.0, "kN/m", "kn/m"),
    unit("kJ", 1.0, "kJ", "kj 千焦"),
    unit("kN/m3", 1.0, "kN/m3", "kn/m3"),
    unit("g/cm3", 1.0, "g/cm3", "g/cm3 克/立方厘米"),
    unit("t/m3", 1.0, "g/cm3", "t/m3 吨/立方米"),
    unit("kg/m3", 1e-3, "g/cm3", "kg/m3"),
    unit("t", 1.0, "t", "t 吨"),
    unit("g", 1.0, "g", "g"),
    unit("m/s", 1.0, "m/s", "m/s 米/秒 米每秒"),
    unit("cm/s", 1e-2, "m/s", "cm/s 厘米/秒"),
    unit("m/d", 1.0 / 86_400.0, "m/s", "m/d 米/天 米/日"),
    unit("mm/h", 1e-3 / 3600.0, "m/s", "mm/h 毫米/小时 毫米/时"),
    unit("mm/d", 1e-3 / 86_400.0, "m/s", "mm/d mm/天 毫米/天 毫米/日"),
    unit("cm/d", 1e-2 / 86_400.0, "m/s", "cm/d cm/天 厘米/天"),
    unit("mm/month", 1e-3 / 2_629_800.0, "m/s", "mm/月 毫米/月"),
    unit("mm/a", 1e-3 / 31_557_600.0, "m/s", "mm/a mm/y mm/yr mm/年 毫米/年"),
    unit("cm/a", 1e-2 / 31_557_600.0, "m/s", "cm/a cm/年 厘米/年"),
    unit("m3/s", 1.0, "m3/s", "m3/s 立方米/秒 立方米每秒"),
    unit("m3/d", 1.0 / 86_400.0, "m3/s", "m3/d 立方米/天"),
    unit("L/s", 1e-3, "m3/s", "l/s 升/秒"),
    unit("yuan", 1.0, "yuan", "元"),
    unit("a", 8766.0, "h", "a 年"),
    unit("d", 24.0, "h", "d 天"),
    unit("h", 1.0, "h", "h 小时 个小时"),
    unit("min", 1.0 / 60.0, "h", "min 分钟"),
];

/// Its spellings are the measure words.
static COUNT: Unit = unit(
    "count",
    1.0,
    "count",
    "户 人 名 位 口 间 孔 栋 幢 座 所 家 条 道 处 个 级 组 层 块 根 排 次 起 期 眼 台 辆 株 棵 头 只 段 套 基 件 阶 宗 束 顶 张 艘 股 节 片 具 死 伤",
);

/// By their first character, the longest first.
static SPELLINGS: LazyLock<HashMap<char, Vec<(String, &Unit)>>> = LazyLock::new(|| {
    let mut spellings = HashMap::<_, Vec<_>>::default();
    for unit in UNITS.iter().chain([&COUNT]) {
        for flat in unit.spellings.split(' ') {
            let forms = [flat.to_owned(), flat.replace('2', "²").replace('3', "³")];
            spellings
                .entry(flat.chars().next().unwrap_or_default())
                .or_default()
                .extend(forms.map(|form| (form, unit)));
        }
    }
    spellings.values_mut().for_each(|forms| forms.sort_by_key(|(form, _)| Reverse(form.len())));
    spellings
});

impl Unit {
    /// The unit with this [name](Unit::name).
    pub fn named(name: &str) -> Option<&'static Self> {
        UNITS.iter().chain([&COUNT]).find(|unit| unit.name == name)
    }

    /// Whether it is a measure word, such as 户.
    pub fn is_count(&self) -> bool {
        self.name == COUNT.name
    }

    pub(super) fn read(rest: &mut Cursor) -> Option<&'static Self> {
        SPELLINGS.get(&rest.spaced().peek()?)?.iter().find_map(|(form, unit)| {
            rest.attempt(|rest| {
                // The `m` of `mol` and the 方 of 方向 are no units.
                let runs_on = |rest: &Cursor| match rest.peek() {
                    Some('x') => false,
                    Some(next) if form.ends_with(|c: char| c.is_ascii_alphabetic()) => {
                        next.is_ascii_alphabetic()
                    }
                    next => {
                        form == "方" && matches!(next, Some('向' | '位' | '案' | '法')) || next == Some('亡')
                    }
                };
                (rest.eat(form) && !runs_on(rest)).then_some(*unit)
            })
        })
    }
}
