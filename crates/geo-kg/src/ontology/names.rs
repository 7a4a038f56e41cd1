//! Labels and synonyms, and finding things by them.

use foldhash::{HashMap, HashSet};
use geo_core::fold;

use super::Ontology;
use super::lookup::{Lookup, local_name};
use super::terms::{EXACT_SYNONYM, HIDDEN_LABEL, Ids, LABEL, OTHER_LABEL, PREFERRED_LABEL, TermId, Terms};

const NAMING: [(TermId, NameKind); 5] = [
    (PREFERRED_LABEL, NameKind::Label),
    (LABEL, NameKind::Label),
    (OTHER_LABEL, NameKind::Synonym),
    (EXACT_SYNONYM, NameKind::Synonym),
    (HIDDEN_LABEL, NameKind::Hidden),
];

/// A label or a synonym.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name<'a> {
    /// Which of those it is.
    pub kind: NameKind,
    /// Its language tag, in lower case.
    pub language: Option<&'a str>,
    /// The name.
    pub text: &'a str,
}

/// What a name is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    /// `rdfs:label` or `skos:prefLabel`.
    Label,
    /// `skos:altLabel` or `oboInOwl:hasExactSynonym`.
    Synonym,
    /// `skos:hiddenLabel`, to search by but not to show.
    Hidden,
}

#[derive(Clone, Debug, Default)]
pub(super) struct NameIndex {
    given: HashMap<String, Vec<TermId>>,
    local: HashMap<String, Vec<TermId>>,
    known: HashSet<TermId>,
}

impl NameIndex {
    pub(super) fn note(&mut self, terms: &Terms, [subject, predicate, object]: Ids) {
        for id in [subject, object] {
            if let Some(iri) = terms.iri(id)
                && self.known.insert(id)
            {
                self.local.entry(key(local_name(iri))).or_default().push(id);
            }
        }
        if NAMING.iter().any(|&(naming, _)| naming == predicate)
            && let Some(name) = terms.literal(object)
        {
            self.given.entry(key(name.value())).or_default().push(subject);
        }
    }
}

/// Protégé puts `_` for the spaces of a name.
fn key(name: &str) -> String {
    fold(&name.replace('_', " "))
}

impl Ontology {
    /// The label in `language`, or else any label, or else the local name.
    pub fn label<'a>(&'a self, iri: &'a str, language: &str) -> &'a str {
        self.id(iri).and_then(|id| self.label_of(id, language)).unwrap_or_else(|| local_name(iri))
    }

    /// All labels, then all synonyms.
    pub fn names(&self, iri: &str) -> Vec<Name<'_>> {
        let (id, mut names) = (self.id(iri), Vec::new());
        for (predicate, kind) in NAMING {
            let objects = id.into_iter().flat_map(|id| self.objects_of(id, predicate));
            let literals = objects.filter_map(|object| self.terms.literal(object));
            names.extend(literals.map(|name| Name { kind, language: name.language(), text: name.value() }));
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    /// What has this IRI, or else this label or synonym, or else this local name. Names are compared
    /// without regard to case or width, and an ambiguous one gives all its bearers.
    pub fn find(&self, name_or_iri: &str) -> Vec<&str> {
        if let Some(id) = self.id(name_or_iri).filter(|id| self.names.known.contains(id)) {
            return self.iris([id]);
        }
        let key = key(name_or_iri);
        ([&self.names.given, &self.names.local].into_iter())
            .map(|index| self.iris(index.get(&key).into_iter().flatten().copied()))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }
}
