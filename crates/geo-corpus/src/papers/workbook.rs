//! Excel and OpenDocument workbooks.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::LazyLock;

use calamine::{Data, Reader as _, Sheets, Xls, XlsError, XlsOptions, open_workbook_auto_from_rs};
use regex::{Captures, Regex};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::sheet::{self, Row};
use crate::archive::Archive;
use crate::reader::Records;
use crate::typography::Script;
use crate::{Error, Reader, Result, limits};

static SCRIPTED_RUN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(<vertAlign val="(super|sub)script" ?/>(?:<[^t/][^>]*>)*</rPr><t[^>]*>)([^<]*)"#)
        .expect("a valid pattern")
});

/// The workbook with raised and lowered text spelt out, if it has any: calamine drops formatting.
pub(crate) fn with_scripts(archive: &mut Archive) -> Result<Option<Vec<u8>>> {
    let spell = |run: &Captures| {
        let script = if &run[2] == "super" { Script::Raised } else { Script::Lowered };
        [&run[1], &script.apply(&run[3])].concat()
    };
    let mut changed = BTreeMap::new();
    for index in 0..archive.zip.len() {
        let name = archive.zip.name_for_index(index).and_then(Result::ok).unwrap_or_default().into_owned();
        if name.ends_with(".xml")
            && (name.starts_with("xl/worksheets/") || name == "xl/sharedStrings.xml")
            && let Cow::Owned(xml) = SCRIPTED_RUN.replace_all(&archive.part(&name)?, spell)
        {
            changed.insert(index, (name, xml));
        }
    }
    if changed.is_empty() {
        return Ok(None);
    }
    let mut rewrite = || -> zip::result::ZipResult<_> {
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for index in (0..archive.zip.len()).filter(|index| !changed.contains_key(index)) {
            copy.raw_copy_file(archive.zip.by_index_raw(index)?)?;
        }
        for (name, xml) in changed.values() {
            copy.start_file(
                name,
                SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
            )?;
            copy.write_all(xml.as_bytes())?;
        }
        Ok(copy.finish()?.into_inner())
    };
    rewrite().map(Some).map_err(|error| Error::damaged(archive.path, error))
}

fn text(cell: &Data) -> String {
    match cell {
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, ..) = date.to_ymd_hms_milli();
            let (day, time) = (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}"));
            match date.as_f64() {
                ..1.0 => time,
                days if days.fract() == 0.0 => day,
                _ => format!("{day} {time}"),
            }
        }
        Data::Error(_) => String::new(),
        other => other.to_string().trim().to_owned(),
    }
}

/// The rows that have anything, unless their cells pass the limit on `bytes`. Where it can be, a
/// sheet is read by cells, since one stray cell far out would make its whole range enormous.
fn rows(
    workbook: &mut Sheets<Cursor<&[u8]>>,
    name: &str,
    bytes: &mut usize,
) -> Result<Vec<Row>, calamine::Error> {
    let mut rows = Vec::<Row>::new();
    let mut add = |(row, column): (u32, u32), value: &Data| {
        let (number, column) = (row as usize + 1, column as usize);
        if *value != Data::Empty {
            if rows.last().is_none_or(|last| last.0 != number) {
                rows.push((number, Vec::new()));
                // A list starts with room for four cells.
                *bytes += size_of::<Row>() + 4 * size_of::<String>();
            }
            let (cells, text) = (&mut rows.last_mut().expect("just added").1, text(value));
            let length = cells.len().max(column.min(limits::COLUMNS.most) + 1);
            *bytes += text.len() + size_of::<String>() * (1 + length - cells.len());
            cells.resize(length, String::new());
            cells[column.min(length - 1)] = text;
        }
        *bytes <= limits::CELL_BYTES.most
    };
    match workbook {
        Sheets::Xlsx(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(name)?;
            while cells
                .next_cell()?
                .is_some_and(|cell| add(cell.get_position(), &cell.get_value().clone().into()))
            {}
        }
        Sheets::Xlsb(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(name)?;
            while cells
                .next_cell()?
                .is_some_and(|cell| add(cell.get_position(), &cell.get_value().clone().into()))
            {}
        }
        _ => {
            let range = workbook.worksheet_range(name)?;
            let top = range.start().unwrap_or_default().0;
            range.used_cells().all(|(row, column, value)| add((top + row as u32, column as u32), value));
        }
    }
    let width = rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or_default();
    rows.iter_mut().take(sheet::REACH).for_each(|(_, cells)| cells.resize(width, String::new()));
    *bytes += size_of::<String>() * width * rows.len().min(sheet::REACH);
    Ok(rows)
}

fn no_workbook(path: &Path) -> Error {
    let hint = "open it, and save it as .xlsx or .docx without a password";
    Error::unreadable(path, "it is no workbook that geokg can open", hint)
}

/// Excel's format of before 2007.
pub(crate) fn read_xls<'a>(reader: &Reader, path: &Path, bytes: &[u8]) -> Result<Records<'a>> {
    let mut options = XlsOptions::default();
    options.max_cells = limits::CELLS.most;
    match Xls::new_with_options(Cursor::new(bytes), options) {
        Ok(workbook) => sheets(reader, path, Sheets::Xls(workbook)),
        Err(XlsError::CellLimitExceeded { .. }) => Err(limits::CELLS.passed(path)),
        Err(_) => Err(no_workbook(path)),
    }
}

/// The formats that are archives.
pub(crate) fn read<'a>(reader: &Reader, path: &Path, bytes: &[u8]) -> Result<Records<'a>> {
    sheets(reader, path, open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| no_workbook(path))?)
}

/// Reads every sheet that has a header.
fn sheets<'a>(reader: &Reader, path: &Path, mut workbook: Sheets<Cursor<&[u8]>>) -> Result<Records<'a>> {
    let mut bytes = 0;
    let (mut sheets, mut headless) = (Vec::new(), Vec::new());
    let names = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    for (number, name) in (1..).zip(names.map(|sheet| sheet.name.clone()).collect::<Vec<_>>()) {
        let rows = rows(&mut workbook, &name, &mut bytes).map_err(|error| Error::damaged(path, error))?;
        limits::CELL_BYTES.check(bytes, path)?;
        match (!rows.is_empty()).then(|| sheet::read(reader, path, rows.into_iter().map(Ok))) {
            Some(Ok(sheet)) => sheets.push(sheet),
            Some(Err(error)) => headless.push((number, error)),
            None => {}
        }
    }
    for (number, error) in headless {
        if sheets.is_empty() {
            return Err(error);
        }
        reader.log.note("sheets with no column of titles or text", path, Some(number));
    }
    Ok(Box::new(sheets.into_iter().flatten()))
}
