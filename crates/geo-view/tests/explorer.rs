//! What the graph's page holds. `browser/` drives it.

use geo_core::{Dictionary, Document, Tagger, Term};
use geo_kg::{Graph, Schema};
use serde_json::{Value, json};

fn data_of(mut papers: Vec<Document>, terms: &[Term]) -> (String, Value) {
    Dictionary::new(terms).unwrap().tag_all(&mut papers).unwrap();
    let page = geo_view::explorer(&Graph::new(Schema::default(), papers).unwrap());
    let data = page.split(r#"type="application/json">"#).nth(1).unwrap().split("</script>").next().unwrap();
    let data = serde_json::from_str(data).unwrap();
    (page, data)
}

#[test]
fn a_mention_has_its_sentence_and_its_place_there() {
    let (_, data) = data_of(vec![Document::paper("题", "引言。𠮷用GIS算。")], &[Term::new("GIS", "METHOD")]);
    let paper = &data["papers"][0];
    assert_eq!(
        [&data["language"], &paper[5], &paper[6]],
        [&json!("zh"), &json!(["𠮷用GIS算。"]), &json!([[0, 0, 3, 6]])]
    );
}

#[test]
fn markup_stays_text_and_nothing_is_fetched() {
    let title = "</script><img src=x onerror=alert(1)><!--";
    let (page, data) = data_of(vec![Document::paper(title, "GIS")], &[Term::new("GIS", "<b>")]);
    assert_eq!(data["papers"][0][0], title);
    let page = page.replace("http://www.w3.org/2000/svg", "");
    assert!(["<img", "<b>", "<!--", "://", "innerHTML"].iter().all(|markup| !page.contains(markup)));
}
