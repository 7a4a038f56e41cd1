//! The feature CRF from training to tagging.

use geo_core::{Corpus, Dictionary, Document, Error, Model, Span, Tagger, Term, Trainer};
use geo_crf::{Crf, TrainConfig};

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
    TrainConfig::default().train(&corpus(), Some(&corpus()), &mut |progress| reports.push(progress)).unwrap();
    assert!(reports.is_sorted_by(|a, b| a.loss >= b.loss));
    assert_eq!(reports.last().unwrap().dev_f1, Some(100.0));

    let unlabelled = Corpus::from(vec![Document::new("无")]);
    assert!(matches!(Crf::train(&unlabelled, &TrainConfig::default()), Err(Error::NothingToLearn)));
    let negative = TrainConfig { l2: -1.0, ..Default::default() };
    assert!(matches!(Crf::train(&corpus(), &negative), Err(Error::BadSetting { name: "l2", .. })));
}
