use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ValueEnum;
use geo_core::{Document, Tagger};
use geo_kg::survey::{Hazard, SiteFormat, write_record, write_sites};
use geo_pipeline::Domain;
use rayon::prelude::*;

use super::options::warn_of_languages;
use crate::input::{Inputs, keep_apart};
use crate::output::write_to;
use crate::progress::{counter, note};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FormatName {
    /// A record for each document
    Jsonl,
    /// A row for each hazard
    Csv,
    /// A row for each fact
    FactsCsv,
    /// A sheet of hazards and a sheet of facts
    Xlsx,
    /// A point for each hazard
    Geojson,
}

#[derive(clap::Args)]
pub struct SiteOutput {
    /// The format to write [default: the one that PATH ends in]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<FormatName>,
    /// The file to write, instead of standard output
    #[arg(short, long = "output", value_name = "PATH")]
    pub output: Option<PathBuf>,
}

impl SiteOutput {
    pub fn is_given(&self) -> bool {
        self.to.is_some() || self.output.is_some()
    }

    /// `None` for JSON Lines.
    pub fn format(&self) -> Result<Option<SiteFormat>> {
        let extension = self
            .output
            .as_deref()
            .and_then(Path::extension)
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        Ok(match self.to.or(FormatName::from_str(&extension, true).ok()) {
            Some(FormatName::Xlsx) if self.output.is_none() => {
                bail!("a workbook needs a file\nhint: add -o sites.xlsx")
            }
            None if matches!(&*extension, "xls" | "ods" | "tsv" | "shp" | "kml" | "docx" | "gz") => {
                bail!(
                    "facts are not written as .{extension}\nhint: end the name in .xlsx, .csv, .geojson or .jsonl"
                )
            }
            None | Some(FormatName::Jsonl) => None,
            Some(FormatName::Csv) => Some(SiteFormat::Csv),
            Some(FormatName::FactsCsv) => Some(SiteFormat::FactsCsv),
            Some(FormatName::Xlsx) => Some(SiteFormat::Xlsx),
            Some(FormatName::Geojson) => Some(SiteFormat::Geojson),
        })
    }

    pub fn write(&self, sites: &[Hazard], format: SiteFormat) -> Result<()> {
        write_to(self.output.as_deref(), |out| Ok(write_sites(sites, format, out)?))
    }
}

/// List the hazards of Chinese survey reports, with each fact and its sentence
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  geokg facts reports/ -o sites.xlsx\n  geokg facts report.docx --to geojson -o sites.geojson"
)]
pub struct Facts {
    #[command(flatten)]
    inputs: Inputs,
    /// A folder with your own domain, which extends the built-in one
    #[arg(long, default_value = Domain::SURVEYS)]
    domain: PathBuf,
    /// Tag the primitives with this model instead of the domain's
    #[arg(long)]
    model: Option<PathBuf>,
    /// Go by the primitives that the documents have, such as corrected ones
    #[arg(long, conflicts_with = "model")]
    tagged: bool,
    #[command(flatten)]
    output: SiteOutput,
}

/// How many hazards, facts and failed facts there were.
#[derive(Default)]
struct Tally([usize; 3]);

impl Tally {
    fn add(&mut self, hazards: &[Hazard]) {
        let facts = hazards.iter().flat_map(|hazard| &hazard.facts);
        let counts =
            [hazards.len(), facts.clone().count(), facts.filter(|fact| fact.problem.is_some()).count()];
        self.0.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    }
}

impl Facts {
    pub fn run(self) -> Result<()> {
        let (mut files, format) = (self.inputs.files()?, self.output.format()?);
        files.reader.whole_tables = true;
        keep_apart(files.paths.iter().chain(&self.model), self.output.output.as_deref())?;
        let mut tagger = Domain::load(&self.domain)?.tagger()?;
        if let Some(model) = &self.model {
            tagger = tagger.with_model(geo_pipeline::load_model(model)?);
        }
        let Some(surveyor) = tagger.surveyor() else {
            bail!(
                "{}: this domain is not for surveys\nhint: let it extend {}",
                self.domain.display(),
                Domain::SURVEYS
            )
        };
        let (counter, mut tally) = (counter("Reading"), Tally::default());
        let mut chunks = geo_corpus::in_chunks(files.stream()).map(|chunk| {
            let mut chunk = chunk?;
            if !self.tagged {
                tagger.tag_all(&mut chunk)?;
            }
            counter.inc(chunk.len() as u64);
            anyhow::Ok(chunk)
        });
        if let Some(format) = format {
            let mut documents: Vec<Document> = Vec::new();
            chunks.try_for_each(|chunk| chunk.map(|chunk| documents.extend(chunk)))?;
            let sites = surveyor.sites(&documents);
            tally.add(&sites);
            self.output.write(&sites, format)?;
        } else {
            write_to(self.output.output.as_deref(), |out| {
                chunks.try_for_each(|chunk| {
                    let chunk = chunk?;
                    let hazards: Vec<_> = chunk.par_iter().map(|document| surveyor.read(document)).collect();
                    hazards.iter().for_each(|hazards| tally.add(hazards));
                    counter.suspend(|| {
                        chunk
                            .iter()
                            .zip(&hazards)
                            .try_for_each(|(document, hazards)| write_record(document, hazards, &mut *out))
                    })?;
                    Ok(out.flush()?)
                })
            })?;
        }
        counter.finish_and_clear();
        warn_of_languages(&tagger);
        let [hazards, facts, failed] = tally.0;
        let failed = if failed > 0 {
            format!("; {failed} failed a check, and are listed with their problem")
        } else {
            String::new()
        };
        note(format_args!("Hazards: {hazards}, with {facts} facts{failed}"));
        Ok(())
    }
}
