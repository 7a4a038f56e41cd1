//! Settles an ambiguous name by the other places of its document.

use foldhash::HashSet;

use super::Level;
use super::index::{Index, UnitId};
use super::reading::Reading;

pub(super) struct Context<'a> {
    index: &'a Index,
    /// The places named beyond doubt, and those that contain them.
    touched: HashSet<UnitId>,
}

impl<'a> Context<'a> {
    pub fn new<'r>(index: &'a Index, readings: impl Iterator<Item = &'r Reading>) -> Self {
        let certain =
            readings.filter(|reading| !reading.is_ambiguous()).flat_map(|reading| &reading.candidates);
        Self { index, touched: certain.flat_map(|&id| index.lineage(id)).collect() }
    }

    pub fn settle(&self, reading: &mut Reading) {
        if let Some(id) = self.singled_out(&reading.candidates) {
            reading.candidates = vec![id];
        }
    }

    /// The one candidate that the document names elsewhere, or else the one that is left after
    /// following the document down from province to county, without ever choosing between branches.
    fn singled_out(&self, candidates: &[UnitId]) -> Option<UnitId> {
        let mut named = candidates.iter().filter(|id| self.touched.contains(id));
        if let Some(&first) = named.next() {
            return named.next().is_none().then_some(first);
        }
        let mut left = candidates.to_vec();
        for level in [Level::Province, Level::City, Level::County] {
            let branch = |id: UnitId| self.index.lineage(id).find(|&above| self.index[above].level <= level);
            let is_touched =
                |above: UnitId| self.index[above].level != Level::Country && self.touched.contains(&above);
            left.retain(|&id| branch(id).is_some_and(is_touched));
            let (&first, others) = left.split_first()?;
            if others.is_empty() {
                return Some(first);
            }
            if others.iter().any(|&other| branch(other) != branch(first)) {
                return None;
            }
        }
        None
    }
}
