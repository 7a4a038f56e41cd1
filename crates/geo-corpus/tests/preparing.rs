//! Text for word vectors.

#![cfg(feature = "prepare")]

use std::path::Path;

use geo_core::Term;
use geo_corpus::{Chinese, Preparation, Preparer, Prose, Reader, parse_terms};

fn settings() -> Preparation {
    let terms = [
        "Iron ore",
        "banded iron formation",
        "Bay of Isles",
        "komatiite",
        "Wells",
        "金",
        "山东",
        "条带状铁建造",
    ];
    Preparation { terms: terms.map(|text| Term::new(text, "X")).into(), ..Default::default() }
}

fn tokens(settings: &Preparation, text: &str) -> String {
    Preparer::new(settings).unwrap().tokens(text).join(" ")
}

#[test]
fn english_is_cleaned_and_its_terms_joined() {
    let text = "The Banded Iron-Formations (2.5 m, 10km) host IRON\nores; komatiites of the Bay of Isles lie near Wells.";
    assert_eq!(
        tokens(&settings(), text),
        "banded_iron_formation host iron_ore komatiite bay_of_isles lie wells"
    );
    let filtered = Preparation { only_terms: true, ..settings() };
    assert_eq!(tokens(&filtered, "Iron. Ore in a well, and iron ore."), "iron_ore");
    assert_eq!(tokens(&settings(), "Drillholes cut palaeochannels."), "drillhole cut palaeochannel");
    let plain = Preparation { lemmas: false, stop_words: Vec::new(), ..Default::default() };
    assert_eq!(tokens(&plain, "The Ce\u{301}vennes rocks"), "the cévennes rocks");
}

#[test]
fn chinese_is_words_or_characters() {
    assert_eq!(tokens(&settings(), "条带状 铁建造的资金，和Cu矿床。"), "条带状铁建造 资金 cu 矿床");
    assert_eq!(
        tokens(&Preparation { only_terms: true, ..settings() }, "资金，金；山东大学在山东"),
        "金 山东"
    );
    assert_eq!(
        tokens(&Preparation { chinese: Chinese::Characters, ..Default::default() }, "和田的矿。"),
        "和 田 的 矿"
    );
}

#[test]
fn a_plain_list_takes_its_type_from_its_name() {
    let read = |name, text| parse_terms(Path::new(name), text);
    assert_eq!(
        read("lists/commodities.txt", "gold\nlead, white\niron ore\n").unwrap()[1],
        Term::new("lead, white", "COMMODITY")
    );
    assert_eq!(read("geological-time.txt", "Archaean").unwrap()[0].label, "GEOLOGICAL_TIME");
    assert!(read("terms.txt", "iron ore ORE\nbasalt ROCK").is_err());
}

#[test]
fn one_huge_gzipped_line_streams_in_pieces() {
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut zipped, "granite 花岗岩 ".repeat(200_000).as_bytes()).unwrap();
    let (zipped, reader) = (zipped.finish().unwrap(), Reader { prose: Prose::Piece, ..Default::default() });
    let pieces: Vec<_> = reader.stream(Path::new("a.gz"), &zipped[..]).map(Result::unwrap).collect();
    assert_eq!(pieces.len(), 4);
    assert_eq!(pieces.iter().map(|piece| piece.text().split(' ').count()).sum::<usize>(), 400_000);
    assert!(reader.stream(Path::new("a.gz"), &zipped[..zipped.len() - 99]).any(|piece| piece.is_err()));
}
