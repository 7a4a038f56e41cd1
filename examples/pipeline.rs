//! All four papers in one run: weak labels, word vectors, a tagger on those vectors, an ontology,
//! and one graph of papers and survey reports.
//!
//! ```sh
//! cargo run --release --example pipeline [-- PAPERS [REPORTS [DIR]]]
//! ```
//!
//! With `--features torch` Soft-Lexicon reads the vectors. Otherwise they give the CRF its lexicon.

use std::collections::HashMap;
use std::path::PathBuf;

use geo_core::{Case, Lexicon, MatchOrder, Run, Tagger, Word};
use geo_corpus::{Preparation, Preparer};
use geo_embed::{Search, TrainConfig, Vectors};
use geo_kg::ResultFormat;
use geo_pipeline::{Arch, Domain, Folder, Preset, Source, Training, build};

/// Each province with its papers and its surveyed hazards, by way of the places inside it.
const BY_PROVINCE: &str = "SELECT ?province (COUNT(DISTINCT ?paper) AS ?papers) (COUNT(DISTINCT ?site) AS ?sites) {
    ?place gk:code ?code ; gk:name ?province FILTER (REGEX(?code, '^[0-9]{2}$'))
    { ?paper rel:in_location/rel:part_of? ?place } UNION { ?site a type:HAZARD ; rel:located_in/rel:part_of? ?place }
} GROUP BY ?province ORDER BY DESC(?sites) DESC(?papers) ?province LIMIT 5";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut arguments, samples) = (
        std::env::args_os().skip(1).map(PathBuf::from),
        PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("samples"),
    );
    let papers = geo_corpus::read(arguments.next().unwrap_or(samples.join("papers.jsonl")))?;
    let reports = geo_corpus::read(arguments.next().unwrap_or(samples.join("survey.md")))?;
    let folder = Folder::new(arguments.next().unwrap_or("out/pipeline".into()));

    // The geohazard paper: patterns find seeds, and the seeds label the papers.
    let literature = Domain::load("geohazard")?;
    let (seeds, mut labelled) = (literature.seeds(&papers)?, papers.clone());
    literature.dictionary(&seeds, Case::Smart, MatchOrder::ByClass)?.tag_all(&mut labelled)?;
    println!("{} seeds label {} papers", seeds.len(), labelled.len());

    // The mineral-reports paper: vectors in which each seed is one word, with its type.
    let preparer = Preparer::new(&Preparation { terms: seeds.clone(), ..Preparation::default() })?;
    let text = geo_pipeline::embedding_text(papers.iter().cloned().map(Ok), Some(&preparer))?;
    let mut vectors =
        Vectors::train(&text, &TrainConfig { min_count: 2, ..TrainConfig::default() }, &|_| {})?;
    vectors.add_types(&seeds);
    println!("{} words have vectors", vectors.words().len());

    // The landslide paper: a tagger that sees words by their vectors.
    let training = if cfg!(feature = "torch") {
        Training { vectors: Some(vectors.into()), ..Training::new(Arch::Network(Preset::SoftLexicon)) }
    } else {
        Training { lexicon: Some(classed_by_neighbours(&vectors)?), ..Training::new(Arch::Crf) }
    };
    let model = training.run(&labelled, Run::default())?;

    // The drought paper: the entities fill an ontology. The reports then join the same graph.
    let (drought, surveys) = (Domain::load("drought")?, Domain::load(Domain::SURVEYS)?);
    build(papers, &drought, Source::new(&drought.tagger()?.with_model(model)), &folder, &mut |_| {})?;
    let graph = build(reports, &surveys, Source::new(&surveys.tagger()?), &folder, &mut |_| {})?.graph;
    let facts = graph.reason()?;
    println!(
        "{} nodes, {} edges, {} inferred facts\n",
        graph.nodes().len(),
        graph.triples().len(),
        facts.inferred().count()
    );
    facts.query(BY_PROVINCE, &mut std::io::stdout(), ResultFormat::Tsv)?;
    println!("\nOpen {}", folder.page().display());
    Ok(())
}

/// Each word, with the commonest type among its nearest neighbours for its class.
fn classed_by_neighbours(vectors: &Vectors) -> Result<Lexicon, Box<dyn std::error::Error>> {
    let mut words = Vec::new();
    for word in vectors.words() {
        let mut votes = HashMap::<&str, usize>::new();
        for neighbour in vectors.similar(word, &Search::top(5))? {
            vectors.types(neighbour.row).for_each(|label| *votes.entry(label).or_default() += 1);
        }
        let class = votes.into_iter().max_by_key(|&(label, count)| (count, label));
        words.extend(
            class.map(|(label, _)| Word { class: label.to_owned(), ..Word::new(word.replace('_', " ")) }),
        );
    }
    Ok(Lexicon::new(words)?)
}
