//! Maximum forward matching, from section 4.1.3 of the geohazard paper.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::fold::Folded;
use crate::script::is_word_char;
use crate::{Error, Result, Span, fold_into};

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
    /// A trie of the folded terms: where a node and a character lead. The root is node 0.
    edges: HashMap<(u32, char), Edge>,
    /// For each distinct folded term, a reading for each kind of capitals, in the order given.
    readings: Vec<[Option<(Capitals, usize)>; 3]>,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    node: u32,
    /// The term that ends there.
    term: Option<u32>,
}

impl TermMatcher {
    /// The most characters in a term, which bounds the work for each character of a text.
    pub const LONGEST: usize = 1000;

    /// Indexes terms, each with the number of its class. Of two equal terms the first wins.
    ///
    /// # Errors
    /// If a term is longer than [`TermMatcher::LONGEST`].
    pub fn new<'a>(terms: impl IntoIterator<Item = (&'a str, usize)>, case: Case) -> Result<Self> {
        let (terms, mut key) = (terms.into_iter(), String::new());
        let mut edges = HashMap::with_capacity_and_hasher(3 * terms.size_hint().0, Default::default());
        let mut readings = Vec::<[_; 3]>::new();
        for (term, class) in terms {
            fold_into(term, &mut key);
            if key.chars().nth(Self::LONGEST).is_some() {
                return Err(Error::LongTerm { start: term.chars().take(20).collect(), limit: Self::LONGEST });
            }
            let (mut node, mut letters) = (0, key.chars().peekable());
            while let Some(letter) = letters.next() {
                let new = Edge { node: edges.len() as u32 + 1, term: None };
                let edge = edges.entry((node, letter)).or_insert(new);
                node = edge.node;
                if letters.peek().is_none() {
                    let index = *edge.term.get_or_insert(readings.len() as u32) as usize;
                    readings.resize(readings.len().max(index + 1), [None; 3]);
                    let capitals = Capitals::needed_by(term, case);
                    let own = readings[index]
                        .iter_mut()
                        .find(|reading| reading.is_none_or(|(known, _)| known == capitals));
                    own.expect("room for each kind").get_or_insert((capitals, class));
                }
            }
        }
        Ok(Self { edges, readings })
    }

    /// The matches that `order` keeps, from left to right and without overlap.
    pub fn find(&self, text: &str, order: MatchOrder) -> Vec<TermMatch> {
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

    /// Every occurrence, overlapping or not, from the left and the shortest first.
    pub fn find_all(&self, text: &str) -> Vec<TermMatch> {
        let (folded, mut found) = (Folded::new(text), Vec::new());
        let plain = folded.text();
        for (start, _) in plain.char_indices().filter(|&(start, _)| !cuts_word(plain, start)) {
            let mut node = 0;
            for (at, letter) in plain[start..].char_indices() {
                let Some(edge) = self.edges.get(&(node, letter)) else { break };
                let end = start + at + letter.len_utf8();
                node = edge.node;
                if let Some(term) = edge.term.filter(|_| !cuts_word(plain, end))
                    && let Some(span) = folded.original(Span::new(start, end))
                {
                    let mut readings = self.readings[term as usize].iter().flatten();
                    let reading = readings.find(|(capitals, _)| capitals.shown_by(&text[span]));
                    found.extend(reading.map(|&(_, class)| TermMatch { span, class }));
                }
            }
        }
        found
    }
}

fn cuts_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(is_word_char) && text[at..].starts_with(is_word_char)
}
