//! The files of annotation tools.

mod common;

use common::{error, names, read};
use geo_core::{Annotation, Dictionary, Document, Relation, Scheme, Span, Tagger, Term};
use geo_corpus::{Format, Losses, Result, write_brat};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn brat(text: &str, annotations: &str) -> Result<Document> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.txt"), text).unwrap();
    std::fs::write(folder.path().join("a.ann"), annotations).unwrap();
    let documents = geo_corpus::read(folder.path())?;
    assert_eq!(documents.len(), 1);
    Ok(documents[0].clone())
}

#[test]
fn brats_surface_decides_how_a_line_break_was_counted() {
    for range in ["4 6", "3 5"] {
        assert_eq!(
            names(&[brat("断层\r\n砂岩", &format!("T1\tROCK {range}\t砂岩\n")).unwrap()]),
            ["ROCK:砂岩"]
        );
    }
    assert!(brat("断层\r\n砂岩", "T7\tROCK 0 2\t砂岩\n").unwrap_err().to_string().contains("T7"));
}

#[test]
fn brat_has_fragments_relations_and_events() {
    let lines = "R1\tin Arg1:T3 Arg2:T9\t\nT9\tROCK 0 3;13 17\tred tuff\nT3\tCOLOUR 0 3\tred\nE1\tSeen:T3\nA1\tSure E1\n";
    let document = brat("red and grey tuff", lines).unwrap();
    assert_eq!(document.annotations()[0].fragments, [Span::new(0, 3), Span::new(13, 17)]);
    assert_eq!(document.relations(), [Relation { from: 1, to: 0, label: "in".into() }]);
}

#[test]
fn label_studio_offsets_of_either_age_find_their_surface() {
    let task = |start, key: &str| {
        let result = format!(
            r#"[{{"type": "labels", "value": {{"start": {start}, "end": {}, "text": "辉钼矿", "labels": ["M"]}}}}]"#,
            start + 3
        );
        format!(
            r#"[{{"id": 1, "data": {{"ner": "𠮷村产辉钼矿", "source": "a rather long file name"}}, "{key}": [{{"result": {result}}}, {{"was_cancelled": true}}]}}]"#
        )
    };
    for task in [task(4, "annotations"), task(3, "completions")] {
        assert_eq!(read(task)[0].annotations(), [Annotation::new(10..19, "M")]);
    }
    assert!(!read(task(3, "predictions"))[0].is_labelled());
    assert!(error("a.json", task(0, "annotations")).contains("辉钼矿"));
}

