//! Place names, from a surface or a document to a division's code.

use std::assert_matches;

use geo_kg::{Gazetteer, Level, Located, TownshipError};

/// `62` for exactly that place, `in 62` for within it, `62|63` if ambiguous, and `?` if unknown.
fn shown(located: &Located) -> String {
    match located {
        Located::Exactly(place) => place.code().to_owned(),
        Located::Within(place) => format!("in {}", place.code()),
        Located::Ambiguous(places) => places.iter().map(|place| place.code()).collect::<Vec<_>>().join("|"),
        Located::Unknown => "?".to_owned(),
    }
}

/// Each case is an answer, and the names that must give it with `;` between them.
#[track_caller]
fn check_with(gazetteer: &Gazetteer, cases: &[(&str, &str)]) {
    let names =
        cases.iter().flat_map(|&(expected, names)| names.split(';').map(move |name| (expected, name)));
    let answers = names.map(|(expected, name)| (name, expected, shown(&gazetteer.locate(name))));
    let wrong: Vec<_> = answers.filter(|(_, expected, found)| expected != found).collect();
    assert!(wrong.is_empty(), "name, expected, found: {wrong:?}");
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    check_with(&Gazetteer::default(), cases);
}

fn found(text: &str) -> Vec<String> {
    let gazetteer = Gazetteer::default();
    gazetteer
        .find(text)
        .iter()
        .map(|(span, located)| format!("{} {}", &text[*span], shown(located)))
        .collect()
}

fn settled(names: &[&str], text: &str) -> String {
    shown(&Gazetteer::default().locate_all(names, text)[0])
}

#[test]
fn a_district_of_two_cities_is_ambiguous_until_its_city_is_named() {
    assert_eq!(found("铁东区发生地面塌陷"), ["铁东区 210302|220303"]);
    assert_eq!(found("四平市铁东区发生地面塌陷"), ["四平市铁东区 220303"]);
}

#[test]
fn a_former_county_is_todays_city_and_keeps_its_surface() {
    assert_eq!(found("康定县泥石流"), ["康定县 513301"]);
}

#[test]
fn running_text_gives_chains_and_no_chance_matches() {
    assert_eq!(
        found("2010年甘肃舟曲发生泥石流，波及茂县和兰州市。"),
        ["甘肃舟曲 623023", "茂县 513223", "兰州市 6201"]
    );
    assert_eq!(
        found("祁连山区、三江源区与沿海城市形成县域合作，中国日照时数，东南部县域的矿区，地级以上城市对应县"),
        [""; 0]
    );
}

#[test]
fn places_have_names_levels_and_real_parents() {
    let gazetteer = Gazetteer::default();
    let lineage = |code| gazetteer.get(code).unwrap().lineage().map(|place| place.code()).collect::<Vec<_>>();
    assert_eq!(lineage("623023"), ["623023", "6230", "62", "CN"]);
    assert_eq!(lineage("110108"), ["110108", "11", "CN"]);
    assert_eq!(lineage("429021"), ["429021", "42", "CN"]);
    assert_eq!(lineage("81"), ["81", "CN"]);
    let gannan = gazetteer.get("6230").unwrap();
    assert_eq!((gannan.names(), gannan.short_name()), (["甘南藏族自治州", "Gannan"], "甘南"));
    assert_eq!((gannan.level(), gannan.parent()), (Level::City, gazetteer.get("62")));
    assert_eq!(gazetteer.get("PE").unwrap().names(), ["秘鲁", "Peru"]);
    for placeholder in ["1101", "5002", "4290", "130171", "441900", ""] {
        assert_eq!(gazetteer.get(placeholder), None);
    }
}

