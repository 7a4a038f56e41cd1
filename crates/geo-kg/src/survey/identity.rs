//! Which mentions are of one hazard. Where that is in doubt, they stay apart.

use std::collections::BTreeMap;

use geo_core::{fold, is_unspaced};

use super::{Hazard, Rank, Surveyor, Value};
use crate::{Correction, Level, Located, Place};

/// The ranks that the gazetteer does not settle.
const LOCAL: [Rank; 2] = [Rank::Township, Rank::Village];

fn county<'a>(hazard: &Hazard<'a>) -> Option<Place<'a>> {
    hazard.division.into_iter().flat_map(Place::lineage).find(|place| place.level() == Level::County)
}

fn could_be(a: &Hazard, b: &Hazard) -> bool {
    let nests = a.division.zip(b.division).is_none_or(|(a, b)| a.is_within(b) || b.is_within(a));
    let differ = |rank| a.unit(rank).zip(b.unit(rank)).is_some_and(|(a, b)| a != b);
    // Each survey numbers its sites anew.
    let is_one_report = std::ptr::eq(a.mentions[0].document, b.mentions[0].document);
    let has_other_code =
        is_one_report && a.codes().next().zip(b.codes().next()).is_some_and(|(a, b)| fold(a) != fold(b));
    nests && !differ(Rank::County) && !LOCAL.into_iter().any(differ) && !has_other_code
}

/// Unites the accounts that share a name. Those with the fullest addresses come first, and a vaguer
/// one joins only if there is no choice, or its code, section or address decides.
fn unite(mut accounts: Vec<Hazard>) -> Vec<Hazard> {
    let detail = |hazard: &Hazard| {
        [Rank::County].iter().chain(&LOCAL).filter(|&&rank| hazard.unit(rank).is_some()).count()
    };
    accounts.sort_by_cached_key(|hazard| std::cmp::Reverse(detail(hazard)));
    let mut united: Vec<Hazard> = Vec::new();
    for account in accounts {
        let kinship = |other: &Hazard| {
            let is_near = other.scope == account.scope
                && std::ptr::eq(other.mentions[0].document, account.mentions[0].document);
            (
                account.codes().next().is_some_and(|code| other.codes().any(|own| own == code)),
                is_near,
                detail(other) == detail(&account),
            )
        };
        let candidates: Vec<_> = united
            .iter()
            .enumerate()
            .filter(|(_, other)| could_be(other, &account))
            .map(|(index, other)| (kinship(other), index))
            .collect();
        match candidates
            .iter()
            .max()
            .filter(|(kinship, _)| candidates.len() == 1 || *kinship != (false, false, false))
        {
            Some(&(_, index)) => united[index].absorb(account),
            None => united.push(account),
        }
    }
    // Where headings and tables list the sites, prose that measures nothing adds none.
    let is_listed = |hazard: &Hazard| hazard.mentions.iter().any(|mention| mention.score.is_none());
    let is_one_report = united
        .windows(2)
        .all(|pair| std::ptr::eq(pair[0].mentions[0].document, pair[1].mentions[0].document));
    if is_one_report && united.iter().any(is_listed) {
        let is_passing = |hazard: &mut Hazard| {
            !is_listed(hazard)
                && !hazard
                    .facts
                    .iter()
                    .any(|fact| matches!(fact.value, Value::Amount(_)) || fact.attribute == Some("位于"))
        };
        let passing: Vec<_> = united.extract_if(.., is_passing).flat_map(|hazard| hazard.facts).collect();
        if let [only] = &mut united[..] {
            only.facts
                .extend(passing.into_iter().filter(|fact| !matches!(fact.value, Value::Address { .. })));
        }
    }
    // A passing mention whose place fits none of them is no further site.
    let says_something = |hazard: &Hazard| {
        hazard.facts.iter().any(|fact| {
            fact.attribute.is_some() || !matches!(fact.value, Value::Address { .. } | Value::Link { .. })
        })
    };
    if united.iter().any(says_something) {
        united.retain(|hazard| {
            says_something(hazard) || hazard.mentions.iter().any(|mention| mention.score.is_none())
        });
    }
    united
}

fn unite_by<'a, K: Ord>(accounts: Vec<Hazard<'a>>, key: impl Fn(&Hazard<'a>) -> K) -> Vec<Hazard<'a>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    accounts.into_iter().for_each(|account| groups.entry(key(&account)).or_default().push(account));
    groups.into_values().flat_map(unite).collect()
}

