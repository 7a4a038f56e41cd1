use std::collections::BTreeMap;

use anyhow::Result;
use geo_kg::{Filter, Graph};
use serde_json::json;

use super::GraphOption;
use crate::output::report;

/// Count a graph's nodes, edges and years
#[derive(clap::Args)]
#[command(after_help = "Example:\n  geokg graph stats out")]
pub struct Stats {
    #[command(flatten)]
    graph: GraphOption,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
}

impl Stats {
    pub fn run(self) -> Result<()> {
        print(self.graph.load()?, self.json)
    }
}

pub fn print(graph: &Graph, json: bool) -> Result<()> {
    let types: Vec<_> = graph.counts().into_iter().map(|(kind, count)| (kind.name(), count)).collect();
    let mut relations = BTreeMap::<&str, usize>::new();
    graph.triples().for_each(|triple| *relations.entry(triple.relation).or_default() += 1);
    let (nodes, edges, years) = (graph.nodes().len(), graph.triples().len(), graph.trend(&Filter::default()));

    let row = |(name, count): (&str, usize)| format!("\n{count:>9}  {name}");
    let mut text = format!("Papers: {}", graph.papers().len());
    text.extend(
        years.keys().next().zip(years.keys().last()).map(|(first, last)| format!(", from {first} to {last}")),
    );
    text.extend([format!("\nNodes: {nodes}")].into_iter().chain(types.iter().copied().map(row)));
    text.extend([format!("\nEdges: {edges}")].into_iter().chain(relations.clone().into_iter().map(row)));
    let types: BTreeMap<_, _> = types.into_iter().collect();
    report(
        json,
        &json!({"papers": graph.papers().len(), "nodes": nodes, "edges": edges, "types": types, "relations": relations, "years": years}),
        &text,
    )
}
