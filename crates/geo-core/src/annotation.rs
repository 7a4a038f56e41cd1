use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Span;

/// How far a label can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// Matched by a dictionary or pattern, and not reviewed.
    Weak,
    /// Made or confirmed by a person.
    Corrected,
}

/// A labelled stretch of text, apart from any document. [`Entity`] is its view inside one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    /// From the entity's first byte to its last, gaps included.
    pub span: Span,
    /// The parts of a discontinuous entity, in order. Empty for an unbroken one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fragments: Vec<Span>,
    /// The entity type, such as `METHOD`.
    pub label: String,
    /// The tagger's confidence, from 0 to 1.
    pub score: Option<f32>,
    /// Whether the label is weak or corrected, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

impl Annotation {
    /// An unbroken entity with no score.
    pub fn new(span: impl Into<Span>, label: impl Into<String>) -> Self {
        Self { span: span.into(), fragments: Vec::new(), label: label.into(), score: None, origin: None }
    }

    /// The same, as a dictionary or pattern finds it.
    pub fn weak(span: impl Into<Span>, label: impl Into<String>) -> Self {
        Self { origin: Some(Origin::Weak), ..Self::new(span, label) }
    }

    /// The fragments, or the whole span if it is unbroken.
    pub fn parts(&self) -> &[Span] {
        if self.fragments.is_empty() { std::slice::from_ref(&self.span) } else { &self.fragments }
    }
}

/// An entity in its document. `entity.text()` equals `&document.text()[entity.byte_range()]`.
#[derive(Clone, Copy, Debug)]
pub struct Entity<'a> {
    pub(crate) document_text: &'a str,
    pub(crate) annotation: &'a Annotation,
}

impl<'a> Entity<'a> {
    /// The surface, as the document has it.
    pub fn text(&self) -> &'a str {
        &self.document_text[self.annotation.span]
    }

    /// The entity type.
    pub fn label(&self) -> &'a str {
        &self.annotation.label
    }

    /// Where it stands in the document's text.
    pub fn byte_range(&self) -> Range<usize> {
        self.annotation.span.byte_range()
    }

    /// The tagger's confidence, from 0 to 1.
    pub fn score(&self) -> Option<f32> {
        self.annotation.score
    }
}

/// A directed link between two entities of one document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relation {
    /// The subject's index among the document's entities.
    pub from: usize,
    /// The object's index.
    pub to: usize,
    /// The relation type.
    pub label: String,
}
