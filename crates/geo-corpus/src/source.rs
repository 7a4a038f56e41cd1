//! A file's bytes.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use crate::Result;
use crate::limits::{self, Limit};

pub(crate) struct Source<'a> {
    pub path: PathBuf,
    /// Its first bytes, which `bytes` still gives.
    pub start: Vec<u8>,
    pub bytes: Box<dyn Read + 'a>,
}

impl<'a> Source<'a> {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(path, File::open(path).map_err(geo_core::Error::reading(path))?)
    }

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
        read_whole(&self.path, self.bytes, &limits::FILE)
    }
}

pub(crate) fn read_whole(path: &Path, source: impl Read, limit: &Limit) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit.most as u64).read_to_end(&mut bytes).map_err(geo_core::Error::reading(path))?;
    limit.check(bytes.len() + 1, path).map(|()| bytes)
}
