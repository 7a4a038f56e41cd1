use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use geo_kg::oxrdf::{NamedNode, Triple};
use geo_kg::{Ontology, Syntax};
use geo_pipeline::Domain;

use crate::input::{Inputs, keep_apart};
use crate::output::{report, write_to};
use crate::sparql::Sparql;

/// Check, convert, query or add to an ontology
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  geokg ontology check drought")]
pub enum OntologyCommand {
    /// Count its parts, and report cycles and violations
    #[command(after_help = "Example:\n  geokg ontology check hazards.owl")]
    Check {
        #[command(flatten)]
        source: Source,
        /// Fail if there is a problem
        #[arg(long)]
        strict: bool,
        /// Print the report as JSON
        #[arg(long)]
        json: bool,
    },
    /// Write it as Turtle or RDF/XML
    #[command(after_help = "Example:\n  geokg ontology convert drought -o drought.owl")]
    Convert {
        #[command(flatten)]
        source: Source,
        /// Add all that follows from it
        #[arg(long)]
        inferred: bool,
        /// The syntax [default: rdf-xml if PATH ends in .owl, .rdf or .xml, else turtle]
        #[arg(long, value_name = "SYNTAX", ignore_case = true)]
        to: Option<SyntaxName>,
        /// The file to write, instead of standard output
        #[arg(short, long, value_name = "PATH")]
        output: Option<PathBuf>,
    },
    /// Ask in SPARQL, with the inferred facts
    #[command(
        after_help = "Example:\n  geokg ontology query drought \"SELECT ?c { ?c rdfs:subClassOf drought:Measure }\""
    )]
    Query {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        sparql: Sparql,
    },
    /// Add the corrected parts of places and lithologies to your own domain of survey reports
    #[command(after_help = "Example:\n  geokg ontology learn corrected.jsonl --domain my-surveys")]
    Learn {
        #[command(flatten)]
        inputs: Inputs,
        /// The domain's folder, which is made if it is not there
        #[arg(long, value_name = "DIR")]
        domain: PathBuf,
    },
    /// Say what a fact follows from
    #[command(
        after_help = "Example:\n  geokg ontology explain drought \"flash drought\" rdfs:subClassOf event"
    )]
    Explain {
        #[command(flatten)]
        source: Source,
        /// Each as a label, a prefixed name or an IRI
        #[arg(num_args = 3, required = true, value_names = ["SUBJECT", "PROPERTY", "OBJECT"])]
        fact: Vec<String>,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum SyntaxName {
    #[value(alias = "ttl")]
    Turtle,
    #[value(aliases = ["rdfxml", "rdf", "xml", "owl"])]
    RdfXml,
}

#[derive(clap::Args)]
pub struct Source {
    /// RDF/XML, Turtle or OWL/XML; or a domain, such as drought or landslide-survey
    #[arg(value_name = "FILE")]
    ontology: PathBuf,
    /// Another file to read with it, such as one that it imports
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
}

impl Source {
    fn load(&self) -> Result<Ontology> {
        let is_file =
            self.ontology.extension().is_some() && !self.ontology.is_dir() || self.ontology.is_file();
        let mut ontology = if is_file {
            Ontology::load(&self.ontology)?
        } else {
            Domain::load(&self.ontology)?.schema()?.ontology
        };
        ensure!(is_file || !ontology.is_empty(), "the domain {} has no ontology", self.ontology.display());
        for path in &self.with {
            ontology.extend(&Ontology::load(path)?);
        }
        Ok(ontology)
    }
}

impl OntologyCommand {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Check { source, strict, json } => {
                let found = source.load()?.check()?;
                report(json, &serde_json::to_value(&found)?, found.to_string().trim_end())?;
                ensure!(!strict || found.problems.is_empty(), "the ontology has problems");
                Ok(())
            }
            Self::Convert { source, inferred, to, output } => {
                let (ontology, path) = (source.load()?, output.as_deref());
                keep_apart(&[source.with, vec![source.ontology]].concat(), path)?;
                let syntax = match to {
                    Some(SyntaxName::Turtle) => Syntax::Turtle,
                    Some(SyntaxName::RdfXml) => Syntax::RdfXml,
                    None => path.map_or(Syntax::Turtle, Syntax::of_path),
                };
                let mut text = Vec::new();
                if inferred { ontology.with_inferred()? } else { ontology }.write(&mut text, syntax)?;
                write_to(path, |out| Ok(out.write_all(&text)?))
            }
            Self::Query { source, sparql } => sparql.answer(|| Ok(source.load()?.reason([])?)),
            Self::Learn { inputs, domain } => {
                let count = Domain::learn(&domain, &inputs.files()?.labelled()?)?;
                write_to(None, |out| Ok(writeln!(out, "New instances in {}: {count}", domain.display())?))
            }
            Self::Explain { source, fact } => explain(&source.load()?, &fact),
        }
    }
}

fn explain(ontology: &Ontology, names: &[String]) -> Result<()> {
    let term = |name: &String| match ontology.find(name)[..] {
        [iri] => Ok(NamedNode::new_unchecked(iri)),
        [] => NamedNode::new(ontology.expand(name))
            .ok()
            .with_context(|| format!("the ontology has nothing called {name:?}")),
        ref several => bail!("{name:?} could be several things\nhint: name one of {}", several.join(", ")),
    };
    let fact = Triple::new(term(&names[0])?, term(&names[1])?, term(&names[2])?);
    let language = if names.iter().any(|name| name.contains(geo_core::is_unspaced)) { "zh" } else { "en" };
    let proof = ontology
        .reason([])?
        .with_language(language)
        .explain(&fact)
        .context("that is not stated, and does not follow")?;
    write_to(None, |out| Ok(writeln!(out, "{}", proof.to_string().trim_end())?))
}
