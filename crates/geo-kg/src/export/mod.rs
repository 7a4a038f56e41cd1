//! The graph in other programs' formats.

mod cypher;
mod graphml;
mod rdf;
mod rows;
mod tables;
mod vosviewer;

use std::io::{self, Write};
use std::path::Path;

use geo_core::write_whole;

pub(crate) use self::rows::{Cell, text};
pub use self::tables::NEO4J_IMPORT;
pub(crate) use self::tables::{Table, write_workbook};
use crate::{Graph, Result};

/// A format that is one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Export {
    /// A script that can be run twice, for Neo4j or another Cypher server.
    Cypher,
    /// RDF with the ontology, for Protégé or a triple store.
    Turtle,
    /// For Gephi or Cytoscape.
    Graphml,
    /// The co-occurrence network of the commonest entities, as VOSviewer's JSON.
    Vosviewer,
    /// A workbook with a sheet each of nodes, edges and papers.
    Xlsx,
}

/// A format that is a folder of tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tables {
    /// `nodes.csv`, `edges.csv` and `papers.csv`, for a spreadsheet.
    Csv,
    /// `nodes.csv` and `relationships.csv`, for [`NEO4J_IMPORT`].
    Neo4j,
}

impl Graph {
    /// Writes the whole graph.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn export(&self, format: Export, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Export::Cypher => cypher::write(self, out),
            Export::Turtle => rdf::write(self, out),
            Export::Graphml => graphml::write(self, out),
            Export::Vosviewer => vosviewer::write(self, out),
            Export::Xlsx => write_workbook(tables::for_people(self), out),
        }
    }

    /// Writes each table into `folder`, whole or not at all.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn export_tables(&self, format: Tables, folder: &Path) -> Result<()> {
        let tables = if format == Tables::Csv { tables::for_people(self) } else { tables::for_neo4j(self) };
        for table in tables {
            write_whole(&folder.join(table.name).with_extension("csv"), |out| table.write_csv(format, out))?;
        }
        Ok(())
    }
}
