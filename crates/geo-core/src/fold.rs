//! The one normalisation that decides when two spellings are the same name.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::decompose_compatible;

use crate::Span;
use crate::script::{is_invisible, is_unspaced, is_word_char};

/// Emits each character of the normal form with the source character that it came from.
fn for_each_folded(text: &str, mut emit: impl FnMut(char, Span)) {
    let mut previous = None;
    let mut gap = None;
    for (at, c) in text.char_indices() {
        let source = Span::new(at, at + c.len_utf8());
        if c.is_whitespace() {
            gap = Some(source);
            continue;
        }
        if is_invisible(c) {
            continue;
        }
        // A space matters only where it parts two words: PDFs scatter it through Chinese.
        if let (Some(space), Some(previous)) = (gap.take(), previous)
            && !is_unspaced(previous)
            && !is_unspaced(c)
            && (is_word_char(previous) || is_word_char(c))
        {
            emit(' ', space);
        }
        previous = Some(c);
        match c {
            '\0'..='\x7F' => emit(c.to_ascii_lowercase(), source),
            // Superscripts are kept, or 10⁴ would equal 104.
            '\u{4E00}'..='\u{9FFF}' | '²' | '³' | '¹' | '⁰'..='⁾' => emit(c, source),
            '‐'..='―' | '−' => emit('-', source),
            '‘' | '’' => emit('\'', source),
            '“' | '”' => emit('"', source),
            _ => decompose_compatible(c, |part| part.to_lowercase().for_each(|c| emit(c, source))),
        }
    }
}

/// The normal form of a name: compatibility-decomposed and lower case, with one kind of dash and
/// quote, no invisible characters, and a single space only where it parts words.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    fold_into(text, &mut folded);
    folded
}

/// [`fold`], replacing the contents of a buffer.
pub fn fold_into(text: &str, folded: &mut String) {
    folded.clear();
    for_each_folded(text, |c, _| folded.push(c));
}

/// A name as the one word that has its vector: its [`fold`], composed again, with `_` for spaces
/// and hyphens.
pub fn as_word(name: &str) -> String {
    let folded = fold(name);
    let parts: Vec<&str> = folded.split([' ', '-', '_']).filter(|part| !part.is_empty()).collect();
    parts.join("_").nfc().collect()
}

/// What two copies of a sentence share, however each was cut into tokens.
pub fn sentence_key(sentence: &str) -> String {
    fold(sentence).replace(' ', "")
}

/// `text` with single spaces for all its white space, and none at its ends.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The [`fold`] of a text, with the way back to the original.
pub(crate) struct Folded {
    text: String,
    /// What a character became, and that character, wherever it changes the distance between the
    /// two texts. The first is empty.
    shifts: Vec<(Span, Span)>,
}

impl Folded {
    /// Folds `original`.
    pub fn new(original: &str) -> Self {
        let (mut text, mut last) =
            (String::with_capacity(original.len()), (Span::new(0, 0), Span::new(0, 0)));
        let mut shifts = vec![last];
        for_each_folded(original, |c, source| {
            let (is_part, is_next) = (source == last.1, source.start == last.1.end);
            if is_part {
                shifts.pop_if(|shift| *shift == last);
            }
            let start = if is_part { last.0.start } else { text.len() };
            text.push(c);
            last = (Span::new(start, text.len()), source);
            if !is_next || last.0.len() != source.len() {
                shifts.push(last);
            }
        });
        Self { text, shifts }
    }

    /// The folded text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The original span of a span of the folded text, unless that is empty or covers only a
    /// part of what one character became, like the `k` of `㎞`.
    pub fn original(&self, span: Span) -> Option<Span> {
        self.text.get(span.byte_range()).filter(|covered| !covered.is_empty())?;
        let edge = |at: usize, byte: usize| {
            let (became, source) =
                self.shifts[self.shifts.partition_point(|(became, _)| became.start <= byte) - 1];
            if at >= became.end {
                Some(source.end + at - became.end)
            } else {
                (at == became.start).then_some(source.start)
            }
        };
        Some(Span::new(edge(span.start, span.start)?, edge(span.end, span.end - 1)?))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_way_back_is_that_of_a_source_for_each_character(text in "[aB岩，Ａ㎞éﬁⅢİ \n\u{200B}]{0,12}") {
            let (folded, mut parts, mut end) = (Folded::new(&text), Vec::new(), 0);
            for_each_folded(&text, |c, source| {
                parts.push((Span::new(end, end + c.len_utf8()), source));
                end += c.len_utf8();
            });
            let is_cut = |at: usize| at > 0 && parts.get(at).is_some_and(|part| part.1 == parts[at - 1].1);
            for (first, last) in (0..parts.len()).flat_map(|last| (0..=last).map(move |first| (first, last))) {
                let whole = (!is_cut(first) && !is_cut(last + 1)).then(|| Span::new(parts[first].1.start, parts[last].1.end));
                prop_assert_eq!(folded.original(Span::new(parts[first].0.start, parts[last].0.end)), whole);
            }
        }
    }
}
