use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use crate::{Document, Error, Result, Span, Tokenizer, Words, excerpt, fold};

/// How many entities were expected, found, and both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Entities in the gold data.
    pub gold: usize,
    /// Entities predicted.
    pub predicted: usize,
    /// Predicted entities that are in the gold data.
    pub correct: usize,
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

impl Counts {
    /// In percent; 0 if nothing was predicted.
    pub fn precision(&self) -> f64 {
        percent(self.correct, self.predicted)
    }

    /// In percent; 0 if nothing was expected.
    pub fn recall(&self) -> f64 {
        percent(self.correct, self.gold)
    }

    /// The harmonic mean of the two, in percent.
    pub fn f1(&self) -> f64 {
        percent(2 * self.correct, self.gold + self.predicted)
    }
}

/// Micro-averaged scores, overall and for each entity type. What is predicted in a gold document's
/// unknown regions is not held against a tagger.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scores {
    /// Over all types.
    pub overall: Counts,
    /// By type.
    pub types: BTreeMap<String, Counts>,
}

impl Scores {
    /// An entity is right if its type and both its ends are.
    ///
    /// The two sides need the same text, but may space it differently or cut it into different
    /// documents, as a CoNLL file and its JSON Lines source do. Documents with the same ids may
    /// come in any order.
    ///
    /// # Errors
    /// If the texts differ.
    pub fn exact_spans(gold: &[Document], predicted: &[Document]) -> Result<Self> {
        let (gold, predicted) = aligned(gold, predicted)?;
        Ok(Self::count(&gold.spans(), &predicted.spans()))
    }

    /// Compares the distinct (type, name) pairs of each gold document, which is what a graph is
    /// made of. Names are compared by their [`fold`].
    ///
    /// # Errors
    /// If the texts differ.
    pub fn distinct_names(gold: &[Document], predicted: &[Document]) -> Result<Self> {
        let (gold, predicted) = aligned(gold, predicted)?;
        Ok(Self::count(&gold.names(&gold), &predicted.names(&gold)))
    }

    /// Compares BIO tags token by token, leaving out `O`. It gives credit for part of a name, so
    /// it is far kinder than [`Scores::exact_spans`].
    ///
    /// # Errors
    /// If the texts differ.
    pub fn token_tags(gold: &[Document], predicted: &[Document]) -> Result<Self> {
        let (gold, predicted) = aligned(gold, predicted)?;
        let tokens = gold.token_starts();
        Ok(Self::count(&gold.tags(&tokens), &predicted.tags(&tokens)))
    }

    fn count<K: Eq + Hash>(gold: &HashSet<(&str, K)>, predicted: &HashSet<(&str, K)>) -> Self {
        let mut scores = Self::default();
        for entity in gold.union(predicted) {
            let (expected, found) = (gold.contains(entity), predicted.contains(entity));
            for counts in [&mut scores.overall, scores.types.entry(entity.0.to_owned()).or_default()] {
                counts.gold += usize::from(expected);
                counts.predicted += usize::from(found);
                counts.correct += usize::from(expected && found);
            }
        }
        scores
    }
}

