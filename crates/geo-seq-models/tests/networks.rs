//! The networks on both backends.

mod common;

use common::{config, configs, corpus};
use geo_core::{Corpus, Document, Lexicon, Model, Sentence, Tagger, Tokenizer, Word, Words};
use geo_crf::Emitter;
use geo_embed::Vectors;
use geo_seq_models::{Algorithm, Grouping, Input, Key, Network, Preset, Source};
use ndarray::{array, s};

fn sentences(documents: &[Document]) -> Vec<Sentence<'_>> {
    documents.iter().flat_map(|document| Words.sentences(document)).collect()
}

#[test]
fn a_sentence_scores_the_same_alone_and_in_any_batch() {
    let documents: Vec<_> =
        ["见黄铁矿", &"脉内有水".repeat(50), "矿"].repeat(3).into_iter().map(Document::new).collect();
    let sentences = sentences(&documents);
    for (config, name) in configs() {
        let network = Network::untrained(&corpus(), &config).unwrap();
        let alone = network.emissions(&[&sentences[0]]).unwrap();
        for count in 2..=sentences.len() {
            let batched = network.emissions(&sentences[..count].iter().collect::<Vec<_>>()).unwrap();
            assert_eq!(batched.slice(s![..4, ..]), alone, "{name}");
        }
    }
}

#[test]
fn even_an_untrained_network_gives_only_legal_paths() {
    for (config, name) in configs() {
        let network = Network::untrained(&corpus(), &config).unwrap();
        let (tags, marginals) =
            (network.tag_set(), network.marginals(&Document::new("见黄铁矿和水")).unwrap());
        let (first, last) =
            (marginals.probabilities.row(0), marginals.probabilities.row(marginals.tokens.len() - 1));
        for tag in 0..tags.size() {
            assert_eq!(
                (first[tag] > 0.0, last[tag] > 0.0),
                (tags.allows(0, tag), tags.allows(tag, 0)),
                "{name}"
            );
        }
    }
}

#[test]
fn a_soft_lexicon_model_carries_its_sizes_lexicon_and_vectors() {
    let mut config = config(Preset::SoftLexicon);
    let words = Source::Words(Grouping::Positions, Key::Word);
    config.architecture.inputs =
        vec![Input::Learnt(Source::Tokens, 7), Input::Pretrained(words, 9, Algorithm::Glove)];
    (config.architecture.hidden, config.architecture.depths) = (5, vec![2, 1]);
    config.vectors = Some(
        Vectors::new(&["铌钽铁砂", "黄铁矿", "iron_ore"], array![[1.0, 0.0], [0.0, 2.0], [3.0, 1.0]])
            .unwrap()
            .into(),
    );
    let without = Network::untrained(&corpus(), &config).unwrap();
    config.lexicon = Lexicon::new(vec![Word::new("铌钽铁砂"), Word::new("Iron ore")]).unwrap();
    let network = Network::untrained(&corpus(), &config).unwrap();

    let folder = tempfile::tempdir().unwrap();
    network.save(&folder.path().join("模型")).unwrap();
    let loaded = Network::load(folder.path().join("模型")).unwrap();
    assert_eq!(
        (loaded.tag_set().labels(), loaded.config().lexicon),
        (&["矿物".to_owned()][..], config.lexicon)
    );
    for text in ["见铌钽铁砂", "见 iron ore"] {
        let [loaded, network, without] = [&loaded, &network, &without]
            .map(|model| model.marginals(&Document::new(text)).unwrap().probabilities);
        assert_eq!(loaded, network);
        assert_ne!(loaded, without);
    }
    assert_eq!(loaded.tag("").unwrap().entities().len(), 0);
}

#[test]
fn int8_weights_take_a_quarter_of_the_room_and_score_nearly_alike() {
    let (folder, documents) = (tempfile::tempdir().unwrap(), [Document::new("孔中见黄铁矿")]);
    let exact = Network::untrained(&corpus(), &Preset::Compact.config()).unwrap();
    let rounded = exact.to_int8().unwrap();
    let [large, small] = [(&exact, "exact"), (&rounded, "rounded")].map(|(network, name)| {
        network.save(&folder.path().join(name)).unwrap();
        folder.path().join(name).metadata().unwrap().len()
    });
    let loaded = Network::load(folder.path().join("rounded")).unwrap();
    let [exact, rounded, loaded] =
        [exact, rounded, loaded].map(|network| network.emissions(&[&sentences(&documents)[0]]).unwrap());
    assert!(10 * small < 3 * large && rounded == loaded && rounded != exact);
    assert!((exact - rounded).iter().all(|error| error.abs() < 0.01));
}

