//! A hazard as the paper's knowledge elements and their relations (its sections 3.5 and 4.3).

use foldhash::HashMap;
use geo_core::fold;

use super::{Concept, Fact, Hazard, Rank, Source, Surveyor, Value};
use crate::{Level, PART_OF, Place};

/// What an element is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "plain nouns")]
pub enum Role {
    Hazard,
    Part,
    Place,
    Material,
    Cause,
}

/// The type of values' nodes in a graph.
pub(crate) const VALUE: &str = "VALUE";

impl Role {
    pub(crate) const LABELS: [&str; 5] = ["HAZARD", "PART", "PLACE", "MATERIAL", "CAUSE"];

    /// Its nodes' type in a graph, such as `HAZARD`.
    pub fn label(self) -> &'static str {
        Self::LABELS[self as usize]
    }
}

/// K = (E, RE, <P, V>, Ref). Its RE are the [`Relation`]s that start at it.
#[derive(Clone, Debug)]
pub struct Element<'a> {
    /// E.
    pub name: &'a str,
    /// What E is.
    pub role: Role,
    /// E's type in the ontology.
    pub concept: Option<&'a Concept>,
    /// <P, V>.
    pub properties: Vec<&'a Fact<'a>>,
    /// Ref.
    pub source: Source<'a>,
    /// The gazetteer's place, if it is one.
    pub division: Option<Place<'a>>,
    /// What it shares with the same element of another hazard.
    pub(crate) key: String,
}

/// RE = (Tr, Esrc, Etarge, <P, V>).
#[derive(Clone, Debug)]
pub struct Relation<'a> {
    /// Tr, by the ontology's English label.
    pub name: &'a str,
    /// The subject's index among the elements.
    pub from: usize,
    /// The object's index.
    pub to: usize,
    /// Its properties, such as 东侧.
    pub modifiers: &'a [&'a str],
    /// Where it is stated.
    pub source: Source<'a>,
}

/// The elements of one hazard, which is the first of them.
#[derive(Clone, Debug, Default)]
pub struct Elements<'a> {
    /// Each once.
    pub elements: Vec<Element<'a>>,
    /// One for each statement.
    pub relations: Vec<Relation<'a>>,
    indices: HashMap<(&'static str, String), usize>,
}

/// It has no domain or range, so that nothing follows from a fact that failed a check.
const UNCHECKED: &str = "unchecked";

impl<'a> Elements<'a> {
    /// Its index, and whether it is new.
    fn add(
        &mut self,
        role: Role,
        key: String,
        name: &'a str,
        concept: Option<&'a Concept>,
        source: Source<'a>,
    ) -> (usize, bool) {
        let count = self.elements.len();
        let index = *self.indices.entry((role.label(), key.clone())).or_insert(count);
        if index == count {
            self.elements.push(Element {
                name,
                role,
                concept,
                properties: Vec::new(),
                source,
                division: None,
                key,
            });
        }
        (index, index == count)
    }

    fn relate(
        &mut self,
        from: usize,
        name: &'a str,
        to: usize,
        modifiers: &'a [&'a str],
        source: Source<'a>,
    ) {
        self.relations.push(Relation { name, from, to, modifiers, source });
    }

    /// Chains its units from the county down, and returns the smallest. Unlike the paper's
    /// SubClassOf, part-of does not make a village a kind of county.
    fn add_units(
        &mut self,
        surveyor: &'a Surveyor,
        hazard: &'a Hazard<'a>,
        source: Source<'a>,
    ) -> Option<usize> {
        const CLASSES: [(Rank, &str); 6] = [
            (Rank::Province, "Province"),
            (Rank::City, "City"),
            (Rank::County, "County"),
            (Rank::Township, "Township"),
            (Rank::Village, "Village"),
            (Rank::Hamlet, "AdministrativeDivision"),
        ];
        let listed = hazard.division.filter(|place| place.level() > Level::Country);
        let top = listed.and_then(|place| Rank::of(place.level()));
        // Without a county, two villages of one name need not be one.
        let mut key = listed.map_or_else(String::new, |place| format!("@{}", place.code()));
        let is_anchored = top >= Some(Rank::County);
        let mut above = None;
        for (rank, class) in CLASSES.into_iter().filter(|&(rank, _)| Some(rank) >= top) {
            let Some(name) = hazard.unit(rank) else { continue };
            if Some(rank) != top {
                key = if is_anchored {
                    format!("{key}/{name}")
                } else {
                    format!("{key}/{name}{:x}", source.document.fingerprint())
                };
            }
            let (index, _) = self.add(Role::Place, key.clone(), name, surveyor.concepts.get(class), source);
            self.elements[index].division = listed.filter(|_| Some(rank) == top);
            above
                .replace(index)
                .into_iter()
                .for_each(|above| self.relate(index, PART_OF, above, &[], source));
        }
        above
    }
}

