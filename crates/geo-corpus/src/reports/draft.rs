//! A report as its text comes in, from any format.

use std::path::Path;

use geo_core::{Document, Span, Structure, Table};

use super::grid::{Extent, Grid};
use super::outline::Outline;
use crate::typography::{Script, needs_space};
use crate::{Result, limits};

/// A longer first paragraph is no title.
const LONGEST_TITLE: usize = 240;

/// What parts the text so far from any that follows. The widest wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    /// The end of a line of markup.
    Wrap,
    Space,
    Tab,
    Line,
    Paragraph,
}

/// What a paragraph is known to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Body,
    /// Its format may leave a heading unmarked.
    Unknown,
    Heading(u8),
}

#[derive(Default)]
pub(super) struct Draft {
    pub title: Option<String>,
    text: String,
    gap: Gap,
    /// Raised or lowered text is spelt out a whole run at a time.
    run: (Script, String),
    /// Where the text before the paragraph under way ends.
    paragraph: usize,
    outline: Outline,
    page_ends: Vec<usize>,
    tables: Vec<Table>,
    /// A table inside another is only text in its cell.
    depth: usize,
    grid: Grid,
    /// Where the text before the open cell ends.
    pub cell: Option<(usize, Extent)>,
}

impl Draft {
    pub fn write(&mut self, text: &str, script: Script) {
        if script != self.run.0 {
            self.flush();
        }
        self.run.0 = script;
        // Past the limit, the rest only has to be refused.
        let room = (limits::TEXT.most + 4).saturating_sub(self.text.len() + self.run.1.len());
        self.run.1.push_str(&text[..text.floor_char_boundary(room)]);
    }

    fn flush(&mut self) {
        let run = std::mem::take(&mut self.run.1);
        let is_gap = |c: char| c.is_ascii_whitespace() || c == '\u{A0}';
        for piece in self.run.0.apply(&run).split_inclusive(is_gap) {
            let word = piece.trim_end_matches(is_gap);
            let word = if self.gap >= Gap::Tab || self.text.is_empty() { word.trim_start() } else { word };
            if !word.is_empty() {
                let gap = match std::mem::take(&mut self.gap) {
                    _ if self.text.is_empty() => "",
                    Gap::Wrap if needs_space(&self.text, word) => " ",
                    Gap::None | Gap::Wrap => "",
                    Gap::Space => " ",
                    Gap::Tab => "\t",
                    Gap::Line => "\n",
                    Gap::Paragraph => "\n\n",
                };
                self.text.extend([gap, word]);
            }
            if piece.ends_with(['\n', '\r']) {
                self.gap = self.gap.max(Gap::Wrap);
            } else if piece.ends_with(is_gap) && self.gap != Gap::Wrap {
                self.gap = self.gap.max(Gap::Space);
            }
        }
    }

    pub fn part(&mut self, gap: Gap) {
        self.flush();
        self.gap = self.gap.max(gap);
    }

    fn since(&self, start: usize) -> Option<Span> {
        Some(Span::new(start, self.text.len()).trim(&self.text)).filter(|span| !span.is_empty())
    }

    pub fn end_paragraph(&mut self, role: Role) {
        self.flush();
        let before = std::mem::replace(&mut self.paragraph, self.text.len());
        let Some(span) = self.since(before) else { return };
        self.part(if self.cell.is_some() { Gap::Line } else { Gap::Paragraph });
        if before == 0 && self.depth == 0 && span.len() <= LONGEST_TITLE && !self.text.ends_with(['。', '.'])
        {
            self.title.get_or_insert_with(|| self.text[span.byte_range()].replace(['\n', '\t'], " "));
        }
        match role {
            Role::Heading(level) => self.outline.add_marked(&self.text, span, before, level),
            Role::Unknown if self.depth == 0 => self.outline.add_typed(&self.text, span, before),
            _ => {}
        }
    }

    /// What follows belongs to no section.
    pub fn end_sections(&mut self) {
        self.outline.close(0, self.text.len());
    }

    pub fn end_page(&mut self) {
        self.flush();
        self.page_ends.push(self.text.len());
    }

    /// Word marks one break twice.
    pub fn end_page_unless_empty(&mut self) {
        self.flush();
        if self.text.len() > self.page_ends.last().copied().unwrap_or_default() {
            self.end_page();
        }
    }

    pub fn start_table(&mut self) {
        self.end_paragraph(Role::Body);
        self.depth += 1;
    }

    pub fn start_row(&mut self) {
        self.end_cell();
        self.part(Gap::Line);
        if self.depth == 1 {
            self.grid.start_row();
        }
    }

    pub fn start_cell(&mut self, extent: Extent) {
        self.end_cell();
        self.part(Gap::Tab);
        if self.depth == 1 {
            self.cell = Some((self.text.len(), extent));
        }
    }

    pub fn is_in_outer_table(&self) -> bool {
        self.depth == 1
    }

    pub fn end_cell(&mut self) {
        if let Some((start, extent)) = self.cell.filter(|_| self.depth == 1) {
            self.end_paragraph(Role::Body);
            let span = self.since(start);
            self.gap = if span.is_some() { Gap::Tab } else { self.gap };
            self.grid.add(span, extent);
            self.cell = None;
        }
    }

    pub fn end_table(&mut self) {
        self.end_cell();
        if self.depth == 1 {
            let table = self.grid.finish();
            self.tables.extend(table.rows.iter().flatten().any(Option::is_some).then_some(table));
            self.part(Gap::Paragraph);
        }
        self.depth = self.depth.saturating_sub(1);
    }

    pub fn finish(mut self, path: &Path) -> Result<Document> {
        (0..self.depth).for_each(|_| self.end_table());
        self.end_paragraph(Role::Body);
        limits::CELLS.check(self.grid.count, path)?;
        limits::TEXT.check(self.text.len(), path)?;
        if !self.page_ends.is_empty() {
            self.end_page_unless_empty();
        }
        let starts = [0].into_iter().chain(self.page_ends.iter().copied());
        let pages =
            starts.zip(&self.page_ends).map(|(start, &end)| Span::new(start, end).trim(&self.text)).collect();
        let sections = self.outline.finish(self.text.len());
        let mut document = Document::new(self.text);
        document.set_structure(Structure { sections, pages, tables: self.tables, ..Structure::default() })?;
        document.meta.title = self.title.filter(|title| !title.is_empty());
        document
            .meta
            .extra
            .insert("file".into(), path.file_name().unwrap_or_default().to_string_lossy().into());
        Ok(document)
    }
}
