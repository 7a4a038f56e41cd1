//! The feature CRF from training to tagging.

use std::assert_matches;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use geo_core::{
    Corpus, Dictionary, Document, Error, Lexicon, Model, Progress, Run, Sentence, Span, Tagger, Term,
    Trainer, Word,
};
use geo_crf::{Crf, Features, TrainConfig};

fn corpus() -> Corpus {
    let rocks = ["花岗岩", "玄武岩", "砂岩", "页岩", "片麻岩"];
    let labeller = Dictionary::new(&rocks.map(|rock| Term::new(rock, "岩石"))).unwrap();
    let frames = ["钻孔中见{}。", "山顶出露{}和土层。", "{}广泛分布。", "沟底见{}，沟口见水。"];
    rocks
        .iter()
        .flat_map(|rock| frames.map(|frame| labeller.tag(&frame.replace("{}", rock)).unwrap()))
        .collect()
}

fn names(document: &Document) -> Vec<(&str, &str)> {
    document.entities().map(|entity| (entity.label(), entity.text())).collect()
}

#[test]
fn it_finds_an_unseen_name_before_and_after_saving() {
    let model = Crf::train(&corpus(), &TrainConfig::default()).unwrap();
    let document = model.tag("无。山顶出露石英岩和土层。").unwrap();
    assert_eq!(names(&document), [("岩石", "石英岩")]);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("模型/岩石.geokg");
    model.save(&path).unwrap();
    assert_eq!(Crf::load(&path).unwrap().tag(document.text()).unwrap(), document);
}

#[test]
fn an_entitys_score_is_no_more_than_any_of_its_tokens_marginals() {
    let model = Crf::train(&corpus(), &TrainConfig::default()).unwrap();
    let document = model.tag("沟底见石英岩").unwrap();
    let (score, marginals) =
        (document.entities().next().unwrap().score().unwrap(), model.marginals(&document).unwrap());
    assert_eq!(marginals.tokens.len(), 6);
    assert!(score > 0.3 && (3..6).all(|token| score <= 1.001 - marginals.probabilities[[token, 0]]));
}

#[test]
fn a_name_across_a_windows_edge_comes_out_once_and_whole() {
    let model = Crf::train(&corpus(), &TrainConfig::default()).unwrap();
    for shift in 0..7 {
        let document = model.tag(&("水".repeat(shift) + &"沟底见花岗岩，".repeat(700))).unwrap();
        assert_eq!(names(&document), vec![("岩石", "花岗岩"); 700]);
        assert_eq!(model.marginals(&document).unwrap().probabilities.nrows(), shift + 4900);
    }
}

#[test]
fn unknown_regions_do_not_teach_it_to_miss_names() {
    let train = |unknown: Vec<Span>| {
        let mut unlabelled = Document::new("钻孔中见石英岩。");
        unlabelled.set_unknown(unknown).unwrap();
        let mut corpus = corpus();
        corpus.extend(vec![unlabelled; 5]);
        Crf::train(&corpus, &TrainConfig::default()).unwrap().tag("钻孔中见石英岩。").unwrap()
    };
    assert_eq!(names(&train(vec![])), []);
    assert_eq!(names(&train(vec![Span::new(12, 21)])), [("岩石", "石英岩")]);
}

#[test]
fn training_reports_progress_and_refuses_what_it_cannot_do() {
    let mut reports = Vec::new();
    let run =
        Run { dev: Some(&corpus()), report: Some(&mut |progress| reports.push(progress)), ..Run::default() };
    TrainConfig::default().train(&corpus(), None, run).unwrap();
    assert!(reports.last().unwrap().loss < reports[0].loss / 2.0);
    assert_eq!(reports.last().unwrap().dev_f1, Some(100.0));

    let unlabelled = Corpus::from(vec![Document::new("无")]);
    assert_matches!(Crf::train(&unlabelled, &TrainConfig::default()), Err(Error::NothingToLearn));
    let negative = TrainConfig { learning_rate: -1.0, ..Default::default() };
    assert_matches!(Crf::train(&corpus(), &negative), Err(Error::BadSetting { name: "learning_rate", .. }));
}

#[test]
fn the_readings_of_a_sentence_are_distinct_and_sum_to_one() {
    let model = Crf::train(&corpus(), &TrainConfig::default()).unwrap();
    let document = model.tag("见砂岩").unwrap();
    let [readings] = &model.n_best(&document, 100).unwrap()[..] else { panic!("one sentence") };
    assert_eq!((readings.len(), &readings[0].entities[..]), (13, document.annotations()));
    assert!(readings.is_sorted_by(|a, b| a.probability >= b.probability - 1e-6 && a.entities != b.entities));
    assert!((readings.iter().map(|reading| reading.probability).sum::<f64>() - 1.0).abs() < 1e-6);
}

