//! The four ways to solve an analogy in section 2.3 of the paper.

use std::fmt;
use std::str::FromStr;

use ndarray::{Array1, Array2, Axis};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::scan::{Query, Score};
use crate::{Error, Neighbour, Result, Search, Vectors};

/// Words to add and to subtract. It parses from `kalgoorlie - gold + iron_ore`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analogy {
    added: Vec<String>,
    subtracted: Vec<String>,
}

impl Analogy {
    /// `a` is to `b` as `c` is to what?
    pub fn new(a: &str, b: &str, c: &str) -> Self {
        Self { added: vec![b.to_owned(), c.to_owned()], subtracted: vec![a.to_owned()] }
    }

    /// Its words, the added ones first.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.added.iter().chain(&self.subtracted).map(String::as_str)
    }
}

impl FromStr for Analogy {
    type Err = Error;

    /// A hyphen is a minus only with a space before it, since words have hyphens too.
    fn from_str(expression: &str) -> Result<Self> {
        let spaced = expression
            .replace(['+', '＋'], " + ")
            .replace(['−', '－'], " - ")
            .replace(" -", " - ")
            .replace(" –", " - ");
        let mut terms = vec![(true, Vec::new())];
        for piece in spaced.split_whitespace() {
            match (piece, terms.last_mut()) {
                ("+" | "-", _) | (_, None) => terms.push((piece == "+", Vec::new())),
                (_, Some((_, pieces))) => pieces.push(piece),
            }
        }
        if terms.len() < 2 || terms.iter().any(|(_, pieces)| pieces.is_empty()) {
            return Err(Error::BadAnalogy { expression: expression.to_owned() });
        }
        let words =
            |sign| terms.iter().filter(|term| term.0 == sign).map(|(_, pieces)| pieces.join(" ")).collect();
        Ok(Self { added: words(true), subtracted: words(false) })
    }
}

impl fmt::Display for Analogy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.added[0])?;
        self.subtracted.iter().try_for_each(|word| write!(f, " - {word}"))?;
        self.added[1..].iter().try_for_each(|word| write!(f, " + {word}"))
    }
}

/// A way to solve an analogy from its own words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PairMethod {
    /// 3CosAdd (Mikolov et al., 2013): the cosine to the sum. The paper uses this one.
    #[default]
    CosAdd,
    /// 3CosMul (Levy and Goldberg, 2014): the cosines multiplied and divided.
    CosMul,
}

/// A way to solve an analogy from many example pairs (Drozd et al., 2016).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SetMethod {
    /// 3CosAvg: the word plus the pairs' mean offset.
    #[default]
    CosAvg,
    /// LRCos: the cosine to the word, times the probability of being like the pairs' second words.
    LrCos,
}

impl PairMethod {
    /// From unit vectors, of which the first `added` are added and the rest subtracted.
    pub(crate) fn query(self, probes: Vec<Array1<f32>>, added: usize, excluded: Vec<usize>) -> Query {
        if self == Self::CosMul {
            return Query { probes, score: Score::Ratio { multiplying: added }, excluded };
        }
        let mut sum = Array1::zeros(probes[0].len());
        for (index, probe) in probes.iter().enumerate() {
            sum.scaled_add(if index < added { 1.0 } else { -1.0 }, probe);
        }
        Query::cosine(sum, excluded)
    }
}

impl Vectors {
    /// The words that best complete an analogy, other than its own.
    ///
    /// # Errors
    /// If a word or a type is unknown.
    pub fn analogy(
        &self,
        analogy: &Analogy,
        method: PairMethod,
        search: &Search,
    ) -> Result<Vec<Neighbour<'_>>> {
        let probes = analogy.words().map(|word| self.unit_vector(word)).collect::<Result<_>>()?;
        let excluded = analogy.words().filter_map(|word| self.row(word)).collect();
        self.answer(method.query(probes, analogy.added.len(), excluded), search)
    }

    /// The words that are to `word` as each pair's second word is to its first. Pairs with an
    /// unknown word are passed over.
    ///
    /// # Errors
    /// If the word or a type is unknown, or no pair is known.
    pub fn analogy_from_pairs<S: AsRef<str>>(
        &self,
        pairs: &[[S; 2]],
        word: &str,
        method: SetMethod,
        search: &Search,
    ) -> Result<Vec<Neighbour<'_>>> {
        let (target, excluded) = (self.unit_vector(word)?, self.row(word).into_iter().collect());
        let known = pairs
            .iter()
            .filter_map(|[first, second]| self.row(first.as_ref()).zip(self.row(second.as_ref())));
        let (firsts, seconds): (Vec<usize>, Vec<usize>) = known.unzip();
        let mean = |rows: &[usize]| self.unit_rows(rows).mean_axis(Axis(0)).ok_or(Error::NoKnownPairs);
        let offset = mean(&seconds)? - mean(&firsts)?;
        let query = match method {
            SetMethod::CosAvg => Query::cosine(target + offset, excluded),
            SetMethod::LrCos => {
                // Random words stand for all that is neither; always the same, so that answers are too.
                let size = self.words.len();
                let random =
                    rand::seq::index::sample(&mut ChaCha8Rng::seed_from_u64(0), size, size.min(firsts.len()));
                let others: Vec<usize> = firsts
                    .iter()
                    .copied()
                    .chain(random.into_iter().filter(|row| !seconds.contains(row)))
                    .collect();
                let (weights, bias) =
                    logistic_regression(&self.unit_rows(&seconds), &self.unit_rows(&others));
                Query { probes: vec![target, weights], score: Score::Classified { bias }, excluded }
            }
        };
        self.answer(query, search)
    }

    pub(crate) fn unit_rows(&self, rows: &[usize]) -> Array2<f32> {
        Array2::from_shape_fn((rows.len(), self.matrix.ncols()), |(index, column)| {
            self.matrix[[rows[index], column]] * self.inverse_norms[rows[index]]
        })
    }
}

/// Weights and bias, with the two classes weighted equally and a unit L2 penalty.
fn logistic_regression(members: &Array2<f32>, others: &Array2<f32>) -> (Array1<f32>, f32) {
    // The method was made for about 50 pairs. A few must weigh as much, or the penalty flattens all.
    let total = (members.nrows() + others.nrows()).max(150) as f32;
    // For unit vectors the curvature is at most this, so each step goes downhill.
    let step = (1.0 + total / 2.0).recip();
    let (mut weights, mut bias) = (Array1::zeros(members.ncols()), 0.0);
    for _ in 0..500 {
        let (mut by_weights, mut by_bias) = (weights.clone(), 0.0);
        for (rows, label) in [(members, 1.0), (others, 0.0)] {
            let share = total / 2.0 / rows.nrows() as f32;
            let errors =
                rows.dot(&weights).mapv(|score: f32| share * ((1.0 + (-score - bias).exp()).recip() - label));
            by_weights += &errors.dot(rows);
            by_bias += errors.sum();
        }
        weights.scaled_add(-step, &by_weights);
        bias -= step * by_bias;
    }
    (weights, bias)
}
