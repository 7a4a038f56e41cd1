use ndarray::Array1;

use crate::scan::{Among, Query, Score};
use crate::sketch::Sketch;
use crate::vectors::unit;
use crate::{Result, Vectors};

/// How near two vectors are (the paper's equations 1 and 2).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Metric {
    /// The cosine, highest first.
    #[default]
    Cosine,
    /// The distance, lowest first.
    Euclidean,
}

/// Which answers a query gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    /// How many.
    pub count: usize,
    /// If there are any, only words with one of these types.
    pub types: Vec<String>,
}

impl Search {
    /// The best `count` of all words.
    pub fn top(count: usize) -> Self {
        Self { count, types: Vec::new() }
    }

    /// Holds the answers to a type, or lets them have this one too.
    pub fn of_type(mut self, label: &str) -> Self {
        self.types.push(label.to_owned());
        self
    }
}

/// An answer to a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour<'a> {
    /// The word.
    pub word: &'a str,
    /// Its row.
    pub row: usize,
    /// The cosine, the distance, or the analogy method's own score.
    pub score: f32,
}

impl Vectors {
    /// The other words nearest to `word` by cosine.
    ///
    /// # Errors
    /// If the word or a type is unknown.
    pub fn similar(&self, word: &str, search: &Search) -> Result<Vec<Neighbour<'_>>> {
        self.nearest(word, Metric::Cosine, search)
    }

    /// The other words nearest to `word` by either metric.
    ///
    /// # Errors
    /// If the word or a type is unknown.
    pub fn nearest(&self, word: &str, metric: Metric, search: &Search) -> Result<Vec<Neighbour<'_>>> {
        let (vector, excluded) = (self.vector(word)?, self.row(word).into_iter().collect());
        if metric == Metric::Cosine {
            return self.answer(Query::cosine(vector, excluded), search);
        }
        let mut found =
            self.answer(Query { probes: vec![vector.clone()], score: Score::Nearness, excluded }, search)?;
        for neighbour in &mut found {
            let offset = &vector - &self.matrix.row(neighbour.row);
            neighbour.score = offset.dot(&offset).sqrt();
        }
        Ok(found)
    }

    pub(crate) fn answer(&self, query: Query, search: &Search) -> Result<Vec<Neighbour<'_>>> {
        let listed = match query.score {
            _ if !search.types.is_empty() => Some(self.rows_of(&search.types)?),
            Score::Cosine => {
                let count = search.count.saturating_add(query.excluded.len());
                self.sketch.get_or_init(|| Sketch::new(self)).candidates(&query.probes[0].to_vec(), count)
            }
            _ => None,
        };
        let among = listed.as_deref().map_or(Among::First(usize::MAX), Among::Listed);
        let hits = self.scan(&[query], among, search.count).remove(0);
        Ok(hits.into_iter().map(|(score, row)| Neighbour { word: self.word(row), row, score }).collect())
    }
}

impl Query {
    pub fn cosine(vector: Array1<f32>, excluded: Vec<usize>) -> Self {
        Self { probes: vec![unit(vector)], score: Score::Cosine, excluded }
    }
}
