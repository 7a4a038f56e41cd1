//! The grammar of measurements: ranges, bounds, multipliers, units and attitudes.

use std::fmt;

use geo_core::Span;
use serde::Serialize;

use super::cursor::Cursor;
use super::number::{self, Number};
use super::unit::Unit;

/// How a text hedges an amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Qualifier {
    /// 约, 近, 左右.
    Approx,
    /// 余 and 多, which keep both ends; 大于 and 以上, which have no upper one.
    More,
    /// 小于, 不足, 以下.
    Less,
}

/// A number or range with its unit. 万 and ×10ⁿ are multiplied out, and nothing else is converted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    /// The lower end, unless it is open.
    pub min: Option<f64>,
    /// The upper end, unless it is open.
    pub max: Option<f64>,
    /// `None` for a bare number.
    pub unit: Option<&'static Unit>,
    /// How it is hedged.
    pub qualifier: Option<Qualifier>,
}

/// Longer words first, where one ends in another.
const BEFORE: [(Qualifier, &str); 3] = [
    (Qualifier::More, "不小于 不少于 不低于 不下"),
    (
        Qualifier::Less,
        "不超过 未超过 不大于 不高于 不足 不到 不过 不及 不满 小于 低于 少于 将不足 至多 < ＜ ≤",
    ),
    (Qualifier::More, "大于 超过 超出 高于 多于 逾 至少 超 > ＞ ≥"),
];
const ROUGHLY: &str = "大约 约 将近 接近 近 大致 大概 ≈";
const AFTER: [(Qualifier, &str); 3] = [
    (Qualifier::Approx, "左右 上下 许"),
    (Qualifier::More, "以上 开外"),
    (Qualifier::Less, "以下 以内 之内"),
];
/// These may stand between a qualifier and its number.
const COPULAS: [char; 12] = ['为', '有', '达', '是', '在', '了', '合', '计', '于', '：', ':', ' '];
const RANGES: [&str; 9] = ["~", "--", "-", "至", "到", "增至", "、至", "一", "﹣"];

impl Amount {
    /// The amounts that `text` is, such as `约300～350万m³`. An attitude, or a block's sides, gives
    /// several. It is empty if the text is anything more.
    pub fn parse(text: &str) -> Vec<Self> {
        let mut found = measurements(text);
        let Some((span, amounts)) = found.next() else { return Vec::new() };
        let (amounts, hedge) = qualified(amounts, text, span);
        let whole = hedge
            .into_iter()
            .fold(span, |all, one| Span::new(all.start.min(one.start), all.end.max(one.end)));
        let is_all = [&text[..whole.start], &text[whole.end..]].iter().all(|rest| rest.trim().is_empty());
        if is_all { amounts } else { Vec::new() }
    }

    /// The same in its unit's base, such as metres for centimetres.
    #[must_use]
    pub fn in_base_unit(self) -> Self {
        let Some(unit) = self.unit.filter(|unit| unit.size != 1.0) else { return self };
        let convert = |end: f64| format!("{:.11e}", end * unit.size).parse().unwrap_or(end * unit.size);
        Self { min: self.min.map(convert), max: self.max.map(convert), unit: Unit::named(unit.base), ..self }
    }

    /// In plain form, such as `约15~20 m`. A count is of `measure_word`.
    pub(in crate::survey) fn wording(&self, measure_word: &str) -> String {
        let (before, after) = match self.qualifier {
            Some(Qualifier::Approx) => ("约", ""),
            Some(Qualifier::More) if self.max.is_some() => ("", "余"),
            _ => ("", ""),
        };
        let unit = match self.unit.map_or("", |unit| unit.name) {
            "count" if measure_word.chars().count() == 1 => measure_word,
            "count" => "",
            "deg" => "°",
            "degC" => "℃",
            "permille" => "‰",
            "yuan" => "元",
            "mu" => "亩",
            name => name,
        };
        format!("{before}{self}{after}{}", unit.replace('2', "²").replace('3', "³"))
    }

    /// Whether it counts people or things.
    pub fn is_count(&self) -> bool {
        self.unit.is_some_and(Unit::is_count)
    }

    /// The number, if it is no range or bound.
    pub fn single(&self) -> Option<f64> {
        self.min.filter(|_| self.min == self.max)
    }
}

/// Without the unit: `15~20`, `>25`.
impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) if min != max => write!(out, "{min}~{max}"),
            (Some(only), Some(_)) => write!(out, "{only}"),
            (Some(min), None) => write!(out, ">{min}"),
            (None, max) => write!(out, "<{}", max.unwrap_or_default()),
        }
    }
}

