//! The table of a graph's names, in which a user corrects merges and drops names.

use std::path::Path;

use geo_core::{excerpt, fold, write_whole};
use geo_kg::{Correction, Graph, Naming};

use crate::{Error, Result};

const HEADER: [&str; 5] = ["name", "type", "correction", "papers", "spellings"];
const DROP: &[&str] = &["x", "-", "×", "drop", "delete", "删", "删除"];

/// The rows that have a correction, each as its name, type and correction.
#[derive(Default)]
pub(crate) struct NameTable(Vec<[String; 3]>);

impl NameTable {
    /// `labels` are the types that there are.
    pub fn read(path: &Path, labels: &[String]) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let rows = geo_corpus::read_rows(path)?;
        let fault = |line, finding| Error::BadNames { path: path.to_owned(), line, finding };
        let header = rows.iter().enumerate().find_map(|(index, (_, cells))| {
            let [name, label, correction, ..] =
                HEADER.map(|heading| cells.iter().position(|cell| fold(cell) == heading));
            Some((index, [name?, label?, correction?]))
        });
        let (index, columns) =
            header.ok_or_else(|| fault(1, "there is no header with name, type and correction".to_owned()))?;
        let mut corrected = Vec::new();
        for (line, cells) in &rows[index + 1..] {
            let [name, label, correction] =
                columns.map(|column| cells.get(column).cloned().unwrap_or_default());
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
            let label = known.ok_or_else(|| fault(*line, finding()))?.clone();
            corrected.push([name, label, correction]);
        }
        Ok(Self(corrected))
    }

    pub fn apply(&self, naming: &mut Naming) {
        for [name, label, correction] in &self.0 {
            let drops = DROP.contains(&fold(correction).as_str());
            naming.correct(
                label,
                name,
                if drops { Correction::Drop } else { Correction::SameAs(correction.clone()) },
            );
        }
    }

    /// The corrections, and then every node.
    pub fn write(self, path: &Path, graph: &Graph) -> Result<()> {
        let corrected = self
            .0
            .into_iter()
            .map(|[name, label, correction]| [name, label, correction, String::new(), String::new()]);
        let mut nodes: Vec<_> = graph
            .entity_counts()
            .into_keys()
            .flat_map(|label| graph.top(label, usize::MAX).into_iter().map(move |node| (label, node)))
            .collect();
        nodes.sort_by_key(|(_, node)| std::cmp::Reverse(node.papers));
        let nodes = nodes.into_iter().map(|(label, node)| {
            [
                node.name,
                label.to_owned(),
                String::new(),
                node.papers.to_string(),
                graph.spellings(node.id).join(" / "),
            ]
        });
        Ok(write_whole(path, |out| {
            // Without this mark, Excel takes the file for the system's own encoding.
            out.write_all("\u{FEFF}".as_bytes())?;
            geo_corpus::write_rows(out, b',', HEADER, corrected.chain(nodes))
        })?)
    }
}
