//! Vectors and terms, as the `embed` commands take and leave them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use geo_core::Term;
use geo_embed::{FileFormat, Flaws, Vectors};
use geo_pipeline::Domain;

use crate::input::keep_apart;
use crate::progress::note;

#[derive(clap::Args)]
pub struct Vocabulary {
    /// Take terms and their types from a domain, such as minerals
    #[arg(long)]
    domain: Option<PathBuf>,
    /// Take them from a table of term, tab and type, a list named after its type, or a folder of those
    #[arg(long, value_name = "PATH")]
    terms: Vec<PathBuf>,
}

impl Vocabulary {
    pub fn paths(&self) -> &[PathBuf] {
        &self.terms
    }

    pub fn terms(&self) -> Result<Vec<Term>> {
        let domain = self.domain.as_ref().map(Domain::load).transpose()?;
        let mut terms = domain.map(|domain| domain.terms()).transpose()?.unwrap_or_default();
        for path in &self.terms {
            terms.extend(geo_corpus::read_terms(path)?);
        }
        Ok(terms)
    }
}

/// The vectors at `path`, with their own types and those of `terms`.
pub fn load(path: &Path, terms: &[Term]) -> Result<Vectors> {
    let (mut vectors, Flaws { damaged_words, repeated_words }) = geo_pipeline::load_vectors(path)?;
    if damaged_words > 0 {
        note(format_args!(
            "warning: {}: words that are not valid UTF-8, kept with \u{FFFD} in place: {damaged_words}",
            path.display()
        ));
    }
    if repeated_words > 0 {
        note(format_args!(
            "warning: {}: rows left out because their word came before: {repeated_words}",
            path.display()
        ));
    }
    vectors.add_types(terms);
    Ok(vectors)
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    /// word2vec text, which is also fastText's .vec
    #[value(alias = "vec", alias = "word2vec")]
    Text,
    /// word2vec binary
    Binary,
    /// Text without a header
    Glove,
    /// geokg's own, which keeps subwords
    Native,
}

#[derive(clap::Args)]
pub struct VectorOutput {
    /// The file to write; the words' types go beside it, in VECTORS.types.tsv
    #[arg(short = 'o', long = "output", value_name = "VECTORS")]
    pub path: PathBuf,
    /// Its format [default: text for .txt and .vec, binary for .bin, else native]
    #[arg(long, value_name = "FORMAT")]
    to: Option<FormatName>,
}

impl VectorOutput {
    pub fn keep_apart<'a>(&self, inputs: impl Iterator<Item = &'a PathBuf> + Clone) -> Result<()> {
        anyhow::ensure!(
            self.path.as_os_str() != "-",
            "vectors need a file\nhint: name one with -o, such as vectors.txt"
        );
        keep_apart(inputs.clone(), Some(&self.path))?;
        keep_apart(inputs, Some(&geo_pipeline::types_path(&self.path)))
    }

    pub fn save(&self, vectors: &Vectors) -> Result<()> {
        let format = match self.to {
            None => FileFormat::of(&self.path),
            Some(FormatName::Text) => FileFormat::Text,
            Some(FormatName::Binary) => FileFormat::Binary,
            Some(FormatName::Glove) => FileFormat::Glove,
            Some(FormatName::Native) => FileFormat::Native,
        };
        geo_pipeline::save_vectors(vectors, &self.path, format)?;
        if vectors.has_subwords() && format != FileFormat::Native {
            note(format_args!(
                "note: this format holds whole words only; a .geokg file also gives vectors for unseen words"
            ));
        }
        Ok(())
    }
}
