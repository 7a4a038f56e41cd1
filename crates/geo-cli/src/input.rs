//! The files that a command reads.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use geo_core::{Corpus, Document};
use geo_corpus::{Documents, Prose, Reader};
use geo_pipeline::Folder;

use crate::progress;

#[derive(clap::Args)]
pub struct Inputs {
    /// Plain text, JSON Lines or CoNLL: files, folders, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    paths: Vec<PathBuf>,
    /// Take each line of plain text as a document, instead of each file
    #[arg(long)]
    lines: bool,
}

impl Inputs {
    pub fn files(&self) -> Result<Files> {
        let prose = if self.lines { Prose::Line } else { Prose::File };
        Files::of(&self.paths, Reader { prose, ..Reader::default() })
    }
}

/// Refuses to go on if writing `output` would destroy one of `inputs`.
pub fn keep_apart<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>, output: Option<&Path>) -> Result<()> {
    let Some(output) = output.and_then(|path| path.canonicalize().ok()).filter(|path| path.is_file()) else {
        return Ok(());
    };
    match inputs.into_iter().find(|input| input.canonicalize().is_ok_and(|input| input == output)) {
        Some(input) => {
            bail!("{}: this input would be overwritten\nhint: choose another output with -o", input.display())
        }
        None => Ok(()),
    }
}

pub struct Files {
    pub paths: Vec<PathBuf>,
    pub reader: Reader,
}

impl Files {
    /// What a build left under an input folder is passed over.
    pub fn of<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>, reader: Reader) -> Result<Self> {
        let mut paths = Vec::new();
        for input in inputs {
            let mut files = geo_corpus::files(input)?;
            files.retain(|file| file == input || !Folder::is_output(file));
            if files.is_empty() {
                bail!(
                    "{}: holds only an earlier build\nhint: name its documents.jsonl, or the papers",
                    input.display()
                );
            }
            paths.extend(files);
        }
        Ok(Self { paths, reader })
    }

    pub fn stream(&self) -> impl Iterator<Item = geo_corpus::Result<Document>> {
        self.paths.iter().flat_map(|path| {
            let documents = if path.as_os_str() == "-" {
                self.reader.stream(Path::new("standard input"), std::io::stdin().lock())
            } else {
                self.reader.open(path)
            };
            documents.unwrap_or_else(|error| -> Documents { Box::new(std::iter::once(Err(error))) })
        })
    }

    /// The corpus, unless there is nothing in it to learn or score.
    pub fn labelled(&self) -> Result<Corpus> {
        let corpus = self.corpus()?;
        if corpus.labels().is_empty() {
            bail!("{}: {}", self.paths[0].display(), geo_core::Error::NothingToLearn);
        }
        Ok(corpus)
    }

    /// Other files, read in the same way.
    pub fn others(&self, paths: &[PathBuf]) -> Result<Self> {
        Self::of(paths, self.reader.clone())
    }

    pub fn corpus(&self) -> Result<Corpus> {
        let counter = progress::counter("Reading");
        Ok(counter.wrap_iter(self.stream()).collect::<Result<_, _>>()?)
    }
}