#[test]
fn every_table_row_loads_and_every_division_is_found_by_its_chain() {
    let gazetteer = Gazetteer::default();
    let tables = [
        include_str!("../data/countries.tsv"),
        include_str!("../data/divisions.tsv"),
        include_str!("../data/variants.tsv"),
    ];
    for line in tables.iter().flat_map(|table| table.lines().skip(1)) {
        let place = gazetteer.get(line.split('\t').next().unwrap()).expect(line);
        let mut chain: Vec<_> = place.lineage().map(|place| place.names()[0]).collect();
        chain.reverse();
        assert_eq!(gazetteer.locate(&chain.concat()), Located::Exactly(place));
    }
}

#[test]
fn names_and_chains_resolve_in_both_languages() {
    check(&[
        (
            "623023",
            "甘肃省舟曲县;舟曲;甘肃舟曲;中国甘肃省甘南州舟曲县; 甘肃 舟曲 ;Zhouqu County;zhouqu;Gansu Zhouqu",
        ),
        ("623023", "Zhouqu County, Gansu Province, China;Zhouqu County of southern Gansu;Zhouqu (Gansu)"),
        ("62", "甘肃;Gansu Province;Gansu, P.R. China"),
        ("6201", "兰州地区;Lanzhou City"),
        ("6230", "甘南;甘南州;Gannan Tibetan Autonomous Prefecture"),
        ("513223", "茂县;Maoxian;Mao County;Maoxian County"),
        ("54", "Tibet;Xizang;Tibet Autonomous Region"),
        ("6101", "西安;Xi'an;Xi’an;Xian"),
        ("6501", "Urumqi;Ürümqi;Wulumuqi"),
        ("3415", "Lu'an"),
        ("50", "Chongqing Municipality"),
        ("81", "中国香港;Hong Kong SAR"),
        ("US", "美国;the U.S.;United States of America"),
        ("CD", "刚果（金）;Democratic Republic of the Congo"),
    ]);
}

#[test]
fn former_names_resolve() {
    check(&[
        ("513301", "康定县;四川康定县;Kangding County"),
        ("4206", "襄樊;襄樊市;Xiangfan"),
        ("5308", "思茅;思茅地区;思茅市"),
        ("530802", "思茅区"),
        ("533401", "中甸县"),
        ("513225", "南坪县"),
        ("510181", "灌县"),
        ("610305", "凤翔县"),
    ]);
}

#[test]
fn a_part_lies_within_the_deepest_unit() {
    check(&[
        ("in 622923", "甘肃省永靖县黑方台;Heifangtai, Yongjing County, Gansu"),
        ("in 61", "陕西北部;陕北;northern Shaanxi;the north of Shaanxi"),
        ("in PE", "northern Peru;central and south-eastern Peru;Cusco, Peru;秘鲁北部"),
        ("in CN", "中国西北;NW China;Loess Plateau of China"),
        ("in 65", "新疆天山;新疆玛纳斯河流域;南疆"),
        ("in 51", "四川南部"),
        ("in 6201", "兰州市城区;兰州新区"),
        ("in 632823", "柴达木盆地天峻县"),
        ("in GB", "Northern Ireland;SW England"),
    ]);
}

#[test]
fn landforms_regions_and_words_are_not_counties() {
    check(&[
        (
            "?",
            "祁连山;祁连山区;河西走廊;河西地区;三江源;太湖;太湖地区;东海;天山;长江流域;黄河;海河;华北;江南;东北;中山站",
        ),
        (
            "?",
            "黑河流域;疏勒河;长白山;鄂尔多斯盆地;四川盆地;蒙古高原;印度洋;马里亚纳海沟;南京路;永兴;郊区;南部;兰州以西",
        ),
        (
            "?",
            "Yellow River;Georgia;Taihu;Tianshan;Qilian Mountains;Guide;Mile;South China Sea;Sichuan Basin",
        ),
        ("?", "New Mexico;Gulf of Mexico;Jordan River;Lake Chad;New South Wales;north of Beijing"),
        ("340825", "太湖县;Taihu County"),
        ("GE", "格鲁吉亚;Republic of Georgia"),
    ]);
}

#[test]
fn contradictions_and_lists_are_not_forced() {
    check(&[(
        "?",
        "甘肃省汶川县;甘肃汶川;陕西省和甘肃省;武都-文县;中国与不丹边境;Wenchuan, Gansu;Qinghai-Tibet;China and Nepal",
    )]);
}

