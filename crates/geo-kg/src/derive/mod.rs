//! From papers to nodes and edges, in an order that depends on nothing but their content.

mod surveys;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;
use geo_core::{Document, Span, excerpt};
use rayon::prelude::*;

use crate::naming::{Naming, Thing};
use crate::parts::Edge;
use crate::survey::{Inner, Primitive, Surveyor};
use crate::{Evidence, Kind, Node, NodeId, PART_OF, Placement, Result, Schema, bibliography};

/// An entity is linked to at most this many that follow it in its sentence, which may be a table.
const REACH: usize = 20;
/// Papers are read this many at a time, which bounds what waits to be added.
const CHUNK: usize = 2048;

pub(crate) struct Derived {
    /// The papers first, in their order; then the others by id.
    pub nodes: Vec<Node>,
    pub relations: Vec<String>,
    pub edges: Vec<(u32, u32, Edge)>,
}

#[derive(Default)]
struct Support {
    evidence: Vec<Evidence>,
    modifiers: BTreeSet<String>,
}

/// What one paper says.
struct Reading<'a> {
    /// Each with the spelling that it has here.
    nodes: Vec<Node>,
    edges: BTreeMap<(NodeId, &'a str, NodeId), Support>,
}

fn node(kind: Kind, Thing { key, names, concept, place }: Thing, name: String) -> Node {
    let (names, concept) =
        (names.map(|names| Box::new(Arc::unwrap_or_clone(names))), concept.as_deref().map(Box::from));
    Node {
        id: NodeId::of(&kind, &key),
        kind,
        name,
        names,
        concept,
        place: place.map(Box::new),
        measure: None,
    }
}

