//! Choosing hazards by class, place and facts, across units.

use std::cmp::Ordering;

use super::output::Measured;
use super::{Amount, Concept, Fact, Hazard, Qualifier, Rank, Surveyor, Value};
use crate::{Error, Located, Place, Result};

#[derive(Debug)]
enum Test<'a> {
    Class(&'a Concept),
    Within(Place<'a>),
    /// A township or village.
    Unit(String),
    Fact {
        part: Option<&'a Concept>,
        property: Option<&'a Concept>,
        column: Option<&'static Measured>,
        wanted: Wanted<'a>,
    },
}

#[derive(Debug)]
enum Wanted<'a> {
    Amount { bound: Amount, order: Ordering, or_equal: bool },
    Words(String, Option<&'a Concept>),
}

/// Something to ask of a hazard.
#[derive(Debug)]
pub struct Condition<'a>(Test<'a>);

impl Surveyor {
    /// That a hazard is of a class, such as 滑坡 or `landslide`.
    ///
    /// # Errors
    /// If it is none of the four.
    pub fn of_class(&self, name: &str) -> Result<Condition<'_>> {
        let class = self
            .concepts
            .called(name)
            .find(|kind| kind.is("Hazard") && self.concepts.class_of(kind) == *kind);
        let similar = ["滑坡", "崩塌", "泥石流", "不稳定斜坡"].map(str::to_owned).into();
        class
            .map(|class| Condition(Test::Class(class)))
            .ok_or_else(|| Error::UnknownName { name: name.to_owned(), similar })
    }

    /// That a hazard lies in a place, such as 延安 or 桥山镇.
    ///
    /// # Errors
    /// If the name is no place, or could be several.
    pub fn within(&self, place: &str) -> Result<Condition<'_>> {
        match self.gazetteer.locate(place) {
            Located::Exactly(place) => Ok(Condition(Test::Within(place))),
            Located::Ambiguous(places) => {
                let in_full = |place: &Place| {
                    place.parent().map_or("", |parent| parent.names()[0]).to_owned() + place.names()[0]
                };
                Err(Error::AmbiguousPlace {
                    name: place.to_owned(),
                    candidates: places.iter().map(in_full).collect::<Vec<_>>().join(", "),
                })
            }
            _ if super::nested::Address::read(self, place).length == place.len() => {
                Ok(Condition(Test::Unit(place.to_owned())))
            }
            _ => Err(Error::UnknownName {
                name: place.to_owned(),
                similar: vec!["divisions such as 延安, and townships and villages with their suffix".into()],
            }),
        }
    }

    /// A condition on facts, such as `体积>10万`, `后壁.高<=800cm`, `滑床=泥岩` or `诱因=降雨`.
    /// A range must meet it at both ends.
    ///
    /// # Errors
    /// If it is malformed, or names nothing in the ontology.
    pub fn condition(&self, condition: &str) -> Result<Condition<'_>> {
        let fault = |finding| Error::BadCondition { condition: condition.to_owned(), finding };
        let plain = geo_core::fold(&condition.replace('≥', ">=").replace('≤', "<="));
        let at = plain.find(['<', '>', '=']).ok_or_else(|| fault("it has no <, > or ="))?;
        let (left, value) = (plain[..at].trim(), plain[at..].trim_start_matches(['<', '>', '=']).trim());
        let operator = &plain[at..plain.len() - value.len()];
        // The table's headings serve as names too.
        let left = match left {
            "滑床岩性" | "bed_material" => "滑床",
            "material" => "岩性",
            "causes" => "诱因",
            "plan_shape" => "平面形态",
            "size_class" => "规模",
            other => other,
        };
        let column = Measured::named(left);
        let part = |name| self.concepts.called(name).find(|part| part.is("Part"));
        let amount = Amount::parse(value).first().copied().filter(|amount| amount.single().is_some());
        let property = |name| match column.filter(|_| amount.is_some()) {
            Some(column) => self.concepts.get(column.1[0]),
            None if name == "岩性" && amount.is_none() => self.concepts.get("madeOf"),
            None => self
                .concepts
                .called(name)
                .find(|property| property.domain.is_some() && property.is_numeric == amount.is_some()),
        };
        let (part, name) = match left.split_once('.') {
            Some((owner, name)) => {
                (Some(part(owner).ok_or_else(|| fault("the ontology has no such part"))?), Some(name))
            }
            None => {
                part(left).filter(|_| amount.is_none()).map_or((None, Some(left)), |part| (Some(part), None))
            }
        };
        let unknown = || {
            fault("neither the table of sites nor the ontology has such an attribute for that kind of value")
        };
        let property = name.map(|name| property(name).ok_or_else(unknown)).transpose()?;
        let order = if operator.contains('<') {
            Ordering::Less
        } else if operator.contains('>') {
            Ordering::Greater
        } else {
            Ordering::Equal
        };
        let wanted = match amount {
            Some(amount) => {
                let own = property.and_then(|property| property.unit);
                if amount.unit.zip(own).is_some_and(|(unit, own)| unit.base != own.base) {
                    return Err(fault("its unit does not fit its attribute"));
                }
                Wanted::Amount {
                    bound: Amount { unit: amount.unit.or(own), ..amount }.in_base_unit(),
                    order,
                    or_equal: operator.contains('='),
                }
            }
            None if order != Ordering::Equal || value.is_empty() => {
                return Err(fault("it needs a number after < or >, or words after ="));
            }
            None => {
                Wanted::Words(value.to_owned(), self.concepts.called(value).find(|thing| thing.is("Factor")))
            }
        };
        Ok(Condition(Test::Fact { part, property, column: column.filter(|_| amount.is_some()), wanted }))
    }
}

