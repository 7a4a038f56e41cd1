use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Finding;
use crate::check::EXAMPLES;

#[derive(Debug, Default)]
struct Tally {
    entities: usize,
    orphans: usize,
    orphan_places: Vec<String>,
}

/// What a [`Reader`](crate::Reader) noticed that its documents do not show. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Log(Arc<Mutex<Tally>>);

impl Log {
    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn entity(&self, well_formed: bool, path: &Path, line: usize) {
        let mut tally = self.tally();
        tally.entities += 1;
        tally.orphans += usize::from(!well_formed);
        if !well_formed && tally.orphans <= EXAMPLES {
            // Without its folder, since findings go into pages that people share.
            tally.orphan_places.push(format!("{}:{line}", path.file_name().unwrap_or_default().display()));
        }
    }

    /// The CoNLL entities whose tags break their scheme. If nearly all do, the scheme is IO or
    /// IOB1, and nothing is wrong.
    pub fn orphans(&self) -> Option<Finding> {
        let tally = self.tally();
        let is_other_scheme = tally.entities > 20 && 10 * tally.orphans > 9 * tally.entities;
        (tally.orphans > 0 && !is_other_scheme).then(|| Finding {
            kind: "orphan_tags",
            what: "entities with an orphan tag, such as an I- that continues nothing".into(),
            count: tally.orphans,
            examples: tally.orphan_places.clone(),
        })
    }
}
