use std::collections::BTreeMap;

use foldhash::HashMap;
use oxrdf::TermRef;
use oxrdf::vocab::rdf;

use super::layout::{Description, Inline, Layout, subject};
use crate::ontology::statement::{StatementRef, Suffix};
use crate::ontology::terms::{is_safe_in_name, split};

#[derive(Default)]
struct Turtle<'a> {
    text: String,
    /// By namespace.
    prefixes: HashMap<&'a str, &'a str>,
}

pub(super) fn turtle(layout: &Layout<'_>, prefixes: &BTreeMap<String, String>) -> String {
    let mut out = Turtle::default();
    for (prefix, namespace) in prefixes {
        out.text.extend(["@prefix ", prefix, ": "]);
        out.whole_iri(namespace);
        out.text += " .\n";
        out.prefixes.entry(namespace).or_insert(prefix);
    }
    for &description in &layout.top {
        out.text.push('\n');
        match subject(description) {
            node if node.is_blank_node() && !layout.uses.contains_key(&node) => out.text += "[]",
            node => out.term(node),
        }
        out.description(layout, description, 1);
        out.text += " .\n";
    }
    out.text
}

pub(in crate::ontology) fn n_triples(statements: &[StatementRef<'_>]) -> String {
    let mut out = Turtle::default();
    for statement in statements {
        for term in [statement.triple.subject.into(), statement.triple.predicate.into()] {
            out.term(term);
            out.text.push(' ');
        }
        out.flat_object(statement);
        out.text += " .\n";
    }
    out.text
}

impl Turtle<'_> {
    fn description(&mut self, layout: &Layout<'_>, description: Description<'_>, depth: usize) {
        for (index, group) in
            description.chunk_by(|a, b| a.triple.predicate == b.triple.predicate).enumerate()
        {
            self.text += if index > 0 { " ;" } else { "" };
            self.new_line(depth);
            match group[0].triple.predicate {
                rdf::TYPE => self.text.push('a'),
                predicate => self.iri(predicate.as_str()),
            }
            self.text.push(' ');
            for (index, statement) in group.iter().enumerate() {
                if index > 0 {
                    self.text += " ,";
                    self.new_line(depth + 1);
                }
                self.object(layout, statement, depth + usize::from(index > 0));
            }
        }
    }

    fn object(&mut self, layout: &Layout<'_>, statement: &StatementRef<'_>, depth: usize) {
        match layout.inline.get(&statement.triple.object) {
            Some(Inline::Node(description)) => {
                self.text.push('[');
                self.description(layout, description, depth + 1);
                self.new_line(depth);
                self.text.push(']');
            }
            Some(Inline::List(items)) => {
                self.text += "( ";
                for item in items {
                    self.object(layout, item, depth);
                    self.text.push(' ');
                }
                self.text.push(')');
            }
            None => self.flat_object(statement),
        }
    }

    fn flat_object(&mut self, statement: &StatementRef<'_>) {
        self.term(statement.triple.object);
        match statement.suffix() {
            Some(Suffix::Language(tag)) => self.text.extend(["@", tag]),
            Some(Suffix::Datatype(iri)) => {
                self.text += "^^";
                self.iri(iri);
            }
            None => {}
        }
    }

    fn term(&mut self, term: TermRef<'_>) {
        match term {
            TermRef::NamedNode(node) => self.iri(node.as_str()),
            TermRef::BlankNode(node) => self.text.extend(["_:", node.as_str()]),
            TermRef::Literal(literal) => {
                self.text += &oxrdf::LiteralRef::new_simple_literal(literal.value()).to_string();
            }
        }
    }

    fn iri(&mut self, iri: &str) {
        let (namespace, local) = split(iri);
        // The parser forgives an invalid IRI only when it is written whole.
        match self.prefixes.get(namespace).filter(|_| oxiri::Iri::parse(iri).is_ok()) {
            Some(&prefix) if local.chars().all(is_safe_in_name) && !local.starts_with('-') => {
                self.text.extend([prefix, ":", local]);
            }
            _ => self.whole_iri(iri),
        }
    }

    fn whole_iri(&mut self, iri: &str) {
        self.text.push('<');
        for c in iri.chars() {
            if c <= ' ' || "<>\"{}|^`\\".contains(c) {
                self.text += &format!("\\u{:04X}", u32::from(c));
            } else {
                self.text.push(c);
            }
        }
        self.text.push('>');
    }

    fn new_line(&mut self, depth: usize) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("    ", depth));
    }
}
