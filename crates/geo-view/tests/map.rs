//! What the map of words holds.

use geo_view::{Map, MapPoint, side_by_side};

fn point<'a>(word: &'a str, label: Option<&'a str>, at: [f32; 2]) -> MapPoint<'a> {
    MapPoint { word, label, at }
}

#[test]
fn every_word_has_a_dot_and_the_first_of_a_crowd_a_name() {
    let words: Vec<String> = (0..30).map(|n| format!("word{n}")).collect();
    let mut points: Vec<_> = words.iter().map(|word| point(word, Some("ROCK"), [5.0, 5.0])).collect();
    points.extend([point("花岗岩", None, [0.0, 0.0]), point("far", Some("AGE"), [9.0, 9.0])]);
    let svg = Map::new(points).svg();
    assert_eq!(svg.matches("<circle").count(), 32 + 2);
    assert!(
        [">word0</text>", ">花岗岩</text>", ">far</text>", ">ROCK</text>"]
            .iter()
            .all(|name| svg.contains(name))
    );
    assert!(!svg.contains(">word9</text>"));
}

#[test]
fn markup_stays_text() {
    let map =
        Map::new(vec![point("<b>&\u{1}", Some("</script><i>"), [0.0, 0.0]), point("a", None, [1.0, 0.0])]);
    assert!(map.svg().contains("&lt;b&gt;&amp;\u{FFFD}</text>"));
    assert!([map.svg(), map.page()].iter().all(|text| !text.contains("<b>") && !text.contains("<i>")));
}

#[test]
fn columns_line_up_for_chinese() {
    let columns =
        [("a".to_owned(), vec!["金矿".to_owned()]), ("b".to_owned(), vec!["x".to_owned(), "y".to_owned()])];
    assert_eq!(side_by_side(&columns), "a      b\n----   -\n金矿   x\n       y");
}
