//! brat's standoff format: a `.txt` file, and beside it an `.ann` file with offsets into it.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use geo_core::{Document, Span, excerpt, write_whole};

use super::losses::{Losses, Part};
use super::offsets::{Link, Mark, Offsets, Unit, annotate};
use crate::{Error, Log, Result, read_text};

/// The other file of a pair, whose extension is in the case of this one's.
fn partner(file: &Path, extension: &str) -> PathBuf {
    let is_upper = file.extension().is_some_and(|own| own.to_ascii_uppercase() == own);
    file.with_extension(if is_upper { extension.to_uppercase() } else { extension.to_owned() })
}

/// The text that `file` annotates, if it is an `.ann` file.
pub(crate) fn text_beside(file: &Path) -> Option<PathBuf> {
    file.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("ann"))
        .then(|| partner(file, "txt"))
}

fn mark(id: &str, rest: &str) -> Option<Mark> {
    let (head, surface) =
        rest.split_once('\t').map_or((rest, None), |(head, surface)| (head, Some(surface.to_owned())));
    let (label, ranges) = head.split_once(' ')?;
    let range = |range: &str| {
        let (start, end) = range.trim().split_once(' ')?;
        Some([start.parse().ok()?, end.parse().ok()?])
    };
    Some(Mark {
        id: id.to_owned(),
        label: label.to_owned(),
        ranges: ranges.split(';').map(range).collect::<Option<_>>()?,
        surface,
    })
}

fn link(rest: &str) -> Option<Link> {
    let mut words = rest.split_whitespace();
    let label = words.next()?.to_owned();
    let mut argument = || Some(words.next()?.split_once(':')?.1.to_owned());
    Some(Link { from: argument()?, to: argument()?, label })
}

/// `None` unless `file` is one of such a pair.
pub(crate) fn read(file: &Path, log: &Log) -> Result<Option<Document>> {
    let (text, path) = match text_beside(file) {
        Some(text) => (text, file.to_owned()),
        None => (file.to_owned(), partner(file, "ann")),
    };
    if text.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("txt"))
        || (text == file && !path.exists())
    {
        return Ok(None);
    }
    let (mut marks, mut links) = (Vec::new(), Vec::new());
    for (number, line) in (1..).zip(read_text(&path)?.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let (id, rest) = line.split_once(['\t', ' ']).unwrap_or((line, ""));
        let fault = || {
            let hint = "an entity is its id, a tab, its type and offsets, a tab and its text";
            Error::malformed(&path, number, format!("{:?} is no brat annotation", excerpt(line)), hint)
        };
        match id.chars().next() {
            Some('T') => marks.push(mark(id, rest).ok_or_else(fault)?),
            Some('R') => match link(rest).ok_or_else(fault)? {
                link if link.from.starts_with('E') || link.to.starts_with('E') => {
                    log.note("brat relations to events, left out", &path, Some(number))
                }
                link => links.push(link),
            },
            Some('E') => log.note("brat events, of which only the triggers are kept", &path, Some(number)),
            Some('A' | 'M' | 'N' | '#' | '*') => {
                log.note("brat attributes, links and notes, left out", &path, Some(number))
            }
            _ => return Err(fault()),
        }
    }
    let mut document = Document::new(read_text(&text)?);
    document.id = text.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    annotate(
        &mut document,
        &marks,
        links,
        &[Unit::CodePoint, Unit::JoinedBreak, Unit::Utf16, Unit::AfterMark],
    )
    .map_err(|fault| Error::unreadable(&path, fault.finding, fault.hint))?;
    Ok(Some(document))
}

/// A name that every file system takes, and that no earlier document has.
fn file_name(id: &str, taken: &mut HashSet<String>) -> String {
    let safe: String =
        id.chars().take(60).map(|c| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '_' }).collect();
    let mut name =
        Some(safe.trim_start_matches('.')).filter(|name| !name.is_empty()).unwrap_or("_").to_owned();
    // Windows keeps these for devices, whatever follows the dot.
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    if ["con", "prn", "aux", "nul", "com", "lpt"]
        .contains(&stem.strip_suffix(char::is_numeric).unwrap_or(&stem))
    {
        name.insert(0, '_');
    }
    while !taken.insert(name.to_lowercase()) {
        name = format!("{name}-{}", taken.len());
    }
    name
}

fn word(label: &str) -> String {
    label.replace(char::is_whitespace, "_")
}

fn annotations(document: &Document) -> String {
    let (text, offsets, mut lines) =
        (document.text(), Offsets::new(document.text(), Unit::CodePoint), String::new());
    for (id, entity) in (1..).zip(document.annotations()) {
        // An annotation is one line, so a line break parts fragments.
        let pieces = entity
            .parts()
            .iter()
            .flat_map(|&part| text[part].split(['\r', '\n']))
            .filter(|piece| !piece.is_empty());
        let range = |piece: &str| {
            let [start, end] = offsets.range(Span::of(piece, text));
            format!("{start} {end}")
        };
        let (ranges, surfaces): (Vec<_>, Vec<_>) = pieces.map(|piece| (range(piece), piece)).unzip();
        let _ =
            writeln!(lines, "T{id}\t{} {}\t{}", word(&entity.label), ranges.join(";"), surfaces.join(" "));
    }
    for (id, relation) in (1..).zip(document.relations()) {
        let _ = writeln!(
            lines,
            "R{id}\t{} Arg1:T{} Arg2:T{}",
            word(&relation.label),
            relation.from + 1,
            relation.to + 1
        );
    }
    lines
}

/// Writes a `.txt` and an `.ann` file for each document, and the `annotation.conf` that lists the
/// types. Counts what they have no place for.
///
/// # Errors
/// If `folder` already has annotations, which may be someone's corrections, or cannot be written.
pub fn write_brat(folder: &Path, documents: &[Document]) -> Result<Losses> {
    let mut taken = HashSet::default();
    let names: Vec<_> = documents.iter().map(|document| file_name(&document.id, &mut taken)).collect();
    let paths = names
        .iter()
        .flat_map(|name| ["txt", "ann"].map(|extension| folder.join(format!("{name}.{extension}"))));
    if let Some(path) = paths.clone().find(|path| path.exists()) {
        return Err(Error::unreadable(&path, "this file would be overwritten", "write to a new folder"));
    }
    let contents = documents.iter().flat_map(|document| [document.text().to_owned(), annotations(document)]);
    for (path, text) in paths.zip(contents) {
        write_whole(&path, |out| out.write_all(text.as_bytes()))?;
    }

    let entities: BTreeSet<_> =
        documents.iter().flat_map(Document::annotations).map(|entity| &entity.label).collect();
    let relations: BTreeSet<_> =
        documents.iter().flat_map(Document::relations).map(|relation| &relation.label).collect();
    let mut conf = "[entities]\n".to_owned();
    conf.extend(entities.iter().map(|label| word(label) + "\n"));
    conf += "[relations]\n<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n";
    conf.extend(relations.iter().map(|label| word(label) + "\tArg1:<ENTITY>, Arg2:<ENTITY>\n"));
    let path = folder.join("annotation.conf");
    if !path.exists() {
        write_whole(&path, |out| write!(out, "{conf}[events]\n[attributes]\n"))?;
    }

    let mut losses = Losses::of(documents, &[Part::Relations, Part::Fragments]);
    losses.add("spaces in types", entities.union(&relations).filter(|label| word(label) != ***label).count());
    losses.add(
        "ids that cannot name a file",
        documents.iter().zip(&names).filter(|(document, name)| document.id != **name).count(),
    );
    Ok(losses)
}