#[test]
fn shared_names_mean_the_higher_unit_or_stay_open() {
    check(&[
        ("22", "吉林;Jilin"),
        ("2202", "吉林市;Jilin City;吉林省吉林"),
        ("4301", "长沙"),
        ("430121", "长沙县;Changsha County"),
        ("46", "海南"),
        ("6325", "青海海南;海南州"),
        ("110105|2113|220104", "朝阳"),
        ("4509|6108", "Yulin"),
        ("6108", "Yulin, Shaanxi"),
        ("3205|3413", "Suzhou City"),
        ("KP|KR", "Korea"),
    ]);
}

#[test]
fn context_settles_only_what_it_singles_out() {
    assert_eq!(settled(&["铁东区", "四平"], ""), "220303");
    assert_eq!(settled(&["铁东区北部"], "研究区位于辽宁省。"), "in 210302");
    assert_eq!(settled(&["铁东区", "辽宁"], "四平市铁东区"), "220303");
    assert_eq!(settled(&["铁东区", "四平", "辽宁"], ""), "210302|220303");
    assert_eq!(settled(&["铁东区", "中国", "兰州"], ""), "210302|220303");
    assert_eq!(settled(&["鼓楼区", "徐州"], ""), "320302");
    assert_eq!(settled(&["鼓楼区", "江苏"], ""), "320106|320302|350102|410204");
    assert_eq!(settled(&["Yulin"], "Loess in Shaanxi Province."), "6108");
}

#[test]
fn townships_join_their_counties() {
    let rows = [
        ("623023100", "城关镇"),
        ("623023100000", "城关镇"),
        ("621222100000", "城关镇"),
        ("632223200", "青海湖乡"),
        ("441900110", "常平镇"),
    ];
    let gazetteer = Gazetteer::default().with_townships(rows).unwrap();
    check_with(
        &gazetteer,
        &[
            ("623023100", "舟曲城关镇;甘肃省舟曲县城关乡"),
            ("621222100000|623023100", "城关镇"),
            ("441900110", "常平镇;东莞市常平镇"),
            ("in 623023", "舟曲县常平镇"),
            ("?", "常平"),
            ("in 63", "青海湖"),
        ],
    );
    assert_eq!(gazetteer.get("441900110").unwrap().parent(), gazetteer.get("4419"));
    check(&[("?", "常平镇")]);
}

#[test]
fn a_bad_township_is_refused_with_its_row() {
    let error = |code, name| {
        Gazetteer::default().with_townships([("623023100", "城关镇"), (code, name)]).unwrap_err()
    };
    for code in ["", "623023", "62302310x", "六二三"] {
        assert_matches!(error(code, "某镇"), TownshipError::MalformedCode { row: 2, .. });
    }
    assert_matches!(error("629999100", "某镇"), TownshipError::UnknownParent { .. });
    assert_matches!(error("623023101", " "), TownshipError::NoName { .. });
    assert!(
        error("623023100", "某镇")
            .to_string()
            .starts_with("row 2: the code 623023100 already belongs to \"城关镇\"")
    );
}

#[test]
fn odd_and_long_input_is_harmless_on_any_thread() {
    let gazetteer = Gazetteer::default();
    let read_all = || {
        for unit in [
            "",
            " ",
            ",",
            "省",
            "😀",
            "of the ",
            "area ",
            "autonomous city ",
            "Gansu, ",
            "north of ",
            "甘肃省",
            "兰州和",
        ] {
            let long = unit.repeat(20_000);
            for text in [unit, &long, &format!("{long}Peru")] {
                assert!(gazetteer.find(text).iter().all(|(span, _)| span.fits(text)));
                assert_eq!(gazetteer.locate_all(&[text, "铁东区"], text).len(), 2);
            }
        }
    };
    std::thread::scope(|scope| scope.spawn(read_all).join()).unwrap();
}
