//! A Cypher script with a statement on each line, which merges, and so can be run again.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::rows::{Cell, Column, EDGE_COLUMNS, NODE_COLUMNS, edge_values, node_values};
use crate::Graph;

/// Rows in a statement.
const BATCH: usize = 1000;

/// Some servers decode `\uXXXX` between backticks, and some refuse a doubled backtick.
fn name(name: &str) -> String {
    format!("`{}`", name.replace('`', "｀").replace('\\', "＼").replace(char::is_control, " "))
}

fn properties(columns: &[Column], values: &[Cell]) -> String {
    let property = |(&(key, _), value): (&Column, &Cell)| match value {
        Cell::Missing => None,
        Cell::Text(text) => {
            let text = text
                .replace('\\', r"\\")
                .replace('\'', r"\'")
                .replace('\n', r"\n")
                .replace('\r', r"\r")
                .replace('\0', "");
            Some(format!("{key}: '{text}'"))
        }
        number => Some(format!("{key}: {number}")),
    };
    columns.iter().zip(values).filter_map(property).collect::<Vec<_>>().join(", ")
}

/// Writes `rows` in statements that each end with `action`.
fn unwind<T>(out: &mut dyn Write, rows: &[T], row: impl Fn(&T) -> String, action: &str) -> io::Result<()> {
    rows.chunks(BATCH).try_for_each(|rows| {
        writeln!(out, "UNWIND [{}] AS row {action};", rows.iter().map(&row).collect::<Vec<_>>().join(", "))
    })
}

impl Graph {
    /// The statements that make [`Export::Cypher`](super::Export::Cypher) load fast. They are not
    /// part of it, since no form of them can be repeated on every server.
    pub fn cypher_indexes(&self) -> Vec<String> {
        self.counts()
            .into_iter()
            .map(|(kind, _)| format!("CREATE INDEX FOR (n:{}) ON (n.id);", name(kind.name())))
            .collect()
    }
}

pub(super) fn write(graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    let (mut nodes, mut edges, language) =
        (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new(), graph.language());
    graph.nodes().for_each(|node| nodes.entry(node.kind.name()).or_default().push(node));
    for triple in graph.triples() {
        edges
            .entry((triple.subject.kind.name(), triple.relation, triple.object.kind.name()))
            .or_default()
            .push(triple);
    }
    for (label, nodes) in nodes {
        let row = |node: &&crate::Node| {
            format!(
                "{{id: '{}', values: {{{}}}}}",
                node.id,
                properties(&NODE_COLUMNS, &node_values(graph, node, language))
            )
        };
        unwind(out, &nodes, row, &format!("MERGE (n:{} {{id: row.id}}) SET n += row.values", name(label)))?;
    }
    for ((from, relation, to), triples) in edges {
        let row = |triple: &crate::Triple| {
            let values = edge_values(triple);
            let rest = properties(&EDGE_COLUMNS[1..], &values[1..]);
            format!(
                "{{from: '{}', to: '{}', paper: '{}', values: {{{rest}}}}}",
                triple.subject.id, triple.object.id, values[0]
            )
        };
        let [from, relation, to] = [from, relation, to].map(name);
        let ends = format!("MATCH (a:{from} {{id: row.from}}) MATCH (b:{to} {{id: row.to}})");
        unwind(
            out,
            &triples,
            row,
            &format!("{ends} MERGE (a)-[r:{relation} {{paper: row.paper}}]->(b) SET r += row.values"),
        )?;
    }
    Ok(())
}
