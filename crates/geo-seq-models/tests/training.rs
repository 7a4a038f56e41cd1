//! Training: seeds, the papers' settings, stopping, resuming and fine-tuning.

#![cfg(feature = "torch")]

mod common;

use std::assert_matches;
use std::sync::atomic::{AtomicBool, Ordering};

use common::{config, configs, corpus, labelled, names};
use geo_core::{Corpus, Document, Error, Model, Progress, Run, Tagger, Trainer};
use geo_seq_models::{Device, Frozen, Network, Preset, TrainConfig};
use ndarray::Array2;

fn beliefs(network: &Network) -> Array2<f32> {
    network.marginals(&corpus()[0]).unwrap().probabilities
}

/// What a run reports at the end of each epoch.
fn epochs(config: &TrainConfig, corpus: &Corpus, dev: Option<&Corpus>) -> (Network, Vec<Progress>) {
    let mut ends = Vec::new();
    let report = &mut |progress: Progress| {
        ends.extend(Some(progress).filter(|progress| progress.epoch.fract() == 0.0))
    };
    (config.train(corpus, None, Run { dev, report: Some(report), ..Run::default() }).unwrap(), ends)
}

#[test]
fn a_seed_fixes_the_model_and_its_pretrained_vectors() {
    let train = |seed| {
        let config =
            TrainConfig { epochs: Some(1), seed, raw_text: corpus().into(), ..config(Preset::SoftLexicon) };
        beliefs(&Network::train(&corpus(), &config).unwrap())
    };
    assert_eq!(train(1), train(1));
    assert_ne!(train(1), train(2));
}

#[test]
fn every_papers_settings_lower_the_loss() {
    for (preset, name) in Preset::ALL {
        let config = TrainConfig { epochs: Some(4), bert: config(preset).bert, ..preset.paper_config() };
        let (_, ends) = epochs(&config, &corpus(), None);
        assert!(ends[3].loss < ends[0].loss, "{name}: {ends:?}");
    }
}

#[test]
fn a_name_across_a_windows_edge_comes_out_once_and_whole() {
    let filler = |length| "脉内有水".chars().cycle().take(length).collect::<String>();
    let text = format!("{}花岗岩{}花岗岩", filler(509), filler(985));
    let mut corpus = labelled(&["花岗岩"], "ROCK", &[&text]);
    let frames: Vec<_> =
        (0..16).map(|at| format!("{}{{}}{}", filler(3 * at + 1), filler(at % 4 * 9))).collect();
    corpus.extend(labelled(&["花岗岩"], "ROCK", &frames.iter().map(String::as_str).collect::<Vec<_>>()));
    for preset in [Preset::Bilstm, Preset::BertBilstm] {
        let network = Network::train(&corpus, &TrainConfig { epochs: Some(15), ..config(preset) }).unwrap();
        let starts: Vec<_> = network
            .tag(&text)
            .unwrap()
            .entities()
            .map(|entity| (entity.byte_range().start / 3, entity.text().to_owned()))
            .collect();
        assert_eq!(starts, [(509, "花岗岩".into()), (1497, "花岗岩".into())], "{preset:?}");
        assert_eq!(network.marginals(&corpus[0]).unwrap().tokens.len(), 1500);
    }
}

#[test]
fn a_stalled_run_ends_early_and_keeps_its_best_epoch() {
    // The better it learns the corpus, the worse it does here.
    let dev = labelled(&["钻孔"], "矿物", &["{}中见黄铁矿。"])
        .into_iter()
        .chain(corpus().into_iter().take(1))
        .collect();
    let mut config = TrainConfig { epochs: Some(40), ..config(Preset::Bilstm) };
    config.stopping.closing = 0.0;
    let (network, ends) = epochs(&config, &corpus(), Some(&dev));
    let best = ends.iter().filter_map(|end| end.dev_f1).fold(0.0, f64::max);
    assert!(ends.len() < 40 && best > 0.0, "{ends:?}");
    assert_eq!(network.evaluate(&dev).unwrap().overall.f1(), best);
}

