//! Where results go, and in what form.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ValueEnum;
use geo_core::{Document, Scheme, Tagger};
use geo_corpus::{Format, Losses};

use crate::progress;

/// Standard output. It remembers being closed, since writers wrap that error in their own.
struct Pipe {
    is_closed: bool,
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut out = io::stdout().lock();
        let written = out.write_all(bytes).and_then(|()| out.flush());
        self.is_closed |= written.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        written.map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes to a file, whole or not at all, or else to standard output.
pub fn write_to(path: Option<&Path>, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let Some(path) = path.filter(|path| path.as_os_str() != "-") else {
        let mut out = BufWriter::with_capacity(1 << 16, Pipe { is_closed: false });
        let written = write(&mut out).and_then(|()| Ok(out.flush()?));
        return if out.get_ref().is_closed {
            Err(io::Error::from(io::ErrorKind::BrokenPipe).into())
        } else {
            written
        };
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
enum FormatName {
    Jsonl,
    Conll,
    Brat,
    Doccano,
    LabelStudio,
    Cluener,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SchemeName {
    Io,
    Iob1,
    #[value(alias = "iob2")]
    Bio,
    #[value(alias = "iobes")]
    Bioes,
    Bmes,
    Bilou,
}

#[derive(clap::Args)]
pub struct DocumentOutput {
    /// The format to write [default: conll if PATH ends in .conll or a scheme, else jsonl]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<FormatName>,
    /// The tags of CoNLL output [default: bio, or the one that PATH ends in]
    #[arg(long, ignore_case = true)]
    scheme: Option<SchemeName>,
    /// The file to write, instead of standard output; for brat, the folder
    #[arg(short, long = "output", value_name = "PATH", required_if_eq("to", "brat"))]
    pub output: Option<PathBuf>,
}

impl DocumentOutput {
    /// `None` for brat.
    fn format(&self) -> Result<Option<Format>> {
        let extension = self.output.as_deref().and_then(Path::extension).unwrap_or_default();
        let extension = extension.to_string_lossy().to_lowercase();
        let named_scheme = self.scheme.or(SchemeName::from_str(&extension, true).ok());
        let conll = Format::Conll(match named_scheme {
            Some(SchemeName::Io) => Scheme::Io,
            Some(SchemeName::Iob1) => Scheme::Iob1,
            Some(SchemeName::Bio) | None => Scheme::Bio,
            Some(SchemeName::Bioes) => Scheme::Bioes,
            Some(SchemeName::Bmes) => Scheme::Bmes,
            Some(SchemeName::Bilou) => Scheme::Bilou,
        });
        Ok(Some(match (self.to, extension.as_str()) {
            (_, "gz") | (None, "csv" | "tsv" | "xls" | "xlsx" | "ris" | "bib" | "docx" | "pdf") => {
                bail!("documents are not written as .{extension}\nhint: end the name in .jsonl or .conll")
            }
            (Some(FormatName::Brat), _) => return Ok(None),
            (Some(FormatName::Doccano), _) => Format::Doccano,
            (Some(FormatName::LabelStudio), _) => Format::LabelStudio,
            (Some(FormatName::Cluener), _) => Format::Cluener,
            (Some(FormatName::Conll), _) | (None, "conll") => conll,
            (None, _) if named_scheme.is_some() => conll,
            (Some(FormatName::Jsonl) | None, _) => Format::Jsonl,
        }))
    }

    /// Writes `documents`, after `tagger` has replaced their entities if there is one.
    pub fn write(
        &self,
        documents: impl Iterator<Item = geo_corpus::Result<Document>>,
        tagger: Option<&dyn Tagger>,
    ) -> Result<()> {
        let doing = if tagger.is_some() { "Tagging" } else { "Converting" };
        self.write_after(documents, doing, |chunk| Ok(tagger.map_or(Ok(()), |tagger| tagger.tag_all(chunk))?))
    }

    /// Writes `documents`, after `change` has had them.
    pub fn write_after(
        &self,
        documents: impl Iterator<Item = geo_corpus::Result<Document>>,
        doing: &'static str,
        change: impl Fn(&mut [Document]) -> Result<()>,
    ) -> Result<()> {
        let (format, path, counter) = (self.format()?, self.output.as_deref(), progress::counter(doing));
        let mut chunks = geo_corpus::in_chunks(documents).map(|chunk| {
            let mut chunk = chunk?;
            change(&mut chunk)?;
            counter.inc(chunk.len() as u64);
            anyhow::Ok(chunk)
        });
        let mut losses = Losses::default();
        let mut write = |format: Format, out: &mut dyn Write, chunk: Vec<Document>| {
            counter.suspend(|| format.write(&mut *out, &chunk).map(|lost| losses.extend(lost)))?;
            Ok(out.flush()?)
        };
        match format {
            Some(format) if format.streams() => {
                write_to(path, |out| chunks.try_for_each(|chunk| write(format, out, chunk?)))?
            }
            Some(format) => {
                write_to(path, |out| write(format, out, chunks.collect::<Result<Vec<_>>>()?.concat()))?
            }
            None => {
                losses = geo_corpus::write_brat(
                    path.unwrap_or(".".as_ref()),
                    &chunks.collect::<Result<Vec<_>>>()?.concat(),
                )?
            }
        }
        counter.finish_and_clear();
        if losses != Losses::default() {
            progress::note(format_args!(
                "warning: left out, since the format has no place for them: {losses}"
            ));
        }
        Ok(())
    }
}
