use std::path::PathBuf;

use anyhow::Result;
use geo_pipeline::Folder;

use super::stats;

/// Make one graph of several, which is the same in any order
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg graph merge cnki wos -o both")]
pub struct Merge {
    /// Folders that `geokg build` wrote
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder to write, or to add them to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Print the new counts as JSON
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub fn run(self) -> Result<()> {
        let others: Vec<_> = self.folders.iter().map(Folder::new).collect();
        stats::print(&Folder::new(self.output).merge(&others)?, self.json)
    }
}

/// Take papers out of a graph
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg graph remove out 10.1000/example")]
pub struct Remove {
    /// The folder that `geokg build` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Each paper's id, DOI, title or file name
    #[arg(required = true, value_name = "PAPER")]
    papers: Vec<String>,
    /// Print the new counts as JSON
    #[arg(long)]
    json: bool,
}

impl Remove {
    pub fn run(self) -> Result<()> {
        stats::print(&Folder::new(self.folder).remove(&self.papers)?, self.json)
    }
}
