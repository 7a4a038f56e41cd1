//! The geohazard paper's Figures 6 to 8, with the papers behind each bar.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use geo_core::{Span, excerpt};
use geo_kg::{Graph, Mention, NodeId, Paper};
use serde::{Deserialize, Serialize};

use crate::page::Page;

const TOP: usize = 15;
const SPELLINGS: usize = 12;

const PAGE: Page = Page {
    body: include_str!("../assets/overview.html"),
    style: include_str!("../assets/overview.css"),
    script: include_str!("../assets/overview.js"),
};

/// What a page calls an entity or a type, in each of its languages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Heading {
    /// In Chinese.
    pub zh: String,
    /// In English.
    pub en: String,
}

#[derive(Serialize)]
struct Data<'a> {
    language: &'static str,
    paper_count: usize,
    edge_count: usize,
    rankings: Vec<Ranking<'a>>,
    papers: Vec<Citation<'a>>,
}

#[derive(Serialize)]
struct Ranking<'a> {
    heading: Heading,
    total: usize,
    entities: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: Heading,
    /// Its commonest spellings.
    spellings: Vec<String>,
    /// A paper's number, then its sentence before, at and after the name.
    quotes: Vec<(usize, &'a str, &'a str, &'a str)>,
}

#[derive(Serialize)]
struct Citation<'a> {
    title: String,
    id: &'a str,
    year: Option<i32>,
    journal: Option<&'a str>,
}

/// A page with the top 15 entities of each type, and the papers and sentences behind each.
/// The types in `headings` come first, in that order.
pub fn overview(graph: &Graph, headings: &[(&str, &Heading)]) -> String {
    let mut counts: Vec<_> = graph.entity_counts().into_iter().collect();
    let place = |label: &str| headings.iter().position(|&(known, _)| known == label);
    counts.sort_by_key(|&(label, _)| place(label).unwrap_or(usize::MAX));

    let mut citations = Citations::default();
    let mut rankings = Vec::new();
    for (label, total) in counts {
        let plain = || Heading { zh: label.to_owned(), en: label.to_owned() };
        let entities = graph.top(label, TOP).into_iter().map(|entity| {
            let mut mentions: Vec<Mention> = graph.mentions(entity.id).collect();
            mentions.sort_unstable_by_key(|m| (Reverse(m.paper.meta.year), &m.paper.id, m.id));
            let [zh, en] = entity.names;
            Entry {
                name: Heading { zh, en },
                spellings: graph.spellings(entity.id).into_iter().take(SPELLINGS).collect(),
                quotes: mentions.into_iter().map(|mention| citations.quote(mention)).collect(),
            }
        });
        let heading = place(label).map_or_else(plain, |index| headings[index].1.clone());
        rankings.push(Ranking { heading, total, entities: entities.collect() });
    }
    let paper_count = graph.papers().count();
    PAGE.render(&Data {
        language: if graph.is_chinese() { "zh" } else { "en" },
        paper_count,
        edge_count: graph.triples().len(),
        rankings,
        papers: citations.list,
    })
}

/// The papers quoted so far, each listed once.
#[derive(Default)]
struct Citations<'a> {
    numbers: BTreeMap<NodeId, usize>,
    list: Vec<Citation<'a>>,
}

impl<'a> Citations<'a> {
    fn quote(&mut self, Mention { id, paper, evidence }: Mention<'a>) -> (usize, &'a str, &'a str, &'a str) {
        let Paper { id: own_id, meta, text } = paper;
        let number = *self.numbers.entry(id).or_insert_with(|| {
            let title = meta.title.clone().unwrap_or_else(|| excerpt(text.trim()));
            self.list.push(Citation { title, id: own_id, year: meta.year, journal: meta.journal.as_deref() });
            self.list.len() - 1
        });
        // The title is shown anyway, so a later sentence tells more.
        let place = evidence.iter().find(|place| place.sentence.start > 0).unwrap_or(&evidence[0]);
        let (text, Span { start, end }) = (text.as_str(), place.span);
        (number, &text[place.sentence.start..start], &text[start..end], &text[end..place.sentence.end])
    }
}
