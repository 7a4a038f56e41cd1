//! XML as tags and whole stretches of text, with entities replaced and nesting bounded.

use quick_xml::Reader;
use quick_xml::events::Event;

use super::Flaw;
use super::entities::Entities;

const MAX_DEPTH: usize = 200;
const MAX_ATTRIBUTES: usize = 1000;
const HINT: &str = "mend the XML there, or save the file again from the program that made it";

pub(super) struct Tag {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub line: usize,
}

impl Tag {
    pub(super) fn local_name(&self) -> &str {
        self.name.rsplit(':').next().unwrap_or_default()
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The prefixes that this tag declares.
    pub(super) fn prefixes(&self) -> impl Iterator<Item = (String, String)> {
        self.attributes.iter().filter_map(|(name, namespace)| {
            let prefix = if name == "xmlns" { "" } else { name.strip_prefix("xmlns:")? };
            Some((prefix.to_owned(), namespace.clone()))
        })
    }
}

pub(super) struct Xml<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    entities: Entities,
    depth: usize,
    /// A byte offset and its line.
    counted: (usize, usize),
}

impl<'a> Xml<'a> {
    /// Reads up to the root's start tag.
    pub(super) fn open(text: &'a str) -> Result<(Self, Tag), Flaw> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut xml =
            Self { text, reader, entities: Entities::for_document(text.len()), depth: 0, counted: (0, 1) };
        let root = xml.next(&mut String::new())?.ok_or_else(|| xml.flaw("there is no XML element"))?;
        Ok((xml, root))
    }

    /// The next start tag, or none at an end tag. The text before either is appended to `text`.
    pub(super) fn next(&mut self, text: &mut String) -> Result<Option<Tag>, Flaw> {
        loop {
            match self.reader.read_event().map_err(|error| self.flaw(error))? {
                Event::Start(start) => {
                    self.depth += 1;
                    if self.depth > MAX_DEPTH {
                        return Err(self.flaw(format!("elements nest more than {MAX_DEPTH} deep")));
                    }
                    let mut attributes = Vec::new();
                    for attribute in start.attributes() {
                        if attributes.len() == MAX_ATTRIBUTES {
                            return Err(
                                self.flaw(format!("an element has more than {MAX_ATTRIBUTES} attributes"))
                            );
                        }
                        let (attribute, mut value) =
                            (attribute.map_err(|error| self.flaw(error))?, String::new());
                        self.expand(&attribute.value.replace(['\n', '\t'], " "), &mut value)?;
                        attributes.push((attribute.key.0.to_owned(), value));
                    }
                    return Ok(Some(Tag { name: start.name().0.to_owned(), attributes, line: self.line() }));
                }
                Event::End(_) => {
                    self.depth = self.depth.saturating_sub(1);
                    return Ok(None);
                }
                Event::Text(part) => text.push_str(&part),
                Event::CData(part) => text.push_str(&part),
                Event::GeneralRef(name) => self.expand(&format!("&{};", &*name), text)?,
                Event::DocType(doctype) => self.entities.declare(&doctype),
                Event::Eof if self.depth == 0 => return Ok(None),
                Event::Eof => {
                    let hint = "it may have been cut short: copy or download it again";
                    return Err(Flaw::new(self.line(), "the file ends inside an element", hint));
                }
                Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::Empty(_) => {}
            }
        }
    }

    /// Checks that no element follows the root, as when two files were joined.
    pub(super) fn close(mut self) -> Result<(), Flaw> {
        match self.next(&mut String::new())? {
            Some(tag) => Err(self.flaw(format!("<{}> comes after the end of the ontology", tag.name))),
            None => Ok(()),
        }
    }

    pub(super) fn line(&mut self) -> usize {
        let (from, line) = self.counted;
        let to = (self.reader.buffer_position() as usize).clamp(from, self.text.len());
        self.counted = (to, line + self.text.as_bytes()[from..to].iter().filter(|&&c| c == b'\n').count());
        self.counted.1
    }

    fn expand(&mut self, raw: &str, out: &mut String) -> Result<(), Flaw> {
        self.entities.expand(raw, out).map_err(|finding| self.flaw(finding))
    }

    fn flaw(&mut self, finding: impl ToString) -> Flaw {
        Flaw::new(self.line(), finding, HINT)
    }
}
