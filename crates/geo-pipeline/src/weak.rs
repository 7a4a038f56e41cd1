//! Learning from a dictionary's labels, without learning to miss what it misses.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use geo_core::{Annotation, Corpus, Document, Lexicon, Model, Run, Stopping, Term, Word, fold};

use crate::{Error, Result, Training};

/// A corrected sentence counts as between this many weak ones.
const WEIGHTS: (usize, usize) = (2, 8);

/// Settings for training on weak labels.
#[derive(Clone, Debug)]
pub struct Weak {
    /// How often the model relabels its corpus and is trained anew.
    pub rounds: usize,
    /// The dictionary, if it has names that the corpus lacks.
    pub terms: Arc<[Term]>,
}

impl Default for Weak {
    fn default() -> Self {
        Self { rounds: 1, terms: Arc::default() }
    }
}

impl Weak {
    pub(crate) fn run(
        &self,
        mut training: Training,
        corpus: &Corpus,
        mut run: Run,
    ) -> Result<Box<dyn Model>> {
        let (mut weak, corrected) = sentences(corpus)?;
        let count = weak.len();
        weak.extend(corrected.iter().cloned());
        geo_corpus::open_labels(&mut weak)?;
        weak.truncate(count);
        let weight = (count / (4 * corrected.len().max(1))).clamp(WEIGHTS.0, WEIGHTS.1);
        let repeated = || (0..weight).flat_map(|_| corrected.iter().cloned());

        // Weak labels cannot tell which epoch is best.
        training.stopping = Some(Stopping { hold_out: false, ..training.stopping.unwrap_or_default() });
        if training.base.is_none() {
            training.lexicon = self.lexicon(corpus, training.lexicon.take())?;
        }
        let (mut labelled, mut round) = (weak.clone(), 0);
        loop {
            let corpus: Corpus = labelled.into_iter().chain(repeated()).collect();
            let model = train_round(&training, &corpus, &mut run, round == self.rounds)?;
            if round == self.rounds || run.is_stopped() {
                return Ok(model);
            }
            (labelled, round) = (weak.clone(), round + 1);
            for (sentence, found) in labelled.iter_mut().zip(model.find_all(&weak)?) {
                sentence.add_between(found)?;
            }
        }
    }

    /// A dictionary that is mostly outside the corpus reaches the model as its lexicon. Half of the
    /// names inside are withheld, or the model would learn nothing but to look names up.
    fn lexicon(&self, corpus: &Corpus, given: Option<Lexicon>) -> Result<Option<Lexicon>> {
        let seen = geo_corpus::names(corpus.iter());
        let (inside, outside): (Vec<_>, Vec<_>) =
            self.terms.iter().partition(|term| seen.contains_key(&fold(&term.text)));
        if outside.len() <= inside.len() {
            return Ok(given);
        }
        let words = inside.into_iter().step_by(2).chain(outside).flat_map(|Term { text, label }| {
            [text.clone()]
                .into_iter()
                .chain(geo_core::plural(text))
                .map(|text| Word { class: label.clone(), ..Word::new(text) })
        });
        Ok(Some(Lexicon::new(given.iter().flat_map(Lexicon::words).cloned().chain(words).collect())?))
    }
}

/// A resumed run goes through the rounds before its checkpoint's again, to the same result.
fn train_round(training: &Training, corpus: &Corpus, run: &mut Run, is_last: bool) -> Result<Box<dyn Model>> {
    let Run { dev, stop, checkpoint, resume, .. } = *run;
    let report = &mut |progress| run.tell(progress);
    match training.run(corpus, Run { dev, stop, checkpoint, resume, report: Some(report) }) {
        Err(Error::Core(geo_core::Error::OtherRun { .. })) if !is_last => {
            training.run(corpus, Run { dev, stop, report: Some(report), ..Run::default() })
        }
        trained => {
            run.resume = false;
            trained
        }
    }
}

/// The weak sentences, as the corrections would have them, and the corrected ones.
fn sentences(corpus: &Corpus) -> Result<(Vec<Document>, Vec<Document>)> {
    let of = |corrected| {
        corpus
            .iter()
            .filter(move |document| document.is_corrected() == corrected)
            .flat_map(Document::by_sentence)
    };
    let (mut weak, mut corrected): (Vec<_>, Vec<_>) = (of(false).collect(), of(true).collect());
    weak.iter_mut().for_each(|sentence| sentence.labelled = None);
    if corrected.is_empty() {
        return Ok((weak, corrected));
    }
    corrected.iter_mut().for_each(|sentence| sentence.labelled = Some(geo_core::Labelled::Given));
    let key = |sentence: &Document| geo_core::sentence_key(sentence.text());
    let done: HashSet<_> = corrected.iter().map(key).collect();
    weak.retain(|sentence| !done.contains(&key(sentence)));

    let terms: Vec<_> = geo_corpus::names(&weak).into_values().map(|(term, _)| term).collect();
    let types: HashMap<_, _> = geo_corpus::correct_terms(&terms, &corrected)?
        .into_iter()
        .map(|term| (fold(&term.text), term.label))
        .collect();
    for sentence in &mut weak {
        let retyped = |name: geo_core::Entity| {
            Some(Annotation::weak(name.byte_range(), types.get(&fold(name.text()))?))
        };
        let (entities, unknown) =
            (sentence.entities().filter_map(retyped).collect(), sentence.unknown().to_vec());
        sentence.set_entities(entities)?;
        sentence.set_unknown(unknown)?;
    }
    Ok((weak, corrected))
}
