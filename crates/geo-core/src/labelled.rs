//! From entities as spans to one tag for each token.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::{
    Annotation, Chunk, Document, Labelled, Position, Scheme, Sentence, Span, Tag, TagScheme, Tokenizer,
};

/// A sentence whose entities are runs of its tokens, without overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct LabelledSentence<'a> {
    /// The tokens.
    pub sentence: Sentence<'a>,
    /// The entities, in order.
    pub chunks: Vec<Chunk<&'a str>>,
    /// For each token, whether it lies in a region of unknown labels.
    pub unknown: Vec<bool>,
    /// If its entities are only [`Labelled::Possible`], each token's chance of each place in one.
    /// `chunks` are then those that are likelier than not.
    pub chances: Vec<Vec<(Position, &'a str, f32)>>,
}

impl<'a> LabelledSentence<'a> {
    /// One tag for each token.
    pub fn tags(&self, scheme: &dyn TagScheme) -> Vec<Tag<&'a str>> {
        let mut tags = vec![None; self.sentence.tokens.len()];
        for chunk in &self.chunks {
            for (index, tag) in tags[chunk.token_range.clone()].iter_mut().enumerate() {
                *tag = Some((scheme.position(index, chunk.token_range.len()), chunk.label));
            }
            let start = chunk.token_range.start;
            if let [.., Some((_, before)), Some((position @ Position::Inside, label))] = &mut tags[..=start]
                && before == label
                && scheme.positions().iter().any(|(position, _)| position.opens())
            {
                *position = Position::Begin;
            }
        }
        tags
    }
}

/// The sentences of `document` with its entities laid on their tokens.
///
/// No label moves: a token is cut where an entity starts or ends inside it, and sentences that
/// an entity crosses are joined. Of entities that overlap, the longer is kept, then the earlier.
/// Each fragment of a discontinuous entity becomes an entity.
pub fn labelled_sentences<'a>(
    document: &'a Document,
    tokenizer: &dyn Tokenizer,
) -> Vec<LabelledSentence<'a>> {
    let text = document.text();
    let entities = flatten(document);
    let mut edges: Vec<usize> = entities.values().flat_map(|(span, _)| [span.start, span.end]).collect();
    edges.dedup();

    let mut runs: Vec<Vec<Span>> = Vec::new();
    for sentence in tokenizer.sentences(document) {
        let tokens = cut_at(&sentence.tokens, &edges);
        let start = tokens[0].start;
        let crossed = entities.range(..start).next_back().is_some_and(|(_, (span, _))| span.end > start);
        match runs.last_mut() {
            Some(previous) if crossed => previous.extend(tokens),
            _ => runs.push(tokens),
        }
    }

    let mut possible: Vec<_> = document.annotations().iter().filter(|_| is_possible(document)).collect();
    possible.sort_by_key(|entity| entity.span);
    let mut regions = document.unknown().iter().peekable();
    let mut unknown_until = 0;
    let mut label = |tokens: Vec<Span>| {
        let before = |at| tokens.partition_point(|token| token.start < at);
        let inside = entities.range(tokens[0].start..tokens[tokens.len() - 1].end);
        let chunks = inside
            .map(|(_, &(span, label))| Chunk { token_range: before(span.start)..before(span.end), label })
            .filter(|chunk| !chunk.token_range.is_empty())
            .collect();
        let is_unknown = |token: &Span| {
            while let Some(region) = regions.next_if(|region| region.start < token.end) {
                unknown_until = unknown_until.max(region.end);
            }
            token.start < unknown_until
        };
        let unknown = tokens.iter().map(is_unknown).collect();
        let chances = if is_possible(document) { chances(&possible, &tokens) } else { Vec::new() };
        LabelledSentence { sentence: Sentence { text, tokens }, chunks, unknown, chances }
    };
    runs.into_iter().map(&mut label).collect()
}

fn is_possible(document: &Document) -> bool {
    document.labelled == Some(Labelled::Possible)
}

fn chances<'a>(entities: &[&'a Annotation], tokens: &[Span]) -> Vec<Vec<(Position, &'a str, f32)>> {
    let mut chances = vec![Vec::new(); tokens.len()];
    let before = |at| tokens.partition_point(|token| token.start < at);
    let later = &entities[entities.partition_point(|entity| entity.span.start < tokens[0].start)..];
    for entity in later.iter().take_while(|entity| entity.span.start < tokens[tokens.len() - 1].end) {
        let covered = before(entity.span.start)..before(entity.span.end);
        for (index, token) in covered.clone().enumerate() {
            let chance = entity.score.unwrap_or(1.0).clamp(0.0, 1.0);
            chances[token].push((
                Scheme::Bioes.position(index, covered.len()),
                entity.label.as_str(),
                chance,
            ));
        }
    }
    chances
}

/// The entities that flat tags can hold, by their start.
fn flatten(document: &Document) -> BTreeMap<usize, (Span, &str)> {
    let text = document.text();
    let mut parts: Vec<_> = document
        .annotations()
        .iter()
        .filter(|entity| !is_possible(document) || entity.score.is_none_or(|chance| chance > 0.5))
        .flat_map(|entity| entity.parts().iter().map(|part| (part.trim(text), entity.label.as_str())))
        .filter(|(span, _)| !span.is_empty())
        .collect();
    parts.sort_by_cached_key(|&(span, _)| (Reverse(text[span].chars().count()), span.start));
    let mut kept = BTreeMap::<usize, (Span, &str)>::new();
    for (span, label) in parts {
        if kept.range(..span.end).next_back().is_none_or(|(_, (other, _))| other.end <= span.start) {
            kept.insert(span.start, (span, label));
        }
    }
    kept
}

fn cut_at(tokens: &[Span], edges: &[usize]) -> Vec<Span> {
    let mut pieces = Vec::with_capacity(tokens.len());
    for token in tokens {
        let mut start = token.start;
        let later = &edges[edges.partition_point(|&edge| edge <= start)..];
        for &edge in later.iter().take_while(|&&edge| edge < token.end) {
            pieces.push(Span::new(start, edge));
            start = edge;
        }
        pieces.push(Span::new(start, token.end));
    }
    pieces
}
