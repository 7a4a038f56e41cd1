use std::collections::BTreeMap;

use foldhash::HashMap;
use geo_core::excerpt;
use oxrdf::TermRef;
use oxrdf::vocab::rdf;

use super::layout::{Description, Inline, Layout, subject};
use crate::ontology::statement::{StatementRef, Suffix};
use crate::ontology::terms::{OWL, RDF, RDFS, SKOS, is_safe_in_name, is_safe_letter, split};
use crate::{Error, Result};

/// Names in the RDF namespace that are syntax.
const RESERVED: [&str; 12] = [
    "RDF",
    "Description",
    "ID",
    "about",
    "parseType",
    "resource",
    "nodeID",
    "datatype",
    "li",
    "aboutEach",
    "aboutEachPrefix",
    "bagID",
];

struct RdfXml<'a> {
    text: String,
    layout: &'a Layout<'a>,
    /// By namespace, without the empty prefix.
    prefixes: HashMap<&'a str, &'a str>,
}

/// Where an element stands.
#[derive(Clone, Copy)]
struct Scope<'a> {
    depth: usize,
    default_namespace: &'a str,
}

pub(super) fn rdf_xml<'a>(layout: &'a Layout<'a>, prefixes: &'a BTreeMap<String, String>) -> Result<String> {
    let text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<rdf:RDF".to_owned();
    let mut out = RdfXml { text, layout, prefixes: HashMap::default() };
    let mut scope = Scope { depth: 1, default_namespace: "" };
    for (prefix, namespace) in prefixes {
        let namespace = if prefix == "rdf" { RDF } else { namespace };
        if namespace == "http://www.w3.org/XML/1998/namespace" || namespace == "http://www.w3.org/2000/xmlns/"
        {
            continue;
        }
        out.text += "\n   ";
        if prefix.is_empty() {
            out.attribute("xmlns", namespace)?;
            scope.default_namespace = namespace;
        } else {
            out.attribute(&format!("xmlns:{prefix}"), namespace)?;
            out.prefixes.entry(namespace).or_insert(prefix);
        }
    }
    out.text.push('>');
    for &description in &layout.top {
        let node = subject(description);
        out.text.push('\n');
        out.node(
            (!node.is_blank_node() || layout.uses.contains_key(&node)).then_some(node),
            description,
            scope,
        )?;
    }
    Ok(out.text + "\n</rdf:RDF>\n")
}

impl<'a> RdfXml<'a> {
    fn node(
        &mut self,
        name: Option<TermRef<'_>>,
        description: Description<'a>,
        scope: Scope<'a>,
    ) -> Result<()> {
        let typed = description.iter().enumerate().find_map(|(at, each)| Some((at, self.class_tag(each)?)));
        let (said, tag) = typed.map_or((None, "rdf:Description".into()), |(at, tag)| (Some(at), tag));
        self.start_line(scope, "<", &tag);
        if let Some(name) = name {
            self.reference("rdf:about", name)?;
        }
        if description.len() == usize::from(said.is_some()) {
            self.text += "/>";
            return Ok(());
        }
        self.text.push('>');
        for (_, statement) in description.iter().enumerate().filter(|&(at, _)| Some(at) != said) {
            self.property(statement, Scope { depth: scope.depth + 1, ..scope })?;
        }
        self.start_line(scope, "</", &tag);
        self.text.push('>');
        Ok(())
    }

    /// `owl:Class` and its like, if the statement gives such a type.
    fn class_tag(&self, statement: &StatementRef<'_>) -> Option<String> {
        let (rdf::TYPE, TermRef::NamedNode(class)) = (statement.triple.predicate, statement.triple.object)
        else {
            return None;
        };
        let (namespace, local) = split(class.as_str());
        let fits = [OWL, RDFS, SKOS].contains(&namespace) && element_name(local) == Some(("", local));
        self.prefixes.get(namespace).filter(|_| fits).map(|prefix| format!("{prefix}:{local}"))
    }

