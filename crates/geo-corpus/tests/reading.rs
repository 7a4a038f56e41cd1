//! Files as people save them, and as we write them.

mod common;

use common::{error, names, read, read_with};
use geo_core::{
    Annotation, CharOffsets, Document, Origin, Orphans, Relation, Scheme, Scores, Section, Span, Structure,
    Table,
};
use geo_corpus::{Format, Prose, Reader, write_jsonl};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PAPER: &str = r#"{"id": 7, "Title": "舟曲滑坡研究", "abstract": "采用信息量模型评价滑坡的易发性。", "keywords": "滑坡;;降雨", "year": "2019-05-01", "pages": "1-9"}"#;

#[test]
fn a_paper_is_its_title_and_abstract_with_all_its_fields() {
    let paper = read(PAPER).remove(0);
    assert_eq!((paper.id.as_str(), paper.text()), ("7", "舟曲滑坡研究\n采用信息量模型评价滑坡的易发性。"));
    assert_eq!((paper.meta.year, paper.meta.keywords.join("+")), (Some(2019), "滑坡+降雨".into()));
    assert_eq!(paper.meta.extra["pages"], "1-9");
    assert_eq!(read(r#"{"text": "a", "year": "n.d."}"#)[0].meta.extra["year_as_given"], "n.d.");
}

#[test]
fn encodings_line_ends_and_layouts_change_nothing() {
    let two = format!("{PAPER}\n{PAPER}\n");
    let utf16: Vec<u8> = format!("\u{FEFF}{two}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        format!("\u{FEFF}{PAPER}\r\n\r\n\u{FEFF}{PAPER}").into_bytes(),
        two.replace('\n', "\r").into_bytes(),
        format!("[\n{PAPER},\n{PAPER}]").into_bytes(),
        two.replace('{', "{\n").into_bytes(),
        encoding_rs::GB18030.encode(&two).0.into_owned(),
        utf16,
    ];
    for form in forms {
        assert_eq!(read(form), read(&two));
    }
}

#[test]
fn a_file_longer_than_a_block_keeps_every_character_and_line_number() {
    let text = "a".repeat(40_000) + "\r\n" + &"滑坡。\r\n".repeat(20_000);
    assert_eq!(read(&text)[0].text(), text);
    let lines = read_with(&Reader { prose: Prose::Line, ..Default::default() }, "in.txt", &text).unwrap();
    assert_eq!((lines.len(), lines[20_000].text()), (20_001, "滑坡。"));
    assert!(error("in.txt", [text.as_bytes(), b"\xFF"].concat()).starts_with("in.txt:20002: "));
}

#[test]
fn one_bad_byte_is_an_error_and_a_few_legacy_characters_are_not() {
    assert!(
        error("in.txt", ["以舟曲县为例\n".as_bytes(), b"\xFF", "采用信息量模型".as_bytes()].concat())
            .starts_with("in.txt:2: ")
    );
    for (text, encoding) in [
        ("滑坡", encoding_rs::GBK),
        ("泥石流\tH", encoding_rs::GBK),
        ("Pérez, Cévennes", encoding_rs::WINDOWS_1252),
    ] {
        assert_eq!(read(encoding.encode(text).0)[0].text(), text);
    }
}

#[test]
fn prose_that_ends_in_a_capital_is_not_conll() {
    for text in ["Landslide inventory of zone B", "Group O", "附录 B\n以舟曲县为例。\n"] {
        assert_eq!(read(text)[0].text(), text);
    }
}

#[test]
fn conll_may_change_after_its_first_block() {
    let head = "见 O\n\n".repeat(9000);
    assert_eq!(read(format!("{head}a O\nred O\nbasalt B-R\n"))[9000].text(), "a red basalt");
    assert_eq!(names(&read(format!("{head}煤 R\n"))), ["R:煤"]);
    assert!(error("a", format!("{head}煤 B-R\n层 oops\n")).starts_with("a:18002: "));
}

#[test]
fn papers_of_one_title_differ_by_their_doi() {
    let papers =
        read("{\"title\": \"前言\", \"doi\": \"10.1/A\"}\n{\"title\": \"前言\", \"doi\": \"10.1/b\"}");
    assert_eq!([&papers[0].id, &papers[1].id], ["10.1/a", "10.1/b"]);
}

#[test]
fn faults_name_the_file_the_line_and_a_remedy() {
    let long = format!("{PAPER}\n{{\"text\": \"{}", "岩".repeat(300));
    let cases = [
        ("a.jsonl", long.as_str(), "a.jsonl:2: "),
        ("a.jsonl", "\n{\"body\": \"x\"}", "a.jsonl:2: the record has no text"),
        ("a.json", "[\n{\"text\": \"x\"},\n{\"text\": []}]", "a.json:3: "),
        (
            "a.jsonl",
            r#"{"text": "砂岩", "entities": [{"start": 0, "end": 6, "label": "R"}]}"#,
            "a.jsonl:1: 0..6",
        ),
        (
            "a.jsonl",
            r#"{"text": "见砂岩", "entities": [{"start": 0, "end": 2, "label": "R", "text": "砂岩"}]}"#,
            "a.jsonl:1: the entity",
        ),
        ("a.txt", "见 O\n砂 B-ROCK\n岩\n", "a.txt:3: the token \"岩\" has no tag"),
        ("a.txt", "in O\nWestern B-LOC\nNew York\n", "a.txt:3: \"York\" is not a tag"),
        ("a.txt", " \n", "a.txt: is empty"),
        ("a.json", "[]", "a.json: is empty"),
        ("a.txt", "\u{7F}ELF\0\0", "a.txt: this is a binary file"),
        ("a.docx", "PK\u{3}\u{4}\0\0", "a.docx: it is damaged"),
        ("a.ris", "Some notes.\n", "a.ris: no record"),
        ("a.bib", "\n@book{a, title = {Slides", "a.bib:2: the entry"),
        ("a.csv", "what,why\nx,y\n", "a.csv:1: no column is headed title"),
        ("a.csv", "title,abstract\nx,y,z\n", "a.csv:2: this row has 3 cells"),
    ];
    for (name, text, start) in cases {
        let message = error(name, text);
        assert!(
            message.starts_with(start) && message.contains("\nhint: ") && message.len() < 400,
            "{message}"
        );
    }
}

#[test]
fn every_conll_scheme_gives_the_same_entities() {
    for tags in [["B-R", "I-R", "I-R"], ["B-R", "M-R", "E-R"], ["B-R", "I-R", "L-R"], ["I-R"; 3], ["R"; 3]] {
        let documents = read(format!("见 O\r\n花 {}\r\n岗\t{}\r\n岩 NN {}", tags[0], tags[1], tags[2]));
        assert_eq!((documents[0].text(), names(&documents)), ("见花岗岩", vec!["R:花岗岩".to_owned()]));
    }
}

#[test]
fn conll_may_number_its_tokens_or_space_its_types() {
    assert_eq!(read("1\tred\tO\n2\ttuff\tB-R\n")[0].text(), "red tuff");
    assert_eq!(names(&read("red -X- _ O\ntuff -X- _ B-Rock type\n")), ["Rock type:tuff"]);
}

#[test]
fn conll_keeps_its_tokens_sentences_and_documents() {
    let documents =
        read("-DOCSTART- O\n# a note\nCu-bearing O\nMt. B-L\nIsa I-L\n\n# O\n-DOCSTART- O\nEnd O\n");
    assert_eq!(documents.iter().map(Document::text).collect::<Vec<_>>(), ["Cu-bearing Mt. Isa\n#", "End"]);
    assert_eq!((documents[0].structure().tokens.len(), documents[0].sentences().len()), (4, 2));

    for space in ["  ", " \t", "\u{3000} "] {
        let documents = read(format!("5 B-AGE\n{space}I-AGE\nM I-AGE\na I-AGE\n"));
        assert_eq!((documents.len(), documents[0].structure().tokens.len()), (1, 4));
        let mut written = Vec::new();
        Format::Conll(Scheme::Bio).write(&mut written, &documents).unwrap();
        assert_eq!(read(written), documents);
    }
}

#[test]
fn orphan_tags_count_unless_reading_is_strict() {
    let strict = |text| {
        names(&read_with(&Reader { orphans: Orphans::Drop, ..Default::default() }, "a", text).unwrap())
    };
    assert_eq!(names(&read("砂 I-R\n岩 I-R\n")), ["R:砂岩"]);
    assert_eq!(strict("砂 I-R\n岩 I-R\n煤 B-R\n"), ["R:煤"]);
    assert_eq!(strict("砂 B-R\n岩 I-R\n煤 S-R\n"), ["R:煤"]);
}

#[test]
fn conll_counts_the_nested_entities_that_it_leaves_out() {
    let mut document = Document::new("胶东金矿");
    document.set_entities(vec![Annotation::new(0..6, "PLACE"), Annotation::new(0..12, "DEPOSIT")]).unwrap();
    let mut written = Vec::new();
    let losses = Format::Conll(Scheme::Bio).write(&mut written, &[document]).unwrap();
    assert!(
        losses.to_string().contains("entities that overlap a longer one or lie outside the given tokens: 1")
    );
    assert_eq!(names(&read(written)), ["DEPOSIT:胶东金矿"]);
}

#[test]
fn json_lines_round_trip_every_field() {
    let mut document = read(PAPER).remove(0);
    let broken =
        Annotation { fragments: vec![Span::new(0, 3), Span::new(9, 12)], ..Annotation::weak(0..12, "X") };
    let sure = Annotation {
        score: Some(0.98),
        origin: Some(Origin::Corrected),
        ..Annotation::new(0..6, "LOCATION")
    };
    document.set_entities(vec![broken, sure]).unwrap();
    document.set_relations(vec![Relation { from: 0, to: 1, label: "in".into() }]).unwrap();
    document.set_unknown(vec![Span::new(12, 18)]).unwrap();
    let (spans, sections) =
        (vec![Span::new(0, 18)], vec![Section { span: Span::new(0, 18), heading: "一".into(), level: 1 }]);
    document
        .set_structure(Structure {
            tokens: spans.clone(),
            sentences: spans,
            sections,
            pages: vec![Span::new(0, 3), Span::new(3, 3)],
            tables: vec![Table { rows: vec![vec![None, Some(Span::new(0, 3))]] }],
        })
        .unwrap();
    let mut written = Vec::new();
    write_jsonl(&mut written, [&document]).unwrap();
    assert!(
        String::from_utf8_lossy(&written)
            .contains(r#"{"start":0,"end":2,"label":"LOCATION","text":"舟曲","score":0.98,"#)
    );
    assert_eq!(read(written), [document]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn entities_survive_both_formats(
        pieces in prop::collection::vec(("[aO1#岩𠮷。.-]{1,4}", "[ \n]?", prop::option::of("[AB]")), 1..12),
        scheme in prop::sample::select(vec![Scheme::Bio, Scheme::Iob1, Scheme::Bioes, Scheme::Bmes, Scheme::Bilou]),
    ) {
        let text: String = pieces.iter().flat_map(|(piece, gap, _)| [piece.as_str(), gap]).collect();
        let (mut document, offsets, mut start) = (Document::new(&*text), CharOffsets::new(&text), 0);
        let entities = pieces.iter().filter_map(|(piece, gap, label)| {
            let span = offsets.span(start..start + piece.chars().count())?;
            start += piece.chars().count() + gap.len();
            Some(Annotation::new(span, label.clone()?))
        });
        document.set_entities(entities.collect()).unwrap();
        let (documents, mut json, mut conll) = ([document], Vec::new(), Vec::new());
        write_jsonl(&mut json, &documents).unwrap();
        Format::Conll(scheme).write(&mut conll, &documents).unwrap();
        prop_assert_eq!(&read(json), &documents);
        let counts = Scores::exact_spans(&documents, &read(conll)).unwrap().overall;
        prop_assert_eq!([counts.correct; 2], [counts.gold, counts.predicted]);
    }

    #[test]
    fn no_bytes_cause_a_panic(
        text in r#"([{}\[\]":, \t\r\nOB#岩\-0\\$^=;]|text|title|TY  - |TI  - |%0 |%A |RT |@a\{|<t[dr]>|<table>|</table>|<h1>|<sup>){0,40}"#,
        name in "a\\.(txt|jsonl|conll|csv|bib|html|md)",
    ) {
        if let Err(error) = read_with(&Reader::default(), &name, text) {
            prop_assert!(error.to_string().starts_with(&name));
        }
    }
}
