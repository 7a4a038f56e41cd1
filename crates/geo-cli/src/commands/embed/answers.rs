//! Puts queries to one set of vectors or several, and prints the answers side by side.

use std::path::{Path, PathBuf};

use anyhow::Result;
use geo_embed::{Error, Neighbour, Search, Vectors};
use serde_json::{Value, json};

use super::load::{Vocabulary, load};
use crate::output::report;

#[derive(clap::Args)]
pub struct Answers {
    /// How many answers to give
    #[arg(short = 'n', long, default_value_t = 10, value_name = "N")]
    top: usize,
    /// Give only words of this type, such as LOCATION
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    types: Vec<String>,
    /// More vectors, whose answers are shown beside the first's
    #[arg(long, value_name = "VECTORS")]
    with: Vec<PathBuf>,
    #[command(flatten)]
    vocabulary: Vocabulary,
    /// Print the answers as JSON
    #[arg(long)]
    json: bool,
}

/// A query, and the words in it.
pub struct Asked<'a> {
    pub query: String,
    pub words: Vec<&'a str>,
}

impl Answers {
    /// `answer` takes a query's index. A query fails only if no set of vectors can answer it.
    pub fn print(
        &self,
        first: &Path,
        queries: &[Asked],
        answer: impl for<'v> Fn(&'v Vectors, usize, &Search) -> geo_embed::Result<Vec<Neighbour<'v>>>,
    ) -> Result<()> {
        let (terms, search) =
            (self.vocabulary.terms()?, Search { count: self.top, types: self.types.clone() });
        let paths: Vec<&Path> = [first].into_iter().chain(self.with.iter().map(PathBuf::as_path)).collect();
        let all: Vec<Vectors> = paths.iter().map(|path| load(path, &terms)).collect::<Result<_>>()?;

        let (mut records, mut tables) = (Vec::new(), Vec::new());
        for (index, Asked { query, words }) in queries.iter().enumerate() {
            let mut results: Vec<_> = all.iter().map(|vectors| answer(vectors, index, &search)).collect();
            if results.iter().all(Result::is_err) {
                results.remove(0)?;
            }
            let mut columns = Vec::new();
            for ((path, vectors), result) in paths.iter().zip(&all).zip(results) {
                let mut record = json!({"query": query, "vectors": path.display().to_string()});
                let cells = match result {
                    Ok(found) => {
                        let unseen: Vec<_> =
                            words.iter().filter(|word| vectors.row(word).is_none()).collect();
                        record["unseen"] = json!(unseen);
                        record["answers"] = found.iter().map(|answer| as_json(vectors, answer)).collect();
                        let remarks = unseen.iter().map(|word| format!("({word}: unseen, from its n-grams)"));
                        found.iter().map(|answer| as_text(vectors, answer)).chain(remarks).collect()
                    }
                    Err(error) => {
                        record["error"] = error.to_string().into();
                        vec![if let Error::UnknownWord { word, .. } = &error {
                            format!("({word}: unknown)")
                        } else {
                            format!("({})", error.to_string().lines().next().unwrap_or_default())
                        }]
                    }
                };
                records.push(record);
                columns.push((path.display().to_string(), cells));
            }
            tables.push(format!("{query}\n{}", geo_view::side_by_side(&columns)));
        }
        report(self.json, &records.into(), &tables.join("\n\n"))
    }
}

fn as_json(vectors: &Vectors, answer: &Neighbour) -> Value {
    json!({"word": answer.word, "score": answer.score, "types": vectors.types(answer.row).collect::<Vec<_>>()})
}

fn as_text(vectors: &Vectors, answer: &Neighbour) -> String {
    let label = vectors.types(answer.row).next().map(|label| format!(" [{label}]")).unwrap_or_default();
    format!("{:.3} {}{label}", answer.score, answer.word)
}
