//! The library's times on word vectors, for `compare.py`: `cargo bench --bench vectors -- VECTORS ANALOGIES`.

use std::path::Path;
use std::time::Instant;

use geo_embed::{PairMethod, Search, Test, Tsne, Vectors};

fn clocked<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = work();
    (started.elapsed().as_secs_f64(), result)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let [vectors, analogies] = &paths[..] else {
        eprintln!("skipped: this benchmark needs VECTORS ANALOGIES");
        return Ok(());
    };
    let (load, loaded) = clocked(|| Vectors::load(vectors));
    let (vectors, _) = loaded?;

    let ask =
        || vectors.words().take(1000).try_for_each(|word| vectors.similar(word, &Search::top(10)).map(drop));
    ask()?;
    let neighbours = (0..3).map(|_| clocked(ask).0).fold(f64::MAX, f64::min);

    let (analogies, scored) = clocked(|| -> Result<usize, Box<dyn std::error::Error>> {
        let path = Path::new(analogies);
        match Test::from_rows(path, &geo_corpus::read_rows(path)?)? {
            Test::Analogies(test) => Ok(test.score(&vectors, PairMethod::CosAdd, 30_000).len()),
            Test::Pairs(_) => Err("this is a file of pairs".into()),
        }
    });
    scored?;

    let rows: Vec<usize> = (0..vectors.words().len().min(10_000)).collect();
    let (map, layout) = clocked(|| Tsne::default().layout(&vectors, &rows, &mut |_| {}));
    let points = layout?.points;
    println!(
        "{}",
        serde_json::json!({"load": load, "neighbours": neighbours, "analogies": analogies, "map": map, "points": points})
    );
    Ok(())
}
