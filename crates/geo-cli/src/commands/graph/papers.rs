use anyhow::Result;
use geo_core::{excerpt, one_line};
use geo_kg::Hit;
use serde_json::json;

use super::GraphOption;
use super::filter::FilterOptions;
use crate::output::report;

/// List papers, with the sentences that name what you ask for
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geokg graph papers out --with nickel --with komatiite --place Kambalda --same-sentence"
)]
pub struct Papers {
    #[command(flatten)]
    graph: GraphOption,
    /// Print them as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: FilterOptions,
}

impl Papers {
    pub fn run(self) -> Result<()> {
        let graph = self.graph.load()?;
        let hits = graph.search(&self.filter.filter(graph)?);
        let (mut rows, mut text) = (Vec::new(), format!("Papers: {}", hits.len()));
        for Hit { paper, sentences } in hits {
            let title = paper.meta.title.clone().unwrap_or_else(|| excerpt(paper.text()));
            let year = paper.meta.year.map(|year| format!(" ({year})")).unwrap_or_default();
            let file = paper.meta.file().map(|file| format!("  [{file}]")).unwrap_or_default();
            text += &format!("\n{}{year}  {}{file}", paper.id, one_line(&title));
            text.extend(sentences.iter().map(|sentence| format!("\n    {}", one_line(sentence))));
            rows.push(json!({"id": paper.id, "title": paper.meta.title, "year": paper.meta.year, "file": paper.meta.file(), "sentences": sentences}));
        }
        report(self.json, &rows.into(), &text)
    }
}
