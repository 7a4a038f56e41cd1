//! Models side by side, beside a baseline that shows how much of a score is mere memory.

use std::collections::BTreeSet;
use std::time::Instant;

use geo_core::{Corpus, Counts, Dictionary, Document, Origin, Progress, Run, Scores, Tagger, Term, fold};
use geo_corpus::names;
use geo_view::{Comparison, CurvePoint, Figures, ModelReport, RunReport};

use crate::mistakes::mistakes;
use crate::{Arch, Error, Result, Training};

/// The baseline's name in a report.
const MEMORY: &str = "memorise";
/// A baseline above this F1 leaves a model little to show.
const MOSTLY_MEMORY: f64 = 90.0;
/// Labels that one dictionary reproduces with this F1, over this many entities, came from one.
const DICTIONARY_MADE: f64 = 98.0;
const NAMES_RECUR: f64 = 70.0;
const LEAST_TO_JUDGE: usize = 50;

/// One division of the data, with one seed.
#[derive(Clone, Debug)]
pub struct Trial {
    /// What models learn from.
    pub train: Corpus,
    /// What they choose their best epoch on, if not on a part of `train`.
    pub dev: Option<Corpus>,
    /// What they are scored on.
    pub test: Corpus,
    /// Seeds their training.
    pub seed: u64,
}

impl Trial {
    /// Cross-validation in `count` folds; see [`Corpus::fold`].
    pub fn folds(corpus: &Corpus, count: usize, seed: u64) -> impl Iterator<Item = Self> {
        let parts = (0..count).map(move |index| corpus.fold(index, count, seed));
        parts.map(move |(train, test)| Self { train, dev: None, test, seed })
    }
}

/// One model's results so far.
#[derive(Default)]
struct Tally {
    spans: Vec<Scores>,
    tokens: Vec<Counts>,
    unseen: Vec<Counts>,
    report: ModelReport,
}

impl Tally {
    fn score(
        &mut self,
        tagger: &dyn Tagger,
        test: &Corpus,
        unseen: &Corpus,
        mut run: RunReport,
    ) -> Result<()> {
        let mut predicted = test.clone();
        tagger.tag_all(&mut predicted)?;
        let spans = Scores::exact_spans(test, &predicted)?;
        self.tokens.push(Scores::token_tags(test, &predicted)?.overall);
        self.unseen.push(Scores::exact_spans(unseen, &predicted)?.overall);
        run.f1 = spans.overall.f1();
        self.spans.push(spans);
        self.report.runs.push(run);
        self.report
            .add_mistakes(test.iter().zip(predicted.iter()).flat_map(|(gold, found)| mistakes(gold, found)));
        Ok(())
    }

    fn finish(self, name: &str) -> ModelReport {
        let labels: BTreeSet<&String> = self.spans.iter().flat_map(|scores| scores.types.keys()).collect();
        let of_type = |label: &String| {
            (
                label.clone(),
                Figures::of(
                    self.spans
                        .iter()
                        .filter_map(|scores| scores.types.get(label))
                        .filter(|counts| counts.gold > 0),
                ),
            )
        };
        let unseen = Figures::of(self.unseen.iter().filter(|counts| counts.gold > 0));
        ModelReport {
            name: name.to_owned(),
            overall: Figures::of(self.spans.iter().map(|scores| &scores.overall)),
            types: labels.into_iter().map(of_type).collect(),
            token_f1: Figures::of(&self.tokens).f1,
            unseen_recall: (unseen.gold > 0).then_some(unseen.recall),
            ..self.report
        }
    }
}

