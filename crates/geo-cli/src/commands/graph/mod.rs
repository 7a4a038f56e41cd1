mod change;
mod export;
mod filter;
mod papers;
mod query;
mod sites;
mod stats;
mod top;

use std::path::PathBuf;

use anyhow::Result;
use geo_kg::Graph;
use geo_pipeline::Folder;

/// Ask a graph questions, merge graphs, or export one
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  geokg graph top out --type method --since 2015")]
pub enum GraphCommand {
    Stats(stats::Stats),
    Top(top::Top),
    Papers(papers::Papers),
    Sites(sites::Sites),
    Query(query::Query),
    Merge(change::Merge),
    Remove(change::Remove),
    Export(export::Export),
}

impl GraphCommand {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Stats(command) => command.run(),
            Self::Top(command) => command.run(),
            Self::Papers(command) => command.run(),
            Self::Sites(command) => command.run(),
            Self::Query(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Remove(command) => command.run(),
            Self::Export(command) => command.run(),
        }
    }
}

#[derive(clap::Args)]
struct GraphOption {
    /// The folder that `geokg build` wrote, or its graph.geokg
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl GraphOption {
    /// It is never freed: the program is about to end, and a large graph takes a while.
    fn load(&self) -> Result<&'static Graph> {
        let graph = if self.folder.is_file() {
            Graph::load(&self.folder)?
        } else {
            Folder::new(&self.folder).load()?
        };
        Ok(Box::leak(Box::new(graph)))
    }
}
