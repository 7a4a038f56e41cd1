//! Bytes to numbered lines, a block at a time.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use flate2::bufread::MultiGzDecoder;

use crate::{Error, Result};

const BLOCK: u64 = 1 << 15;

pub(crate) struct Line {
    /// Counted from 1.
    pub number: usize,
    /// With its line ending.
    pub raw: String,
}

impl Line {
    /// Without the line ending, or the byte-order mark that joining two files leaves.
    pub fn text(&self) -> &str {
        self.raw.trim_end_matches(['\r', '\n']).trim_start_matches('\u{FEFF}')
    }
}

pub(crate) struct Lines<'a> {
    pub path: PathBuf,
    /// A longer line is cut at a space or a Chinese full stop.
    pub longest: usize,
    source: Box<dyn Read + 'a>,
    /// Chosen at the first block that is not ASCII, since those before it tell nothing.
    decoder: Option<Decoder>,
    ready: VecDeque<Line>,
    partial: String,
    count: usize,
    finished: bool,
}

impl<'a> Lines<'a> {
    pub fn new(path: &Path, source: impl Read + 'a) -> Result<Self> {
        let mut source = BufReader::new(source);
        let zipped = source.fill_buf().map_err(geo_core::Error::reading(path))?.starts_with(&[0x1F, 0x8B]);
        Ok(Self {
            path: path.to_owned(),
            longest: usize::MAX,
            source: if zipped { Box::new(MultiGzDecoder::new(source)) } else { Box::new(source) },
            decoder: None,
            ready: VecDeque::new(),
            partial: String::new(),
            count: 0,
            finished: false,
        })
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::new(path, File::open(path).map_err(geo_core::Error::reading(path))?)
    }

    /// The first lines that are not blank, which are left to be read.
    pub fn head(&mut self) -> Result<Vec<&str>> {
        let has_text = |line: &&Line| !line.text().trim().is_empty();
        while !self.finished && !self.ready.iter().rev().any(|line| has_text(&line)) {
            self.fill()?;
        }
        Ok(self.ready.iter().filter(has_text).map(Line::text).collect())
    }

    /// The start of a first line that has not ended yet.
    pub fn opening(&mut self) -> Result<&str> {
        if self.count == 0 && self.partial.is_empty() && !self.finished {
            self.fill()?;
        }
        Ok(self.ready.front().map_or(&self.partial, |line| &line.raw))
    }

    /// All that is left, as one string.
    pub fn rest(self) -> Result<String> {
        self.map(|line| Ok(line?.raw)).collect()
    }

    fn fill(&mut self) -> Result<()> {
        self.finished = true;
        let mut block = Vec::new();
        self.source
            .by_ref()
            .take(BLOCK)
            .read_to_end(&mut block)
            .map_err(geo_core::Error::reading(&self.path))?;
        let last = block.len() < BLOCK as usize;
        let (text, sound) = self.decode(&block, last);
        if text.contains('\0') || (!sound && self.count == 0 && block.contains(&0)) {
            return Err(Error::Unsupported { path: self.path.clone(), what: "a binary file".to_owned() });
        }
        self.split(&text, last && sound);
        if let (false, Some(decoder)) = (sound, &self.decoder) {
            let finding = format!("the bytes here are not valid {}", decoder.encoding().name());
            let hint = "the file is cut short or mixes encodings; save it again as UTF-8";
            return Err(Error::malformed(&self.path, self.count + 1, finding, hint));
        }
        self.finished = last;
        Ok(())
    }

    /// The text up to the first bad byte, and whether there was none.
    fn decode(&mut self, block: &[u8], last: bool) -> (String, bool) {
        if self.decoder.is_none() && block.is_ascii() {
            return (String::from_utf8_lossy(block).into_owned(), true);
        }
        let decoder = self.decoder.get_or_insert_with(|| encoding_of(block).new_decoder());
        let mut text = String::with_capacity(3 * block.len() + 16);
        let (result, _) = decoder.decode_to_string_without_replacement(block, &mut text, last);
        (text, result == DecoderResult::InputEmpty)
    }

    fn split(&mut self, text: &str, last: bool) {
        for piece in text.split_inclusive(['\n', '\r']) {
            if self.partial.ends_with('\r') && piece != "\n" {
                self.end_line();
            }
            self.partial.push_str(piece);
            if piece.ends_with('\n') {
                self.end_line();
            }
        }
        if self.partial.len() > self.longest
            && let Some((at, pause)) = self.partial.rmatch_indices([' ', '。']).next()
        {
            let rest = self.partial.split_off(at + pause.len());
            self.ready
                .push_back(Line { number: self.count + 1, raw: std::mem::replace(&mut self.partial, rest) });
        }
        if last && !self.partial.is_empty() {
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        self.count += 1;
        self.ready.push_back(Line { number: self.count, raw: std::mem::take(&mut self.partial) });
    }
}

fn encoding_of(block: &[u8]) -> &'static Encoding {
    // One bad byte makes the detector take UTF-8 for Windows-1252, and garble all of it in silence.
    let good = block.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|c| !c.is_ascii()).count();
    if good > 4 * block.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(block, false);
    // A few Chinese words fit other encodings too. Accented Latin has no such runs.
    let paired = block.windows(4).any(|bytes| bytes.iter().all(|byte| !byte.is_ascii()));
    detector.guess(paired.then_some(b"cn"), Utf8Detection::Allow)
}

impl Iterator for Lines<'_> {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Result<Line>> {
        while self.ready.is_empty() && !self.finished {
            if let Err(error) = self.fill() {
                self.ready.clear();
                return Some(Err(error));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

/// The text of a file, in whichever encoding it was saved.
///
/// # Errors
/// If it cannot be read, or is not text.
pub fn read_text(path: &Path) -> Result<String> {
    Lines::open(path)?.rest()
}
