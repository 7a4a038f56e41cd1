//! Tells geokg's own results, which people keep beside their inputs.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::limits;

/// The starts of stored files, pages, tables, GeoJSON, maps, exports, and vectors with their header or without.
static START: LazyLock<Regex> = LazyLock::new(|| {
    let starts = [
        r"geokg [a-z]+\x00",
        r"<!DOCTYPE html>[\x00-\x7F]{0,400}<title>geokg</title>",
        r"\x{FEFF}?(?:site,name,(?:class|factor),|name,type,correction,|term.type.count.quality.)",
        r#"\{"features":\[(?:\],"type"|\{"geometry")|\[\{"word":|\{"network":\{"#,
        r"\x{FEFF}?(?:from,relation,to,to_type,|id,type,name,name_zh,|id,paper_id,title,|id:ID,|:START_ID,)",
        r"<\?xml [^>]*>\s*<graphml |(?:@prefix [^\n]*\n)*@prefix gk: |UNWIND \[\{id: ",
        r"[0-9]+ [0-9]+\n\S+ (?:(?:-?[0-9]+\.[0-9]\S*\s){2}|(?s-u:.){0,400}[\x00-\x08])",
        r"\S+(?: -?[0-9]+\.[0-9]\S*){10}",
    ];
    Regex::new(&format!("^(?:{})", starts.join("|"))).expect("a valid pattern")
});

fn is_own_workbook(file: File) -> Option<bool> {
    let (mut archive, mut properties) = (zip::ZipArchive::new(file).ok()?, String::new());
    archive.by_name("docProps/core.xml").ok()?.take(1 << 12).read_to_string(&mut properties).ok()?;
    Some(properties.contains("<dc:creator>geokg<"))
}

/// A record of survey facts starts like a document, and differs only after its text.
fn has_facts(rest: File, start: &[u8]) -> bool {
    let mut line = Vec::new();
    let _ = BufReader::new(start.chain(rest).take(limits::TEXT.most as u64)).read_until(b'\n', &mut line);
    [r#"","hazards":["#, r#"],"problems":["#]
        .iter()
        .all(|key| memchr::memmem::find(&line, key.as_bytes()).is_some())
}

/// Whether geokg wrote the file, as a result and not as input for a later step. Documents may be a
/// corpus, and so count only as a part of a build.
pub fn is_result(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let (Ok(file), mut start) = (File::open(path), Vec::new()) else { return false };
    let _ = (&file).take(512).read_to_end(&mut start);
    START.is_match(&start)
        || name.ends_with(".types.tsv")
        || name == "documents.jsonl" && path.with_file_name("graph.geokg").exists()
        || if name.ends_with(".xlsx") {
            is_own_workbook(file) == Some(true)
        } else {
            start.starts_with(br#"{"id":"#) && has_facts(file, &start)
        }
}
