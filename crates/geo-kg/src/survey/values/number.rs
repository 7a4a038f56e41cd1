//! Numbers in digits and in Chinese numerals, and the powers of ten that follow them.

use super::cursor::Cursor;

/// Digits and a power of ten, so that 57.6万 is exactly 576000.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number {
    digits: f64,
    exponent: i32,
}

/// A longer run of digits is a code.
const MOST_DIGITS: usize = 15;

impl Number {
    pub fn whole(digits: f64) -> Self {
        Self { digits, exponent: 0 }
    }

    pub fn times_ten_to(self, power: i32) -> f64 {
        match self.exponent + power {
            exponent @ 0.. => self.digits * 10f64.powi(exponent),
            exponent => self.digits / 10f64.powi(-exponent),
        }
    }

    pub fn value(self) -> f64 {
        self.times_ten_to(0)
    }
}

fn digits(rest: &mut Cursor, number: &mut f64) -> usize {
    let mut count = 0;
    while let Some(digit) = rest.take(|c| c.to_digit(10)) {
        (*number, count) = (10.0 * *number + f64::from(digit), count + 1);
    }
    count
}

fn next_line(text: &str) -> Option<&str> {
    text.strip_prefix('\r').unwrap_or(text).strip_prefix('\n')
}

/// What follows `line`, if that is nothing but a page's number.
pub(super) fn after_page_number(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    next_line(rest).filter(|_| (1..=3).contains(&(line.len() - rest.len())))
}

/// Such as `1,250.5`.
pub(super) fn arabic(rest: &mut Cursor) -> Option<Number> {
    let mut number = 0.0;
    let mut count = Some(digits(rest, &mut number)).filter(|&count| count > 0)?;
    // A line may be wrapped anywhere, but a heading's number is followed by a point or a space.
    let wrapped = next_line(rest.0).map(|next| after_page_number(next).unwrap_or(next));
    if let Some(next) = wrapped.filter(|next| {
        !next.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['.', ' ', '、', '\t', '）', ')'])
    }) {
        let mut next = Cursor(next);
        if let more @ 1.. = digits(&mut next, &mut number) {
            (*rest, count) = (next, count + more);
        }
    }
    let is_grouped = count <= 3;
    // A full-width comma parts clauses.
    while let Some(mut group) = rest.0.strip_prefix([',', '\u{2009}', ' ']).filter(|_| is_grouped).map(Cursor)
    {
        let mut longer = number;
        if digits(&mut group, &mut longer) != 3 {
            break;
        }
        (*rest, number, count) = (group, longer, count + 3);
    }
    // Text from a PDF has a space after the point.
    let decimals = rest.attempt(|rest| {
        rest.take(|c| (c == '.').then_some(()))?;
        *rest = rest.spaced();
        Some(digits(rest, &mut number)).filter(|&count| count > 0)
    });
    let decimals = decimals.unwrap_or(0);
    (count + decimals <= MOST_DIGITS).then_some(Number { digits: number, exponent: -(decimals as i32) })
}

fn numeral(c: char) -> Option<f64> {
    let place = "零一二三四五六七八九".chars().position(|known| known == c);
    place.map(|digit| digit as f64).or(match c {
        '两' => Some(2.0),
        '〇' => Some(0.0),
        _ => None,
    })
}

/// Such as 三百五十 or 一点五. Two digits in a row, as in 二三十, are the ends of a range.
pub(super) fn chinese(rest: &mut Cursor) -> Option<(Number, Option<Number>)> {
    if rest.eat("半") {
        return Some((Number { digits: 5.0, exponent: -1 }, None));
    }
    let (start, mut total, mut spread, mut last) = (rest.0.len(), 0.0, 0.0, 1e5);
    loop {
        let mut next = *rest;
        let has_zero = last < 1e5 && next.eat("零");
        let digit = next.take(numeral);
        let upper = digit.and_then(|digit| next.take(|c| numeral(c).filter(|&upper| upper == digit + 1.0)));
        let starts_unit = ["千米", "千克", "千帕", "千牛"].iter().any(|unit| next.0.starts_with(unit));
        let place = next.take(|c| {
            let place = [('十', 1e1), ('百', 1e2), ('千', 1e3)].iter().find(|(known, _)| *known == c)?.1;
            (place < last && !(starts_unit && digit.is_some())).then_some(place)
        });
        // 三百五 is 350.
        let implied = if has_zero || last == 1e5 { 1.0 } else { last / 10.0 };
        if digit.is_none() && place.is_none() {
            break;
        }
        total += digit.unwrap_or(1.0) * place.unwrap_or(implied);
        spread += upper.map_or(0.0, |_| place.unwrap_or(implied));
        *rest = next;
        let Some(place) = place else { break };
        last = place;
    }
    let mut number = Number { digits: total, exponent: 0 };
    let mut decimals = *rest;
    if decimals.eat("点") {
        while let Some(digit) = decimals.take(numeral).filter(|_| number.exponent > -9) {
            (number, *rest) =
                (Number { digits: 10.0 * number.digits + digit, exponent: number.exponent - 1 }, decimals);
        }
    }
    let upper = (spread > 0.0).then_some(Number { digits: total + spread, exponent: 0 });
    (rest.0.len() < start).then_some((number, upper))
}

fn superscript(c: char) -> Option<i32> {
    "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|known| known == c).map(|digit| digit as i32)
}

/// What follows `10` in `10⁴` or `10^-5`. After a times sign, `is_flat` allows the `104` that a lost
/// superscript leaves.
pub(super) fn exponent(rest: &mut Cursor, is_flat: bool) -> Option<i32> {
    let is_marked = rest.eat("^");
    let is_negative = rest.take(|c| matches!(c, '⁻' | '-').then_some(())).is_some();
    let raised = std::iter::from_fn(|| rest.take(superscript)).take(2).reduce(|tens, ones| 10 * tens + ones);
    let power = raised.or_else(|| {
        let power = rest.take(|c| c.to_digit(10))?;
        let is_last = !rest.peek().is_some_and(|c| c.is_ascii_digit() || c == '.');
        (is_last && (is_marked || is_flat && power >= 2)).then_some(power as i32)
    })?;
    Some(if is_negative { -power } else { power })
}

/// The power of ten in 万, 亿 or `×10⁴`.
pub(super) fn power(rest: &mut Cursor) -> Option<i32> {
    const WORDS: [(&str, i32); 7] =
        [("千万", 7), ("百万", 6), ("十万", 5), ("万", 4), ("亿", 8), ("千余", 3), ("千多", 3)];
    if let Some(&(word, power)) = WORDS.iter().find(|(word, _)| rest.spaced().0.starts_with(word)) {
        rest.eat(word.trim_end_matches(['余', '多']));
        return Some(power);
    }
    let times = rest
        .attempt(|rest| (rest.eat_any(&["×", "x", "*"]) && rest.eat("10")).then(|| exponent(rest, true))?);
    times.or_else(|| {
        rest.attempt(|rest| {
            rest.take(|c| (c == 'e').then_some(()))?;
            let sign = if rest.eat("-") { -1 } else { i32::from(rest.eat("+")) };
            Some(sign * arabic(rest)?.value() as i32).filter(|power| (1..30).contains(&power.abs()))
        })
    })
}