impl Wanted<'_> {
    fn is_met_by(&self, fact: &Fact) -> bool {
        match (self, &fact.value) {
            (&Self::Amount { bound, order, or_equal }, Value::Amount(amount)) => {
                let amount = amount.in_base_unit();
                let amount = Amount {
                    max: amount.max.filter(|&max| {
                        amount.qualifier != Some(Qualifier::More) || Some(2.0 * max) <= bound.min
                    }),
                    ..amount
                };
                // 10余 is above 10, and surely below only 20.
                let is_strict = amount.qualifier
                    == Some(if order == Ordering::Less { Qualifier::Less } else { Qualifier::More });
                let meets = |end: Option<f64>| {
                    end.partial_cmp(&bound.min).is_some_and(|own| {
                        end.is_some() && (own == order || own.is_eq() && (or_equal || is_strict))
                    })
                };
                (order == Ordering::Less || meets(amount.min))
                    && (order == Ordering::Greater || meets(amount.max))
            }
            (Self::Words(_, Some(kind)), Value::Material { rocks }) => {
                rocks.iter().any(|rock| rock.is(kind.local_name()))
            }
            (Self::Words(_, Some(kind)), Value::Link { target }) if target.is(kind.local_name()) => true,
            (Self::Words(words, _), Value::Material { .. } | Value::Link { .. }) => {
                geo_core::fold(fact.source.text()).contains(words)
            }
            (Self::Words(_, Some(kind)), Value::Quality)
                if !fact.negated
                    && fact.is_material()
                    && fact.concept.is_some_and(|own| own.is(kind.local_name())) =>
            {
                true
            }
            (Self::Words(words, _), _) => geo_core::fold(&fact.wording()) == *words,
            _ => false,
        }
    }
}

impl Condition<'_> {
    /// Whether any report shows `hazard` to meet it.
    pub fn holds(&self, hazard: &Hazard) -> bool {
        match &self.0 {
            Test::Class(class) => hazard.class == *class,
            Test::Within(place) => hazard.division.is_some_and(|own| own.is_within(*place)),
            Test::Unit(name) => {
                let ranks =
                    [Rank::Province, Rank::City, Rank::County, Rank::Township, Rank::Village, Rank::Hamlet];
                let own = ranks.into_iter().filter_map(|rank| hazard.unit(rank));
                own.fold(name.as_str(), |rest, unit| rest.strip_prefix(unit).unwrap_or(rest)).is_empty()
            }
            Test::Fact { part, property, column, wanted } => hazard.facts.iter().any(|fact| {
                let is_its = part.map_or(fact.is_main(), |part| {
                    fact.part_concept.is_some_and(|own| own.is(part.local_name()))
                });
                let is_sound = fact.problem.is_none() && (!fact.negated || fact.value == Value::Quality);
                let has = |property: &Concept| {
                    fact.concept == Some(property) || property.is("madeOf") && fact.is_material()
                };
                let is_asked = column.map_or(property.is_none_or(has), |column| column.takes(fact));
                is_its && is_sound && is_asked && wanted.is_met_by(fact)
            }),
        }
    }
}
