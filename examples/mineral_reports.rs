//! The mineral-reports paper: four embeddings, their neighbours and analogies side by side, a map.
//!
//! ```sh
//! cargo run --release --example mineral_reports [-- REPORTS [TERMS [DIR]]]
//! ```
//!
//! `REPORTS` is a file, or a folder of `.jsonl` or `.txt` files. `TERMS` adds your own lists to the
//! `minerals` domain, and is `REPORTS/vocabulary` if that exists.

use std::path::{Path, PathBuf};

use geo_core::write_whole;
use geo_corpus::{Preparation, Preparer};
use geo_embed::{Algorithm, Analogy, FileFormat, Neighbour, PairMethod, Search, TrainConfig, Tsne, Vectors};
use geo_pipeline::Domain;

type Answer<'a> = geo_embed::Result<Vec<Neighbour<'a>>>;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let reports = arguments.next().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/samples/reports").into());
    let lists = arguments.next().or(Some(reports.join("vocabulary")).filter(|lists| lists.exists()));
    let output = arguments.next().unwrap_or("out/mineral_reports".into());

    let mut terms = Domain::load("minerals")?.terms()?;
    terms.extend(lists.map(|lists| geo_corpus::read_terms(&lists)).transpose()?.unwrap_or_default());
    let mut documents = Vec::new();
    for file in geo_corpus::files(&reports)?.into_iter().filter(|file| is_report(file, &reports)) {
        documents.extend(geo_corpus::read(file)?);
    }

    // Section 3.1 prepares the text twice: whole, and filtered down to the vocabulary.
    let mut embeddings = Vec::new();
    for (kind, only_terms) in [("raw", false), ("terms", true)] {
        let preparer =
            Preparer::new(&Preparation { terms: terms.clone(), only_terms, ..Default::default() })?;
        let text = geo_pipeline::embedding_text(documents.iter().cloned().map(Ok), Some(&preparer))?;
        for (name, algorithm) in [("word2vec", Algorithm::SkipGram), ("fastText", Algorithm::FastText)] {
            // The paper keeps words that occur 300 times in 42.6 million tokens.
            let min_count = (text.tokens() / 140_000).max(10);
            let config = TrainConfig { min_count, epochs: Some(20), ..TrainConfig::new(algorithm) };
            let mut vectors = Vectors::train(&text, &config, &|_| {})?;
            vectors.add_types(&terms);
            println!("{name} {kind}: {} words from {} tokens", vectors.words().len(), text.tokens());
            geo_pipeline::save_vectors(
                &vectors,
                &output.join(format!("{name}-{kind}.geokg")),
                FileFormat::Native,
            )?;
            embeddings.push((format!("{name} {kind}"), vectors));
        }
    }

    // Tables 2 and 3, then the paper's open problem: answers of one type.
    let (top, towns) = (Search::top(10), Search::top(10).of_type("LOCATION"));
    for word in ["gold", "iron_ore", "kalgoorlie"] {
        compare(word, &embeddings, |vectors| vectors.similar(word, &top));
    }
    let analogy: Analogy = "kalgoorlie - gold + iron_ore".parse()?;
    compare(&analogy.to_string(), &embeddings, |vectors| vectors.analogy(&analogy, PairMethod::CosAdd, &top));
    compare(&format!("{analogy}, locations only"), &embeddings, |vectors| {
        vectors.analogy(&analogy, PairMethod::CosAdd, &towns)
    });

    // Figure 5 maps word2vec's terms.
    let vectors = &embeddings[2].1;
    let rows: Vec<usize> = (0..vectors.words().len()).collect();
    let (map, _) = geo_pipeline::word_map(vectors, &rows, &Tsne::default(), &mut |_| {})?;
    for (name, content) in [("map.html", map.page()), ("map.svg", map.svg())] {
        write_whole(&output.join(name), |out| out.write_all(content.as_bytes()))?;
    }
    println!("\nOpen {}", output.join("map.html").display());
    Ok(())
}

fn is_report(file: &Path, reports: &Path) -> bool {
    let is_text = file.extension().is_some_and(|extension| extension == "jsonl" || extension == "txt");
    file == reports || (file.parent() == Some(reports) && is_text)
}

fn compare(title: &str, embeddings: &[(String, Vectors)], ask: impl Fn(&Vectors) -> Answer) {
    let column = |(name, vectors): &(String, Vectors)| match ask(vectors) {
        Ok(found) => (
            name.clone(),
            found.iter().map(|answer| format!("{:.3} {}", answer.score, answer.word)).collect(),
        ),
        Err(_) => (name.clone(), vec!["(too rare in this text)".to_owned()]),
    };
    println!("\n{title}\n{}", geo_view::side_by_side(&embeddings.iter().map(column).collect::<Vec<_>>()));
}
