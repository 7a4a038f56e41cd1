//! geokg's own format, which keeps only the n-gram buckets that are in use.

use std::path::Path;

use geo_core::{Floats, Format};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::subwords::{Ngrams, Subwords};
use crate::{Result, Vectors};

const FORMAT: Format = Format {
    magic: b"geokg vecs\0\0",
    version: 1,
    kind: "vector",
    remedy: "make vectors with `geokg embed train`",
};

/// MessagePack holds at most 4 GB in one value, so a matrix is stored in pieces of this many numbers.
const PIECE: usize = 1 << 24;

#[derive(Serialize, Deserialize)]
struct Stored {
    dimensions: usize,
    words: Vec<String>,
    rows: Vec<Floats>,
    ngrams: Option<Ngrams>,
    buckets: Vec<u32>,
    bucket_rows: Vec<Floats>,
}

pub(super) fn save(vectors: &Vectors, path: &Path) -> Result<()> {
    let pieces = |matrix: &Array2<f32>| {
        matrix.as_slice().expect("rows in order").chunks(PIECE).map(|piece| Floats(piece.to_vec())).collect()
    };
    let subwords = vectors.subwords.as_ref();
    let stored = Stored {
        dimensions: vectors.matrix.ncols(),
        words: vectors.words().map(str::to_owned).collect(),
        rows: pieces(&vectors.matrix),
        ngrams: subwords.map(|subwords| subwords.ngrams),
        buckets: subwords.map(|subwords| subwords.buckets.clone()).unwrap_or_default(),
        bucket_rows: subwords.map(|subwords| pieces(&subwords.rows)).unwrap_or_default(),
    };
    Ok(FORMAT.save(path, &stored)?)
}

pub(super) fn load(path: &Path) -> Result<Vectors> {
    Ok(assemble(FORMAT.load(path)?).ok_or_else(|| FORMAT.damaged(path, "its rows do not fit its words"))?)
}

fn assemble(Stored { dimensions, words, rows, ngrams, buckets, bucket_rows }: Stored) -> Option<Vectors> {
    let matrix = |count: usize, pieces: Vec<Floats>| {
        let mut values = Vec::new();
        pieces.into_iter().for_each(|piece| values.extend(piece.0));
        Array2::from_shape_vec((count, dimensions), values).ok()
    };
    let subwords = match ngrams {
        Some(ngrams) if ngrams.is_sound() && buckets.is_sorted() => {
            Some(Subwords { ngrams, rows: matrix(buckets.len(), bucket_rows)?, buckets })
        }
        Some(_) => return None,
        None => None,
    };
    let matrix = matrix(words.len(), rows)?;
    Vectors::assemble(words.into_iter().map(Into::into).collect(), matrix, subwords).ok()
}
