//! The page with a card for each hazard of some survey reports.

use geo_kg::Names;
use geo_kg::survey::{Fact, Hazard, SiteSummary, Source, Value};
use indexmap::IndexSet;
use serde::Serialize;

use crate::page::Page;

const PAGE: Page = Page {
    body: include_str!("../assets/cards/body.html"),
    style: include_str!("../assets/cards/style.css"),
    script: concat!(
        include_str!("../assets/cards/words.js"),
        include_str!("../assets/cards/card.js"),
        include_str!("../assets/cards/main.js")
    ),
};

/// Its file, section, page and text.
type Sentence<'a> = (&'a str, Option<&'a str>, Option<usize>, &'a str);

#[derive(Serialize)]
struct Line<'a> {
    factor: Option<usize>,
    part: Option<&'a str>,
    attribute: Option<&'a str>,
    value: String,
    problem: Option<String>,
    /// Its sentence, and its place there in UTF-16 units.
    evidence: [usize; 3],
}

#[derive(Serialize)]
struct Card<'a> {
    summary: SiteSummary<'a>,
    class: &'a Names,
    /// The least that any report allows, in cubic metres.
    volume: Option<f64>,
    facts: Vec<Line<'a>>,
}

#[derive(Default, Serialize)]
struct Data<'a> {
    factors: IndexSet<[&'a str; 2]>,
    sentences: IndexSet<Sentence<'a>>,
    cards: Vec<Card<'a>>,
}

impl<'a> Data<'a> {
    fn evidence(&mut self, source: &Source<'a>) -> [usize; 3] {
        let (sentence, _) = self.sentences.insert_full((
            source.file(),
            source.section(),
            source.page(),
            source.sentence_text(),
        ));
        let offset = |at| source.document.text()[source.sentence.start..at].encode_utf16().count();
        [sentence, offset(source.span.start), offset(source.span.end)]
    }

    fn line(&mut self, fact: &Fact<'a>) -> Line<'a> {
        let concept = fact.concept.map(|concept| concept.names.zh.as_str());
        let (attribute, value) = match fact.value {
            Value::Amount(amount) if amount.is_count() => (concept, fact.wording()),
            Value::Link { .. } | Value::Address { .. } => (concept, fact.wording()),
            _ => (fact.attribute.or(concept), fact.wording_with_condition()),
        };
        Line {
            factor: fact.factor().map(|factor| self.factors.insert_full([&factor.zh, &factor.en]).0),
            part: fact.part,
            attribute,
            value,
            problem: fact.problem.map(|problem| problem.to_string()),
            evidence: self.evidence(&fact.source),
        }
    }
}

/// One file that works offline: each hazard's facts by factor, with the sentence behind each.
pub fn cards(sites: &[Hazard]) -> String {
    let mut data = Data::default();
    for (number, site) in (1..).zip(sites) {
        let facts = site.facts.iter().map(|fact| data.line(fact)).collect();
        let volumes = site
            .facts
            .iter()
            .filter(|fact| fact.is_main() && fact.concept.is_some_and(|concept| concept.is("volume")));
        let volumes = volumes.filter_map(|fact| {
            if let Value::Amount(amount) = fact.value { amount.in_base_unit().min } else { None }
        });
        data.cards.push(Card {
            summary: SiteSummary::new(number, site),
            class: &site.class.names,
            volume: volumes.reduce(f64::max),
            facts,
        });
    }
    PAGE.render(&data)
}
