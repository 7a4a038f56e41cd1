//! A file's bytes, and the archives that Office files are.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::{Error, Result};

/// The most bytes of a file that is read whole, and of one part of an archive.
const LARGEST: u64 = 1 << 30;

pub(crate) struct Source<'a> {
    pub path: PathBuf,
    /// Its first bytes, which `bytes` still gives.
    pub start: Vec<u8>,
    pub bytes: Box<dyn Read + 'a>,
}

impl<'a> Source<'a> {
    /// Looks through gzip.
    pub fn new(path: &Path, bytes: impl Read + 'a) -> Result<Self> {
        let source = Self::peeked(path, Box::new(bytes))?;
        let zipped = source.start.starts_with(&[0x1F, 0x8B]);
        if zipped { Self::peeked(path, Box::new(MultiGzDecoder::new(source.bytes))) } else { Ok(source) }
    }

    fn peeked(path: &Path, mut bytes: Box<dyn Read + 'a>) -> Result<Self> {
        let mut start = Vec::new();
        bytes.by_ref().take(16).read_to_end(&mut start).map_err(geo_core::Error::reading(path))?;
        Ok(Self { path: path.to_owned(), bytes: Box::new(Cursor::new(start.clone()).chain(bytes)), start })
    }

    /// In lower case, and without `.gz`.
    pub fn extension(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension).to_owned()
    }

    pub fn whole(self) -> Result<Vec<u8>> {
        read_whole(&self.path, self.bytes)
    }
}

fn read_whole(path: &Path, source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(LARGEST).read_to_end(&mut bytes).map_err(geo_core::Error::reading(path))?;
    if bytes.len() as u64 == LARGEST { Err(too_large(path)) } else { Ok(bytes) }
}

fn too_large(path: &Path) -> Error {
    Error::unreadable(path, "it holds over 1 GB, which is the limit", "split it into smaller files")
}

pub(crate) struct Archive<'a> {
    pub path: &'a Path,
    pub zip: ZipArchive<Cursor<&'a [u8]>>,
}

impl<'a> Archive<'a> {
    pub fn new(path: &'a Path, bytes: &'a [u8]) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| Error::damaged(path, error))?;
        if zip.decompressed_size() > Some(2 * u128::from(LARGEST)) {
            Err(too_large(path))
        } else {
            Ok(Self { path, zip })
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    /// The text of a part, which is empty if there is none.
    pub fn part(&mut self, name: &str) -> Result<String> {
        match self.zip.by_name(name) {
            Ok(part) => String::from_utf8(read_whole(self.path, part)?)
                .map_err(|error| Error::damaged(self.path, error)),
            Err(ZipError::FileNotFound) => Ok(String::new()),
            Err(error) => Err(Error::damaged(self.path, error)),
        }
    }
}
