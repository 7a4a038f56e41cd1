//! Conceptualisation (the paper's section 3.4), and the checks on a fact.

use crate::survey::concepts::Family;
use crate::survey::{Concept, Fact, Problem, Surveyor, Unit, Value};

/// The domains of the properties that describe no part.
const WHOLE: [&str; 5] = ["Hazard", "Climate", "Hydrogeology", "EarthquakeAction", "HumanAction"];

fn fits(concept: &Concept, unit: Option<&Unit>) -> bool {
    concept.unit.is_none_or(|wanted| unit.is_some_and(|unit| unit.base == wanted.base))
}

/// The property that its attribute or value names; failing that, the factor. With neither, a fact
/// keeps only its primitive's kind.
pub(super) fn conceptualise<'a>(surveyor: &'a Surveyor, fact: &mut Fact<'a>) {
    if fact.concept.is_some() {
        return;
    }
    let (concepts, attribute, words) =
        (&surveyor.concepts, fact.attribute.unwrap_or_default(), fact.source.text());
    let factor = |words| concepts.under(words, "Factor");
    let found = match fact.value {
        // 规模 is mostly left out before a volume.
        Value::Amount(amount)
            if attribute.is_empty() && amount.unit.is_some_and(|unit| unit.base == "m3") =>
        {
            concepts.get("volume").map(|volume| (volume, fact.source.span))
        }
        Value::Amount(amount) => {
            let property = |is_fitting: bool| {
                concepts.head(attribute, Family::Attribute, |own| {
                    own.is_numeric && (!is_fitting || fits(own, amount.unit))
                })
            };
            // The 高 of 最高气温 is not its head.
            let is_head = |(_, span): &(_, geo_core::Span)| {
                attribute[span.end..].chars().all(|c| "度量值约".contains(c))
            };
            let is_rate_or_count = amount.unit.is_some_and(|unit| unit.is_count() || unit.base == "m/s");
            let is_dimension = |(own, _): &(&Concept, _)| {
                own.unit.is_some_and(|unit| matches!(unit.base, "m" | "m2" | "m3" | "deg"))
            };
            property(true).filter(is_head).or_else(|| factor(attribute)).or_else(|| {
                property(false).filter(is_head).filter(is_dimension).filter(|_| !is_rate_or_count)
            })
        }
        Value::Quality => {
            let property = |words, family| concepts.head(words, family, |own| !own.is_numeric);
            let whole_value = property(words, Family::Value)
                .filter(|(_, span)| span.len() + 3 >= words.len() && fact.attribute.is_none());
            let kind = concepts
                .under(words, "Hazard")
                .and_then(|(_, span)| Some((concepts.get("hazardType")?, span)));
            (property(attribute, Family::Attribute).or_else(|| factor(attribute)).or(whole_value).or(kind))
                .or_else(|| factor(words))
                .or_else(|| property(words, Family::Attribute))
                .or_else(|| property(words, Family::Value).filter(|_| fact.attribute.is_none()))
        }
        _ => None,
    };
    fact.concept = found.map(|(concept, _)| concept).or(match fact.value {
        Value::Material { .. } => Some(concepts.needed("madeOf")),
        Value::Address { .. } => Some(concepts.needed("locatedIn")),
        Value::Code | Value::Position(_) => Some(concepts.needed("Setting")),
        _ => None,
    });
}

/// Whether its concept is one of a hazard as a whole, or of its setting.
pub(super) fn is_of_hazard(fact: &Fact) -> bool {
    fact.concept.is_some_and(|concept| {
        WHOLE.iter().any(|&class| {
            concept.domain.as_deref() == Some(class) || concept.is(class) && class != "Hydrogeology"
        })
    })
}

/// Whether `part` can be what a fact of a later clause is about. An edge has no volume.
pub(super) fn can_go_on(surveyor: &Surveyor, part: &str, fact: &Fact) -> bool {
    let is_flat = |(part, _): (&Concept, _)| {
        [
            "RearEdge",
            "FrontEdge",
            "MainScarp",
            "Flank",
            "Crack",
            "SlopeCrest",
            "SlopeToe",
            "ShearOutlet",
            "SlipSurface",
            "SlidingBed",
            "Channel",
            "ChannelMouth",
            "Scarp",
        ]
        .iter()
        .any(|flat| part.is(flat))
    };
    let is_bulk = fact.concept.is_some_and(|concept| concept.is("volume") || concept.is("area"));
    let part = surveyor.concepts.under(part, "Part");
    let is_thickness = fact.concept.is_some_and(|concept| concept.is("thickness"));
    let is_total = is_bulk && fact.attribute.is_some_and(|attribute| attribute.starts_with('总'));
    if part.is_some_and(|(part, _)| is_thickness && (part.is("FrontEdge") || part.is("RearEdge")))
        || is_total && part.is_none()
    {
        return false;
    }
    // A block of rock has a stability and a way of falling of its own.
    let is_block = part.is_some_and(|(part, _)| part.is("FallingMass"))
        && fact
            .concept
            .is_some_and(|concept| concept.domain.as_deref() == Some("Hazard") && !concept.is("sizeClass"));
    (is_block || !is_of_hazard(fact)) && !(is_bulk && part.is_some_and(is_flat))
}

/// The same words as a stated cause.
pub(super) fn as_cause<'a>(surveyor: &'a Surveyor, fact: Fact<'a>) -> Fact<'a> {
    let concepts = &surveyor.concepts;
    let target =
        concepts.under(fact.source.text(), "Factor").map_or(concepts.needed("Factor"), |(factor, _)| factor);
    let problem = fact.negated.then_some(Problem::Denied);
    Fact {
        value: Value::Link { target },
        concept: Some(concepts.needed("triggeredBy")),
        part: None,
        problem,
        ..fact
    }
}

/// Finds its concepts, and checks it against its property's unit, domain and range.
pub(super) fn file<'a>(surveyor: &'a Surveyor, fact: &mut Fact<'a>) {
    let concepts = &surveyor.concepts;
    if fact.value == Value::Quality
        && fact.attribute.is_some_and(|attribute| {
            ["诱因", "诱发因素", "引发因素", "触发因素"].iter().any(|word| attribute.ends_with(word))
        })
    {
        *fact = as_cause(surveyor, fact.clone());
    }
    conceptualise(surveyor, fact);
    let named = |part: &str| concepts.under(part, "Part").filter(|(_, span)| span.end == part.len());
    fact.part_concept =
        fact.part.map(|part| named(part).map_or(concepts.needed("Part"), |(concept, _)| concept));
    let Some(concept) = fact.concept else { return };
    let subject = fact.part_concept.unwrap_or(concepts.needed("Landslide"));
    let allows = |end: &Option<String>, thing: &Concept| end.as_ref().is_none_or(|class| thing.is(class));
    fact.problem = fact.problem.or(match fact.value {
        // Fields and roads are harmed by the hectare and the metre.
        Value::Amount(amount) if !fits(concept, amount.unit) && !concept.unit.is_some_and(Unit::is_count) => {
            Some(Problem::Unit)
        }
        Value::Link { .. } if !allows(&concept.domain, subject) => Some(Problem::Domain),
        Value::Link { target } if !allows(&concept.range, target) => Some(Problem::Range),
        _ => None,
    });
}
