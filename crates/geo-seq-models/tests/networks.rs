//! The networks on both backends.

use geo_core::{Corpus, Dictionary, Document, Model, Sentence, Tagger, Term, Tokenizer, Words};
use geo_crf::Emitter;
use geo_seq_models::{Architecture, Network, TrainConfig};
use ndarray::s;

fn corpus() -> Corpus {
    let minerals = ["黄铁矿", "辉钼矿", "方铅矿", "pyrite"];
    let labeller = Dictionary::new(&minerals.map(|name| Term::new(name, "矿物"))).unwrap();
    let frames = ["钻孔中见{}。", "脉内有{}和水。", "{}广泛分布。", "见{}"];
    minerals
        .iter()
        .flat_map(|name| frames.map(|frame| labeller.tag(&frame.replace("{}", name)).unwrap()))
        .collect()
}

fn presets() -> [Architecture; 2] {
    [Architecture::bilstm(), Architecture::multi_branch_bigru()]
}

fn sentences(documents: &[Document]) -> Vec<Sentence<'_>> {
    documents.iter().flat_map(|document| Words.sentences(document)).collect()
}

#[test]
fn a_sentence_scores_the_same_alone_and_in_any_batch() {
    let documents: Vec<_> =
        ["见黄铁矿", &"脉内有水".repeat(50), "矿"].repeat(5).into_iter().map(Document::new).collect();
    let sentences = sentences(&documents);
    for architecture in presets() {
        let network = Network::untrained(&corpus(), &TrainConfig::new(architecture)).unwrap();
        let alone = network.emissions(&[&sentences[0]]).unwrap();
        for count in 2..=sentences.len() {
            let batched = network.emissions(&sentences[..count].iter().collect::<Vec<_>>()).unwrap();
            assert_eq!(batched.slice(s![..4, ..]), alone);
        }
    }
}

#[test]
fn a_saved_network_of_any_size_needs_no_options() {
    let architecture = Architecture { embedding: 7, hidden: 5, depths: vec![2, 1], ..Architecture::bilstm() };
    let network = Network::untrained(&corpus(), &TrainConfig::new(architecture)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    network.save(&folder.path().join("模型")).unwrap();
    let (loaded, document) =
        (Network::load(folder.path().join("模型")).unwrap(), Document::new("见 Galena 和黄铁矿"));
    assert_eq!(loaded.tag_set().labels(), ["矿物"]);
    assert_eq!(
        loaded.marginals(&document).unwrap().probabilities,
        network.marginals(&document).unwrap().probabilities
    );
    assert_eq!(loaded.tag("").unwrap().entities().len(), 0);
}

#[test]
fn an_impossible_architecture_is_an_error() {
    let empty = Architecture { hidden: 0, ..Architecture::bilstm() };
    assert!(Network::untrained(&corpus(), &TrainConfig::new(empty)).is_err());
}

#[cfg(feature = "torch")]
mod on_libtorch {
    use geo_seq_models::{Cell, TorchEmitter};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The tolerance that `docs/models.md` states.
    fn assert_backends_agree(network: &Network, documents: &[Document]) {
        let sentences = sentences(documents);
        let batch: Vec<_> = sentences.iter().collect();
        let difference =
            network.emissions(&batch).unwrap() - TorchEmitter::new(network).emissions(&batch).unwrap();
        assert!(difference.iter().all(|error| error.abs() < 1e-4), "{difference}");
    }

    #[test]
    fn both_presets_learn_and_then_agree_with_libtorch() {
        for architecture in presets() {
            let config = TrainConfig { epochs: Some(10), ..TrainConfig::new(architecture) };
            let network = Network::train(&corpus(), &config).unwrap();
            assert_eq!(network.evaluate(&corpus()).unwrap().overall.f1(), 100.0);
            assert_backends_agree(&network, &corpus());
            assert_backends_agree(&network, &[Document::new("脉内有黄铁矿和水，".repeat(60))]);
        }
    }

    #[test]
    fn a_seed_fixes_the_model() {
        let train = |seed| {
            let config = TrainConfig { epochs: Some(1), seed, ..TrainConfig::new(Architecture::bilstm()) };
            Network::train(&corpus(), &config).unwrap().marginals(&corpus()[0]).unwrap().probabilities
        };
        assert_eq!(train(1), train(1));
        assert_ne!(train(1), train(2));
    }

    #[test]
    fn a_vocabulary_too_large_for_tables_agrees_too() {
        let mut corpus = corpus();
        corpus.extend([Document::new((0..9000).map(|n| format!("w{n} ")).collect::<String>())]);
        let network = Network::untrained(&corpus, &TrainConfig::new(Architecture::bilstm())).unwrap();
        assert_backends_agree(&network, &[Document::new("w8999 见 w1 other")]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_network_agrees_with_libtorch(
            cell in prop::sample::select(vec![Cell::Gru, Cell::Lstm]),
            (embedding, hidden) in (1..40usize, 1..70usize),
            depths in prop::collection::vec(1..4usize, 1..4),
            texts in prop::collection::vec("[见黄铁矿水新A1]{1,70}", 1..16),
            seed: u64,
        ) {
            let architecture = Architecture { cell, embedding, hidden, depths, ..Architecture::bilstm() };
            let network = Network::untrained(&corpus(), &TrainConfig { seed, ..TrainConfig::new(architecture) }).unwrap();
            assert_backends_agree(&network, &texts.into_iter().map(Document::new).collect::<Vec<_>>());
        }
    }
}