#[test]
fn held_out_sentences_are_scored_first_and_learnt_last() {
    let frames: Vec<_> = (0..15).map(|depth| format!("深{depth}米见{{}}。")).collect();
    let corpus = labelled(
        &["黄铁矿", "辉钼矿", "方铅矿"],
        "矿物",
        &frames.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    let (_, ends) = epochs(&TrainConfig { epochs: Some(4), ..config(Preset::Bilstm) }, &corpus, None);
    assert_eq!(ends.iter().map(|end| end.dev_f1.is_some()).collect::<Vec<_>>(), [true, true, false, false]);
}

#[test]
fn a_resumed_run_gives_the_model_of_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let (checkpoint, corpus) = (folder.path().join("run"), corpus());
    let run = |resume| Run { dev: Some(&corpus), checkpoint: Some(&checkpoint), resume, ..Run::default() };
    for (config, name) in configs().filter(|(_, name)| ["soft-lexicon", "bert-crf"].contains(name)) {
        let config = TrainConfig { epochs: Some(3), ..config };
        let stop = AtomicBool::new(false);
        let report = &mut |progress: Progress| stop.store(progress.epoch > 1.4, Ordering::Relaxed);
        let (dev, path) = (Some(&corpus), Some(&*checkpoint));
        let stopped = Run { dev, checkpoint: path, stop: Some(&stop), report: Some(report), resume: false };
        let stopped = config.train(&corpus, None, stopped).unwrap();

        let whole = config.train(&corpus, None, run(false)).unwrap();
        // The frozen layers' outputs are computed again in other batches, which round differently.
        let is_whole =
            |network: &Network| (beliefs(network) - beliefs(&whole)).iter().all(|gap| gap.abs() < 1e-5);
        assert!(is_whole(&config.train(&corpus, None, run(true)).unwrap()) && !is_whole(&stopped), "{name}");
        let other = TrainConfig { seed: 1, ..config };
        assert_matches!(other.train(&corpus, None, run(true)), Err(Error::OtherRun { .. }));
    }
}

#[test]
fn fine_tuning_starts_from_the_base_and_adds_words_and_types() {
    let config = config(Preset::SoftLexicon);
    let base = Network::train(&corpus(), &config).unwrap();
    let rocks = labelled(&["玄武岩", "石灰岩"], "岩石", &["山顶出露{}。", "{}较厚。"]);

    let barely = TrainConfig { epochs: Some(1), learning_rate: 1e-9, ..config.clone() };
    let barely = barely.train(&rocks, Some(&base), Run::default()).unwrap();
    assert_eq!(barely.tag_set().labels(), ["矿物", "岩石"]);
    assert_eq!(names(&barely.tag("钻孔中见黄铁矿。").unwrap()), ["黄铁矿"]);
    let tuned = config.train(&rocks, Some(&base), Run::default()).unwrap();
    assert_eq!(tuned.evaluate(&rocks).unwrap().overall.f1(), 100.0);
}

#[test]
fn only_berts_unfrozen_layers_change() {
    let changes = |frozen| {
        let mut config = TrainConfig { epochs: Some(1), learning_rate: 1e-12, ..config(Preset::Bert) };
        (config.bert.frozen, config.bert.learning_rate) = (frozen, 0.01);
        let [before, after] = [Network::untrained(&corpus(), &config), Network::train(&corpus(), &config)]
            .map(|network| {
                let document = Document::new("见黄铁矿");
                geo_crf::Emitter::emissions(
                    &network.unwrap(),
                    &[&geo_core::Tokenizer::sentences(&geo_core::Words, &document)[0]],
                )
                .unwrap()
            });
        (before - after).iter().any(|change| change.abs() > 1e-4)
    };
    assert_eq!(
        [Frozen::All, Frozen::Lowest(2), Frozen::Half, Frozen::Lowest(0)].map(changes),
        [false, false, true, true]
    );
}

#[test]
fn cuda_gives_the_cpus_scores_or_says_that_it_is_missing() {
    let config = TrainConfig { device: Device::Cuda, ..config(Preset::BertSoftLexicon) };
    match Network::train(&corpus(), &config) {
        Ok(network) => {
            assert_eq!(network.evaluate(&corpus()).unwrap().overall.f1(), 100.0);
            let difference = beliefs(&network) - beliefs(&network.on_libtorch(Device::Cuda).unwrap());
            assert!(difference.iter().all(|error| error.abs() < 1e-2));
        }
        Err(error) => assert_matches!(error, Error::NoCuda { .. }),
    }
}
