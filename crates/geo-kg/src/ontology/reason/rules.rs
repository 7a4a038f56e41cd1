//! Semi-naive forward chaining: each fact is taken once, and joined with those taken before it.

use foldhash::HashMap;
use indexmap::IndexSet;

use crate::ontology::terms::*;
use crate::{Error, Result};

pub(super) type Facts = IndexSet<Ids, foldhash::fast::RandomState>;

/// A rule of inference, with its names in the OWL 2 RL profile. The trivial facts that something is
/// its own subclass, subproperty or equivalent are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// A member of a class is one of its superclass (cax-sco, cax-eqc).
    Subclass,
    /// What a property links, its superproperty links (prp-spo1, prp-eqp).
    Subproperty,
    /// The inverse links the same things the other way (prp-inv).
    Inverse,
    /// A symmetric property holds both ways (prp-symp).
    Symmetric,
    /// Transitive properties, subclass and subproperty hold along a chain (prp-trp, scm-sco, scm-spo).
    Transitive,
    /// A subject is in its property's domain (prp-dom).
    Domain,
    /// An object is in its property's range (prp-rng).
    Range,
    /// Two are equivalent just if each is under the other (scm-eqc, scm-eqp).
    Equivalence,
}

/// A fact's place among all.
type Position = u32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Reason {
    pub rule: Rule,
    /// With the last repeated if there are only two.
    pub premises: [Position; 3],
    /// Whether two earlier facts of the same predicate make a chain that says the same. Chains follow
    /// only the other facts, which keeps a hierarchy's closure quadratic rather than cubic.
    shortcut: bool,
}

/// What an axiom makes of each fact of a property.
#[derive(Clone, Copy)]
struct Consequence {
    rule: Rule,
    /// The other property, or the class.
    target: TermId,
    axiom: Position,
}

/// Terms at the other end of facts, with those facts.
type Links = HashMap<TermId, Vec<(TermId, Position)>>;

/// The facts of a transitive property.
#[derive(Default)]
struct Chains {
    axiom: Option<Position>,
    /// By subject, without shortcuts.
    steps: Links,
    /// By object.
    arrivals: Links,
}

#[derive(Default)]
struct Property {
    facts: Vec<Position>,
    consequences: Vec<Consequence>,
    chains: Option<Chains>,
}

struct Derived<'a> {
    terms: &'a Terms,
    facts: &'a mut Facts,
    given: usize,
    reasons: Vec<Reason>,
}

struct Reasoner<'a> {
    derived: Derived<'a>,
    properties: HashMap<TermId, Property>,
    members: Links,
    superclasses: Links,
}

/// Appends all that follows from `facts`, and gives the reason for each.
pub(super) fn infer(terms: &Terms, facts: &mut Facts) -> Result<Vec<Reason>> {
    // The closure of a long chain is quadratic.
    let limit = 5_000_000 + 20 * facts.len();
    let hierarchy = |id| (id, Property { chains: Some(Chains::default()), ..Property::default() });
    let mut reasoner = Reasoner {
        derived: Derived { terms, given: facts.len(), facts, reasons: Vec::new() },
        properties: [SUBCLASS, SUBPROPERTY].into_iter().map(hierarchy).collect(),
        members: Links::default(),
        superclasses: Links::default(),
    };
    let mut at = 0;
    while let Some(&fact) = reasoner.derived.facts.get_index(at as usize) {
        reasoner.take_as_fact(fact, at);
        reasoner.take_as_axiom(fact, at);
        at += 1;
        if reasoner.derived.reasons.len() > limit {
            return Err(Error::TooManyInferences { limit });
        }
    }
    Ok(reasoner.derived.reasons)
}

