//! What a name may mean, before its context is known.

use super::index::{Index, Unit, UnitId};
use super::{Level, Located, Place};

#[derive(Default)]
pub(super) struct Reading {
    pub candidates: Vec<UnitId>,
    /// Whether it names something inside the candidate, rather than the whole.
    pub is_part: bool,
}

impl Reading {
    /// Drops the candidates that nobody would mean by a name that a greater one bears too.
    pub fn new(index: &Index, mut candidates: Vec<UnitId>, is_part: bool) -> Self {
        candidates.sort_unstable();
        candidates.dedup();
        if candidates.len() > 1 {
            let greater: Vec<_> =
                candidates.iter().copied().filter(|&id| index[id].level < Level::County).collect();
            candidates.retain(|&id| {
                !index.is_under(id, &greater)
                    && !greater.iter().any(|&other| eclipses(&index[other], &index[id]))
            });
        }
        Self { candidates, is_part }
    }

    pub fn is_ambiguous(&self) -> bool {
        self.candidates.len() > 1
    }

    pub fn located(self, index: &Index) -> Located<'_> {
        match self.candidates[..] {
            [] => Located::Unknown,
            [id] if self.is_part => Located::Within(Place::new(index, id)),
            [id] => Located::Exactly(Place::new(index, id)),
            _ => {
                let mut places: Vec<_> = self.candidates.iter().map(|&id| Place::new(index, id)).collect();
                places.sort_unstable_by_key(|place| place.code());
                Located::Ambiguous(places)
            }
        }
    }
}

/// 河北 is the province, not Tianjin's district; 西安 the city; and Nanjing the capital, not 南靖.
fn eclipses(greater: &Unit, lesser: &Unit) -> bool {
    let is_capital = greater.level == Level::City && greater.code.ends_with("01");
    let is_namesake = greater.outranks_namesakes && greater.short == lesser.short;
    greater.level < lesser.level && (greater.level <= Level::Province || is_capital || is_namesake)
}
