use std::path::PathBuf;

use anyhow::{Context, Result};
use geo_kg::{NEO4J_IMPORT, Tables};
use geo_pipeline::Folder;

use super::GraphOption;
use crate::input::keep_apart;
use crate::output::write_to;
use crate::progress::note;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A script for Neo4j or another Cypher server
    Cypher,
    /// A folder of CSV files for neo4j-admin
    Neo4j,
    /// RDF with the ontology, for Protégé
    #[value(alias = "ttl")]
    Turtle,
    /// For Gephi
    Graphml,
    /// The co-occurrence network, as VOSviewer's JSON
    Vosviewer,
    /// A folder of CSV files for a spreadsheet
    Csv,
    /// An Excel workbook
    Xlsx,
}

/// Write a graph for another program
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg graph export out --to graphml -o graph.graphml")]
pub struct Export {
    #[command(flatten)]
    graph: GraphOption,
    /// The format to write [default: the one that PATH ends in]
    #[arg(long, value_name = "FORMAT", ignore_case = true, required_unless_present = "output")]
    to: Option<Format>,
    /// The file to write, instead of standard output; for neo4j and csv, the folder
    #[arg(short, long, value_name = "PATH", required_if_eq_any = [("to", "neo4j"), ("to", "csv"), ("to", "xlsx")])]
    output: Option<PathBuf>,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let (folder, path) = (Folder::new(&self.graph.folder), self.output.as_deref());
        keep_apart(
            &[self.graph.folder.clone(), folder.graph(), folder.documents(), folder.names(), folder.page()],
            path,
        )?;
        let extension =
            path.and_then(|path| path.extension()?.to_str()).filter(|&extension| extension != "csv");
        let to = self.to.or_else(|| clap::ValueEnum::from_str(extension?, true).ok()).context("the name does not tell the format\nhint: add --to, or end it in .xlsx, .graphml, .ttl or .cypher")?;
        let graph = self.graph.load()?;
        let tables =
            |format| anyhow::Ok(graph.export_tables(format, path.context("name a folder with -o")?)?);
        let format = match to {
            Format::Cypher => {
                note(format_args!(
                    "To load a large graph fast, first run these once:\n  {}",
                    graph.cypher_indexes().join("\n  ")
                ));
                geo_kg::Export::Cypher
            }
            Format::Turtle => geo_kg::Export::Turtle,
            Format::Graphml => geo_kg::Export::Graphml,
            Format::Vosviewer => geo_kg::Export::Vosviewer,
            Format::Xlsx => geo_kg::Export::Xlsx,
            Format::Csv => return tables(Tables::Csv),
            Format::Neo4j => {
                return tables(Tables::Neo4j).map(|()| {
                    note(format_args!("In that folder, with the database stopped, run:\n  {NEO4J_IMPORT}"))
                });
            }
        };
        write_to(path, |out| Ok(graph.export(format, out)?))
    }
}
