//! Tables of vectors from raw text, or from a user's file.

use std::collections::BTreeMap;

use geo_core::{Document, Error, Result, Sentence, Shape, Span, Tokenizer, fold};
use geo_embed::{Algorithm, Text, Vectors};
use ndarray::{Array2, Axis};

use super::{Analysis, Inputs, Key, Source, Vocabulary};
use crate::TrainConfig;

/// Only this many of the commonest keys get a row, which bounds a model's size.
const MAX_ROWS: usize = 200_000;
const MIN_COUNT: u64 = 3;
/// The root mean square of a row.
const SPREAD: f32 = 0.3;

/// The vocabulary and rows for `source`, or `None` if the text is too short to learn any from.
pub(crate) fn pretrained_table(
    inputs: &Inputs,
    (source, size, algorithm): (Source, usize, Algorithm),
    corpus: &[&Document],
    config: &TrainConfig,
) -> Result<Option<(Vocabulary, Array2<f32>)>> {
    if let Some(given) =
        config.vectors.as_deref().filter(|_| matches!(source, Source::Tokens | Source::Words(_, Key::Word)))
    {
        // geokg's own vector files join the words of a term with `_`.
        let keys = given
            .words()
            .map(|word| Some(fold(&word.replace('_', " "))).filter(|key| can_occur(inputs, source, key)));
        if let Some(table) = table(given, keys) {
            return Ok(Some(table));
        }
    }
    let settings = geo_embed::TrainConfig {
        dimensions: size,
        min_count: MIN_COUNT,
        seed: config.seed,
        ..geo_embed::TrainConfig::new(algorithm)
    };
    // Only one thread gives the same vectors for the same seed.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .map_err(|error| Error::Backend(error.into()))?;
    let documents = corpus.iter().copied().chain(config.raw_text.iter());
    match text(inputs, source, documents)
        .and_then(|text| pool.install(|| Vectors::train(&text, &settings, &|_| {})))
    {
        Ok(vectors) => Ok(table(&vectors, vectors.words().map(|word| Some(word.to_owned())))),
        Err(geo_embed::Error::TooLittleText { .. }) => Ok(None),
        Err(error) => Err(Error::Backend(error.into())),
    }
}

/// Whether `source` could ever look `key` up.
fn can_occur(inputs: &Inputs, source: Source, key: &str) -> bool {
    let sentence = Sentence { text: key, tokens: inputs.cutter.tokenize(key, Span::new(0, key.len())) };
    let is_whole = |word: &geo_core::WordMatch| word.token_range.len() == sentence.tokens.len();
    sentence.tokens.len() == 1
        || (source != Source::Tokens && inputs.lexicon.matches(&sentence).iter().any(is_whole))
}

fn text<'a>(
    inputs: &Inputs,
    source: Source,
    documents: impl Iterator<Item = &'a Document>,
) -> geo_embed::Result<Text> {
    let (mut text, no_counts) = (Text::new()?, BTreeMap::new());
    for sentence in documents.flat_map(|document| inputs.cutter.sentences(document)) {
        let mut keys = Vec::new();
        if let Source::Words(_, Key::Word) = source {
            keys.extend(inputs.lexicon.segment(&sentence).iter().map(|word| fold(word.text)));
        } else {
            let analysis = Analysis::new(&sentence, &inputs.lexicon, &no_counts);
            source.for_each(&analysis, |lookup| keys.push(lookup.key.to_owned()));
        }
        text.push(keys.iter().map(String::as_str))?;
    }
    Ok(text)
}

/// Rows of zeros for unknown keys, then the vectors that have a key, centred and of one length.
fn table(vectors: &Vectors, keys: impl Iterator<Item = Option<String>>) -> Option<(Vocabulary, Array2<f32>)> {
    let mut vocabulary = Vocabulary::default();
    let kept = keys.enumerate().filter(|(_, key)| key.as_ref().is_some_and(|key| vocabulary.add(key)));
    let kept: Vec<usize> = kept.map(|(row, _)| row).take(MAX_ROWS).collect();
    let mut rows = vectors.matrix().select(Axis(0), &kept);
    rows -= &rows.mean_axis(Axis(0))?;
    let length = SPREAD * (rows.ncols() as f32).sqrt();
    for mut row in rows.outer_iter_mut() {
        row *= length / row.dot(&row).sqrt().max(1e-12);
    }
    let mut table = Array2::zeros((Shape::COUNT, rows.ncols()));
    table.append(Axis(0), rows.view()).ok()?;
    Some((vocabulary, table))
}
