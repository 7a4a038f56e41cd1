use crate::Span;
use crate::script::is_unspaced;

const ABBREVIATIONS: &[&str] = &[
    "al", "approx", "ca", "cf", "co", "dr", "eq", "eqs", "fig", "figs", "fm", "inc", "lat", "long", "ltd",
    "mr", "mrs", "mt", "mts", "no", "nos", "pp", "prof", "pty", "ref", "sp", "spp", "st", "vol", "vs",
];

/// The sentences of Chinese, English or mixed text, without the white space between them.
///
/// A line break ends a sentence too, unless the line was only wrapped there.
pub fn split_sentences(text: &str) -> Vec<Span> {
    let mut sentences = Vec::new();
    let mut start = 0;
    let mut cut = |end: usize| {
        if end > start {
            sentences.push(Span::new(start, end).trim(text));
            start = end;
        }
    };
    let (mut line_start, mut runs_on) = (0, false);
    // Old Macs, and Word's own text, end lines with a carriage return alone.
    let lines = text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' });
    let (margin, mut lines) = (narrow_margin(lines.clone()), lines.peekable());
    while let Some(line) = lines.next() {
        let mut reached = 0;
        for (at, mark) in line.match_indices(is_stop) {
            if at < reached {
                continue;
            }
            let rest = line[at..].trim_start_matches(|c| is_stop(c) || is_closer(c));
            reached = line.len() - rest.len();
            let end = line_start + reached;
            if !matches!(mark, "." | "．") || is_full_stop(&line[..at], &text[end..]) {
                cut(end);
            }
        }
        line_start += line.len();
        // A page's number may stand inside a sentence.
        let is_page = runs_on && line.len() <= 5 && line.trim_end().parse::<u16>().is_ok();
        runs_on = is_page || lines.peek().is_some_and(|next| is_wrapped(line, next, margin));
        if !runs_on {
            cut(line_start);
        }
    }
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

fn is_stop(c: char) -> bool {
    matches!(c, '。' | '！' | '？' | '｡' | '．' | '.' | '!' | '?')
}

fn is_closer(c: char) -> bool {
    matches!(c, '”' | '’' | '」' | '』' | '）' | '】' | ')' | ']' | '"')
}

/// Whether a dot ends a sentence, rather than standing in a number or an abbreviation.
fn is_full_stop(before: &str, after: &str) -> bool {
    let word = &before[before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..];
    let next = after.trim_start();
    if before.ends_with(is_unspaced) || (next.starts_with(is_unspaced) && word.len() != 1) {
        return true;
    }
    let spaced = next.len() < after.len();
    // One letter is an initial, or the end of "e.g.", unless it is a unit after a number.
    let after_number = before[..before.len() - word.len()].trim_end().ends_with(|c: char| c.is_ascii_digit());
    let abbreviated = (word.len() == 1 && !after_number)
        || ABBREVIATIONS.iter().any(|known| known.eq_ignore_ascii_case(word));
    spaced && !abbreviated && !next.starts_with(char::is_lowercase)
}

fn columns(line: &str) -> usize {
    line.trim_end().chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum()
}

/// The least width of a full line, if all the text is one narrow column of Chinese prose: most
/// lines are as wide as the widest, and stop in the middle of a clause.
fn narrow_margin<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    let widest =
        lines.clone().try_fold(0, |widest, line| (line.len() < 80).then(|| columns(line).max(widest)))?;
    let (margin, is_pause) = (widest * 4 / 5, |c| matches!(c, '，' | '。'));
    let broken = lines.clone().filter(|line| columns(line) >= margin && !line.trim_end().ends_with(is_pause));
    let is_prose = 3 * broken.clone().filter(|line| line.contains(is_pause)).count() > broken.clone().count();
    // A list has commas too, but starts each item on a new line.
    let has_stops =
        broken.clone().any(|line| line.contains('。')) && lines.clone().last()?.trim_end().ends_with('。');
    (is_prose && has_stops && broken.count() > lines.count().max(4) / 2).then_some(margin)
}

/// Whether `line` ends only because it reached the margin.
fn is_wrapped(line: &str, next: &str, margin: Option<usize>) -> bool {
    let (width, next_width) = (columns(line), columns(next));
    // A short line is mostly a heading, but no Chinese heading has a comma.
    let narrowest = if line.contains(['，', '。']) { 30 } else { 50 };
    let full = (narrowest..=200).contains(&width) && 4 * width >= 3 * next_width;
    let runs_on = line.trim_end().ends_with([',', '，', '、']) || next.starts_with(char::is_lowercase);
    next_width > 0 && width > 0 && (full || runs_on || margin.is_some_and(|margin| width >= margin))
}
