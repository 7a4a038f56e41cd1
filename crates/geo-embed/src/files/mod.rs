//! Vector files. `docs/formats.md` has their layouts.

mod fasttext;
mod native;
mod rows;
mod word2vec;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use geo_core::write_whole;

pub(crate) use self::rows::MAX_DIMENSIONS;
use crate::{Error, Result, Vectors};

/// How much of a file's start decides its format.
const HEAD: u64 = 1 << 16;

/// A format that vectors can be saved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// word2vec's text, which is also fastText's `.vec`.
    Text,
    /// word2vec's binary.
    Binary,
    /// Text without a header, as GloVe writes it.
    Glove,
    /// geokg's own, which alone keeps subwords.
    Native,
}

impl FileFormat {
    /// Text for `.txt` and `.vec`, binary for `.bin`, either with `.gz` after it; otherwise native.
    pub fn of(path: &Path) -> Self {
        let name = path.to_string_lossy().to_lowercase();
        match name.trim_end_matches(".gz").rsplit_once('.') {
            Some((_, "txt" | "vec")) => Self::Text,
            Some((_, "bin")) => Self::Binary,
            _ => Self::Native,
        }
    }
}

/// What was wrong with a file that could be read all the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flaws {
    /// Words that were not UTF-8, as when word2vec cuts a long one. They have U+FFFD there.
    pub damaged_words: usize,
    /// Rows left out because their word had come before.
    pub repeated_words: usize,
}

impl Vectors {
    /// Reads word2vec's text or binary, GloVe's text, fastText's `.vec` or `.bin`, any of those
    /// gzipped, or geokg's own format. The content decides which.
    ///
    /// # Errors
    /// If the file is missing, cut short, ragged or of another kind.
    pub fn load(path: impl AsRef<Path>) -> Result<(Self, Flaws)> {
        let path = path.as_ref();
        let failed = geo_core::Error::reading(path);
        let mut file = BufReader::with_capacity(1 << 20, File::open(path).map_err(&failed)?);
        let start = file.fill_buf().map_err(&failed)?;
        if start.starts_with(b"geokg ") && start.iter().take(16).any(|&byte| byte == 0) {
            return Ok((native::load(path)?, Flaws::default()));
        }
        let mut source: Box<dyn BufRead> = match start {
            [0x1F, 0x8B, ..] => Box::new(BufReader::with_capacity(1 << 20, MultiGzDecoder::new(file))),
            _ => Box::new(file),
        };
        let mut head = Vec::new();
        source.by_ref().take(HEAD).read_to_end(&mut head).map_err(&failed)?;
        if head.trim_ascii().is_empty() {
            return Err(Error::unreadable(
                path,
                "is empty: it has no vectors",
                "check the path, or download it again",
            ));
        }
        let head = head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&head);
        if head.starts_with(&fasttext::MAGIC) {
            fasttext::read(path, head.chain(source))
        } else {
            word2vec::read(path, head, head.chain(source))
        }
    }

    /// Writes the vectors, gzipped if `path` ends in `.gz` and the format is not native. Other
    /// formats get `_` for white space in a word. None holds types.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>, format: FileFormat) -> Result<()> {
        let path = path.as_ref();
        if format == FileFormat::Native {
            return native::save(self, path);
        }
        Ok(write_whole(path, |out| {
            if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
                return word2vec::write(self, format, out);
            }
            let mut zipped = GzEncoder::new(out, flate2::Compression::fast());
            word2vec::write(self, format, &mut zipped)?;
            zipped.finish()?.flush()
        })?)
    }
}
