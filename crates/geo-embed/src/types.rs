//! The entity types of words, which a query can be held to.

use std::collections::BTreeSet;

use foldhash::HashMap;
use geo_core::{Term, as_word};
use rayon::prelude::*;

use crate::{Error, Result, Vectors};

impl Vectors {
    /// Gives each term's type to every word that differs from it only in case, width, or `_` for
    /// spaces and hyphens. A word may have several types.
    pub fn add_types(&mut self, terms: &[Term]) {
        let mut labels: HashMap<String, Vec<&String>> = HashMap::default();
        terms.iter().for_each(|term| labels.entry(as_word(&term.text)).or_default().push(&term.label));
        labels.remove("");
        let rows = (0..if labels.is_empty() { 0 } else { self.words.len() }).into_par_iter();
        let typed: Vec<_> =
            rows.filter_map(|row| Some((row, labels.get(&as_word(self.word(row)))?))).collect();
        for (row, labels) in typed {
            let own = self.types.entry(row).or_default();
            for &label in labels {
                let label = self.labels.insert_full(label.clone()).0;
                if !own.contains(&label) {
                    own.push(label);
                }
            }
        }
    }

    /// The types of a row's word, in the order that it was given them.
    pub fn types(&self, row: usize) -> impl Iterator<Item = &str> {
        self.types.get(&row).into_iter().flatten().map(|&label| self.labels[label].as_str())
    }

    /// Every word that has a type, once for each.
    pub fn terms(&self) -> Vec<Term> {
        self.types
            .keys()
            .flat_map(|&row| self.types(row).map(move |label| Term::new(self.word(row), label)))
            .collect()
    }

    /// The rows, ascending, that have any of `labels`, whose case and plural do not matter.
    ///
    /// # Errors
    /// If no word has one of them.
    pub fn rows_of(&self, labels: &[String]) -> Result<Vec<usize>> {
        let key = |label: &String| geo_core::singular(&as_word(label)).into_owned();
        let known: Vec<String> = self.labels.iter().map(key).collect();
        if let Some(label) = labels.iter().find(|label| !known.contains(&key(label))) {
            return Err(Error::UnknownType {
                label: label.clone(),
                known: self.labels.iter().cloned().collect::<BTreeSet<_>>().into_iter().collect(),
            });
        }
        let wanted: Vec<bool> =
            known.iter().map(|known| labels.iter().any(|label| key(label) == *known)).collect();
        Ok(self
            .types
            .iter()
            .filter(|(_, own)| own.iter().any(|&label| wanted[label]))
            .map(|(&row, _)| row)
            .collect())
    }
}
