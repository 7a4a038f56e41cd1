//! The files that a command reads.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail};
use geo_core::Corpus;
use geo_corpus::{Documents, Field, Log, Prose, Reader};
use geo_pipeline::Folder;

use crate::progress;

/// What became of a command's `INPUT`, which is told when the command ends.
pub static LOG: LazyLock<Log> = LazyLock::new(Log::default);

#[derive(clap::Args)]
pub struct Inputs {
    /// Exports, tables, reports, text or annotations: files, folders, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    paths: Vec<PathBuf>,
    /// Take each line of plain text as a document, instead of each file
    #[arg(long)]
    lines: bool,
    /// A table's column for title, abstract, text, authors, affiliations, keywords, year, journal, doi or id
    #[arg(long = "column", value_name = "FIELD=HEADING", value_parser = column)]
    columns: Vec<(Field, String)>,
}

fn column(argument: &str) -> Result<(Field, String), &'static str> {
    let (field, heading) =
        argument.split_once('=').ok_or("write the field, = and the heading, as in abstract=Summary")?;
    Ok((Field::named(field).ok_or("there is no such field; --help lists them")?, heading.to_owned()))
}

impl Inputs {
    /// In a folder, one file that cannot be read does not stop the others.
    pub fn files(&self) -> Result<Files> {
        let mut files = self.every_file()?;
        files.reader.keeps_going = files.paths.len() > 1 && self.paths.iter().any(|path| path.is_dir());
        Ok(files)
    }

    /// For a corpus, which is no use in part.
    pub fn every_file(&self) -> Result<Files> {
        let prose = if self.lines { Prose::Line } else { Prose::File };
        Files::of(
            &self.paths,
            Reader { prose, columns: self.columns.clone(), log: LOG.clone(), ..Reader::default() },
        )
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

    pub fn stream(&self) -> Documents<'_> {
        self.reader.open(&self.paths)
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
        Self::of(paths, Reader { keeps_going: false, ..self.reader.clone() })
    }

    pub fn corpus(&self) -> Result<Corpus> {
        let counter = progress::counter("Reading");
        Ok(counter.wrap_iter(self.stream()).collect::<Result<_, _>>()?)
    }
}
