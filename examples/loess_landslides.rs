//! The landslide paper from end to end: primitives, nested entities, knowledge elements, a graph.
//!
//! ```sh
//! cargo run --release --example loess_landslides [-- REPORTS [DIR]]
//! ```

use std::path::PathBuf;

use geo_core::{Tagger, write_whole};
use geo_kg::Graph;
use geo_kg::survey::{SiteFormat, write_sites};
use geo_pipeline::Domain;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let input = arguments.next().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/samples/survey.md").into());
    let output = PathBuf::from(arguments.next().unwrap_or("out/loess_landslides".into()));
    let mut reports = geo_corpus::read(input)?;

    // Section 3.2: the Soft-Lexicon BiLSTM-CRF tags the primitives.
    let domain = Domain::load(Domain::SURVEYS)?;
    domain.tagger()?.tag_all(&mut reports)?;

    // Section 3.3: places and lithologies are split.
    let (surveyor, mut first) = (domain.surveyor()?, reports[0].clone());
    surveyor.nest(&mut first)?;
    let tags: Vec<_> =
        first.entities().take(30).map(|entity| format!("{}/{}", entity.text(), entity.label())).collect();
    println!("{}\n", tags.join(" "));

    // Sections 3.4 and 4.3: facts get their concepts, and fill the knowledge elements.
    let sites = surveyor.sites(&reports);
    for all in sites.iter().take(1).map(|site| surveyor.elements(site)) {
        for (number, element) in (1..).zip(&all.elements) {
            println!("K{number} = {}", element.name);
            for fact in &element.properties {
                let factor = fact.factor().map_or("", |factor| &factor.zh);
                println!(
                    "    <{}: {}> {factor}",
                    fact.attribute.unwrap_or_default(),
                    fact.wording_with_condition()
                );
            }
        }
        for relation in &all.relations {
            println!(
                "({}, K{}, K{}) {}",
                relation.name,
                relation.from + 1,
                relation.to + 1,
                relation.modifiers.join(" ")
            );
        }
    }

    // Past the paper: a query across units, a workbook, a graph and a page.
    let conditions =
        [surveyor.within("延安")?, surveyor.condition("体积>10万")?, surveyor.condition("滑床=泥岩")?];
    let found = sites.iter().filter(|site| conditions.iter().all(|condition| condition.holds(site)));
    println!("\nIn 延安, over 100,000 m³, on mudstone: {:?}", Vec::from_iter(found.map(|site| &site.name)));
    write_whole(&output.join("sites.xlsx"), |out| write_sites(&sites, SiteFormat::Xlsx, out))?;
    let page = output.join("index.html");
    write_whole(&page, |out| out.write_all(geo_view::cards(&sites).as_bytes()))?;
    Graph::new(domain.schema()?, reports)?.save(output.join("graph.geokg"))?;
    println!("Open {}", page.display());
    Ok(())
}
