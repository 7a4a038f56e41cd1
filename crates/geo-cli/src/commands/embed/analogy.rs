use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use geo_embed::{PairMethod, SetMethod};

use super::answers::{Answers, Asked};
use crate::progress::note;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Method {
    #[value(name = "3cosadd")]
    CosAdd,
    #[value(name = "3cosmul")]
    CosMul,
    #[value(name = "3cosavg")]
    CosAvg,
    Lrcos,
}

/// Complete an analogy
#[derive(clap::Args)]
#[command(after_help = "Examples:
  geokg embed analogy vectors.txt \"kalgoorlie - gold + iron_ore\" --type LOCATION
  geokg embed analogy vectors.txt gold kalgoorlie iron_ore
  geokg embed analogy vectors.txt iron_ore --pairs commodity-town.tsv --method lrcos")]
pub struct Analogy {
    /// Vectors from word2vec, GloVe, fastText or geokg
    vectors: PathBuf,
    /// A sum such as `b - a + c`; or `a b c`, for "a is to b as c is to what"; or, with --pairs, one word
    #[arg(required = true)]
    query: Vec<String>,
    /// How to solve it [default: 3cosadd, or 3cosavg with --pairs]
    #[arg(long, ignore_case = true, requires_ifs = [("3cosavg", "pairs"), ("lrcos", "pairs")])]
    method: Option<Method>,
    /// Examples of the relation, two words on each line
    #[arg(long, value_name = "FILE")]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    answers: Answers,
}

impl Analogy {
    pub fn run(self) -> Result<()> {
        let typed = self.query.join(" ");
        if let Some(path) = &self.pairs {
            let method = match self.method {
                None | Some(Method::CosAvg) => SetMethod::CosAvg,
                Some(Method::Lrcos) => SetMethod::LrCos,
                Some(_) => {
                    bail!("3cosadd and 3cosmul take no pairs\nhint: with --pairs, choose 3cosavg or lrcos")
                }
            };
            let (pairs, asked) = (read_pairs(path)?, Asked { query: typed.clone(), words: vec![&typed] });
            return self.answers.print(&self.vectors, &[asked], |vectors, _, search| {
                if let unknown @ 1.. =
                    pairs.iter().filter(|pair| pair.iter().any(|word| vectors.row(word).is_none())).count()
                {
                    note(format_args!(
                        "warning: pairs passed over for an unknown word: {unknown} of {}",
                        pairs.len()
                    ));
                }
                vectors.analogy_from_pairs(&pairs, &typed, method, search)
            });
        }
        let analogy = match (typed.parse(), &self.query[..]) {
            (Err(_), [a, b, c]) => geo_embed::Analogy::new(a, b, c),
            (parsed, _) => parsed?,
        };
        let method =
            if self.method == Some(Method::CosMul) { PairMethod::CosMul } else { PairMethod::CosAdd };
        let asked = Asked { query: analogy.to_string(), words: analogy.words().collect() };
        self.answers
            .print(&self.vectors, &[asked], |vectors, _, search| vectors.analogy(&analogy, method, search))
    }
}

fn read_pairs(path: &Path) -> Result<Vec<[String; 2]>> {
    let pair = |(line, cells): (usize, Vec<String>)| {
        cells.try_into().map_err(|_| {
            anyhow!("{}:{line}: the row is not two words\nhint: separate the two by a tab", path.display())
        })
    };
    geo_corpus::read_rows(path)?.into_iter().map(pair).collect()
}
