use geo_simd::Cell;
use serde::{Deserialize, Serialize};

use crate::layers::{Layer, Layers};

/// Token embeddings, then branches of stacked bidirectional layers, then a CRF.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Architecture {
    /// The length of a token's vector.
    pub embedding: usize,
    /// The recurrent unit.
    pub cell: Cell,
    /// The units in each direction.
    pub hidden: usize,
    /// The depth of each branch. Several branches combine as `h1 + h1 * h2 * …`.
    pub depths: Vec<usize>,
    /// The share of the embeddings' values that training drops.
    pub embedding_dropout: f32,
    /// The share of the encoder's values that training drops.
    pub dropout: f32,
}

impl Architecture {
    /// BiLSTM-CRF, at the geohazard paper's sizes.
    pub fn bilstm() -> Self {
        Self {
            embedding: 100,
            cell: Cell::Lstm,
            hidden: 100,
            depths: vec![1],
            embedding_dropout: 0.6,
            dropout: 0.5,
        }
    }

    /// The geohazard paper's deep multi-branch BiGRU-CRF (its section 4.2).
    pub fn multi_branch_bigru() -> Self {
        Self { cell: Cell::Gru, depths: vec![1, 2, 3], ..Self::bilstm() }
    }

    pub(crate) fn layers(&self, vocabulary: usize, tags: usize) -> Layers {
        let mut layers = Layers::default();
        let input = layers.add("embedding", Layer::Embedding { rows: vocabulary, size: self.embedding });
        let embedded =
            layers.add("embedding.dropout", Layer::Dropout { input, rate: self.embedding_dropout });
        let mut branches = Vec::new();
        for (branch, &depth) in self.depths.iter().enumerate() {
            branches.push((0..depth).fold(embedded, |input, level| {
                let layer = Layer::Recurrent { input, cell: self.cell, size: self.hidden };
                layers.add(&format!("branch{branch}.level{level}"), layer)
            }));
        }
        let mut encoded = branches.first().copied().unwrap_or(embedded);
        if branches.len() > 1 {
            let attended = layers.add("attention", Layer::Product { inputs: branches });
            encoded = layers.add("residual", Layer::Sum { inputs: vec![encoded, attended] });
        }
        let input = layers.add("encoder.dropout", Layer::Dropout { input: encoded, rate: self.dropout });
        layers.add("output", Layer::Linear { input, size: tags });
        layers
    }
}
