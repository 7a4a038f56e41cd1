use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use geo_core::{Counts, Orphans, Scores};
use geo_corpus::Reader;
use serde_json::{Value, json};

use super::options::DeviceOption;
use crate::input::Files;
use crate::output::report;
use crate::progress::note;

/// Score a model, or a file of predictions, against gold labels
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg eval test.conll --model model.geokg")]
#[command(group = clap::ArgGroup::new("source").required(true))]
pub struct Eval {
    /// The right labels, as CoNLL or JSON Lines
    gold: PathBuf,
    /// A model to tag the gold text with
    #[arg(long, group = "source")]
    model: Option<PathBuf>,
    /// The same text with predicted labels
    #[arg(long, value_name = "FILE", group = "source")]
    predicted: Option<PathBuf>,
    /// Count no entity whose CoNLL tags break their scheme, as in seqeval's strict mode
    #[arg(long)]
    strict: bool,
    /// Score each document's distinct names instead of every span
    #[arg(long)]
    names: bool,
    /// Score each token's BIO tag instead, which gives credit for part of a name
    #[arg(long, conflicts_with = "names")]
    tokens: bool,
    #[command(flatten)]
    device: DeviceOption,
    /// Print the scores as JSON
    #[arg(long)]
    json: bool,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let mut reader =
            Reader { orphans: if self.strict { Orphans::Drop } else { Orphans::Keep }, ..Reader::default() };
        let mut gold = Files::of([&self.gold], reader.clone())?.corpus()?;
        if self.strict && gold.labels().is_empty() && self.gold.exists() {
            // Gold that never opens an entity is IO, whose tags cannot break it.
            reader.orphans = Orphans::Keep;
            gold = Files::of([&self.gold], reader.clone())?.corpus()?;
        }
        let mut predicted = match &self.predicted {
            Some(path) => Files::of([path], reader.clone())?.corpus()?,
            None => gold.clone(),
        };
        if let Some(model) = &self.model {
            self.device.load(model)?.tag_all(&mut predicted)?;
        }
        let (score, unit): (fn(_, _) -> _, _) = match (self.names, self.tokens) {
            (true, _) => (Scores::distinct_names, "distinct names"),
            (_, true) => (Scores::token_tags, "token tags"),
            _ => (Scores::exact_spans, "exact spans"),
        };
        let source = self.predicted.as_ref().unwrap_or(&self.gold).display();
        let scores = score(&gold, &predicted).map_err(|error| anyhow!("{source}: {error}"))?;
        if scores.overall.gold == 0 {
            note(format_args!("warning: {} has no labelled entity", self.gold.display()));
        }

        let mode = if self.strict { "strict" } else { "conlleval" };
        let mut value = figures(&scores.overall);
        value["types"] = json!(
            scores.types.iter().map(|(label, counts)| (label, figures(counts))).collect::<BTreeMap<_, _>>()
        );
        (value["unit"], value["mode"]) = (unit.into(), mode.into());
        report(self.json, &value, &format!("{}\nCounted: {unit}, {mode} style", table(&scores)))
    }
}

fn figures(counts: &Counts) -> Value {
    json!({
        "precision": counts.precision(), "recall": counts.recall(), "f1": counts.f1(),
        "gold": counts.gold, "predicted": counts.predicted, "correct": counts.correct,
    })
}

/// The type comes last, where the width of Chinese cannot upset the columns.
fn table(scores: &Scores) -> String {
    let rows = scores
        .types
        .iter()
        .map(|(label, counts)| (label.as_str(), counts))
        .chain([("(all)", &scores.overall)]);
    let rows = rows.map(|(label, counts)| {
        let (precision, recall, f1) = (counts.precision(), counts.recall(), counts.f1());
        format!(
            "{precision:>9.2} {recall:>7.2} {f1:>7.2} {:>7} {:>9}  {label}\n",
            counts.gold, counts.predicted
        )
    });
    format!("precision  recall      F1    gold predicted  type\n{}", rows.collect::<String>())
}
