//! The archives that Office files are.

use std::io::Cursor;
use std::path::Path;

use zip::ZipArchive;
use zip::result::ZipError;

use crate::source::read_whole;
use crate::{Error, Result, limits};

pub(crate) struct Archive<'a> {
    pub path: &'a Path,
    pub zip: ZipArchive<Cursor<&'a [u8]>>,
}

impl<'a> Archive<'a> {
    pub fn new(path: &'a Path, bytes: &'a [u8]) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| Error::damaged(path, error))?;
        for index in 0..zip.len() {
            let size = zip.by_index_raw(index).map_err(|error| Error::damaged(path, error))?.size();
            limits::PART.check(size.try_into().unwrap_or(usize::MAX), path)?;
        }
        Ok(Self { path, zip })
    }

    pub fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    /// The text of a part, which is empty if there is none.
    pub fn part(&mut self, name: &str) -> Result<String> {
        match self.zip.by_name(name) {
            Ok(part) => String::from_utf8(read_whole(self.path, part, &limits::PART)?)
                .map_err(|error| Error::damaged(self.path, error)),
            Err(ZipError::FileNotFound) => Ok(String::new()),
            Err(error) => Err(Error::damaged(self.path, error)),
        }
    }
}
