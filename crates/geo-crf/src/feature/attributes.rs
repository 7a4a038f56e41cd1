//! What the feature CRF sees at each token. A stored model holds these hashes, so changing one
//! needs a new format version.

use geo_core::{Lexicon, Scheme, Sentence, Shape, TagScheme, WordMatch, fold_into, is_unspaced};
use xxhash_rust::xxh3::xxh3_64;

use super::TrainConfig;

/// Offsets from the current token.
type Window = &'static [isize];

const TOKEN_WINDOWS: &[Window] =
    &[&[], &[-2], &[-1], &[0], &[1], &[2], &[-2, -1], &[-1, 0], &[0, 1], &[1, 2], &[-1, 1], &[-1, 0, 1]];
const SHAPE_WINDOWS: &[Window] = &[&[0], &[-1, 0, 1]];
const REACH: usize = 2;
const LONGEST_WORD: usize = 5;
const LONGEST_AFFIX: usize = 4;

fn combine(hash: u64, value: u64) -> u64 {
    (hash ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
}

/// Attributes of a caller's own, which the feature CRF weighs beside its usual ones.
///
/// ```
/// #[derive(Debug)]
/// struct Length;
///
/// impl geo_crf::Features for Length {
///     fn name(&self) -> &str {
///         "length"
///     }
///
///     fn describe(&self, sentence: &geo_core::Sentence, add: &mut dyn FnMut(usize, &str)) {
///         for (token, surface) in sentence.surfaces().enumerate() {
///             add(token, &format!("length={}", surface.chars().count()));
///         }
///     }
/// }
///
/// let config = geo_crf::TrainConfig { features: Some(std::sync::Arc::new(Length)), ..Default::default() };
/// ```
pub trait Features: std::fmt::Debug + Send + Sync {
    /// A model stores it, and opens only with features of the same name.
    fn name(&self) -> &str;

    /// Calls `add` with a token's index and an attribute, as often as it likes.
    fn describe(&self, sentence: &Sentence, add: &mut dyn FnMut(usize, &str));
}

/// Calls `visit` with a token's index and an attribute's hash, for all attributes of all tokens.
pub(super) fn for_each_attribute(
    config: &TrainConfig,
    sentence: &Sentence,
    mut visit: impl FnMut(usize, u64),
) {
    of_tokens(sentence, &mut visit);
    if let Some(lexicon) = &config.lexicon {
        of_words(lexicon, sentence, &mut visit);
    }
    if let Some(features) = &config.features {
        features.describe(sentence, &mut |token, attribute| {
            assert!(
                token < sentence.tokens.len(),
                "the features {:?} describe a token past the end",
                features.name()
            );
            visit(token, xxh3_64(attribute.as_bytes()));
        });
    }
}

/// The word that a token stands in, that word's neighbours, and all of the lexicon's own words.
fn of_words(lexicon: &Lexicon, sentence: &Sentence, visit: &mut impl FnMut(usize, u64)) {
    let mut describe = |word: &WordMatch, template: u64, values: &[u64]| {
        let hash = values.iter().copied().fold(combine(1, template), combine);
        for (index, token) in word.token_range.clone().enumerate() {
            visit(token, combine(hash, Scheme::Bioes.position(index, word.token_range.len()) as u64));
        }
    };
    let class = |word: &WordMatch| xxh3_64(word.class.as_bytes());
    let length = |word: &WordMatch| word.token_range.len().min(LONGEST_WORD) as u64;
    for word in lexicon.own_matches(sentence) {
        describe(&word, 0, &[class(&word), length(&word)]);
    }
    if !sentence.surfaces().any(|surface| surface.starts_with(is_unspaced)) && lexicon.words().is_empty() {
        return;
    }
    let (words, mut folded) = (lexicon.segment(sentence), String::new());
    let hashes = words.iter().map(|word| {
        fold_into(word.text, &mut folded);
        (xxh3_64(folded.as_bytes()), class(word), folded.chars().next_back().map_or(0, u64::from))
    });
    let hashes: Vec<_> = [(0, 0, 0)].into_iter().chain(hashes).chain([(0, 0, 0)]).collect();
    for (word, &[before, (text, class, last), after]) in words.iter().zip(hashes.array_windows()) {
        let all: [&[u64]; 9] = [
            &[],
            &[class],
            &[text],
            &[before.0],
            &[after.0],
            &[before.1, class],
            &[class, after.1],
            &[last],
            &[after.2],
        ];
        (1..).zip(all).for_each(|(template, values)| describe(word, template, values));
    }
}

/// The tokens around each one, their shapes, and a word's affixes.
fn of_tokens(sentence: &Sentence, visit: &mut impl FnMut(usize, u64)) {
    let mut folded = String::new();
    let (mut tokens, mut shapes) = (vec![0; REACH], vec![0; REACH]);
    for surface in sentence.surfaces() {
        fold_into(surface, &mut folded);
        tokens.push(xxh3_64(folded.as_bytes()));
        shapes.push(1 + Shape::of(surface) as u64);
    }
    tokens.extend([1; REACH]);
    shapes.extend([0; REACH]);

    for (index, surface) in sentence.surfaces().enumerate() {
        let mut template = 0;
        let mut next_template = || {
            template += 1;
            combine(0, template)
        };
        for (values, windows) in [(&tokens, TOKEN_WINDOWS), (&shapes, SHAPE_WINDOWS)] {
            for window in windows {
                let seen = window.iter().map(|&offset| values[(index + REACH).wrapping_add_signed(offset)]);
                visit(index, seen.fold(next_template(), combine));
            }
        }
        for neighbour in [index + REACH - 1, index + REACH + 1] {
            visit(
                index,
                [shapes[neighbour], tokens[index + REACH]].into_iter().fold(next_template(), combine),
            );
        }
        if surface.chars().nth(1).is_some() {
            fold_into(surface, &mut folded);
            let (mut prefix, mut suffix) = (next_template(), next_template());
            for (first, last) in folded.chars().zip(folded.chars().rev()).take(LONGEST_AFFIX) {
                (prefix, suffix) = (combine(prefix, first.into()), combine(suffix, last.into()));
                visit(index, prefix);
                visit(index, suffix);
            }
        }
    }
}
