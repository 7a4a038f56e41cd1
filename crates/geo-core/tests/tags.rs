//! Tag schemes, flat labels and scores.

use std::assert_matches;

use geo_core::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn document(text: &str, entities: &[(usize, usize, &str)]) -> Document {
    let (mut document, offsets) = (Document::new(text), CharOffsets::new(text));
    let entity = |&(start, end, label): &(usize, usize, &str)| {
        Annotation::new(offsets.span(start..end).unwrap(), label)
    };
    document.set_entities(entities.iter().map(entity).collect()).unwrap();
    document
}

fn tagged(document: &Document, scheme: Scheme) -> Vec<String> {
    let sentence = |labelled: LabelledSentence| {
        let pairs = labelled.sentence.surfaces().zip(labelled.tags(&scheme));
        pairs.map(|(token, tag)| format!("{token}/{}", scheme.name(tag))).collect::<Vec<_>>().join(" ")
    };
    labelled_sentences(document, &Words).into_iter().map(sentence).collect()
}

#[test]
fn each_scheme_writes_its_own_tags() {
    let rocks = document("见花岗岩煤", &[(1, 4, "R"), (4, 5, "R")]);
    assert_eq!(tagged(&rocks, Scheme::Io), ["见/O 花/I-R 岗/I-R 岩/I-R 煤/I-R"]);
    assert_eq!(tagged(&rocks, Scheme::Bio), ["见/O 花/B-R 岗/I-R 岩/I-R 煤/B-R"]);
    assert_eq!(tagged(&rocks, Scheme::Bioes), ["见/O 花/B-R 岗/I-R 岩/E-R 煤/S-R"]);
    assert_eq!(tagged(&rocks, Scheme::Bmes), ["见/O 花/B-R 岗/M-R 岩/E-R 煤/S-R"]);
}

#[test]
fn no_label_moves_or_vanishes_on_the_way_to_tags() {
    assert_eq!(tagged(&document("basalt flows", &[(0, 7, "R")]), Scheme::Bio), ["basalt/B-R flows/O"]);
    assert_eq!(tagged(&document("CuS", &[(0, 2, "M")]), Scheme::Bio), ["Cu/B-M S/O"]);
    assert_eq!(
        tagged(&document("甲。乙。丙", &[(0, 3, "X")]), Scheme::Bio),
        ["甲/B-X 。/I-X 乙/I-X 。/O", "丙/O"]
    );
    let nested = document("胶东金矿", &[(0, 2, "PLACE"), (0, 4, "D")]);
    assert_eq!(tagged(&nested, Scheme::Bio), ["胶/B-D 东/I-D 金/I-D 矿/I-D"]);
}

#[test]
fn unknown_regions_are_not_taken_for_outside() {
    let mut partly = document("见煤及砂岩", &[(1, 2, "R")]);
    partly.set_unknown(vec![Span::new(9, 15)]).unwrap();
    let tags = TagSet::new(Scheme::Bio, vec!["R".into()]).unwrap();
    let targets = tags.encode(&labelled_sentences(&partly, &Words)[0]);
    assert_eq!(targets, [Target::Tag(0), Target::Tag(1), Target::Tag(0), Target::Any, Target::Any]);
}

#[test]
fn scores_count_exact_spans_by_type() {
    let gold = [document("舟曲县用层次分析法", &[(0, 3, "L"), (4, 9, "M")])];
    let scores = Scores::exact_spans(
        &gold,
        &[document("舟曲县用层次分析法", &[(0, 3, "L"), (4, 8, "M"), (8, 9, "D")])],
    )
    .unwrap();
    assert_eq!(scores.overall, Counts { gold: 2, predicted: 3, correct: 1 });
    assert_eq!((scores.overall.recall(), scores.overall.f1()), (50.0, 40.0));
    assert_eq!(scores.types.values().map(Counts::f1).collect::<Vec<_>>(), [0.0, 100.0, 0.0]);

    let nothing = Scores::exact_spans(&gold, &[document("舟曲县用层次分析法", &[])]).unwrap().overall;
    assert_eq!([nothing.precision(), nothing.recall(), nothing.f1()], [0.0; 3]);
}

#[test]
fn scoring_sees_through_spacing_division_and_order_but_not_other_text() {
    let whole = [document("Cu-ore. Tin.", &[(3, 6, "O"), (8, 11, "M")])];
    let parts = [document("Cu - ore .", &[(5, 8, "O")]), document("Tin .", &[(0, 3, "M")])];
    assert_eq!(Scores::exact_spans(&whole, &parts).unwrap().overall.f1(), 100.0);
    assert_eq!(
        Scores::exact_spans(&parts, &[parts[1].clone(), parts[0].clone()]).unwrap().overall.f1(),
        100.0
    );
    assert_matches!(Scores::exact_spans(&whole, &parts[..1]), Err(Error::TextsDiffer { .. }));
}

#[test]
fn distinct_names_count_once_in_each_document() {
    let gold = [document("GIS gis", &[(0, 3, "M"), (4, 7, "M")]), document("GIS", &[(0, 3, "M")])];
    let predicted = [document("GIS gis", &[(4, 7, "M")]), document("GIS", &[])];
    assert_eq!(
        Scores::distinct_names(&gold, &predicted).unwrap().overall,
        Counts { gold: 2, predicted: 1, correct: 1 }
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_path_is_legal_exactly_if_its_entities_encode_back_to_it(
        scheme in prop::sample::select(vec![Scheme::Io, Scheme::Bio, Scheme::Bioes, Scheme::Bmes]),
        numbers in prop::collection::vec(0..45usize, 1..5),
    ) {
        let tags = TagSet::new(scheme, vec!["A".into(), "B".into()]).unwrap();
        let path: Vec<TagId> = numbers.iter().map(|number| number % tags.size()).collect();
        let legal = [0].iter().chain(&path).zip(path.iter().chain(&[0])).all(|(&a, &b)| tags.allows(a, b));
        let entities: Vec<_> = tags.decode(&path).into_iter().map(|c| (c.token_range.start, c.token_range.end, ["A", "B"][c.label])).collect();
        let encoded = tags.encode(&labelled_sentences(&document(&"岩".repeat(path.len()), &entities), &Words)[0]);
        prop_assert_eq!(legal, encoded.iter().filter_map(Target::tag).eq(path));
    }
}
