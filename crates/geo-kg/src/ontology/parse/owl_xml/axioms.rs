//! Axioms and assertions.

use oxrdf::NamedNode;
use oxrdf::vocab::{rdf, rdfs};

use super::expressions::entity_class;
use super::{Element, Mapping, Result, owl};

impl Mapping {
    pub(super) fn axiom(&mut self, axiom: &Element) -> Result<()> {
        match axiom.name() {
            "Declaration" => {
                let [entity] = axiom.exactly()?;
                let class = entity_class(entity).ok_or_else(|| entity.unknown())?;
                self.state(axiom, &self.entity(entity)?.into(), rdf::TYPE, class)
            }
            "SubClassOf" => self.pair(axiom, rdfs::SUB_CLASS_OF),
            "SubObjectPropertyOf" if axiom.exactly::<2>()?[0].name() == "ObjectPropertyChain" => {
                let [chain, property] = axiom.exactly()?;
                let (property, chain) = (self.node(property)?, self.list_of(&chain.parts)?);
                self.state(axiom, &property, owl("propertyChainAxiom"), chain)
            }
            "SubObjectPropertyOf" | "SubDataPropertyOf" | "SubAnnotationPropertyOf" => {
                self.pair(axiom, rdfs::SUB_PROPERTY_OF)
            }
            "ObjectPropertyDomain" | "DataPropertyDomain" | "AnnotationPropertyDomain" => {
                self.pair(axiom, rdfs::DOMAIN)
            }
            "ObjectPropertyRange" | "DataPropertyRange" | "AnnotationPropertyRange" => {
                self.pair(axiom, rdfs::RANGE)
            }
            "InverseObjectProperties" => self.pair(axiom, owl("inverseOf")),
            "DatatypeDefinition" => self.pair(axiom, owl("equivalentClass")),
            "EquivalentClasses" => self.all_alike(axiom, "equivalentClass"),
            "EquivalentObjectProperties" | "EquivalentDataProperties" => {
                self.all_alike(axiom, "equivalentProperty")
            }
            "SameIndividual" => self.all_alike(axiom, "sameAs"),
            "DisjointClasses" => self.all_apart(axiom, "disjointWith", "AllDisjointClasses"),
            "DisjointObjectProperties" | "DisjointDataProperties" => {
                self.all_apart(axiom, "propertyDisjointWith", "AllDisjointProperties")
            }
            "DifferentIndividuals" => self.all_apart(axiom, "differentFrom", "AllDifferent"),
            "DisjointUnion" => self.class_and_list(axiom, "disjointUnionOf"),
            "HasKey" => self.class_and_list(axiom, "hasKey"),
            "FunctionalObjectProperty"
            | "FunctionalDataProperty"
            | "InverseFunctionalObjectProperty"
            | "ReflexiveObjectProperty"
            | "IrreflexiveObjectProperty"
            | "SymmetricObjectProperty"
            | "AsymmetricObjectProperty"
            | "TransitiveObjectProperty" => {
                let property = self.node(&axiom.exactly::<1>()?[0])?;
                self.state(
                    axiom,
                    &property,
                    rdf::TYPE,
                    owl(&axiom.name().replace("Object", "").replace("Data", "")),
                )
            }
            "ClassAssertion" => {
                let [class, individual] = axiom.exactly()?;
                let (individual, class) = (self.node(individual)?, self.value(class)?);
                self.state(axiom, &individual, rdf::TYPE, class)
            }
            "ObjectPropertyAssertion" | "DataPropertyAssertion" | "AnnotationAssertion" => {
                self.assertion(axiom)
            }
            "NegativeObjectPropertyAssertion" => self.denial(axiom, "targetIndividual"),
            "NegativeDataPropertyAssertion" => self.denial(axiom, "targetValue"),
            "DLSafeRule" => self.rule(axiom),
            _ => Err(axiom.unknown()),
        }
    }

    fn pair(&mut self, axiom: &Element, predicate: impl Into<NamedNode>) -> Result<()> {
        let [subject, object] = axiom.exactly()?;
        let (subject, object) = (self.node(subject)?, self.value(object)?);
        self.state(axiom, &subject, predicate, object)
    }

    fn all_alike(&mut self, axiom: &Element, predicate: &str) -> Result<()> {
        let nodes = axiom.parts.iter().map(|part| self.node(part)).collect::<Result<Vec<_>>>()?;
        // Each pair repeats the annotations, which must not grow with the square of the input.
        if nodes.len().saturating_sub(2) * size(&axiom.annotations) > 10_000 {
            return Err(axiom.flaw("has too many parts and annotations"));
        }
        nodes.windows(2).try_for_each(|pair| self.state(axiom, &pair[0], owl(predicate), pair[1].clone()))
    }

    fn all_apart(&mut self, axiom: &Element, predicate: &str, class: &str) -> Result<()> {
        if axiom.parts.len() == 2 {
            return self.pair(axiom, owl(predicate));
        }
        let (node, members) = (self.blank(owl(class)), self.list_of(&axiom.parts)?);
        self.add(&node, owl("members"), members);
        self.annotate(&node, axiom)
    }

    fn class_and_list(&mut self, axiom: &Element, predicate: &str) -> Result<()> {
        let (class, items) = axiom.parts.split_first().ok_or_else(|| axiom.flaw("needs a class"))?;
        let (class, items) = (self.node(class)?, self.list_of(items)?);
        self.state(axiom, &class, owl(predicate), items)
    }

    fn assertion(&mut self, axiom: &Element) -> Result<()> {
        let (property, subject, object) = match axiom.exactly()? {
            [inverse, object, subject] if inverse.name() == "ObjectInverseOf" => {
                (&inverse.exactly::<1>()?[0], subject, object)
            }
            [property, subject, object] => (property, subject, object),
        };
        let (subject, object) = (self.node(subject)?, self.value(object)?);
        self.state(axiom, &subject, self.entity(property)?, object)
    }

    fn denial(&mut self, axiom: &Element, target: &str) -> Result<()> {
        let node = self.blank(owl("NegativePropertyAssertion"));
        for (predicate, part) in
            ["assertionProperty", "sourceIndividual", target].iter().zip(axiom.exactly::<3>()?)
        {
            let value = self.value(part)?;
            self.add(&node, owl(predicate), value);
        }
        self.annotate(&node, axiom)
    }
}

fn size(annotations: &[Element]) -> usize {
    annotations.iter().map(|annotation| 1 + size(&annotation.annotations)).sum()
}
