//! The nodes and edges of survey reports' knowledge elements. As in the paper's Figure 5, a value
//! is a node, and its attribute the edge to it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use geo_core::Document;

use super::{Reading, Support, node};
use crate::naming::{Thing, division};
use crate::survey::{Element, Fact, Hazard, Role, Source, Surveyor, VALUE, Value};
use crate::{Evidence, Kind, Measure, Node, NodeId};

fn element_node(element: &Element) -> Node {
    let thing = element.division.as_ref().map_or_else(|| Thing::plain(element.key.clone()), division);
    let names = element
        .concept
        .filter(|concept| concept.names.zh == element.name && element.role != Role::Hazard)
        .map(|concept| concept.names.clone().into());
    let concept =
        element.concept.filter(|_| element.division.is_none()).map(|concept| concept.iri.as_str().into());
    node(
        Kind::Entity(element.role.label().into()),
        Thing { concept, names: thing.names.or(names), ..thing },
        element.name.to_owned(),
    )
}

/// Only a hazard's or part's own value goes by its property's name, so that no query takes a
/// buried road for the landslide.
fn property_name<'a>(fact: &Fact<'a>) -> &'a str {
    match fact.value {
        _ if fact.problem.is_some() => "unchecked",
        _ if fact.negated => "lacks",
        Value::Code => "code",
        Value::Position(_) => "position",
        Value::Material { .. } => "lithology",
        _ if fact.of_setting || fact.is_of_whole() && !fact.is_main() => "setting",
        _ => fact.concept.map_or("described as", |concept| &concept.names.en),
    }
}

fn value_node(owner: &Element, fact: &Fact) -> Node {
    let words = match fact.value {
        Value::Code | Value::Position(_) => fact.wording(),
        Value::Amount(amount) if amount.is_count() => fact.wording(),
        _ => [fact.attribute.unwrap_or_default(), &fact.wording()].join(" ").trim().to_owned(),
    };
    let key = format!("{}/{}/{words}", owner.key, property_name(fact));
    let measure = match fact.value {
        Value::Amount(amount) if fact.problem.is_none() => Some(amount.in_base_unit()),
        _ => None,
    };
    let measure = measure.map(|amount| Measure {
        min: amount.min,
        max: amount.max,
        unit: amount.unit.map(|unit| unit.name.to_owned()),
    });
    Node { measure: measure.map(Box::new), ..node(Kind::Entity(VALUE.into()), Thing::plain(key), words) }
}

/// What each of `papers` says of `sites`.
pub(super) fn read<'a>(
    surveyor: &'a Surveyor,
    sites: &'a [Hazard<'a>],
    papers: &'a [Document],
) -> Vec<Reading<'a>> {
    let numbers: HashMap<*const Document, usize> = papers.iter().map(std::ptr::from_ref).zip(0..).collect();
    let ids: Vec<_> = papers.iter().map(|paper| NodeId(paper.fingerprint())).collect();
    let mut readings: Vec<_> =
        papers.iter().map(|_| Reading { nodes: Vec::new(), edges: BTreeMap::new() }).collect();
    // Without a subject, the edge is from the report.
    let mut state =
        |from: Option<NodeId>, relation: &'a str, to: Node, modifiers: &[&str], source: Source| {
            let number = numbers[&std::ptr::from_ref(source.document)];
            let support: &mut Support =
                readings[number].edges.entry((from.unwrap_or(ids[number]), relation, to.id)).or_default();
            support.evidence.push(Evidence {
                subject: None,
                span: source.span,
                sentence: source.sentence,
                score: source.score,
            });
            support.modifiers.extend(modifiers.iter().map(|&modifier| modifier.to_owned()));
            readings[number].nodes.push(to);
        };
    for site in sites {
        let all = surveyor.elements(site);
        let nodes: Vec<_> = all.elements.iter().map(element_node).collect();
        site.mentions.iter().for_each(|&mention| state(None, "describes", nodes[0].clone(), &[], mention));
        for (element, own) in all.elements.iter().zip(&nodes) {
            if !matches!(element.role, Role::Hazard | Role::Part) {
                state(None, "mentions", own.clone(), &[], element.source);
            }
            for fact in &element.properties {
                state(
                    Some(own.id),
                    property_name(fact),
                    value_node(element, fact),
                    &fact.modifiers,
                    fact.source,
                );
            }
        }
        for relation in &all.relations {
            state(
                Some(nodes[relation.from].id),
                relation.name,
                nodes[relation.to].clone(),
                relation.modifiers,
                relation.source,
            );
        }
    }
    readings
}
