//! From grammars to a lexicon and regular expressions over symbols.

use std::sync::LazyLock;

use foldhash::HashSet;
use geo_core::{Case, Term, TermMatcher, excerpt, fold};
use indexmap::IndexSet;
use regex::Regex;

use super::symbols::{Symbols, symbol};
use super::{Grammar, Pattern};
use crate::Result;

/// How often a repeating pattern runs, and so the longest list that it walks.
const MAX_ROUNDS: usize = 16;
const MAX_NESTING: usize = 8;
const MAX_EXPANDED_BYTES: usize = 1 << 20;

/// An escape to leave alone (`\p{Han}`), a `{reference}`, or the opening of a named group.
static SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"[^\s\x00-@\[-^`{-~][^\s{}<>]*";
    Regex::new(&format!(r"\\[pPxuUb]\{{[^}}]*\}}|\\.|\{{({name})\}}|\(\?P?<({name})>"))
        .expect("a valid expression")
});

#[derive(Debug)]
pub(super) struct Cascade {
    pub lexicon: TermMatcher,
    pub rules: Vec<Rule>,
    /// Folded phrases that are never names.
    pub generic: HashSet<String>,
}

impl Cascade {
    /// The first classes are the entity types, in the order of `labels`.
    pub fn new<'a>(
        grammars: &[&'a Grammar],
        labels: &'a [String],
        terms: impl Iterator<Item = &'a Term>,
    ) -> Result<Self> {
        let mut classes = Classes(labels.iter().cloned().collect());
        let mut entries = Vec::new();
        for (name, words) in grammars.iter().flat_map(|grammar| &grammar.words) {
            let class = classes.number(name);
            entries.extend(words.iter().flat_map(|line| line.split('|')).map(|word| (word.trim(), class)));
        }
        entries.extend(terms.map(|term| (term.text.as_str(), classes.number(&term.label))));

        let mut rules = Vec::new();
        for grammar in grammars {
            for pattern in &grammar.patterns {
                rules.push(Rule::new(pattern, grammar, &classes)?);
            }
        }
        let generic = grammars.iter().flat_map(|grammar| &grammar.generic).flat_map(|line| line.split('|'));
        Ok(Self {
            lexicon: TermMatcher::new(entries, Case::Smart)?,
            rules,
            generic: generic.map(fold).collect(),
        })
    }
}

struct Classes(IndexSet<String>);

impl Classes {
    fn find(&self, name: &str) -> Result<usize, String> {
        let unknown = || format!("`{name}` is no entity type, fragment or class of words");
        self.0.get_index_of(name).ok_or_else(unknown)
    }

    fn number(&mut self, name: &str) -> usize {
        self.0.get_index_of(name).unwrap_or_else(|| self.0.insert_full(name.to_owned()).0)
    }
}

#[derive(Debug)]
pub(super) struct Rule {
    regex: Regex,
    /// Each named group's number, and the class that it captures.
    groups: Vec<(usize, usize)>,
    reject: Option<Regex>,
    rounds: usize,
}

impl Rule {
    fn new(pattern: &Pattern, grammar: &Grammar, classes: &Classes) -> Result<Self> {
        let (source, reject, repeat) = match pattern {
            Pattern::Plain(regex) => (regex, None, false),
            Pattern::Full { regex, reject, repeat } => (regex, reject.as_ref(), *repeat),
        };
        let fault =
            |finding: String| grammar.fault(format!("in the pattern `{}`: {finding}", excerpt(source)));
        let compile = |source: &String| {
            let mut expansion =
                Expansion { grammar, classes, regex: String::new(), captured: Vec::new(), pasted: 0 };
            expansion.add(source, 0).map_err(fault)?;
            // The library quotes the expanded expression, which the author never wrote.
            let cause = |error: regex::Error| {
                error.to_string().lines().last().unwrap_or_default().replace("error: ", "")
            };
            Regex::new(&expansion.regex)
                .map(|regex| (regex, expansion.captured))
                .map_err(|error| fault(cause(error)))
        };
        let (regex, captured) = compile(source)?;
        if captured.is_empty() {
            return Err(fault("no group names what it finds, as (?<METHOD>…) would".to_owned()));
        }
        let named = regex.capture_names().enumerate().filter_map(|(group, name)| name.map(|_| group));
        Ok(Self {
            groups: named.zip(captured).collect(),
            regex,
            reject: reject.map(compile).transpose()?.map(|(regex, _)| regex),
            rounds: if repeat { MAX_ROUNDS } else { 1 },
        })
    }

    pub fn apply(&self, symbols: &mut Symbols) {
        for _ in 0..self.rounds {
            let captures = self.captures(symbols.text());
            if captures.is_empty() {
                break;
            }
            symbols.reduce(&captures);
        }
    }

    fn captures(&self, text: &str) -> Vec<(std::ops::Range<usize>, usize)> {
        let mut captures = Vec::new();
        let mut from = 0;
        while from < text.len() && self.regex.is_match_at(text, from) {
            let Some(found) = self.regex.captures_at(text, from) else { break };
            let mut reached = from;
            for &(group, class) in &self.groups {
                let Some(group) = found.get(group).filter(|group| group.start() >= reached) else { continue };
                let phrase = group.as_str().trim_matches(' ');
                let start = group.end() - group.as_str().trim_start_matches(' ').len();
                let is_in_word = |at: usize| {
                    at > 0
                        && text
                            .as_bytes()
                            .get(at - 1..=at)
                            .is_some_and(|pair| pair.iter().all(u8::is_ascii_alphabetic))
                };
                let is_whole = !phrase.is_empty() && !is_in_word(start) && !is_in_word(start + phrase.len());
                if is_whole && !self.reject.as_ref().is_some_and(|reject| reject.is_match(phrase)) {
                    captures.push((start..start + phrase.len(), class));
                }
                reached = group.end();
            }
            // What follows the last group was only looked at, and may start the next match.
            from = reached.max(text.ceil_char_boundary(found.get_match().start() + 1));
        }
        captures
    }
}

struct Expansion<'a> {
    grammar: &'a Grammar,
    classes: &'a Classes,
    regex: String,
    captured: Vec<usize>,
    /// The bytes of all fragments so far, and one for each.
    pasted: usize,
}

impl Expansion<'_> {
    fn add(&mut self, source: &str, depth: usize) -> Result<(), String> {
        self.pasted += source.len() + 1;
        if depth > MAX_NESTING || self.pasted > MAX_EXPANDED_BYTES {
            return Err("a fragment includes itself, or expands too far".to_owned());
        }
        let mut reached = 0;
        for found in SYNTAX.captures_iter(source) {
            self.regex.push_str(&source[reached..found.get_match().start()]);
            reached = found.get_match().end();
            if let Some(name) = found.get(1) {
                match self.grammar.fragments.get(name.as_str()) {
                    Some(fragment) => self.add(fragment, depth + 1)?,
                    None => self.regex.push(symbol(self.classes.find(name.as_str())?)),
                }
            } else if let Some(name) = found.get(2) {
                // Numbered, because one class may be captured twice and group names must differ.
                self.regex.push_str(&format!("(?<g{}>", self.captured.len()));
                self.captured.push(self.classes.find(name.as_str())?);
            } else {
                self.regex.push_str(&found[0]);
            }
        }
        self.regex.push_str(&source[reached..]);
        Ok(())
    }
}
