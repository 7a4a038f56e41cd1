//! Multinomial logistic regression over hashed features, by AdaGrad.

use foldhash::HashMap;

const EPOCHS: usize = 5;
const RATE: f32 = 0.15;

/// Each feature's hash and value.
pub(super) type Features = Vec<(u64, f32)>;

pub(super) struct Classifier {
    classes: usize,
    /// Where each feature's weights start.
    rows: HashMap<u64, usize>,
    weights: Vec<f32>,
}

impl Classifier {
    /// `examples` must come in no particular order.
    pub fn train(examples: &[(&Features, usize)], classes: usize) -> Self {
        let mut model = Self { classes, rows: HashMap::default(), weights: Vec::new() };
        for &(feature, _) in examples.iter().flat_map(|(features, _)| *features) {
            let next = model.rows.len() * classes;
            model.rows.entry(feature).or_insert(next);
        }
        model.weights.resize(model.rows.len() * classes, 0.0);
        let mut squares = vec![1.0f32; model.weights.len()];
        for epoch in 0..EPOCHS {
            let rate = RATE * (1.0 - epoch as f32 / EPOCHS as f32);
            for &(features, class) in examples {
                let mut slopes = model.probabilities(features);
                slopes[class] -= 1.0;
                for (feature, value) in features {
                    for (at, slope) in (model.rows[feature]..).zip(&slopes) {
                        squares[at] += (slope * value).powi(2);
                        model.weights[at] -= rate * slope * value / squares[at].sqrt();
                    }
                }
            }
        }
        model
    }

    pub fn probabilities(&self, features: &Features) -> Vec<f32> {
        let mut scores = vec![0.0; self.classes];
        for (row, value) in
            features.iter().filter_map(|(feature, value)| Some((self.rows.get(feature)?, value)))
        {
            scores.iter_mut().zip(&self.weights[*row..]).for_each(|(score, weight)| *score += weight * value);
        }
        let top = scores.iter().copied().fold(f32::MIN, f32::max);
        scores.iter_mut().for_each(|score| *score = (*score - top).exp());
        let total: f32 = scores.iter().sum();
        scores.into_iter().map(|score| score / total).collect()
    }
}