fn read<'a>(paper: &'a Document, schema: &'a Schema, naming: &Naming) -> Reading<'a> {
    let (id, text, entities, sentences) =
        (NodeId(paper.fingerprint()), paper.text(), paper.annotations(), paper.sentences());
    let mut reading = Reading { nodes: Vec::new(), edges: BTreeMap::new() };
    let mut ids = Vec::new();
    // Other domains have a type ROCK too.
    let is_survey = schema.surveys && paper.entities().any(|entity| Primitive::of(entity.label()).is_some());
    for (entity, thing) in entities.iter().zip(naming.resolve(paper)) {
        let spelling = || {
            entity
                .parts()
                .iter()
                .flat_map(|&part| text[part].split_whitespace())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let is_primitive =
            is_survey && (Primitive::of(&entity.label).is_some() || Inner::of(&entity.label).is_some());
        let named = thing
            .filter(|_| !is_primitive)
            .map(|thing| node(Kind::Entity(entity.label.as_str().into()), thing, spelling()));
        ids.push(named.as_ref().map(|node| node.id));
        reading.nodes.extend(named);
    }

    let mut support = |from: Option<usize>, relation, to: usize| {
        let (subject, span) = (from.map(|from| entities[from].span), entities[to].span);
        let both =
            subject.map_or(span, |other| Span::new(other.start.min(span.start), other.end.max(span.end)));
        let score =
            from.and_then(|from| entities[from].score).into_iter().chain(entities[to].score).reduce(f32::min);
        if let Some((from, to)) = from.map_or(Some(id), |from| ids[from]).zip(ids[to]) {
            let evidence = Evidence { subject, span, sentence: both.context(text, &sentences), score };
            reading.edges.entry((from, relation, to)).or_default().evidence.push(evidence);
        }
    };
    entities
        .iter()
        .enumerate()
        .for_each(|(index, entity)| support(None, schema.relation(&entity.label), index));
    paper.relations().iter().for_each(|relation| support(Some(relation.from), &relation.label, relation.to));

    let sentence_of =
        |index: usize| sentences.partition_point(|sentence| sentence.end <= entities[index].span.start);
    let mut order: Vec<_> = (0..entities.len())
        .filter(|_| !schema.links.is_empty())
        .map(|index| (sentence_of(index), entities[index].span, index))
        .collect();
    order.sort_unstable();
    for (place, &(sentence, _, first)) in order.iter().enumerate() {
        let later = order[place + 1..].iter().take(REACH).take_while(|other| other.0 == sentence);
        for (from, to) in later
            .filter(|other| ids[other.2] != ids[first])
            .flat_map(|&(.., second)| [(first, second), (second, first)])
        {
            let links = schema
                .links
                .iter()
                .filter(|link| link.from == entities[from].label && link.to == entities[to].label);
            links.for_each(|link| support(Some(from), &link.relation, to));
        }
    }

    for (relation, kind, key, name) in bibliography::fields(&paper.meta) {
        let field = node(kind, Thing::plain(key), name);
        reading.edges.entry((id, relation, field.id)).or_default();
        reading.nodes.push(field);
    }
    reading
}

/// Nodes as they are seen, with how often each spelling is.
#[derive(Default)]
struct Sightings(HashMap<NodeId, (Node, BTreeMap<String, usize>)>);

impl Sightings {
    /// Says whether it is new.
    fn add(&mut self, mut seen: Node, weight: usize) -> bool {
        let (name, known) = (std::mem::take(&mut seen.name), self.0.len());
        let names = seen.names.take();
        let (node, spellings) = self.0.entry(seen.id).or_insert((seen, BTreeMap::new()));
        node.names = node.names.take().into_iter().chain(names).min();
        *spellings.entry(name).or_default() += weight;
        self.0.len() > known
    }

    fn into_nodes(self) -> Vec<Node> {
        let named = |(node, spellings): (Node, BTreeMap<String, usize>)| Node {
            name: spellings.into_iter().min_by_key(|&(_, count)| Reverse(count)).unwrap_or_default().0,
            ..node
        };
        let mut nodes: Vec<_> = self.0.into_values().map(named).collect();
        nodes.sort_unstable_by_key(|node| node.id);
        nodes
    }

    /// Adds the divisions and countries above each place, and returns each place with its parent.
    fn chain_places(&mut self, naming: &Naming) -> Vec<(NodeId, NodeId)> {
        let places = self
            .0
            .values()
            .filter_map(|(node, _)| Some((node.id, node.kind.clone(), (**node.place.as_ref()?).clone())));
        let (mut waiting, mut steps): (Vec<(_, _, Placement)>, _) = (places.collect(), Vec::new());
        while let Some((id, kind, place)) = waiting.pop() {
            let Some(thing) = naming.parent(kind.name(), &place) else { continue };
            let (place, name) =
                (thing.place.clone(), thing.names.as_ref().map(|names| names.zh.clone()).unwrap_or_default());
            let parent = node(kind.clone(), thing, name);
            steps.extend((parent.id != id).then_some((id, parent.id)));
            let id = parent.id;
            if self.add(parent, 0) {
                waiting.extend(place.map(|place| (id, kind, place)));
            }
        }
        steps
    }
}

pub(crate) fn derive(papers: &[Document], schema: &Schema) -> Result<Derived> {
    let mut naming = Naming::new(schema)?;
    naming.learn(papers);
    let (mut seen, mut edges) = (Sightings::default(), Vec::new());
    let surveyor = schema.surveys.then(|| Surveyor::new(schema)).transpose()?;
    let sites = surveyor.as_ref().map(|surveyor| surveyor.sites(papers)).unwrap_or_default();
    let mut surveyed = surveyor.iter().flat_map(|surveyor| surveys::read(surveyor, &sites, papers));
    for (number, chunk) in papers.chunks(CHUNK).enumerate() {
        let readings: Vec<_> = chunk.par_iter().map(|paper| read(paper, schema, &naming)).collect();
        for (paper, reading) in (number * CHUNK..).zip(readings).flat_map(|(paper, reading)| {
            [Some(reading), surveyed.next()].into_iter().flatten().map(move |reading| (paper, reading))
        }) {
            reading.nodes.into_iter().for_each(|node| _ = seen.add(node, 1));
            edges
                .extend(reading.edges.into_iter().map(|(edge, support)| (edge, Some(paper as u32), support)));
        }
    }
    let mut steps = seen.chain_places(&naming);
    steps.sort_unstable();
    edges.extend(
        steps.into_iter().map(|(place, parent)| ((place, PART_OF, parent), None, Support::default())),
    );

    let paper = |paper: &Document| {
        let name = paper.meta.title.clone().unwrap_or_else(|| excerpt(paper.text().trim()));
        Node {
            id: NodeId(paper.fingerprint()),
            kind: Kind::Paper,
            name,
            names: None,
            concept: None,
            place: None,
            measure: None,
        }
    };
    let nodes: Vec<Node> = papers.iter().map(paper).chain(seen.into_nodes()).collect();
    let index: HashMap<NodeId, u32> = nodes.iter().map(|node| node.id).zip(0..).collect();
    let (mut relations, mut numbers) = (Vec::new(), HashMap::default());
    let edges = edges.into_iter().map(|((from, relation, to), paper, Support { evidence, modifiers })| {
        let relation = *numbers.entry(relation).or_insert_with(|| {
            relations.push(relation.to_owned());
            relations.len() as u32 - 1
        });
        let modifiers = (!modifiers.is_empty()).then(|| Vec::from_iter(modifiers).join("; ").into());
        (index[&from], index[&to], Edge { relation, paper, evidence: evidence.into(), modifiers })
    });
    Ok(Derived { edges: edges.collect(), nodes, relations })
}
