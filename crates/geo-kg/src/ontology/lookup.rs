//! What an ontology and its closure both answer.

use foldhash::HashSet;

use super::terms::{FIRST, LABEL, PREFERRED_LABEL, REST, TermId, Terms, split};

pub(super) trait Lookup {
    fn terms(&self) -> &Terms;

    fn objects_of(&self, subject: TermId, predicate: TermId) -> impl Iterator<Item = TermId>;

    /// The items of the RDF lists that are the objects, up to where one breaks off or loops.
    fn items_of(&self, subject: TermId, predicate: TermId) -> Vec<TermId> {
        let (mut seen, mut items) = (HashSet::default(), Vec::new());
        for head in self.objects_of(subject, predicate) {
            let cells = std::iter::successors(Some(head), |&cell| self.objects_of(cell, REST).next());
            for cell in cells.take_while(|&cell| seen.insert(cell)) {
                items.extend(self.objects_of(cell, FIRST).next());
            }
        }
        items
    }

    /// The label nearest to `language`: that one, a variety of it, one with no language, English, any.
    fn label_of(&self, id: TermId, language: &str) -> Option<&str> {
        let primary = |tag: &'_ str| tag.split('-').next().unwrap_or_default().to_ascii_lowercase();
        let distance = |tag: Option<&str>| match tag {
            Some(tag) if tag.eq_ignore_ascii_case(language) => 0,
            Some(tag) if primary(tag) == primary(language) => 1,
            None => 2,
            Some(tag) if primary(tag) == "en" => 3,
            Some(_) => 4,
        };
        ([PREFERRED_LABEL, LABEL].into_iter())
            .flat_map(|predicate| self.objects_of(id, predicate).map(move |label| (predicate, label)))
            .filter_map(|(predicate, label)| Some((predicate, self.terms().literal(label)?)))
            .filter(|(_, label)| !label.value().trim().is_empty())
            .min_by_key(|&(predicate, label)| (distance(label.language()), predicate == LABEL, label.value()))
            .map(|(_, label)| label.value())
    }
}

/// What follows the namespace, or the whole IRI if nothing does.
pub(super) fn local_name(iri: &str) -> &str {
    // A fragment may hold a slash, as in `#崩塌/滑坡`.
    let local = iri.split_once('#').map_or(split(iri).1, |(_, fragment)| fragment);
    if local.is_empty() { iri } else { local }
}
