//! The geohazard paper from end to end: patterns, seeds, weak labels, a tagger, a graph, a page.
//!
//! ```sh
//! cargo run --release --example geohazard_literature [-- PAPERS [DIR]]
//! ```
//!
//! With `--features torch` it trains the paper's multi-branch BiGRU-CRF, and otherwise its baseline.

use std::path::PathBuf;

use geo_core::{Case, MatchOrder, Tagger, write_whole};
use geo_kg::{Filter, Graph, Kind};
use geo_pipeline::{Arch, Domain, Preset, Training};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let input =
        arguments.next().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/samples/papers.jsonl").into());
    let output = PathBuf::from(arguments.next().unwrap_or("out/geohazard_literature".into()));
    let mut papers = geo_corpus::read(input)?;

    // Section 4.1: patterns find seeds, and Algorithm 1 labels the corpus with them.
    let domain = Domain::load("geohazard")?;
    domain.dictionary(&domain.seeds(&papers)?, Case::Smart, MatchOrder::ByClass)?.tag_all(&mut papers)?;
    let [train, dev, test] = papers.clone().split([8, 1, 1], 0);

    // Section 4.2: the tagger.
    let arch = if cfg!(feature = "torch") { Arch::Network(Preset::MultiBigru) } else { Arch::Crf };
    println!("Training {} on {} papers", arch.name(), train.len());
    let model = Training::new(arch).run(&train, geo_core::Run { dev: Some(&dev), ..Default::default() })?;

    // Section 6.3. Like the paper's 94.19, this is agreement with the seeds, not accuracy.
    println!("F1 against the seeds' own labels: {:.2}", model.evaluate(&test)?.overall.f1());

    // Section 6.4: the graph.
    model.tag_all(&mut papers)?;
    let graph = Graph::new(domain.schema()?, papers)?;
    for label in domain.labels() {
        let top = graph.top(&Kind::Entity(label.as_str().into()), &Filter::default());
        let top: Vec<_> =
            top.iter().take(5).map(|ranked| format!("{} ({})", ranked.node.name, ranked.papers)).collect();
        println!("{label}: {}", top.join(", "));
    }
    graph.save(output.join("graph.geokg"))?;
    let (page, html) = (output.join("index.html"), geo_view::explorer(&graph));
    write_whole(&page, |out| out.write_all(html.as_bytes()))?;
    println!("Open {}", page.display());
    Ok(())
}
