use std::io::{self, Write};

use super::rows::{Cell, Column, EDGE_COLUMNS, NODE_COLUMNS, edge_values, node_values, text};
use crate::Graph;

/// Gephi shows `label`.
const OWN: [Column; 2] = [("label", "string"), ("type", "string")];

fn data<'a>(
    out: &mut dyn Write,
    prefix: char,
    columns: &[Column],
    values: impl IntoIterator<Item = Cell<'a>>,
) -> io::Result<()> {
    for ((name, _), value) in
        OWN.iter().chain(columns).zip(values).filter(|(_, value)| *value != Cell::Missing)
    {
        // XML has no way to write these.
        let value = value.to_string().replace(
            |c| matches!(c, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}'),
            " ",
        );
        write!(
            out,
            r#"<data key="{prefix}_{name}">{}</data>"#,
            quick_xml::escape::escape(&value).replace('\r', "&#13;")
        )?;
    }
    Ok(())
}

pub(super) fn write(graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    for (owner, columns) in [("node", &NODE_COLUMNS[..]), ("edge", &EDGE_COLUMNS)] {
        for (name, kind) in OWN.iter().chain(columns) {
            writeln!(
                out,
                r#"<key id="{}_{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#,
                &owner[..1]
            )?;
        }
    }
    writeln!(out, r#"<graph edgedefault="directed">"#)?;
    let language = graph.language();
    for node in graph.nodes() {
        let values = node_values(graph, node, language);
        write!(out, r#"<node id="{}">"#, node.id)?;
        data(
            out,
            'n',
            &NODE_COLUMNS,
            [values[0].clone(), text(Some(node.kind.name()))].into_iter().chain(values),
        )?;
        writeln!(out, "</node>")?;
    }
    for (index, triple) in graph.triples().enumerate() {
        write!(out, r#"<edge id="e{index}" source="{}" target="{}">"#, triple.subject.id, triple.object.id)?;
        data(
            out,
            'e',
            &EDGE_COLUMNS,
            [text(Some(triple.relation)), Cell::Missing].into_iter().chain(edge_values(&triple)),
        )?;
        writeln!(out, "</edge>")?;
    }
    writeln!(out, "</graph>\n</graphml>")
}
