//! PDF files with a text layer. A PDF holds only glyphs and their places, so lines, paragraphs
//! and headings are inferred.

mod glyphs;
mod lines;
mod margins;
mod streams;

use std::path::Path;

use foldhash::{HashMap, HashSet};
use geo_core::Document;
use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};

use self::glyphs::Drawing;
use self::lines::Line;
use super::draft::{Draft, Gap, Role};
use super::outline::numbering;
use crate::typography::{Script, is_tight, needs_space};
use crate::{Error, Log, Result, limits};

const OCR: &str = "add a text layer with OCR, as in `ocrmypdf --force-ocr -l chi_sim+eng IN.pdf OUT.pdf`";
/// A page with a picture and fewer glyphs is a scan, perhaps with a stamp on it.
const LEAST_GLYPHS: usize = 20;
/// A column's right edge is that of the longest of this many lines to either side.
const NEIGHBOURS: usize = 8;

/// Words that end compounds, and seldom end a single word.
const SECOND_HALVES: &[&str] = &[
    "based",
    "bearing",
    "bedded",
    "dimensional",
    "grained",
    "hosted",
    "induced",
    "prone",
    "related",
    "resolution",
    "rich",
    "scale",
    "seated",
    "term",
    "trending",
    "triggered",
];

struct Page {
    lines: Vec<Line>,
    width: f64,
    height: f64,
}

pub(crate) fn read(path: &Path, bytes: Vec<u8>, log: &Log) -> Result<Document> {
    streams::check(path, &bytes)?;
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => {
            Error::unreadable(path, "it has a password", "open it, and print it to a new PDF")
        }
        LoadPdfError::Invalid => Error::damaged(path, "it has no pages"),
    })?;
    let (cache, mut pages, mut scanned) = (InterpreterCache::new(), Vec::new(), Vec::new());
    let (mut drawn, mut nameless) = (0, 0);
    for (number, page) in (1..).zip(pdf.pages().iter()) {
        let (Drawing { glyphs, has_picture, .. }, (width, height)) =
            (Drawing::of(page, &cache).ok_or_else(|| limits::DRAWN.passed(path))?, page.render_dimensions());
        scanned.extend((has_picture && glyphs.len() < LEAST_GLYPHS).then_some(number));
        drawn += glyphs.len();
        limits::TEXT.check(drawn, path)?;
        nameless += glyphs
            .iter()
            .filter(|glyph| glyph.text.starts_with(|c| matches!(c, '\u{FFFD}' | '\u{E000}'..='\u{F8FF}')))
            .count();
        pages.push(Page { lines: lines::lines(glyphs), width: width.into(), height: height.into() });
    }
    if drawn == 0 || scanned.len() == pages.len() {
        return Err(Error::unreadable(path, "this PDF is scanned, or has no text layer", OCR));
    } else if 10 * nameless > drawn {
        return Err(Error::unreadable(path, "this PDF's fonts do not say which characters they show", OCR));
    }
    scanned.into_iter().for_each(|page| log.note("scanned pages, which need OCR", path, Some(page)));
    if nameless > 0 {
        log.note("PDF files with some characters that their fonts do not name", path, None);
    }
    let sizes = sizes(&pages);
    margins::drop_running_heads(&mut pages, sizes[0]);
    paragraphs(&pages, &sizes).finish(path)
}

/// The body's size, then those of headings from the largest.
fn sizes(pages: &[Page]) -> Vec<f64> {
    let mut amounts = HashMap::<i64, usize>::default();
    for line in pages.iter().flat_map(|page| &page.lines) {
        *amounts.entry((2.0 * line.size).round() as i64).or_default() += line.text.len();
    }
    let body = amounts.iter().max_by_key(|&(size, amount)| (amount, -size)).map_or(0, |(&size, _)| size);
    let mut larger: Vec<i64> = amounts.into_keys().filter(|&size| size as f64 > 1.1 * body as f64).collect();
    larger.sort_unstable_by(|a, b| b.cmp(a));
    [body].into_iter().chain(larger).map(|size| size as f64 / 2.0).collect()
}

/// The room that was left at the end of a line, unless its column is too narrow for prose.
fn room_after(page: &Page, index: usize) -> Option<f64> {
    let line = &page.lines[index];
    let around = page.lines[index.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS + 1);
    let column = around.filter(|other| {
        (other.left - line.left).abs() < 3.0 * line.size && (other.size - line.size).abs() < 1.0
    });
    let edge = column.map(|other| other.right).fold(line.right, f64::max);
    (edge - line.left > 0.25 * page.width).then_some(edge - line.right)
}

