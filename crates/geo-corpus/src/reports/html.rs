//! HTML, and Markdown by way of it.

use std::path::Path;
use std::sync::LazyLock;

use geo_core::Document;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use pulldown_cmark::{Options, Parser};
use regex::{Captures, Regex};

use super::draft::{Draft, Gap, Role};
use super::grid::Extent;
use crate::typography::Script;
use crate::{Result, limits};

const BLOCKS: &[&str] = &[
    "address",
    "article",
    "aside",
    "blockquote",
    "body",
    "caption",
    "center",
    "dd",
    "div",
    "dl",
    "dt",
    "figcaption",
    "figure",
    "footer",
    "header",
    "hr",
    "li",
    "main",
    "ol",
    "p",
    "pre",
    "section",
    "ul",
];
const UNSEEN: &[&str] =
    &["script", "style", "noscript", "template", "svg", "nav", "select", "button", "xml", "title", "rt"];

/// Markdown would take the stars of `3*4*5 m` for emphasis, and leave 345 m.
static PRODUCT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9][a-z]{0,2}(?:\*[0-9][0-9.]*[a-z]{0,2})+").expect("a valid pattern"));
static ANGLE: LazyLock<Regex> = LazyLock::new(|| {
    let tags =
        "html|head|meta|title|style|body|table|thead|tbody|tr|td|th|col|colgroup|br|sup|sub|font|span|div";
    Regex::new(&format!(r"(?i)</?(?:{tags}|[abipu]>|[ap] \w+=|\w+:\w)|<[!?]|<")).expect("a valid pattern")
});

/// A table that a database wrote may have a bare `<` in its cells.
pub(crate) fn with_text_escaped(html: &str) -> String {
    ANGLE
        .replace_all(html, |found: &Captures| if &found[0] == "<" { "&lt;" } else { &found[0] }.to_owned())
        .into_owned()
}

pub(crate) fn recognise(head: &[&str], extension: &str) -> bool {
    let start: String = head.iter().flat_map(|line| line.trim().chars()).take(500).collect();
    let start = start.to_lowercase();
    let marks = ["<!doctype html", "<html", "<head", "<body", "<meta", "<table", "<div", "<p>", "<h1"];
    ["htm", "html", "xhtml"].contains(&extension) && !start.starts_with(['{', '%', '@'])
        || (start.starts_with('<')
            && !start.contains("<workbook")
            && marks.iter().any(|mark| start.contains(mark))
            && (!start.starts_with("<?xml") || start.contains("<html")))
}

pub(crate) fn read_markdown(path: &Path, markdown: &str) -> Result<Document> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let (mut html, markdown) =
        (String::new(), &PRODUCT.replace_all(markdown, |product: &Captures| product[0].replace('*', r"\*")));
    // The parser pads short rows out before it gives any cell, so they are counted first.
    let (mut width, mut cells) = (0, 0);
    for line in markdown.lines() {
        width = if line.trim().is_empty() { 0 } else { line.matches('|').count().max(width) };
        cells += width;
    }
    limits::CELLS.check(cells, path)?;
    pulldown_cmark::html::push_html(&mut html, Parser::new_ext(markdown, options));
    read(path, &html)
}

fn attribute(tag: &StartTag<()>, name: &str) -> String {
    tag.attributes
        .get(name.as_bytes())
        .map(|value| String::from_utf8_lossy(value).to_lowercase())
        .unwrap_or_default()
}

fn script_of(name: &str, tag: &StartTag<()>) -> Option<Script> {
    let style = attribute(tag, "style").replace(' ', "");
    let is = |element, alignment| name == element || style.contains(alignment);
    if is("sup", "vertical-align:super") {
        Some(Script::Raised)
    } else {
        is("sub", "vertical-align:sub").then_some(Script::Lowered)
    }
}

fn heading_level(name: &str) -> Option<u8> {
    name.strip_prefix('h')?.parse().ok()
}

pub(crate) fn read(path: &Path, html: &str) -> Result<Document> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut draft, mut preformatted) = (Draft::default(), false);
    // Each with the element whose end tag ends it.
    let (mut unseen, mut script, mut heading) = (None::<String>, None::<(String, Script)>, None);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::String(text) => match (unseen.as_deref(), String::from_utf8_lossy(&text)) {
                (Some("title"), title) => draft.title = Some(geo_core::one_line(&title)),
                (Some(_), _) => {}
                (None, text) if preformatted => text.split_inclusive('\n').for_each(|line| {
                    draft.write(line, Script::Level);
                    draft.part(if line.ends_with('\n') { Gap::Line } else { Gap::None });
                }),
                (None, text) => {
                    draft.write(&text, script.as_ref().map_or(Script::Level, |&(_, script)| script))
                }
            },
            Token::StartTag(tag) if unseen.is_none() => {
                let name = &*String::from_utf8_lossy(&tag.name);
                preformatted |= name == "pre";
                let count = |name| attribute(&tag, name).trim().parse().unwrap_or(1);
                match name {
                    _ if UNSEEN.contains(&name) && !tag.self_closing => unseen = Some(name.to_owned()),
                    "br" => draft.part(Gap::Line),
                    "table" => draft.start_table(),
                    "tr" => draft.start_row(),
                    "td" | "th" => draft.start_cell(Extent {
                        columns: count("colspan"),
                        rows: count("rowspan"),
                        continues: false,
                    }),
                    _ if heading_level(name).is_some() || (BLOCKS.contains(&name) && heading.is_none()) => {
                        draft.end_paragraph(Role::Body);
                        (heading, script) = (heading_level(name), None);
                    }
                    _ => script = script.or_else(|| Some((name.to_owned(), script_of(name, &tag)?))),
                }
            }
            Token::EndTag(tag) => {
                let name = &*String::from_utf8_lossy(&tag.name);
                preformatted &= name != "pre";
                script.take_if(|(element, _)| element == name || name == "td");
                match name {
                    _ if unseen.is_some() => _ = unseen.take_if(|element| element == name),
                    "table" => draft.end_table(),
                    "td" | "th" => draft.end_cell(),
                    _ if heading_level(name).is_some() => {
                        draft.end_paragraph(heading.take().map_or(Role::Body, Role::Heading))
                    }
                    _ if BLOCKS.contains(&name) && heading.is_none() => draft.end_paragraph(Role::Body),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    draft.finish(path)
}
