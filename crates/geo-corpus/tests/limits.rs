//! Files past a limit, most of them small ones that would take great memory.

mod common;

use std::io::{Cursor, Read, Write};
use std::path::Path;

use common::{error, read_as};
use geo_corpus::Reader;

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A sheet of one heading over `rows`.
fn ods(rows: &str) -> Vec<u8> {
    let heading = ods_row(1, 1, "text");
    let content = format!(
        r#"<office:spreadsheet><table:table table:name="a">{heading}{rows}</table:table></office:spreadsheet>"#
    );
    zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<a/>"),
        ("content.xml", &content),
    ])
}

fn ods_row(rows: usize, columns: usize, text: &str) -> String {
    let cell = if text.is_empty() {
        "/>".to_owned()
    } else {
        format!(r#" office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#)
    };
    format!(
        r#"<table:table-row table:number-rows-repeated="{rows}"><table:table-cell table:number-columns-repeated="{columns}"{cell}</table:table-row>"#
    )
}

#[test]
fn an_endless_document_is_refused() {
    for (name, start) in [("a.txt", ""), ("a.jsonl", r#"{"text":""#), ("a.csv", "title,abstract\n\"")] {
        let endless = start.as_bytes().chain(std::io::repeat(b'a'));
        let error = Reader::default().stream(Path::new(name), endless).next().unwrap().unwrap_err();
        assert!(error.to_string().contains("over 128 MB, which is the limit"), "{name}: {error}");
    }
}

#[test]
fn a_small_file_cannot_stand_for_a_huge_one() {
    let (long, spans) = ("a".repeat(50_000), vec![r#"[0,50000,"A"]"#; 200].join(","));
    let entities = vec![r#"{"start":0,"end":50000,"label":"A"}"#; 200].join(",");
    let cases = [
        ("a.jsonl", format!(r#"{{"text":"a","x":[{}0]}}"#, "0,".repeat(10_000_000)), "10 million values"),
        ("a.csv", format!("title,abstract\na{}", ",".repeat(20_000)), "16,384 cells"),
        (
            "a.html",
            format!("<table><tr><td colspan=999 rowspan=99999>a{}", "<tr>".repeat(11_000)),
            "10 million cells",
        ),
        ("a.html", format!("<table><tr><td colspan=64 rowspan=999>{long}{}", "<tr>".repeat(500)), "512 MB"),
        (
            "a.md",
            format!("{}|\n{}|\n{}", "|a".repeat(999), "|-".repeat(999), "|a\n".repeat(11_000)),
            "10 million cells",
        ),
        (
            "a.bib",
            format!("@string{{m={{{}}}}}\n@article{{a,title={}m}}", &long[..999], "m#".repeat(99)),
            "10,000 bytes",
        ),
        ("a.jsonl", format!(r#"{{"text":"{long}","entities":[{entities}]}}"#), "100 times"),
        ("a.jsonl", format!(r#"{{"text":"{long}","label":[{spans}]}}"#), "100 times"),
    ];
    for (name, text, finding) in cases {
        let message = error(name, text);
        assert!(message.contains(finding) && message.contains("the limit"), "{name}: {message}");
    }
}

#[test]
fn repeated_cells_count_unless_they_are_the_blank_rest_of_a_sheet() {
    assert!(error("a.ods", ods(&ods_row(90_000, 1000, "a"))).contains("10 million cells"));
    assert!(
        error("a.ods", ods(&(ods_row(90_000, 1, "") + &ods_row(1, 1000, "a")))).contains("10 million cells")
    );
    assert_eq!(read_as("a.ods", ods(&(ods_row(1, 1, "a") + &ods_row(1_000_000, 1024, "")))).len(), 1);
}

#[cfg(feature = "pdf")]
#[test]
fn a_pdf_whose_figures_draw_each_other_is_refused() {
    let stream = |number, kind, content: String| {
        format!("{number} 0 obj <<{kind}/Length {}>> stream\n{content}\nendstream endobj\n", content.len())
    };
    let forms = (10..20).map(|number| {
        stream(
            number,
            "/Subtype/Form/BBox[0 0 99 99]",
            if number < 19 {
                format!("/X{} Do ", number + 1).repeat(10)
            } else {
                format!("BT /F 9 Tf ({}) Tj ET", "a".repeat(999))
            },
        )
    });
    let names: String = (10..20).map(|number| format!("/X{number} {number} 0 R")).collect();
    let file = format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
        3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>/XObject<<{names}>>>>>> endobj\n\
        {}{}trailer <</Root 1 0 R>>\n%%EOF",
        stream(4, "", "/X10 Do".to_owned()),
        forms.collect::<String>()
    );
    assert!(error("a.pdf", file).contains("a million characters and figures"));
}

#[test]
fn an_array_is_read_a_record_at_a_time_and_must_end() {
    let records = "[\n".to_owned() + &"{\r\n\"text\": \"砂岩\"\r\n},\r\n".repeat(5000);
    assert_eq!(read_as("a.json", records.clone() + r#"{"text":"a"}]"#).len(), 5001);
    assert!(error("a.json", &records).starts_with("a.json:15002: the array is cut short"));
    assert!(error("a.json", records + "{\n\"text\": a}]").starts_with("a.json:15003: "));
}

#[test]
fn a_block_may_end_anywhere_in_a_number() {
    let numbers = "-1.5e+3,".repeat(5000);
    for shift in 0..8 {
        let array = format!("[\n{{\"text\":\"a{}\",\"x\":[{numbers}0]}}]", "a".repeat(shift));
        assert_eq!(read_as("a.json", array).len(), 1);
    }
}
