//! From glyphs to lines. Distances are in multiples of the type's size.

use geo_core::fold;

use super::glyphs::Glyph;
use crate::typography::{Script, is_tight};

/// A glyph that was drawn out of turn looks for its line among this many.
const REACH: usize = 100;
const SPACE: f64 = 0.15;
/// A wider gap parts the cells of a table.
const COLUMN: f64 = 1.6;

pub(super) struct Line {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
}

/// In the order that they were begun, which is nearly always the order of reading.
pub(super) fn lines(glyphs: Vec<Glyph>) -> Vec<Line> {
    let (mut lines, mut last) = (Vec::<(Line, Vec<Glyph>)>::new(), 0);
    for glyph in glyphs {
        let fits = |&index: &usize| {
            let (line, _) = &lines[index];
            let size = line.size.max(glyph.size);
            (line.baseline - glyph.baseline).abs() < 0.6 * size
                && glyph.right > line.left - size
                && (index == last || glyph.left < line.right + size)
        };
        let known = [last]
            .into_iter()
            .chain((0..lines.len()).rev().take(REACH))
            .filter(|&index| index < lines.len())
            .find(fits);
        if known.is_none() && glyph.text.trim().is_empty() {
            continue;
        }
        let Glyph { left, right, baseline, size, .. } = glyph;
        last = known.unwrap_or(lines.len());
        lines.extend(
            known.is_none().then(|| (Line { text: String::new(), left, right, baseline, size }, Vec::new())),
        );
        let (line, own) = &mut lines[last];
        if !glyph.text.trim().is_empty() {
            (line.left, line.right) = (line.left.min(left), line.right.max(right));
            if size > line.size {
                (line.size, line.baseline) = (size, baseline);
            }
        }
        own.push(glyph);
    }
    lines.into_iter().map(|(line, glyphs)| spell(line, glyphs)).filter(|line| !line.text.is_empty()).collect()
}

fn spell(line: Line, mut glyphs: Vec<Glyph>) -> Line {
    glyphs.sort_by(|a, b| a.left.total_cmp(&b.left));
    // Bold is sometimes the same glyph again, a little to the side.
    glyphs.dedup_by(|a, b| a.text == b.text && a.left - b.left < 0.3 * (b.right - b.left));
    let (mut runs, mut level, mut before) = (Vec::<(Script, String)>::new(), &glyphs[0], &glyphs[0]);
    for glyph in &glyphs {
        let (gap, rise) =
            ((glyph.left - before.right) / line.size, (level.baseline - glyph.baseline) / level.size);
        let script = match (gap < 0.6, glyph.size < 0.9 * level.size) {
            (true, true) if rise < -0.05 => Script::Lowered,
            (true, smaller) if rise > if smaller { 0.15 } else { 0.25 } && glyph.size < 1.1 * level.size => {
                Script::Raised
            }
            _ => Script::Level,
        };
        if runs.last().is_none_or(|run| run.0 != script) {
            runs.push((script, String::new()));
        }
        let (_, text) = runs.last_mut().expect("just added");
        // Word sets Chinese a quarter of an em apart from Latin, with no space typed.
        let is_chinese = before.text.ends_with(is_tight) || glyph.text.starts_with(is_tight);
        if gap > COLUMN {
            text.push('\t');
        } else if gap > if is_chinese { 0.7 } else { SPACE } && script == Script::Level {
            text.push(' ');
        }
        // Ligatures, and the radicals that some fonts give for whole characters.
        let is_variant = glyph.text.starts_with(|c| matches!(c, 'ﬀ'..='ﬆ' | '\u{2F00}'..='\u{2FD5}'));
        text.push_str(&if is_variant { fold(&glyph.text) } else { glyph.text.replace(char::is_control, "") });
        (before, level) = (glyph, if script == Script::Level { glyph } else { level });
    }
    let text: String = runs.iter().map(|(script, text)| script.apply(text)).collect();
    let mut sizes: Vec<f64> = glyphs.iter().map(|glyph| glyph.size).collect();
    sizes.sort_by(f64::total_cmp);
    Line { text: text.trim().to_owned(), size: sizes[sizes.len() * 2 / 3], ..line }
}
