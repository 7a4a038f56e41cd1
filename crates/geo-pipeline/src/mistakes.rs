use geo_core::{Annotation, Document, Span};
use geo_view::{Mistake, MistakeKind};

/// The characters shown on each side.
const CONTEXT: usize = 30;

/// Where `predicted` departs from `gold`, which has the same text. Entities that overlap make one
/// mistake together.
pub(crate) fn mistakes(gold: &Document, predicted: &Document) -> Vec<Mistake> {
    let text = gold.text();
    let mut all: Vec<(Span, &str, bool)> = Vec::new();
    for (document, is_gold) in [(gold, true), (predicted, false)] {
        let entry = |entity: &'_ Annotation| entity.span.trim(text);
        all.extend(
            document.annotations().iter().map(|entity| (entry(entity), entity.label.as_str(), is_gold)),
        );
    }
    all.sort_unstable();
    let same = all.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    let mut groups: Vec<(Span, Vec<(Span, &str, bool)>)> = Vec::new();
    for wrong in same.filter(|same| same[0].2 == same[same.len() - 1].2).map(|same| same[0]) {
        match groups.last_mut().filter(|(whole, _)| wrong.0.start < whole.end) {
            Some((whole, members)) => {
                whole.end = whole.end.max(wrong.0.end);
                members.push(wrong);
            }
            None => groups.push((wrong.0, vec![wrong])),
        }
    }
    let describe = |(whole, members): (Span, Vec<(Span, &str, bool)>)| {
        let [expected, found] = [true, false].map(|side| {
            let members = members.iter().filter(|member| member.2 == side);
            members.map(|&(span, label, _)| (text[span].to_owned(), label.to_owned())).collect::<Vec<_>>()
        });
        let kind = match (expected.is_empty(), found.is_empty()) {
            (true, _) => MistakeKind::Spurious,
            (_, true) => MistakeKind::Missed,
            _ if members.iter().all(|member| member.0 == whole) => MistakeKind::Type,
            _ => MistakeKind::Boundary,
        };
        let start = text[..whole.start].char_indices().nth_back(CONTEXT - 1).map_or(0, |(at, _)| at);
        let (before, after) =
            (text[start..whole.start].to_owned(), text[whole.end..].chars().take(CONTEXT).collect());
        Mistake { kind, context: [before, text[whole].to_owned(), after], expected, found }
    };
    groups.into_iter().map(describe).collect()
}
