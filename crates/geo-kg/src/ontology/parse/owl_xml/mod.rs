//! OWL/XML, by the W3C's "OWL 2 Mapping to RDF Graphs", and SWRL rules as Protégé saves them.

mod axioms;
mod expressions;
mod rules;

use std::collections::BTreeMap;

use oxiri::{Iri, IriRef};
use oxrdf::vocab::rdf;
use oxrdf::{BlankNode, NamedNode, NamedOrBlankNode};

use super::xml::{Tag, Xml};
use super::{Flaw, Parsed};
use crate::ontology::statement::{Statement, Value};
use crate::ontology::terms::{OWL, STANDARD_PREFIXES, has_scheme, named};

type Result<T> = std::result::Result<T, Flaw>;

struct Element {
    tag: Tag,
    text: String,
    annotations: Vec<Element>,
    /// The other children.
    parts: Vec<Element>,
}

impl Element {
    fn read(xml: &mut Xml<'_>, tag: Tag) -> Result<Self> {
        let mut element = Self { tag, text: String::new(), annotations: Vec::new(), parts: Vec::new() };
        while let Some(tag) = xml.next(&mut element.text)? {
            let child = Self::read(xml, tag)?;
            if child.name() == "Annotation" { &mut element.annotations } else { &mut element.parts }
                .push(child);
        }
        Ok(element)
    }

    fn name(&self) -> &str {
        self.tag.local_name()
    }

    fn flaw(&self, finding: &str) -> Flaw {
        let hint = "open the file in Protégé, and save it as RDF/XML or Turtle";
        Flaw::new(self.tag.line, format!("the OWL/XML element <{}> {finding}", self.tag.name), hint)
    }

    fn unknown(&self) -> Flaw {
        self.flaw("is unknown, or does not belong here")
    }

    fn exactly<const N: usize>(&self) -> Result<&[Self; N]> {
        let finding = || format!("has {} parts, and needs {N}", self.parts.len());
        self.parts.as_slice().try_into().map_err(|_| self.flaw(&finding()))
    }

    fn required(&self, attribute: &str) -> Result<&str> {
        self.tag.attribute(attribute).ok_or_else(|| self.flaw(&format!("lacks the attribute {attribute}")))
    }
}

struct Mapping {
    file: Iri<String>,
    base: Option<String>,
    prefixes: BTreeMap<String, String>,
    statements: Vec<Statement>,
}

pub(super) fn owl_xml(mut xml: Xml<'_>, root: Tag, file: &str) -> Result<Parsed> {
    let root = Element::read(&mut xml, root)?;
    xml.close()?;
    let mut mapping = Mapping {
        file: Iri::parse_unchecked(file.to_owned()),
        base: None,
        prefixes: STANDARD_PREFIXES.iter().map(|&(prefix, iri)| (prefix.into(), iri.into())).collect(),
        statements: Vec::new(),
    };
    let base = root.tag.attribute("xml:base").or(root.tag.attribute("ontologyIRI"));
    mapping.base = base.map(|base| mapping.iri(base).into_string());
    for prefix in root.parts.iter().filter(|part| part.name() == "Prefix") {
        let namespace = mapping.iri(prefix.required("IRI")?).into_string();
        mapping.prefixes.insert(prefix.required("name")?.into(), namespace);
    }

    let ontology: NamedOrBlankNode = match root.tag.attribute("ontologyIRI") {
        Some(iri) => mapping.iri(iri).into(),
        None => BlankNode::default().into(),
    };
    mapping.add(&ontology, rdf::TYPE, owl("Ontology"));
    if let Some(version) = root.tag.attribute("versionIRI") {
        mapping.add(&ontology, owl("versionIRI"), mapping.iri(version));
    }
    mapping.annotate(&ontology, &root)?;
    for part in &root.parts {
        match part.name() {
            "Prefix" => part.exactly::<0>().map(drop)?,
            "Import" => {
                part.exactly::<0>()?;
                mapping.add(&ontology, owl("imports"), mapping.iri(&part.text));
            }
            _ => mapping.axiom(part)?,
        }
    }
    Ok(Parsed { statements: mapping.statements, prefixes: mapping.prefixes.into_iter().collect() })
}

fn owl(local: &str) -> NamedNode {
    named(OWL, local)
}

impl Mapping {
    fn iri(&self, iri: &str) -> NamedNode {
        let iri = iri.trim();
        NamedNode::new_unchecked(match &self.base {
            _ if has_scheme(iri) => iri.to_owned(),
            // Protégé shortens an IRI by cutting the base off, which resolving would not undo.
            Some(base) if iri.starts_with('#') => [base.trim_end_matches('#'), iri].concat(),
            Some(base) if !iri.starts_with('.') => [base, iri].concat(),
            Some(base) => Iri::parse_unchecked(base.as_str())
                .resolve_unchecked(&IriRef::parse_unchecked(iri))
                .into_inner(),
            None => self.file.resolve_unchecked(&IriRef::parse_unchecked(iri)).into_inner(),
        })
    }

    fn add(&mut self, subject: &NamedOrBlankNode, predicate: impl Into<NamedNode>, object: impl Into<Value>) {
        self.statements.push(object.into().of(subject.clone(), predicate.into()));
    }

    fn blank(&mut self, class: impl Into<NamedNode>) -> NamedOrBlankNode {
        let node = BlankNode::default().into();
        self.add(&node, rdf::TYPE, class.into());
        node
    }

    fn list(&mut self, items: Vec<Value>, class: Option<&NamedNode>) -> Value {
        items.into_iter().rev().fold(rdf::NIL.into(), |rest, item| {
            let cell = class.map_or_else(|| BlankNode::default().into(), |class| self.blank(class.clone()));
            self.add(&cell, rdf::FIRST, item);
            self.add(&cell, rdf::REST, rest);
            cell.into()
        })
    }

    /// Adds the triple that `element` comes to, and a node for its annotations if it has any.
    fn state(
        &mut self,
        element: &Element,
        subject: &NamedOrBlankNode,
        predicate: impl Into<NamedNode>,
        object: impl Into<Value>,
    ) -> Result<()> {
        let (predicate, object) = (predicate.into(), object.into());
        if !element.annotations.is_empty() {
            let node = self.blank(owl(if element.name() == "Annotation" { "Annotation" } else { "Axiom" }));
            self.add(&node, owl("annotatedSource"), subject.clone());
            self.add(&node, owl("annotatedProperty"), predicate.clone());
            self.add(&node, owl("annotatedTarget"), object.clone());
            self.annotate(&node, element)?;
        }
        self.add(subject, predicate, object);
        Ok(())
    }

    fn annotate(&mut self, node: &NamedOrBlankNode, element: &Element) -> Result<()> {
        element.annotations.iter().try_for_each(|annotation| {
            let [property, value] = annotation.exactly()?;
            let (property, value) = (self.entity(property)?, self.value(value)?);
            self.state(annotation, node, property, value)
        })
    }
}
