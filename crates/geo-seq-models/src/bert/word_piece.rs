//! BERT's tokeniser, applied to one token at a time so that no tag can slip.

use foldhash::HashMap;
use geo_core::{Sentence, Span, fold};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// BERT takes a word of more characters for unknown.
const LONGEST_WORD: usize = 100;
/// The context that a window of a long sentence sees on each side.
const MARGIN: usize = 64;

fn is_dropped(c: char) -> bool {
    c == '\u{FFFD}' || (c.general_category_group() == GeneralCategoryGroup::Other && !c.is_whitespace())
}

fn stands_alone(c: char) -> bool {
    c.is_ascii_punctuation()
        || c.general_category_group() == GeneralCategoryGroup::Punctuation
        || matches!(c, '\u{4E00}'..='\u{9FFF}' | '\u{3400}'..='\u{4DBF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{2FA1F}')
}

/// Cuts at spaces, and around punctuation and Chinese characters.
pub(crate) fn basic_words(text: &str, within: Span) -> Vec<Span> {
    let (mut words, mut open) = (Vec::<Span>::new(), false);
    for (at, c) in text[within].char_indices().filter(|&(_, c)| !is_dropped(c)) {
        let (span, joins) =
            (Span::new(at, at + c.len_utf8()).shifted(within.start), !c.is_whitespace() && !stands_alone(c));
        match words.last_mut() {
            Some(word) if open && joins => word.end = span.end,
            _ => words.extend((!c.is_whitespace()).then_some(span)),
        }
        open = joins;
    }
    words
}

/// A sentence as BERT reads it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pieces {
    /// Overlapping runs of pieces, each between `[CLS]` and `[SEP]`.
    pub windows: Vec<Vec<u32>>,
    /// Where each token's first piece stands, counting through all the windows.
    pub firsts: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WordPiece {
    #[serde(serialize_with = "in_order")]
    pub ids: HashMap<String, u32>,
    pub lower_case: bool,
    pub strip_accents: bool,
    /// The most pieces that BERT reads at once.
    pub positions: usize,
}

fn in_order<S: serde::Serializer>(ids: &HashMap<String, u32>, out: S) -> Result<S::Ok, S::Error> {
    ids.iter().collect::<std::collections::BTreeMap<_, _>>().serialize(out)
}

impl WordPiece {
    /// Whether it has what encoding needs, and no piece outside a table of `rows`.
    pub fn fits(&self, rows: usize) -> bool {
        self.positions > 2
            && ["[CLS]", "[SEP]", "[UNK]"].iter().all(|&special| self.ids.contains_key(special))
            && self.ids.values().all(|&id| (id as usize) < rows)
    }

    pub fn encode(&self, sentence: &Sentence) -> Pieces {
        let (mut ids, mut firsts) = (Vec::new(), Vec::new());
        for &token in &sentence.tokens {
            let first = ids.len();
            for word in basic_words(sentence.text, token) {
                self.add_word(&sentence.text[word], &mut ids);
            }
            ids.extend((ids.len() == first).then(|| self.ids["[UNK]"]));
            firsts.push(first);
        }
        let room = self.positions - 2;
        let margin = if ids.len() <= room { 0 } else { MARGIN.min(room / 4) };
        let core = room - 2 * margin;
        // Every window is full, so the first and last see more on their one side.
        let start_of =
            |window: usize| (window * core).saturating_sub(margin).min(ids.len().saturating_sub(room));
        let window = |index| {
            let pieces = ids[start_of(index)..].iter().take(room);
            [&self.ids["[CLS]"]].into_iter().chain(pieces).chain([&self.ids["[SEP]"]]).copied().collect()
        };
        let place = |first: usize| first / core * self.positions + 1 + first - start_of(first / core);
        Pieces {
            windows: (0..ids.len().div_ceil(core)).map(window).collect(),
            firsts: firsts.into_iter().map(place).collect(),
        }
    }

    /// A word that the vocabulary lacks is tried in its plainest form too: Chinese vocabularies
    /// have no capitals, curly quotes or ㎞, whatever their configuration says.
    fn add_word(&self, word: &str, ids: &mut Vec<u32>) {
        let mut word: String = word.chars().filter(|&c| !is_dropped(c)).collect();
        let unaccented = |word: &str| {
            word.nfd().filter(|c| c.general_category() != GeneralCategory::NonspacingMark).collect()
        };
        if self.strip_accents {
            word = unaccented(&word);
        }
        if self.lower_case {
            word = word.to_lowercase();
        }
        let pieces = self.split(&word).or_else(|| self.split(&unaccented(&fold(&word))));
        ids.extend(pieces.unwrap_or_else(|| vec![self.ids["[UNK]"]]));
    }

    /// The longest piece at a time, or `None` if some part of `word` has none.
    fn split(&self, word: &str) -> Option<Vec<u32>> {
        let (mut ids, mut rest) =
            (Vec::new(), Some(word).filter(|word| word.chars().count() <= LONGEST_WORD)?.to_owned());
        let mut start = 0;
        while start < rest.len() {
            let mut ends = (start + 1..=rest.len()).rev().filter(|&end| rest.is_char_boundary(end));
            let (end, &id) = ends.find_map(|end| Some((end, self.ids.get(&rest[..end])?)))?;
            ids.push(id);
            rest.replace_range(..end, "##");
            start = 2;
        }
        Some(ids)
    }
}

#[cfg(test)]
mod tests {
    use geo_core::{Characters, Document, Tokenizer, Words};

    use super::*;

    const PIECES: [&str; 9] = ["[UNK]", "[CLS]", "[SEP]", "sh", "##rimp", "定", "年", "km", "\""];

    fn encode(text: &str, tokenizer: &dyn Tokenizer, positions: usize) -> Pieces {
        let ids = PIECES.map(String::from).into_iter().zip(0..).collect();
        let word_piece = WordPiece { ids, lower_case: false, strip_accents: false, positions };
        word_piece.encode(&tokenizer.sentences(&Document::new(text))[0])
    }

    #[test]
    fn what_a_chinese_vocabulary_lacks_is_looked_up_in_plain_form() {
        let Pieces { windows, firsts } = encode("SHR\u{200B}IMP定年“㎞矿", &Words, 512);
        let names: Vec<_> = windows[0].iter().map(|&id| PIECES[id as usize]).collect();
        assert_eq!(names, ["[CLS]", "sh", "##rimp", "定", "年", "\"", "km", "[UNK]", "[SEP]"]);
        assert_eq!(firsts, [1, 3, 4, 5, 6, 7]);
    }

    #[test]
    fn each_token_of_a_long_sentence_reads_its_own_piece_with_context() {
        for (length, positions) in (1..60).flat_map(|length| [(length, 3), (length, 10), (length, 23)]) {
            let text: String = (0..length).map(|at| if at % 3 == 0 { '定' } else { '年' }).collect();
            let Pieces { windows, firsts } = encode(&text, &Characters, positions);
            let (all, margin) = (windows.concat(), (positions - 2) / 4);
            assert!(windows.iter().all(|window| window.len() <= positions));
            assert_eq!(firsts.iter().map(|&first| PIECES[all[first] as usize]).collect::<String>(), text);
            for (token, &first) in firsts.iter().enumerate() {
                let context = first - margin.min(token)..=first + margin.min(length - 1 - token);
                assert!(all[context].iter().all(|&id| id > 2));
            }
        }
    }
}
