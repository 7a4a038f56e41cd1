//! What a value says by itself: its amounts, hedges and negation.

use geo_core::Span;

use super::Pairing;
use crate::survey::Primitive::{Measurement, Modifier, Quality};
use crate::survey::nested::rocks;
use crate::survey::reading::sentence::negator_at;
use crate::survey::values::{measurements, qualified};
use crate::survey::{Amount, Fact, Problem, Qualifier, Value};

impl<'a> Pairing<'_, 'a> {
    pub(super) fn fact(&self, index: usize, value: Value<'a>) -> Fact<'a> {
        let token = self.sentence.tokens[index];
        Fact::new(value, self.reader.source(token.span, self.sentence.span, token.score))
    }

    /// What the value at `index` says, without its part and attribute.
    pub(super) fn values(&self, index: usize, last: usize) -> Vec<Fact<'a>> {
        let (sentence, words, span) =
            (self.sentence, self.sentence.words(index), self.sentence.tokens[index].span);
        let modifiers = (sentence.clause(index).start..index)
            .filter(|&other| sentence.is(other, Modifier))
            .map(|other| sentence.words(other));
        let mut conditions = modifiers.filter(|words| {
            words.ends_with(['下', '时', '期', '况', '上']) && !matches!(*words, "以下" | "以上" | "上下")
        });
        let condition = conditions.next_back();
        let negator = sentence.negator(index);
        if !sentence.is(index, Measurement) {
            let own = negator_at(words).filter(|own| own.len() < words.len() && !words.contains("风化"));
            let after =
                sentence.after(index).trim_start_matches(['均', '也', '尚', '等']).trim_end_matches('。');
            let negator = own.or(negator).or(negator_at(after).filter(|own| *own == after));
            let value = if sentence.is(index, Quality) {
                Value::Quality
            } else {
                Value::Material { rocks: rocks(self.reader.surveyor, words) }
            };
            let mut fact = self.fact(index, value);
            fact.source.span.start += own.map_or(0, str::len);
            (fact.negated, fact.modifiers) =
                (negator.is_some(), negator.into_iter().chain(condition).collect());
            return vec![fact];
        }
        let Some((_, amounts)) = measurements(words).next().filter(|(found, _)| found.len() == words.len())
        else {
            return vec![Fact { problem: Some(Problem::NoNumber), ..self.fact(index, Value::Quality) }];
        };
        // In 6.2、2.8万m³ the unit is for both.
        let unit =
            sentence.words(last).trim_start_matches(|c: char| c.is_ascii_digit() || ".～~-".contains(c));
        let shared = Some(Amount::parse(&[words, unit].concat()))
            .filter(|shared| index < last && amounts[0].unit.is_none() && !shared.is_empty());
        let (mut amounts, mut hedges) = qualified(shared.unwrap_or(amounts), sentence.text, span);
        // In 分别约为7m、3m the hedge is for both.
        if let Some(first) = sentence
            .coordination(index)
            .first()
            .filter(|_| hedges.is_empty() && sentence.before(index).contains("分别"))
        {
            let (_, shared) = qualified(Vec::new(), sentence.text, sentence.tokens[*first].span);
            if let Some(hedge) =
                shared.into_iter().find(|&hedge| matches!(&sentence.text[hedge], "约" | "大约"))
            {
                amounts
                    .iter_mut()
                    .for_each(|amount| amount.qualifier = amount.qualifier.or(Some(Qualifier::Approx)));
                hedges.push(hedge);
            }
        }
        let is_denied = sentence.before(index).contains("避免")
            || negator.is_some_and(|negator| {
                negator.starts_with(['未', '没']) && negator.len() > 3 && !negator.contains('过')
            });
        let modifiers: Vec<_> =
            hedges.into_iter().map(|hedge: Span| &sentence.text[hedge]).chain(condition).collect();
        let fact = |amount| Fact {
            modifiers: modifiers.clone(),
            problem: is_denied.then_some(Problem::Denied),
            ..self.fact(index, Value::Amount(amount))
        };
        // 200m×100m×8m（长×宽×厚）
        let names = [sentence.after(index), sentence.before(index)]
            .into_iter()
            .flat_map(|words| words.split(['(', '（', ')', '）', '为', '：']))
            .find(|words| words.contains("×宽") || words.contains("×高"));
        let sides: Vec<_> = names
            .into_iter()
            .flat_map(|names| names.split('×'))
            .map(|side| {
                &side[side.floor_char_boundary(side.trim_end_matches('度').len().saturating_sub(1))..]
            })
            .collect();
        let is_named = sides.len() == amounts.len();
        (0..)
            .zip(amounts)
            .map(|(side, amount)| Fact {
                attribute: sides.get(side).copied().filter(|_| is_named),
                ..fact(amount)
            })
            .collect()
    }
}
