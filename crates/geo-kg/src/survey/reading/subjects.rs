//! Which hazard each primitive of a sentence is about.

use std::sync::LazyLock;

use geo_core::Span;
use regex::Regex;

use super::digressions::Digression;
use super::name::Name;
use super::sentence::Sentence;
use super::{REMEMBERED, Reader};
use crate::survey::Primitive::{Attribute, Frame, Joint, Measurement, Nested, Part, Predicate, Subject};
use crate::survey::nested::Address;
use crate::survey::{Concept, Division, regex};

/// A sentence on a region or on many hazards.
static GENERAL: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?:^|[^安天万健完])全[省市县区镇乡国]|(?:调查|工作|研究)区|共(?:计|发生|发育|排查|调查|查明|有)[^，。]{0,12}[\d多][^，。]{0,3}[起处]|(?:[2-9]|\d\d|[两二三四五六七八九十多数])余?起|多处(?:滑坡|崩塌|泥石流)|每年|历年",
    )
});
/// What stands before a hazard that has happened or been found.
static EVENT: LazyLock<Regex> =
    LazyLock::new(|| regex("发生|[突暴爆]发|发现|出现|遭遇|形成|诱发|引发|发育|产生|导致|造成|[1一][起处]"));
static HYPOTHETICAL: LazyLock<Regex> = LazyLock::new(|| {
    regex("可能|[容极较]?易[于发形产诱引]|防止|避免|一旦|如果|若|常[有发]|时有|往往|是否|会|未|没有")
});
/// What stands between a hazard and another that it is only related to.
static RELATED: LazyLock<Regex> = LazyLock::new(|| {
    regex("位于|处[于在]|[紧毗相]邻|距|与|对[面岸]|叠|汇入|进入|为|威胁|堵|靠|沿|比|[大小高低]于")
});

/// What follows a hazard of which there are many.
static AT_LARGE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        "^(?:灾害)?(?:多[见发分为以]|大多|一般|通常|往往|常[见发]|主要(?:分布|集中)|集中|是指|(?:为|属|称|定为)[^，]*[大中小巨]型|是.*(?:常见|主要|一种)|易发性|敏感性|防治|预[警测报])",
    )
});

/// The result for a sentence.
pub(super) struct Subjects {
    /// Hazards that are spoken of together.
    groups: Vec<Vec<usize>>,
    /// For each token, its group.
    owners: Vec<usize>,
    /// For each token that names the object of a relation, that hazard.
    pub objects: Vec<Option<usize>>,
    /// Whether the sentence is about a region, or hazards at large.
    pub is_general: bool,
    /// Whether it turns to a hazard of level ground.
    pub leaves_slopes: bool,
}

impl Subjects {
    /// Every hazard of the sentence, if it names any.
    pub fn all(&self) -> Vec<usize> {
        let mut all: Vec<_> =
            self.groups[1..].iter().flatten().chain(self.objects.iter().flatten()).copied().collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    pub fn of(&self, token: usize) -> &[usize] {
        &self.groups[self.owners.get(token).copied().unwrap_or(self.groups.len() - 1)]
    }
}

impl<'a> Reader<'a> {
    pub(super) fn subjects(&mut self, sentence: &Sentence<'a>) -> Subjects {
        let count = sentence.tokens.len();
        let is_general = GENERAL.is_match(&self.text[sentence.span]);
        let is_on_both =
            ["两处", "两点", "三处"].iter().position(|word| self.text[sentence.span].starts_with(word));
        if let Some(word) = is_on_both.filter(|_| self.recent.len() > 1) {
            self.current = self.pronoun(if word < 2 { "两者" } else { "三者" });
        }
        let inherited = if is_general { Vec::new() } else { self.current.clone() };
        let mut all = Subjects {
            groups: vec![inherited],
            owners: Vec::new(),
            objects: vec![None; count],
            is_general,
            leaves_slopes: false,
        };
        let mut previous: Option<usize> = None;
        let mut turned = None;
        for index in 0..count {
            let digression = self.digression(sentence, index);
            if digression.is_some() {
                (self.current, turned) = (Vec::new(), Some(index));
                self.is_off_slopes |= digression == Some(Digression::GroundHazard);
                all.leaves_slopes |= self.is_off_slopes;
                all.groups.push(Vec::new());
                self.waiting.clear();
            }
            let hazards = match sentence.tokens[index].kind {
                Subject if digression != Some(Digression::GroundHazard) => {
                    let first = previous.map_or(0, |previous| previous + 1);
                    self.mention(sentence, index, first, is_general || turned.is_some())
                }
                Part if self.current.is_empty() && !is_general => self.implied_by_part(sentence, index),
                _ => Vec::new(),
            };
            if let Some(&hazard) = hazards.first() {
                let is_joined = previous.is_some_and(|previous| is_joined(sentence, previous, index));
                let is_other = !self.current.is_empty() && !self.current.contains(&hazard);
                let is_headed = self.outline.hazard().is_some_and(|headed| self.current == [headed]);
                let is_described = index + 1 < sentence.clause(index).end
                    && [Attribute, Measurement, Part].iter().any(|&kind| sentence.is(index + 1, kind));
                if self.is_off_slopes && is_object(sentence, index)
                    || is_other && !is_joined && (is_object(sentence, index) || is_headed && !is_described)
                {
                    all.objects[index] = Some(hazard);
                } else {
                    let earliest = if is_headed && is_other || is_general || self.is_off_slopes {
                        sentence.clause(index).start
                    } else {
                        turned.unwrap_or(0)
                    };
                    let start = self.start_of_phrase(sentence, index, previous, is_other).max(earliest);
                    all.turn_to(hazards, start, is_joined, sentence);
                    self.current = all.groups[all.groups.len() - 1].clone();
                    (previous, self.is_off_slopes) = (Some(index), false);
                }
            }
            all.owners.push(all.groups.len() - 1);
        }
        all
    }

