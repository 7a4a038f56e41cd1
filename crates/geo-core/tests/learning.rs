//! Lexicons, folds and the course of a run.

use std::ops::Range;

use geo_core::{
    Annotation, Corpus, Course, Document, Lexicon, Material, Scores, Stopping, Tokenizer, Word, WordMatch,
    Words,
};

fn shown(words: Vec<WordMatch>) -> String {
    words.iter().map(|word| format!("{}/{}", word.text, word.class)).collect::<Vec<_>>().join(" ")
}

/// Stored models rest on these answers. If jieba changes them, it takes a new format version.
#[test]
fn the_general_dictionary_cuts_and_tags_as_it_always_has() {
    let document = Document::new("甘肃省舟曲县发生特大泥石流，冲毁３０间房屋");
    let (lexicon, sentence) = (Lexicon::default(), &Words.sentences(&document)[0]);
    assert_eq!(
        shown(lexicon.segment(sentence)),
        "甘肃省/ns 舟曲县/ns 发生/v 特大/a 泥石流/n ，/x 冲毁/v ３０/x 间/f 房屋/n"
    );
    let all = shown(lexicon.matches(sentence));
    assert!(
        all.starts_with("甘肃省/ns 甘肃/ns 甘/nr 肃/nr 省/n 舟曲县/ns 舟曲/ns 舟/ns 曲/q 县/zg"),
        "{all}"
    );
    assert!(all.contains("泥石流/n 泥石/n 泥/n 石流/n 石/n 流/n ，/x"), "{all}");
}

#[test]
fn a_lexicons_own_words_win_in_any_case_and_never_cut_a_token() {
    let lexicon = Lexicon::new(["大泥石流", "IRON ORE", "ore"].map(Word::new).into()).unwrap();
    let document = Document::new("特大泥石流 more iron ore");
    assert_eq!(
        shown(lexicon.segment(&Words.sentences(&document)[0])),
        "特/d 大泥石流/term more/eng iron ore/term"
    );
}

fn labelled(text: &str, spans: &[Range<usize>]) -> Document {
    let mut document = Document::new(text);
    document.set_entities(spans.iter().map(|span| Annotation::new(span.clone(), "ROCK")).collect()).unwrap();
    document
}

#[test]
fn folds_share_no_text_and_lose_no_entity_even_of_one_long_document() {
    let text: String = (0..40).map(|number| format!("见砂岩{:02}。", number / 2)).collect();
    let corpus =
        Corpus::from(vec![labelled(&text, &(0..40).map(|at| 14 * at + 3..14 * at + 9).collect::<Vec<_>>())]);
    for index in 0..5 {
        let (rest, part) = corpus.fold(index, 5, 7);
        assert_eq!((rest.len(), part.len()), (32, 8));
        assert!(part.iter().all(|sentence| rest.iter().all(|other| other.text() != sentence.text())));
        assert!(part.iter().all(|sentence| sentence.entities().map(|entity| entity.text()).eq(["砂岩"])));
    }
}

#[test]
fn token_tags_give_credit_for_part_of_a_name() {
    let (gold, found) =
        (labelled("见 red tuff 和砂岩", &[4..12, 16..22]), labelled("见red tuff和砂岩", &[3..6, 17..20]));
    let counts = Scores::token_tags(&[gold], &[found]).unwrap().overall;
    assert_eq!((counts.gold, counts.predicted, counts.correct), (4, 2, 1));
}

#[test]
fn what_is_found_where_labels_are_unknown_is_no_mistake() {
    let (mut gold, found) = (
        labelled("tuff, marl or sand", &[0..4, 11..13]),
        labelled("tuff, marl or sand", &[0..4, 6..10, 14..18]),
    );
    gold.set_unknown(vec![(0..10).into()]).unwrap();
    let counts = Scores::exact_spans(&[gold], &[found]).unwrap().overall;
    assert_eq!((counts.gold, counts.predicted, counts.correct), (2, 2, 1));
}

/// The epochs that a run of 20 takes, given their dev scores, and the one that it keeps.
fn follow(given_dev: bool, closing: f32, score: impl Fn(usize) -> f64) -> (Vec<usize>, Option<usize>) {
    let corpus: Corpus = (0..50).map(|number| labelled(&format!("tuff {number}"), &[0..4, 5..6])).collect();
    let stopping = Stopping { hold_out: true, patience: 0.2, closing };
    let material = Material::new(&corpus, given_dev.then_some(&corpus), stopping, 0);
    assert_eq!(material.held_out.len(), if given_dev { 0 } else { 5 });
    let (mut course, mut taken) = (Course::new(20, stopping, &material, &()).unwrap(), Vec::new());
    while course.done < course.epochs {
        let epoch = course.done + 1;
        taken.push(epoch);
        course.end_epoch(course.dev(&material).map(|_| score(epoch)), || epoch);
    }
    (taken, course.into_best())
}

#[test]
fn a_stalled_run_skips_to_its_closing_epochs() {
    let peak = |epoch: usize| 50.0 - epoch.abs_diff(2) as f64;
    assert_eq!(follow(true, 0.1, peak), (vec![1, 2, 3, 4, 5, 6, 19, 20], Some(2)));
    assert_eq!(follow(true, 0.9, peak), ((1..=17).collect(), Some(2)));
    assert_eq!(follow(false, 0.1, peak), (vec![1, 2, 3, 4, 5, 6, 19, 20], None));
    assert_eq!(follow(false, 0.0, peak), (vec![1, 2, 3, 4, 5, 6], Some(2)));
    assert_eq!(follow(true, 0.1, |epoch| epoch.saturating_sub(9) as f64), ((1..=20).collect(), Some(20)));
}
