//! SWRL rules, which are kept but not applied.

use oxrdf::NamedNode;
use oxrdf::vocab::rdf;

use super::{Element, Mapping, Result};
use crate::ontology::statement::Value;
use crate::ontology::terms::named;

fn swrl(local: &str) -> NamedNode {
    named("http://www.w3.org/2003/11/swrl#", local)
}

impl Mapping {
    pub(super) fn rule(&mut self, rule: &Element) -> Result<()> {
        let node = self.blank(swrl("Imp"));
        for side in rule.exactly::<2>()? {
            if !matches!(side.name(), "Body" | "Head") {
                return Err(side.unknown());
            }
            let atoms = side.parts.iter().map(|atom| self.atom(atom)).collect::<Result<_>>()?;
            let atoms = self.list(atoms, Some(&swrl("AtomList")));
            self.add(&node, swrl(&side.name().to_lowercase()), atoms);
        }
        self.annotate(&node, rule)
    }

    fn atom(&mut self, atom: &Element) -> Result<Value> {
        let arguments = atom.parts.iter().map(|part| self.argument(part)).collect::<Result<Vec<_>>>()?;
        let (class, predicates): (_, &[_]) = match atom.name() {
            name @ "ClassAtom" => (name, &["classPredicate", "argument1"]),
            name @ "DataRangeAtom" => (name, &["dataRange", "argument1"]),
            name @ ("SameIndividualAtom" | "DifferentIndividualsAtom") => (name, &["argument1", "argument2"]),
            "ObjectPropertyAtom" => {
                ("IndividualPropertyAtom", &["propertyPredicate", "argument1", "argument2"])
            }
            "DataPropertyAtom" => {
                ("DatavaluedPropertyAtom", &["propertyPredicate", "argument1", "argument2"])
            }
            "BuiltInAtom" => {
                let (node, arguments) = (self.blank(swrl("BuiltinAtom")), self.list(arguments, None));
                self.add(&node, swrl("builtin"), self.iri_of(atom)?);
                self.add(&node, swrl("arguments"), arguments);
                return Ok(node.into());
            }
            _ => return Err(atom.unknown()),
        };
        if arguments.len() != predicates.len() {
            return Err(atom.flaw(&format!("has {} parts, and needs {}", arguments.len(), predicates.len())));
        }
        let node = self.blank(swrl(class));
        predicates
            .iter()
            .zip(arguments)
            .for_each(|(predicate, value)| self.add(&node, swrl(predicate), value));
        Ok(node.into())
    }

    fn argument(&mut self, element: &Element) -> Result<Value> {
        if element.name() != "Variable" {
            return self.value(element);
        }
        let variable = self.iri_of(element)?.into();
        self.add(&variable, rdf::TYPE, swrl("Variable"));
        Ok(variable.into())
    }
}
