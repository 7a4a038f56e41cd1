//! Literature exports and tables.

mod common;

use common::{read, read_as, read_with};
use geo_core::Document;
use geo_corpus::{Field, Reader};

fn fields(paper: &Document) -> String {
    let meta = &paper.meta;
    let (authors, keywords) = (meta.authors.join("+"), meta.keywords.join("+"));
    let (year, journal) = (meta.year.unwrap_or_default(), meta.journal.as_deref().unwrap_or_default());
    format!("{}|{authors}|{keywords}|{year}|{journal}", paper.text())
}

#[test]
fn every_chinese_export_gives_the_same_paper() {
    let exports = [
        "RT Journal Article\nA1 张三;李四，王五;\nT1 舟曲滑坡\nJF 岩土\nvo 12\nYR 2019\nK1 滑坡;;降雨\n AB 采用信息\n量模型。\nDO CNKI:SUN:X.0\n",
        "RT Journal Article\nA1 张三;ZHANG San;李四;Li Si;王五;WANG Wu\nT1 舟曲滑坡\nJF 岩土\nYR 2019\nK1 滑坡 降雨\nAB <正>采用信息量模型。\n",
        "%0 Journal Article\r\n%A 张三 %A 李四\r\n%A 王五\r\n%T 舟曲滑坡\r\n%J 岩土\r\n%J Rock and Soil\r\n%D 2019\r\n%K 滑坡 降雨\r\n%X 采用信息量模型。\r\n",
        "{Reference Type}: Journal Article\n{Title}：舟曲滑坡\n{Translated Title}: Zhouqu\n{Author}: 张三;;李四\n{Author}:王五\n{Journal}: 岩土\n{Year}: 2019\n{Keywords}: 滑坡\n{Keywords}: 降雨\n{Abstract}: 采用信息量模型。\n",
        "SrcDatabase-来源库: 期刊\nTitle-题名: 舟曲滑坡\nAuthor-作者: 张三,李四,王五\nSource-文献来源: 岩土\nKeyword-关键词: 滑坡;;降雨\nSummary-摘要: 采用信息量模型。\nPubTime-发表时间: 2019-05-01\n",
        "Title-题名: 舟曲滑坡\nAuthor-作者: 张三;李四;王五;\nSource-刊名: 岩土\nYear-年: 2019\nKeyword-关键词: 滑坡,降雨\nSummary-摘要: 采用信息量模型。\n",
        "【序  号】1\n【题　名】舟曲滑坡\n【作　者】张三[1] 李四[1,2] 王五[2]\n【刊　名】岩土.2019,38(2).-1-8\n【关键词】滑坡 降雨\n【文　摘】采用信息量模型。\n",
        "<table><tr><td>Title-题名<td>Author-作者<td>Source-文献来源<td>Keyword-关键词<td>Summary-摘要<td>Year-年<tr><td>舟曲滑坡<td>张三;李四;王五<td>岩土<td>滑坡;;降雨<td>采用信息量模型。<td>2019</table>",
        "文献列表;;\n;;\n篇名;作者;刊名;关键词;摘要;发表时间\n\n舟曲滑坡;张三、李四、王五;岩土;\"滑坡;降雨\";采用信息量模型。;2019/5/1\n",
    ];
    for export in exports {
        for bytes in [export.as_bytes(), &encoding_rs::GB18030.encode(export).0] {
            let papers = read(bytes);
            assert_eq!(
                papers.iter().map(fields).collect::<Vec<_>>(),
                ["舟曲滑坡\n采用信息量模型。|张三+李四+王五|滑坡+降雨|2019|岩土"],
                "{export}"
            );
            assert_eq!(papers[0].meta.doi, None);
        }
    }
}

