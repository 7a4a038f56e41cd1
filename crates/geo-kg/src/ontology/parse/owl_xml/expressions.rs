//! Entities, literals, class expressions and data ranges.

use oxrdf::vocab::{rdf, rdfs, xsd};
use oxrdf::{BlankNode, Literal, NamedNode, NamedOrBlankNode, Term};

use super::{Element, Mapping, Result, owl};
use crate::ontology::parse::rdf_xml::language;
use crate::ontology::statement::Value;
use crate::ontology::terms::{RDF, named};

/// The class that declares an entity of this kind.
pub(super) fn entity_class(element: &Element) -> Option<NamedNode> {
    match element.name() {
        name @ ("Class" | "ObjectProperty" | "AnnotationProperty" | "NamedIndividual") => Some(owl(name)),
        "DataProperty" => Some(owl("DatatypeProperty")),
        "Datatype" => Some(rdfs::DATATYPE.into()),
        _ => None,
    }
}

impl Mapping {
    /// The IRI of a class, a property or another named thing.
    pub(super) fn entity(&self, element: &Element) -> Result<NamedNode> {
        let is_named = entity_class(element).is_some() || matches!(element.name(), "IRI" | "AbbreviatedIRI");
        if !is_named {
            return Err(element.unknown());
        }
        if let Some(child) = element.parts.iter().chain(&element.annotations).next() {
            return Err(child.unknown());
        }
        self.iri_of(element)
    }

    pub(super) fn iri_of(&self, element: &Element) -> Result<NamedNode> {
        let abbreviated = match (element.name(), element.tag.attribute("abbreviatedIRI")) {
            ("IRI", _) => return Ok(self.iri(&element.text)),
            ("AbbreviatedIRI", _) => element.text.trim(),
            (_, Some(abbreviated)) => abbreviated,
            (_, None) => return Ok(self.iri(element.required("IRI")?)),
        };
        let (prefix, local) = abbreviated.split_once(':').unwrap_or(("", abbreviated));
        let undeclared = || element.flaw(&format!("uses the prefix {prefix:?}, which is not declared"));
        Ok(named(self.prefixes.get(prefix).ok_or_else(undeclared)?, local))
    }

    pub(super) fn values(&mut self, elements: &[Element]) -> Result<Vec<Value>> {
        elements.iter().map(|element| self.value(element)).collect()
    }

    pub(super) fn list_of(&mut self, elements: &[Element]) -> Result<Value> {
        let items = self.values(elements)?;
        Ok(self.list(items, None))
    }

    /// Anything but a literal.
    pub(super) fn node(&mut self, element: &Element) -> Result<NamedOrBlankNode> {
        match self.value(element)?.0 {
            Term::NamedNode(node) => Ok(node.into()),
            Term::BlankNode(node) => Ok(node.into()),
            Term::Literal(_) => Err(element.unknown()),
        }
    }

    pub(super) fn value(&mut self, element: &Element) -> Result<Value> {
        if let Some(annotation) = element.annotations.first() {
            return Err(annotation.unknown());
        }
        let (class, kind) = match (element.name().strip_prefix("Object"), element.name().strip_prefix("Data"))
        {
            (Some(kind), _) => (owl("Class"), kind),
            (_, Some(kind)) => (rdfs::DATATYPE.into(), kind),
            _ => (owl("Class"), ""),
        };
        let (predicate, object) = match (element.name(), kind) {
            ("Literal", _) => return self.literal(element),
            ("AnonymousIndividual", _) => {
                element.exactly::<0>()?;
                return Ok(BlankNode::new_unchecked(format!("_{}", element.required("nodeID")?)).into());
            }
            ("ObjectInverseOf", _) => {
                let ([property], node) = (element.exactly()?, BlankNode::default().into());
                self.add(&node, owl("inverseOf"), self.entity(property)?);
                return Ok(node.into());
            }
            ("DatatypeRestriction", _) => return self.datatype_restriction(element),
            (_, "IntersectionOf") => ("intersectionOf", self.list_of(&element.parts)?),
            (_, "UnionOf") => ("unionOf", self.list_of(&element.parts)?),
            (_, "OneOf") => ("oneOf", self.list_of(&element.parts)?),
            ("ObjectComplementOf", _) => ("complementOf", self.value(&element.exactly::<1>()?[0])?),
            ("DataComplementOf", _) => ("datatypeComplementOf", self.value(&element.exactly::<1>()?[0])?),
            (_, "SomeValuesFrom") => return self.restriction(element, "someValuesFrom"),
            (_, "AllValuesFrom") => return self.restriction(element, "allValuesFrom"),
            (_, "HasValue") => return self.restriction(element, "hasValue"),
            ("ObjectHasSelf", _) => {
                let node = self.restriction_on(element.exactly::<1>()?)?;
                self.add(&node, owl("hasSelf"), Literal::from(true));
                return Ok(node.into());
            }
            (_, "MinCardinality") => {
                return self.cardinality(element, "minCardinality", "minQualifiedCardinality");
            }
            (_, "MaxCardinality") => {
                return self.cardinality(element, "maxCardinality", "maxQualifiedCardinality");
            }
            (_, "ExactCardinality") => {
                return self.cardinality(element, "cardinality", "qualifiedCardinality");
            }
            _ => return Ok(self.entity(element)?.into()),
        };
        let node = self.blank(class);
        self.add(&node, owl(predicate), object);
        Ok(node.into())
    }

