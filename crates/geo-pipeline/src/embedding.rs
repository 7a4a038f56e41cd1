//! Word vectors from documents, with the types of their terms.

use std::path::{Path, PathBuf};

use geo_core::{Document, Progress, write_whole};
use geo_corpus::Preparer;
use geo_embed::{FileFormat, Flaws, Text, Tsne, Vectors};
use geo_view::{Map, MapPoint};
use rayon::prelude::*;

use crate::Result;

/// The text of `documents`, prepared on all threads. With no `preparer`, tokens are taken as they
/// are: those that a file gave, or else what stands between spaces, a line at a time.
///
/// # Errors
/// If a document cannot be read, or a temporary file cannot be written.
pub fn embedding_text(
    documents: impl Iterator<Item = geo_corpus::Result<Document>>,
    preparer: Option<&Preparer>,
) -> Result<Text> {
    let mut text = Text::new()?;
    for chunk in geo_corpus::in_chunks(documents) {
        let chunk = chunk?;
        if let Some(preparer) = preparer {
            let lines: Vec<_> = chunk.par_iter().map(|document| preparer.tokens(document.text())).collect();
            lines.iter().try_for_each(|tokens| text.push(tokens.iter().map(String::as_str)))?;
            continue;
        }
        for document in &chunk {
            let (whole, given) = (document.text(), &document.structure().tokens);
            if given.is_empty() {
                whole.lines().try_for_each(|line| text.push(line.split_whitespace()))?;
            } else {
                text.push(given.iter().map(|&token| &whole[token]).filter(|token| !token.trim().is_empty()))?;
            }
        }
    }
    Ok(text)
}

/// Where the types of the vectors at `path` are kept: beside them, since their formats have no place for types.
pub fn types_path(path: &Path) -> PathBuf {
    path.with_added_extension("types.tsv")
}

/// Saves vectors, and their types if they have any.
///
/// # Errors
/// If a file cannot be written.
pub fn save_vectors(vectors: &Vectors, path: &Path, format: FileFormat) -> Result<()> {
    vectors.save(path, format)?;
    let (terms, beside) = (vectors.terms(), types_path(path));
    if !terms.is_empty() {
        write_whole(&beside, |out| geo_corpus::write_terms(out, &terms))?;
    } else if beside.exists() {
        // It described the vectors that these replace.
        std::fs::remove_file(&beside).map_err(geo_core::Error::writing(&beside))?;
    }
    Ok(())
}

/// Loads vectors of any format, with the types that [`save_vectors`] left beside them.
///
/// # Errors
/// If a file cannot be read.
pub fn load_vectors(path: &Path) -> Result<(Vectors, Flaws)> {
    let (mut vectors, flaws) = Vectors::load(path)?;
    if types_path(path).exists() {
        vectors.add_types(&geo_corpus::read_terms(&types_path(path))?);
    }
    Ok((vectors, flaws))
}

/// The t-SNE map of some rows, each coloured by its first type, with the layout's divergence.
///
/// # Errors
/// As [`Tsne::layout`].
pub fn word_map<'a>(
    vectors: &'a Vectors,
    rows: &[usize],
    tsne: &Tsne,
    report: &mut dyn FnMut(Progress),
) -> Result<(Map<'a>, f64)> {
    let layout = tsne.layout(vectors, rows, report)?;
    let point = |(&row, at)| MapPoint { word: vectors.word(row), label: vectors.types(row).next(), at };
    Ok((Map::new(rows.iter().zip(layout.points).map(point).collect()), layout.divergence))
}
