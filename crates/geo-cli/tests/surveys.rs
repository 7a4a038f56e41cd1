//! Whole survey reports, through `facts`, `build` and `graph`.

mod scratch;

use std::io::Write;

use scratch::Scratch;
use serde_json::Value;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/survey.md");
const STEMS: [&str; 5] = ["柳树", "石板", "红崖", "马莲", "杏花"];
const SITES: [(&str, &str); 4] = [("湾", "滑坡"), ("嘴", "崩塌"), ("沟", "泥石流"), ("台", "不稳定斜坡")];

fn paragraph(text: &str) -> String {
    format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>")
}

fn heading(level: u8, text: &str) -> String {
    format!(r#"<w:p><w:pPr><w:outlineLvl w:val="{level}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"#)
}

/// Rows are parted by `;` and cells by `|`.
fn table(rows: &str) -> String {
    let row = |row: &str| {
        row.split('|').map(|cell| format!("<w:tc>{}</w:tc>", paragraph(cell))).collect::<String>()
    };
    format!(
        "<w:tbl>{}</w:tbl>",
        rows.split(';').map(|cells| format!("<w:tr>{}</w:tr>", row(cells))).collect::<String>()
    )
}

fn word_file(body: &str) -> Vec<u8> {
    let mut file = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    file.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    write!(file, r#"<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>"#).unwrap();
    file.finish().unwrap().into_inner()
}

fn name(site: usize) -> String {
    format!("{}{}{}", STEMS[site / 4], SITES[site % 4].0, SITES[site % 4].1)
}

/// Each site's length, width and volume end in its number. It is told in one of five ways.
fn twenty_sites() -> String {
    let mut body = paragraph("洛川县地质灾害调查报告")
        + &heading(0, "1 概况")
        + &paragraph("县境南北长60km，面积1804km²。");
    let (mut list, mut columns) = (
        "编号|名称|长×宽(m)|体积(m³)".to_owned(),
        ["名称", "编号", "长度/m", "宽度/m", "体积/m³"].map(String::from),
    );
    body += &heading(0, "2 灾害点");
    for site in 0..20 {
        let (name, code, [long, wide, volume]) =
            (name(site), format!("LC{site:02}"), [100, 300, 5000].map(|base| base + site));
        body += &match site % 5 {
            0 => {
                heading(1, &format!("2.{site} {name}（{code}）"))
                    + &paragraph(&format!("长{long}m，宽{wide}m，规模小于{}。", self::name(19 - site)))
                    + &heading(2, "规模特征")
                    + &paragraph(&format!("经估算，体积约{volume}m³。"))
            }
            1 => paragraph(&format!("（{site}）{name}：编号{code}，长{long}m，宽{wide}m，体积{volume}m³。")),
            2 => table(&format!(
                "名称|{name}|野外编号|{code};长度(m)|{long}|宽度(m)|{wide};体积(m³)|{volume}|稳定性|□稳定 ☑不稳定"
            )),
            3 => {
                list += &format!(";{code}|{name}|{long}×{wide}|{volume}");
                String::new()
            }
            _ => {
                let cells = [name, code, long.to_string(), wide.to_string(), volume.to_string()];
                columns.iter_mut().zip(cells).for_each(|(row, cell)| *row += &format!("|{cell}"));
                String::new()
            }
        };
    }
    body + &heading(0, "3 一览")
        + &table(&(list + ";合计|||20042"))
        + &paragraph("续表")
        + &table(&columns.join(";"))
        + &heading(0, "4 建议")
        + &paragraph("排水沟宽0.5m，深0.6m，总长900m。")
}

#[test]
fn a_word_report_of_twenty_sites_gives_twenty_rows_with_their_own_values() {
    let scratch = Scratch::new();
    scratch.write("报告.docx", word_file(&twenty_sites()));
    let collection = scratch.json(&["facts", "报告.docx", "--to", "geojson"]);
    let rows: Vec<_> =
        collection["features"].as_array().unwrap().iter().map(|feature| &feature["properties"]).collect();
    assert_eq!(rows.len(), 20);
    for site in 0..20 {
        let row = rows.iter().find(|row| row["name"] == name(site)).unwrap();
        let found =
            ["class", "county", "code", "length_m", "width_m", "volume_m3"].map(|column| row[column].clone());
        let [long, wide, volume] = [100, 300, 5000].map(|base| Value::from((base + site) as f64));
        assert_eq!(
            found,
            [SITES[site % 4].1.into(), "洛川县".into(), format!("LC{site:02}").into(), long, wide, volume],
            "{row}"
        );
    }
    let record = scratch.json(&["facts", "报告.docx"]);
    let quantities = record["quantities"].as_array().unwrap();
    assert_eq!(quantities.len(), 60);
    assert!(quantities.iter().all(|fact| fact["of"] == name(fact["min"].as_u64().unwrap() as usize % 100)));
    let evidence = &quantities[2]["evidence"];
    assert_eq!(
        ["file", "section", "sentence"].map(|field| &evidence[field]),
        ["报告.docx", "规模特征", "经估算，体积约5000m³。"]
    );
}

#[test]
fn tables_are_read_in_the_layouts_that_offices_make() {
    let scratch = Scratch::new();
    let sites = |file: &str| {
        let collection = scratch.json(&["facts", file, "--to", "geojson"]);
        let row = |feature: &Value| {
            ["name", "county", "volume_m3"]
                .map(|column| feature["properties"][column].to_string().replace('"', ""))
                .join(" ")
        };
        collection["features"].as_array().unwrap().iter().map(row).collect::<Vec<_>>().join("; ")
    };
    let two = "甲沟滑坡 null 160000.0; 乙沟崩塌 null 500.0";
    let layouts = [
        ("名称|体积(万m³);甲沟滑坡|16;名称|体积(m³);乙沟崩塌|500", two),
        ("名称|体积(万m³)|名称|体积(m³);甲沟滑坡|16|乙沟崩塌|500", two),
        ("名称|甲沟滑坡;体积(m³)|160000;名称|乙沟崩塌;体积(m³)|500", two),
        ("名称|体积;|m³;甲沟滑坡|160000;乙沟崩塌|500", two),
        ("名称|甲沟滑坡|编号|A1;长度(m)|宽度(m)|厚度(m)|体积(m³);200|100|8|160000", "甲沟滑坡 null 160000.0"),
        (
            "名称|体积(m³);宝塔区|;甲沟滑坡|16;甘泉县|;甲沟滑坡|25",
            "甲沟滑坡 宝塔区 16.0; 甲沟滑坡 甘泉县 25.0",
        ),
        ("位置|类型|体积(m³);甘泉县道镇|滑坡|90;同上|崩塌|7", "滑坡 甘泉县 90.0; 崩塌 甘泉县 7.0"),
        ("乡镇|类型|数量(处)|体积(m³);道镇|滑坡|9|800", ""),
    ];
    for (rows, wanted) in layouts {
        scratch.write("a.docx", word_file(&table(rows)));
        scratch.write("a.csv", rows.replace('|', ",").replace(';', "\r\n"));
        assert_eq!([sites("a.docx"), sites("a.csv")], [wanted; 2], "{rows}");
    }
    scratch.write("a.txt", "灾害点如下。\n名称\t长(m)\t体积(m³)\n甲沟滑坡\t9\t160000\n乙沟崩塌\t8\t500\n");
    assert_eq!(sites("a.txt"), two);
    scratch.write(
        "a.txt",
        "全县共发育滑坡126处，总体积850万m³，其中甲沟滑坡长约200m，体积1\n6万m³；崩塌45处，总体积12万m³。",
    );
    assert_eq!(sites("a.txt"), "甲沟滑坡 null 160000.0");
}

#[test]
fn spreadsheets_and_maps_have_a_row_for_each_hazard_and_text_stays_text() {
    let scratch = Scratch::new();
    let feature = &scratch.json(&["facts", SAMPLE, "--to", "geojson"])["features"][0];
    assert_eq!(feature["geometry"]["coordinates"], serde_json::json!([109.27, 35.58]));
    assert_eq!(
        ["volume_m3", "people_at_risk"].map(|column| &feature["properties"][column]),
        [750_000.0, 86.0]
    );
    assert_eq!(feature["properties"]["thickness_m"], "12~18");
    scratch.run(&["facts", SAMPLE, "-o", "sites.xlsx"]);
    let mut workbook =
        zip::ZipArchive::new(std::fs::File::open(scratch.path("sites.xlsx")).unwrap()).unwrap();
    let sheet = std::io::read_to_string(workbook.by_name("xl/worksheets/sheet1.xml").unwrap()).unwrap();
    assert_eq!(sheet.matches("<row ").count(), 5);
    assert!(workbook.by_name("xl/worksheets/sheet2.xml").is_ok());

    scratch.write("a.docx", word_file(&table("名称|编号|长(m);东沟滑坡|=1+1|80;西沟滑坡|B2|90")));
    assert!(scratch.run(&["facts", "a.docx", "--to", "csv"]).contains(",'=1+1,"));
    assert!(scratch.fail(&["facts", "a.docx", "-o", "a.xls"]).contains(".xlsx"));
    assert!(scratch.fail(&["facts", "a.docx", "--domain", "minerals"]).contains("landslide-survey"));
}

#[test]
fn a_graph_of_surveys_answers_across_units() {
    let scratch = Scratch::new();
    let others = "甲沟滑坡位于洛川县，体积9万方，滑床为泥岩。\n乙沟滑坡位于秦安县，体积30万方，滑床为泥岩。\n\
        丙沟滑坡位于延安市宝塔区，体积0.2×10⁶m³，滑床为新近系砂质泥岩。\n丁沟滑坡位于富县，体积40万方，滑床为砂岩，未见地下水出露。\n";
    scratch.write("others.txt", others);
    scratch.run(&["build", SAMPLE, "-o", "out", "--domain", "landslide-survey"]);
    scratch.run(&["build", "others.txt", "--lines", "-o", "out"]);
    assert!(scratch.read("out/index.html").contains("丁沟滑坡"));

    let sites = |arguments: &[&str]| {
        let sites = scratch.json(&[&["graph", "sites", "out", "--json"], arguments].concat());
        let mut names: Vec<_> =
            sites.as_array().unwrap().iter().map(|site| site["name"].as_str().unwrap().to_owned()).collect();
        names.sort();
        names
    };
    let wanted = ["丙沟滑坡", "印台山滑坡"];
    assert_eq!(
        sites(&["--class", "滑坡", "--in", "延安", "--where", "体积>100000", "--where", "滑床=泥岩"]),
        wanted
    );
    assert_eq!(sites(&["--where", "坡高<=2600cm", "--where", "诱因=切坡", "--in", "店头镇"]), ["窑背崩塌"]);
    assert!(scratch.fail(&["graph", "sites", "out", "--where", "体积>3m"]).contains("unit"));

    let query = |query: &str| {
        scratch
            .run(&["graph", "query", "out", query, "--to", "csv"])
            .lines()
            .skip(1)
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let across = r#"SELECT DISTINCT ?name {
        ?site a slide:Landslide ; gk:name ?name ; slide:locatedIn/gk:name "延安市" ; rel:has_part ?bed .
        ?bed a slide:SlidingBed ; rel:made_of/a slide:Mudstone .
        { ?site rel:volume ?volume } UNION { ?site rel:has_part [ a slide:Body ; rel:volume ?volume ] }
        ?volume gk:min ?least FILTER (?least > 100000) } ORDER BY ?name"#;
    assert_eq!(query(across), wanted);
    assert_eq!(query("SELECT ?place { ?place a slide:Place, slide:SlopeFeature }"), [""; 0]);
    assert_eq!(query(r#"SELECT DISTINCT ?name { [] rel:lacks/gk:name ?name }"#), ["地下水 未见出露"]);
    assert_eq!(
        query(r#"SELECT ?side { [] rdf:predicate rel:located_in ; gk:modifiers ?side } ORDER BY ?side"#),
        ["东侧", "北侧"]
    );

    scratch.write("out/names.csv", "name,type,correction\n甲沟滑坡,HAZARD,x\n乙沟滑坡,HAZARD,戊沟滑坡\n");
    scratch.run(&["build", SAMPLE, "-o", "out"]);
    assert_eq!(sites(&["--where", "滑床=泥岩"]), ["丙沟滑坡", "印台山滑坡", "戊沟滑坡"]);
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let scratch = Scratch::new();
    let sites = |name: &str, text: &str| {
        scratch.write(name, text);
        let table = scratch.run(&["facts", name, "--to", "csv"]);
        table.lines().map(|line| line.split(',').take(24).collect::<Vec<_>>().join(",")).collect::<Vec<_>>()
    };
    let (header, rows) =
        ("名称,长(m),体积(万m³),经度,纬度\n", "东沟滑坡,200,16.5,109.5,36.6\n西沟崩塌,90,2,109.4,36.7\n");
    let clean = sites("a.csv", &[header, rows].concat());
    assert!(clean[1].contains("109.5,36.6,200") && clean[1].contains("165000"), "{clean:?}");
    for saved in [
        [header, ",m,-,-,-\n", rows].concat(),
        ["概况,特征,,,\n", header, rows].concat(),
        [header, &rows.replace("16.5", "1.65E+01")].concat(),
    ] {
        assert_eq!(sites("a.csv", &saved), clean, "{saved}");
    }
    let prose = "3.1 东沟滑坡\n\n该滑坡长200m。\n\n3.2 西沟崩塌\n\n崩塌高30m。\n";
    assert_eq!(sites("a.txt", &prose.replace('\n', "\r")), sites("a.txt", prose));
}

#[test]
fn a_cell_of_the_table_has_the_hazards_own_value() {
    const SITE: &str = "张家湾滑坡位于安化县东坪镇，";
    const WRAPPED: &str = "该滑坡前缘临河，后缘抵达山脊一带，";
    let scratch = Scratch::new();
    for (name, text, column, values) in [
        ("a.txt", format!("{SITE}滑体为黄土，滑床为泥岩。"), "material", &["黄土"][..]),
        ("a.txt", format!("{SITE}滑体为黄土，滑床为泥岩。"), "bed_material", &["泥岩"]),
        ("a.txt", format!("{SITE}地层岩性为泥岩。"), "material", &["泥岩"]),
        ("a.txt", format!("{SITE}总体积约75万m³，其中残留20万m³，其中残留体积约10万m³。"), "volume_m3", &["750000"]),
        ("a.txt", format!("{SITE}威胁居民86人，其中学生20人。"), "people_at_risk", &["86"]),
        ("a.txt", format!("{SITE}{WRAPPED}滑坡长2\n12\n50m。"), "length_m", &["250"]),
        ("a.txt", format!("{SITE}{WRAPPED}滑坡体积约\n12\n75万m³。"), "volume_m3", &["750000"]),
        ("a.txt", "张家湾滑坡位于安化县东\n坪镇，该滑坡长200m，宽\n约300m，厚12m，体积约\n75万m³。李家沟滑坡位于\n安化县，宽50m。".into(), "width_m", &["300", "50"]),
        ("a.csv", "名称;体积(m³);厚(m)\n张家滑坡;1.200;1,5\n李家滑坡;1.200,5;1,250\n".into(), "volume_m3", &["1200", "1200.5"]),
        ("a.csv", "名称,长(m),描述\n张家滑坡,100,坡体后缘见裂缝\n".into(), "length_m", &["100"]),
        ("a.csv", "名称,类型,长(m)\n李家,滑坡,1\n王家,,2\n张家,地面塌陷,3\n".into(), "name", &["李家滑坡", "王家"]),
        ("a.txt", "张家湾滑坡，长120m，宽80m\n李家沟滑坡，长150m，宽60m\n王家坪滑坡，长110m，宽90m\n赵家台滑坡，长130m，宽70m\n".into(), "width_m", &["80", "60", "90", "70"]),
("a.csv", "名称;厚(m);照片\n张家滑坡;3.125;1,2\n".into(), "thickness_m", &["3.125"]),
("a.csv", format!("报告名称,正文\n甲,{SITE}长30m。\n"), "length_m", &["30"]),
("a.csv", "名称,县,长(m)\n张家滑坡,安化县,7\n王村地面塌陷,安化县,8\n".into(), "length_m", &["7"]),
("a.csv", "名称,长(m)\n王家,2\n李家滑坡,1\nTotal,3\n".into(), "name", &["王家", "李家滑坡"]),
("a.csv", "名称;体积(m³)\n张家滑坡;1\u{A0}200,5\n".into(), "volume_m3", &["1200.5"]),
("a.csv", "隐患点名称,县,长(m)\n张家,安化县,7\n".into(), "length_m", &["7"]),
    ] {
        scratch.write(name, &text);
        let features = scratch.json(&["facts", name, "--to", "geojson"])["features"].take();
        let cells = features.as_array().unwrap().iter().map(|site| site["properties"][column].to_string());
        let cells: Vec<_> = cells.map(|cell| cell.trim_matches('"').trim_end_matches(".0").to_owned()).collect();
        assert_eq!(cells, values, "{text}");
    }
}

#[test]
fn the_tables_headings_serve_in_conditions() {
    let scratch = Scratch::new();
    scratch.run(&["build", SAMPLE, "--domain", "landslide-survey", "-o", "out"]);
    for (condition, count) in [
        ("岩性=黄土", 2),
        ("bed_material=泥岩", 1),
        ("volume_m3>20000", 2),
        ("威胁人数>20", 2),
        ("households_at_risk>30", 0),
    ] {
        let sites = scratch.json(&["graph", "sites", "out", "--where", condition, "--json"]);
        assert_eq!(sites.as_array().unwrap().len(), count, "{condition}");
    }
}

#[test]
fn papers_in_a_graph_of_surveys_are_no_sites() {
    let scratch = Scratch::new();
    scratch.run(&["build", &SAMPLE.replace("survey.md", "papers.jsonl"), "-o", "out"]);
    assert_eq!(
        scratch.json(&["build", SAMPLE, "--domain", "landslide-survey", "-o", "out", "--json"])["entities"]["HAZARD"],
        4
    );
}
