//! The graph as RDF, beside its ontology.

use std::fmt::Write as _;
use std::io::{self, Write};

use foldhash::HashMap;
use oxrdf::vocab::{rdf, rdfs};
use oxrdf::{Literal, NamedNode, Term, Triple};
use oxrdfio::{RdfFormat, RdfSerializer};

use crate::{Closure, Graph, Kind, Node, NodeId, Ontology, PART_OF, Placement, Syntax};

const OWN: &str = "urn:geokg:vocabulary:";
const NODE: &str = "urn:geokg:node:";
const TYPE: &str = "urn:geokg:type:";
const RELATION: &str = "urn:geokg:relation:";
const OWL: &str = "http://www.w3.org/2002/07/owl#";
const PREFIXES: [(&str, &str); 4] = [("gk", OWN), ("node", NODE), ("type", TYPE), ("rel", RELATION)];

fn iri(namespace: &str, name: &str) -> NamedNode {
    let mut iri = namespace.to_owned();
    for c in name.chars() {
        match c {
            ' ' => iri.push('_'),
            _ if c.is_alphanumeric() || matches!(c, '_' | '-') => iri.push(c),
            _ => c.to_string().bytes().for_each(|byte| _ = write!(iri, "%{byte:02X}")),
        }
    }
    NamedNode::new_unchecked(iri)
}

fn node_iri(id: NodeId) -> NamedNode {
    NamedNode::new_unchecked(format!("{NODE}{id}"))
}

fn class_iri(kind: &Kind) -> NamedNode {
    iri(if matches!(kind, Kind::Entity(_)) { TYPE } else { OWN }, kind.name())
}

fn about(subject: NamedNode, facts: Vec<(NamedNode, Term)>) -> impl Iterator<Item = Triple> {
    facts.into_iter().map(move |(predicate, object)| Triple::new(subject.clone(), predicate, object))
}

fn text(property: &str, value: &str) -> (NamedNode, Term) {
    (iri(OWN, property), Literal::new_simple_literal(value).into())
}

fn is_a(class: NamedNode) -> (NamedNode, Term) {
    (rdf::TYPE.into(), class.into())
}

fn label(label: impl Into<Literal>) -> (NamedNode, Term) {
    (rdfs::LABEL.into(), label.into().into())
}

impl Graph {
    /// Its nodes, edges and evidence, without the ontology. `docs/queries.md` has the vocabulary.
    pub fn rdf(&self) -> impl Iterator<Item = Triple> {
        let relations: HashMap<&str, NamedNode> =
            self.relations.iter().map(|name| (name.as_str(), iri(RELATION, name))).collect();
        let nodes = self.nodes().flat_map(|node| about(node_iri(node.id), self.node_facts(node)));
        let edges = self.triples().enumerate().flat_map(move |(number, triple)| {
            let [subject, object] = [triple.subject, triple.object].map(|node| node_iri(node.id));
            let edge = Triple::new(subject, relations[triple.relation].clone(), object);
            let evidence = about(iri(NODE, &format!("e{number}")), evidence_facts(&triple, &edge));
            [edge].into_iter().chain(evidence)
        });
        self.vocabulary().into_iter().chain(nodes).chain(edges)
    }

    /// Its triples and its ontology's, with all that follows from them, for SPARQL and explanations.
    ///
    /// # Errors
    /// If too many facts follow.
    pub fn reason(&self) -> crate::Result<Closure> {
        Ok(self.prefixed_ontology().reason(self.rdf())?.with_language(self.language().code()))
    }

    fn prefixed_ontology(&self) -> Ontology {
        let mut ontology = self.schema.ontology.clone();
        for (prefix, namespace) in PREFIXES {
            ontology.set_prefix(prefix, namespace).expect("a well-formed prefix");
        }
        ontology
    }

