//! Survey passages through the ready model.

use std::sync::LazyLock;

use geo_core::{Annotation, Document, Tagger};
use geo_kg::survey::{Fact, Hazard, Inner, Problem, Rank, Surveyor, Value};
use geo_pipeline::{Domain, DomainTagger};

static TAGGER: LazyLock<DomainTagger> =
    LazyLock::new(|| Domain::load(Domain::SURVEYS).unwrap().tagger().unwrap());

const YINTAISHAN: &str = "印台山滑坡位于黄陵县桥山镇印台山村东侧，边界清晰，平面上呈簸箕形，滑体上窄下宽，形态呈东高西低。该滑坡长约200m，前缘宽约300m。";

fn surveyor() -> &'static Surveyor {
    TAGGER.surveyor().unwrap()
}

fn sites(texts: &[&str]) -> Vec<Hazard<'static>> {
    surveyor().sites(Vec::leak(texts.iter().map(|text| TAGGER.tag(text).unwrap()).collect()))
}

fn line(fact: &Fact) -> String {
    [fact.part, fact.attribute, Some(&fact.wording())].into_iter().flatten().collect::<Vec<_>>().join(".")
}

/// Each hazard with its sound quantities and qualities.
fn facts(text: &str) -> Vec<String> {
    let is_value = |fact: &&Fact| {
        fact.problem.is_none()
            && matches!(fact.value, Value::Amount(_) | Value::Quality | Value::Material { .. })
    };
    let lines = |site: &Hazard| site.facts.iter().filter(is_value).map(line).collect::<Vec<_>>().join(" ");
    sites(&[text]).iter().map(|site| format!("{}: {}", site.name, lines(site))).collect()
}

