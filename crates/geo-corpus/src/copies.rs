//! Documents that a run meets again, as when a folder holds an export and its converted copy.

use std::hash::BuildHasher;

use foldhash::HashMap;
use geo_core::Document;

/// For each document so far, by its id, text and fields, the file that first gave it.
#[derive(Default)]
pub(crate) struct Copies(HashMap<(u64, u64), usize>);

impl Copies {
    /// Whether another file gave the same, and this one adds no labels to it. Repeats within a file
    /// stay, since users match its records with the output's.
    pub fn is_copy(&mut self, document: &Document, file: usize) -> bool {
        let key = (document.fingerprint(), self.0.hasher().hash_one(&document.meta));
        *self.0.entry(key).or_insert(file) != file && document.is_raw()
    }
}
