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

#[cfg(not(feature = "pdf"))]
pub(crate) fn pdf(path: &std::path::Path, _: Vec<u8>, _: &crate::Log) -> crate::Result<geo_core::Document> {
    Err(crate::Error::unreadable(
        path,
        "this program was built without PDF",
        "turn on geo-corpus's feature `pdf`",
    ))
}
