//! A sentence's primitives, with its clauses and coordinations.

use std::ops::Range;

use geo_core::Span;

use crate::survey::Primitive;

const BREAKS: [char; 6] = ['，', ',', '；', ';', '。', '\t'];
const JOINERS: [&str; 8] = ["、", "和", "与", "及", "以及", "或", "/", "同"];
/// The longer first.
const NEGATORS: [&str; 21] = [
    "未发现",
    "未造成",
    "未出现",
    "未发生",
    "未揭露",
    "未见到",
    "看不到",
    "见不到",
    "不存在",
    "并非",
    "不是",
    "没有",
    "未见",
    "不见",
    "不甚",
    "不太",
    "难以",
    "未",
    "无",
    "不",
    "没",
];
/// These only look like negation.
const PLAIN: &str = "不断 不同 不到 不足 不远 不仅 不过 不等 不一 不均 不规则 不稳定 不整合 不连续 不良 不利 不时 不少 不小于 不大于 不超过 不低于 不久 不及 不当 不合理 无人机 无定河 无论 未来 没入 没于 淹没 埋没";

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Primitive,
    pub span: Span,
    pub score: Option<f32>,
    /// Its clause's number in the sentence.
    pub clause: usize,
}

pub(super) struct Sentence<'a> {
    /// The whole document's.
    pub text: &'a str,
    pub span: Span,
    pub tokens: Vec<Token>,
    /// Each clause, with its tokens.
    clauses: Vec<(Span, Range<usize>)>,
}

/// The negator that `text` starts with.
pub(super) fn negator_at(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(['尚', '并', '也', '均', '暂', '从', '再']).unwrap_or(text);
    let word = NEGATORS.iter().find(|word| rest.starts_with(**word))?;
    (!PLAIN.split(' ').any(|plain| rest.starts_with(plain)))
        .then(|| &text[..text.len() - rest.len() + word.len()])
}

impl<'a> Sentence<'a> {
    /// `all` are the document's tokens.
    pub fn new(text: &'a str, span: Span, all: &[Token]) -> Self {
        /// No real clause has more tokens, and rules look through a clause for each of them.
        const LONGEST_CLAUSE: usize = 64;
        let own = all[all.partition_point(|token| token.span.start < span.start)..].iter();
        let mut tokens: Vec<_> = own.take_while(|token| token.span.end <= span.end).copied().collect();
        let (mut clauses, mut start, mut first, mut reached) = (Vec::new(), span.start, 0, span.start);
        for index in 0..=tokens.len() {
            let next = tokens.get(index).map_or(Span::new(span.end, span.end), |token| token.span);
            let forced = (index - first == LONGEST_CLAUSE).then_some((0, ""));
            for (at, mark) in forced.into_iter().chain(text[reached..next.start].match_indices(BREAKS)) {
                clauses.push((Span::new(start, reached + at), first..index));
                (start, first) = (reached + at + mark.len(), index);
            }
            tokens.get_mut(index).into_iter().for_each(|token| token.clause = clauses.len());
            reached = next.end;
        }
        clauses.push((Span::new(start, span.end), first..tokens.len()));
        Self { text, span, tokens, clauses }
    }