fn tags(document: &Document) -> String {
    document
        .entities()
        .map(|entity| format!("{}/{}", entity.text(), entity.label()))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn yintaishan_gives_the_papers_table_4() {
    let mut passage = TAGGER.tag(YINTAISHAN).unwrap();
    surveyor().nest(&mut passage).unwrap();
    // The table writes ATTN for ATN, and ATTV for both ATV and ATO. 东侧 is also the DCT of section 3.3.
    let table = "印台山滑坡/SUB 位于/PRD 黄陵县桥山镇印台山村/NST 黄陵县/NS 桥山镇/NS 印台山村/NS 东侧/MOD 东侧/DCT \
        边界/ATN 清晰/ATO 平面上/MOD 呈/ATN 簸箕形/ATO 滑体/BOF 上窄下宽/ATO 形态呈/ATN 东高西低/ATO \
        该滑坡/SUB 长/ATN 约/MOD 200m/ATV 前缘宽/ATN 约/MOD 300m/ATV";
    assert_eq!(tags(&passage), table);
}

#[test]
fn yintaishan_gives_the_papers_elements_and_relations() {
    let sites = sites(&[YINTAISHAN]);
    assert_eq!(sites.len(), 1, "K1 and K3 are one");
    let all = surveyor().elements(&sites[0]);
    let elements: Vec<_> = (all.elements.iter())
        .map(|element| {
            let pairs = element
                .properties
                .iter()
                .map(|fact| format!("<{}: {}>", fact.attribute.unwrap_or_default(), fact.wording()));
            format!("{} {}", element.name, pairs.collect::<String>())
        })
        .collect();
    let wanted = [
        "印台山滑坡 <边界: 清晰><平面: 簸箕形><长: 约200m>",
        "黄陵县 ",
        "桥山镇 ",
        "印台山村 ",
        "滑体 <: 上窄下宽><形态: 东高西低>",
        "前缘 <宽: 约300m>",
    ];
    assert_eq!(elements, wanted);
    let name = |index: usize| all.elements[index].name;
    let relations: Vec<_> =
        all.relations.iter().map(|re| (name(re.from), re.name, name(re.to), re.modifiers)).collect();
    let wanted: [(_, _, _, &[_]); 5] = [
        ("桥山镇", "part of", "黄陵县", &[]),
        ("印台山村", "part of", "桥山镇", &[]),
        ("印台山滑坡", "located in", "印台山村", &["东侧"]),
        ("印台山滑坡", "has part", "滑体", &[]),
        ("印台山滑坡", "has part", "前缘", &[]),
    ];
    assert_eq!(relations, wanted);
    let [clear, .., long] = all.elements[0].properties[..] else { panic!() };
    assert!(
        clear.source.sentence_text().ends_with("东高西低。")
            && long.source.sentence_text().starts_with("该滑坡")
    );
    assert_eq!(
        (&all.elements[0].properties[1].modifiers[..], &long.modifiers[..]),
        (&["平面上"][..], &["约"][..])
    );
}

#[test]
fn values_find_their_attribute_part_and_hazard() {
    let cases: [(&str, &[&str]); 8] = [
        ("柳沟滑坡体积120万m³。崩塌45处，总体积12万m³。", &["柳沟滑坡: 体积.1200000m³"]),
        (
            "柳沟滑坡的长、宽分别为320米、150米，后壁与侧壁的高度分别约为7m、3m。",
            &["柳沟滑坡: 长.320m 宽.150m 后壁.高度.约7m 侧壁.高度.约3m"],
        ),
        (
            "柳沟滑坡中部有一道6米高的陡坎，后缘发育3条拉张裂缝，宽5-30厘米。",
            &["柳沟滑坡: 陡坎.高.6m 裂缝.条.3条 裂缝.宽.5~30cm"],
        ),
        (
            "村南发育柳沟滑坡和石嘴崩塌。前者长140m，后者高22m，其体积仅900m³。",
            &["柳沟滑坡: 长.140m", "石嘴崩塌: 高.22m 体积.900m³"],
        ),
        (
            "柳沟滑坡与东梁滑坡的体积分别为6.2、2.8万m³。",
            &["柳沟滑坡: 体积.62000m³", "东梁滑坡: 体积.28000m³"],
        ),
        ("柳沟滑坡位于碱水沟泥石流的物源区内，长95m。", &["柳沟滑坡: 长.95m", "碱水沟泥石流: "]),
        (
            "文县梨园泥石流造成7人死亡，舟曲县峰迭镇暴发泥石流，冲出量达4.2万m³。",
            &["梨园泥石流: 人.7人", "泥石流: 冲出量.42000m³"],
        ),
        (
            "某日，康县阳坝镇发生1起大型碎屑流滑坡，滑坡体总方量6×106立方米。",
            &["滑坡: 滑坡体.总方量.6000000m³"],
        ),
    ];
    for (text, wanted) in cases {
        let found: Vec<_> = facts(text).iter().map(|line| line.replace("大型 ", "")).collect();
        assert_eq!(found, wanted, "{text}");
    }
}

#[test]
fn a_sinkhole_or_fissure_lends_no_landslide_its_facts() {
    let slide = "李家滑坡长120m。";
    for other in [
        "王家沟地面塌陷位于黄陵县桥山镇，塌陷坑直径12m，深5m。",
        "王家沟岩溶塌陷地处桥山镇。直径12m，深5m。该塌陷威胁3户12人。",
        "张村地裂缝（DL01）位于隆坊镇张村，长300m，宽0.2m，威胁5户。",
        "城区地面沉降面积12km2，累计沉降量300mm。",
        "采空塌陷位于店头镇，面积3000m2。",
        "王家沟地面塌陷位于李家滑坡东侧，深5m。",
    ] {
        for text in [
            format!("{other}{slide}"),
            format!("{slide}{other}"),
            format!("1 李家滑坡\n{slide}\n{other}"),
            format!("1 地面塌陷\n直径12m，深5m。{slide}\n{other}"),
        ] {
            assert_eq!(facts(&text), ["李家滑坡: 长.120m"], "{text}");
            let is_placed = |fact: &Fact| matches!(fact.value, Value::Address { .. });
            assert!(!sites(&[&text])[0].facts.iter().any(is_placed), "{text}");
        }
    }
    assert_eq!(facts("李家滑坡后缘地裂缝长30m，滑体厚10m。"), ["李家滑坡: 裂缝.长.30m 滑体.厚.10m"]);
}

#[test]
fn a_borehole_is_not_the_landslide_and_a_village_road_is_no_village() {
    for text in ["钻孔ZK1深25m，探槽长12m。", "探井TJ2深度9m。", "位于村村通公路内侧。", "位于通村道路上方。"]
    {
        let sites = sites(&[&format!("李家滑坡宽120m。{text}")]);
        let is_own =
            |fact: &&Fact| matches!(fact.value, Value::Amount(_)) && !fact.of_setting && fact.part.is_none();
        assert_eq!(sites[0].facts.iter().filter(is_own).map(line).collect::<Vec<_>>(), ["宽.120m"], "{text}");
        assert_eq!(sites[0].units, [], "{text}");
    }
}

#[test]
fn negation_holds() {
    let denials = [
        "未见地下水出露",
        "无地下水出露",
        "没有发现地下水出露",
        "地下水未见出露",
        "尚未发现地下水出露",
        "未见裂缝和地下水出露",
        "未见明显的地下水出露现象",
        "地下水不出露",
    ];
    for denial in denials {
        let sites = sites(&[&format!("柳沟滑坡长80m，前缘{denial}。")]);
        let water: Vec<_> = sites[0].facts.iter().filter(|fact| line(fact).contains("出露")).collect();
        assert!(!water.is_empty() && water.iter().all(|fact| fact.negated), "{denial}: {water:?}");
    }
    assert_eq!(
        facts("柳沟滑坡边界不明显，前缘有泉水出露，处于不稳定状态。"),
        ["柳沟滑坡: 边界.不明显 前缘.泉水.出露 不稳定"]
    );
    assert!(
        sites(&["柳沟滑坡边界不明显，前缘有泉水出露，处于不稳定状态。"])[0]
            .facts
            .iter()
            .map(|fact| fact.negated)
            .eq([true, false, false])
    );
}

#[test]
fn text_on_no_single_hazard_gives_none() {
    let texts = [
        "全县共发育滑坡56处、崩塌23处，威胁群众1200人。",
        "滑坡是黄土地区最常见的地质灾害，多发生在坡度30°～50°的斜坡上。",
        "沮河全长128km，流域面积2488km²，多年平均降水量590mm。",
        "今天的会议在下午3点开始，共有25人参加。",
    ];
    texts.into_iter().for_each(|text| assert_eq!(facts(text), [""; 0], "{text}"));
}

#[test]
fn namesakes_stay_apart_and_reports_that_disagree_keep_both() {
    let sites = sites(&[
        "后沟滑坡位于黄陵县桥山镇，长100m。",
        "后沟滑坡位于洛川县，长200m。",
        "黄陵县后沟滑坡长120m。",
        "后沟滑坡长50m。",
    ]);
    let lengths = |site: &Hazard| {
        site.facts
            .iter()
            .filter(|fact| fact.attribute == Some("长"))
            .map(Fact::wording)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let found: Vec<_> = sites.iter().map(|site| (site.unit(Rank::County), lengths(site))).collect();
    assert_eq!(
        found,
        [(Some("黄陵县"), "100m 120m".into()), (Some("洛川县"), "200m".into()), (None, "50m".into())]
    );
    assert_eq!(
        facts("黄陵县后沟滑坡长100m，洛川县后沟滑坡长200m。"),
        ["后沟滑坡: 长.100m", "后沟滑坡: 长.200m"]
    );
}

#[test]
fn spatial_relations_and_causes_become_links_under_their_factor() {
    let sites = sites(&[
        "柳沟滑坡位于洛河右岸，后缘被宝鸡峡引水渠穿过，由持续强降雨和切坡建房诱发。滑带黏聚力15kPa，垂直节理发育。",
    ]);
    let filed = |fact: &Fact| {
        format!("{} {} {}", fact.concept.unwrap().names.en, fact.source.text(), fact.factor().unwrap().zh)
    };
    let wanted = [
        "on the right bank of 洛河 空间位置",
        "overlaps 宝鸡峡引水渠 空间位置",
        "triggered by 持续强降雨 气候作用",
        "triggered by 切坡建房 人为因素",
        "cohesion value 15kPa 岩土性质",
        "vertical joint 发育 岩层结构与构造",
    ];
    assert_eq!(sites[0].facts.iter().map(filed).collect::<Vec<_>>(), wanted);
}

fn labelled(text: &str, entities: &[(&str, &str)]) -> Document {
    let mut document = Document::new(text);
    let entity = |&(words, label): &(&str, &str)| {
        text.find(words).map(|at| Annotation::new(at..at + words.len(), label)).unwrap()
    };
    document.set_entities(entities.iter().map(entity).collect()).unwrap();
    document
}

#[test]
fn a_fact_that_fails_a_check_is_kept_with_its_problem() {
    let entities = [
        ("柳沟滑坡", "SUB"),
        ("体积", "ATN"),
        ("80m", "ATV"),
        ("厚", "ATN"),
        ("数十米", "ATV"),
        ("位于", "PRD"),
        ("暴雨", "NST"),
    ];
    let document = labelled("柳沟滑坡体积80m，厚数十米，位于暴雨。", &entities);
    let problems: Vec<_> = surveyor().read(&document)[0].facts.iter().map(|fact| fact.problem).collect();
    assert_eq!(problems, [Problem::Unit, Problem::NoNumber, Problem::Range].map(Some));
    // Only a place includes things.
    let document = labelled("柳沟滑坡包含公路。", &[("柳沟滑坡", "SUB"), ("包含", "PRD"), ("公路", "NST")]);
    assert_eq!(surveyor().read(&document)[0].facts[0].problem, Some(Problem::Domain));
}

#[test]
fn nested_entities_are_split_and_corrections_are_learnt() {
    let nest = |surveyor: &Surveyor, text: &str| {
        let mut document = labelled(text, &[(text, "NST")]);
        surveyor.nest(&mut document).unwrap();
        let inner = document.entities().filter(|entity| Inner::of(entity.label()).is_some());
        inner.map(|entity| format!("{}/{}", entity.text(), entity.label())).collect::<Vec<_>>().join(" ")
    };
    let cases = [
        (
            "上三叠统胡家村组灰绿色砂岩夹薄层青灰色泥岩",
            "上三叠统/AGE 胡家村组/UNIT 灰绿色/COLOUR 砂岩/ROCK 青灰色/COLOUR 泥岩/INTERBED",
        ),
        (
            "甘肃天水市秦安县郭嘉镇上庄村二社西北",
            "甘肃/NS 天水市/NS 秦安县/NS 郭嘉镇/NS 上庄村/NS 二社/NS 西北/DCT",
        ),
        ("临夏州东乡县达板镇", "临夏州/NS 东乡县/NS 达板镇/NS"),
        ("民和县巴州镇", "民和县/NS 巴州镇/NS"),
        ("富县张村驿镇古镇村", "富县/NS 张村驿镇/NS 古镇村/NS"),
    ];
    cases.into_iter().for_each(|(text, wanted)| assert_eq!(nest(surveyor(), text), wanted));

    let (folder, text) = (tempfile::tempdir().unwrap(), "猪肝色泥岩");
    assert_eq!(nest(surveyor(), text), "猪肝色泥岩/ROCK");
    let corrected = [labelled(text, &[(text, "NST"), ("猪肝色", "COLOUR")])];
    assert_eq!([(); 2].map(|()| Domain::learn(folder.path(), &corrected).unwrap()), [1, 0]);
    assert_eq!(
        nest(&Domain::load(folder.path()).unwrap().surveyor().unwrap(), "猪肝色页岩"),
        "猪肝色/COLOUR 页岩/ROCK"
    );
}

#[test]
fn the_ready_domain_is_small() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("domains/landslide-survey");
    let size: u64 =
        geo_corpus::files(&folder).unwrap().iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!(size < 1_500_000, "{size}");
}
