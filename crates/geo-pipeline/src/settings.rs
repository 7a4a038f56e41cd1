//! Which settings apply to which model.

use geo_seq_models::{Device, Frozen, Input, Source, Unit};

use crate::models::Loaded;
use crate::{Arch, Error, Result, Training};

impl Training {
    /// Finds out before any long job whether it can train each of `archs`, or else its own, and
    /// whether every setting applies to one of them.
    ///
    /// # Errors
    /// If not, or if `base` cannot be loaded.
    pub fn check(&self, archs: &[Arch]) -> Result<()> {
        geo_core::Error::require(
            self.min_confidence.is_none_or(|least| (0.0..=1.0).contains(&least)),
            "min_confidence",
            "from 0 to 1",
        )?;
        let archs = if archs.is_empty() { self.arch.as_slice() } else { archs };
        let usual = |&arch: &Arch| match arch {
            Arch::Network(preset) => Some(self.preset_config(preset)),
            Arch::Crf => None,
        };
        let networks: Vec<_> = match self.load_base()? {
            Some(Loaded::Network(network)) => vec![network.config()],
            Some(Loaded::Crf(_)) => Vec::new(),
            None => archs.iter().filter_map(usual).collect(),
        };
        if !networks.is_empty() && !cfg!(feature = "torch") {
            return Err(Error::NeedsTorch { what: "training a network".into() });
        }
        let any = |test: fn(&Input) -> bool| {
            networks.iter().flat_map(|network| &network.architecture.inputs).any(test)
        };
        let (fresh, neural) = (self.base.is_none(), !networks.is_empty());
        let bert = networks.iter().any(|network| network.architecture.has_bert());
        let tunes_bert = bert
            && (self.frozen_layers.is_some()
                || networks.iter().any(|network| network.bert.frozen != Frozen::All));
        let pretrains = any(|input| matches!(input, Input::Pretrained(..) | Input::Optional(..)));
        let word_sets = any(|input| matches!(input, Input::Learnt(Source::Words(..), _)));
        let by_words = networks.iter().any(|network| network.architecture.unit == Unit::Word);
        let settings = [
            ("--paper", self.paper, fresh),
            ("--int8", self.int8, neural),
            ("--batch-size", self.batch_size.is_some(), neural),
            ("--device cuda", self.device == Device::Cuda, neural),
            ("--bigrams", self.bigrams, fresh && neural),
            ("--bert", self.bert.is_some(), fresh && bert),
            ("--freeze", self.frozen_layers.is_some(), bert),
            ("--bert-learning-rate, without --freeze,", self.bert_learning_rate.is_some(), tunes_bert),
            (
                "--lexicon",
                self.lexicon.is_some(),
                fresh
                    && (word_sets
                        || by_words
                        || any(|input| matches!(input, Input::Learnt(Source::Terms, _)))
                        || archs.contains(&Arch::Crf)),
            ),
            ("--raw", !self.raw_text.is_empty(), fresh && (pretrains || word_sets)),
            ("--vectors", self.vectors.is_some(), fresh && pretrains),
        ];
        let unused = settings.into_iter().find(|&(_, given, applies)| given && !applies);
        unused.map_or(Ok(()), |(setting, ..)| Err(Error::UnusedSetting { setting }))
    }
}
