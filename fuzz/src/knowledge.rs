//! The parsers of `geo-kg`.

use std::io::sink;
use std::path::Path;
use std::sync::LazyLock;

use geo_core::{Annotation, Document, Tagger};
use geo_kg::survey::{Amount, SiteFormat, write_record, write_sites};
use geo_kg::{EntityType, Gazetteer, Graph, Ontology, Schema, Syntax};
use geo_pipeline::{Domain, DomainTagger};

use crate::documents::read;
use crate::parts;

/// Turtle, RDF/XML and OWL/XML. What we write of an ontology reads back whole.
pub fn ontology(bytes: &[u8]) {
    let Ok(ontology) = Ontology::parse(Path::new("a.owl"), bytes) else { return };
    let _ = ontology.check().map(|report| report.to_string());
    for syntax in [Syntax::Turtle, Syntax::RdfXml] {
        let mut text = Vec::new();
        if ontology.write(&mut text, syntax).is_ok() && !ontology.is_empty() {
            let again = Ontology::parse(Path::new("a.owl"), &text).expect("our own output");
            assert_eq!(again.len(), ontology.len());
        }
    }
}

/// The names of places and methods. Every second stretch between `|` marks is an entity.
pub fn names(bytes: &[u8]) {
    let marked = String::from_utf8_lossy(bytes);
    let (mut paper, mut entities, mut end) = (Document::new(marked.replace('|', "")), Vec::new(), 0);
    for (index, stretch) in marked.split('|').enumerate() {
        end += stretch.len();
        if index % 2 == 1 && !stretch.is_empty() {
            entities.push(Annotation::new(end - stretch.len()..end, ["LOCATION", "METHOD"][index / 2 % 2]));
        }
    }
    paper.set_entities(entities).expect("spans that fit");
    Gazetteer::default().find(paper.text());
    let mut schema = Schema::default();
    schema.add_type(EntityType { label: "LOCATION".into(), places: true, ..EntityType::default() });
    geo_view::explorer(&Graph::new(schema, [paper]).expect("a graph"));
}

/// A survey report in Markdown, then a condition on its sites.
pub fn survey(bytes: &[u8]) {
    static TAGGER: LazyLock<DomainTagger> = LazyLock::new(|| {
        Domain::load(Domain::SURVEYS).and_then(|domain| domain.tagger()).expect("a built-in domain")
    });
    let ([report, condition], surveyor) = (parts(bytes), TAGGER.surveyor().expect("a domain of surveys"));
    let (mut reports, condition) = (read("a.md", report), String::from_utf8_lossy(condition));
    Amount::parse(&condition);
    TAGGER.tag_all(&mut reports).expect("spans that fit");
    let sites = surveyor.sites(&reports);
    for site in &sites {
        surveyor.elements(site);
        let _ = surveyor.condition(&condition).map(|condition| condition.holds(site));
    }
    write_sites(&sites, SiteFormat::Geojson, &mut sink()).expect("writing to nowhere");
    geo_view::cards(&sites);
    for report in &reports {
        write_record(report, &surveyor.read(report), &mut sink()).expect("writing to nowhere");
        surveyor.nest(&mut report.clone()).expect("spans that fit");
    }
}
