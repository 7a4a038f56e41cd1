//! Analogy and word-pair tests, counted as gensim's `evaluate_word_analogies` and
//! `evaluate_word_pairs` count them.

mod rows;

use foldhash::HashMap;

use crate::scan::Among;
use crate::{PairMethod, Vectors};

/// Answers are looked through this far for one that is no case variant of the question's words.
const ANSWERS: usize = 5;

/// Questions `a b c d`, meaning that a is to b as c is to d, in named sections.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnalogyTest(pub Vec<(String, Vec<[String; 4]>)>);

/// Pairs of words, each with the similarity that people gave it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PairTest(pub Vec<([String; 2], f64)>);

/// A test file of either kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// Such as `questions-words.txt`.
    Analogies(AnalogyTest),
    /// Such as WordSim-353.
    Pairs(PairTest),
}

/// The result of some analogy questions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AnalogyScore {
    /// Questions answered rightly.
    pub correct: usize,
    /// Questions whose four words are all known.
    pub asked: usize,
    /// The other questions.
    pub skipped: usize,
}

impl AnalogyScore {
    /// The share of the questions asked, in percent, if any were.
    pub fn accuracy(&self) -> Option<f64> {
        (self.asked > 0).then(|| 100.0 * self.correct as f64 / self.asked as f64)
    }
}

impl std::iter::Sum for AnalogyScore {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::default(), |a, b| Self {
            correct: a.correct + b.correct,
            asked: a.asked + b.asked,
            skipped: a.skipped + b.skipped,
        })
    }
}

/// How cosines follow people's judgements. A correlation needs two pairs that differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PairScore {
    /// The correlation of the values.
    pub pearson: Option<f64>,
    /// The correlation of their ranks.
    pub spearman: Option<f64>,
    /// Pairs whose words are both known.
    pub asked: usize,
    /// The other pairs.
    pub skipped: usize,
}

/// The first `limit` words by their upper case, where the commonest spelling stands for all.
struct Uncased(HashMap<String, usize>);

impl Uncased {
    fn new(vectors: &Vectors, limit: usize) -> Self {
        let mut rows = HashMap::default();
        for (row, word) in vectors.words().enumerate().take(limit) {
            rows.entry(word.to_uppercase()).or_insert(row);
        }
        Self(rows)
    }

    fn row(&self, word: &str) -> Option<usize> {
        let word = word.to_uppercase();
        self.0.get(&word).or_else(|| self.0.get(&word.replace(' ', "_"))).copied()
    }

    fn rows<const N: usize>(&self, words: &[String; N]) -> Option<[usize; N]> {
        words.iter().map(|word| self.row(word)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

impl AnalogyTest {
    /// Each section's name and score, using only the `limit` commonest words and ignoring case.
    pub fn score(&self, vectors: &Vectors, method: PairMethod, limit: usize) -> Vec<(&str, AnalogyScore)> {
        let known = Uncased::new(vectors, limit);
        let score = |questions: &[[String; 4]]| {
            let asked: Vec<[usize; 4]> = questions.iter().filter_map(|words| known.rows(words)).collect();
            let query = |&[a, b, c, _]: &[usize; 4]| {
                method.query([b, c, a].map(|row| vectors.unit_row(row)).into(), 2, vec![a, b, c])
            };
            let answers =
                vectors.scan(&asked.iter().map(query).collect::<Vec<_>>(), Among::First(limit), ANSWERS);
            let right = asked.iter().zip(answers).filter(|([given @ .., expected], hits)| {
                let mut answers = hits.iter().filter_map(|&(_, row)| known.row(vectors.word(row)));
                answers.find(|row| !given.contains(row)) == Some(*expected)
            });
            AnalogyScore {
                correct: right.count(),
                asked: asked.len(),
                skipped: questions.len() - asked.len(),
            }
        };
        self.0.iter().map(|(name, questions)| (name.as_str(), score(questions))).collect()
    }
}

impl PairTest {
    /// The score, using only the `limit` commonest words and ignoring case.
    pub fn score(&self, vectors: &Vectors, limit: usize) -> PairScore {
        let known = Uncased::new(vectors, limit);
        let judged = self.0.iter().filter_map(|(words, judgement)| {
            let [a, b] = known.rows(words)?;
            Some((f64::from(vectors.unit_row(a).dot(&vectors.unit_row(b))), *judgement))
        });
        let (cosines, judgements): (Vec<f64>, Vec<f64>) = judged.unzip();
        PairScore {
            pearson: correlation(&cosines, &judgements),
            spearman: correlation(&ranks(&cosines), &ranks(&judgements)),
            asked: cosines.len(),
            skipped: self.0.len() - cosines.len(),
        }
    }
}

fn correlation(x: &[f64], y: &[f64]) -> Option<f64> {
    let centred = |values| Some(&ndarray::aview1(values) - ndarray::aview1(values).mean()?);
    let (x, y) = (centred(x)?, centred(y)?);
    Some(x.dot(&y) / (x.dot(&x) * y.dot(&y)).sqrt()).filter(|value| value.is_finite())
}

/// Equal values share the mean of their ranks.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let rank = |value: &f64| {
        (sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value))
            as f64
            / 2.0
    };
    values.iter().map(rank).collect()
}