impl Surveyor {
    /// A hazard, its parts, places, materials and causes, and the relations between them.
    pub fn elements<'a>(&'a self, hazard: &'a Hazard<'a>) -> Elements<'a> {
        let (mut all, identity) = (Elements::default(), hazard.identity());
        let name_of = |relation: &str| self.concepts.needed(relation).names.en.as_str();
        all.add(Role::Hazard, identity.clone(), &hazard.name, Some(hazard.class), hazard.mentions[0]);
        let addresses = hazard.facts.iter().filter(|fact| matches!(fact.value, Value::Address { .. }));
        let address = addresses.max_by_key(|fact| (fact.modifiers.len(), fact.source.span.len()));
        let source = address.map_or(hazard.mentions[0], |fact| fact.source);
        if let Some(place) = all.add_units(self, hazard, source) {
            all.relate(0, name_of("locatedIn"), place, address.map_or(&[], |fact| &fact.modifiers), source);
        }
        for fact in &hazard.facts {
            let mut owner = 0;
            if let Some(part) = fact.part {
                let body = fact.part_concept.filter(|part| part.is("Body")).map(Concept::local_name);
                let is_new;
                (owner, is_new) = all.add(
                    Role::Part,
                    format!("{identity}/{}", body.unwrap_or(part)),
                    part,
                    fact.part_concept,
                    fact.source,
                );
                if is_new {
                    all.relate(0, name_of("hasPart"), owner, &[], fact.source);
                }
            }
            let is_sound = fact.problem.is_none() && !fact.negated;
            let (words, relation) = (
                fact.source.text(),
                fact.concept.filter(|_| is_sound).map_or(UNCHECKED, |relation| &relation.names.en),
            );
            let ends = match &fact.value {
                Value::Material { rocks } if is_sound && !rocks.is_empty() => rocks
                    .iter()
                    .map(|rock| (Role::Material, rock.iri.clone(), rock.names.zh.as_str(), *rock))
                    .collect(),
                Value::Link { target } if target.is("Factor") && target.local_name() != "Factor" => {
                    vec![(Role::Cause, target.iri.clone(), target.names.zh.as_str(), *target)]
                }
                Value::Link { target } if target.is("Factor") => {
                    vec![(Role::Cause, fold(words), words, *target)]
                }
                Value::Link { target } if target.is("Hazard") => {
                    vec![(Role::Hazard, format!("{identity}>{}", fold(words)), words, *target)]
                }
                Value::Link { target } => {
                    let county = hazard.division.map_or(identity.as_str(), Place::code);
                    vec![(Role::Place, format!("{}@{county}", fold(words)), words, *target)]
                }
                _ => Vec::new(),
            };
            for (role, key, name, concept) in ends {
                let (end, _) = all.add(role, key, name, Some(concept), fact.source);
                all.relate(owner, relation, end, &fact.modifiers, fact.source);
            }
            if !matches!(fact.value, Value::Link { .. } | Value::Address { .. }) {
                all.elements[owner].properties.push(fact);
            }
        }
        all
    }
}