#[test]
fn word_level_networks_tag_words() {
    let network = Network::untrained(&corpus(), &config(Preset::CharCnn)).unwrap();
    let document = Document::new("花岗岩广泛分布 in Perth");
    let words: Vec<_> = network
        .marginals(&document)
        .unwrap()
        .tokens
        .into_iter()
        .map(|token| &document.text()[token])
        .collect();
    assert_eq!(words, ["花岗岩", "广泛", "分布", "in", "Perth"]);
}

#[test]
fn an_impossible_architecture_is_an_error() {
    let (mut narrow, mut blind) = (config(Preset::Bilstm), config(Preset::Bilstm));
    (narrow.architecture.hidden, blind.architecture.inputs) = (0, Vec::new());
    assert!(
        Network::untrained(&corpus(), &narrow).is_err() && Network::untrained(&corpus(), &blind).is_err()
    );
    assert!(Network::untrained(&Corpus::default(), &config(Preset::Bilstm)).is_err());
}

#[cfg(feature = "torch")]
mod on_libtorch {
    use geo_seq_models::{Cell, Device};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The tolerance that `docs/models.md` states.
    fn assert_backends_agree(network: &Network, documents: &[Document]) {
        let sentences = sentences(documents);
        let batch: Vec<_> = sentences.iter().collect();
        let exact = network.in_floats().emissions(&batch).unwrap();
        let rounding = network.emissions(&batch).unwrap() - &exact;
        let largest = exact.fold(1.0, |top, score| score.abs().max(top));
        assert!(rounding.iter().all(|error| error.abs() < 0.05 * largest), "{rounding}");
        let difference = exact - network.on_libtorch(Device::Cpu).unwrap().emissions(&batch).unwrap();
        assert!(difference.iter().all(|error| error.abs() < 1e-4), "{difference}");
    }

    #[test]
    fn every_preset_learns_and_then_agrees_with_libtorch() {
        for (mut config, name) in configs() {
            (config.bert.learning_rate, config.epochs, config.architecture.input_dropout) =
                (0.003, Some(25), 0.1);
            let network = Network::train(&corpus(), &config).unwrap();
            assert_eq!(network.evaluate(&corpus()).unwrap().overall.f1(), 100.0, "{name}");
            assert_backends_agree(&network, &corpus());
            assert_backends_agree(&network, &[Document::new("脉内有黄铁矿和 Galena 水，".repeat(60))]);
            assert_eq!(
                network.on_libtorch(Device::Cpu).unwrap().evaluate(&corpus()).unwrap().overall.f1(),
                100.0
            );
        }
    }

    #[test]
    fn a_vocabulary_too_large_for_tables_agrees_too() {
        let mut corpus = corpus();
        corpus.extend([Document::new((0..9000).map(|n| format!("w{n} ")).collect::<String>())]);
        let network = Network::untrained(&corpus, &config(Preset::Bilstm)).unwrap();
        assert_backends_agree(&network, &[Document::new("w8999 见 w1 other")]);
    }

    fn inputs() -> Vec<Input> {
        let words =
            [Source::Words(Grouping::Positions, Key::Word), Source::Words(Grouping::Orders, Key::Class)];
        let learnt = [Source::Tokens, Source::Bigrams, Source::Segments].into_iter().chain(words);
        learnt
            .zip(3..)
            .map(|(source, size)| Input::Learnt(source, size))
            .chain([Input::Spelling(19), Input::Bert])
            .collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_network_agrees_with_libtorch(
            cell in prop::sample::select(vec![Cell::Gru, Cell::Lstm]),
            inputs in prop::sample::subsequence(inputs(), 1..4),
            hidden in 1..70usize,
            depths in prop::collection::vec(1..4usize, 0..4),
            texts in prop::collection::vec("[见黄铁矿水新Ae1]{1,70}", 1..16),
            seed: u64,
        ) {
            let (mut config, mut corpus) = (config(Preset::Bilstm), corpus());
            corpus.extend([Document::new("Aeolian sand lies here. ".repeat(20))]);
            config.seed = seed;
            config.architecture = geo_seq_models::Architecture { cell, inputs, hidden, depths, ..config.architecture };
            let network = Network::untrained(&corpus, &config).unwrap();
            assert_backends_agree(&network, &texts.into_iter().map(Document::new).collect::<Vec<_>>());
        }
    }
}