/// Sentences that differ only in a word, which is a name if it is among `names`.
fn words_in_one_frame(words: &[&str], names: &[&str]) -> Corpus {
    let labeller =
        Dictionary::new(&names.iter().map(|&name| Term::new(name, "ROCK")).collect::<Vec<_>>()).unwrap();
    words.iter().map(|word| labeller.tag(&format!("we saw {word} here")).unwrap()).collect()
}

const WORDS: [&str; 8] = ["tuff", "marl", "chert", "shale", "kangaroos", "nothing", "lightning", "visitors"];

#[test]
fn a_lexicon_finds_its_words_that_training_never_showed() {
    let lexicon =
        Lexicon::new(WORDS[..4].iter().chain(&["gabbro"]).map(|&word| Word::new(word)).collect()).unwrap();
    let config = TrainConfig { lexicon: Some(lexicon), ..Default::default() };
    let model = Crf::train(&words_in_one_frame(&WORDS, &WORDS[..4]), &config).unwrap();
    assert_eq!(names(&model.tag("we saw Gabbro here. We saw gibbon here").unwrap()), [("ROCK", "Gabbro")]);
}

#[test]
fn a_callers_features_count_and_are_needed_to_load() {
    #[derive(Debug)]
    struct Short;

    impl Features for Short {
        fn name(&self) -> &str {
            "short"
        }

        fn describe(&self, sentence: &Sentence, add: &mut dyn FnMut(usize, &str)) {
            sentence
                .surfaces()
                .enumerate()
                .for_each(|(token, word)| add(token, &format!("{token} {}", word.len() < 6)));
        }
    }

    let config = TrainConfig { features: Some(Arc::new(Short)), dropout: 0.0, ..Default::default() };
    let (folder, corpus) = (tempfile::tempdir().unwrap(), words_in_one_frame(&WORDS, &WORDS[..4]));
    let path = folder.path().join("model");
    Crf::train(&corpus, &config).unwrap().save(&path).unwrap();
    assert_matches!(Crf::load(&path), Err(Error::NeedsFeatures { .. }));
    let model = Crf::load_with(&path, config.features).unwrap();
    assert_eq!(
        ["quip", "quipped"].map(|word| model.tag(&format!("we saw {word} here")).unwrap().entities().len()),
        [1, 0]
    );
}

#[test]
fn fine_tuning_adds_a_type_and_keeps_what_the_new_corpus_leaves_alone() {
    let base = Crf::train(&corpus(), &TrainConfig::default()).unwrap();
    let tuned = TrainConfig::default()
        .train(&words_in_one_frame(&WORDS, &WORDS), Some(&base), Run::default())
        .unwrap();
    assert_eq!(
        names(&tuned.tag("钻孔中见花岗岩。we saw tuff here").unwrap()),
        [("岩石", "花岗岩"), ("ROCK", "tuff")]
    );
}

#[test]
fn a_stopped_run_goes_on_from_its_checkpoint() {
    let (folder, config, stop) =
        (tempfile::tempdir().unwrap(), TrainConfig::default(), AtomicBool::new(false));
    let path = folder.path().join("run");
    let report = &mut |progress: Progress| stop.store(progress.epoch >= 2.0, Ordering::Relaxed);
    let run = Run { stop: Some(&stop), checkpoint: Some(&path), report: Some(report), ..Run::default() };
    config.train(&corpus(), None, run).unwrap();

    let mut epochs = Vec::new();
    let report = &mut |progress: Progress| epochs.push(progress.epoch);
    let run = Run { checkpoint: Some(&path), resume: true, report: Some(report), ..Run::default() };
    let model = config.train(&corpus(), None, run).unwrap();
    let beliefs = |model: Crf| model.marginals(&corpus()[0]).unwrap().probabilities;
    assert_eq!((epochs[0], beliefs(model)), (3.0, beliefs(Crf::train(&corpus(), &config).unwrap())));
}

#[test]
fn a_model_of_a_lower_cased_corpus_takes_no_notice_of_capitals() {
    let model =
        Crf::train(&words_in_one_frame(&WORDS.repeat(20), &WORDS[..4]), &TrainConfig::default()).unwrap();
    let [lower, upper] = ["we saw tuff here", "We saw TUFF here"].map(|text| model.tag(text).unwrap());
    assert_eq!((names(&upper), upper.annotations()), (vec![("ROCK", "TUFF")], lower.annotations()));
}
