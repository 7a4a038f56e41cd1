//! Writing Turtle and RDF/XML to be read by people: by subject, with blank nodes and lists in place.

mod layout;
mod rdf_xml;
mod turtle;

use std::io::Write;
use std::path::Path;

pub(super) use rdf_xml::push_escaped;
pub(super) use turtle::n_triples;

use super::Ontology;
use crate::{Error, Result};

/// A syntax to write an ontology in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// Turtle.
    Turtle,
    /// RDF/XML.
    RdfXml,
}

impl Syntax {
    /// RDF/XML for `.owl`, `.rdf`, `.rdfs` and `.xml`, and Turtle for any other name.
    pub fn of_path(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        let is_xml = ["owl", "rdf", "rdfs", "xml"].iter().any(|xml| extension.eq_ignore_ascii_case(xml));
        if is_xml { Self::RdfXml } else { Self::Turtle }
    }
}

impl Ontology {
    /// Writes a file, whole or not at all, in the syntax of [`Syntax::of_path`].
    ///
    /// # Errors
    /// As [`Ontology::write`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let text = self.text(Syntax::of_path(path.as_ref()))?;
        Ok(geo_core::write_whole(path.as_ref(), |out| out.write_all(text.as_bytes()))?)
    }

    /// Writes every triple. Equal ontologies give equal bytes.
    ///
    /// # Errors
    /// If `out` fails, or RDF/XML cannot hold a property's name or a control character.
    pub fn write(&self, mut out: impl Write, syntax: Syntax) -> Result<()> {
        out.write_all(self.text(syntax)?.as_bytes()).and_then(|()| out.flush()).map_err(Error::Output)
    }

    fn text(&self, syntax: Syntax) -> Result<String> {
        let statements = self.statements();
        let layout = layout::Layout::new(&statements, syntax);
        match syntax {
            Syntax::Turtle => Ok(turtle::turtle(&layout, &self.prefixes)),
            Syntax::RdfXml => rdf_xml::rdf_xml(&layout, &self.prefixes),
        }
    }
}
