//! Finds chains of units in Chinese text, where no space says that a word begins.

use geo_core::{Span, is_unspaced};

use super::chinese::Chain;
use super::index::Index;
use super::reading::Reading;

/// Characters that usually end the word before a place name.
const LEADS: &str = "在于的和与及至到为以从自是了距经";
/// After these, a name's last character belongs to another word, as in 南部县域 and 东方市场.
const CONTINUATIONS: [char; 3] = ['域', '级', '场'];

pub(super) fn chains(index: &Index, text: &str) -> impl Iterator<Item = (Span, Reading)> {
    let mut end = 0;
    text.char_indices().filter_map(move |(start, first)| {
        if start < end || !is_unspaced(first) {
            return None;
        }
        let chain = Chain::at(index, &text[start..]).filter(|chain| chain.is_marked)?;
        let span = Span::new(start, start + chain.len);
        if chain.links.len() == 1 && !stands_alone(text, span) {
            return None;
        }
        end = span.end;
        Some((span, chain.reading))
    })
}

/// Some names turn up by chance across words, as in 祁连山区, 沿海城市 and 形成县域.
fn stands_alone(text: &str, span: Span) -> bool {
    let name = &text[span];
    let is_distinctive = name.ends_with("自治区")
        || name.chars().count() > 2
            && name.ends_with(['省', '市', '县', '州', '旗', '盟'])
            && !name.ends_with("城市");
    let starts_a_word =
        text[..span.start].chars().next_back().is_none_or(|c| !is_unspaced(c) || LEADS.contains(c));
    (is_distinctive || starts_a_word) && !text[span.end..].starts_with(CONTINUATIONS)
}