/// One end of a range.
#[derive(Clone, Copy)]
struct End {
    number: Number,
    /// As in 二三十.
    upper: Option<Number>,
    power: Option<i32>,
    unit: Option<&'static Unit>,
    qualifier: Option<Qualifier>,
}

fn end(rest: &mut Cursor) -> Option<End> {
    let bare_power = rest.attempt(|rest| rest.eat("10").then(|| number::exponent(rest, false))?);
    let (number, upper) = match bare_power {
        Some(_) => (Number::whole(1.0), None),
        None => rest
            .attempt(number::arabic)
            .map(|number| (number, None))
            .or_else(|| rest.attempt(number::chinese))?,
    };
    let more = |rest: &mut Cursor| rest.eat_any(&["余", "多", "几"]);
    let mut is_more = more(rest);
    let mut end =
        End { number, upper, power: bare_power.or_else(|| number::power(rest)), unit: None, qualifier: None };
    // 一万二千, 两万五.
    if end.power == Some(4)
        && let Some((lower, None)) =
            rest.attempt(|rest| number::chinese(rest).filter(|(lower, _)| lower.value() >= 1.0))
    {
        let lower = if lower.value() < 10.0 { 1e3 * lower.value() } else { lower.value() };
        (end.number, end.power) = (Number::whole(number.times_ten_to(4) + lower), None);
    }
    is_more |= more(rest);
    let is_rough = rest.eat("来");
    end.unit = Unit::read(rest);
    if end.unit.is_none() && end.power.is_none() && rest.eat("千") {
        (end.power, end.unit) = (Some(3), Unit::read(rest));
    }
    // 1公里200米
    let metres = |rest: &mut Cursor| {
        number::arabic(rest).filter(|_| Unit::read(rest).is_some_and(|unit| unit.name == "m"))
    };
    if let Some(metres) = end.unit.filter(|unit| unit.name == "km").and_then(|_| rest.attempt(metres)) {
        (end.number, end.unit) =
            (Number::whole(end.number.times_ten_to(3) + metres.value()), Unit::named("m"));
    }
    is_more |= end.unit.is_some_and(|unit| !unit.is_count()) && rest.eat_any(&["有余", "余", "多"]);
    Some(End {
        qualifier: is_more.then_some(Qualifier::More).or(is_rough.then_some(Qualifier::Approx)),
        ..end
    })
}

fn range(rest: &mut Cursor) -> Option<Amount> {
    let first = end(rest)?;
    let second = rest.attempt(|rest| {
        let is_in_digits = |rest: &Cursor| rest.spaced().peek().is_some_and(|c| c.is_ascii_digit());
        let dash =
            RANGES.iter().find(|dash| rest.eat(dash)).filter(|&&dash| dash != "一" || is_in_digits(rest));
        let fits =
            |second: &End| first.unit.is_none_or(|unit| second.unit.is_some_and(|own| own.base == unit.base));
        dash.and_then(|_| end(rest)).filter(fits)
    });
    let last = second.unwrap_or(first);
    let high = last.upper.unwrap_or(last.number).times_ten_to(last.power.unwrap_or(0));
    // In 300～350万 the multiplier is shared, and in 8000～1.2万 it is not.
    let shared = last.power.filter(|&power| first.unit.is_none() && first.number.times_ten_to(power) <= high);
    let low = first.number.times_ten_to(first.power.or(shared).unwrap_or(0));
    let low = match first.unit.zip(last.unit) {
        Some((from, to)) if from != to => (1e9 * low * from.size / to.size).round() / 1e9,
        _ => low,
    };
    // Bearings from 350° to 10° pass through north.
    let is_bearing = last.unit.is_some_and(|unit| unit.name == "deg") && low - high > 180.0;
    let (min, max) = if is_bearing { (low, high) } else { (low.min(high), low.max(high)) };
    Some(Amount { min: Some(min), max: Some(max), unit: last.unit, qualifier: last.qualifier })
}

/// What follows the bracket in (6.5～7.2)×10⁵m³.
fn bracketed_range(rest: &mut Cursor) -> Option<Amount> {
    let (inside, after) = rest.0[..rest.0.floor_char_boundary(96)].split_once([')', '）'])?;
    let joined = [inside, after].concat();
    let mut whole = Cursor(&joined);
    let amount = range(&mut whole).filter(|amount| amount.unit.is_some() && whole.0.len() < after.len())?;
    rest.0 = &rest.0[after.as_ptr().addr() - rest.0.as_ptr().addr() + after.len() - whole.0.len()..];
    Some(amount)
}

