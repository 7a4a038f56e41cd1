//! One name, one node.

use std::fs;

use geo_core::{Annotation, Document};
use geo_kg::{Filter, Graph, Kind};
use geo_pipeline::{Domain, Folder, Result, Source, build};

/// A paper whose names of one type stand between bars.
fn paper(label: &str, marked: &str) -> Document {
    let (mut document, mut start) = (Document::new(marked.replace('|', "")), 0);
    let pieces = marked.split('|').map(|piece| {
        start += piece.len();
        Annotation::new(start - piece.len()..start, label)
    });
    document.set_entities(pieces.skip(1).step_by(2).collect()).unwrap();
    document
}

fn build_in(folder: &Folder, label: &str, texts: &[&str]) -> Result<Graph> {
    let (domain, papers) =
        (Domain::load("geohazard")?, texts.iter().map(|text| paper(label, text)).collect());
    Ok(build(papers, &domain, Source::new(&domain.tagger()?), folder, &mut |_| {})?.graph)
}

/// Each node's English name and its number of papers.
fn ranking(graph: &Graph, label: &str) -> String {
    let mut nodes: Vec<_> = graph
        .top(&Kind::Entity(label.into()), &Filter::default())
        .iter()
        .map(|ranked| format!("{} {}", ranked.node.both_names()[1], ranked.papers))
        .collect();
    nodes.sort();
    nodes.join(", ")
}

#[test]
fn names_merge_only_if_they_are_one_thing() {
    let cases: &[(&str, &[&str], &str)] = &[
        (
            "METHOD",
            &["|层次分析法|", "|ＡＨＰ|", "|AHP法|", "the |Analytic Hierarchy Process|"],
            "analytic hierarchy process 4",
        ),
        ("METHOD", &["|slope kites|", "|Slope-Kite model|", "|slope kite modelling|"], "Slope-Kite model 3"),
        ("METHOD", &["|灰雁法|(|GGM|)", "用|GGM|", "|灰雁模型|"], "GGM 3"),
        (
            "METHOD",
            &["|随机森林|(|RF|)", "|random forests|", "|雨滴因子法|（RF）即|RF|"],
            "RF 1, random forest 2",
        ),
        ("METHOD", &["a |hydrological model| (|SWAT|)"], "SWAT 1, hydrological model 1"),
        ("LANDFORM", &["a |basin|"], "basin 1"),
        ("DATA", &["|Landsat 7|", "|Landsat 8影像|", "|Landsat-8 imagery|"], "Landsat 7 1, Landsat 8 2"),
        (
            "LOCATION",
            &["|Texas| (|USA|)", "|美国|", "|研究区|", "|the study area|"],
            "Texas 1, United States 2",
        ),
    ];
    for (label, texts, expected) in cases {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(ranking(&build_in(&Folder::new(&folder), label, texts).unwrap(), label), *expected);
    }
}

#[test]
fn a_rebuild_honours_the_table_of_names() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, texts) =
        (Folder::new(&scratch), ["|AHP|", "|层次分析法|", "|灰雁法|", "|白鹭法|", "|GIS|", "|地理信息系统|"]);
    build_in(&folder, "METHOD", &texts).unwrap();
    let table = fs::read_to_string(folder.names())
        .unwrap()
        .replace("GIS,METHOD,,", "GIS,METHOD,x,")
        .replace("灰雁法,METHOD,,", "灰雁法,METHOD,白鹭法,");
    fs::write(folder.names(), (table + "AHP,method,AHP\n").replace(',', ";")).unwrap();
    for _ in 0..2 {
        assert_eq!(
            ranking(&build_in(&folder, "METHOD", &texts[..1]).unwrap(), "METHOD"),
            "AHP 1, analytic hierarchy process 1, 白鹭法 2"
        );
    }
    fs::write(folder.names(), "name,type,correction\nAHP,METHD,x\n").unwrap();
    assert!(build_in(&folder, "METHOD", &texts).unwrap_err().to_string().contains("names.csv:2: "));
}

#[test]
fn townships_are_read_as_a_spreadsheet_saves_them() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.csv"), "乡镇\n名称;代码\n大川镇;623023101.0\n1;合计\n").unwrap();
    let townships = geo_pipeline::read_townships(&folder.path().join("a.csv")).unwrap();
    assert_eq!(Vec::from_iter(townships), [("623023101".to_owned(), "大川镇".to_owned())]);
}
