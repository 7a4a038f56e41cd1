//! Turtle and N-Triples.

use oxrdf::vocab::xsd;
use oxrdf::{Literal, Quad, Term};
use oxrdfio::{RdfFormat, RdfParser};

use super::{Allowance, Flaw, OTHER_SYNTAX, Parsed};
use crate::ontology::statement::Value;

/// The parser forgets how a literal was spelt. So each string is given an ending to carry that
/// through: this mark, and then `^` or the language tag.
const MARK: char = '\u{E000}';

pub(in crate::ontology) fn turtle(text: &str, base: &str) -> Result<Parsed, Flaw> {
    let marked = with_spellings(text);
    // Published files have IRIs and language tags that a strict reading refuses.
    let parser = RdfParser::from_format(RdfFormat::Turtle).lenient().with_base_iri(base);
    let mut parser = parser.map_err(|error| Flaw::new(1, error, OTHER_SYNTAX))?.for_slice(&marked);
    let (mut statements, mut allowance) = (Vec::new(), Allowance::for_text(text.len()));
    for quad in &mut parser {
        let quad = quad.map_err(|error| {
            let line = error.location().map_or(0, |place| place.start.line as usize) + 1;
            let message = error.to_string().replace(MARK, "");
            let finding = message.split_once(": ").map_or(&*message, |(_place, finding)| finding);
            let hint =
                if statements.is_empty() { OTHER_SYNTAX } else { "mend the Turtle there or just before" };
            Flaw::new(line, format!("this is not Turtle: {finding}"), hint)
        })?;
        allowance.spend_on(&quad, 1)?;
        let Quad { subject, predicate, object, .. } = quad;
        statements.push(restored(object).of(subject, predicate));
    }
    let prefixes = parser.prefixes().map(|(prefix, namespace)| (prefix.into(), namespace.into())).collect();
    Ok(Parsed { statements, prefixes })
}

fn with_spellings(mut text: &str) -> String {
    let mut marked = String::with_capacity(text.len());
    while let Some(start) = text.find(['#', '<', '\\', '"', '\'']) {
        let rest = &text[start..];
        let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
        let length = match (quote, rest.as_bytes()[0]) {
            (Some(quote), _) => string_length(rest, quote),
            (None, b'#') => rest.find(['\n', '\r']),
            (None, b'<') => rest.find('>'),
            (None, _) => rest.char_indices().nth(2).map(|(after_escape, _)| after_escape),
        };
        let Some(length) = length else { break };
        marked += &text[..start + length];
        text = &rest[length..];
        if let Some(quote) = quote {
            text = &text[quote.len()..];
            marked.push(MARK);
            marked.extend([spelling(text.trim_start()), quote]);
        }
    }
    marked + text
}

/// The bytes up to the closing quote.
fn string_length(text: &str, quote: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), quote.len());
    while !bytes.get(at..)?.starts_with(quote.as_bytes()) {
        at += if *bytes.get(at)? == b'\\' { 2 } else { 1 };
    }
    Some(at)
}

fn spelling(after_string: &str) -> &str {
    match after_string.strip_prefix('@') {
        Some(tag) => tag.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next().unwrap_or_default(),
        None if after_string.starts_with("^^") => "^",
        None => "",
    }
}

fn restored(object: Term) -> Value {
    let Term::Literal(literal) = &object else { return object.into() };
    let Some((text, spelling)) = literal.value().rsplit_once(MARK) else { return object.into() };
    match literal.language() {
        Some(tag) => Value::text(text, if spelling.eq_ignore_ascii_case(tag) { spelling } else { tag }),
        None if spelling == "^" && literal.datatype() == xsd::STRING => Value::typed_string(text),
        None => Literal::new_typed_literal(text, literal.datatype()).into(),
    }
}
