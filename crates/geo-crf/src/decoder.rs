//! From documents to entities, for any model that scores tags: tokens, windows, batches, Viterbi.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use geo_core::{Annotation, Document, Marginals, Reading, Result, Sentence, TagId, TagSet, Tokenizer};
use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;

use crate::{Chain, Posterior};

/// A longer sentence is decoded in windows of this many tokens, which bounds memory.
const WINDOW: usize = 2048;
/// The context that a window sees on each side.
const MARGIN: usize = 128;
/// Batches aim at this many tokens, which keeps a network's activations in the cache.
const BATCH_TOKENS: usize = 768;
/// Sentences in a batch come in multiples of this, which fills the tiles of a matrix product.
const BATCH_STEP: usize = 12;

/// The part of a model that scores each tag at each token.
pub trait Emitter: Sync {
    /// A row for each token of each sentence in turn, and a column for each tag.
    ///
    /// # Errors
    /// If the backend fails.
    fn emissions(&self, sentences: &[&Sentence]) -> Result<Array2<f32>>;

    /// Whether several threads may call it at once.
    fn is_shared(&self) -> bool {
        true
    }
}

/// The part of a model that is the same for all of them.
#[derive(Clone, Debug)]
pub struct Decoder {
    tokenizer: Arc<dyn Tokenizer>,
    tag_set: TagSet,
    chain: Chain,
    min_confidence: f32,
}

struct Window<'a> {
    document: usize,
    sentence: Sentence<'a>,
    /// The tokens that it answers for. The others are context.
    core: Range<usize>,
}

impl Decoder {
    /// `transitions` are as for [`Chain::new`], in rows. `None` if there are not as many as the
    /// tags need, or the tags are none or too many, as in a damaged file.
    pub fn new(tokenizer: impl Tokenizer + 'static, tag_set: TagSet, transitions: &[f32]) -> Option<Self> {
        let size = tag_set.size() + 1;
        let sound =
            (1..=TagSet::MAX_LABELS).contains(&tag_set.labels().len()) && transitions.len() == size * size;
        let transitions = ArrayView2::from_shape((size, size), transitions).ok().filter(|_| sound)?;
        Some(Self {
            chain: Chain::new(&tag_set, transitions),
            tokenizer: Arc::new(tokenizer),
            tag_set,
            min_confidence: 0.0,
        })
    }

    /// Makes [`Decoder::find_all`] leave out entities that are less likely than this.
    pub fn with_min_confidence(self, min_confidence: f32) -> Self {
        Self { min_confidence, ..self }
    }

    /// The tags that it chooses among.
    pub fn tag_set(&self) -> &TagSet {
        &self.tag_set
    }

    /// The entities of each document, each scored by its probability.
    ///
    /// # Errors
    /// If `emitter` fails.
    pub fn find_all(&self, emitter: &dyn Emitter, documents: &[Document]) -> Result<Vec<Vec<Annotation>>> {
        let documents = &*self.as_seen(documents);
        let windows = self.windows(documents);
        let decoded = map_windows(emitter, &windows, |window, emissions| {
            let path = self.chain.viterbi(emissions);
            if path.iter().all(|&tag| tag == 0) {
                return Vec::new();
            }
            self.entities(window, &*self.chain.posterior(emissions.view()), &path)
        })?;
        let mut found = vec![Vec::<Annotation>::new(); documents.len()];
        for (window, entities) in windows.iter().zip(decoded) {
            let found = &mut found[window.document];
            let reached = found.last().map_or(0, |last| last.span.end);
            let likely = entities.into_iter().filter(|entity| entity.score >= Some(self.min_confidence));
            found.extend(likely.filter(|entity| entity.span.start >= reached));
        }
        Ok(found)
    }

    /// The probability of each tag at each token.
    ///
    /// # Errors
    /// If `emitter` fails.
    pub fn marginals(&self, emitter: &dyn Emitter, document: &Document) -> Result<Marginals> {
        let documents = self.as_seen(std::slice::from_ref(document));
        let windows = self.windows(&documents);
        let parts = map_windows(emitter, &windows, |_, emissions| {
            self.chain.posterior(emissions.view()).marginals()
        })?;
        let mut all =
            Marginals { tokens: Vec::new(), probabilities: Array2::zeros((0, self.tag_set.size())) };
        for (Window { sentence, core, .. }, part) in windows.iter().zip(parts) {
            all.tokens.extend(&sentence.tokens[core.clone()]);
            all.probabilities
                .append(ndarray::Axis(0), part.slice(s![core.clone(), ..]))
                .expect("a column for each tag");
        }
        Ok(all)
    }

    /// The `count` likeliest readings of each sentence, or of each window of a very long one.
    ///
    /// # Errors
    /// If `emitter` fails.
    pub fn n_best(
        &self,
        emitter: &dyn Emitter,
        document: &Document,
        count: usize,
    ) -> Result<Vec<Vec<Reading>>> {
        map_windows(
            emitter,
            &self.windows(&self.as_seen(std::slice::from_ref(document))),
            |window, emissions| {
                let posterior = self.chain.posterior(emissions.view());
                let reading = |path: Vec<TagId>| Reading {
                    probability: posterior.probability(0, &path),
                    entities: self.entities(window, &*posterior, &path),
                };
                self.chain.n_best(emissions, count).into_iter().map(reading).collect()
            },
        )
    }

