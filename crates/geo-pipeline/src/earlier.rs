//! A build's documents beside those of earlier builds.

use std::collections::HashMap;

use geo_core::{Corpus, Document, Labelled};

use crate::Added;

/// Gives each paper that an earlier build had from another export the fields of both. Returns the
/// fingerprint that each such earlier paper has now.
pub(crate) fn merge_with_earlier(documents: &mut [Document], earlier: &[Document]) -> HashMap<u64, u64> {
    let mut outdated = HashMap::new();
    if earlier.is_empty() {
        return outdated;
    }
    let firsts = geo_corpus::same_papers(earlier.iter().chain(&*documents));
    for (document, &first) in documents.iter_mut().zip(&firsts[earlier.len()..]) {
        let Some(known) = earlier.get(first).filter(|_| !document.is_labelled()) else { continue };
        if known.labelled == Some(Labelled::Given) {
            document.clone_from(known);
        } else if let Some(merged) = geo_corpus::merge_papers(known, document) {
            outdated.insert(known.fingerprint(), merged.fingerprint());
            *document = merged;
        }
    }
    outdated
}

/// All documents, each new one in the place of any that it replaces.
pub(crate) fn combine(
    earlier: Vec<Document>,
    coming: Corpus,
    outdated: &HashMap<u64, u64>,
) -> (Vec<Document>, Added) {
    let (mut all, mut places, mut added) = (Vec::new(), HashMap::new(), Added::default());
    for (document, is_new) in
        earlier.into_iter().map(|known| (known, false)).chain(coming.into_iter().map(|new| (new, true)))
    {
        let own = document.fingerprint();
        let key = outdated.get(&own).filter(|_| !is_new).copied().unwrap_or(own);
        let (place, was_new) = places.entry(key).or_insert((all.len(), false));
        let count = match (all.get_mut(*place), std::mem::replace(was_new, is_new)) {
            (Some(known), was_new) => {
                *known = document;
                if was_new { &mut added.repeated } else { &mut added.replaced }
            }
            (None, _) => {
                all.push(document);
                &mut added.new
            }
        };
        *count += usize::from(is_new);
    }
    (all, added)
}

/// Marks the documents whose entities are not to be replaced: those that came with theirs, now or
/// in an earlier build.
pub(crate) fn keep_given(documents: &mut [Document], earlier: &[Document]) {
    let earlier: HashMap<u64, &Document> =
        earlier.iter().map(|document| (document.fingerprint(), document)).collect();
    for document in documents {
        let known = earlier.get(&document.fingerprint());
        if document.is_labelled() {
            let is_unedited = known.is_some_and(|known| {
                known.labelled == Some(Labelled::Found)
                    && document.labelled == known.labelled
                    && have_same_entities(known, document)
            });
            document.labelled = Some(if is_unedited { Labelled::Found } else { Labelled::Given });
        } else if let Some(&known) = known.filter(|known| known.labelled == Some(Labelled::Given)) {
            let meta = std::mem::take(&mut document.meta);
            *document = known.clone();
            document.meta = meta;
        }
    }
}

/// Scores do not count, since JSON rounds them.
pub(crate) fn have_same_entities(first: &Document, second: &Document) -> bool {
    let [own, other] = [first, second]
        .map(|document| document.annotations().iter().map(|entity| (entity.span, &entity.label)));
    own.eq(other) && first.relations() == second.relations()
}
