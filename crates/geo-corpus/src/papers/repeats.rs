//! An OpenDocument sheet repeats rows and cells by a count, and calamine expands them all on opening.

use std::path::Path;

use quick_xml::events::{BytesStart, Event};

use crate::{Result, limits};

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.value.into_owned())
}

fn repeats(tag: &BytesStart, name: &str) -> usize {
    attribute(tag, name).and_then(|count| count.trim().parse().ok()).unwrap_or(1)
}

/// Measures the filled part of each sheet of `content`.
pub(crate) fn check_repeats(path: &Path, content: &str) -> Result<()> {
    let mut xml = quick_xml::Reader::from_str(content);
    xml.config_mut().expand_empty_elements = true;
    let [mut earlier, mut height, mut width, mut row, mut rows, mut column, mut bytes] = [0usize; 7];
    while let Ok(event) = xml.read_event() {
        let Event::Start(tag) = event else { if event == Event::Eof { break } else { continue } };
        match tag.name().0 {
            "table:table" => (earlier, height, width, row) = (earlier + height * width, 0, 0, 0),
            "table:table-row" => {
                rows = repeats(&tag, "table:number-rows-repeated");
                (row, column) = (row.saturating_add(rows), 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let columns = repeats(&tag, "table:number-columns-repeated");
                let inside =
                    xml.read_to_end(tag.name()).map_or(0, |inside| (inside.end - inside.start) as usize);
                column = column.saturating_add(columns);
                if inside > 0
                    || tag
                        .attributes()
                        .flatten()
                        .any(|own| own.key.0.contains("value") || own.key.0.ends_with("formula"))
                {
                    (height, width) = (row, width.max(column));
                    limits::CELLS.check(height.saturating_mul(width).saturating_add(earlier), path)?;
                    bytes = bytes.saturating_add((inside + tag.len()).saturating_mul(rows * columns));
                    limits::CELL_BYTES.check(bytes, path)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}
