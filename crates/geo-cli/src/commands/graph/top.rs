use anyhow::Result;
use geo_kg::{Filter, Ranked};
use serde_json::json;

use super::GraphOption;
use super::filter::{FilterOptions, kind};
use crate::output::report;

/// Rank entities by how many papers name them
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geokg graph top out --type method --with \"InSAR data\" --place Gansu --since 2015"
)]
pub struct Top {
    #[command(flatten)]
    graph: GraphOption,
    /// An entity type, or author, institution, journal, keyword or year [default: each entity type]
    #[arg(long = "type", value_name = "TYPE")]
    kinds: Vec<String>,
    /// How many of each type
    #[arg(short = 'n', long, value_name = "N", default_value_t = 15)]
    count: usize,
    /// Print them as JSON, each with its papers by year
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: FilterOptions,
}

impl Top {
    pub fn run(self) -> Result<()> {
        let graph = self.graph.load()?;
        let (filter, language) = (self.filter.filter(graph)?, graph.language());
        let mut kinds = self.kinds.iter().map(|name| kind(graph, name)).collect::<Result<Vec<_>>>()?;
        if kinds.is_empty() {
            kinds = graph.entity_types();
        }
        let (mut rows, mut text) = (Vec::new(), format!("Papers: {}", graph.search(&filter).len()));
        for kind in kinds {
            text += &format!("\n\n{}", kind.name());
            for Ranked { node, papers } in graph.top(kind, &filter).into_iter().take(self.count) {
                let names @ [zh, en] = node.both_names();
                text += &format!("\n{papers:>7}  {}", language.pick(names));
                let years = self.json.then(|| {
                    graph.trend(&Filter {
                        with: [vec![vec![node.id]], filter.with.clone()].concat(),
                        same_sentence: false,
                        ..filter
                    })
                });
                rows.push(json!({"id": node.id.to_string(), "type": kind.name(), "name": language.pick(names), "zh": zh, "en": en, "papers": papers, "years": years}));
            }
        }
        report(self.json, &rows.into(), &text)
    }
}
