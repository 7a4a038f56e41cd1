//! Site codes and coordinates.

use std::sync::LazyLock;

use geo_core::Span;
use regex::Regex;

use super::cursor::Cursor;
use super::number::arabic;
use crate::survey::regex;

/// China lies between these longitudes, and south of the first.
const EASTINGS: std::ops::RangeInclusive<f64> = 60.0..=180.0;

static CODE: LazyLock<Regex> = LazyLock::new(|| {
    let (code, lettered) = (r"[A-Za-z0-9][A-Za-z0-9\-－_#.]*[A-Za-z0-9]", r"[A-Z][A-Z\-]*[0-9][A-Z0-9\-]*");
    let ways = format!(
        r"(?:^|[^孔井槽样])(?:编号|编码|点号|代码)[为是：: ]*({code})|(?:滑坡|崩塌|泥石流沟?|斜坡|危岩体?|隐患点?) ?[（(]({lettered})[)）]"
    );
    regex(&ways)
});

/// The site codes in `text`.
pub(in crate::survey) fn codes(text: &str) -> impl Iterator<Item = Span> {
    CODE.captures_iter(text).filter_map(|found| Some(found.get(1).or(found.get(2))?.range().into()))
}

/// Degrees, and whether they are written as only a coordinate is: with minutes, or three decimals.
fn angle(rest: &mut Cursor) -> Option<(f64, bool)> {
    let start = rest.0;
    let degrees = arabic(rest)?.value();
    let is_fine =
        start[..start.len() - rest.0.len()].chars().rev().position(|c| matches!(c, '.' | '．')) >= Some(3);
    if !rest.eat_any(&["°", "度"]) {
        return Some((degrees, is_fine));
    }
    let mut sixtieths = |marks: &[&str]| {
        rest.attempt(|rest| arabic(rest).filter(|_| rest.eat_any(marks)).map(|part| part.value()))
    };
    let Some(minutes) = sixtieths(&["'", "分"]) else { return Some((degrees, is_fine)) };
    let seconds = sixtieths(&["\"", "''", "秒"]).unwrap_or(0.0);
    let whole = (1e6 * (degrees + minutes / 60.0 + seconds / 3600.0)).round() / 1e6;
    (minutes < 60.0 && seconds <= 60.0).then_some((whole, true))
}

/// The degrees of a cell that holds one coordinate.
pub(in crate::survey) fn coordinate(text: &str) -> Option<f64> {
    let start = text.find(char::is_numeric)?;
    let mut rest = Cursor(&text[start..]);
    // In 109,5 the comma may be a point.
    angle(&mut rest)
        .map(|(degrees, _)| degrees)
        .filter(|degrees| degrees.fract() > 0.0 || !text.contains(','))
}

/// Longitude and latitude, from a pair in either order.
pub(in crate::survey) fn position(first: f64, second: f64) -> Option<[f64; 2]> {
    let (east, north) = (first.max(second), first.min(second));
    (EASTINGS.contains(&east) && north > 0.0 && north < *EASTINGS.start()).then_some([east, north])
}

/// The pairs of coordinates in `text`.
pub(in crate::survey) fn positions(text: &str) -> impl Iterator<Item = (Span, [f64; 2])> {
    const BETWEEN: &str = "，,、；;：:=/ 　\tENen东经北纬度为和ＥＮ（）()";
    let mut reached = 0;
    text.match_indices(char::is_numeric).filter_map(move |(start, _)| {
        if start < reached {
            return None;
        }
        let mut rest = Cursor(&text[start..]);
        let first = angle(&mut rest);
        reached = text.len() - rest.0.len();
        let (first, is_fine) =
            first.filter(|&(_, is_fine)| is_fine || text[start..reached].contains(['°', '度']))?;
        let gap = rest.0;
        rest.0 = rest.0.trim_start_matches(|c| BETWEEN.contains(c));
        let is_named = gap[..gap.len() - rest.0.len()].contains(['经', '纬', 'N']);
        let (second, is_fine_too) = angle(&mut rest)?;
        let found = position(first, second).filter(|_| is_named || is_fine && is_fine_too)?;
        reached = text.len() - rest.0.len();
        Some((Span::new(start, reached), found))
    })
}
