//! What labelled documents say about a dictionary.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use geo_core::{Dictionary, Document, Tagger, Term, fold};

use crate::Result;

/// Each name in `documents` by its [`fold`], with its commonest type and how often it is labelled.
pub fn names<'a>(documents: impl IntoIterator<Item = &'a Document>) -> BTreeMap<String, (Term, usize)> {
    let mut types = BTreeMap::<String, (&str, BTreeMap<&str, usize>)>::new();
    for entity in documents.into_iter().flat_map(Document::entities) {
        *types
            .entry(fold(entity.text()))
            .or_insert((entity.text(), BTreeMap::new()))
            .1
            .entry(entity.label())
            .or_default() += 1;
    }
    let commonest = |(key, (name, types)): (String, (&str, BTreeMap<&str, usize>))| {
        let (label, _) = types.iter().min_by_key(|&(_, count)| Reverse(count))?;
        Some((key, (Term::new(name, *label), types.values().sum())))
    };
    types.into_iter().filter_map(commonest).collect()
}

/// `terms` as `corrected` documents would have them: with their names added or retyped, and
/// without the terms that they leave unlabelled more often than not.
///
/// # Errors
/// If there are billions of characters of terms.
pub fn correct_terms(terms: &[Term], corrected: &[Document]) -> Result<Vec<Term>> {
    let confirmed = names(corrected);
    let others = terms.iter().filter(|term| !confirmed.contains_key(&fold(&term.text)));
    let mut all: Vec<Term> = confirmed.values().map(|(term, _)| term).chain(others).cloned().collect();
    let mut bare = HashMap::<String, usize>::default();
    for (document, found) in corrected.iter().zip(Dictionary::new(&all)?.find_all(corrected)?) {
        let marked = document.marked();
        for term in found.iter().filter(|term| !marked[term.span.byte_range()].contains(&true)) {
            *bare.entry(fold(&document.text()[term.span])).or_default() += 1;
        }
    }
    let labelled = |key: &String| confirmed.get(key).map_or(0, |&(_, count)| count);
    let rejected: HashSet<_> =
        bare.into_iter().filter(|(key, count)| *count > labelled(key)).map(|(key, _)| key).collect();
    all.retain(|term| !rejected.contains(&fold(&term.text)));
    Ok(all)
}
