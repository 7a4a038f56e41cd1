//! Vector files: ours, other people's, and broken ones.

use geo_embed::{FileFormat, Flaws, Result, Vectors};
use ndarray::{Array2, array};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Written by fastText 0.9.2; `fixtures/README.md` says how.
const FASTTEXT: &[u8] = include_bytes!("fixtures/fasttext.bin");

fn load(bytes: impl AsRef<[u8]>) -> Result<(Vectors, Flaws)> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("v"), bytes).unwrap();
    Vectors::load(folder.path().join("v"))
}

fn binary(rows: &[(&[u8], [f32; 2])], ending: &[u8]) -> Vec<u8> {
    let row = |(word, values): &(&[u8], [f32; 2])| {
        [word, &b" "[..], values.map(f32::to_le_bytes).as_flattened(), ending].concat()
    };
    [format!("{} 2\n", rows.len()).into_bytes(), rows.iter().flat_map(row).collect()].concat()
}

#[test]
fn every_layout_gives_the_same_vectors() {
    let rows = [("金".as_bytes(), [1.0, -0.5]), (b"ore", [0.25, 2.0])];
    let forms = [
        "2 2\n金 1.0 -0.5 \nore 0.25 2.0 \n".into(),
        "\u{FEFF}2 2\r\n金\t1\t-5e-1\r\n\r\nore  0.25 2".into(),
        "金 1 -0.5\nore 0.25 2\n".into(),
        binary(&rows, b"\n"),
        binary(&rows, b""),
    ];
    for form in forms {
        let (vectors, flaws) = load(form).unwrap();
        assert_eq!((vectors.words().collect::<Vec<_>>(), flaws), (vec!["金", "ore"], Flaws::default()));
        assert_eq!(vectors.matrix(), array![[1.0, -0.5], [0.25, 2.0]]);
    }
}

#[test]
fn real_words_have_spaces_repeats_and_broken_characters() {
    let (vectors, flaws) =
        load("5 1\n. . . 0.1\nroute 66 0.2\na\u{A0}b 0.3\n\u{3000} 0.4\n. . . 0.5\n<unk> 0.6\n").unwrap();
    assert_eq!(vectors.words().collect::<Vec<_>>(), [". . .", "route 66", "a\u{A0}b", "\u{3000}", "<unk>"]);
    assert_eq!(flaws, Flaws { damaged_words: 0, repeated_words: 1 });

    assert_eq!(load("route 66 0.1\na 0.2\nb 0.3").unwrap().0.word(0), "route 66");

    let cut = &"花岗岩".as_bytes()[..8];
    for file in [
        binary(&[(cut, [1.0, 2.0]), (b"ore", [3.0, 4.0])], b"\n"),
        [b"2 2\n", cut, b" 1 2\nore 3 4\n"].concat(),
    ] {
        let (vectors, flaws) = load(file).unwrap();
        assert_eq!(
            (vectors.word(0), vectors.vector("ore").unwrap(), flaws.damaged_words),
            ("花岗\u{FFFD}", array![3.0, 4.0], 1)
        );
    }
}

#[test]
fn a_ragged_or_truncated_file_names_its_line() {
    let whole = binary(&[(b"a", [1.0, 2.0]), (b"b", [3.0, 4.0])], b"");
    let spaced = binary(&[(b"iron ore", [0.3, 0.3]), (b"tin", [0.3, 0.7])], b"");
    let cut = format!("a{0} 0.12345\nb{0} 0.1", " 0.12345".repeat(7));
    let cases: [(&[u8], &str); 13] = [
        (b"a 0.1 0.2\nb 0.2 0.4c 0.1 0.5\nd 0.3 0.1\n", "v:2: "),
        (&spaced, "v:3: vector 2 does not start with a word"),
        (b"2 2\na 0.1\nb 0.1 0.2\n", "v:2: the row of \"a\" ends in 1 numbers instead of 2"),
        (b"2 2\na 0.1 0.2\nb 0.1 0.2 0.3\n", "v:3: the row of \"b\" ends in 3 numbers"),
        (b"a 1 2\nb 1 2 3\n", "v:2: the row of \"b\" ends in 3 numbers"),
        (b"a 0.1 0.2\nb 0.1 x\n", "v:2: "),
        (b"a 0.1 0.2\nb 0.1 NaN\n", "v:2: the row of \"b\" has a value that is not finite"),
        (cut.as_bytes(), "v:2: the file ends in the middle"),
        (b"3 2\na 0.1 0.2\nb 0.1 0.2\n", "v:3: the file ends after 2 rows, but its header says 3"),
        (b"99999999999999 300\n", "v:1: the file ends after 0 rows"),
        (&whole[..whole.len() - 1], "v:3: in vector 2 of 2, the file ends"),
        (b"Some prose.\n", "v:1: \"Some prose.\" starts no file of vectors"),
        (b"", "v: is empty"),
    ];
    for (bytes, finding) in cases {
        let message = load(bytes).unwrap_err().to_string();
        assert!(message.contains(finding) && message.contains("\nhint: "), "{message}");
    }
}

#[test]
fn a_fasttext_model_gives_fasttexts_vectors_for_seen_and_unseen_words() {
    let (vectors, _) = load(FASTTEXT).unwrap();
    let (expected, _) = load(include_bytes!("fixtures/fasttext-expected.txt")).unwrap();
    assert!(vectors.row("花岗岩").is_some() && vectors.row("花岗斑岩").is_none());
    for word in expected.words() {
        let difference = vectors.vector(word).unwrap() - expected.vector(word).unwrap();
        assert!(difference.iter().all(|error| error.abs() < 1e-6), "{word}");
    }
    for length in (1..FASTTEXT.len()).step_by(7) {
        assert!(load(&FASTTEXT[..length]).is_err(), "cut at {length}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_format_round_trips_to_the_last_bit(
        words in prop::collection::btree_set("[a1岩_é#.-]{1,5}", 1..6),
        values in prop::collection::vec(prop_oneof![-1e9..1e9f32, -1e-9..1e-9f32, Just(0.0)], 30),
        dimensions in 1..6usize,
    ) {
        let (words, folder) = (Vec::from_iter(words), tempfile::tempdir().unwrap());
        let matrix = Array2::from_shape_fn((words.len(), dimensions), |(row, column)| values[row * dimensions + column]);
        let vectors = Vectors::new(&words, matrix).unwrap();
        for name in ["v.txt", "v.bin", "v.vec.gz", "v.bin.gz", "v.geokg", "glove"] {
            let path = folder.path().join(name);
            vectors.save(&path, if name == "glove" { FileFormat::Glove } else { FileFormat::of(&path) }).unwrap();
            let (loaded, _) = Vectors::load(&path).unwrap();
            prop_assert_eq!((loaded.words().collect::<Vec<_>>(), loaded.matrix()), (vectors.words().collect(), vectors.matrix()));
        }
    }

    #[test]
    fn a_changed_byte_never_causes_a_panic(at in 0..130usize, byte: u8) {
        let mut changed = FASTTEXT.to_vec();
        changed[at] = byte;
        match load(changed) {
            Ok((vectors, _)) => prop_assert!(vectors.matrix().iter().all(|value| value.is_finite())),
            Err(error) => prop_assert!(error.to_string().contains("hint: ")),
        }
    }
}
