//! Small ontologies and queries that would take great memory or time.

use std::assert_matches;
use std::path::Path;

use geo_kg::{Ontology, ResultFormat};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn an_ontology_past_a_limit_is_refused() {
    let long = format!("http://example.org/{}", "a".repeat(20_000));
    let rdf = |attributes: &str, body: &str| {
        format!(
            r#"<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://example.org/" {attributes}>{body}</rdf:RDF>"#
        )
    };
    for (text, finding) in [
        (format!("@prefix : <{long}> .\n{}", ":a :p :o .\n".repeat(1000)), "200 times as long"),
        (rdf(&format!(r#"xml:base="{long}""#), &r#"<e:a xml:base=""/>"#.repeat(1000)), "200 times as long"),
        (rdf(&lines(1001, |index| format!(r#"xmlns:n{index}="urn:a" "#)), ""), "1000 attributes"),
        (rdf("", &"<e:a><e:p>".repeat(101)), "200 deep"),
    ] {
        let error = Ontology::parse(Path::new("a.owl"), text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(finding), "{error}");
    }
}

#[test]
fn a_chain_whose_closure_is_too_large_is_refused() {
    let chain = lines(10_000, |index| {
        format!("<urn:c{index}> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:c{}> .\n", index + 1)
    });
    let error = Ontology::parse(Path::new("a.ttl"), chain.as_bytes()).unwrap().check().unwrap_err();
    assert_matches!(error, geo_kg::Error::TooManyInferences { limit: 5_200_000 });
}

#[test]
fn a_query_past_a_limit_is_refused_and_its_strings_do_not_count() {
    let closure = Ontology::default().reason([]).unwrap();
    let ask = |body: String| closure.query(&format!("ASK {{ {body} }}"), &mut Vec::new(), ResultFormat::Tsv);
    for (body, finding) in [
        (format!("FILTER({}true{})", "!(".repeat(30), ")".repeat(30)), "20 levels"),
        ("?a ?b ?c . ".repeat(501), "500 patterns"),
        ("<< ".repeat(20_000), "20000 operators"),
    ] {
        assert!(ask(body).unwrap_err().to_string().contains(finding), "{finding}");
    }
    ask(format!("VALUES ?name {{ {} }}", r#""Mt. Isa (" <http://example.org/a.b> 1.5 "#.repeat(600)))
        .unwrap();
}