/// Documents as one text without white space, in which offsets can be compared across files.
struct Squeezed<'a> {
    text: String,
    /// Where each document starts.
    starts: Vec<(usize, &'a Document)>,
    entities: Vec<(&'a str, Vec<Span>)>,
    /// For each byte, whether its label is unknown.
    unknown: Vec<bool>,
}

impl<'a> Squeezed<'a> {
    fn new(documents: impl IntoIterator<Item = &'a Document>) -> Self {
        let mut all =
            Self { text: String::new(), starts: Vec::new(), entities: Vec::new(), unknown: Vec::new() };
        for document in documents {
            all.starts.push((all.text.len(), document));
            let mut moved = Vec::with_capacity(document.text().len() + 1);
            for c in document.text().chars() {
                moved.extend(std::iter::repeat_n(all.text.len(), c.len_utf8()));
                all.text.extend(Some(c).filter(|c| !c.is_whitespace()));
            }
            moved.push(all.text.len());
            all.unknown.resize(all.text.len(), false);
            document
                .unknown()
                .iter()
                .for_each(|region| all.unknown[moved[region.start]..moved[region.end]].fill(true));
            for entity in document.annotations() {
                let parts = entity.parts().iter().map(|part| Span::new(moved[part.start], moved[part.end]));
                all.entities.push((&entity.label, parts.collect()));
            }
        }
        all
    }

    fn document_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&(start, _)| start <= offset).saturating_sub(1)
    }

    fn spans(&self) -> HashSet<(&'a str, &[Span])> {
        self.entities.iter().map(|(label, parts)| (*label, parts.as_slice())).collect()
    }

    fn token_starts(&self) -> Vec<usize> {
        let mut starts = Vec::new();
        for &(mut at, document) in &self.starts {
            let mut reached = 0;
            for token in Words.sentences(document).into_iter().flat_map(|sentence| sentence.tokens) {
                at += document.text()[reached..token.start].split_whitespace().map(str::len).sum::<usize>();
                reached = token.start;
                starts.extend((!document.text()[token].trim().is_empty()).then_some(at));
            }
        }
        starts
    }

    /// Each token inside an entity, and whether it is the first.
    fn tags(&self, tokens: &[usize]) -> HashSet<(&'a str, (usize, bool))> {
        let before = |at| tokens.partition_point(|&start| start < at);
        let parts =
            self.entities.iter().flat_map(|(label, parts)| parts.iter().map(move |part| (*label, part)));
        let tags = parts.flat_map(|(label, part)| {
            let first = before(part.start);
            (first..before(part.end)).map(move |token| (label, (token, token == first)))
        });
        tags.collect()
    }

    fn names(&self, gold: &Self) -> HashSet<(&'a str, (usize, String))> {
        let name = |parts: &[Span]| parts.iter().map(|&part| fold(&self.text[part.byte_range()])).collect();
        let entities = self.entities.iter();
        entities.map(|(label, parts)| (*label, (gold.document_at(parts[0].start), name(parts)))).collect()
    }
}

fn aligned<'a>(gold: &'a [Document], predicted: &'a [Document]) -> Result<(Squeezed<'a>, Squeezed<'a>)> {
    let by_id: HashMap<&str, &Document> = predicted.iter().map(|d| (d.id.as_str(), d)).collect();
    let gold_ids: BTreeSet<&str> = gold.iter().map(|document| document.id.as_str()).collect();
    let one_each = [gold_ids.len(), by_id.len(), predicted.len()] == [gold.len(); 3];
    let reordered: Option<Vec<_>> = gold.iter().map(|d| by_id.get(d.id.as_str()).copied()).collect();
    let mut predicted =
        Squeezed::new(reordered.filter(|_| one_each).unwrap_or_else(|| predicted.iter().collect()));
    let gold = Squeezed::new(gold);
    if gold.text == predicted.text {
        if gold.unknown.contains(&true) {
            let (right, is_unknown) =
                (gold.spans(), |part: &Span| gold.unknown[part.byte_range()].contains(&true));
            predicted
                .entities
                .retain(|(label, parts)| !parts.iter().any(is_unknown) || right.contains(&(*label, parts)));
        }
        return Ok((gold, predicted));
    }
    let shared = gold.text.chars().zip(predicted.text.chars()).take_while(|(a, b)| a == b);
    let at = shared.map(|(c, _)| c.len_utf8()).sum();
    Err(Error::TextsDiffer {
        id: gold
            .starts
            .get(gold.document_at(at))
            .map(|(_, document)| document.id.clone())
            .unwrap_or_default(),
        gold: excerpt(&gold.text[at..]),
        predicted: excerpt(&predicted.text[at..]),
    })
}
