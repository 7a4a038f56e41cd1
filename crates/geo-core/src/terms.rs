//! Maximum forward matching, from section 4.1.3 of the geohazard paper.

use std::cmp::Reverse;

use aho_corasick::AhoCorasick;
use foldhash::HashMap;

use crate::script::is_word_char;
use crate::{Folded, Result, Span, fold};

/// Which of two overlapping terms wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MatchOrder {
    /// The one that starts first, then the longer.
    #[default]
    LeftmostLongest,
    /// The one of the earlier class, then the longer: the paper's Algorithm 1.
    ByClass,
}

/// How capitals in a term count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Case {
    /// Not at all.
    #[default]
    Ignore,
    /// A term that only its capitals tell from a common word (`SWAT`, `Turkey`) needs them.
    Smart,
}

/// An occurrence of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TermMatch {
    /// Where it stands in the original text.
    pub span: Span,
    /// The class that the term was given.
    pub class: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Capitals {
    Any,
    Some,
    All,
}

impl Capitals {
    fn needed_by(term: &str, case: Case) -> Self {
        let one_word = term.bytes().all(|byte| byte.is_ascii_alphabetic());
        if case == Case::Ignore || !one_word || !term.contains(char::is_uppercase) {
            Self::Any
        } else if term.contains(char::is_lowercase) {
            Self::Some
        } else {
            Self::All
        }
    }

    fn shown_by(self, surface: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Some => surface.contains(char::is_uppercase),
            Self::All => !surface.contains(char::is_lowercase),
        }
    }
}

/// Finds terms in a text, whatever their width and spacing, and never inside a Latin word.
#[derive(Clone, Debug)]
pub struct TermMatcher {
    automaton: AhoCorasick,
    /// For each distinct folded term, its readings in the order given.
    readings: Vec<Vec<(Capitals, usize)>>,
}

impl TermMatcher {
    /// Indexes terms, each with the number of its class. Of two equal terms the first wins.
    ///
    /// # Errors
    /// If there are billions of characters of terms.
    pub fn new<'a>(terms: impl IntoIterator<Item = (&'a str, usize)>, case: Case) -> Result<Self> {
        let mut index = HashMap::default();
        let (mut keys, mut readings) = (Vec::new(), Vec::<Vec<_>>::new());
        for (term, class) in terms {
            let key = fold(term);
            if key.is_empty() {
                continue;
            }
            let slot = *index.entry(key).or_insert_with_key(|key| {
                keys.push(key.clone());
                readings.push(Vec::new());
                keys.len() - 1
            });
            let capitals = Capitals::needed_by(term, case);
            if readings[slot].iter().all(|&(known, _)| known != capitals) {
                readings[slot].push((capitals, class));
            }
        }
        Ok(Self { automaton: AhoCorasick::new(keys)?, readings })
    }

    /// The matches that `order` keeps, from left to right and without overlap.
    pub fn find(&self, text: &str, order: MatchOrder) -> Vec<TermMatch> {
        // The automaton's own leftmost-longest choice could cut a word, and hide a term that does not.
        let mut found = self.find_all(text);
        match order {
            MatchOrder::LeftmostLongest => {
                found.sort_unstable_by_key(|m| (m.span.start, Reverse(m.span.end)));
                let mut reached = 0;
                found.retain(|m| {
                    let free = m.span.start >= reached;
                    if free {
                        reached = m.span.end;
                    }
                    free
                });
            }
            MatchOrder::ByClass => {
                found.sort_by_cached_key(|m| (m.class, Reverse(text[m.span].chars().count()), m.span));
                let mut taken = vec![false; text.len()];
                found.retain(|m| {
                    let bytes = &mut taken[m.span.byte_range()];
                    let free = !bytes.contains(&true);
                    if free {
                        bytes.fill(true);
                    }
                    free
                });
                found.sort_unstable_by_key(|m| m.span);
            }
        }
        found
    }

    /// Every occurrence, overlapping or not.
    pub fn find_all(&self, text: &str) -> Vec<TermMatch> {
        let folded = Folded::new(text);
        let hits = self.automaton.find_overlapping_iter(folded.text());
        hits.filter(|hit| !cuts_word(folded.text(), hit.start()) && !cuts_word(folded.text(), hit.end()))
            .filter_map(|hit| {
                let span = folded.original(hit.range().into())?;
                let readings = &self.readings[hit.pattern()];
                let &(_, class) = readings.iter().find(|(capitals, _)| capitals.shown_by(&text[span]))?;
                Some(TermMatch { span, class })
            })
            .collect()
    }
}

fn cuts_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(is_word_char) && text[at..].starts_with(is_word_char)
}
