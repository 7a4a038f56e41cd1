//! Models, vectors and graphs.

use std::io::sink;

use geo_core::{Document, Model};
use geo_embed::{Analogy, PairMethod, Search, Vectors};
use geo_kg::{Export, Filter, Graph};
use xxhash_rust::xxh3::xxh3_64;

use crate::{in_folder, parts};

/// With the length and checksum of its body, without which no change would get past the header.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    match bytes.split_at_checked(32).filter(|_| bytes.starts_with(b"geokg ")) {
        Some((header, body)) => {
            [&header[..16], &(body.len() as u64).to_le_bytes(), &xxh3_64(body).to_le_bytes(), body].concat()
        }
        None => bytes.to_vec(),
    }
}

fn try_out(model: &dyn Model) {
    let document = Document::new("钻孔中见黄铁矿。Pyrite, 12.5 m.");
    let _ = (model.tag(document.text()), model.marginals(&document), model.n_best(&document, 2));
}

/// A CRF or a network.
pub fn model(bytes: &[u8]) {
    in_folder(&[("a", &sealed(bytes))], |folder| {
        _ = geo_pipeline::load_model(folder.join("a")).map(|model| try_out(&*model))
    });
}

/// A BERT's configuration, its tokeniser's, its vocabulary and its weights.
pub fn bert(bytes: &[u8]) {
    let names = ["config.json", "tokenizer_config.json", "vocab.txt", "model.safetensors"];
    let files: Vec<_> = names.into_iter().zip(parts::<4>(bytes)).collect();
    in_folder(&files, |folder| _ = geo_pipeline::load_model(folder).map(|model| try_out(&*model)));
}

/// Vectors in any format, and the same bytes as an analogy.
pub fn vectors(bytes: &[u8]) {
    let _ = String::from_utf8_lossy(bytes).parse::<Analogy>();
    in_folder(&[("a", &sealed(bytes))], |folder| {
        let Ok((vectors, _)) = Vectors::load(folder.join("a")) else { return };
        let (first, search) = (vectors.words().next().unwrap_or_default(), Search::top(3));
        let _ = vectors.similar(first, &search);
        let _ = vectors.analogy(&Analogy::new(first, "黄铁矿", first), PairMethod::CosMul, &search);
    });
}

/// A graph.
pub fn graph(bytes: &[u8]) {
    in_folder(&[("a", &sealed(bytes))], |folder| {
        let Ok(graph) = Graph::load(folder.join("a")) else { return };
        for (kind, _) in graph.counts() {
            graph.top(kind, &Filter::default());
        }
        for node in graph.nodes().take(8) {
            graph.search(&Filter {
                with: vec![graph.find(&node.name, None).unwrap_or_default()],
                ..Filter::default()
            });
        }
        for format in [Export::Cypher, Export::Turtle, Export::Graphml, Export::Vosviewer] {
            let _ = graph.export(format, &mut sink());
        }
        geo_view::explorer(&graph);
        let _ = graph.reason();
        let _ = Graph::merge([graph.into_parts()]);
    });
}
