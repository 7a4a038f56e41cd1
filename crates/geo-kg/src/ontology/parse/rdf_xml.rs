//! RDF/XML goes to `oxrdfio` in a plain form, since that parser expands entities without limit,
//! refuses text that a comment or CDATA splits, overlooks a missing end, and reports no line.

use std::cell::Cell;
use std::io::{self, Read};

use oxiri::{Iri, IriRef};
use oxrdf::vocab::xsd;
use oxrdf::{Quad, Term};
use oxrdfio::{RdfFormat, RdfParser};

use super::xml::{Tag, Xml};
use super::{Allowance, Flaw, Parsed};
use crate::ontology::statement::{Value, is_language};
use crate::ontology::write::push_escaped;

const HINT: &str = "mend the RDF/XML there, or save the file again from the program that made it";

/// Stands in for `xsd:string`, which the parser would drop.
const TYPED_STRING: &str = "urn:geokg:typed-string";

struct Plain {
    allowance: Allowance,
    text: String,
    /// Where each tag ends, and its line in the file.
    ends: Vec<(usize, usize)>,
    /// `xml:lang` is a place in this list, since the parser would change its case.
    languages: Vec<String>,
}

pub(super) fn rdf_xml(
    mut xml: Xml<'_>,
    root: Tag,
    base: &str,
    mut allowance: Allowance,
) -> Result<Parsed, Flaw> {
    let (prefixes, mut plain) = (
        root.prefixes().collect(),
        Plain { allowance, text: String::new(), ends: Vec::new(), languages: Vec::new() },
    );
    plain.element(&mut xml, root, &Iri::parse_unchecked(base.to_owned()), Content::Rdf)?;
    xml.close()?;

    let line = Cell::new(1);
    let parser = RdfParser::from_format(RdfFormat::RdfXml).lenient().with_base_iri(base);
    let parser = parser.map_err(|error| Flaw::new(1, error, HINT))?;
    let statements = parser.for_reader(TagByTag { plain: &plain, tag: 0, at: 0, line: &line }).map(|quad| {
        let quad = quad.map_err(|error| Flaw::new(line.get(), error, HINT))?;
        allowance.spend_on(&quad, line.get())?;
        let Quad { subject, predicate, object, .. } = quad;
        Ok(plain.restored(object).of(subject, predicate))
    });
    Ok(Parsed { statements: statements.collect::<Result<_, _>>()?, prefixes })
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Rdf,
    /// The markup in an XML literal, which must stay as it is.
    Literal,
}

impl Plain {
    fn element(
        &mut self,
        xml: &mut Xml<'_>,
        tag: Tag,
        base: &Iri<String>,
        content: Content,
    ) -> Result<(), Flaw> {
        let own_base =
            tag.attribute("xml:base").map(|own| base.resolve_unchecked(&IriRef::parse_unchecked(own)));
        self.allowance.spend(own_base.as_ref().map_or(0, |own| own.len()), tag.line)?;
        let (base, mut inner) = (own_base.as_ref().unwrap_or(base), content);
        self.text.extend(["<", &tag.name]);
        for (name, value) in &tag.attributes {
            self.text.extend([" ", name, "=\""]);
            match (name.as_str(), name.rsplit(':').next()) {
                _ if content == Content::Literal => push_escaped(&mut self.text, value),
                ("xml:base", _) => push_escaped(&mut self.text, base.as_str()),
                ("xml:lang", _) => {
                    self.text += &self.languages.len().to_string();
                    self.languages.push(language(value, tag.line)?);
                }
                (_, Some("datatype")) if value == xsd::STRING.as_str() => self.text += TYPED_STRING,
                (_, local) => {
                    if local == Some("parseType") && value == "Literal" {
                        inner = Content::Literal;
                    }
                    push_escaped(&mut self.text, value);
                }
            }
            self.text.push('"');
        }
        self.end_tag(tag.line);
        loop {
            let mut text = String::new();
            let child = xml.next(&mut text)?;
            push_escaped(&mut self.text, &text);
            let Some(child) = child else { break };
            self.element(xml, child, base, inner)?;
        }
        self.text.extend(["</", &tag.name]);
        self.end_tag(xml.line());
        Ok(())
    }

    fn end_tag(&mut self, line: usize) {
        self.text.push('>');
        self.ends.push((self.text.len(), line));
    }

    fn restored(&self, object: Term) -> Value {
        let Term::Literal(literal) = &object else { return object.into() };
        match literal.language().and_then(|place| self.languages.get(place.parse::<usize>().ok()?)) {
            Some(language) => Value::text(literal.value(), language),
            None if literal.datatype().as_str() == TYPED_STRING => Value::typed_string(literal.value()),
            None => object.into(),
        }
    }
}

/// The value of an `xml:lang`, which is empty for no language. Java programs write `zh_CN`.
pub(super) fn language(value: &str, line: usize) -> Result<String, Flaw> {
    let tag = value.trim().replace('_', "-");
    if tag.is_empty() || is_language(&tag) {
        return Ok(tag);
    }
    Err(Flaw::new(line, format!("{value:?} is not a language tag"), "use one like `zh`, `en` or `zh-Hant`"))
}

/// Gives the parser one tag at a time, so that an error is about the last one given.
struct TagByTag<'a> {
    plain: &'a Plain,
    tag: usize,
    at: usize,
    line: &'a Cell<usize>,
}

impl Read for TagByTag<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(&(end, line)) = self.plain.ends.get(self.tag) else { return Ok(0) };
        let count = (&self.plain.text.as_bytes()[self.at..end]).read(buffer)?;
        self.at += count;
        self.tag += usize::from(self.at == end);
        self.line.set(line);
        Ok(count)
    }
}
