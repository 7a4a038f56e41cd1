use geo_core::{Document, Span};
use geo_view::{Mistake, MistakeKind};

/// The characters shown on each side.
const CONTEXT: usize = 30;

/// An entity of either side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim<'a> {
    span: Span,
    label: &'a str,
    is_gold: bool,
}

/// Where `predicted` departs from `gold`, which has the same text. Entities that overlap make one
/// mistake together.
pub(crate) fn mistakes(gold: &Document, predicted: &Document) -> Vec<Mistake> {
    let text = gold.text();
    let mut all = Vec::new();
    for (document, is_gold) in [(gold, true), (predicted, false)] {
        all.extend(document.annotations().iter().map(|entity| Claim {
            span: entity.span.trim(text),
            label: &entity.label,
            is_gold,
        }));
    }
    all.sort_unstable();
    let same = all.chunk_by(|a, b| (a.span, a.label) == (b.span, b.label));
    let mut groups: Vec<(Span, Vec<Claim>)> = Vec::new();
    let is_known =
        |span: Span| gold.unknown().iter().all(|region| region.end <= span.start || span.end <= region.start);
    let lone = same.filter(|same| same[0].is_gold == same[same.len() - 1].is_gold).map(|same| same[0]);
    for wrong in lone.filter(|wrong| wrong.is_gold || is_known(wrong.span)) {
        match groups.last_mut().filter(|(whole, _)| wrong.span.start < whole.end) {
            Some((whole, members)) => {
                whole.end = whole.end.max(wrong.span.end);
                members.push(wrong);
            }
            None => groups.push((wrong.span, vec![wrong])),
        }
    }
    let describe = |(whole, members): (Span, Vec<Claim>)| {
        let [expected, found] = [true, false].map(|side| {
            let members = members.iter().filter(|member| member.is_gold == side);
            members
                .map(|&Claim { span, label, .. }| (text[span].to_owned(), label.to_owned()))
                .collect::<Vec<_>>()
        });
        let kind = match (expected.is_empty(), found.is_empty()) {
            (true, _) => MistakeKind::Spurious,
            (_, true) => MistakeKind::Missed,
            _ if members.iter().all(|member| member.span == whole) => MistakeKind::Type,
            _ => MistakeKind::Boundary,
        };
        let start = text[..whole.start].char_indices().nth_back(CONTEXT - 1).map_or(0, |(at, _)| at);
        let (before, after) =
            (text[start..whole.start].to_owned(), text[whole.end..].chars().take(CONTEXT).collect());
        Mistake { kind, context: [before, text[whole].to_owned(), after], expected, found }
    };
    groups.into_iter().map(describe).collect()
}
