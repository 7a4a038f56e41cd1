//! The library's tagging rate, for `compare.py`: `cargo bench --bench tagging -- MODEL CORPUS`.
//! It covers tokenising, the model, Viterbi and each entity's confidence.

use std::time::Instant;

use geo_core::{Characters, Tokenizer};

/// Characters a second, in the best run of at least three and a second.
fn rate(characters: usize, mut run: impl FnMut() -> geo_core::Result<()>) -> geo_core::Result<f64> {
    let mut best = 0.0f64;
    let first = Instant::now();
    for _ in (0..).take_while(|&runs| runs < 3 || first.elapsed().as_secs() < 1) {
        let started = Instant::now();
        run()?;
        best = best.max(characters as f64 / started.elapsed().as_secs_f64());
    }
    Ok(best.round())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let [model, corpus] = &paths[..] else {
        eprintln!("skipped: this benchmark needs MODEL CORPUS");
        return Ok(());
    };
    let (model, corpus) = (geo_pipeline::load_model(model)?, geo_corpus::read(corpus)?);
    let tokens = corpus
        .iter()
        .flat_map(|document| Characters.sentences(document))
        .map(|sentence| sentence.tokens.len())
        .sum();
    let batched = rate(tokens, || model.find_all(&corpus).map(drop))?;
    let one_by_one = rate(tokens, || corpus.iter().try_for_each(|document| model.find(document).map(drop)))?;
    println!("{}", serde_json::json!({"tokens": tokens, "batched": batched, "one_by_one": one_by_one}));
    Ok(())
}