/// Whether `next` goes on with the paragraph of `line`, which had `room` left.
fn runs_on(line: &Line, room: Option<f64>, next: &Line, pitch: f64) -> bool {
    let word = next.text.split(|c: char| c.is_whitespace() || is_tight(c)).next().unwrap_or_default();
    let was_full = room.is_some_and(|room| room < line.size * (2.1 + 0.55 * word.len() as f64));
    let (drop, indent) = ((next.baseline - line.baseline) / line.size, (next.left - line.left) / line.size);
    let ends_sentence =
        line.text.trim_end_matches(['”', '"', ')', '）']).ends_with(['。', '.', '！', '？', '：', ':']);
    let is_set_apart =
        if ends_sentence { drop > 1.15 * pitch || (1.0..6.0).contains(&indent) } else { drop > 1.6 * pitch };
    let is_row = line.text.contains('\t') || next.text.contains('\t');
    let opens = numbering(&line.text).is_some() && room.is_some_and(|room| room > line.size)
        || (ends_sentence && numbering(&next.text).is_some());
    was_full && (line.size - next.size).abs() < 0.6 && !(is_set_apart || is_row || opens)
}

fn paragraphs(pages: &[Page], sizes: &[f64]) -> Draft {
    let lines = || pages.iter().flat_map(|page| &page.lines);
    let drops = lines().zip(lines().skip(1)).map(|(line, next)| (next.baseline - line.baseline) / line.size);
    let mut drops: Vec<f64> = drops.filter(|drop| (0.9..3.5).contains(drop)).collect();
    drops.sort_by(f64::total_cmp);
    let pitch = drops.get(drops.len() / 4).copied().unwrap_or(1.2);
    let words = Vocabulary::of(lines());

    let (mut draft, mut following, mut length) = (Draft::default(), lines().skip(1), 0);
    for page in pages {
        for (index, line) in page.lines.iter().enumerate() {
            length += line.text.len();
            let next = following.next().filter(|next| runs_on(line, room_after(page, index), next, pitch));
            let text =
                next.and_then(|next| words.without_hyphen(&line.text, &next.text)).unwrap_or(&line.text);
            for (column, cell) in text.split('\t').enumerate() {
                draft.part(if column > 0 { Gap::Tab } else { Gap::None });
                draft.write(cell, Script::Level);
            }
            match next {
                Some(next) if needs_space(&line.text, &next.text) && !next.text.starts_with(is_script) => {
                    draft.part(Gap::Space)
                }
                Some(_) => {}
                None => {
                    let level = sizes[1..].iter().position(|size| (size - line.size).abs() <= 0.25);
                    let level = level.filter(|_| length < 300 && line.text.contains(char::is_alphabetic));
                    draft.end_paragraph(
                        level.map_or(Role::Unknown, |level| Role::Heading(level.min(8) as u8 + 1)),
                    );
                    length = 0;
                }
            }
        }
        draft.end_page();
    }
    draft
}

fn is_script(c: char) -> bool {
    matches!(c, '¹' | '²' | '³' | '⁰'..='₎')
}

/// The words that stand whole inside some line.
struct Vocabulary(HashSet<String>);

impl Vocabulary {
    fn of<'a>(lines: impl Iterator<Item = &'a Line>) -> Self {
        let words = lines.flat_map(|line| line.text.split(|c: char| !c.is_ascii_alphabetic() && c != '-'));
        Self(words.filter(|word| !word.ends_with('-')).map(str::to_ascii_lowercase).collect())
    }

    /// The line without its last hyphen, if that only broke a word. The rest of the report tells
    /// `land-slide` from `rainfall-induced`.
    fn without_hyphen<'a>(&self, line: &'a str, next: &str) -> Option<&'a str> {
        let bare = line.strip_suffix(['-', '\u{AD}'])?;
        let is_other = |c: char| !c.is_ascii_alphabetic();
        let (first, second) = (bare.rsplit(is_other).next()?, next.split(is_other).next()?);
        let has = |word: String| self.0.contains(&word.to_ascii_lowercase());
        let is_compound = SECOND_HALVES.contains(&second)
            || has(format!("{first}-{second}"))
            || (first.len() > 3 && has(first.to_owned()) && !has([first, second].concat()));
        let is_word = first.ends_with(char::is_lowercase) && second.starts_with(char::is_lowercase);
        (is_word && !is_compound).then_some(bare)
    }
}
