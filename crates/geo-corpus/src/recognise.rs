//! Tells a file's format by its content, and hands it to its reader.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use geo_core::Document;

use crate::annotations::conll;
use crate::archive::Archive;
use crate::lines::Lines;
use crate::papers::{bibtex, check_repeats, delimited, sheet, tagged, workbook};
use crate::reader::{Record, Records, records};
use crate::reports::{docx, html};
use crate::source::Source;
use crate::{Error, Prose, Reader, Result, jsonl};

const COMPOUND_FILE: &[u8] = &[0xD0, 0xCF, 0x11, 0xE0];
/// Reading these as prose would run their records together into one document, in silence.
const EXPORTS: &[&str] = &["bib", "ciw", "enw", "nbib", "net", "ris"];
const AS_DOCX: &str = "save it as .docx in Word or WPS, or run `soffice --headless --convert-to docx FILE`";

pub(crate) fn read<'a>(reader: &Reader, source: Source<'a>) -> Result<Records<'a>> {
    let (path, extension) = (source.path.clone(), source.extension());
    let starts = |mark: &[u8]| source.start.trim_ascii_start().starts_with(mark);
    let all = if starts(b"PK\x03\x04") {
        contained(&path, || archive(reader, &path, &source.whole()?))?
    } else if starts(b"%PDF-") {
        one(contained(&path, || crate::reports::pdf(&path, source.whole()?, &reader.log))?)
    } else if starts(COMPOUND_FILE) && !["doc", "wps", "docx", "xlsx"].contains(&&*extension) {
        contained(&path, || workbook::read_xls(reader, &path, &source.whole()?))?
    } else if starts(COMPOUND_FILE) && extension.ends_with('x') {
        let hint = "open it, and save it as .docx or .xlsx without a password";
        return Err(Error::unreadable(
            &path,
            "it has a password, or is an older file under a new name",
            hint,
        ));
    } else if starts(COMPOUND_FILE) || starts(b"{\\rtf") {
        return Err(Error::unreadable(
            &path,
            "this is a .doc, .wps or .rtf file, which geokg does not read",
            AS_DOCX,
        ));
    } else if ["caj", "kdh", "nh"].contains(&&*extension) {
        let hint = "download the PDF instead, or print it to PDF from CAJViewer";
        return Err(Error::unreadable(&path, "this is a CAJ file, which geokg does not read", hint));
    } else {
        text(reader, Lines::new(source), &extension)?
    };
    let mut all = all.peekable();
    all.peek().ok_or(Error::Empty { path, expected: "text" })?;
    Ok(Box::new(all))
}

/// A library that panics on one damaged file must not end the work on a folder.
fn contained<T>(path: &Path, read: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(Error::damaged(path, "its reader gave up")))
}

fn one<'a>(document: Document) -> Records<'a> {
    Box::new((!document.text().is_empty()).then_some(Ok(Record::Document(document))).into_iter())
}

fn archive<'a>(reader: &Reader, path: &Path, bytes: &[u8]) -> Result<Records<'a>> {
    let mut archive = Archive::new(path, bytes)?;
    let kind = archive.part("mimetype")?;
    if archive.has(docx::BODY) {
        Ok(one(docx::read(&mut archive)?))
    } else if kind.contains("spreadsheet") {
        check_repeats(path, &archive.part("content.xml")?)?;
        workbook::read(reader, path, bytes)
    } else if archive.has("xl/workbook.xml") || archive.has("xl/workbook.bin") {
        workbook::read(reader, path, workbook::with_scripts(&mut archive)?.as_deref().unwrap_or(bytes))
    } else if kind.contains("opendocument.text") {
        Err(Error::unreadable(path, "this is an .odt file, which geokg does not read", AS_DOCX))
    } else {
        let hint = "unpack an archive and name its folder; save slides as PDF";
        Err(Error::unreadable(path, "this is an archive with no Word document or workbook in it", hint))
    }
}

fn text<'a>(reader: &Reader, mut lines: Lines<'a>, extension: &str) -> Result<Records<'a>> {
    let path = lines.path.clone();
    lines.is_trusted = reader.is_trusted;
    let head = lines.head()?;
    let Some(first) = head.first() else { return Err(Error::Empty { path, expected: "text" }) };
    if ["md", "markdown"].contains(&extension) && reader.prose == Prose::File {
        Ok(one(html::read_markdown(&path, &lines.rest()?)?))
    } else if html::recognise(&head, extension) {
        let text = lines.rest()?;
        let page =
            html::read(&path, &if extension == "xls" { html::with_text_escaped(&text) } else { text })?;
        Ok(sheet::in_page(reader, &path, &page, extension == "xls")?.unwrap_or_else(|| one(page)))
    } else if first.trim_start().starts_with("<?xml") || extension == "xml" {
        Err(Error::unsupported(&path, "an XML file"))
    } else if let Some(dialect) = tagged::recognise(&head) {
        Ok(tagged::read(lines, dialect, reader.log.clone()))
    } else if bibtex::recognise(&head, extension) {
        Ok(bibtex::read(lines, reader.log.clone()))
    } else if let Some(layout) = jsonl::recognise(&head, extension) {
        Ok(jsonl::read(lines, layout, reader.log.clone()))
    } else if let Some(separator) = delimited::recognise(&head, extension, &reader.columns) {
        delimited::read(reader, lines, separator)
    } else if let Some(dialect) = conll::recognise(&head, extension) {
        Ok(conll::read(lines, dialect, reader.orphans, reader.log.clone()))
    } else if ["csv", "tsv", "xls"].contains(&extension) || !reader.columns.is_empty() {
        let separator = delimited::likeliest_separator(&head);
        delimited::read(reader, lines, separator)
    } else if EXPORTS.contains(&extension) {
        let hint = "export the records again as RIS, EndNote, RefWorks, NoteExpress or BibTeX";
        Err(Error::unreadable(&path, "no record of a known export format starts in it", hint))
    } else {
        prose(reader.prose, lines)
    }
}

fn prose(prose: Prose, mut lines: Lines<'_>) -> Result<Records<'_>> {
    match prose {
        Prose::File => {
            let name = lines
                .path
                .extension()
                .and(lines.path.file_name())
                .map(|name| name.to_string_lossy().into_owned());
            let mut document = Document::new(lines.rest()?);
            document.meta.extra.extend(name.map(|name| ("file".to_owned(), name.into())));
            return Ok(one(document));
        }
        Prose::Piece => lines.longest = 1 << 20,
        Prose::Line => {}
    }
    Ok(records(move || {
        while let Some((_, line)) = lines.next_line()? {
            if !line.trim().is_empty() {
                return Ok(Some(Record::Document(Document::new(line.trim()))));
            }
        }
        Ok(None)
    }))
}
