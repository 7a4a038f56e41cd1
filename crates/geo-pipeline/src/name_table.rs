//! The table of a graph's names, in which a user corrects merges and drops names.

use std::collections::BTreeMap;
use std::path::Path;

use geo_core::{excerpt, fold, write_whole};
use geo_kg::survey::Role;
use geo_kg::{Correction, Filter, Graph};

use crate::{Error, Result};

const HEADER: [&str; 5] = ["name", "type", "correction", "papers", "spellings"];
const DROP: &[&str] = &["x", "-", "×", "drop", "delete", "删", "删除"];

/// The corrections by type and name. `labels` are the types that there are.
pub(crate) fn read(path: &Path, labels: &[String]) -> Result<BTreeMap<(String, String), Correction>> {
    let mut corrections = BTreeMap::new();
    if !path.exists() {
        return Ok(corrections);
    }
    let mut rows = geo_corpus::read_rows(path)?.into_iter();
    let fault = |line, finding| Error::BadNames { path: path.to_owned(), line, finding };
    let columns = rows.find_map(|(_, cells)| {
        let [name, label, correction, ..] =
            HEADER.map(|heading| cells.iter().position(|cell| fold(cell) == heading));
        Some([name?, label?, correction?])
    });
    let columns =
        columns.ok_or_else(|| fault(1, "there is no header with name, type and correction".to_owned()))?;
    for (line, cells) in rows {
        let [name, label, correction] = columns.map(|column| cells.get(column).cloned().unwrap_or_default());
        if correction.is_empty() {
            continue;
        }
        let known = labels.iter().find(|known| fold(known) == fold(&label)).filter(|_| !name.is_empty());
        let finding = || {
            format!(
                "the row for {:?} needs a name and one of the types {}",
                excerpt(&name),
                labels.join(", ")
            )
        };
        let label = known.ok_or_else(|| fault(line, finding()))?.clone();
        let drops = DROP.contains(&fold(&correction).as_str());
        let correction = if drops { Correction::Drop } else { Correction::SameAs(correction) };
        if corrections
            .insert((label, name.clone()), correction.clone())
            .is_some_and(|other| other != correction)
        {
            return Err(fault(line, format!("an earlier row corrects {:?} in another way", excerpt(&name))));
        }
    }
    Ok(corrections)
}

/// The corrections, and then every entity that a paper names.
pub(crate) fn write(path: &Path, graph: &Graph) -> Result<()> {
    let corrected = graph.schema().corrections.iter().map(|((label, name), correction)| {
        let correction = if let Correction::SameAs(other) = correction { other } else { DROP[0] };
        [name, label, correction, "", ""].map(str::to_owned)
    });
    let (mut kinds, language) = (graph.entity_types(), graph.language());
    // Of a survey's elements, only hazards take corrections.
    kinds.retain(|kind| !graph.schema().is_element(kind.name()) || kind.name() == Role::Hazard.label());
    let mut all: Vec<_> = kinds.into_iter().flat_map(|kind| graph.top(kind, &Filter::default())).collect();
    all.sort_by_key(|ranked| std::cmp::Reverse(ranked.papers));
    let nodes = all.into_iter().map(|geo_kg::Ranked { node, papers }| {
        let (papers, spellings) = (papers.to_string(), graph.spellings(node.id).join(" / "));
        [language.pick(node.both_names()), node.kind.name(), "", &papers, &spellings].map(str::to_owned)
    });
    Ok(write_whole(path, |out| {
        out.write_all(geo_core::BYTE_ORDER_MARK)?;
        geo_corpus::write_rows(out, b',', HEADER, corrected.chain(nodes))
    })?)
}
