use std::cmp::Reverse;
use std::io::{self, Write};

use serde_json::json;

use crate::{Filter, Graph};

/// As many as VOSviewer itself proposes for a map.
const ITEMS: usize = 1000;

pub(super) fn write(graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    let (all, language) = (Filter::default(), graph.language());
    let kinds = graph.entity_types();
    let ranked = kinds
        .iter()
        .zip(1..)
        .flat_map(|(kind, cluster)| graph.top(kind, &all).into_iter().map(move |ranked| (ranked, cluster)));
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(ranked, _)| Reverse(ranked.papers));
    ranked.truncate(ITEMS);

    let items = ranked.iter().zip(1..).map(|((ranked, cluster), id)| {
        let years: Vec<_> = graph.mentions(ranked.node.id).filter_map(|triple| triple.paper?.meta.year).map(f64::from).collect();
        let mut item = json!({"id": id, "label": language.pick(ranked.node.both_names()), "cluster": cluster, "weights": {"Documents": ranked.papers}});
        if !years.is_empty() {
            item["scores"] = json!({"Avg. pub. year": years.iter().sum::<f64>() / years.len() as f64});
        }
        item
    });
    let pairs =
        graph.co_occurrence(&ranked.iter().map(|(ranked, _)| ranked.node.id).collect::<Vec<_>>(), &all);
    let links = pairs
        .into_iter()
        .map(|((a, b), papers)| json!({"source_id": a + 1, "target_id": b + 1, "strength": papers}));
    let clusters =
        kinds.iter().zip(1..).map(|(kind, cluster)| json!({"cluster": cluster, "label": kind.name()}));
    let [items, links, clusters]: [serde_json::Value; 3] =
        [items.collect(), links.collect(), clusters.collect()];
    writeln!(out, "{}", json!({"network": {"items": items, "links": links, "clusters": clusters}}))
}
