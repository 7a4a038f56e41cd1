use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use crate::Finding;
use crate::check::EXAMPLES;

/// How often something happened, and its first few places.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cases {
    /// How often.
    pub count: usize,
    /// Each as a file's name, and a line or page.
    pub places: Vec<String>,
}

impl Cases {
    fn add(&mut self, path: &Path, number: Option<usize>) {
        self.count += 1;
        if self.places.len() < EXAMPLES {
            // Without its folder, since findings go into pages that people share.
            let name = path.file_name().unwrap_or_default().display();
            self.places.push(number.map_or_else(|| name.to_string(), |number| format!("{name}:{number}")));
        }
    }
}

/// What became of all that was read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    /// The files that gave records.
    pub files: usize,
    /// The records in them, those merged and skipped included.
    pub read: usize,
    /// Those that were a paper which another record gave too.
    pub merged: usize,
    /// Those that gave no document, by the reason.
    pub skipped: BTreeMap<&'static str, Cases>,
    /// What else was left out or assumed.
    pub notes: BTreeMap<&'static str, Cases>,
    /// The error of each file that could not be read to its end.
    pub failures: Vec<String>,
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { files, read, merged, skipped, notes, failures } = self;
        failures.iter().try_for_each(|failure| writeln!(out, "error: {failure}"))?;
        let count: usize = skipped.values().map(|cases| cases.count).sum();
        let [records, sources] = [(read, "record"), (files, "file")]
            .map(|(count, noun)| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" }));
        write!(out, "Read {records} from {sources}: {merged} merged as duplicates, {count} skipped")?;
        for (what, Cases { count, places }) in skipped.iter().chain(notes) {
            let more = if *count > places.len() { ", …" } else { "" };
            write!(out, "\n  {what}: {count} ({}{more})", places.join(", "))?;
        }
        if failures.is_empty() {
            Ok(())
        } else {
            write!(out, "\n  files that could not be read: {}", failures.len())
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub summary: Summary,
    entities: usize,
    orphans: Cases,
}

/// What a [`Reader`](crate::Reader) noticed that its documents do not show. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Log(Arc<Mutex<Tally>>);

impl Log {
    pub(crate) fn tally(&self) -> MutexGuard<'_, Tally> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn skip(&self, reason: &'static str, path: &Path, line: usize) {
        let summary = &mut self.tally().summary;
        summary.read += 1;
        summary.skipped.entry(reason).or_default().add(path, Some(line));
    }

    pub(crate) fn note(&self, what: &'static str, path: &Path, number: Option<usize>) {
        self.tally().summary.notes.entry(what).or_default().add(path, number);
    }

    pub(crate) fn entity(&self, well_formed: bool, path: &Path, line: usize) {
        let mut tally = self.tally();
        tally.entities += 1;
        if !well_formed {
            tally.orphans.add(path, Some(line));
        }
    }

    /// What has become of all that was read so far.
    pub fn summary(&self) -> Summary {
        self.tally().summary.clone()
    }

    /// The CoNLL entities whose tags break their scheme. If nearly all do, the scheme is IO or
    /// IOB1, and nothing is wrong.
    pub fn orphans(&self) -> Option<Finding> {
        let Tally { entities, orphans: Cases { count, places }, .. } = &*self.tally();
        let is_other_scheme = *entities > 20 && 10 * count > 9 * entities;
        (*count > 0 && !is_other_scheme).then(|| Finding {
            kind: "orphan_tags",
            what: "entities with an orphan tag, such as an I- that continues nothing".into(),
            count: *count,
            examples: places.clone(),
        })
    }
}