    /// The first token that belongs to the mention at `index` rather than to an earlier one.
    fn start_of_phrase(
        &self,
        sentence: &Sentence,
        index: usize,
        previous: Option<usize>,
        is_other: bool,
    ) -> usize {
        let clause = sentence.clause(index).start;
        let Some(previous) = previous else {
            // Clauses that go on describing the last hazard stay with it.
            let describes = |&other: &usize| sentence.is(other, Part) || sentence.is(other, Attribute);
            return if is_other && (0..clause).any(|other| describes(&other)) { clause } else { 0 };
        };
        let after_semicolon = (previous + 1..=index).rev().find(|&other| sentence.follows_semicolon(other));
        after_semicolon.unwrap_or(clause).max(previous + 1)
    }

    /// The hazards that the subject at `index` stands for. The tokens from `first` lead up to it.
    fn mention(
        &mut self,
        sentence: &Sentence<'a>,
        index: usize,
        first: usize,
        is_general: bool,
    ) -> Vec<usize> {
        let (token, words) = (sentence.tokens[index], sentence.words(index));
        let name = Name::read(self.surveyor, self.text, token.span);
        let Some(kind) = name.kind else { return self.pronoun(words) };
        let mut places = (first..index)
            .rev()
            .filter(|&other| sentence.is(other, Nested))
            .map(|other| sentence.words(other));
        let place = places.find_map(|words| {
            Some(Address::read(self.surveyor, words).divisions(words)).filter(|units| !units.is_empty())
        });
        let before = sentence.before(index);
        let is_event = EVENT.is_match(before) && !HYPOTHETICAL.is_match(before);
        let located = (index + 1..sentence.clause(index).end)
            .find(|&other| sentence.is(other, Nested))
            .filter(|&other| sentence.before(other).ends_with(['于', '处']));
        let own_place = located.map(|other| {
            Address::read(self.surveyor, sentence.words(other)).divisions(sentence.words(other))
        });
        let is_placed_here = name.key.is_some() || is_event;
        let elsewhere = place
            .clone()
            .filter(|_| is_placed_here)
            .or(own_place.filter(|_| name.key.is_some()))
            .unwrap_or_default();
        if name.key.is_none()
            && (is_general
                || AT_LARGE.is_match(sentence.after(index))
                    && self.current.is_empty()
                    && (before.ends_with('的') || !sentence.after(index).contains('型')))
            && !name.points_back
        {
            return Vec::new();
        }
        // The places of this sentence's earlier hazards are not on record yet.
        let is_new = is_placed_here && place.is_some() && first > 0;
        let known = if is_new { None } else { self.recall(&name, kind, &elsewhere) };
        let hazard = known.unwrap_or_else(|| {
            let hazard = self.introduce(&name, kind, self.source(token.span, sentence.span, token.score));
            self.is_individual[hazard] |= name.points_back
                || place.is_some()
                    && !HYPOTHETICAL.is_match(before)
                    && (is_event || sentence.after(index).is_empty());
            hazard
        });
        self.is_individual[hazard] |= is_event && (before.contains(['起', '处']) || place.is_some());
        self.remember(hazard);
        vec![hazard]
    }

    fn remember(&mut self, hazard: usize) {
        if !self.recent.contains(&hazard) {
            self.recent.drain(..self.recent.len().saturating_sub(REMEMBERED));
            self.recent.push(hazard);
        }
    }

    /// The hazard at hand that a mention means, unless it lies outside `place`.
    fn recall(&mut self, name: &Name<'a>, kind: &'a Concept, place: &[Division]) -> Option<usize> {
        let class = self.surveyor.concepts.class_of(kind);
        let at_hand = self.current.iter().rev().chain(self.recent.iter().rev()).copied();
        let mut at_hand = at_hand.filter(|&known| !self.accounts[known].lies_outside(place));
        let Some(key) = &name.key else {
            let first = at_hand.clone().next();
            let same_class = at_hand.find(|&known| self.accounts[known].class == class);
            // A slope that fails is still one site.
            if let Some(slope) = first.filter(|&first| {
                same_class.is_none()
                    && self.accounts[first].key.is_none()
                    && self.accounts[first].class.is("UnstableSlope")
            }) {
                (self.accounts[slope].name, self.accounts[slope].class) = (name.written.clone(), class);
            }
            return same_class.or(first);
        };
        // 1号崩塌 is short for 东沟1号崩塌.
        let is_meant = |known: &String| {
            known == key || known.ends_with(key) && key.starts_with(|c: char| c.is_numeric() || c.is_ascii())
        };
        at_hand.find(|&known| self.accounts[known].key.as_ref().is_some_and(is_meant))
    }

