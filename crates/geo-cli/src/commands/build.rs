use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use geo_core::Tagger;
use geo_kg::{Filter, Graph};
use geo_pipeline::{Arch, Built, Event, Folder, Source, load_model_on, read_townships};
use serde_json::json;

use super::options::{DomainOption, TermOptions, warn_of_languages};
use super::training::{TrainingOptions, arch_parser};
use crate::input::{Inputs, LOG};
use crate::output::report;
use crate::progress::{Steps, note};

/// Build a knowledge graph and its page from papers, or add papers to one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  geokg build export.txt -o out\n  geokg build papers.jsonl -o out --terms seeds.tsv --train multi-bigru-crf\n  geokg build -o out    (applies the corrections in out/)",
mut_arg("paths", |inputs| inputs.required(false))
)]
pub struct Build {
    #[command(flatten)]
    inputs: Inputs,
    /// The folder for index.html, documents.jsonl, names.csv and the graph
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    domain: DomainOption,
    /// Find the entities with this model
    #[arg(long, conflicts_with_all = ["train", "terms"])]
    model: Option<PathBuf>,
    /// Train a model on the seeds' labels, keep it in DIR, and find the entities with it
    #[arg(long, value_name = "ARCH", value_parser = arch_parser(), ignore_case = true)]
    train: Option<Arch>,
    /// A table of Chinese townships, with columns code and name, to add to the gazetteer
    #[arg(long, value_name = "FILE")]
    townships: Option<PathBuf>,
    #[command(flatten)]
    terms: TermOptions,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingOptions,
}

impl Build {
    pub fn run(mut self) -> Result<()> {
        if self.inputs.paths.is_empty() {
            return self.rebuild();
        }
        let training = self.training.training(self.train)?;
        let device = training.device;
        anyhow::ensure!(
            self.train.is_some() || training.weak.is_none(),
            "--weak is a way to train\nhint: add --train crf"
        );
        let mut training = self.train.map(|_| training.check(&[]).map(|()| training)).transpose()?;
        let folder = Folder::new(&self.output);
        self.domain.domain = self.domain.domain.or_else(|| folder.domain());
        let (domain, townships) = (
            self.domain.load()?,
            self.townships.as_deref().map(read_townships).transpose()?.unwrap_or_default(),
        );
        let (mut files, own) = (self.inputs.files()?, domain.tagger()?);
        files.reader.whole_tables = own.surveyor().is_some();
        let corpus = files.corpus()?;

        let chosen: Option<Box<dyn Tagger>> = if let Some(model) = &self.model {
            Some(load_model_on(model, device)?)
        } else if self.terms.terms.is_some() || training.is_some() {
            let (terms, dictionary) = self.terms.load(&domain, &corpus)?;
            training
                .iter_mut()
                .flat_map(|training| &mut training.weak)
                .for_each(|weak| weak.terms = terms.as_slice().into());
            Some(Box::new(dictionary))
        } else {
            None
        };
        let mut steps = Steps::new();
        let built = geo_pipeline::build(
            corpus,
            &domain,
            Source { tagger: chosen.as_deref().unwrap_or(&own), training, townships },
            &folder,
            &mut |event| match event {
                Event::Tagging { done, total } => {
                    steps.show("Tagging", done as f64 / total as f64, String::new())
                }
                Event::Training(progress) => steps.training(progress),
            },
        )?;
        drop(steps);
        warn_of_languages(&own);
        // The program is about to end, and freeing a large graph takes a while.
        self.report(&std::mem::ManuallyDrop::new(built), &folder)
    }

    fn rebuild(&self) -> Result<()> {
        let sources = [&self.domain.domain, &self.model, &self.terms.terms, &self.townships];
        anyhow::ensure!(
            self.train.is_none() && sources.iter().all(|source| source.is_none()),
            "with no input, build only applies corrections\nhint: name the papers to tag them anew"
        );
        let folder = Folder::new(&self.output);
        self.report(&Built { graph: folder.rebuild()?, added: Default::default(), kept: 0 }, &folder)
    }

    fn report(&self, Built { graph, added, kept }: &Built, folder: &Folder) -> Result<()> {
        warn_of_versions(graph);
        let (papers, entities, relations) = (
            graph.papers().len(),
            graph.entity_types(),
            graph.triples().filter(|triple| !triple.evidence.is_empty()).count(),
        );
        let page = folder.page().display().to_string();
        let mut text = format!("Papers: {papers} ({} new", added.new);
        for (count, what) in [
            (added.replaced, "replaced"),
            (added.repeated, "given twice and counted once"),
            (*kept, "kept the entities that they came with"),
        ] {
            if count > 0 {
                text += &format!(", {count} {what}");
            }
        }
        text += &format!(")\nRelations: {relations}\n");
        let (mut counts, language) = (serde_json::Map::new(), graph.language());
        for kind in entities {
            let (label, top) = (kind.name(), graph.top(kind, &Filter::default()));
            let (count, top): (_, Vec<_>) = (
                top.len(),
                top.iter().take(3).map(|ranked| language.pick(ranked.node.both_names())).collect(),
            );
            // No report names a survey's parts and values by themselves.
            if count == 0 {
                continue;
            }
            counts.insert(label.to_owned(), count.into());
            text += &format!("{label}: {count}, led by {}\n", top.join(", "));
        }
        let value = json!({
            "papers": papers, "new": added.new, "replaced": added.replaced, "repeated": added.repeated, "kept": kept,
            "entities": counts, "relations": relations, "page": page, "input": LOG.summary(),
        });
        report(self.json, &value, &format!("{text}Open {page}"))
    }
}

/// Two reports under one file name may be a corrected one and its old self, or two from two folders.
fn warn_of_versions(graph: &Graph) {
    let mut reports = BTreeMap::<_, Vec<&str>>::new();
    for paper in graph.papers().iter().filter(|paper| paper.meta.file().is_some()) {
        reports
            .entry((paper.meta.file().unwrap_or_default(), &paper.meta.title))
            .or_default()
            .push(&paper.id);
    }
    for ((file, _), ids) in reports.into_iter().filter(|(_, ids)| ids.len() > 1).take(3) {
        note(format_args!(
            "warning: the graph has {} texts from a file called {file}\nhint: if one is outdated, take it out with `geokg graph remove`; their ids are {}",
            ids.len(),
            ids[..ids.len().min(5)].join(", ")
        ));
    }
}
