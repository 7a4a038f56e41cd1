//! The readers of `geo-corpus`.

use std::io::{Cursor, Write, sink};
use std::path::Path;

use geo_core::{Case, Dictionary, Document, Scheme, Tagger};
use geo_corpus::{Format, Grammar, Patterns, Reader};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{in_folder, parts};

pub(crate) fn read(name: &str, bytes: &[u8]) -> Vec<Document> {
    let reader = Reader { whole_tables: true, ..Reader::default() };
    let documents: Vec<_> = reader.stream(Path::new(name), bytes).map_while(Result::ok).collect();
    write_back(&documents);
    documents
}

/// Whatever was read can be written in every format, and JSON Lines keeps all of it.
fn write_back(documents: &[Document]) {
    for format in [Format::Conll(Scheme::Bioes), Format::Doccano, Format::LabelStudio, Format::Cluener] {
        format.write(sink(), documents).expect("writing to nowhere");
    }
    let mut lines = Vec::new();
    Format::Jsonl.write(&mut lines, documents).expect("writing to memory");
    let again = Reader::default().stream(Path::new("again.jsonl"), &*lines);
    for (document, copy) in documents.iter().zip(again) {
        let copy = copy.expect("our own JSON Lines");
        assert_eq!((document.text(), document.annotations()), (copy.text(), copy.annotations()));
    }
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut zip, options) = (ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
    for (name, bytes) in files {
        zip.start_file(name, options.compression_method(zip::CompressionMethod::Stored)).expect("a new part");
        zip.write_all(bytes).expect("writing to memory");
    }
    zip.finish().expect("writing to memory").into_inner()
}

/// JSON Lines and arrays, with doccano's, Label Studio's and CLUENER's records.
pub fn json(bytes: &[u8]) {
    read("a.jsonl", bytes);
}

/// CoNLL, in every scheme.
pub fn conll(bytes: &[u8]) {
    read("a.conll", bytes);
}

/// RIS and the other tagged exports, and the merging of their papers.
pub fn exports(bytes: &[u8]) {
    read("a.ris", bytes);
}

/// BibTeX and its LaTeX.
pub fn bibtex(bytes: &[u8]) {
    read("a.bib", bytes);
}

/// CSV and its relatives.
pub fn tables(bytes: &[u8]) {
    read("a.csv", bytes);
}

/// HTML, as a page and as CNKI's spreadsheet, and Markdown.
pub fn html(bytes: &[u8]) {
    for name in ["a.html", "a.xls", "a.md"] {
        read(name, bytes);
    }
}

/// A brat text, then its annotations.
pub fn brat(bytes: &[u8]) {
    let [text, annotations] = parts(bytes);
    in_folder(&[("a.txt", text), ("a.ann", annotations)], |folder| {
        write_back(&geo_corpus::read(folder).unwrap_or_default());
    });
}

/// A Word file's body, then its styles.
pub fn docx(bytes: &[u8]) {
    let [body, styles] = parts(bytes);
    read("a.docx", &zipped(&[("word/document.xml", body), ("word/styles.xml", styles)]));
}

/// A workbook's sheet, then its shared strings.
pub fn workbook(bytes: &[u8]) {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind, target| {
        format!(
            r#"<Relationships><Relationship Id="r" Type="{KINDS}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let [sheet, strings] = parts(bytes);
    read(
        "a.xlsx",
        &zipped(&[
            ("_rels/.rels", link("officeDocument", "xl/workbook.xml").as_bytes()),
            ("xl/workbook.xml", br#"<workbook><sheets><sheet name="a" r:id="r"/></sheets></workbook>"#),
            ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/a.xml").as_bytes()),
            ("xl/worksheets/a.xml", sheet),
            ("xl/sharedStrings.xml", strings),
        ]),
    );
}

/// What two pages of a PDF draw. Our part starts at their glyphs.
pub fn pdf(bytes: &[u8]) {
    let mut file = b"%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n\
        2 0 obj <</Type/Pages/Kids[3 0 R 5 0 R]/Count 2/MediaBox[0 0 600 800]\
        /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n"
        .to_vec();
    for (page, drawing) in [3, 5].into_iter().zip(parts::<2>(bytes)) {
        let (content, length) = (page + 1, drawing.len());
        file.extend(format!("{page} 0 obj <</Type/Page/Parent 2 0 R/Contents {content} 0 R>> endobj\n{content} 0 obj <</Length {length}>> stream\n").bytes());
        file.extend([drawing, b"\nendstream endobj\n"].concat());
    }
    file.extend(b"trailer <</Root 1 0 R>>\n%%EOF");
    read("a.pdf", &file);
}

/// A table of terms or a word list, then a text to find them in.
pub fn terms(bytes: &[u8]) {
    let [table, text] = parts(bytes);
    let text = String::from_utf8_lossy(text);
    in_folder(&[("rocks.txt", table)], |folder| {
        let _ = geo_corpus::read_words(&folder.join("rocks.txt"));
        let terms = geo_corpus::read_terms(folder).unwrap_or_default();
        for (case, priority) in [(Case::Ignore, None), (Case::Smart, Some(&[][..]))] {
            if let Ok(dictionary) = Dictionary::with_rules(&terms, case, priority) {
                dictionary.tag(&text).expect("spans that fit");
            }
        }
    });
}

/// A file of patterns, then a text to run them on.
pub fn patterns(bytes: &[u8]) {
    let [grammar, text] = parts(bytes).map(String::from_utf8_lossy);
    let compiled = Grammar::parse("a.toml", &grammar)
        .and_then(|grammar| Patterns::new(&[grammar], &["METHOD".to_owned()], &[]));
    if let Ok(patterns) = compiled {
        patterns.tag(&text).expect("spans that fit");
    }
}
