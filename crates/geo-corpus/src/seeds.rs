//! Pattern-based seed acquisition, from section 4.1.2 of the geohazard paper.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use geo_core::{Case, Dictionary, Document, MatchOrder, Span, Tagger, Term, TermMatcher, fold};
use rayon::prelude::*;

use crate::Result;

/// A name that a tagger found in a corpus, for a person to keep, correct or delete.
#[derive(Clone, Debug, PartialEq)]
pub struct Seed {
    /// Its commonest spelling, and its type.
    pub term: Term,
    /// How often it was found.
    pub count: usize,
    /// How likely it is to be a name wherever it stands, from 0 to 1.
    pub quality: f32,
    /// The first sentence that it was found in, cut down if that is long.
    pub example: String,
}

struct Tally<'a> {
    spellings: BTreeMap<&'a str, usize>,
    first: (usize, Span),
    /// The documents that it was found in, and the last of them.
    documents: (usize, usize),
    confidence: f32,
}

/// The distinct names that `tagger` finds in `documents`, the likeliest first: those that it finds
/// in many documents, and at most of the places where they stand.
///
/// # Errors
/// If the tagger fails.
pub fn seeds(tagger: &dyn Tagger, documents: &[Document]) -> Result<Vec<Seed>> {
    let found = tagger.find_all(documents)?;
    let mut tallies: HashMap<(String, &str), Tally> = HashMap::default();
    for (index, (document, entities)) in documents.iter().zip(&found).enumerate() {
        for entity in entities {
            let surface = &document.text()[entity.span];
            let new = || Tally {
                spellings: BTreeMap::new(),
                first: (index, entity.span),
                documents: (1, index),
                confidence: 0.0,
            };
            let tally = tallies.entry((fold(surface), &entity.label)).or_insert_with(new);
            *tally.spellings.entry(surface).or_default() += 1;
            tally.documents = (tally.documents.0 + usize::from(tally.documents.1 != index), index);
            tally.confidence += entity.score.unwrap_or(1.0);
        }
    }
    let places = places(tallies.keys().map(|(name, _)| name.as_str()).collect(), documents)?;
    let sentences: Vec<_> = documents.par_iter().map(Document::sentences).collect();
    let seed = |((name, label), tally): ((String, &str), Tally)| {
        let Tally { spellings, first: (index, span), documents: (spread, _), confidence } = tally;
        let count = spellings.values().sum();
        let share = confidence / places.get(&name).map_or(count, |&places| places.max(count)) as f32;
        let commonest =
            spellings.iter().min_by_key(|&(_, &count)| Reverse(count)).map_or("", |(text, _)| text);
        let context = span.context(documents[index].text(), &sentences[index]);
        Seed {
            term: Term::new(one_line(commonest), label),
            count,
            quality: share * spread as f32 / (spread as f32 + 1.0),
            example: one_line(&documents[index].text()[context]),
        }
    };
    let mut seeds: Vec<Seed> = tallies.into_iter().map(seed).collect();
    seeds.sort_by(|a, b| (b.count, &a.term.label, &a.term.text).cmp(&(a.count, &b.term.label, &b.term.text)));
    seeds.sort_by(|a, b| b.quality.total_cmp(&a.quality));
    Ok(seeds)
}

/// Each of `terms` with its count in `documents`, those that they lack last.
///
/// # Errors
/// If there are billions of characters of terms.
pub fn as_seeds(terms: Vec<Term>, documents: &[Document]) -> Result<Vec<Seed>> {
    let mut seeds = seeds(&Dictionary::new(&terms)?, documents)?;
    let mut listed: HashSet<_> =
        seeds.iter().map(|seed| (fold(&seed.term.text), seed.term.label.clone())).collect();
    let absent = terms.into_iter().filter(|term| listed.insert((fold(&term.text), term.label.clone())));
    seeds.extend(absent.map(|term| Seed { term, count: 0, quality: 0.0, example: String::new() }));
    Ok(seeds)
}

/// How often each of `names` stands in the text, outside any longer one.
fn places(names: Vec<&str>, documents: &[Document]) -> Result<HashMap<String, usize>> {
    let matcher = TermMatcher::new(names.iter().copied().zip(0..), Case::Ignore)?;
    let found = documents
        .par_iter()
        .flat_map_iter(|document| matcher.find(document.text(), MatchOrder::LeftmostLongest));
    let mut counts = vec![0; names.len()];
    found.collect::<Vec<_>>().into_iter().for_each(|found| counts[found.class] += 1);
    Ok(names.into_iter().map(str::to_owned).zip(counts).filter(|&(_, count)| count > 0).collect())
}

fn one_line(text: &str) -> String {
    geo_core::one_line(text)
}
