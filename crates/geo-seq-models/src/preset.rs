//! The papers' models, with our settings and with theirs.

use geo_core::{Lexicon, Scheme, Stopping};

use geo_embed::Algorithm::{Glove, SkipGram};
use geo_simd::Cell;

use crate::Input::{Bert, Learnt, Optional, Pretrained, Spelling};
use crate::Source::{Bigrams, Segments, Terms, Tokens, Words};
use crate::{
    Architecture, BertTuning, Device, Frozen, Grouping, Input, Key, Optimiser, Schedule, TrainConfig, Unit,
};

/// A kind of network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// BiLSTM-CRF.
    Bilstm,
    /// The geohazard paper's deep multi-branch BiGRU-CRF (its section 4.2).
    MultiBigru,
    /// BiLSTM-CRF on the B, M, E and S word sets (the landslide paper's equations 1 to 6).
    SoftLexicon,
    /// The landslide paper's own model: words by part of speech and order (equations 9 to 12), on
    /// GloVe character vectors.
    SoftLexiconPos,
    /// The drought paper's BERT-BiLSTM-CRF.
    BertBilstm,
    /// BERT-CRF.
    Bert,
    /// Soft-Lexicon on top of BERT.
    BertSoftLexicon,
    /// BiLSTM-CRF over words, with word2vec vectors.
    WordWord2vec,
    /// BiLSTM-CRF over words, with GloVe vectors.
    WordGlove,
    /// BiLSTM-CRF over characters, with GloVe vectors.
    CharGlove,
    /// BiLSTM-CRF over words, with a CNN over each word's characters.
    CharCnn,
    /// Our own small and fast BiLSTM-CRF, to distil into.
    Compact,
}

/// Each word's own vector, its class's, and its pretrained one.
fn word_sets(grouping: Grouping, size: usize) -> Vec<Input> {
    let [words, classes] = [Key::Word, Key::Class].map(|key| Words(grouping, key));
    vec![Learnt(words, size), Learnt(classes, size / 2), Optional(words, 2 * size, SkipGram)]
}

impl Preset {
    /// Every preset, with its name on the command line.
    pub const ALL: [(Self, &str); 12] = [
        (Self::Bilstm, "bilstm-crf"),
        (Self::MultiBigru, "multi-bigru-crf"),
        (Self::SoftLexicon, "soft-lexicon"),
        (Self::SoftLexiconPos, "soft-lexicon-pos"),
        (Self::BertBilstm, "bert-bilstm-crf"),
        (Self::Bert, "bert-crf"),
        (Self::BertSoftLexicon, "bert-soft-lexicon"),
        (Self::WordWord2vec, "word-word2vec"),
        (Self::WordGlove, "word-glove"),
        (Self::CharGlove, "char-glove"),
        (Self::CharCnn, "char-cnn"),
        (Self::Compact, "compact"),
    ];

    fn has_bert(self) -> bool {
        matches!(self, Self::Bert | Self::BertBilstm | Self::BertSoftLexicon)
    }

    fn architecture(self) -> Architecture {
        let tokens = Learnt(Tokens, 100);
        let inputs = match self {
            Self::Bilstm | Self::MultiBigru => vec![tokens],
            Self::SoftLexicon => {
                let own = [
                    tokens,
                    Optional(Tokens, 100, SkipGram),
                    Learnt(Bigrams, 32),
                    Learnt(Segments, 32),
                    Spelling(50),
                ];
                [own.into(), word_sets(Grouping::Positions, 24)].concat()
            }
            Self::SoftLexiconPos => {
                [vec![tokens, Pretrained(Tokens, 50, Glove), Spelling(50)], word_sets(Grouping::Orders, 8)]
                    .concat()
            }
            Self::Bert | Self::BertBilstm => vec![Bert],
            Self::BertSoftLexicon => [vec![Bert], word_sets(Grouping::Positions, 24)].concat(),
            Self::WordWord2vec => vec![tokens, Pretrained(Tokens, 100, SkipGram)],
            Self::WordGlove | Self::CharGlove => vec![tokens, Pretrained(Tokens, 100, Glove)],
            Self::CharCnn => vec![tokens, Optional(Tokens, 100, Glove), Spelling(100)],
            Self::Compact => vec![
                Learnt(Tokens, 56),
                Optional(Tokens, 48, SkipGram),
                Learnt(Bigrams, 24),
                Learnt(Terms, 16),
                Spelling(48),
            ],
        };
        let by_words = matches!(self, Self::WordWord2vec | Self::WordGlove | Self::CharCnn);
        let hidden = match self {
            Self::Compact => 96,
            _ if self.has_bert() || self == Self::SoftLexicon => 128,
            _ => 100,
        };
        let input_dropout = match self {
            Self::Bert | Self::Compact => 0.3,
            _ if self.has_bert() => 0.4,
            _ => 0.6,
        };
        let (cell, depths) = match self {
            Self::MultiBigru => (Cell::Gru, vec![1, 2, 3]),
            Self::Bert => (Cell::Lstm, vec![]),
            _ => (Cell::Lstm, vec![1]),
        };
        let unit = if by_words { Unit::Word } else { Unit::AsCorpus };
        Architecture { unit, inputs, cell, hidden, depths, input_dropout, dropout: 0.5 }
    }