fn measurement(rest: &mut Cursor) -> Option<Vec<Amount>> {
    let degrees = Unit::named("deg");
    let mut amounts = vec![range(rest)?];
    let first = amounts[0].unit;
    let is_attitude =
        |rest: &mut Cursor| rest.eat_any(&["∠", "∟"]) || first == degrees && rest.eat_any(&["/", "<"]);
    if let Some(dip) = rest.attempt(|rest| is_attitude(rest).then(|| range(rest))?) {
        return Some([amounts[0], dip].map(|angle| Amount { unit: degrees, ..angle }).into());
    }
    while let Some(side) = rest.attempt(|rest| rest.eat_any(&["×", "x", "*"]).then(|| range(rest))?) {
        amounts.push(side);
    }
    let last = amounts.last()?.unit;
    amounts.iter_mut().for_each(|side| side.unit = side.unit.or(last));
    Some(amounts)
}

/// Whether a number may start with `c`.
fn is_numeral(c: char) -> bool {
    matches!(c, '0'..='9' | '０'..='９' | '一' | '二' | '两' | '三' | '四' | '五' | '六' | '七' | '八' | '九' | '十' | '百' | '千' | '半' | '零')
}

/// Every number in `text` with its unit, if it has one. The digits of `ZK3` and 第2 are no number.
pub(in crate::survey) fn measurements(text: &str) -> impl Iterator<Item = (Span, Vec<Amount>)> {
    let mut reached = 0;
    text.match_indices(is_numeral).filter_map(move |(start, _)| {
        let (before, is_in_words) = (&text[..start], text[start..].starts_with(char::is_alphabetic));
        let is_inside = |c: char| {
            c.is_ascii_alphanumeric()
                || is_numeral(c) && !c.is_alphabetic()
                || "第.．+".contains(c)
                || is_in_words && "数几".contains(c)
        };
        let is_bearing =
            before.ends_with(['N', 'E', 'S', 'W']) && text[start..].chars().take(4).any(|c| c == '°');
        let is_page = before.ends_with('\n')
            && number::after_page_number(&text[start..])
                .is_some_and(|next| next.starts_with(|c: char| c.is_ascii_digit()));
        if start < reached || is_page || before.ends_with(is_inside) && !is_bearing {
            return None;
        }
        let mut rest = Cursor(&text[start..]);
        let bracket = ["(", "（"].into_iter().find(|bracket| before.ends_with(bracket));
        let bracketed = bracket.and_then(|_| rest.attempt(bracketed_range));
        let start = start - bracket.filter(|_| bracketed.is_some()).map_or(0, str::len);
        let amounts = bracketed.map(|amount| vec![amount]).or_else(|| measurement(&mut rest))?;
        reached = text.len() - rest.0.len();
        // Neither half of 1:1.5 is a number, nor is the 30 of N30°W a bearing.
        let is_ratio = rest.eat_any(&[":", "∶"]) && amounts[0].unit.is_none() && end(&mut rest).is_some();
        reached = if is_ratio { text.len() - rest.0.len() } else { reached };
        let is_quadrant = is_bearing && text[reached..].starts_with(['E', 'W']);
        (!is_ratio && !is_quadrant).then_some((Span::new(start, reached), amounts))
    })
}

/// `amounts`, as the words around their `span` hedge them, with the spans of those words.
pub(in crate::survey) fn qualified(
    mut amounts: Vec<Amount>,
    text: &str,
    span: Span,
) -> (Vec<Amount>, Vec<Span>) {
    let (before, after) = (text[..span.start].trim_end(), text[span.end..].trim_start_matches(' '));
    let ending = |before: &str, words: &str| {
        let word = words.split(' ').find(|word| before.ends_with(word))?;
        Some(Span::new(before.len() - word.len(), before.len()))
    };
    let lead = before.trim_end_matches(COPULAS);
    let bound = BEFORE.iter().find_map(|&(qualifier, words)| {
        Some((qualifier, ending(before, words).or_else(|| ending(lead, words))?))
    });
    // 附近 and 最近 are no hedge.
    let rough = ending(lead, ROUGHLY).filter(|_| ending(lead, "附近 最近 邻近 临近 靠近").is_none());
    let trailing = AFTER.iter().find_map(|&(qualifier, words)| {
        let (start, word) =
            (text.len() - after.len(), words.split(' ').find(|word| after.starts_with(word))?);
        Some((qualifier, Span::new(start, start + word.len())))
    });
    let hedges: Vec<_> =
        [bound, trailing, rough.map(|span| (Qualifier::Approx, span))].into_iter().flatten().collect();
    if let Some(&(qualifier, _)) = hedges.first() {
        for amount in &mut amounts {
            match qualifier {
                Qualifier::More => amount.max = None,
                Qualifier::Less => amount.min = None,
                Qualifier::Approx if amount.qualifier.is_some() => continue,
                Qualifier::Approx => {}
            }
            amount.qualifier = Some(qualifier);
        }
    }
    (amounts, hedges.into_iter().map(|(_, span)| span).collect())
}
