//! Names for blank nodes that derive from what is said of them and who says it. So one axiom has the
//! same triples in every file and syntax, and merging ontologies is a union of sets.

use foldhash::{HashMap, HashMapExt};
use oxrdf::{BlankNode, NamedOrBlankNode, Term};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::statement::Statement;

/// The links of a blank node in one direction.
#[derive(Clone, Default)]
struct Links {
    /// The sum of the hashes of those whose other end is not blank.
    ground: u64,
    /// The hash of the predicate, and the blank node at the other end.
    blank: Vec<(u64, usize)>,
}

impl Links {
    fn hash(&self, others: &[u64]) -> u64 {
        let blank = self.blank.iter().map(|&(predicate, other)| mix(predicate, others[other]));
        blank.fold(self.ground, u64::wrapping_add)
    }
}

fn mix(a: u64, b: u64) -> u64 {
    xxh3_64_with_seed(&a.to_le_bytes(), b)
}

/// Renames every blank node. Distinct nodes stay distinct, however alike they are.
pub(super) fn name_by_content(statements: &mut [Statement]) {
    let mut numbers = HashMap::<BlankNode, usize>::new();
    let mut number = |node: &BlankNode| {
        let next = numbers.len();
        *numbers.entry(node.clone()).or_insert(next)
    };
    let ends: Vec<_> = (statements.iter())
        .map(|Statement { triple, .. }| {
            (
                if let NamedOrBlankNode::BlankNode(node) = &triple.subject {
                    Some(number(node))
                } else {
                    None
                },
                if let Term::BlankNode(node) = &triple.object { Some(number(node)) } else { None },
            )
        })
        .collect();

    let (mut down, mut up) = (vec![Links::default(); numbers.len()], vec![Links::default(); numbers.len()]);
    let mut seen = foldhash::HashSet::default();
    for (Statement { triple, .. }, &ends) in statements.iter().zip(&ends) {
        if ends == (None, None) || !seen.insert(triple) {
            continue;
        }
        let predicate = xxh3_64(triple.predicate.as_str().as_bytes());
        let add = |links: &mut Links, other: String| {
            links.ground = links.ground.wrapping_add(xxh3_64_with_seed(other.as_bytes(), predicate));
        };
        match ends {
            (Some(subject), Some(object)) => {
                down[subject].blank.push((predicate, object));
                up[object].blank.push((predicate, subject));
            }
            (Some(subject), None) => add(&mut down[subject], triple.object.to_string()),
            (None, Some(object)) => add(&mut up[object], triple.subject.to_string()),
            (None, None) => {}
        }
    }

    let names = names(&down, &up);
    let node = |number: usize| BlankNode::new_unchecked(format!("n{:016x}", names[number]));
    for (Statement { triple, .. }, (subject, object)) in statements.iter_mut().zip(ends) {
        if let Some(subject) = subject {
            triple.subject = node(subject).into();
        }
        if let Some(object) = object {
            triple.object = node(object).into();
        }
    }
}

/// Hashes contents from the leaves up, then names from the roots down.
fn names(down: &[Links], up: &[Links]) -> Vec<u64> {
    let mut waiting: Vec<_> = down.iter().map(|links| links.blank.len()).collect();
    let mut order: Vec<_> = (0..down.len()).filter(|&node| waiting[node] == 0).collect();
    let (mut contents, mut done) = (vec![0; down.len()], 0);
    while let Some(&node) = order.get(done) {
        done += 1;
        contents[node] = down[node].hash(&contents);
        for &(_, parent) in &up[node].blank {
            waiting[parent] -= 1;
            if waiting[parent] == 0 {
                order.push(parent);
            }
        }
    }

    // A node that reaches a cycle has no leaves to start from. It takes in all nodes of that kind.
    let cyclic: Vec<_> = (0..down.len()).filter(|&node| waiting[node] > 0).collect();
    let shallow: Vec<_> =
        cyclic.iter().map(|&node| mix(down[node].hash(&contents), up[node].ground)).collect();
    let all = shallow.iter().copied().fold(0, u64::wrapping_add);
    cyclic.iter().zip(shallow).for_each(|(&node, hash)| contents[node] = mix(hash, all));

    let (mut names, unnamed) = (vec![0; down.len()], vec![0; down.len()]);
    let mut twins = HashMap::<u64, u64>::new();
    for &node in cyclic.iter().chain(order.iter().rev()) {
        let hash = mix(contents[node], up[node].hash(if waiting[node] > 0 { &unnamed } else { &names }));
        names[node] = mix(hash, *twins.entry(hash).and_modify(|count| *count += 1).or_default());
    }
    names
}