    fn pronoun(&self, words: &str) -> Vec<usize> {
        let last = |count: usize| self.recent[self.recent.len().saturating_sub(count)..].to_vec();
        match words {
            "前者" => last(2).into_iter().take(1).collect(),
            "后者" => last(1),
            "三者" => last(3),
            _ if words.starts_with(['两', '二']) || words == "它们" => last(2),
            _ => {
                let by_stem = self.recent.iter().rev().find(|&&known| {
                    words.chars().nth(1).is_some() && self.accounts[known].name.starts_with(words)
                });
                let gully = self
                    .recent
                    .iter()
                    .rev()
                    .find(|&&known| words.ends_with('沟') && self.accounts[known].class.is("DebrisFlow"));
                let current = self
                    .current
                    .last()
                    .filter(|&&known| gully.is_none() || self.accounts[known].class.is("DebrisFlow"));
                by_stem.or(current).or(gully).into_iter().copied().collect()
            }
        }
    }

    /// 滑坡体长50m speaks of a landslide that it does not name.
    fn implied_by_part(&mut self, sentence: &Sentence<'a>, index: usize) -> Vec<usize> {
        let token = sentence.tokens[index];
        let is_named_later =
            (index..sentence.tokens.len().min(index + 64)).any(|other| sentence.is(other, Subject));
        let Some((kind, word)) =
            self.surveyor.concepts.under(sentence.words(index), "Hazard").filter(|_| !is_named_later)
        else {
            return Vec::new();
        };
        let word: Span = word.shifted(token.span.start);
        let hazard = self.introduce(
            &Name::read(self.surveyor, self.text, word),
            kind,
            self.source(word, sentence.span, token.score),
        );
        self.remember(hazard);
        vec![hazard]
    }
}

impl Subjects {
    /// Gives the tokens from `start` to `hazards`. Joined ones share what follows, and also what
    /// went before unless each has a place of its own.
    fn turn_to(&mut self, hazards: Vec<usize>, start: usize, is_joined: bool, sentence: &Sentence) {
        let (last, end) = (self.groups.len() - 1, self.owners.len());
        let together = || [self.groups[last].as_slice(), &hazards].concat();
        let together = (is_joined && self.groups[last].len() < REMEMBERED).then(together);
        match together {
            Some(together) if (start..end).all(|index| sentence.is(index, Joint)) => {
                self.groups[last] = together
            }
            _ => {
                self.owners[start.min(end)..].fill(last + 1);
                self.groups.push(hazards);
                self.groups.extend(together);
            }
        }
    }
}

/// Whether two mentions are listed together, perhaps each after its own place.
fn is_joined(sentence: &Sentence, previous: usize, index: usize) -> bool {
    let between = &sentence.text[sentence.tokens[previous].span.end..sentence.tokens[index].span.start];
    let after_bracket = between
        .split_once(['）', ')'])
        .filter(|_| between.starts_with(['（', '(']))
        .map_or(between, |(_, rest)| rest);
    let is_compared = ["相比", "相邻", "相距", "隔沟", "不同", "类似", "相似"]
        .iter()
        .any(|word| sentence.after(index).starts_with(word));
    let is_listed = after_bracket.trim_start_matches('沟').starts_with(['、', '和', '与', '及'])
        || after_bracket.starts_with("以及");
    is_listed && !is_compared && sentence.tokens[previous].clause == sentence.tokens[index].clause
}

fn is_object(sentence: &Sentence, index: usize) -> bool {
    let verb = [Predicate, Frame].into_iter().filter_map(|kind| sentence.earlier(index, kind)).max();
    // In 位于沟口的乙滑坡 the verb describes the new hazard.
    let is_described = sentence.gap(index).ends_with('的')
        && sentence.earlier(index, Subject).is_none()
        && !sentence.before(index).starts_with(['与', '距']);
    let is_named = sentence.before(index).ends_with(['为', '是'])
        || verb.is_some_and(|verb| {
            EVENT.is_match(sentence.words(verb)) && !sentence.words(verb).ends_with(['于', '在'])
        });
    let is_described = is_described
        || sentence.before(index).ends_with('有')
        || sentence.before(index).contains('使')
        || sentence.gap(index + usize::from(index + 1 < sentence.clause(index).end)).is_empty()
            && [Attribute, Measurement]
                .iter()
                .any(|&kind| sentence.is(index + 1, kind) && index + 1 < sentence.clause(index).end)
            && !sentence.before(index).contains('距');
    !is_described && !is_named && (RELATED.is_match(sentence.before(index)) || verb.is_some())
}
