//! Reading RDF/XML, Turtle and OWL/XML. Nothing but the given bytes is ever read.

mod decode;
mod entities;
mod owl_xml;
mod rdf_xml;
mod turtle;
mod xml;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use oxrdf::{Quad, TermRef};
pub(super) use turtle::turtle;

use super::Ontology;
use super::statement::Statement;
use super::terms::{RDF, has_scheme, is_prefix};
use crate::{Error, Result};
use xml::Xml;

const OTHER_SYNTAX: &str =
    "geokg reads RDF/XML, Turtle, N-Triples and OWL/XML; Protégé saves each with File > Save as";

const MAX_BYTES: usize = 1 << 28;

/// How many more bytes a file's terms may take. Prefixes and bases make them longer than it.
#[derive(Clone, Copy)]
struct Allowance(usize);

impl Allowance {
    fn for_text(length: usize) -> Self {
        Self(length.saturating_mul(200).saturating_add(1 << 20))
    }

    fn spend(&mut self, bytes: usize, line: usize) -> Result<(), Flaw> {
        let passed = || {
            Flaw::new(
                line,
                "its IRIs are over 200 times as long as the file, which is the limit",
                "shorten its prefixes and bases",
            )
        };
        self.0 = self.0.checked_sub(bytes).ok_or_else(passed)?;
        Ok(())
    }

    fn spend_on(&mut self, Quad { subject, predicate, object, .. }: &Quad, line: usize) -> Result<(), Flaw> {
        let length = |term: TermRef| match term {
            TermRef::NamedNode(node) => node.as_str().len(),
            TermRef::Literal(literal) => literal.datatype().as_str().len(),
            _ => 0,
        };
        self.spend([subject.into(), predicate.into(), object.into()].map(length).iter().sum(), line)
    }
}

pub(super) struct Parsed {
    pub statements: Vec<Statement>,
    prefixes: Vec<(String, String)>,
}

/// An error that does not know its file yet.
pub(super) struct Flaw {
    line: usize,
    pub finding: String,
    hint: &'static str,
}

impl Flaw {
    fn new(line: usize, finding: impl ToString, hint: &'static str) -> Self {
        // A parser may quote any amount of the input.
        Self { line, finding: finding.to_string().chars().take(300).collect(), hint }
    }
}

impl Ontology {
    /// Reads a file, as [`Ontology::parse`] does.
    ///
    /// # Errors
    /// If it cannot be read, or is not an ontology.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(geo_core::Error::reading(path))?;
        Self::parse(path, &bytes)
    }

    /// Reads RDF/XML, Turtle, N-Triples or OWL/XML, whichever the content is. `name` is for errors,
    /// and is the base of relative IRIs in a file that sets none. Imports are not followed.
    ///
    /// # Errors
    /// If the content is none of those, is damaged, or is OWL/XML with an unknown element.
    pub fn parse(name: &Path, bytes: &[u8]) -> Result<Self> {
        let parsed = by_content(bytes, &file_iri(name)).map_err(|Flaw { line, finding, hint }| {
            Error::BadOntology { path: name.to_owned(), line, finding, hint }
        })?;
        let mut ontology = Self::with_prefixes(parsed.prefixes);
        ontology.put_document(parsed.statements);
        Ok(ontology)
    }

    /// Keeps those prefixes that can be written again.
    pub(super) fn with_prefixes(prefixes: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut ontology = Self::default();
        let usable = |(prefix, namespace): &(String, String)| is_prefix(prefix) && has_scheme(namespace);
        ontology.prefixes.extend(prefixes.into_iter().filter(usable));
        ontology
    }
}

fn by_content(bytes: &[u8], base: &str) -> Result<Parsed, Flaw> {
    if bytes.len() > MAX_BYTES {
        return Err(Flaw::new(
            1,
            "the file has over 256 MB, which is the limit",
            "take the part that you need",
        ));
    }
    let text = decode::decode(bytes)?;
    if text.trim().is_empty() {
        return Err(Flaw::new(1, "the file is empty", OTHER_SYNTAX));
    }
    if !is_xml(text.trim_start()) {
        return turtle(&text, base);
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (xml, root) = Xml::open(&text)?;
    let describes = root.attributes.iter().any(|(name, _)| name.ends_with(":about"));
    if root.local_name() == "Ontology" && !describes {
        owl_xml::owl_xml(xml, root, base)
    } else if root.attributes.iter().any(|(name, value)| name.starts_with("xmlns") && value == RDF) {
        rdf_xml::rdf_xml(xml, root, base, Allowance::for_text(text.len()))
    } else {
        Err(Flaw::new(
            root.line,
            format!("XML that starts with <{}> is not an ontology", root.name),
            OTHER_SYNTAX,
        ))
    }
}

/// Turtle can start with `<` too, but then with an IRI.
fn is_xml(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('<') else { return false };
    let tag = rest.split('>').next().unwrap_or_default();
    tag.starts_with(['?', '!'])
        || (tag.contains(char::is_whitespace) && tag.contains('='))
        || (!tag.is_empty() && rest.contains(&format!("</{tag}>")))
}

fn file_iri(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut iri = String::from("file:///");
    for byte in path.to_string_lossy().replace('\\', "/").trim_start_matches('/').bytes() {
        if byte.is_ascii_alphanumeric() || b"/:-._~".contains(&byte) {
            iri.push(byte.into());
        } else {
            iri += &format!("%{byte:02X}");
        }
    }
    iri
}
