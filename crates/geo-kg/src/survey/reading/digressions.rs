//! Where a report leaves the hazard at hand for something that is not read.

use std::sync::LazyLock;

use regex::Regex;

use super::Reader;
use super::sentence::Sentence;
use crate::survey::Primitive::{Nested, Subject};
use crate::survey::regex;

/// A clause that turns to other events: the rest of a tally, or a flood.
static EVENTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"^(?:其余|其他|其它)[^，]{0,4}(?:[起处]|灾)|^(?:滑坡|崩塌|泥石流|不稳定斜坡)\d+[处起]|(?:洪水|洪灾|雪崩)(?:灾害)?(?:共?造成|导致|发生)",
    )
});
/// A clause that starts to describe a hazard of level ground, with the words before its class.
static GROUND_HAZARD: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"^([^，,。；;]*?)(?:塌陷|地裂缝|地面沉降)(?:地质|灾害|隐患|[群带区点坑])*(?:[（(][^）)]*[）)])?(?:[：:]|[，,]?位于|地处|发生[于在]|(?:总|最大|平均|影响|累计)?(?:[长宽深]|面积|直径|沉降量))",
    )
});
/// After one of these, it is a cause or a sign of the hazard at hand.
static LINKED: LazyLock<Regex> = LazyLock::new(|| regex("[受因由与距见有]|出现|发育|产生|形成|导致|造成|伴"));

/// Whether `words` name a hazard of level ground, which surveys list too.
pub(super) fn is_ground_hazard(words: &str) -> bool {
    ["塌陷", "地裂缝", "沉降"].iter().any(|word| words.contains(word))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Digression {
    /// An example, another event, or a road's own history.
    Aside,
    /// A sinkhole, fissure or subsidence, which holds until a slope hazard is named.
    GroundHazard,
}

impl Reader<'_> {
    /// The digression that starts with a token.
    pub(super) fn digression(&self, sentence: &Sentence, index: usize) -> Option<Digression> {
        let (concepts, words) = (&self.surveyor.concepts, sentence.words(index));
        if sentence.is(index, Subject) && is_ground_hazard(words) && concepts.under(words, "Hazard").is_none()
        {
            return Some(Digression::GroundHazard);
        }
        if index != sentence.clause(index).start {
            return None;
        }
        let start = sentence.tokens[index].span.start - sentence.before(index).len();
        let ahead =
            self.text[start..self.text.floor_char_boundary(start + 180).min(sentence.span.end)].trim_start();
        let is_own = |lead: &str| {
            LINKED.is_match(lead)
                || ["Hazard", "Part"].iter().any(|class| concepts.under(lead, class).is_some())
        };
        match GROUND_HAZARD.captures(ahead).filter(|found| !is_own(&found[1])) {
            // With no name it may be the hazard's own, which the next sentence goes back to.
            Some(found) if found[1].is_empty() => return Some(Digression::Aside),
            Some(_) => return Some(Digression::GroundHazard),
            None => {}
        }
        let is_example = ["例如", "比如", "又如", "如"].iter().any(|word| {
            ahead
                .strip_prefix(word)
                .is_some_and(|rest| !rest.starts_with(['果', '今', '遇', '图', '表', '不', '再', '前', '同']))
        });
        let is_on_a_road = start == sentence.span.start
            && sentence.is(index, Nested)
            && sentence.after(index).starts_with(['从', '于', '始', '是', '全'])
            && concepts.under(words, "BuiltPlace").is_some();
        let clause = sentence.before(index).len() + words.len() + sentence.after(index).len();
        let is_on_events = EVENTS.find(ahead).is_some_and(|found| found.start() < clause);
        (is_example || is_on_a_road || is_on_events).then_some(Digression::Aside)
    }
}
