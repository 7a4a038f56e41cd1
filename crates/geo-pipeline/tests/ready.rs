//! The models that the built-in domains come with.

use geo_core::{Document, Tagger};
use geo_pipeline::Domain;

const CHINESE: &str = "以甘肃省舟曲县为例，利用Landsat 8影像，采用信息量模型评价滑坡易发性。";
const ENGLISH: &str =
    "We applied logistic regression to Sentinel-2 imagery of the Santa Valley to map its landslides.";

fn names(tagger: &dyn Tagger, text: &str) -> String {
    let document = tagger.tag(text).unwrap();
    document
        .entities()
        .map(|entity| format!("{}:{}", &entity.label()[..1], entity.text()))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn each_language_gets_its_model_even_within_a_document() {
    let (chinese, english) = (
        "L:甘肃省舟曲县 D:Landsat 8影像 M:信息量模型",
        "M:logistic regression D:Sentinel-2 imagery L:Santa Valley",
    );
    for domain in ["geohazard", "drought"] {
        let tagger = Domain::load(domain).unwrap().tagger().unwrap();
        assert_eq!([names(&tagger, CHINESE), names(&tagger, ENGLISH)], [chinese, english]);
        assert_eq!(names(&tagger, &format!("{CHINESE}\n{ENGLISH}")), format!("{chinese} {english}"));
        assert_eq!(tagger.passed_over().count, 0);
    }
}

#[test]
fn other_languages_get_no_entities_and_are_counted() {
    let mut documents = [
        "Se evaluó la susceptibilidad a deslizamientos en la cuenca del río Santa con ArcGIS y datos de Landsat.",
        "Die Hangrutschungen im Allgäu wurden mit GIS und der Methode von Bishop untersucht.",
        "Оценка оползневой опасности в районе Сочи по данным Landsat.",
        "広島県における土砂災害をGISを用いて解析した。",
        "GIS를 이용한 강원도 산사태 취약성 분석 연구를 수행하였다.",
    ].map(Document::new);
    let tagger = Domain::load("geohazard").unwrap().tagger().unwrap();
    tagger.tag_all(&mut documents).unwrap();
    assert_eq!((documents.iter().flat_map(Document::entities).count(), tagger.passed_over().count), (0, 5));
}

#[test]
fn a_domain_that_extends_another_adds_its_terms_to_the_models_names() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("domain.toml"), "extends = 'geohazard'\n[[types]]\nlabel = 'HAZARD'")
        .unwrap();
    std::fs::write(folder.path().join("terms"), "滑坡\tHAZARD").unwrap();
    assert!(
        names(&Domain::load(&folder).unwrap().tagger().unwrap(), CHINESE).ends_with("M:信息量模型 H:滑坡")
    );
}

#[test]
fn the_models_take_at_most_six_megabytes() {
    let size = |language| {
        std::fs::metadata(format!("{}/domains/geohazard/models/{language}.geokg", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
            .len()
    };
    assert!(size("zh") + size("en") <= 6_000_000);
}