#[test]
fn doccano_and_cluener_have_several_shapes() {
    let records = [
        r#"{"text": "𠮷见砂岩", "label": [[2, 4, "R"]]}"#,
        r#"{"data": "𠮷见砂岩。", "labels": [[3, 5, "R"]], "Comments": []}"#,
        r#"{"text": "𠮷见砂岩", "entities": [{"id": 9, "label": "R", "start_offset": 3, "end_offset": 5}], "relations": []}"#,
        r#"{"text": "𠮷见砂岩", "label": {"R": {"砂岩": [[2, 3]]}}}"#,
        r#"{"text": "𠮷见砂岩", "label": [{"start": 2, "end": 4, "text": "砂岩", "labels": ["R"]}]}"#,
    ];
    records.iter().for_each(|record| assert_eq!(names(&read(record)), ["R:砂岩"], "{record}"));
    assert!(read(r#"{"text": "无", "label": []}"#)[0].is_corrected());
}

#[test]
fn conll_moves_no_label_and_counts_merged_neighbours() {
    let mut document = Document::new("basalt flows Cu-bearing Au Ag");
    let entities = [(0..7, "R"), (13..15, "E"), (24..26, "E"), (27..29, "E")];
    document.set_entities(entities.map(|(span, label)| Annotation::new(span, label)).into()).unwrap();
    let write = |scheme| {
        let mut written = Vec::new();
        let losses = Format::Conll(scheme).write(&mut written, std::slice::from_ref(&document)).unwrap();
        (String::from_utf8(written).unwrap(), losses.0.get("edges between neighbours of one type").copied())
    };
    assert_eq!(
        write(Scheme::Iob1),
        ("basalt\tI-R\nflows\tO\nCu\tI-E\n-\tO\nbearing\tO\nAu\tI-E\nAg\tB-E\n\n".into(), None)
    );
    assert_eq!(write(Scheme::Io).1, Some(1));
}

#[test]
fn weak_labels_go_to_label_studio_as_predictions_and_stay_weak() {
    let (weak, mut written) =
        ([Dictionary::new(&[Term::new("tuff", "R")]).unwrap().tag("A tuff.").unwrap()], Vec::new());
    Format::LabelStudio.write(&mut written, &weak).unwrap();
    assert!(String::from_utf8_lossy(&written).contains("\"predictions\""));
    assert_eq!(read(written), weak);
}

#[test]
fn brat_overwrites_no_annotation() {
    let (folder, documents) = (tempfile::tempdir().unwrap(), [Document::new("tuff")]);
    write_brat(folder.path(), &documents).unwrap();
    assert!(write_brat(folder.path(), &documents).unwrap_err().to_string().contains("overwritten"));
}

/// Text of any plane and line ending, with entities that nest, cross and break, and relations.
fn document() -> impl Strategy<Value = Document> {
    let pieces = prop::collection::vec(("[a岩𠮷\"。]{1,3}", "( |\n|\r\n|\t)?"), 4..10);
    let entities = prop::collection::vec((0..4usize, 0..3usize, "[A岩]", any::<bool>()), 0..5);
    (pieces, entities, prop::collection::vec((0..5usize, 0..5usize), 0..3)).prop_map(
        |(pieces, entities, links)| {
            let (mut text, mut words) = (String::new(), Vec::new());
            for (word, gap) in pieces {
                words.push(Span::new(text.len(), text.len() + word.len()));
                text += &(word + &gap);
            }
            let entity = |(first, more, label, broken): (usize, usize, String, bool)| {
                let (first, last) = (words[first], words[(first + more).min(words.len() - 1)]);
                let whole = Annotation::new(first.start..last.end, label);
                let has_gap = first.end < last.start && !text[first.end..last.start].trim().is_empty();
                if broken && has_gap { Annotation { fragments: vec![first, last], ..whole } } else { whole }
            };
            let (mut document, count) = (Document::new(text.as_str()), entities.len());
            document.set_entities(entities.into_iter().map(entity).collect()).unwrap();
            let links = links.into_iter().filter(|&(from, to)| from.max(to) < count);
            document
                .set_relations(links.map(|(from, to)| Relation { from, to, label: "near".into() }).collect())
                .unwrap();
            document
        },
    )
}

fn parts(document: &Document) -> Vec<(Span, &str)> {
    let entities = document.annotations().iter();
    let mut parts: Vec<_> = entities
        .flat_map(|entity| entity.parts().iter().map(|&part| (part, entity.label.as_str())))
        .collect();
    parts.sort_unstable();
    parts
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..Default::default() })]

    #[test]
    fn a_round_trip_loses_nothing_or_says_what(document in document()) {
        for format in [Format::Jsonl, Format::Doccano, Format::LabelStudio, Format::Cluener] {
            let mut written = Vec::new();
            let losses = format.write(&mut written, std::slice::from_ref(&document)).unwrap().0;
            let back = read(written).remove(0);
            prop_assert_eq!((&back.id, back.text(), parts(&back)), (&document.id, document.text(), parts(&document)));
            prop_assert_eq!(back.relations().len() + losses.get("relations").unwrap_or(&0), document.relations().len());
            prop_assert_eq!(back.annotations().len() == document.annotations().len(), !losses.contains_key("ties between an entity's fragments"));
            if format != Format::Cluener && losses.is_empty() {
                prop_assert_eq!((back.annotations(), back.relations()), (document.annotations(), document.relations()));
            }
        }
    }

    #[test]
    fn brat_loses_nothing(document in document()) {
        let folder = tempfile::tempdir().unwrap();
        prop_assert_eq!(write_brat(folder.path(), std::slice::from_ref(&document)).unwrap(), Losses::default());
        let back = &geo_corpus::read(folder.path()).unwrap()[0];
        prop_assert_eq!((&back.id, back.text(), back.relations()), (&document.id, document.text(), document.relations()));
        prop_assert_eq!(back.annotations(), document.annotations());
    }
}
