//! Pattern-based seed acquisition, from section 4.1.2 of the geohazard paper.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use geo_core::{Document, Span, Tagger, Term, fold};
use rayon::prelude::*;

use crate::Result;

/// A name that a tagger found in a corpus, for a person to keep, correct or delete.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seed {
    /// Its commonest spelling, and its type.
    pub term: Term,
    /// How often it was found.
    pub count: usize,
    /// The first sentence that it was found in, cut down if that is long.
    pub example: String,
}

struct Tally<'a> {
    spellings: BTreeMap<&'a str, usize>,
    first: (usize, Span),
}

/// The distinct names that `tagger` finds in `documents`, commonest first.
///
/// # Errors
/// If the tagger fails.
pub fn seeds(tagger: &dyn Tagger, documents: &[Document]) -> Result<Vec<Seed>> {
    let found = tagger.find_all(documents)?;
    let mut tallies: HashMap<(String, &str), Tally> = HashMap::default();
    for (index, (document, entities)) in documents.iter().zip(&found).enumerate() {
        for entity in entities {
            let surface = &document.text()[entity.span];
            let new = || Tally { spellings: BTreeMap::new(), first: (index, entity.span) };
            let tally = tallies.entry((fold(surface), &entity.label)).or_insert_with(new);
            *tally.spellings.entry(surface).or_default() += 1;
        }
    }
    let sentences: Vec<_> = documents.par_iter().map(Document::sentences).collect();
    let seed = |((_, label), Tally { spellings, first: (index, span) }): ((String, &str), Tally)| {
        let commonest =
            spellings.iter().min_by_key(|&(_, &count)| Reverse(count)).map_or("", |(text, _)| text);
        let context = span.context(documents[index].text(), &sentences[index]);
        Seed {
            term: Term::new(one_line(commonest), label),
            count: spellings.values().sum(),
            example: one_line(&documents[index].text()[context]),
        }
    };
    let mut seeds: Vec<Seed> = tallies.into_iter().map(seed).collect();
    seeds.sort_by(|a, b| (b.count, &a.term.label, &a.term.text).cmp(&(a.count, &b.term.label, &b.term.text)));
    Ok(seeds)
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
