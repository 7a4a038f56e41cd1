//! Domains, and builds into a folder.

use std::assert_matches;
use std::fs;
use std::path::Path;

use geo_core::{Annotation, Corpus, Document, Tagger};
use geo_kg::{Filter, Kind};
use geo_pipeline::{Arch, Built, Domain, Error, Folder, Result, Source, Training, build, load_model};

fn names(domain: &Domain, text: &str) -> Vec<String> {
    let document = domain.patterns().unwrap().tag(text).unwrap();
    document.entities().map(|entity| format!("{}:{}", entity.label(), entity.text())).collect()
}

fn build_in(path: &Path, corpus: Vec<Document>, training: Option<Training>) -> Result<Built> {
    let domain = Domain::load(Domain::DEFAULT)?;
    build(
        corpus.into(),
        &domain,
        Source { training, ..Source::new(&domain.patterns()?) },
        &Folder::new(path),
        &mut |_| {},
    )
}

fn top_method(built: &Built) -> (&str, usize) {
    let top = built.graph.top(&Kind::Entity("METHOD".into()), &Filter::default())[0];
    (&top.node.name, top.papers)
}

#[test]
fn the_geohazard_patterns_find_what_the_papers_own_miss() {
    let domain = Domain::load("geohazard").unwrap();
    let cases: &[(&str, &[&str])] = &[
        ("以四川省茂县石坪村为例。", &["LOCATION:四川省茂县石坪村"]),
        (
            "采用熵权法、灰靶模型和支持向量机(SVM)评价。",
            &["METHOD:熵权法", "METHOD:灰靶模型", "METHOD:支持向量机", "METHOD:SVM"],
        ),
        ("利用2015—2020年Sentinel-1影像分析兰州的沉降。", &["DATA:Sentinel-1影像", "LOCATION:兰州"]),
        ("该方法在研究区效果较好,成都理工大学参与。", &[]),
        (
            "We applied a random forest (RF) to Landsat 8 imagery of the Kali Gandaki Valley, western Nepal.",
            &[
                "METHOD:random forest",
                "METHOD:RF",
                "DATA:Landsat 8 imagery",
                "LOCATION:Kali Gandaki Valley",
                "LOCATION:western Nepal",
            ],
        ),
        ("The proposed model performs well in the study area.", &[]),
    ];
    for (text, expected) in cases {
        assert_eq!(names(&domain, text), *expected);
    }
}

#[test]
fn a_users_domain_brings_a_new_type_without_code() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        geo_core::write_whole(&folder.path().join(name), |out| out.write_all(text.as_bytes())).unwrap()
    };
    assert_matches!(Domain::load(folder.path()), Err(Error::UnknownDomain { .. }));
    write("domain.toml", "[[types]]\nlabel = 'ROCK'\nrelation = 'describes'");
    write("terms/rocks.tsv", "basalt\trock");
    write("patterns/rocks.toml", "patterns = ['(?<ROCK>[a-z]+ic {ROCK})']");
    let domain = Domain::load(folder.path()).unwrap();
    assert_eq!(names(&domain, "Some tholeiitic basalt."), ["ROCK:tholeiitic basalt"]);
    assert_eq!(domain.schema().unwrap().relation("ROCK"), "describes");
}

#[test]
fn a_second_build_adds_to_the_first_and_keeps_given_entities() {
    let [apart, together] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut labelled = Document::new("舟曲县见花岗岩。");
    labelled.set_entities(vec![Annotation::new(12..21, "ROCK")]).unwrap();
    let papers = vec![Document::new("采用层次分析法。"), labelled];
    build_in(apart.path(), papers[..1].to_vec(), None).unwrap();
    let built = build_in(apart.path(), papers[1..].to_vec(), None).unwrap();
    let counts: Vec<_> = built.graph.counts().into_iter().map(|(kind, count)| (kind.name(), count)).collect();
    assert_eq!(counts, [("METHOD", 1), ("ROCK", 1), ("Paper", 2)]);

    build_in(together.path(), papers.clone(), None).unwrap();
    assert_eq!(build_in(together.path(), papers, None).unwrap().added.replaced, 2);
    for file in ["graph.geokg", "documents.jsonl", "index.html"] {
        assert_eq!(fs::read(apart.path().join(file)).unwrap(), fs::read(together.path().join(file)).unwrap());
    }
}

#[test]
fn corrections_outlast_later_builds_even_when_they_leave_no_entity() {
    let (folder, paper) = (tempfile::tempdir().unwrap(), vec![Document::new("以舟曲县为例。")]);
    build_in(folder.path(), paper.clone(), None).unwrap();
    let mut corrected = geo_corpus::read(Folder::new(folder.path()).documents()).unwrap();
    corrected[0].set_entities(Vec::new()).unwrap();
    for documents in [corrected.to_vec(), paper] {
        let built = build_in(folder.path(), documents, None).unwrap();
        assert_eq!((built.kept, built.graph.triples().len()), (1, 0));
    }
}