impl Reasoner<'_> {
    fn take_as_fact(&mut self, [subject, predicate, object]: Ids, at: Position) {
        let property = self.properties.entry(predicate).or_default();
        property.facts.push(at);
        property.consequences.iter().for_each(|&consequence| self.derived.apply(consequence, at));
        if let Some(chains) = &mut property.chains {
            self.derived.chain(chains, at);
        }
        if predicate == TYPE {
            self.members.entry(object).or_default().push((subject, at));
            for &(class, axiom) in linked(&self.superclasses, object) {
                self.derived.add([subject, TYPE, class], Rule::Subclass, [at, axiom, axiom], false);
            }
        }
    }

    fn take_as_axiom(&mut self, [subject, predicate, object]: Ids, at: Position) {
        match (predicate, object) {
            (DOMAIN, _) => self.imply(subject, Rule::Domain, object, at),
            (RANGE, _) => self.imply(subject, Rule::Range, object, at),
            (TYPE, SYMMETRIC) => self.imply(subject, Rule::Symmetric, subject, at),
            (INVERSE, _) => {
                self.imply(subject, Rule::Inverse, object, at);
                self.imply(object, Rule::Inverse, subject, at);
            }
            (TYPE, TRANSITIVE) => {
                let property = self.properties.entry(subject).or_default();
                if property.chains.is_none() {
                    let chains = property.chains.insert(Chains { axiom: Some(at), ..Chains::default() });
                    property.facts.iter().for_each(|&fact| self.derived.chain(chains, fact));
                }
            }
            (EQUIVALENT_CLASS | EQUIVALENT_PROPERTY, _) => {
                let under = if predicate == EQUIVALENT_CLASS { SUBCLASS } else { SUBPROPERTY };
                self.derived.add([subject, under, object], Rule::Equivalence, [at; 3], false);
                self.derived.add([object, under, subject], Rule::Equivalence, [at; 3], false);
            }
            (SUBCLASS, _) => {
                self.derived.equate(at, EQUIVALENT_CLASS);
                if !self.derived.is_shortcut(at) {
                    self.superclasses.entry(subject).or_default().push((object, at));
                    for &(member, fact) in linked(&self.members, subject) {
                        self.derived.add([member, TYPE, object], Rule::Subclass, [fact, at, at], false);
                    }
                }
            }
            (SUBPROPERTY, _) => {
                self.derived.equate(at, EQUIVALENT_PROPERTY);
                // Shortcuts too, since a step on the way could give a trivial fact, which is left out.
                self.imply(subject, Rule::Subproperty, object, at);
            }
            _ => {}
        }
    }

    fn imply(&mut self, property: TermId, rule: Rule, target: TermId, axiom: Position) {
        let (property, consequence) =
            (self.properties.entry(property).or_default(), Consequence { rule, target, axiom });
        property.consequences.push(consequence);
        property.facts.iter().for_each(|&fact| self.derived.apply(consequence, fact));
    }
}

impl Derived<'_> {
    fn add(&mut self, fact: Ids, rule: Rule, premises: [Position; 3], shortcut: bool) {
        let [subject, predicate, object] = fact;
        let trivial = subject == object
            && matches!(predicate, SUBCLASS | SUBPROPERTY | EQUIVALENT_CLASS | EQUIVALENT_PROPERTY);
        if !trivial && self.terms.literal(subject).is_none() && self.facts.insert(fact) {
            self.reasons.push(Reason { rule, premises, shortcut });
        }
    }

    fn is_shortcut(&self, at: Position) -> bool {
        (at as usize).checked_sub(self.given).is_some_and(|inferred| self.reasons[inferred].shortcut)
    }

    fn apply(&mut self, Consequence { rule, target, axiom }: Consequence, at: Position) {
        let [subject, _, object] = self.facts[at as usize];
        // The two halves of a shortcut came here before it, so its image is a shortcut too.
        let (fact, shortcut) = match rule {
            Rule::Domain => ([subject, TYPE, target], false),
            Rule::Range => ([object, TYPE, target], false),
            Rule::Subproperty => ([subject, target, object], self.is_shortcut(at)),
            _ => ([object, target, subject], self.is_shortcut(at)),
        };
        self.add(fact, rule, [at, axiom, axiom], shortcut);
    }

    fn chain(&mut self, chains: &mut Chains, at: Position) {
        let [subject, predicate, object] = self.facts[at as usize];
        let axiom = chains.axiom;
        let premises = |first, second| [first, second, axiom.unwrap_or(second)];
        for &(end, step) in linked(&chains.steps, object) {
            self.add([subject, predicate, end], Rule::Transitive, premises(at, step), true);
        }
        if !self.is_shortcut(at) {
            for &(start, arrival) in linked(&chains.arrivals, subject) {
                self.add([start, predicate, object], Rule::Transitive, premises(arrival, at), true);
            }
            chains.steps.entry(subject).or_default().push((object, at));
        }
        chains.arrivals.entry(object).or_default().push((subject, at));
    }

    /// Two that are each under the other are equivalent.
    fn equate(&mut self, at: Position, equivalent: TermId) {
        let [subject, under, object] = self.facts[at as usize];
        if let Some(reverse) = self.facts.get_index_of(&[object, under, subject]) {
            let premises = [at, reverse as Position, reverse as Position];
            self.add([subject, equivalent, object], Rule::Equivalence, premises, false);
            self.add([object, equivalent, subject], Rule::Equivalence, premises, false);
        }
    }
}

fn linked(links: &Links, term: TermId) -> &[(TermId, Position)] {
    links.get(&term).map_or(&[], Vec::as_slice)
}
