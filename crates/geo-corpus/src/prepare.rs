//! Text for word vectors: cleaning, lemmas, annotation and the filter, from section 3.1 of the
//! mineral-reports paper.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashSet;
use geo_core::{Case, MatchOrder, Span, Term, TermMatcher, Tokenizer, Words, as_word, is_unspaced};
use jieba_rs::Jieba;
use moult::Inflector;

use crate::Result;

/// Loaded when the first Chinese text comes.
static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);

/// It guesses at words that WordNet lacks, such as `drillholes`.
static INFLECTOR: LazyLock<Inflector> =
    LazyLock::new(|| Inflector::builder().guess_unknown(true).build().expect("no overrides"));

/// What a token of Chinese is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Chinese {
    /// A word, as jieba cuts them.
    #[default]
    Words,
    /// A character. None is a stop word, since each is a part of other words.
    Characters,
}

/// Settings for a [`Preparer`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preparation {
    /// What a token of Chinese is.
    pub chinese: Chinese,
    /// Words to drop. The default has some hundreds in each language.
    pub stop_words: Vec<String>,
    /// Whether English plurals become singular.
    pub lemmas: bool,
    /// Each of these becomes one token, such as `iron_ore`.
    pub terms: Vec<Term>,
    /// Whether all other tokens are dropped, as by the paper's filter.
    pub only_terms: bool,
}

impl Default for Preparation {
    fn default() -> Self {
        let stop_words =
            include_str!("../data/stop-words.txt").split_whitespace().map(str::to_owned).collect();
        Self { chinese: Chinese::Words, stop_words, lemmas: true, terms: Vec::new(), only_terms: false }
    }
}

/// Turns text into lower-case tokens, without stop words, numbers or punctuation.
///
/// ```
/// use geo_core::Term;
/// use geo_corpus::{Preparation, Preparer};
///
/// let preparer = Preparer::new(&Preparation { terms: vec![Term::new("iron ore", "COMMODITY")], ..Default::default() })?;
/// assert_eq!(preparer.tokens("The Iron-ores lie in 3 lenses."), ["iron_ore", "lie", "lens"]);
/// # Ok::<(), geo_corpus::Error>(())
/// ```
#[derive(Debug)]
pub struct Preparer {
    chinese: Chinese,
    lemmas: bool,
    only_terms: bool,
    stop_words: HashSet<String>,
    /// The terms, each as its token.
    terms: Vec<Term>,
    term_tokens: HashSet<String>,
    /// Finds the terms of several words or characters. A match's class is its term's index.
    phrases: Option<TermMatcher>,
}

impl Preparer {
    /// Indexes the terms and stop words.
    ///
    /// # Errors
    /// If the filter is asked for with no terms to keep.
    pub fn new(settings: &Preparation) -> Result<Self> {
        let Preparation { chinese, lemmas, only_terms, .. } = *settings;
        geo_core::Error::require(
            !only_terms || !settings.terms.is_empty(),
            "only_terms",
            "given some terms to keep",
        )?;
        let terms: Vec<_> =
            settings.terms.iter().map(|term| Term::new(as_word(&term.text), &term.label)).collect();
        let term_tokens = terms.iter().map(|term| term.text.clone()).collect();
        let stop_words = settings.stop_words.iter().map(|word| as_word(word)).collect();
        let mut preparer =
            Self { chinese, lemmas, only_terms, stop_words, terms, term_tokens, phrases: None };

        let normal: Vec<String> = settings.terms.iter().map(|term| preparer.normalise(&term.text)).collect();
        // A single Chinese character is a term only where it is a word: 金, but not in 资金.
        let is_phrase = |(term, _): &(&str, usize)| {
            term.contains(' ') || (term.contains(is_unspaced) && term.chars().nth(1).is_some())
        };
        let phrases: Vec<_> = normal.iter().map(String::as_str).zip(0..).filter(is_phrase).collect();
        if !phrases.is_empty() {
            preparer.phrases = Some(TermMatcher::new(phrases, Case::Ignore)?);
        }
        Ok(preparer)
    }

    /// Each term's token, with its type.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The tokens of `text`, in order.
    pub fn tokens(&self, text: &str) -> Vec<String> {
        let normal = self.normalise(text);
        let (mut tokens, mut reached) = (Vec::new(), 0);
        for phrase in
            self.phrases.iter().flat_map(|phrases| phrases.find(&normal, MatchOrder::LeftmostLongest))
        {
            if self.chinese == Chinese::Words && is_inside_word(&normal, phrase.span) {
                continue;
            }
            self.add_words(&normal[reached..phrase.span.start], &mut tokens);
            tokens.push(self.terms[phrase.class].text.clone());
            reached = phrase.span.end;
        }
        self.add_words(&normal[reached..], &mut tokens);
        tokens
    }

    /// Lemmas, marks and runs of Chinese, with a space between each two and no hyphens.
    fn normalise(&self, text: &str) -> String {
        let mut normal = String::with_capacity(text.len());
        for token in Words.tokenize(text, Span::new(0, text.len())) {
            let token = &text[token];
            let chinese = token.starts_with(is_unspaced);
            let plain = chinese || token.bytes().all(|byte| byte.is_ascii_lowercase());
            let word = if plain { Cow::Borrowed(token) } else { Cow::Owned(as_word(token)) };
            if !(normal.is_empty() || word.is_empty() || (chinese && normal.ends_with(is_unspaced))) {
                normal.push(' ');
            }
            normal.push_str(&self.lemma(&word));
        }
        normal
    }

    fn lemma<'a>(&self, word: &'a str) -> Cow<'a, str> {
        let is_term = |word: &str| self.term_tokens.contains(word);
        if !self.lemmas
            || !word.is_ascii()
            || word.len() < 3
            || is_term(word)
            || self.stop_words.contains(word)
        {
            return word.into();
        }
        // WordNet lacks most rocks and minerals.
        word.strip_suffix('s')
            .filter(|stem| !stem.ends_with('s') && is_term(stem))
            .map_or_else(|| INFLECTOR.singularize(word), Cow::from)
    }

    fn add_words(&self, normal: &str, tokens: &mut Vec<String>) {
        let mut add = |word: &str, is_stop_word: bool| {
            let is_word = || word.starts_with(char::is_alphabetic) && word.len() > 1;
            if !is_stop_word && (self.term_tokens.contains(word) || (!self.only_terms && is_word())) {
                tokens.push(word.to_owned());
            }
        };
        for piece in normal.split(' ').filter(|piece| !piece.is_empty()) {
            match (piece.starts_with(is_unspaced), self.chinese) {
                (false, _) => add(piece, self.stop_words.contains(piece)),
                (true, Chinese::Characters) => {
                    piece.matches(|_| true).for_each(|character| add(character, false))
                }
                (true, Chinese::Words) => JIEBA
                    .cut(piece, true)
                    .iter()
                    .for_each(|cut| add(cut.word, self.stop_words.contains(cut.word))),
            }
        }
    }
}

/// Whether a Chinese term is only a part of a longer word, as 山东 is of 山东大学.
fn is_inside_word(text: &str, term: Span) -> bool {
    const REACH: usize = 18;
    let start = text.ceil_char_boundary(term.start.saturating_sub(REACH));
    let around = &text[start..text.floor_char_boundary(term.end + REACH)];
    text[term].chars().all(is_unspaced)
        && JIEBA.cut(around, false).iter().any(|word| {
            let word = Span::new(word.byte_start, word.byte_end).shifted(start);
            word != term && word.start <= term.start && term.end <= word.end
        })
}
