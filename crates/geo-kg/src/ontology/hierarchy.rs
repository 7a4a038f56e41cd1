//! Classes, properties and individuals as the ontology states them, without reasoning.

use foldhash::HashSet;
use oxrdf::TermRef;

use super::Ontology;
use super::lookup::Lookup;
use super::terms::*;

impl Ontology {
    /// The named classes that are declared, without `owl:Thing` and `owl:Nothing`.
    pub fn classes(&self) -> Vec<&str> {
        self.iris(self.declared(&[CLASS, RDFS_CLASS]).filter(|id| ![THING, NOTHING].contains(id)))
    }

    /// The named properties that link individuals.
    pub(crate) fn object_properties(&self) -> Vec<&str> {
        let all = self.declared(&[OBJECT_PROPERTY, SYMMETRIC, TRANSITIVE]);
        self.iris(all.filter(|&id| id != TOP_OBJECT_PROPERTY))
    }

    /// The named properties whose values are literals.
    pub(crate) fn data_properties(&self) -> Vec<&str> {
        self.iris(self.declared(&[DATA_PROPERTY]).filter(|&id| id != TOP_DATA_PROPERTY))
    }

    /// The named individuals: those declared so, SKOS concepts, and members of a declared class.
    pub fn individuals(&self) -> Vec<&str> {
        let classes = self.declared(&[CLASS, RDFS_CLASS]).chain([INDIVIDUAL, CONCEPT, THING]);
        // Some files declare OWL's own vocabulary, whose members are classes and properties.
        let classes = classes.filter(|id| ![CLASS, RDFS_CLASS, OBJECT_PROPERTY, DATA_PROPERTY].contains(id));
        self.iris(classes.flat_map(|class| self.subjects_of(TYPE, class)))
    }

    /// The ontologies that this one imports. They are never fetched.
    pub(crate) fn imports(&self) -> Vec<&str> {
        self.iris(self.pairs_of(IMPORTS).map(|(_, imported)| imported))
    }

    /// The superclasses, superproperties or broader concepts one step up, without OWL's top ones.
    pub fn parents(&self, iri: &str) -> Vec<&str> {
        self.iris(self.id(iri).into_iter().flat_map(|id| self.above(id)))
    }

    /// The subclasses, subproperties or narrower concepts one step down.
    pub fn children(&self, iri: &str) -> Vec<&str> {
        self.iris(self.id(iri).into_iter().flat_map(|id| self.below(id)))
    }

    /// Parents, their parents and so on, each once, and never `iri` itself.
    pub fn ancestors(&self, iri: &str) -> Vec<&str> {
        self.iris(reachable(self.id(iri), |id| self.above(id)))
    }

    /// Children, their children and so on, each once, and never `iri` itself.
    pub fn descendants(&self, iri: &str) -> Vec<&str> {
        self.iris(reachable(self.id(iri), |id| self.below(id)))
    }

    /// The named classes that an individual is stated to be in.
    pub fn types(&self, individual: &str) -> Vec<&str> {
        let types = self.id(individual).into_iter().flat_map(|id| self.objects_of(id, TYPE));
        self.iris(types.filter(|id| ![INDIVIDUAL, THING].contains(id)))
    }

    /// The named members of a class and of its descendants.
    pub fn instances(&self, class: &str) -> Vec<&str> {
        let class = self.id(class);
        let classes = reachable(class, |id| self.below(id)).into_iter().chain(class);
        self.iris(classes.flat_map(|class| self.subjects_of(TYPE, class)))
    }

    /// The classes stated as a property's domain. A union gives its members.
    pub fn domain(&self, property: &str) -> Vec<&str> {
        self.ends(property, DOMAIN)
    }

    /// The classes or datatypes stated as a property's range. A union gives its members.
    pub fn range(&self, property: &str) -> Vec<&str> {
        self.ends(property, RANGE)
    }

    /// The values that a property's range lists with `owl:oneOf`, in their own order.
    pub fn allowed_values(&self, property: &str) -> Vec<TermRef<'_>> {
        (self.id(property).into_iter())
            .flat_map(|property| self.objects_of(property, RANGE))
            .flat_map(|range| self.objects_of(range, EQUIVALENT_CLASS).chain([range]))
            .flat_map(|range| self.items_of(range, ONE_OF))
            .filter_map(|value| self.terms.get(value))
            .collect()
    }

    /// The stated values of any property of `subject`.
    pub fn objects(&self, subject: &str, predicate: &str) -> Vec<TermRef<'_>> {
        let Some((subject, predicate)) = self.id(subject).zip(self.id(predicate)) else { return Vec::new() };
        let mut objects: Vec<_> =
            self.objects_of(subject, predicate).filter_map(|id| self.terms.get(id)).collect();
        objects.sort_by_cached_key(ToString::to_string);
        objects.dedup();
        objects
    }

    /// The named subjects stated to have `object` as a value of `predicate`.
    pub fn subjects(&self, predicate: &str, object: &str) -> Vec<&str> {
        let ids = self.id(predicate).zip(self.id(object));
        self.iris(ids.into_iter().flat_map(|(predicate, object)| self.subjects_of(predicate, object)))
    }

    fn declared(&self, kinds: &[TermId]) -> impl Iterator<Item = TermId> {
        kinds.iter().flat_map(|&kind| self.subjects_of(TYPE, kind))
    }

    fn above(&self, id: TermId) -> impl Iterator<Item = TermId> {
        ([SUBCLASS, SUBPROPERTY, BROADER].into_iter())
            .flat_map(move |predicate| self.objects_of(id, predicate))
            .chain(self.subjects_of(NARROWER, id))
            .filter(move |parent| ![id, THING, TOP_OBJECT_PROPERTY, TOP_DATA_PROPERTY].contains(parent))
    }

    fn below(&self, id: TermId) -> impl Iterator<Item = TermId> {
        ([SUBCLASS, SUBPROPERTY, BROADER].into_iter())
            .flat_map(move |predicate| self.subjects_of(predicate, id))
            .chain(self.objects_of(id, NARROWER))
            .filter(move |&child| child != id)
    }

    fn ends(&self, property: &str, end: TermId) -> Vec<&str> {
        let stated = self.id(property).into_iter().flat_map(|id| self.objects_of(id, end));
        self.iris(stated.flat_map(|class| match self.terms.iri(class) {
            Some(_) => vec![class],
            None => self.items_of(class, UNION),
        }))
    }
}

/// All that one or more steps lead to, other than the start.
fn reachable<I: Iterator<Item = TermId>>(
    start: Option<TermId>,
    step: impl Fn(TermId) -> I,
) -> HashSet<TermId> {
    let (mut seen, mut pending) = (HashSet::default(), Vec::from_iter(start));
    while let Some(id) = pending.pop() {
        pending.extend(step(id).filter(|&next| Some(next) != start && seen.insert(next)));
    }
    seen
}
