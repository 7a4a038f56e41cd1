//! Reports: each file is one document, with its sections, pages and tables.

pub(crate) mod docx;
mod draft;
mod grid;
pub(crate) mod html;
mod outline;
#[cfg(feature = "pdf")]
mod pdf;

#[cfg(feature = "pdf")]
pub(crate) use self::pdf::read as pdf;

/// A report that is just one table.
pub(crate) fn of_rows(
    path: &std::path::Path,
    rows: impl Iterator<Item = crate::Result<Vec<String>>>,
) -> crate::Result<geo_core::Document> {
    let mut draft = draft::Draft::default();
    draft.start_table();
    for row in rows {
        draft.start_row();
        for cell in row? {
            draft.start_cell(grid::Extent::default());
            draft.write(&cell, crate::typography::Script::Level);
        }
    }
    draft.finish(path)
}

#[cfg(not(feature = "pdf"))]
pub(crate) fn pdf(path: &std::path::Path, _: Vec<u8>, _: &crate::Log) -> crate::Result<geo_core::Document> {
    Err(crate::Error::unreadable(
        path,
        "this program was built without PDF",
        "turn on geo-corpus's feature `pdf`",
    ))
}