fn locate<'a>(surveyor: &'a Surveyor, accounts: &mut [Hazard<'a>]) {
    let Some(document) = accounts.first().map(|account| account.mentions[0].document) else { return };
    let chain = |hazard: &Hazard| {
        let units = hazard.outer_units().chain(&hazard.units).filter(|unit| unit.rank <= Rank::Township);
        units.map(|unit| unit.name).collect::<String>()
    };
    let chains: Vec<_> = accounts.iter().map(chain).collect();
    let located =
        surveyor.gazetteer.locate_all(&Vec::from_iter(chains.iter().map(String::as_str)), document.text());
    for (account, located) in accounts.iter_mut().zip(located) {
        // A chain that contradicts itself may still name a county.
        let alone = || {
            account
                .units
                .iter()
                .find(|unit| unit.rank == Rank::County)
                .map(|unit| surveyor.gazetteer.locate(unit.name))
        };
        account.division = located.place().or_else(|| alone().as_ref().and_then(Located::place));
    }
}

/// Gives an unnamed account the name of the one hazard of its class that its paragraph names.
fn name_the_unnamed(accounts: &mut [Hazard]) {
    for scope in accounts.chunk_by_mut(|a, b| a.scope == b.scope) {
        let mut names = BTreeMap::<_, Option<usize>>::new();
        for (index, account) in scope.iter().enumerate().filter(|(_, account)| account.key.is_some()) {
            let known = names.entry(account.class.iri.as_str()).or_insert(Some(index));
            *known = known.filter(|&first| scope[first].key == account.key);
        }
        for index in 0..scope.len() {
            let named = names.get(scope[index].class.iri.as_str()).copied().flatten();
            if let Some(named) = named.filter(|&named| {
                scope[index].key.is_none() && !scope[named].lies_outside(&scope[index].units)
            }) {
                (scope[index].name, scope[index].key) = (scope[named].name.clone(), scope[named].key.clone());
            }
        }
    }
}

/// Says whether a user keeps the hazard.
fn correct(surveyor: &Surveyor, hazard: &mut Hazard) -> bool {
    let name = fold(&hazard.name);
    match surveyor
        .corrections
        .binary_search_by(|(known, _)| known.cmp(&name))
        .map(|index| &surveyor.corrections[index].1)
    {
        Ok(Correction::Drop) => return false,
        Ok(Correction::SameAs(other)) => {
            (hazard.name, hazard.key) = (other.clone(), Some(super::reading::key_of(surveyor, other)));
        }
        Err(_) => {}
    }
    true
}

pub(super) fn within_document<'a>(surveyor: &'a Surveyor, mut accounts: Vec<Hazard<'a>>) -> Vec<Hazard<'a>> {
    name_the_unnamed(&mut accounts);
    accounts.retain_mut(|account| correct(surveyor, account));
    locate(surveyor, &mut accounts);
    let mut hazards =
        unite_by(accounts, |account| account.key.clone().ok_or((account.scope, &account.class.iri)));
    for hazard in &mut hazards {
        hazard.facts.sort_by_key(|fact| fact.source.span.start);
        hazard.mentions.sort_by_key(|mention| mention.span);
        hazard.mentions.truncate(1);
    }
    hazards.sort_by_key(|hazard| hazard.mentions[0].span);
    hazards
}

impl Hazard<'_> {
    /// What it shares with every account of it in any report, if that is enough to tell it by.
    fn shared_identity(&self) -> Option<String> {
        let (key, county) = (self.key.as_ref()?, county(self)?.code());
        // Every village has its 1号滑坡.
        let stem = self.name.split(['号', '#']).next().unwrap_or_default();
        let is_numbered =
            !stem.starts_with(is_unspaced) || stem.chars().all(|c| "一二三四五六七八九十".contains(c));
        let village = if is_numbered { self.unit(Rank::Village)? } else { "" };
        Some(format!("{key}@{county}{village}"))
    }

    /// What tells it from every other hazard, in any set of reports.
    pub(super) fn identity(&self) -> String {
        let first = self.mentions[0];
        let own = self
            .shared_identity()
            .unwrap_or_else(|| format!("{:016x}+{}", first.document.fingerprint(), first.span.start));
        [own.as_str()]
            .into_iter()
            .chain(LOCAL.map(|rank| self.unit(rank).unwrap_or_default()))
            .collect::<Vec<_>>()
            .join("/")
    }
}

pub(super) fn across_documents(hazards: Vec<Hazard>) -> Vec<Hazard> {
    let order: foldhash::HashMap<_, _> =
        hazards.iter().map(|hazard| std::ptr::from_ref(hazard.mentions[0].document)).zip(0..).collect();
    let (shared, mut sites): (Vec<_>, Vec<_>) =
        hazards.into_iter().partition(|hazard| hazard.shared_identity().is_some());
    sites.extend(unite_by(shared, Hazard::shared_identity));
    sites.sort_by_key(|site| (order[&std::ptr::from_ref(site.mentions[0].document)], site.mentions[0].span));
    sites
}
