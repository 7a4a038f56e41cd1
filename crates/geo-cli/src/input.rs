//! The files that a command reads.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail};
use geo_core::Corpus;
use geo_corpus::{Documents, Field, Log, Prose, Reader};

use crate::progress;

/// What became of a command's `INPUT`, which is told when the command ends.
pub static LOG: LazyLock<Log> = LazyLock::new(Log::default);

#[derive(clap::Args)]
pub struct Inputs {
    /// Exports, tables, reports, text or annotations: files, folders, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub paths: Vec<PathBuf>,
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
        let prose = if self.lines { Prose::Line } else { Prose::File };
        let mut files = Files::of(
            &self.paths,
            Reader { prose, columns: self.columns.clone(), log: LOG.clone(), ..Reader::default() },
        )?;
        files.reader.keeps_going = files.paths.len() > 1 && self.paths.iter().any(|path| path.is_dir());
        Ok(files)
    }
}

/// Refuses to go on if writing `output` would destroy one of `inputs`.
pub fn keep_apart<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>, output: Option<&Path>) -> Result<()> {
    let Some(output) = output.and_then(|path| path.canonicalize().ok()).filter(|path| path.is_file()) else {
        return Ok(());
    };
    // Naming either file of a brat pair reads both.
    let partner = ["txt", "ann"].map(|extension| output.with_extension(extension));
    let targets = if partner.contains(&output) && partner.iter().all(|path| path.is_file()) {
        partner.to_vec()
    } else {
        vec![output]
    };
    match inputs.into_iter().find(|input| input.canonicalize().is_ok_and(|input| targets.contains(&input))) {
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
    pub fn of<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>, reader: Reader) -> Result<Self> {
        let paths =
            inputs.into_iter().map(|input| reader.files(input)).collect::<Result<Vec<_>, _>>()?.concat();
        Ok(Self { paths, reader })
    }

    pub fn stream(&self) -> Documents<'_> {
        self.reader.open(&self.paths)
    }

    /// The corpus, unless there is nothing in it to learn or score.
    pub fn labelled(&self) -> Result<Corpus> {
        let reader = Reader { needs_labels: true, ..self.reader.clone() };
        let corpus = Self { paths: self.paths.clone(), reader }.corpus()?;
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
        let corpus = counter.wrap_iter(self.stream()).collect::<Result<_, _>>()?;
        // A long job may follow.
        if let Some(failure) = self.reader.log.summary().failures.first().filter(|_| self.reader.keeps_going)
        {
            progress::note(format_args!(
                "warning: going on without what cannot be read, such as {}",
                failure.lines().next().unwrap_or_default()
            ));
        }
        Ok(corpus)
    }
}