    fn literal(&self, element: &Element) -> Result<Value> {
        element.exactly::<0>()?;
        let language = language(element.tag.attribute("xml:lang").unwrap_or_default(), element.tag.line)?;
        let datatype = element.tag.attribute("datatypeIRI").map(|iri| self.iri(iri));
        Ok(match datatype.filter(|datatype| language.is_empty() && *datatype != named(RDF, "PlainLiteral")) {
            Some(datatype) if datatype == xsd::STRING => Value::typed_string(&element.text),
            Some(datatype) => Literal::new_typed_literal(&element.text, datatype).into(),
            None => Value::text(&element.text, &language),
        })
    }

    fn restriction_on(&mut self, properties: &[Element]) -> Result<NamedOrBlankNode> {
        let (predicate, object) = match properties {
            [property] => ("onProperty", self.value(property)?),
            _ => ("onProperties", self.list_of(properties)?),
        };
        let node = self.blank(owl("Restriction"));
        self.add(&node, owl(predicate), object);
        Ok(node)
    }

    fn restriction(&mut self, element: &Element, predicate: &str) -> Result<Value> {
        let parts = element.parts.split_last().filter(|(_, properties)| !properties.is_empty());
        let (filler, properties) = parts.ok_or_else(|| element.flaw("needs a property and its values"))?;
        let (node, filler) = (self.restriction_on(properties)?, self.value(filler)?);
        self.add(&node, owl(predicate), filler);
        Ok(node.into())
    }

    fn cardinality(&mut self, element: &Element, plain: &str, qualified: &str) -> Result<Value> {
        let count = Literal::new_typed_literal(element.required("cardinality")?, xsd::NON_NEGATIVE_INTEGER);
        if element.parts.len() == 1 {
            let node = self.restriction_on(&element.parts)?;
            self.add(&node, owl(plain), count);
            return Ok(node.into());
        }
        let [_, filler] = element.exactly()?;
        let (node, filler) = (self.restriction_on(&element.parts[..1])?, self.value(filler)?);
        self.add(&node, owl(qualified), count);
        self.add(
            &node,
            owl(if element.name().starts_with("Data") { "onDataRange" } else { "onClass" }),
            filler,
        );
        Ok(node.into())
    }

    fn datatype_restriction(&mut self, element: &Element) -> Result<Value> {
        let (datatype, facets) =
            element.parts.split_first().ok_or_else(|| element.flaw("needs a datatype"))?;
        let mut items = Vec::new();
        for facet in facets {
            if facet.name() != "FacetRestriction" {
                return Err(facet.unknown());
            }
            let (limit, node) = (self.value(&facet.exactly::<1>()?[0])?, BlankNode::default().into());
            self.add(&node, self.iri(facet.required("facet")?), limit);
            items.push(node.into());
        }
        let (node, facets) = (BlankNode::default().into(), self.list(items, None));
        self.add(&node, rdf::TYPE, rdfs::DATATYPE);
        self.add(&node, owl("onDatatype"), self.entity(datatype)?);
        self.add(&node, owl("withRestrictions"), facets);
        Ok(node.into())
    }
}
