use anyhow::{Result, ensure};
use geo_kg::survey::{SiteSummary, Surveyor};
use serde_json::json;

use super::GraphOption;
use crate::commands::facts::SiteOutput;
use crate::output::report;

const SHOWN: [&str; 7] = ["name", "class", "county", "township", "volume_m3", "bed_material", "stability"];

/// List the hazards of a graph of survey reports that meet some conditions
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geokg graph sites out --class 滑坡 --in 延安 --where \"体积>10万\" --where \"滑床=泥岩\""
)]
pub struct Sites {
    #[command(flatten)]
    graph: GraphOption,
    /// 滑坡, 崩塌, 泥石流 or 不稳定斜坡
    #[arg(long)]
    class: Option<String>,
    /// A province, city, county, township or village
    #[arg(long = "in", value_name = "PLACE")]
    place: Option<String>,
    /// Such as 体积>10万, 后壁.高<=800cm, 滑床=泥岩 or 诱因=降雨; all must hold
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<String>,
    #[command(flatten)]
    output: SiteOutput,
    /// Print the list as JSON
    #[arg(long, conflicts_with_all = ["to", "output"])]
    json: bool,
}

impl Sites {
    pub fn run(self) -> Result<()> {
        let (format, graph) = (self.output.format()?, self.graph.load()?);
        ensure!(
            graph.schema().surveys,
            "this graph has no survey reports\nhint: build one with --domain landslide-survey"
        );
        ensure!(
            format.is_some() || !self.output.is_given(),
            "a list of sites is not written as JSON Lines\nhint: use --json, or --to csv, xlsx or geojson"
        );
        let surveyor = Surveyor::new(graph.schema())?;
        let conditions = (self.class.iter().map(|class| surveyor.of_class(class)))
            .chain(self.place.iter().map(|place| surveyor.within(place)))
            .chain(self.conditions.iter().map(|condition| surveyor.condition(condition)))
            .collect::<Result<Vec<_>, _>>()?;
        let mut sites = surveyor.sites(graph.papers());
        sites.retain(|site| conditions.iter().all(|condition| condition.holds(site)));
        if let Some(format) = format {
            return self.output.write(&sites, format);
        }
        let summaries: Vec<_> =
            (1..).zip(&sites).map(|(number, site)| SiteSummary::new(number, site)).collect();
        let line =
            |summary: &SiteSummary| SHOWN.map(|column| summary.get(column).unwrap_or_default()).join("\t");
        let lines: Vec<_> = [SHOWN.join("\t")].into_iter().chain(summaries.iter().map(line)).collect();
        report(self.json, &json!(summaries), &lines.join("\n"))
    }
}