    fn as_seen<'a>(&self, documents: &'a [Document]) -> Cow<'a, [Document]> {
        if self.tokenizer.is_caseless() {
            documents.iter().map(Document::lower_cased).collect()
        } else {
            documents.into()
        }
    }

    fn windows<'a>(&self, documents: &'a [Document]) -> Vec<Window<'a>> {
        let windows_of = |(index, document): (usize, &'a Document)| {
            let mut windows = Vec::new();
            for sentence in self.tokenizer.sentences(document) {
                let length = sentence.tokens.len();
                if length <= WINDOW {
                    windows.push(Window { document: index, sentence, core: 0..length });
                    continue;
                }
                for start in (0..length).step_by(WINDOW) {
                    let (end, first) = (length.min(start + WINDOW), start.saturating_sub(MARGIN));
                    let tokens = sentence.tokens[first..length.min(end + MARGIN)].to_vec();
                    let sentence = Sentence { text: sentence.text, tokens };
                    windows.push(Window { document: index, sentence, core: start - first..end - first });
                }
            }
            windows
        };
        documents.par_iter().enumerate().flat_map_iter(windows_of).collect()
    }

    fn entities(&self, window: &Window, posterior: &dyn Posterior, path: &[TagId]) -> Vec<Annotation> {
        let (mut chunks, tokens) = (self.tag_set.decode(path), &window.sentence.tokens);
        chunks.retain(|chunk| window.core.contains(&chunk.token_range.start));

        let entities = chunks.into_iter().map(|chunk| {
            let Range { start, end } = chunk.token_range;
            let entity = Annotation::new(
                tokens[start].start..tokens[end - 1].end,
                &self.tag_set.labels()[chunk.label],
            );
            Annotation { score: Some(self.confidence(posterior, path, start..end)), ..entity }
        });
        entities.collect()
    }

    /// The probability of an entity's tags, less that of its running on where no tag closes it.
    fn confidence(&self, posterior: &dyn Posterior, path: &[TagId], tokens: Range<usize>) -> f32 {
        let tags = &path[tokens.clone()];
        let mut probability = posterior.probability(tokens.start, tags);
        if tokens.end < path.len()
            && let Some(inside) = self.tag_set.continuation(path[tokens.end - 1])
        {
            probability -= posterior.probability(tokens.start, &[tags, &[inside]].concat());
        }
        ((probability.clamp(0.0, 1.0) * 1e4).round() / 1e4) as f32
    }
}

/// Scores windows in parallel batches of similar length, and gives each its rows.
fn map_windows<T: Send>(
    emitter: &dyn Emitter,
    windows: &[Window],
    decode: impl Fn(&Window, ArrayView2<f32>) -> T + Sync,
) -> Result<Vec<T>> {
    let length = |&index: &usize| windows[index].sentence.tokens.len();
    let mut order: Vec<usize> = (0..windows.len()).collect();
    order.sort_by_key(|index| Reverse(length(index)));
    let mut batches = Vec::new();
    let mut rest = order.as_slice();
    while let Some(longest) = rest.first() {
        let size = (BATCH_TOKENS / length(longest) / BATCH_STEP).clamp(1, 8) * BATCH_STEP;
        batches.extend(rest.split_off(..size.min(rest.len())));
    }
    let run = |batch: &[usize]| {
        let sentences: Vec<_> = batch.iter().map(|&index| &windows[index].sentence).collect();
        let emissions = emitter.emissions(&sentences)?;
        let mut row = 0;
        let results = batch.iter().map(|index| {
            row += length(index);
            (*index, decode(&windows[*index], emissions.slice(s![row - length(index)..row, ..])))
        });
        Ok(results.collect::<Vec<_>>())
    };
    let results: Vec<_> = if emitter.is_shared() {
        batches.into_par_iter().with_max_len(1).map(run).collect::<Result<_>>()?
    } else {
        batches.into_iter().map(run).collect::<Result<_>>()?
    };
    let mut results: Vec<_> = results.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

/// Makes a `Tagger` and a `Model` of an [`Emitter`] that has a `decoder`, and that saves what
/// its `to_store` gives in its `FORMAT`.
#[macro_export]
macro_rules! impl_model {
    ($model:ty) => {
        const _: () = {
            use geo_core::{Annotation, Document, Marginals, Model, Reading, Result, TagSet, Tagger};

            impl Tagger for $model {
                fn find(&self, document: &Document) -> Result<Vec<Annotation>> {
                    Ok(self.find_all(std::slice::from_ref(document))?.remove(0))
                }

                fn find_all(&self, documents: &[Document]) -> Result<Vec<Vec<Annotation>>> {
                    self.decoder.find_all(self, documents)
                }
            }

            impl Model for $model {
                fn tag_set(&self) -> &TagSet {
                    self.decoder.tag_set()
                }

                fn marginals(&self, document: &Document) -> Result<Marginals> {
                    self.decoder.marginals(self, document)
                }

                fn n_best(&self, document: &Document, count: usize) -> Result<Vec<Vec<Reading>>> {
                    self.decoder.n_best(self, document, count)
                }

                fn save(&self, path: &std::path::Path) -> Result<()> {
                    Self::FORMAT.save(path, &self.to_store())
                }
            }
        };
    };
}
