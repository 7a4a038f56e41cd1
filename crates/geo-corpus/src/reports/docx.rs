//! Word documents, as they read with all tracked changes accepted.

use foldhash::HashMap;
use geo_core::Document;
use quick_xml::events::{BytesStart, Event};

use super::draft::{Draft, Gap, Role};
use super::grid::Extent;
use crate::archive::Archive;
use crate::typography::Script;
use crate::{Error, Result};

pub(crate) const BODY: &str = "word/document.xml";

/// What is deleted, moved away, a second copy for older programs, or a former format.
const UNSEEN: &[&str] =
    &["del", "moveFrom", "Fallback", "rPrChange", "pPrChange", "tcPrChange", "tabs", "rt"];
/// Codes of the Symbol font, and what they show. Its digits and most marks are ASCII's.
const SYMBOL_FONT: [&str; 2] =
    ["abcdefghijklmnopqrstuvwxyzDFGLPQSWY´°±Ð£³»¢", "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΨ×°±∠≤≥≈′"];

/// Word moves a symbol font's codes into the private use area, or leaves them.
fn symbol(code: char) -> char {
    let code = if ('\u{F020}'..='\u{F0FF}').contains(&code) { char::from(code as u8) } else { code };
    SYMBOL_FONT[0]
        .chars()
        .zip(SYMBOL_FONT[1].chars())
        .find(|&(own, _)| own == code)
        .map_or(code, |(_, shown)| shown)
}

