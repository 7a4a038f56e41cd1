//! Word, PDF, HTML and Markdown.

mod common;

use common::{error, read, read_as};
use geo_core::Document;
use geo_corpus::Reader;

const SLIDE: &str = "石梁子滑坡位于河谷左岸的黄土梁峁区，前缘受河水长期冲刷，后缘发育多条弧形拉张裂缝，体积约12×10⁴ m³，滑体为Q₃黄土。";
const MAPPED: &str =
    "The slide was mapped from aerial photographs and checked in the field during two wet seasons & one dry.";

/// Each section's level, heading and last character.
fn outline(report: &Document) -> Vec<String> {
    let last = |span: std::ops::Range<usize>| report.text()[span].chars().next_back().unwrap();
    let sections = report.structure().sections.iter();
    sections
        .map(|section| format!("{} {} {}", section.level, section.heading, last(section.span.byte_range())))
        .collect()
}

fn cells(report: &Document) -> Vec<Vec<&str>> {
    let rows = report.structure().tables[0].rows.iter();
    rows.map(|row| row.iter().map(|cell| cell.map_or("", |span| &report.text()[span])).collect()).collect()
}

fn check(report: &Document) {
    assert!(
        report
            .text()
            .starts_with(&format!("典型灾害点\n\n石梁子滑坡\n\n{SLIDE}\n\n{MAPPED}\n\n柳沟崩塌\n\n")),
        "{}",
        report.text()
    );
    assert!(report.text().ends_with("300 m³\n\n（1）危岩体\n\n未见地下水出露。"), "{}", report.text());
    assert_eq!(outline(report), ["1 典型灾害点 。", "2 石梁子滑坡 .", "2 柳沟崩塌 。", "3 （1）危岩体 。"]);
    let pages: Vec<_> = report.structure().pages.iter().map(|&page| &report.text()[page]).collect();
    assert!(pages.len() == 2 && pages[0].ends_with("dry.") && pages[1].starts_with("柳沟崩塌"), "{pages:?}");
}

#[test]
fn word_keeps_headings_pages_tables_and_superscripts() {
    let report = read(include_bytes!("fixtures/report.docx")).remove(0);
    check(&report);
    assert_eq!(cells(&report), [["柳沟", "规模", "规模"], ["柳沟", "", "300 m³"]]);
    assert!(report.sentences().iter().any(|&sentence| &report.text()[sentence] == "规模"));
}

#[cfg(feature = "pdf")]
#[test]
fn a_pdf_has_its_lines_rejoined_and_its_running_heads_dropped() {
    check(&read(include_bytes!("fixtures/report.pdf"))[0]);
    assert!(error("a.pdf", include_bytes!("fixtures/scanned.pdf")).contains("ocrmypdf"));
    let whole = include_bytes!("fixtures/report.pdf");
    assert!(error("a.pdf", &whole[..200]).starts_with("a.pdf: "));
}

#[test]
fn html_and_markdown_give_the_same_report() {
    let html = "<html><style>p {}</style><nav>首页</nav><h1>滑坡</h1><p>体积\n10<sup>4</sup> m<sup>3</sup>，3*4*5 m，10<sup>1.5</sup>\n<table><tr><th>长<th>宽<tr><td><td>a &lt; 5</table><h2>Cause</h2>heavy\nrain";
    let markdown = "# 滑坡\n\n体积\n**10**<sup>4</sup> m³，3*4*5 m，10^1.5\n\n|长|宽|\n|-|-|\n||a < 5|\n\n## Cause\n\nheavy\nrain";
    for report in [read(html).remove(0), read_as("a.md", markdown).remove(0)] {
        assert_eq!(
            report.text(),
            "滑坡\n\n体积10⁴ m³，3*4*5 m，10^1.5\n\n长\t宽\na < 5\n\nCause\n\nheavy rain"
        );
        assert_eq!(
            (outline(&report).join(","), cells(&report)),
            ("1 滑坡 n,2 Cause n".into(), vec![vec!["长", "宽"], vec!["", "a < 5"]])
        );
    }
    let merged =
        read("<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td><table><tr><td>d<td>e</table></table>")
            .remove(0);
    assert_eq!(cells(&merged), [["a", "b", "b"], ["a", "c", "d\te"]]);
}

#[test]
fn older_formats_say_how_to_convert_them() {
    for name in ["a.doc", "a.wps"] {
        assert!(error(name, b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1").contains("--convert-to docx"));
    }
}

#[test]
fn a_folder_goes_on_past_a_bad_file_if_told_to() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [("a.doc", &b"\xD0\xCF\x11\xE0"[..]), ("b.md", b"Slides."), ("c.png", b"\x89PNG\0")]
    {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    assert!(Reader::default().read(folder.path()).is_err());
    let reader = Reader { keeps_going: true, ..Reader::default() };
    assert_eq!(reader.read(folder.path()).unwrap()[0].text(), "Slides.");
    let summary = reader.log.summary();
    assert_eq!((summary.failures.len(), summary.notes.len(), summary.read), (1, 1, 1));
}
