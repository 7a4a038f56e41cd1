//! CoNLL: a token and its tag on each line, and a blank line after each sentence.

use std::io::{self, Write};

use geo_core::{
    Annotation, Chunk, Document, Orphans, Position, Scheme, Span, Structure, Tag, TagScheme, Words, chunks,
    excerpt, labelled_sentences,
};

use super::losses::{Losses, Part};
use crate::lines::Lines;
use crate::reader::{Record, Records, records};
use crate::typography::is_tight;
use crate::{Error, Log, Result};

const BLANKS: [char; 2] = [' ', '\t'];
const DOCUMENT_START: &str = "-DOCSTART-";

/// How a file is written, as far as its first lines show.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    /// Tokens are characters, so that none has a space after it unless one is a token.
    characters: bool,
    /// Whether tags have prefixes, so that one without is a mistake rather than IO.
    prefixed: Option<bool>,
    /// Entities end with `E` or `S`.
    closed: bool,
    /// Each line starts with its token's number.
    numbered: bool,
}

/// The first and last column. A line with a tag alone after white space has a space as its token.
fn columns(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_end_matches(BLANKS);
    let (before, tag) = line.rsplit_once(BLANKS)?;
    // Label Studio lets a type have spaces.
    let earlier = line.rmatch_indices(BLANKS).map(|(at, _)| (&line[..at], &line[at + 1..]));
    let spaced = earlier
        .take(4)
        .find(|(_, tag)| parse_tag(tag).is_some())
        .filter(|(_, tag)| tag.starts_with("B-") || tag.starts_with("I-"));
    let (before, tag) =
        spaced.filter(|(before, tag)| before.ends_with(" _") && !tag.contains('\t')).unwrap_or((before, tag));
    let separator =
        if before.trim_start().contains('\t') || line[before.len()..].starts_with('\t') { '\t' } else { ' ' };
    let token = before.trim_start_matches(BLANKS).split(separator).next()?.trim_end_matches(BLANKS);
    Some((if token.is_empty() { " " } else { token }, tag))
}

/// `O`, or a tag with a prefix. A prefix alone marks an entity of no particular type.
fn parse_tag(tag: &str) -> Option<Tag<&str>> {
    let mut chars = tag.chars();
    match (chars.next()?, chars.as_str()) {
        ('O' | 'o', "") => Some(None),
        (prefix @ ('B' | 'I' | 'M' | 'E' | 'S'), "") => {
            Some(Some((Position::from_prefix(prefix)?, "ENTITY")))
        }
        (prefix, rest) => {
            let label = rest.strip_prefix(['-', '_']).filter(|label| !label.trim().is_empty())?;
            Some(Some((Position::from_prefix(prefix)?, label)))
        }
    }
}

pub(crate) fn recognise(head: &[&str], extension: &str) -> Option<Dialect> {
    let is_data = |line: &&&str| !line.starts_with(DOCUMENT_START) && !is_comment(line);
    let lines: Vec<&str> = head.iter().filter(is_data).copied().collect();
    let numbered = lines.len() > 1
        && lines.iter().all(|line| without_number(line).is_some_and(|rest| rest.contains(BLANKS)));
    let rows: Vec<_> = lines
        .iter()
        .filter_map(|line| columns(without_number(line).filter(|_| numbered).unwrap_or(line)))
        .collect();
    let tags: Vec<_> = rows.iter().filter_map(|(_, tag)| parse_tag(tag)).collect();
    let prefixed = tags.iter().flatten().count();
    let single = rows.iter().filter(|(token, _)| token.chars().count() == 1).count();
    let short = lines.iter().filter(|line| line.split_whitespace().count() <= 6).count();
    let columned =
        lines.iter().filter(|line| (2..=4).contains(&line.split_ascii_whitespace().count())).count();

    let named = ["conll", "bio", "bioes", "bmes", "iob", "iob2", "io"].contains(&extension);
    let mostly_tagged = 2 * tags.len() >= lines.len() && 2 * short >= lines.len();
    let io = 10 * (tags.len() - prefixed) >= lines.len() && 10 * columned >= 9 * lines.len();
    // A line of prose may end in a single capital.
    let sure = rows.iter().any(|(_, tag)| {
        parse_tag(tag).is_some()
            && (tag.len() > 1 || (*tag == "O" && (rows.len() > 1 || lines[0].contains('\t'))))
    });
    (named || (sure && (mostly_tagged || io))).then_some(Dialect {
        characters: 100 * single >= 98 * rows.len(),
        prefixed: (prefixed > 0 || rows.len() > tags.len()).then_some(prefixed >= rows.len() - tags.len()),
        closed: tags.iter().flatten().any(|(position, _)| position.closes()),
        numbered,
    })
}

fn without_number(line: &str) -> Option<&str> {
    line.split_once(BLANKS).filter(|(number, _)| number.parse::<u16>().is_ok()).map(|(_, rest)| rest)
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') && columns(line).and_then(|(_, tag)| parse_tag(tag)).is_none()
}

pub(crate) fn read(lines: Lines<'_>, dialect: Dialect, orphans: Orphans, log: Log) -> Records<'_> {
    let mut parser = Parser { lines, dialect, orphans, log, marks_documents: false };
    records(move || Ok(parser.document()?.map(Record::Document)))
}

struct Parser<'a> {
    lines: Lines<'a>,
    dialect: Dialect,
    orphans: Orphans,
    log: Log,
    /// Until a file marks its documents, each sentence is one.
    marks_documents: bool,
}

struct Line {
    number: usize,
    text: String,
}

#[derive(Default)]
struct Draft {
    text: String,
    structure: Structure,
    entities: Vec<Annotation>,
}

