use anyhow::Result;

use super::GraphOption;
use crate::sparql::Sparql;

/// Ask in SPARQL, over the graph, its ontology and what follows from them
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geokg graph query out \"SELECT ?name { ?paper rel:uses_method/gk:name ?name } LIMIT 9\""
)]
pub struct Query {
    #[command(flatten)]
    graph: GraphOption,
    #[command(flatten)]
    sparql: Sparql,
}

impl Query {
    pub fn run(self) -> Result<()> {
        self.sparql.answer(|| Ok(self.graph.load()?.reason()?))
    }
}