#[test]
fn a_build_overwrites_no_foreign_file_and_loses_no_paper() {
    let (folder, paper) = (tempfile::tempdir().unwrap(), |text| vec![Document::new(text)]);
    let own = Folder::new(folder.path());
    for file in [own.page(), own.documents()] {
        fs::write(&file, r#"{"text": "mine"}"#).unwrap();
        assert_matches!(build_in(folder.path(), paper("一"), None), Err(Error::ForeignFile { .. }));
        fs::remove_file(file).unwrap();
    }
    build_in(folder.path(), paper("一"), None).unwrap();
    fs::remove_file(own.documents()).unwrap();
    assert_eq!(build_in(folder.path(), paper("二"), None).unwrap().graph.papers().len(), 2);
    assert_eq!(geo_corpus::read(own.documents()).unwrap().len(), 2);
}

#[test]
fn a_damaged_graph_stops_a_build_and_its_documents_restore_it() {
    let folder = tempfile::tempdir().unwrap();
    let (graph, paper) = (Folder::new(folder.path()).graph(), |text| vec![Document::new(text)]);
    build_in(folder.path(), paper("采用层次分析法。"), None).unwrap();
    fs::write(&graph, &fs::read(&graph).unwrap()[..40]).unwrap();
    assert!(
        build_in(folder.path(), paper("无。"), None).unwrap_err().to_string().contains("graph is damaged")
    );
    fs::remove_file(graph).unwrap();
    assert_eq!(top_method(&build_in(folder.path(), paper("无。"), None).unwrap()), ("层次分析法", 1));
}

#[test]
fn a_build_can_train_and_keeps_its_model() {
    let (folder, training) = (tempfile::tempdir().unwrap(), Some(Training::new(Arch::Crf)));
    assert_matches!(
        build_in(folder.path(), vec![Document::new("无。")], training.clone()),
        Err(Error::NoWeakLabels)
    );
    let papers: Corpus = (0..8).map(|n| Document::new(format!("第{n}次采用层次分析法评价。"))).collect();
    assert_eq!(top_method(&build_in(folder.path(), papers.to_vec(), training).unwrap()), ("层次分析法", 8));
    assert_eq!(load_model(Folder::new(folder.path()).model()).unwrap().tag_set().labels(), ["METHOD"]);
}

#[test]
fn a_later_export_of_a_paper_completes_it() {
    let folder = tempfile::tempdir().unwrap();
    let export = |text: &str| {
        geo_corpus::Reader::default().stream("a".as_ref(), text.as_bytes()).map(Result::unwrap).collect()
    };
    build_in(folder.path(), export("TY  - JOUR\nTI  - 滑坡\nPY  - 2019\nDO  - 10.1/A\n"), None).unwrap();
    let Built { graph, added, .. } =
        build_in(folder.path(), export("%0 Book\n%T 滑坡\n%X 用GIS。\n%R 10.1/a\n"), None).unwrap();
    let papers: Vec<_> = graph.papers().iter().map(|paper| (paper.text(), paper.meta.year)).collect();
    assert_eq!((papers, added.new, added.replaced), (vec![("滑坡\n用GIS。", Some(2019))], 0, 1));
}

#[test]
fn the_drought_domain_finds_its_ontologys_terms_beside_the_models_names() {
    let domain = Domain::load("drought").unwrap();
    let paper =
        domain.tagger().unwrap().tag("以云南省为例，采用标准化降水指数分析气象干旱对冬小麦的影响。").unwrap();
    let graph = geo_kg::Graph::new(domain.schema().unwrap(), [paper]).unwrap();
    let types: Vec<_> = graph.papers()[0].entities().map(|entity| entity.label()).collect();
    assert_eq!(types, ["LOCATION", "INDEX", "DROUGHT_TYPE", "AFFECTED_BODY"]);
    assert_eq!(graph.find("SPI", None).unwrap(), graph.find("drought index", None).unwrap());
    assert_eq!(graph.reason().unwrap().problems(), []);
}

#[test]
fn a_build_with_another_domain_keeps_the_first_ones_links() {
    let (folder, minerals) = (tempfile::tempdir().unwrap(), Domain::load("minerals").unwrap());
    let report = vec![Document::new("Nickel lies in komatiite near Kambalda.")];
    build(
        report.into(),
        &minerals,
        Source::new(&minerals.tagger().unwrap()),
        &Folder::new(&folder),
        &mut |_| {},
    )
    .unwrap();
    let graph = build_in(folder.path(), vec![Document::new("采用层次分析法。")], None).unwrap().graph;
    let links = graph.triples().filter(|triple| triple.relation == "occurs with");
    assert_eq!(
        links.map(|link| [&link.subject.name, &link.object.name]).collect::<Vec<_>>(),
        [["Nickel", "komatiite"]]
    );
}

#[test]
fn a_way_of_drilling_is_no_commodity() {
    let report = Domain::load("minerals")
        .unwrap()
        .tagger()
        .unwrap()
        .tag("Diamond drilling may lead to lead or diamond.")
        .unwrap();
    assert_eq!(report.entities().map(|entity| entity.byte_range()).collect::<Vec<_>>(), [29..33, 37..44]);
}
