//! The ways that a user names a paper.

use std::collections::BTreeMap;

use geo_core::{Document, excerpt, fold, one_line};

use crate::{Error, Result};

/// The fingerprint of the one paper that goes by `name`.
pub(crate) fn paper_named(papers: &[Document], name: &str) -> Result<u64> {
    let key = |name: &str| fold(name.split_once("doi.org/").map_or(name, |(_, doi)| doi));
    let wanted = key(name);
    let is_named = |paper: &&Document| {
        let names =
            [Some(&*paper.id), paper.meta.doi.as_deref(), paper.meta.title.as_deref(), paper.meta.file()];
        names.into_iter().flatten().any(|own| key(own) == wanted)
            || u64::from_str_radix(name, 16) == Ok(paper.fingerprint())
    };
    let named: BTreeMap<_, _> =
        papers.iter().filter(is_named).map(|paper| (paper.fingerprint(), paper)).collect();
    let listed = named
        .iter()
        .take(10)
        .map(|(key, paper)| format!("\n  {key:016x}  {}", one_line(&excerpt(paper.text()))));
    match named.keys().collect::<Vec<_>>()[..] {
        [&only] => Ok(only),
        [] => Err(Error::NoPaper { name: name.to_owned() }),
        _ => Err(Error::SeveralPapers { name: name.to_owned(), candidates: listed.collect() }),
    }
}
