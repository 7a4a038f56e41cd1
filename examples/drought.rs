//! The drought paper from end to end: a labelled corpus, a tagger, a populated ontology.
//!
//! ```sh
//! cargo run --release --features torch --example drought [-- CORPUS [PAPERS [DIR]]]
//! ```
//!
//! With `--features torch` it trains the paper's BERT-BiLSTM-CRF, and otherwise its CRF baseline.
//! With no corpus it learns from the project's own written abstracts on drought.

use std::error::Error;
use std::path::PathBuf;

use geo_core::{Annotation, Corpus, Document, Tagger, write_whole};
use geo_kg::{Export, Graph, ResultFormat};
use geo_pipeline::{Arch, Domain, Preset, Training};

/// The paper's tags, and the domain's types for them.
const TAGS: [(&str, &str); 3] = [("MD", "METHOD"), ("DT", "DATA"), ("LC", "LOCATION")];

const INDIVIDUALS_BY_CLASS: &str = "SELECT ?class (COUNT(DISTINCT ?entity) AS ?individuals) {
    VALUES ?top { drought:Method drought:Data drought:Region drought:DroughtType drought:DroughtIndex drought:AffectedBody drought:Measure }
    ?top rdfs:label ?class FILTER(LANG(?class) = 'en')
    ?entity a ?top ; gk:name ?name
} GROUP BY ?class ORDER BY DESC(?individuals)";

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let domain = Domain::load("drought")?;
    let mut corpus = arguments.next().map_or_else(written_abstracts, |path| Ok(geo_corpus::read(path)?))?;
    for document in corpus.iter_mut() {
        let mut entities = document.annotations().to_vec();
        for entity in &mut entities {
            entity.label = TAGS
                .iter()
                .find(|(tag, _)| *tag == entity.label)
                .map_or(&*entity.label, |(_, label)| label)
                .to_owned();
        }
        document.set_entities(entities)?;
    }
    let mut papers = arguments.next().map_or_else(|| Ok(corpus.clone()), geo_corpus::read)?;
    let output = PathBuf::from(arguments.next().unwrap_or("out/drought".into()));

    let [train, dev, test] = corpus.split([8, 1, 1], 0);
    let arch = if cfg!(feature = "torch") { Arch::Network(Preset::BertBilstm) } else { Arch::Crf };
    println!("Training {} on {} documents", arch.name(), train.len());
    let model = Training::new(arch).run(&train, geo_core::Run { dev: Some(&dev), ..Default::default() })?;
    println!("Test F1: {:.1}", model.evaluate(&test)?.overall.f1());

    // The model finds methods, data and regions, and the ontology's terms the other classes.
    domain.tagger()?.with_model(model).tag_all(&mut papers)?;
    let graph = Graph::new(domain.schema()?, papers)?;
    let facts = graph.reason()?;
    facts.query(INDIVIDUALS_BY_CLASS, &mut std::io::stdout(), ResultFormat::Tsv)?;
    println!("Inferred facts: {}. Violations: {}.", facts.inferred().count(), facts.problems().len());

    let (ontology, page) = (output.join("drought.ttl"), output.join("index.html"));
    write_whole(&ontology, |out| graph.export(Export::Turtle, out))?;
    write_whole(&page, |out| out.write_all(geo_view::explorer(&graph).as_bytes()))?;
    println!("Open {} in Protégé, or {}", ontology.display(), page.display());
    Ok(())
}

fn written_abstracts() -> Result<Corpus, Box<dyn Error>> {
    let rows = include_str!("../models/labels/zh-written.jsonl").lines().filter(|row| row.contains('旱'));
    rows.map(|row| {
        let row: serde_json::Value = row.parse()?;
        let [title, text] = ["title", "abstract"].map(|field| row[field].as_str().unwrap_or_default());
        let mut paper = Document::paper(title, text);
        let bytes: Vec<_> =
            paper.text().char_indices().map(|(at, _)| at).chain([paper.text().len()]).collect();
        let spans: Vec<(usize, usize, String)> = serde_json::from_value(row["spans"].clone())?;
        paper.set_entities(
            spans
                .into_iter()
                .map(|(start, end, label)| Annotation::new(bytes[start]..bytes[end], label))
                .collect(),
        )?;
        Ok(paper)
    })
    .collect()
}
