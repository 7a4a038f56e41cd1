//! What the overview page holds.

use geo_core::{Dictionary, Document, Tagger, Term};
use geo_kg::{Graph, Naming, Relations};
use serde_json::{Value, json};

fn data_of(mut papers: Vec<Document>, terms: &[Term]) -> (String, Value) {
    Dictionary::new(terms).unwrap().tag_all(&mut papers).unwrap();
    let mut graph = Graph::default();
    graph.add_papers(&papers, &Relations::default(), &Naming::default());
    let page = geo_view::overview(&graph, &[]);
    let data = page.split(r#"type="application/json">"#).nth(1).unwrap().split("</script>").next().unwrap();
    let data = serde_json::from_str(data).unwrap();
    (page, data)
}

#[test]
fn it_holds_the_top_fifteen_with_their_sentences() {
    let terms: Vec<_> = (0..20).map(|n| Term::new(format!("M{n}"), "METHOD")).collect();
    let paper = |n: usize| Document::paper("题", &(0..=n).map(|m| format!("用M{m}算。")).collect::<String>());
    let (_, data) = data_of((0..20).map(paper).collect(), &terms);
    let entities = data["rankings"][0]["entities"].as_array().unwrap();
    assert_eq!(
        (entities.len(), &data["rankings"][0]["total"], &data["language"]),
        (15, &json!(20), &json!("zh"))
    );
    assert_eq!(
        (&entities[14]["name"]["zh"], entities[14]["quotes"].as_array().unwrap().len()),
        (&json!("M14"), 6)
    );
    assert_eq!(entities[0]["quotes"][0], json!([0, "用", "M0", "算。"]));
}

#[test]
fn markup_stays_text_and_nothing_is_fetched() {
    let title = "</script><img src=x onerror=alert(1)><!--";
    let (page, data) = data_of(vec![Document::paper(title, "GIS")], &[Term::new("GIS", "<b>")]);
    assert_eq!(data["papers"][0]["title"], title);
    assert!(["<img", "<b>", "<!--", "://", "innerHTML"].iter().all(|markup| !page.contains(markup)));
}