    fn property(&mut self, statement: &StatementRef<'a>, scope: Scope<'a>) -> Result<()> {
        let (predicate, object) = (statement.triple.predicate, statement.triple.object);
        let (namespace, local) = element_name(predicate.as_str())
            .filter(|&(namespace, local)| {
                !(namespace.is_empty() || namespace == RDF && RESERVED.contains(&local))
            })
            .ok_or_else(|| {
                Error::BeyondRdfXml(format!("the property {predicate}, which is no name for an element"))
            })?;
        let prefix = self.prefixes.get(namespace).copied();
        let tag = prefix.map_or_else(|| local.to_owned(), |prefix| format!("{prefix}:{local}"));
        let mut inner = Scope { depth: scope.depth + 1, ..scope };
        self.start_line(scope, "<", &tag);
        if prefix.is_none() && namespace != scope.default_namespace {
            self.attribute("xmlns", namespace)?;
            inner.default_namespace = namespace;
        }
        match (object, self.layout.inline.get(&object)) {
            (TermRef::Literal(literal), _) => {
                match statement.suffix() {
                    Some(Suffix::Language(tag)) => self.attribute("xml:lang", tag)?,
                    Some(Suffix::Datatype(iri)) => self.attribute("rdf:datatype", iri)?,
                    None => {}
                }
                self.text.push('>');
                self.escaped(literal.value())?;
                self.text.extend(["</", &tag]);
            }
            (_, Some(Inline::Node(description))) => {
                self.text.push('>');
                self.node(None, description, inner)?;
                self.start_line(scope, "</", &tag);
            }
            (_, Some(Inline::List(items))) => {
                self.text += " rdf:parseType=\"Collection\">";
                items.iter().try_for_each(|item| self.item(item.triple.object, inner))?;
                self.start_line(scope, "</", &tag);
            }
            (_, None) => {
                self.reference("rdf:resource", object)?;
                self.text.push('/');
            }
        }
        self.text.push('>');
        Ok(())
    }

    fn item(&mut self, item: TermRef<'a>, scope: Scope<'a>) -> Result<()> {
        match self.layout.inline.get(&item) {
            Some(Inline::Node(description)) => self.node(None, description, scope),
            _ => self.node(Some(item), &[], scope),
        }
    }

    fn reference(&mut self, attribute_for_iri: &str, node: TermRef<'_>) -> Result<()> {
        match node {
            TermRef::NamedNode(node) => self.attribute(attribute_for_iri, node.as_str()),
            TermRef::BlankNode(node) => self.attribute("rdf:nodeID", node.as_str()),
            TermRef::Literal(literal) => Err(Error::BeyondRdfXml(format!("{literal} as a node"))),
        }
    }

    fn attribute(&mut self, name: &str, value: &str) -> Result<()> {
        self.text.extend([" ", name, "=\""]);
        let start = self.text.len();
        self.escaped(value)?;
        if value.contains(['\n', '\t']) {
            let value = self.text.split_off(start);
            self.text += &value.replace('\n', "&#10;").replace('\t', "&#9;");
        }
        self.text.push('"');
        Ok(())
    }

    fn escaped(&mut self, text: &str) -> Result<()> {
        let forbidden = |&c: &char| (c < ' ' && !"\t\n\r".contains(c)) || c == '\u{FFFE}' || c == '\u{FFFF}';
        if let Some(c) = text.chars().find(forbidden) {
            return Err(Error::BeyondRdfXml(format!(
                "the character U+{:04X} in {:?}",
                u32::from(c),
                excerpt(text)
            )));
        }
        push_escaped(&mut self.text, text);
        Ok(())
    }

    fn start_line(&mut self, scope: Scope<'_>, bracket: &str, tag: &str) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("    ", scope.depth).chain([bracket, tag]));
    }
}

pub(in crate::ontology) fn push_escaped(out: &mut String, text: &str) {
    for c in text.chars() {
        match c {
            '&' => *out += "&amp;",
            '<' => *out += "&lt;",
            '>' => *out += "&gt;",
            '"' => *out += "&quot;",
            '\r' => *out += "&#13;",
            _ => out.push(c),
        }
    }
}

/// Splits off the longest ending that is an XML name: one that old parsers take too, if there is one.
fn element_name(iri: &str) -> Option<(&str, &str)> {
    let split = |starts: fn(char) -> bool| {
        let stem = iri.trim_end_matches(|c| starts(c) || is_safe_in_name(c) || c == '.').len();
        Some(iri.split_at(stem + iri[stem..].find(|c| starts(c) || c == '_')?))
    };
    split(is_safe_letter).or_else(|| split(starts_name))
}

/// By the fifth edition of XML 1.0.
fn starts_name(c: char) -> bool {
    c.is_ascii_alphabetic()
        || matches!(u32::from(c),
            0xC0..=0xD6 | 0xD8..=0xF6 | 0xF8..=0x2FF | 0x370..=0x37D | 0x37F..=0x1FFF | 0x2070..=0x218F
            | 0x2C00..=0x2FEF | 0x3001..=0xD7FF | 0xF900..=0xFDCF | 0xFDF0..=0xFFFD | 0x10000..=0xEFFFF)
}
