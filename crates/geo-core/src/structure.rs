use serde::{Deserialize, Serialize};

use crate::Span;

/// A heading and the text under it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// The text that the section covers.
    pub span: Span,
    /// Its heading.
    pub heading: String,
    /// Its depth, from 1.
    pub level: u8,
}

/// The divisions of a text that its file gave. An empty list means that it gave none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Structure {
    /// Tokens, in order and without overlap.
    pub tokens: Vec<Span>,
    /// Sentences, in order and without overlap.
    pub sentences: Vec<Span>,
    /// Sections, which may nest.
    pub sections: Vec<Section>,
    /// Pages, from the first. One without text has an empty span.
    pub pages: Vec<Span>,
    /// Tables, in order.
    pub tables: Vec<Table>,
}

/// A table's cells, as spans of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    /// A merged cell stands at each place that it covers, and an empty one is `None`.
    pub rows: Vec<Vec<Option<Span>>>,
}

impl Structure {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = &Span> {
        self.tables.iter().flat_map(|table| &table.rows).flatten().flatten()
    }
}