    /// Each type under its class, and each relation under the ontology's property of that name.
    fn vocabulary(&self) -> Vec<Triple> {
        let (ontology, mut triples) = (&self.schema.ontology, Vec::new());
        for (kind, _) in self.counts() {
            let mut facts = vec![is_a(iri(OWL, "Class")), label(kind.name())];
            let class = self.schema.class(kind.name()).filter(|_| matches!(kind, Kind::Entity(_)));
            facts.extend(
                class.map(|class| (rdfs::SUB_CLASS_OF.into(), NamedNode::new_unchecked(class).into())),
            );
            triples.extend(about(class_iri(kind), facts));
        }
        let properties = ontology.object_properties();
        for relation in &self.relations {
            let mut facts = vec![is_a(iri(OWL, "ObjectProperty")), label(relation.as_str())];
            facts.extend((relation == PART_OF).then(|| is_a(iri(OWL, "TransitiveProperty"))));
            let mut named = ontology.find(relation);
            named.retain(|iri| properties.binary_search(iri).is_ok());
            if let [property] = named[..] {
                facts.push((rdfs::SUB_PROPERTY_OF.into(), NamedNode::new_unchecked(property).into()));
            }
            triples.extend(about(iri(RELATION, relation), facts));
        }
        triples
    }

    fn node_facts(&self, node: &Node) -> Vec<(NamedNode, Term)> {
        let mut facts =
            vec![is_a(iri(OWL, "NamedIndividual")), is_a(class_iri(&node.kind)), text("name", &node.name)];
        facts.extend(self.class(node).map(|class| is_a(NamedNode::new_unchecked(class))));
        match node.names.as_deref() {
            Some(names) => facts.extend([("zh", &names.zh), ("en", &names.en)].map(|(language, name)| {
                label(Literal::new_language_tagged_literal_unchecked(name, language))
            })),
            None => facts.push(label(node.name.as_str())),
        }
        facts.extend(
            node.concept
                .as_deref()
                .map(|concept| (iri(OWN, "concept"), NamedNode::new_unchecked(concept).into())),
        );
        match node.place.as_deref() {
            Some(Placement::Is(code)) => facts.push(text("code", code)),
            Some(Placement::OneOf(codes)) => facts.extend(codes.iter().map(|code| text("candidate", code))),
            _ => {}
        }
        if let Some(measure) = node.measure.as_deref() {
            let ends = [("min", measure.min), ("max", measure.max)].into_iter();
            facts.extend(ends.filter_map(|(name, end)| Some((iri(OWN, name), Literal::from(end?).into()))));
            facts.extend(measure.unit.as_deref().map(|unit| text("unit", unit)));
        }
        if let Some(paper) = self.paper(node.id) {
            facts.push(text("id", &paper.id));
            facts.extend(paper.meta.doi.as_deref().map(|doi| text("doi", doi)));
            facts.extend(
                paper.meta.year.map(|year| (iri(OWN, "year"), Literal::from(i64::from(year)).into())),
            );
        }
        facts
    }
}

fn evidence_facts(triple: &crate::Triple, edge: &Triple) -> Vec<(NamedNode, Term)> {
    let Some((paper, place)) = triple.paper.zip(triple.best_evidence()) else { return Vec::new() };
    let mut facts = vec![
        (rdf::SUBJECT.into(), edge.subject.clone().into()),
        (rdf::PREDICATE.into(), edge.predicate.clone().into()),
        (rdf::OBJECT.into(), edge.object.clone()),
        text("mention", &paper.text()[place.span]),
        text("sentence", &paper.text()[place.sentence]),
    ];
    facts.extend(triple.paper_node().map(|paper| (iri(OWN, "paper"), node_iri(paper).into())));
    facts.extend(triple.modifiers.map(|modifiers| text("modifiers", modifiers)));
    facts.extend(place.score.map(|score| (iri(OWN, "score"), Literal::from(score).into())));
    facts
}

/// Two Turtle documents, one after the other, are one.
pub(super) fn write(graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    let ontology = graph.prefixed_ontology();
    ontology.write(&mut *out, Syntax::Turtle).map_err(io::Error::other)?;
    let mut turtle = RdfSerializer::from_format(RdfFormat::Turtle);
    for (prefix, namespace) in ontology.prefixes() {
        turtle = turtle.clone().with_prefix(prefix, namespace).unwrap_or(turtle);
    }
    let mut turtle = turtle.for_writer(out);
    graph.rdf().try_for_each(|triple| turtle.serialize_triple(&triple))?;
    turtle.finish().map(drop)
}
