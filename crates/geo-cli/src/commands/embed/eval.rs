use std::path::PathBuf;

use anyhow::Result;
use geo_embed::{AnalogyScore, PairMethod, PairScore, Test};
use serde_json::{Value, json};

use super::load::load;
use crate::output::report;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    #[value(name = "3cosadd")]
    CosAdd,
    #[value(name = "3cosmul")]
    CosMul,
}

/// Score vectors on files of analogies or word pairs, as gensim does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg embed eval vectors.txt questions-words.txt wordsim353.tsv")]
pub struct Eval {
    /// Vectors from word2vec, GloVe, fastText or geokg
    vectors: PathBuf,
    /// Files or folders: four words a line for analogies, or two words and their similarity
    #[arg(required = true, value_name = "TEST")]
    tests: Vec<PathBuf>,
    /// Use only this many of the commonest words
    #[arg(long, default_value_t = 300_000, value_name = "N", alias = "restrict-vocab")]
    restrict: usize,
    /// How to solve the analogies
    #[arg(long, default_value = "3cosadd", ignore_case = true)]
    method: Method,
    /// Print the scores as JSON
    #[arg(long)]
    json: bool,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let mut tests = Vec::new();
        for path in
            self.tests.iter().map(|path| geo_corpus::files(path)).collect::<Result<Vec<_>, _>>()?.concat()
        {
            tests.push((Test::from_rows(&path, &geo_corpus::read_rows(&path)?)?, path.display().to_string()));
        }
        let vectors = load(&self.vectors, &[])?;
        let method = match self.method {
            Method::CosAdd => PairMethod::CosAdd,
            Method::CosMul => PairMethod::CosMul,
        };
        let (mut records, mut texts) = (Vec::new(), Vec::new());
        for (test, name) in tests {
            let (mut record, text) = match test {
                Test::Analogies(test) => analogies(&test.score(&vectors, method, self.restrict)),
                Test::Pairs(test) => pairs(test.score(&vectors, self.restrict)),
            };
            texts.push(format!("{name}: {text}"));
            record["file"] = name.into();
            records.push(record);
        }
        report(self.json, &records.into(), &texts.join("\n"))
    }
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.decimals$}"))
}

fn analogies(sections: &[(&str, AnalogyScore)]) -> (Value, String) {
    let record = |score: &AnalogyScore| json!({"accuracy": score.accuracy(), "correct": score.correct, "asked": score.asked, "skipped": score.skipped});
    let total: AnalogyScore = sections.iter().map(|&(_, score)| score).sum();
    let mut value = record(&total);
    let mut text = format!(
        "{}% of {} analogies right; {} with unknown words skipped",
        figure(total.accuracy(), 2),
        total.asked,
        total.skipped
    );
    for (name, score) in sections.iter().filter(|(name, _)| !name.is_empty()) {
        value["sections"][name] = record(score);
        text += &format!("\n{:>8}% of {:<5} {name}", figure(score.accuracy(), 2), score.asked);
    }
    (value, text)
}

fn pairs(PairScore { pearson, spearman, asked, skipped }: PairScore) -> (Value, String) {
    let text = format!(
        "Spearman {}, Pearson {} on {asked} pairs; {skipped} with unknown words skipped",
        figure(spearman, 4),
        figure(pearson, 4)
    );
    (json!({"spearman": spearman, "pearson": pearson, "asked": asked, "skipped": skipped}), text)
}