    /// The settings that scored best on dev data.
    pub fn config(self) -> TrainConfig {
        let (learning_rate, weight_decay) = match self {
            // Stacked layers need smaller steps, and more decay to make up for them.
            Self::MultiBigru => (0.005, 0.3),
            Self::Bilstm | Self::Compact => (0.01, 0.1),
            _ if self.has_bert() => (0.004, 0.05),
            _ => (0.005, 0.1),
        };
        // With no encoder of its own, BERT-CRF has nothing else to learn with.
        let frozen = if self == Self::Bert { Frozen::Half } else { Frozen::All };
        TrainConfig {
            architecture: self.architecture(),
            scheme: Scheme::Bioes,
            epochs: None,
            stopping: Stopping::default(),
            batch_size: None,
            optimiser: Optimiser::Adam,
            learning_rate,
            schedule: Schedule::Linear,
            weight_decay,
            max_gradient_norm: 5.0,
            min_confidence: 0.4,
            token_dropout: 0.5,
            word_dropout: 10.0,
            min_count: if self == Self::Compact { 3 } else { 1 },
            // Each new sentence would have to pass through BERT again.
            name_swaps: if self.has_bert() { 0.0 } else { 0.3 },
            bert: BertTuning { model: None, frozen, learning_rate: 1e-4, warm_up: 0.1 },
            lexicon: Lexicon::default(),
            raw_text: Default::default(),
            vectors: None,
            device: Device::Cpu,
            seed: 0,
        }
    }

    /// The sizes and settings of its paper, and the usual ones where the paper is silent.
    pub fn paper_config(self) -> TrainConfig {
        let ours = self.config();
        let mut config = TrainConfig {
            architecture: Architecture { input_dropout: 0.0, dropout: 0.5, ..ours.architecture },
            scheme: Scheme::Bio,
            stopping: Stopping { closing: 0.0, ..Stopping::default() },
            schedule: Schedule::Constant,
            weight_decay: 0.0,
            min_confidence: 0.0,
            word_dropout: ours.token_dropout,
            name_swaps: 0.0,
            ..ours
        };
        let architecture = &mut config.architecture;
        match self {
            Self::Bilstm | Self::MultiBigru | Self::Compact => {
                (config.optimiser, config.learning_rate, config.batch_size) =
                    (Optimiser::Sgd, 0.015, Some(10));
            }
            Self::Bert | Self::BertBilstm => {
                (architecture.hidden, config.learning_rate) = (256, 0.0005);
                (config.epochs, config.batch_size) = (Some(20), Some(32));
            }
            _ => {
                let words = |grouping| Learnt(Words(grouping, Key::Word), 50);
                architecture.inputs = match self {
                    Self::SoftLexicon => vec![Learnt(Tokens, 200), words(Grouping::Positions)],
                    Self::SoftLexiconPos => vec![Pretrained(Tokens, 200, Glove), words(Grouping::Orders)],
                    Self::BertSoftLexicon => vec![Bert, words(Grouping::Positions)],
                    Self::WordWord2vec => vec![Pretrained(Tokens, 200, SkipGram)],
                    Self::CharCnn => vec![Learnt(Tokens, 200), Spelling(30)],
                    _ => vec![Pretrained(Tokens, 200, Glove)],
                };
                (architecture.hidden, architecture.input_dropout, config.learning_rate) = (64, 0.5, 0.0015);
            }
        }
        config
    }
}