/// Trains each of `archs` in each trial as `training` says, and scores it by exact spans.
/// `report` is told the trial's index too.
///
/// # Errors
/// If a trial has no entities to learn or to find, or as [`Training::run`].
pub fn compare(
    archs: &[Arch],
    training: &Training,
    trials: &[Trial],
    report: &mut dyn FnMut(usize, Arch, Progress),
) -> Result<Comparison> {
    for (part, corpus) in trials.iter().flat_map(|trial| [("training", &trial.train), ("test", &trial.test)])
    {
        if corpus.labels().is_empty() {
            return Err(Error::EmptyTrial { part });
        }
    }
    let (mut memory, mut tallies) =
        (Tally::default(), archs.iter().map(|_| Tally::default()).collect::<Vec<_>>());
    for (index, trial) in trials.iter().enumerate() {
        let (names, mut unseen) = (names(trial.train.iter()), trial.test.clone());
        for document in unseen.iter_mut() {
            let is_new =
                |entity: &&geo_core::Annotation| !names.contains_key(&fold(&document.text()[entity.span]));
            document.set_entities(document.annotations().iter().filter(is_new).cloned().collect())?;
        }
        let dictionary = Dictionary::new(&names.into_values().map(|(term, _)| term).collect::<Vec<_>>())?;
        memory.score(&dictionary, &trial.test, &unseen, RunReport::default())?;

        for (&arch, tally) in archs.iter().zip(&mut tallies) {
            let (started, mut curve) = (Instant::now(), Vec::new());
            let watch = &mut |progress @ Progress { epoch, loss, dev_f1, .. }| {
                curve.extend((epoch.fract() == 0.0).then_some(CurvePoint { epoch, loss, dev_f1 }));
                report(index, arch, progress);
            };
            let training = Training { arch: Some(arch), seed: trial.seed, ..training.clone() };
            let model = training
                .run(&trial.train, Run { dev: trial.dev.as_ref(), report: Some(watch), ..Run::default() })?;
            let run =
                RunReport { seed: trial.seed, f1: 0.0, seconds: started.elapsed().as_secs_f64(), curve };
            tally.score(&*model, &trial.test, &unseen, run)?;
        }
    }

    let unseen: usize = memory.unseen.iter().map(|counts| counts.gold).sum();
    let memory = memory.finish(MEMORY);
    Ok(Comparison {
        unseen_share: 100.0 * unseen as f64 / memory.overall.gold.max(1) as f64,
        warnings: warnings(trials, &memory)?,
        models: [memory]
            .into_iter()
            .chain(tallies.into_iter().zip(archs).map(|(tally, arch)| tally.finish(arch.name())))
            .collect(),
    })
}

fn warnings(trials: &[Trial], memory: &ModelReport) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    let Some(Trial { train, test, .. }) = trials.first() else { return Ok(warnings) };
    let entities = || test.iter().flat_map(Document::annotations);
    let weak =
        2 * entities().filter(|entity| entity.origin == Some(Origin::Weak)).count() > entities().count();
    // CoNLL keeps no origin, but people never label every occurrence of every name. That tells only
    // where names recur.
    let all_names: Vec<Term> =
        names(train.iter().chain(test.iter())).into_values().map(|(term, _)| term).collect();
    let matched = Dictionary::new(&all_names)?.evaluate(test)?.overall;
    let is_matched = matched.gold >= LEAST_TO_JUDGE && matched.f1() >= DICTIONARY_MADE;
    if weak || is_matched && memory.overall.f1 >= NAMES_RECUR {
        warnings.push("the test labels are just what a dictionary or patterns give, so these scores measure agreement with those".to_owned());
    } else if trials
        .iter()
        .flat_map(|trial| trial.test.iter())
        .flat_map(Document::annotations)
        .any(|entity| entity.score.is_some())
    {
        warnings.push("some test labels are a model's, so these scores measure agreement with it".to_owned());
    }
    let known = train.labels();
    let untaught: Vec<_> = test.labels().into_iter().filter(|label| !known.contains(label)).collect();
    if !untaught.is_empty() {
        warnings.push(format!(
            "types that the test set has and training lacks, which no model can find: {}",
            untaught.join(", ")
        ));
    }
    if memory.overall.f1 >= MOSTLY_MEMORY {
        let f1 = memory.overall.f1;
        warnings.push(format!("memorising the training names already scores {f1:.1}, so judge a model by its recall on unseen names"));
    }
    Ok(warnings)
}
