//! What is wrong with a labelled corpus, found before anything is trained on it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashSet;
use geo_core::{Case, Document, Labelled, MatchOrder, Span, TermMatcher, excerpt, fold, sentence_key};
use serde::Serialize;

use crate::Result;

pub(crate) const EXAMPLES: usize = 3;

/// One kind of fault in a corpus.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// A fixed name for it.
    pub kind: &'static str,
    /// What was counted.
    pub what: String,
    /// How many there are.
    pub count: usize,
    /// The first or worst few.
    pub examples: Vec<String>,
}

impl Finding {
    fn of(kind: &'static str, what: impl Into<String>, mut all: Vec<String>) -> Option<Self> {
        let count = all.len();
        all.truncate(EXAMPLES);
        (count > 0).then(|| Self { kind, what: what.into(), count, examples: all })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let more = if self.count > self.examples.len() { ", …" } else { "" };
        write!(out, "{}: {} ({}{more})", self.what, self.count, self.examples.join(", "))
    }
}

/// A name's surface, and how often it has each type.
#[derive(Default)]
struct Name<'a> {
    surface: &'a str,
    types: BTreeMap<&'a str, usize>,
    unlabelled: usize,
}

impl Name<'_> {
    fn labelled(&self) -> usize {
        self.types.values().sum()
    }
}

/// Names that are labelled in one place and not in another, or with several types.
///
/// # Errors
/// If there are billions of characters of names.
pub fn check(corpus: &[Document]) -> Result<Vec<Finding>> {
    let corpus = || corpus.iter().filter(|document| document.labelled != Some(Labelled::Possible));
    let mut by_fold = BTreeMap::<String, Name>::new();
    for entity in corpus().flat_map(Document::entities) {
        let name =
            by_fold.entry(fold(entity.text())).or_insert(Name { surface: entity.text(), ..Name::default() });
        *name.types.entry(entity.label()).or_default() += 1;
    }
    // One character is in too many other words to tell.
    let mut names: Vec<Name> =
        by_fold.into_values().filter(|name| name.surface.chars().nth(1).is_some()).collect();
    let surfaces = names.iter().map(|name| name.surface).zip(0..);
    let matcher =
        TermMatcher::new(surfaces.filter(|(name, _)| name.len() <= TermMatcher::LONGEST), Case::Smart)?;
    for document in corpus() {
        let marked = document.marked();
        for sentence in document.sentences() {
            for found in matcher.find(&document.text()[sentence], MatchOrder::LeftmostLongest) {
                let bytes = Span::shifted(found.span, sentence.start).byte_range();
                names[found.class].unlabelled += usize::from(!marked[bytes].contains(&true));
            }
        }
    }

    names.sort_by_key(|name| Reverse(name.unlabelled.min(name.labelled())));
    let missed = names.iter().filter(|name| name.unlabelled > 0).map(|name| {
        format!(
            "{:?} in {} of {} places",
            excerpt(name.surface),
            name.labelled(),
            name.labelled() + name.unlabelled
        )
    });
    let missed = Finding::of(
        "unlabelled_names",
        "names labelled in one sentence and not in another",
        missed.collect(),
    );
    names.sort_by_key(|name| Reverse(name.labelled() - name.types.values().max().unwrap_or(&0)));
    let mixed = names.iter().filter(|name| name.types.len() > 1).map(|name| {
        format!(
            "{:?} as {}",
            excerpt(name.surface),
            name.types.keys().copied().collect::<Vec<_>>().join(" and ")
        )
    });
    Ok(missed
        .into_iter()
        .chain(Finding::of("mixed_types", "names with several types", mixed.collect()))
        .collect())
}

/// The sentences of `other` that `train` has too. Messages call the two `roles`.
pub fn shared_sentences(
    train: &[Document],
    other: &[Document],
    [first, second]: [&str; 2],
) -> Option<Finding> {
    fn sentences(document: &Document) -> impl Iterator<Item = &str> {
        document.sentences().into_iter().map(|span| &document.text()[span])
    }
    let known: HashSet<String> = train.iter().flat_map(sentences).map(sentence_key).collect();
    let shared = other.iter().flat_map(sentences).filter(|sentence| known.contains(&sentence_key(sentence)));
    let what = format!("sentences shared by {first} and {second}, which flatter the {second} score");
    Finding::of("shared_sentences", what, shared.map(|sentence| format!("{:?}", excerpt(sentence))).collect())
}
