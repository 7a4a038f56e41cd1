//! From headings to sections.

use std::sync::LazyLock;

use geo_core::{Section, Span};
use regex::Regex;

/// A typed heading has at most this many bytes.
const LONGEST: usize = 120;

/// Each group is a way to number headings. A dotted number's depth is a way of its own.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    let han = "[一二三四五六七八九十百]+";
    let ways = format!(
        r"(第(?:{han}|\d+)章)|(第(?:{han}|\d+)节)|({han}[、．.])|([（(]{han}[)）])|(\d{{1,2}}(?:[.．]\d{{1,2}})*)[ 　]|(\d{{1,2}}(?:[.．]\d{{1,2}}){{2,}})|(\d{{1,2}}[.．]\d{{1,2}})|(\d{{1,2}}[、．.])|([（(]\d{{1,2}}[)）])"
    );
    Regex::new(&format!(r"^(?:{ways})[ 　]*(?:[\p{{Han}}\p{{Lu}}]|\d+[号#])")).expect("a valid pattern")
});

/// How a short line that is no sentence, and no entry of a table of contents, is numbered.
pub(super) fn numbering(line: &str) -> Option<(usize, usize)> {
    let is_running = line.contains(['。', '，', '；', ';', '\t', '…'])
        || line.contains("...")
        || line.ends_with(['.', ',']);
    let found = NUMBERED.captures(Some(line).filter(|line| line.len() <= LONGEST && !is_running)?)?;
    let (way, number) =
        found.iter().enumerate().skip(1).find_map(|(way, number)| Some((way, number?.as_str())))?;
    let is_amount = (5..=7).contains(&way)
        && line[number.len()..]
            .trim_start()
            .starts_with(['万', '亿', '米', '年', '月', '个', '处', '户', '人']);
    (!is_amount)
        .then(|| if (5..=7).contains(&way) { (0, number.matches(['.', '．']).count()) } else { (way, 0) })
}

#[derive(Default)]
pub(super) struct Outline {
    sections: Vec<Section>,
    open: Vec<usize>,
    /// The level of the last heading that was marked as one, and the numberings in use under it.
    marked: u8,
    numberings: Vec<(usize, usize)>,
}

impl Outline {
    /// `before` is where the text before the heading ends.
    pub fn add_marked(&mut self, text: &str, heading: Span, before: usize, level: u8) {
        (self.marked, self.numberings) = (level, Vec::new());
        self.add(text, heading, before, level);
    }

    /// Adds a paragraph if it was typed as a numbered heading.
    pub fn add_typed(&mut self, text: &str, paragraph: Span, before: usize) {
        if let Some(way) = numbering(&text[paragraph]) {
            self.numberings
                .truncate(self.numberings.iter().position(|&known| known == way).unwrap_or(usize::MAX));
            self.numberings.push(way);
            self.add(text, paragraph, before, self.marked.saturating_add(self.numberings.len() as u8));
        }
    }

    fn add(&mut self, text: &str, heading: Span, before: usize, level: u8) {
        self.close(level, before);
        self.open.push(self.sections.len());
        self.sections.push(Section {
            span: heading,
            heading: text[heading].replace(['\n', '\t'], " "),
            level,
        });
    }

    /// Ends the sections of this level and below.
    pub fn close(&mut self, level: u8, end: usize) {
        while let Some(index) = self.open.pop_if(|&mut index| self.sections[index].level >= level) {
            self.sections[index].span.end = end;
        }
    }

    pub fn finish(mut self, end: usize) -> Vec<Section> {
        self.close(0, end);
        self.sections
    }
}