enum Node<'a> {
    Start(&'a str, &'a BytesStart<'a>),
    End(&'a str),
    Text(&'a str),
}

/// Visits all that is seen, by its local name. A part that is cut short is an error.
fn walk(archive: &mut Archive, part: &str, mut visit: impl FnMut(Node)) -> Result<()> {
    let (xml, path) = (archive.part(part)?, archive.path);
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(&xml), 0usize);
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().map_err(|error| Error::damaged(path, error))? {
            Event::Start(tag) if UNSEEN.contains(&tag.local_name().as_ref()) => {
                reader.read_to_end(tag.name()).map_err(|error| Error::damaged(path, error))?;
            }
            Event::Start(tag) => {
                depth += 1;
                visit(Node::Start(tag.local_name().as_ref(), &tag));
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                visit(Node::End(tag.local_name().as_ref()));
            }
            Event::Text(text) => visit(Node::Text(&text)),
            Event::GeneralRef(name) => {
                visit(Node::Text(&html_escape::decode_html_entities(&format!("&{};", &*name))))
            }
            Event::Eof if depth > 0 => return Err(Error::damaged(path, format!("{part} ends early"))),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> String {
    let found = tag.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name);
    found.map(|attribute| attribute.value.into_owned()).unwrap_or_default()
}

/// What a style, or a paragraph or run itself, says about its text.
#[derive(Clone, Copy, Default)]
struct Format {
    role: Option<Role>,
    script: Option<Script>,
}

impl Format {
    fn take_from(&mut self, name: &str, tag: &BytesStart, styles: &HashMap<String, Self>) {
        match (name, &*attribute(tag, "val").to_lowercase()) {
            ("pStyle" | "rStyle" | "basedOn", id) => {
                let style = styles.get(id).copied().unwrap_or_default();
                *self = Self { role: self.role.or(style.role), script: self.script.or(style.script) };
            }
            ("name", name) if name.starts_with("toc") => self.role = Some(Role::Body),
            ("name", name) => {
                self.role =
                    name.strip_prefix("heading ").and_then(|level| level.parse().ok()).map(Role::Heading)
            }
            ("outlineLvl", level) => {
                self.role = Some(
                    level
                        .parse()
                        .ok()
                        .filter(|&level| level < 9)
                        .map_or(Role::Unknown, |level: u8| Role::Heading(level + 1)),
                )
            }
            ("vertAlign", "superscript") => self.script = Some(Script::Raised),
            ("vertAlign", "subscript") => self.script = Some(Script::Lowered),
            ("vertAlign", _) => self.script = Some(Script::Level),
            _ => {}
        }
    }
}

fn styles(archive: &mut Archive) -> Result<HashMap<String, Format>> {
    let mut styles = HashMap::default();
    // The second pass sees a style that is based on a later one.
    for _ in 0..2 {
        let (mut id, mut format) = (String::new(), Format::default());
        walk(archive, "word/styles.xml", |node| match node {
            Node::Start("style", tag) => {
                (id, format) = (attribute(tag, "styleId").to_lowercase(), Format::default())
            }
            Node::Start(name, tag) => format.take_from(name, tag, &styles),
            Node::End("style") => _ = styles.insert(id.clone(), format),
            _ => {}
        })?;
    }
    Ok(styles)
}

#[derive(Default)]
struct Body {
    draft: Draft,
    styles: HashMap<String, Format>,
    /// A text box puts paragraphs inside a paragraph.
    paragraphs: Vec<Format>,
    run: Format,
    /// A raised or lowered part of a formula.
    formula: Script,
    /// Whether the run is raised by hand.
    shifted: bool,
    in_symbols: bool,
    hidden: bool,
    in_text: bool,
}

impl Body {
    fn visit(&mut self, node: Node) {
        match node {
            Node::Start(name, tag) => self.start(name, tag),
            Node::Text(text) if self.in_text && !self.hidden => {
                let text = if self.in_symbols { &text.chars().map(symbol).collect::<String>() } else { text };
                let by_hand = (self.shifted && text.len() <= 3).then_some(Script::Raised);
                self.draft.write(text, self.run.script.or(by_hand).unwrap_or(self.formula));
            }
            Node::End("t") => self.in_text = false,
            Node::End("sup" | "sub") => self.formula = Script::Level,
            Node::End("num") => self.draft.write("/", Script::Level),
            Node::End("p") => self
                .draft
                .end_paragraph(self.paragraphs.pop().and_then(|format| format.role).unwrap_or(Role::Unknown)),
            Node::End("tc") => self.draft.end_cell(),
            Node::End("tbl") => self.draft.end_table(),
            _ => {}
        }
    }

    fn start(&mut self, name: &str, tag: &BytesStart) {
        let (draft, value) = (&mut self.draft, || attribute(tag, "val"));
        let is_outer = draft.is_in_outer_table();
        match (name, draft.cell.as_mut().filter(|_| is_outer)) {
            ("p", _) => {
                draft.end_paragraph(Role::Body);
                self.paragraphs.push(Format::default());
            }
            ("r", _) => (self.run, self.shifted, self.in_symbols, self.hidden) = Default::default(),
            ("t", _) => self.in_text = true,
            ("sup", _) => self.formula = Script::Raised,
            ("sub", _) => self.formula = Script::Lowered,
            ("position", _) => self.shifted = value().parse().is_ok_and(|half_points: i32| half_points >= 6),
            ("rStyle" | "vertAlign", _) => self.run.take_from(name, tag, &self.styles),
            ("pStyle" | "outlineLvl", _) => self
                .paragraphs
                .last_mut()
                .into_iter()
                .for_each(|format| format.take_from(name, tag, &self.styles)),
            ("tab", _) => draft.part(Gap::Tab),
            ("lastRenderedPageBreak", _) => draft.end_page_unless_empty(),
            ("pageBreakBefore", _) if !["0", "false"].contains(&&*value()) => draft.end_page_unless_empty(),
            ("br" | "cr", _) => {
                draft.part(Gap::Line);
                if attribute(tag, "type") == "page" {
                    draft.end_page_unless_empty();
                }
            }
            ("noBreakHyphen", _) => draft.write("-", self.run.script.unwrap_or_default()),
            ("rFonts", _) => self.in_symbols = attribute(tag, "ascii") == "Symbol",
            // Struck-out text would run into its correction.
            ("vanish" | "strike" | "dstrike", _) => self.hidden |= !["0", "false"].contains(&&*value()),
            ("sym", _) => {
                let code = u32::from_str_radix(&attribute(tag, "char"), 16).ok().and_then(char::from_u32);
                let shown = code.filter(|_| attribute(tag, "font") == "Symbol").map_or('\u{FFFD}', symbol);
                draft.write(shown.encode_utf8(&mut [0; 4]), Script::Level);
            }
            ("tbl", _) => draft.start_table(),
            ("tr", _) => draft.start_row(),
            ("tc", _) => draft.start_cell(Extent::default()),
            ("gridBefore", _) => {
                draft.start_cell(Extent { columns: value().parse().unwrap_or(1), ..Extent::default() })
            }
            ("gridSpan", Some((_, extent))) => extent.columns = value().parse().unwrap_or(1),
            ("vMerge", Some((_, extent))) => extent.continues = value() != "restart",
            _ => {}
        }
    }
}

/// Notes follow the body. Headers, footers and comments are left out.
pub(crate) fn read(archive: &mut Archive) -> Result<Document> {
    let mut body = Body { styles: styles(archive)?, ..Body::default() };
    for part in [BODY, "word/footnotes.xml", "word/endnotes.xml"] {
        walk(archive, part, |node| body.visit(node))?;
        body.draft.end_sections();
    }
    body.draft.finish(archive.path)
}
