//! The grammar of measurements.

use geo_kg::survey::{Amount, Qualifier};
use proptest::prelude::*;

fn read(text: &str) -> String {
    let one = |amount: &Amount| {
        let qualifier = amount.qualifier.map_or(String::new(), |qualifier| format!(" {qualifier:?}"));
        format!("{amount} {}{qualifier}", amount.unit.map_or("-", |unit| unit.name))
    };
    Amount::parse(text).iter().map(one).collect::<Vec<_>>().join(", ")
}

#[test]
fn measurements_are_typed() {
    let cases = [
        ("15～20m", "15~20 m"),
        ("１５－２０ｍ", "15~20 m"),
        ("60至85 米", "60~85 m"),
        ("50cm～1.2m", "0.5~1.2 m"),
        ("1500～1420m", "1420~1500 m"),
        ("350°～10°", "350~10 deg"),
        ("1,250.5m", "1250.5 m"),
        ("57.6万方", "576000 m3"),
        ("300～350万m3", "3000000~3500000 m3"),
        ("8000～1.2万立方米", "8000~12000 m3"),
        ("62×10⁴m³", "620000 m3"),
        ("62×104m3", "620000 m3"),
        ("6x10^6立方米", "6000000 m3"),
        ("（6.5～7.2）×10⁵m³", "650000~720000 m3"),
        ("3.6×10⁻⁴cm/s", "0.00036 cm/s"),
        ("1.2亿元", "120000000 yuan"),
        ("3千米", "3 km"),
        ("三千米", "3 km"),
        ("两万五千方", "25000 m3"),
        ("三百五十米", "350 m"),
        ("一百零五米", "105 m"),
        ("二三十米", "20~30 m"),
        ("一点五米", "1.5 m"),
        ("十二户", "12 count"),
        ("约180m", "180 m Approx"),
        ("65°左右", "65 deg Approx"),
        ("400余米", "400 m More"),
        ("9万余立方米", "90000 m3 More"),
        ("大于25m", ">25 m More"),
        ("不小于25m", ">25 m More"),
        ("50度以上", ">50 deg More"),
        ("不足15%", "<15 % Less"),
        ("不超过3m", "<3 m Less"),
        ("142‰", "142 permille"),
        ("156°∠89°", "156 deg, 89 deg"),
        ("156∠89", "156 deg, 89 deg"),
        ("120°～130°∠8°", "120~130 deg, 8 deg"),
        ("3×2×1.5m", "3 m, 2 m, 1.5 m"),
        ("1.08", "1.08 -"),
    ];
    for (text, wanted) in cases {
        assert_eq!(read(text), wanted, "{text}");
    }
}

#[test]
fn what_is_no_exact_number_gives_none() {
    for text in ["ZK3", "第2", "数十米", "几百方", "1:1.5", "N30°W", "430923010001000123", "30方向", "", "约"]
    {
        assert_eq!(read(text), "", "{text}");
    }
}

#[test]
fn amounts_compare_in_base_units() {
    let area = Amount::parse("约2.74km²")[0].in_base_unit();
    assert_eq!(
        (area.single(), area.unit.unwrap().name, area.qualifier),
        (Some(2_740_000.0), "m2", Some(Qualifier::Approx))
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn a_written_range_reads_back(low in 0u32..9999, more in 1u32..9999, dash in "[～~—至到-]", power in 0usize..3) {
        let (word, factor) = [("", 1.0), ("万", 1e4), ("×10⁶", 1e6)][power];
        let [low, high] = [low, low + more].map(|tenths| f64::from(tenths) / 10.0);
        let amount = Amount::parse(&format!("{low}{dash}{high}{word}m³"))[0];
        prop_assert!((amount.min.unwrap() - low * factor).abs() < 1e-5 && (amount.max.unwrap() - high * factor).abs() < 1e-5);
    }

    #[test]
    fn no_text_panics(text in "[0-9一两十百千万亿点余多约×^⁴⁻()（）.,～∠°/:em米方 -]{0,24}") {
        prop_assert!(Amount::parse(&text).iter().all(|amount| amount.min.or(amount.max).is_some_and(f64::is_finite)));
    }
}