#[test]
fn every_english_export_gives_the_same_paper() {
    let exports = [
        "1.\nTY  - JOUR\nT1  - Slides & floods\nAU  - Doe, J.\nAU  - Röe, A.B.\nAD  - Univ Oslo\nKW  - slide\ndebris flow\nY1  - 2019/05//\nJO  - Geology\nN2  - It covers\n2 km<sup>2</sup>.\nDO  - https://doi.org/10.1000/X_1\nER  -\nLink to the text\n",
        "PMID- 1\nTI  - Slides &\n      floods\nLID - S01 [pii]\nLID - 10.1000/X_1 [doi]\nAB  - It covers 2 km².\nFAU - Doe, J.\nAU  - Doe J\nAD  - Univ Oslo\nFAU - Röe, A.B.\nDP  - 2019 May\nJT  - Geology\nOT  - slide\nOT  - debris flow\n",
        "FN Clarivate\nVR 1.0\nPT J\nAU Doe, J\n   Roe, AB\nAF Doe, J.\n   Röe, A.B.\nTI Slides &\n   floods\nSO Geology\nDE slide; debris\n   flow\nID OTHER\nAB It covers 2 km².\nC1 [Doe, J.; Röe, A.B.] Univ Oslo\nPY 2019\nDI 10.1000/X_1\nER\n\nEF\n",
        "PT\tAU\tTI\tSO\tDE\tAB\tC1\tPY\tDI\tUT\nJ\tDoe, J.; Röe, A.B.\tSlides & floods\tGeology\tslide; debris flow\tIt covers 2 km².\t[Doe, J.; Röe, A.B.] Univ Oslo\t2019\t10.1000/X_1\tWOS:1\t\n",
        "Authors,Title,Year,Source title,DOI,Affiliations,Abstract,Author Keywords,Source,EID\n\"Doe, J., Röe, A.B.\",Slides &amp; floods,2019,Geology,10.1000/X_1,Univ Oslo,\"It covers\n2 km².\",slide; debris flow,Scopus,2-s\n",
        r#"% a note
        @String{geo = "Geo"}
        @comment{nothing}
        @Article{k, Author = {Doe, J. and R{\"o}e, A.B.}, title = {{Slides \& floods}}, journal = geo # "logy", month = may,
          year = 2019, abstract = "It covers 2 km$^{2}$.", keywords = {slide, debris flow}, doi = {10.1000/X\_1},
          affiliation = {Doe, J., Univ Oslo}}"#,
    ];
    for export in exports {
        let papers = read(export);
        assert_eq!(
            papers.iter().map(fields).collect::<Vec<_>>(),
            ["Slides & floods\nIt covers 2 km².|Doe, J.+Röe, A.B.|slide+debris flow|2019|Geology"],
            "{export}"
        );
        assert_eq!(
            (papers[0].id.as_str(), papers[0].meta.affiliations.join("+"), papers[0].meta.extra.len()),
            ("10.1000/x_1", "Univ Oslo".into(), 0),
            "{export}"
        );
    }
}

#[test]
fn a_tag_starts_a_record_and_a_blank_line_does_not() {
    let record = |title| {
        format!(
            "{{Reference Type}}: Thesis\n{{Title}}: {title}\n{{Author Address}}: 兰州\n\n\n大学\n{{Abstract}}: 摘\n"
        )
    };
    let papers = read(record("甲") + &record("乙"));
    assert_eq!(papers.iter().map(Document::text).collect::<Vec<_>>(), ["甲\n摘", "乙\n摘"]);
    assert_eq!(papers[0].meta.affiliations, ["兰州大学"]);
    assert_eq!(
        read("Title-题名: 甲\nSummary-摘要: 采用\nU-Pb定年: 好\nTitle-题名: 乙\n")[0].text(),
        "甲\n采用U-Pb定年: 好"
    );
    assert_eq!(read_as("refs.ris", "\u{FEFF}%0 Journal Article\n%T One\n\n%0 Book\n%T Two\n").len(), 2);
}

#[test]
fn scopus_authors_are_two_in_each_style() {
    for authors in
        ["Doe J., Roe A.B.", "Doe, J., Roe, A.B.", "Doe J.; Roe A.B.", "Doe, John (571); Roe, Ann (572)"]
    {
        let paper =
            read(format!("Authors,Title,Abstract\n\"{authors}\",T,[No abstract available]\n")).remove(0);
        assert_eq!((paper.meta.authors.len(), paper.text()), (2, "T"), "{authors}");
    }
}

#[test]
fn latex_keeps_its_symbols() {
    let title = r"$\varepsilon$Hf of SiO$_2$, 10{\textasciicircum}4 \emph{in situ} at 5% for $5 or <$10 in C\'evennes";
    assert_eq!(
        read(format!("@a{{k, title={{{title}}}}}"))[0].text(),
        "εHf of SiO₂, 10^4 in situ at 5% for $5 or <$10 in Cévennes"
    );
}

#[test]
fn prose_that_names_fields_is_prose() {
    for text in [
        "We searched title, abstract, keywords, and year.\nIt gave 412 papers.",
        "检索字段包括，篇名，摘要，作者\n甲，乙，丙，丁",
        "【标题】滑坡\n【内容摘要】一\n正文",
    ] {
        assert_eq!(read(text)[0].text(), text);
    }
}

#[test]
fn a_table_may_have_stray_quotes_new_headers_and_columns_of_its_own() {
    let papers = read_as(
        "a.tsv",
        "title\tabstract\ttopic\n\"Big\" slides\t5\" wide\tx\n\"Open\tone\t\nabstract\ttitle\nlast\tSwapped\n",
    );
    assert_eq!(
        papers.iter().map(Document::text).collect::<Vec<_>>(),
        ["\"Big\" slides\n5\" wide", "\"Open\none", "Swapped\nlast"]
    );
    assert_eq!(papers[0].meta.extra["topic"], "x");

    let reader = Reader { columns: vec![(Field::Text, "灾情".into())], ..Reader::default() };
    let rows = read_with(&reader, "a.csv", "编号,灾情\n7,滑坡\n8,\n").unwrap();
    assert_eq!((rows.len(), rows[0].id.as_str(), rows[0].text()), (1, "7", "滑坡"));
    assert!(reader.log.summary().to_string().starts_with("Read 2 records from 1 file: 0 merged as duplicates, 1 skipped\n  records with no title, abstract or text: 1 (a.csv:3)"));
}

#[test]
fn a_workbook_keeps_its_dates_and_superscripts() {
    assert_eq!(fields(&read(include_bytes!("fixtures/papers.xlsx"))[0]), "舟曲滑坡\n体积约10⁴ m³。|||2019|");
}

#[test]
fn a_paper_in_two_exports_is_one_in_either_order() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        "TY  - JOUR\nTI  - SLIDES\nDO  - 10.1/ABC\nPY  - 2019\nER  -\nTY  - JOUR\nTI  - 前言\nDO  - 10.1/a\nER  -\nTY  - JOUR\nTI  - Rain\nAB  - It rained on the hills for a week.\nER  -\n",
        "title,abstract,doi\nSlides,They slid.,10.1/abc\n前言,,10.1/b\nRain.,It rained on the hills for a week. (c) Elsevier,\nRain,It snowed all through that winter.,\n",
    ];
    let paths: Vec<_> = (0..2).map(|index| folder.path().join(index.to_string())).collect();
    paths.iter().zip(files).for_each(|(path, text)| std::fs::write(path, text).unwrap());
    let both = [[0, 1], [1, 0]].map(|order| {
        let (reader, files) = (Reader::default(), order.map(|index| paths[index].clone()));
        let mut papers: Vec<_> = reader.open(&files).map(Result::unwrap).collect();
        papers
            .sort_by(|a, b| b.id.starts_with("10.1/").cmp(&a.id.starts_with("10.1/")).then(a.id.cmp(&b.id)));
        assert_eq!((reader.log.summary().read, reader.log.summary().merged, papers.len()), (7, 2, 5));
        papers
    });
    assert_eq!(both[0], both[1]);
    assert_eq!(fields(&both[0][1]), "Slides\nThey slid.|||2019|");
}

#[test]
fn many_records_outgrow_the_spools_memory() {
    let record = |index: usize| {
        format!("TY  - JOUR\nTI  - {}\nAB  - {}\nDO  - 10.1/{0}\nER  -\n", index % 5000, "word ".repeat(400))
    };
    let papers = read((0..6000).map(record).collect::<String>());
    assert!(papers.iter().map(|paper| paper.id.clone()).eq((0..5000).map(|index| format!("10.1/{index}"))));
}
