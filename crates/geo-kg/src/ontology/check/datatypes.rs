//! Whether a literal is a value of an XML Schema datatype. As in OWL, integers are decimals, but
//! floats, doubles, decimals and strings have no value in common.

use oxrdf::LiteralRef;

use crate::ontology::terms::{TermId, Terms, XSD};

/// A term, such that `1`, `01` and `1.0` are equal.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Comparable<'a> {
    Decimal(Decimal<'a>),
    Other(TermId),
}

/// Digits without zeros at the outer ends.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Decimal<'a> {
    negative: bool,
    whole: &'a str,
    fraction: &'a str,
}

pub(super) fn comparable(terms: &Terms, id: TermId) -> Comparable<'_> {
    terms.literal(id).and_then(decimal).map_or(Comparable::Other(id), Comparable::Decimal)
}

pub(super) fn is_datatype(iri: &str) -> bool {
    iri.starts_with(XSD)
}

pub(super) fn fits(literal: LiteralRef<'_>, range: &str) -> bool {
    let (own, text) = (xsd_name(literal), literal.value().trim());
    match range.strip_prefix(XSD).unwrap_or_default() {
        "decimal" => decimal(literal).is_some(),
        range if bounds(range).is_some() => {
            decimal(literal).is_some_and(|number| number.is_integer_of(range))
        }
        range @ ("float" | "double") => {
            let is_number = text.parse::<f64>().is_ok() && text.contains(|c: char| c.is_ascii_digit());
            own == range && (is_number || matches!(text, "INF" | "+INF" | "-INF" | "NaN"))
        }
        "boolean" => own == "boolean" && matches!(text, "true" | "false" | "0" | "1"),
        "date" => own == "date" && after_date(text).is_some_and(|zone| !zone.starts_with('T')),
        "dateTime" | "dateTimeStamp" => {
            own.starts_with("dateTime") && after_date(text).is_some_and(|time| time.starts_with('T'))
        }
        "anySimpleType" | "anyAtomicType" | "anyType" => true,
        range => own == range || (is_string(own) && is_string(range)),
    }
}

fn xsd_name(literal: LiteralRef<'_>) -> &str {
    literal.datatype().as_str().strip_prefix(XSD).unwrap_or_default()
}

fn is_string(name: &str) -> bool {
    matches!(name, "string" | "normalizedString" | "token" | "language" | "Name" | "NCName" | "NMTOKEN")
}

fn bounds(integer_type: &str) -> Option<(i128, i128)> {
    Some(match integer_type {
        "integer" => (i128::MIN, i128::MAX),
        "nonNegativeInteger" => (0, i128::MAX),
        "positiveInteger" => (1, i128::MAX),
        "nonPositiveInteger" => (i128::MIN, 0),
        "negativeInteger" => (i128::MIN, -1),
        "long" => (i64::MIN.into(), i64::MAX.into()),
        "int" => (i32::MIN.into(), i32::MAX.into()),
        "short" => (i16::MIN.into(), i16::MAX.into()),
        "byte" => (i8::MIN.into(), i8::MAX.into()),
        "unsignedLong" => (0, u64::MAX.into()),
        "unsignedInt" => (0, u32::MAX.into()),
        "unsignedShort" => (0, u16::MAX.into()),
        "unsignedByte" => (0, u8::MAX.into()),
        _ => return None,
    })
}

/// The value of a well-formed decimal or integer.
fn decimal(literal: LiteralRef<'_>) -> Option<Decimal<'_>> {
    let (own, text) = (xsd_name(literal), literal.value().trim());
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').filter(|_| own == "decimal").unwrap_or((digits, ""));
    if whole.len() + fraction.len() == 0 || !whole.bytes().chain(fraction.bytes()).all(|c| c.is_ascii_digit())
    {
        return None;
    }
    let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
    let number =
        Decimal { negative: text.starts_with('-') && (whole, fraction) != ("", ""), whole, fraction };
    (own == "decimal" || number.is_integer_of(own)).then_some(number)
}

impl Decimal<'_> {
    fn is_integer_of(&self, integer_type: &str) -> bool {
        let size = if self.whole.is_empty() { 0 } else { self.whole.parse().unwrap_or(i128::MAX) };
        let value = if self.negative { -size } else { size };
        self.fraction.is_empty()
            && bounds(integer_type).is_some_and(|(low, high)| (low..=high).contains(&value))
    }
}

/// What follows a date like `2010-08-07`.
fn after_date(text: &str) -> Option<&str> {
    let (year, rest) = text.strip_prefix('-').unwrap_or(text).split_once('-')?;
    let (month, rest) = rest.split_once('-')?;
    let (day, rest) = rest.split_at_checked(2)?;
    let within =
        |digits: &str, most| digits.len() == 2 && digits.parse().is_ok_and(|it: u8| (1..=most).contains(&it));
    let is_year = year.len() >= 4 && year.bytes().all(|c| c.is_ascii_digit());
    (is_year && within(month, 12) && within(day, 31)).then_some(rest)
}
