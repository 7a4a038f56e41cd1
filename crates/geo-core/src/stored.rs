//! The envelope around every stored model and graph. `docs/formats.md` has its layout.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, Result, write_whole};

const HEADER: usize = 32;

/// A kind of stored file, at the newest version that this program knows.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The first bytes of every such file.
    pub magic: &'static [u8; 12],
    /// The version written.
    pub version: u32,
    /// What messages call the file.
    pub kind: &'static str,
    /// How a user comes by a good one.
    pub remedy: &'static str,
}

impl Format {
    /// Writes `value` with a version and a checksum, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        write_whole(path, |out| {
            let body = rmp_serde::to_vec_named(value).map_err(std::io::Error::other)?;
            out.write_all(self.magic)?;
            out.write_all(&self.version.to_le_bytes())?;
            out.write_all(&(body.len() as u64).to_le_bytes())?;
            out.write_all(&xxh3_64(&body).to_le_bytes())?;
            out.write_all(&body)
        })
    }

    /// Reads what [`Format::save`] wrote.
    ///
    /// # Errors
    /// If the file cannot be read, is of another kind or a newer version, or is damaged.
    pub fn load<T: DeserializeOwned>(&self, path: &Path) -> Result<T> {
        self.read(path, File::open(path).map_err(Error::reading(path))?)
    }

    /// The same from `file`, which messages call `path`.
    ///
    /// # Errors
    /// As [`Format::load`].
    pub fn read<T: DeserializeOwned>(&self, path: &Path, mut file: impl Read) -> Result<T> {
        let mut header = Vec::new();
        file.by_ref().take(HEADER as u64).read_to_end(&mut header).map_err(Error::reading(path))?;
        if header.is_empty() {
            return Err(self.damaged(path, "the file is empty"));
        }
        if !header.starts_with(self.magic) {
            return Err(Error::WrongKind { path: path.into(), expected: self.kind, remedy: self.remedy });
        }
        if header.len() < HEADER {
            return Err(self.damaged(path, format!("it ends at byte {}, inside its header", header.len())));
        }
        let number =
            |at: std::ops::Range<usize>| header[at].iter().rfold(0, |n, &byte| n << 8 | u64::from(byte));
        let (found, length, checksum) = (number(12..16) as u32, number(16..24), number(24..32));
        if found > self.version {
            return Err(Error::NewerVersion {
                path: path.into(),
                kind: self.kind,
                found,
                known: self.version,
            });
        }
        let mut body = Vec::new();
        file.read_to_end(&mut body).map_err(Error::reading(path))?;
        let (end, expected) = (HEADER + body.len(), length.saturating_add(HEADER as u64));
        if end as u64 != expected {
            return Err(self.damaged(path, format!("it ends at byte {end} instead of {expected}")));
        }
        if found == 0 || xxh3_64(&body) != checksum {
            return Err(self.damaged(path, format!("its {end} bytes do not match their checksum")));
        }
        rmp_serde::from_slice(&body).map_err(|error| self.damaged(path, error.to_string()))
    }

    /// The error for a file of this kind whose contents make no sense.
    pub fn damaged(&self, path: &Path, finding: impl Into<String>) -> Error {
        Error::Damaged { path: path.into(), kind: self.kind, finding: finding.into(), remedy: self.remedy }
    }
}

/// Finite numbers that are stored as one run of little-endian bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ByteBuf", into = "ByteBuf")]
pub struct Floats(pub Vec<f32>);

impl From<Floats> for ByteBuf {
    fn from(floats: Floats) -> Self {
        Self::from(floats.0.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    }
}

impl TryFrom<ByteBuf> for Floats {
    type Error = &'static str;

    fn try_from(bytes: ByteBuf) -> Result<Self, Self::Error> {
        let (words, rest) = bytes.as_chunks();
        let values: Vec<f32> = words.iter().copied().map(f32::from_le_bytes).collect();
        let sound = rest.is_empty() && values.iter().all(|value| value.is_finite());
        if sound { Ok(Self(values)) } else { Err("a weight is not a finite number") }
    }
}
