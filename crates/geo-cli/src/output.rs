//! Where results go, and in what form.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ValueEnum;
use geo_core::{Document, Scheme, Tagger};

use crate::progress;

/// Writes to a file, whole or not at all, or else to standard output.
pub fn write_to(path: Option<&Path>, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let Some(path) = path.filter(|path| path.as_os_str() != "-") else {
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        write(&mut out)?;
        return Ok(out.flush()?);
    };
    let mut cause = None;
    let written = geo_core::write_whole(path, |out| {
        write(out).map_err(|error| {
            // A fault in the input is not one of the output file.
            error.downcast().unwrap_or_else(|other| {
                cause = Some(other);
                io::ErrorKind::Interrupted.into()
            })
        })
    });
    cause.map_or_else(|| Ok(written?), Err)
}

/// Prints a report, as JSON or for people.
pub fn report(json: bool, value: &serde_json::Value, text: &str) -> Result<()> {
    write_to(None, |out| Ok(if json { writeln!(out, "{value}") } else { writeln!(out, "{text}") }?))
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Jsonl,
    Conll,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SchemeName {
    Io,
    Bio,
    Bioes,
    Bmes,
}

#[derive(clap::Args)]
pub struct DocumentOutput {
    /// The format to write [default: conll if PATH ends in .conll or a scheme, else jsonl]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    /// The tags of CoNLL output [default: bio, or the one that PATH ends in]
    #[arg(long)]
    scheme: Option<SchemeName>,
    /// The file to write, instead of standard output
    #[arg(short, long = "output", value_name = "PATH")]
    pub output: Option<PathBuf>,
}

impl DocumentOutput {
    /// Writes `documents`, after `tagger` has replaced their entities if there is one.
    pub fn write(
        &self,
        documents: impl Iterator<Item = geo_corpus::Result<Document>>,
        tagger: Option<&dyn Tagger>,
    ) -> Result<()> {
        let extension = self.output.as_deref().and_then(Path::extension).unwrap_or_default();
        let extension = extension.to_string_lossy().to_lowercase();
        let named_scheme = SchemeName::from_str(&extension, true).ok();
        let format = match (self.to, extension.as_str()) {
            (_, "gz") | (None, "csv" | "tsv" | "xls" | "xlsx") => {
                bail!("documents are not written as .{extension}\nhint: end the name in .jsonl or .conll")
            }
            (Some(format), _) => format,
            (None, _) if extension == "conll" || named_scheme.is_some() => Format::Conll,
            (None, _) => Format::Jsonl,
        };
        let scheme = match self.scheme.or(named_scheme) {
            Some(SchemeName::Io) => Scheme::Io,
            Some(SchemeName::Bio) | None => Scheme::Bio,
            Some(SchemeName::Bioes) => Scheme::Bioes,
            Some(SchemeName::Bmes) => Scheme::Bmes,
        };
        let mut dropped = 0;
        write_to(self.output.as_deref(), |out| {
            let counter = progress::counter(if tagger.is_some() { "Tagging" } else { "Converting" });
            for chunk in geo_corpus::in_chunks(documents) {
                let mut chunk = chunk?;
                tagger.map(|tagger| tagger.tag_all(&mut chunk)).transpose()?;
                counter.inc(chunk.len() as u64);
                counter.suspend(|| {
                    match format {
                        Format::Jsonl => geo_corpus::write_jsonl(&mut *out, &chunk)?,
                        Format::Conll => dropped += geo_corpus::write_conll(&mut *out, &chunk, &scheme)?,
                    }
                    out.flush()
                })?;
            }
            Ok(())
        })?;
        if dropped > 0 {
            progress::note(format_args!(
                "warning: entities left out, since they overlap a longer one or lie outside the given tokens: {dropped}"
            ));
        }
        Ok(())
    }
}