impl Parser<'_> {
    fn document(&mut self) -> Result<Option<Document>> {
        let mut draft = Draft::default();
        let (mut sentence, mut bytes) = (Vec::new(), 0);
        while let Some((number, text)) = self.lines.next_line()? {
            let line = Line {
                number,
                text: without_number(text).filter(|_| self.dialect.numbered).unwrap_or(text).to_owned(),
            };
            bytes += line.text.len();
            let starts_document = line.text.starts_with(DOCUMENT_START);
            let blank = line.text.trim().is_empty();
            if starts_document || blank {
                self.add_sentence(&std::mem::take(&mut sentence), &mut draft)?;
                let ends_document = starts_document || !self.marks_documents;
                self.marks_documents |= starts_document;
                if ends_document && !draft.text.is_empty() {
                    break;
                }
            } else if !(sentence.is_empty() && is_comment(&line.text)) {
                sentence.push(line);
                crate::limits::TOKENS
                    .check(sentence.len() + draft.structure.tokens.len(), &self.lines.path)?;
                crate::limits::TEXT.check(bytes, &self.lines.path)?;
            }
        }
        self.add_sentence(&sentence, &mut draft)?;
        if draft.text.is_empty() {
            return Ok(None);
        }
        let mut document = Document::new(draft.text);
        document.set_structure(draft.structure)?;
        document.set_entities(draft.entities)?;
        Ok(Some(document))
    }

    fn row<'l>(&mut self, line: &'l Line) -> Result<(&'l str, Tag<&'l str>)> {
        let fault = |finding, hint| Error::malformed(&self.lines.path, line.number, finding, hint);
        let no_tag = || {
            let finding = format!("the token {:?} has no tag", excerpt(line.text.trim()));
            fault(finding, "each line needs a token and a tag, separated by a space or a tab")
        };
        let (token, tag) =
            columns(&line.text).filter(|(_, tag)| !tag.trim().is_empty()).ok_or_else(no_tag)?;
        let parsed = parse_tag(tag);
        let prefixed = parsed != Some(None) && *self.dialect.prefixed.get_or_insert(parsed.is_some());
        match parsed {
            Some(tag) => Ok((token, tag)),
            None if token == " " && prefixed => Err(no_tag()),
            None if prefixed => Err(fault(
                format!("{:?} is not a tag", excerpt(tag)),
                "this file's tags are O, or a prefix and a type such as B-ROCK",
            )),
            None => Ok((token, Some((Position::Inside, tag)))),
        }
    }

    fn add_sentence(&mut self, lines: &[Line], draft: &mut Draft) -> Result<()> {
        let rows: Vec<_> = lines.iter().map(|line| self.row(line)).collect::<Result<_>>()?;
        let single = rows.iter().filter(|(token, _)| token.chars().count() == 1).count();
        let characters = self.dialect.characters && 2 * single > rows.len();
        let Draft { text, structure, entities } = draft;
        let first = structure.tokens.len();
        for (index, (token, _)) in rows.iter().enumerate() {
            let tight = |c: char| is_tight(c) || c.is_whitespace();
            if index == 0 && !text.is_empty() {
                text.push('\n');
            } else if index > 0 && !characters && !text.ends_with(tight) && !token.starts_with(tight) {
                text.push(' ');
            }
            text.push_str(token);
            structure.tokens.push(Span::new(text.len() - token.len(), text.len()));
        }
        let tokens = &structure.tokens[first..];
        structure.sentences.extend(tokens.first().map(|first| Span::new(first.start, text.len())));
        let position = |index: usize| rows[index].1.map(|(position, _)| position);
        for Chunk { token_range, label } in chunks(rows.iter().map(|&(_, tag)| tag)) {
            let (first, last) = (token_range.start, token_range.end - 1);
            let well_formed = position(first).is_some_and(Position::opens)
                && (!self.dialect.closed || position(last).is_some_and(Position::closes));
            self.log.entity(
                well_formed || self.dialect.prefixed != Some(true),
                &self.lines.path,
                lines[first].number,
            );
            if well_formed || self.orphans == Orphans::Keep || self.dialect.prefixed != Some(true) {
                entities.push(Annotation::new(tokens[first].start..tokens[last].end, label));
            }
        }
        Ok(())
    }
}

/// Of entities that overlap it keeps the longer; see [`labelled_sentences`].
pub(super) fn write(out: &mut dyn Write, documents: &[Document], scheme: Scheme) -> io::Result<Losses> {
    let mut losses = Losses::of(documents, &[Part::Tokens]);
    for document in documents {
        let mut missing: usize = document.annotations().iter().map(|entity| entity.parts().len()).sum();
        for labelled in labelled_sentences(document, &Words) {
            let tags = labelled.tags(&scheme);
            missing -= labelled.chunks.len();
            losses.add(
                "edges between neighbours of one type",
                labelled.chunks.len() - chunks(tags.iter().copied()).len(),
            );
            for (token, tag) in labelled.sentence.surfaces().zip(tags) {
                let (token, tag) = (token.replace(['\t', '\r', '\n'], " "), scheme.name(tag));
                writeln!(out, "{token}\t{}", tag.replace(char::is_whitespace, "_"))?;
            }
            writeln!(out)?;
        }
        losses.add("entities that overlap a longer one or lie outside the given tokens", missing);
        losses.add("documents' ids and spacing", usize::from(document.structure().tokens.is_empty()));
        losses.add(
            "spaces in types",
            document.entities().filter(|entity| entity.label().contains(char::is_whitespace)).count(),
        );
    }
    Ok(losses)
}
