//! Bytes to numbered lines, a block at a time.

use std::io::Read;
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use crate::source::Source;
use crate::{Error, Result, limits};

const BLOCK: usize = 1 << 15;
/// This much of a first line is enough to tell a format by.
const LONGEST_HEAD: usize = 1 << 20;

/// Without the line ending, or the byte-order mark that joining two files leaves.
fn bare(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n']).trim_start_matches('\u{FEFF}')
}

fn count_lines(text: &str) -> usize {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).count()
}

pub(crate) struct Lines<'a> {
    pub path: PathBuf,
    /// A longer line is cut at a space or a Chinese full stop.
    pub longest: usize,
    /// Whether a line may pass the limit.
    pub is_trusted: bool,
    /// How many lines have been taken.
    pub count: usize,
    source: Source<'a>,
    /// Chosen at the first block that is not ASCII, since those before it tell nothing.
    decoder: Option<Decoder>,
    block: Vec<u8>,
    text: String,
    taken: usize,
    finished: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: Source<'a>) -> Self {
        let (path, block, text) = (source.path.clone(), Vec::new(), String::new());
        Self {
            path,
            longest: usize::MAX,
            is_trusted: false,
            count: 0,
            source,
            decoder: None,
            block,
            text,
            taken: 0,
            finished: false,
        }
    }

    /// The first lines that are not blank, which are left to be read.
    pub fn head(&mut self) -> Result<Vec<&str>> {
        let whole_lines =
            |text: &str| text.rfind(['\n', '\r']).filter(|&end| !bare(&text[..end]).trim().is_empty());
        while !self.finished && self.text.len() < LONGEST_HEAD && whole_lines(&self.text).is_none() {
            self.fill()?;
        }
        let end = whole_lines(&self.text).filter(|_| !self.finished).unwrap_or(self.text.len());
        Ok(self.text[..end].split(['\n', '\r']).map(bare).filter(|line| !line.trim().is_empty()).collect())
    }

    /// The next line's number, counted from 1, and its text.
    pub fn next_line(&mut self) -> Result<Option<(usize, &str)>> {
        let (number, mut searched) = (self.count + 1, 0);
        let length = loop {
            let rest = &self.text[self.taken..];
            match memchr::memchr2(b'\n', b'\r', &rest.as_bytes()[searched..]).map(|at| at + searched) {
                Some(end) if self.finished || end + 1 < rest.len() => {
                    self.count += 1;
                    break end + if rest[end..].starts_with("\r\n") { 2 } else { 1 };
                }
                _ if self.finished => break rest.len(),
                found => searched = found.unwrap_or(rest.len()),
            }
            let recent = rest.floor_char_boundary(searched.saturating_sub(BLOCK));
            if searched > self.longest
                && let Some((at, pause)) = rest[recent..].rmatch_indices([' ', '。']).next()
            {
                break recent + at + pause.len();
            }
            self.fill()?;
        };
        self.taken += length;
        Ok((length > 0).then(|| (number, bare(&self.text[self.taken - length..self.taken]))))
    }

    /// Takes something that may span lines, with the number of its first. `parse` is given what
    /// is left and whether that is all, and returns it with its length, or `None` to see more.
    pub fn take<T>(
        &mut self,
        mut parse: impl FnMut(&str, bool) -> Option<(T, usize)>,
    ) -> Result<Option<(usize, T)>> {
        loop {
            let rest = &self.text[self.taken..];
            if let Some((value, length)) =
                Some(rest).filter(|rest| !rest.is_empty()).and_then(|rest| parse(rest, self.finished))
            {
                let number = self.count + 1;
                self.count += count_lines(&rest[..length]);
                self.taken += length;
                return Ok(Some((number, value)));
            } else if self.finished {
                return Ok(None);
            }
            // Doubling keeps the time for one long thing linear.
            (0..=rest.len() / BLOCK).try_for_each(|_| self.fill())?;
        }
    }

    /// All that is left, as one string.
    pub fn rest(mut self) -> Result<String> {
        while !self.finished {
            self.fill()?;
        }
        Ok(self.text.split_off(self.taken))
    }

    fn fill(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.finished, true) {
            return Ok(());
        }
        self.text.drain(..std::mem::take(&mut self.taken));
        if !self.is_trusted {
            limits::TEXT.check(self.text.len(), &self.path)?;
        }
        self.block.clear();
        let read = self.source.bytes.by_ref().take(BLOCK as u64).read_to_end(&mut self.block);
        let last = read.map_err(geo_core::Error::reading(&self.path))? < BLOCK;
        let start = self.text.len();
        let sound = self.decode(last);
        let binary =
            self.text[start..].contains('\0') || (!sound && self.count == 0 && self.block.contains(&0));
        if sound && !binary {
            self.finished = last;
            return Ok(());
        }
        let line = self.count + count_lines(&std::mem::take(&mut self.text)) + 1;
        match self.decoder.as_ref().filter(|_| !binary) {
            Some(decoder) => {
                let finding = format!("the bytes here are not valid {}", decoder.encoding().name());
                let hint = "the file is cut short or mixes encodings; save it again as UTF-8";
                Err(Error::malformed(&self.path, line, finding, hint))
            }
            None => Err(Error::unreadable(
                &self.path,
                "this is a binary file, where text was expected",
                "it may be damaged; save a table as CSV, and a report as DOCX, PDF or plain text",
            )),
        }
    }

    /// Adds the block's text up to its first bad byte, and says whether there was none.
    fn decode(&mut self, last: bool) -> bool {
        if self.decoder.is_none() && self.block.is_ascii() {
            self.text.push_str(str::from_utf8(&self.block).unwrap_or_default());
            return true;
        }
        let decoder = self.decoder.get_or_insert_with(|| encoding_of(&self.block).new_decoder());
        let mut text = String::with_capacity(3 * BLOCK + 16);
        let (result, _) = decoder.decode_to_string_without_replacement(&self.block, &mut text, last);
        self.text.push_str(&text);
        result == DecoderResult::InputEmpty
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

/// The text of a file, in whichever encoding it was saved.
///
/// # Errors
/// If it cannot be read, or is not text.
pub fn read_text(path: &Path) -> Result<String> {
    Lines::new(Source::open(path)?).rest()
}