    pub fn words(&self, index: usize) -> &'a str {
        &self.text[self.tokens[index].span]
    }

    pub fn is(&self, index: usize, kind: Primitive) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == kind)
    }

    /// The tokens of a token's clause.
    pub fn clause(&self, index: usize) -> Range<usize> {
        self.clauses[self.tokens[index].clause].1.clone()
    }

    /// The text of a token's clause before it.
    pub fn before(&self, index: usize) -> &'a str {
        let Token { span, clause, .. } = self.tokens[index];
        let start =
            self.clauses[clause].0.start.max(self.text.ceil_char_boundary(span.start.saturating_sub(240)));
        &self.text[start..span.start]
    }

    /// The text of a token's clause after it.
    pub fn after(&self, index: usize) -> &'a str {
        let Token { span, clause, .. } = self.tokens[index];
        &self.text[span.end..self.clauses[clause].0.end.min(self.text.floor_char_boundary(span.end + 240))]
    }

    /// The untagged text just before a token, in its clause.
    pub fn gap(&self, index: usize) -> &'a str {
        let (before, start) = (self.before(index), self.tokens[index].span.start);
        let length =
            index.checked_sub(1).map_or(usize::MAX, |previous| start - self.tokens[previous].span.end);
        before[before.len().saturating_sub(length)..].trim()
    }

    /// Whether a semicolon stands between a token and the one before.
    pub fn follows_semicolon(&self, index: usize) -> bool {
        index > 0
            && self.text[self.tokens[index - 1].span.end..self.tokens[index].span.start].contains(['；', ';'])
    }

    /// The nearest earlier token of `kind` in a token's clause.
    pub fn earlier(&self, index: usize, kind: Primitive) -> Option<usize> {
        (self.clause(index).start..index).rev().find(|&other| self.is(other, kind))
    }

    /// The token that this one is coordinated with, as 宽 is with 长 in 长、宽.
    pub fn joined_to(&self, index: usize) -> Option<usize> {
        let is_value = |kind| matches!(kind, Primitive::Quality | Primitive::Nested);
        let (own, mut is_joined) = (self.tokens[index].kind, false);
        for later in (self.clause(index).start + 1..=index).rev() {
            is_joined |= self.is(later, Primitive::Joint)
                || JOINERS.iter().any(|word| self.gap(later).starts_with(word));
            // 长宽厚
            is_joined |= own == Primitive::Attribute
                && [later - 1, later].iter().all(|&one| self.words(one).len() == 3)
                && self.gap(later).is_empty();
            match self.tokens[later - 1].kind {
                kind if kind == own || is_value(kind) && is_value(own) => {
                    return is_joined.then_some(later - 1);
                }
                Primitive::Joint | Primitive::Modifier => {}
                _ => return None,
            }
        }
        None
    }

    /// The coordination that ends with a token.
    pub fn coordination(&self, last: usize) -> Vec<usize> {
        let mut all: Vec<_> = std::iter::successors(Some(last), |&index| self.joined_to(index)).collect();
        all.reverse();
        all
    }

    /// The negator that governs a token. 未见 and 无 reach to the end of their phrase, over any list;
    /// 不 and 未 govern only the next word.
    pub fn negator(&self, index: usize) -> Option<&'a str> {
        let mut is_next = true;
        for later in (self.clause(index).start..=index).rev() {
            let reaches =
                |word: &str, is_next: bool| is_next || !word.ends_with(['不', '未', '甚', '太', '以', '非']);
            if later < index {
                let is_verb = matches!(self.tokens[later].kind, Primitive::Modifier | Primitive::Predicate);
                if is_verb && negator_at(self.words(later)).is_some() {
                    return Some(self.words(later)).filter(|word| reaches(word, is_next));
                }
                is_next &= is_verb || self.is(later, Primitive::Frame);
            }
            let gap = self.gap(later);
            // Field notes part their phrases with spaces.
            let ends_phrase = self.before(later).ends_with([' ', '　', '：', ':'])
                && !self.is(later, Primitive::Measurement);
            if gap.contains(['但', '而', '仅', '却', '致'])
                || self.words(later).contains("致")
                || ends_phrase && later < index
            {
                return None;
            }
            let start = self.tokens[later].span.start
                - (self.before(later).len() - self.before(later).trim_end().len())
                - gap.len();
            let starts = gap.char_indices().filter(|&(at, _)| !gap[..at].ends_with(['淹', '埋', '沉']));
            let mut negators = starts.filter_map(|(at, _)| Some((at, negator_at(&self.text[start + at..])?)));
            let governs = |&(at, word): &(usize, &str)| {
                at + word.len() <= gap.len() && reaches(word, is_next && gap.len() - at <= word.len() + 6)
            };
            if let Some((_, negator)) = negators.find(governs) {
                return Some(negator);
            }
            if ends_phrase {
                return None;
            }
        }
        None
    }
}
