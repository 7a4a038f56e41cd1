use geo_core::{Document, Lexicon, Segmenter, Sentence, Span, Tokenizer, Words};
use serde::{Deserialize, Serialize};

use crate::bert::basic_words;

/// How a network cuts text into tokens.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Cutter {
    AsCorpus(Segmenter),
    Words(Lexicon),
    /// As a checkpoint from `transformers` expects, with no sentence ends but the given ones.
    Bert,
}

impl Tokenizer for Cutter {
    fn tokenize(&self, text: &str, within: Span) -> Vec<Span> {
        match self {
            Self::AsCorpus(segmenter) => segmenter.tokenize(text, within),
            Self::Words(lexicon) => {
                let sentence = Sentence { text, tokens: Words.tokenize(text, within) };
                let words =
                    lexicon.segment(&sentence).into_iter().map(|word| &sentence.tokens[word.token_range]);
                words.map(|tokens| Span::new(tokens[0].start, tokens[tokens.len() - 1].end)).collect()
            }
            Self::Bert => basic_words(text, within),
        }
    }

    fn given<'a>(&self, document: &'a Document) -> Option<&'a [Span]> {
        match self {
            Self::AsCorpus(segmenter) => segmenter.given(document),
            _ => Segmenter::Words { compounds: Default::default(), caseless: false }.given(document),
        }
    }

    fn is_caseless(&self) -> bool {
        matches!(self, Self::AsCorpus(segmenter) if segmenter.is_caseless())
    }

    fn stretches(&self, document: &Document) -> Vec<Span> {
        match self {
            Self::Bert if document.structure().sentences.is_empty() => {
                vec![Span::new(0, document.text().len())]
            }
            _ => document.sentences(),
        }
    }
}
