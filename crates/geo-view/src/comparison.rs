//! The scores and mistakes of models on the same data.

use std::collections::BTreeMap;
use std::ops::Add;

use geo_core::Counts;
use serde::Serialize;

/// A model's page shows at most this many mistakes.
const MAX_MISTAKES: usize = 2000;

/// Means over runs in percent, each with its sample standard deviation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[allow(missing_docs, reason = "said above")]
pub struct Figures {
    pub precision: f64,
    pub precision_sd: f64,
    pub recall: f64,
    pub recall_sd: f64,
    pub f1: f64,
    pub f1_sd: f64,
    /// The gold entities of all runs.
    pub gold: usize,
}

impl Figures {
    /// Sums up the runs.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Counts>) -> Self {
        let runs: Vec<&Counts> = runs.into_iter().collect();
        // The sum of no floats would be -0.
        let [(precision, precision_sd), (recall, recall_sd), (f1, f1_sd)] =
            [Counts::precision, Counts::recall, Counts::f1].map(|figure| {
                let mean = runs.iter().map(|run| figure(run)).fold(0.0, f64::add) / runs.len().max(1) as f64;
                let squares = runs.iter().map(|run| (figure(run) - mean).powi(2)).fold(0.0, f64::add);
                (mean, (squares / (runs.len().max(2) - 1) as f64).sqrt())
            });
        Self {
            precision,
            precision_sd,
            recall,
            recall_sd,
            f1,
            f1_sd,
            gold: runs.iter().map(|run| run.gold).sum(),
        }
    }
}

/// Where training stood after an epoch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[allow(missing_docs, reason = "as in `Progress`")]
pub struct CurvePoint {
    pub epoch: f32,
    pub loss: f64,
    pub dev_f1: Option<f64>,
}

/// One model in one fold, with one seed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct RunReport {
    /// That of its training.
    pub seed: u64,
    /// On the test part.
    pub f1: f64,
    /// How long it trained.
    pub seconds: f64,
    /// How it learnt.
    pub curve: Vec<CurvePoint>,
}

/// How a prediction is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MistakeKind {
    /// Nothing was found there.
    Missed,
    /// Nothing is there.
    Spurious,
    /// It starts or ends elsewhere.
    Boundary,
    /// Only its type is wrong.
    Type,
}

/// A place where a model and the gold labels differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mistake {
    /// How they differ.
    pub kind: MistakeKind,
    /// The text before, at and after the place.
    pub context: [String; 3],
    /// The gold names there, with their types.
    pub expected: Vec<(String, String)>,
    /// The model's.
    pub found: Vec<(String, String)>,
}

/// One model over all runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ModelReport {
    /// Its architecture, or `memorise` for the baseline.
    pub name: String,
    /// By exact spans, over all types.
    #[serde(flatten)]
    pub overall: Figures,
    /// The same for each type, over the runs that have it.
    pub types: BTreeMap<String, Figures>,
    /// The mean F1 over tokens' tags.
    pub token_f1: f64,
    /// The mean recall on names that training never showed, if there are any.
    pub unseen_recall: Option<f64>,
    /// Each run.
    pub runs: Vec<RunReport>,
    /// How many mistakes of each kind it made.
    pub mistake_counts: BTreeMap<MistakeKind, usize>,
    /// The first of them.
    #[serde(skip)]
    pub mistakes: Vec<Mistake>,
}

impl ModelReport {
    /// Counts `mistakes`, and keeps as many as a page shows.
    pub fn add_mistakes(&mut self, mistakes: impl Iterator<Item = Mistake>) {
        for mistake in mistakes {
            *self.mistake_counts.entry(mistake.kind).or_default() += 1;
            self.mistakes.extend((self.mistakes.len() < MAX_MISTAKES).then_some(mistake));
        }
    }
}

/// Models scored on the same data.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    /// The baseline, then the models.
    pub models: Vec<ModelReport>,
    /// The percentage of test entities whose names training never showed.
    pub unseen_share: f64,
    /// Reasons to doubt the scores.
    pub warnings: Vec<String>,
}
