//! Faults in a corpus, and lists of words.

use geo_core::Corpus;
use geo_corpus::{Reader, check, read_words, shared_sentences};

fn read(reader: &Reader, text: &str) -> Corpus {
    reader.stream("a.conll".as_ref(), text.as_bytes()).collect::<Result<_, _>>().unwrap()
}

#[test]
fn each_fault_is_counted_and_shown() {
    let reader = Reader::default();
    let train = read(
        &reader,
        "见 O\n砂 I-R\n岩 I-R\n\n砂 O\n岩 O\n厚 O\n\n红 B-R\n砂 I-R\n岩 I-R\n\n砂 B-S\n岩 I-S\n",
    );
    let test = read(&reader, "砂 O\n岩 O\n厚 O\n\n煤 B-R\n");
    let findings = reader.log.orphans().into_iter().chain(check(&train).unwrap()).chain(shared_sentences(
        &train,
        &test,
        ["train", "test"],
    ));
    let findings: Vec<_> = findings.map(|finding| (finding.kind, finding.examples.join(" "))).collect();
    let expected = [
        ("orphan_tags", "a.conll:2"),
        ("unlabelled_names", "\"砂岩\" in 2 of 3 places"),
        ("mixed_types", "\"砂岩\" as R and S"),
        ("shared_sentences", "\"砂岩厚\""),
    ];
    assert_eq!(findings, expected.map(|(kind, examples)| (kind, examples.to_owned())));
}

#[test]
fn a_clean_corpus_in_iob1_has_no_fault() {
    let reader = Reader::default();
    let corpus = read(&reader, &"见 O\n砂 I-R\n岩 I-R\n\n".repeat(30));
    assert_eq!((reader.log.orphans(), check(&corpus).unwrap()), (None, vec![]));
}

#[test]
fn word_lists_of_the_usual_shapes_give_the_same_words() {
    let folder = tempfile::tempdir().unwrap();
    let words = |text: &str| {
        std::fs::write(folder.path().join("words"), text).unwrap();
        let words = read_words(folder.path()).unwrap().into_iter();
        words.map(|word| format!("{}|{}|{}", word.text, word.count, word.class)).collect::<Vec<_>>()
    };
    let shapes = [
        "滑坡 12 n\niron ore 3 nz\n",
        "滑坡\tn\t12\r\n\r\niron ore\tnz\t3",
        "Terms\nword,count,pos\n滑坡,12.0,n\n\"iron ore\",3,nz\n",
    ];
    shapes.iter().for_each(|text| assert_eq!(words(text), ["滑坡|12|n", "iron ore|3|nz"], "{text}"));
    assert_eq!(words("滑坡\n\niron ore\n"), ["滑坡|0|term", "iron ore|0|term"]);
}
