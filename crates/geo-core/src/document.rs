use std::collections::BTreeMap;
use std::mem::take;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{
    Annotation, Entity, Error, Origin, Relation, Result, Span, Structure, Words, labelled_sentences,
    split_sentences,
};

/// What is known about a document besides its text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "the usual bibliographic fields")]
pub struct Meta {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub authors: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub affiliations: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub year: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doi: Option<String>,
    /// Every other field that the input had.
    #[serde(flatten)]
    pub extra: BTreeMap<String, serde_json::Value>,
}

impl Meta {
    /// The name of the file, for a report or a plain text.
    pub fn file(&self) -> Option<&str> {
        self.extra.get("file")?.as_str()
    }
}

/// Who settled a document's entities. With any, having none is an answer too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Labelled {
    /// A tagger, so that another may replace them.
    Found,
    /// Whoever handed the document in.
    Given,
    /// A model, which lists every entity that it finds possible. They may overlap, and each one's
    /// score is its probability.
    Possible,
}

/// A text with its metadata and entities: the one type that passes through every stage.
///
/// The text never changes, and every span is checked against it on the way in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Document {
    /// The input's own id, or else a hash of the text.
    pub id: String,
    /// Title, authors and so on.
    pub meta: Meta,
    /// Who settled its entities, if that is recorded.
    pub labelled: Option<Labelled>,
    text: String,
    annotations: Vec<Annotation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    relations: Vec<Relation>,
    #[serde(default, skip_serializing_if = "Structure::is_empty")]
    structure: Structure,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unknown: Vec<Span>,
}

/// For stored files, with offsets in bytes. `geo-corpus` has the JSON form.
impl Serialize for Document {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut document = Self::deserialize(deserializer)?;
        let Self { annotations, relations, structure, unknown, .. } = &mut document;
        let (entities, relations, structure, unknown) =
            (take(annotations), take(relations), take(structure), take(unknown));
        let checked = document
            .set_entities(entities)
            .and_then(|()| document.set_relations(relations))
            .and_then(|()| document.set_structure(structure));
        checked
            .and_then(|()| document.set_unknown(unknown))
            .map(|()| document)
            .map_err(serde::de::Error::custom)
    }
}

impl Document {
    /// A document with no labels, whose id derives from `text`.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            id: format!("{:016x}", xxh3_64(text.as_bytes())),
            meta: Meta::default(),
            labelled: None,
            text,
            annotations: Vec::new(),
            relations: Vec::new(),
            structure: Structure::default(),
            unknown: Vec::new(),
        }
    }

    /// A paper, whose text is its title, a line break and its abstract. Either may be empty.
    pub fn paper(title: &str, summary: &str) -> Self {
        let (title, summary) = (title.trim(), summary.trim());
        let separator = if title.is_empty() || summary.is_empty() { "" } else { "\n" };
        let mut paper = Self::new([title, separator, summary].concat());
        paper.meta.title = (!title.is_empty()).then(|| title.to_owned());
        paper
    }

    /// The original text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The same with A to Z in lower case, which moves no span.
    pub fn lower_cased(&self) -> Self {
        let mut lower = self.clone();
        lower.text.make_ascii_lowercase();
        lower.meta.title.iter_mut().for_each(|title| title.make_ascii_lowercase());
        lower
    }

    /// What makes two documents the same one. It covers the text as well as the id, because
    /// separate files often both count their records from 1.
    pub fn fingerprint(&self) -> u64 {
        xxh3_64_with_seed(self.text.as_bytes(), xxh3_64(self.id.as_bytes()))
    }

    /// The entities, which may nest, in the order that they were given.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = Entity<'_>> {
        self.annotations.iter().map(|annotation| Entity { document_text: &self.text, annotation })
    }

    /// Whether it has entities, or is known to have none.
    pub fn is_labelled(&self) -> bool {
        self.labelled.is_some() || !self.annotations.is_empty()
    }

    /// Whether nothing has labelled it. A CoNLL sentence of nothing but `O` is not raw.
    pub fn is_raw(&self) -> bool {
        !self.is_labelled() && self.structure.tokens.is_empty()
    }

    /// Whether a person settled its entities, so that what they leave out is no entity.
    pub fn is_corrected(&self) -> bool {
        let any = |origin| self.annotations.iter().any(|entity| entity.origin == Some(origin));
        any(Origin::Corrected) || (self.labelled == Some(Labelled::Given) && !any(Origin::Weak))
    }

    /// Records that a person has settled its entities.
    pub fn mark_corrected(&mut self) {
        self.labelled = Some(Labelled::Given);
        self.annotations.iter_mut().for_each(|entity| entity.origin = Some(Origin::Corrected));
    }

    /// The same entities with all their fields.
    pub fn annotations(&self) -> &[Annotation] {
        &self.annotations
    }

    /// Replaces the entities, and forgets the relations and unknown regions that went with them.
    ///
    /// # Errors
    /// If a span does not cover whole characters, or fragments are out of order.
    pub fn set_entities(&mut self, annotations: Vec<Annotation>) -> Result<()> {
        annotations.iter().try_for_each(|entity| self.check_entity(entity))?;
        self.annotations = annotations;
        self.relations.clear();
        self.unknown.clear();
        Ok(())
    }

    /// The links between entities.
    pub fn relations(&self) -> &[Relation] {
        &self.relations
    }

    /// Replaces the links between entities.
    ///
    /// # Errors
    /// If one refers to an entity that is not there.
    pub fn set_relations(&mut self, relations: Vec<Relation>) -> Result<()> {
        let count = self.annotations.len();
        if let Some(index) = relations.iter().map(|r| r.from.max(r.to)).find(|&i| i >= count) {
            return Err(Error::BadRelation { index, count });
        }
        self.relations = relations;
        Ok(())
    }

    /// Regions whose labels nobody knows, which training does not take for `O`.
    pub fn unknown(&self) -> &[Span] {
        &self.unknown
    }

    /// For each byte, whether it is in an entity or an unknown region.
    pub fn marked(&self) -> Vec<bool> {
        let mut marked = vec![false; self.text.len()];
        let spans = self.annotations.iter().map(|entity| &entity.span).chain(&self.unknown);
        spans.for_each(|span| marked[span.byte_range()].fill(true));
        marked
    }

    /// Adds those of `found` that overlap none of its entities.
    ///
    /// # Errors
    /// As [`Document::set_entities`].
    pub fn add_between(&mut self, mut found: Vec<Annotation>) -> Result<()> {
        let mut taken = vec![false; self.text.len()];
        self.entities().for_each(|entity| taken[entity.byte_range()].fill(true));
        found.iter().try_for_each(|entity| self.check_entity(entity))?;
        found.retain(|entity| !taken[entity.span.byte_range()].contains(&true));
        self.annotations.extend(found);
        Ok(())
    }

    /// Replaces the regions whose labels are unknown.
    ///
    /// # Errors
    /// If a span does not cover whole characters.
    pub fn set_unknown(&mut self, mut regions: Vec<Span>) -> Result<()> {
        self.check(&regions)?;
        regions.sort_unstable();
        self.unknown = regions;
        Ok(())
    }

    /// The tokens, sentences, sections, pages and tables that the file gave.
    pub fn structure(&self) -> &Structure {
        &self.structure
    }

    /// Replaces the given tokens, sentences, sections, pages and tables.
    ///
    /// # Errors
    /// If a span does not cover whole characters, or tokens or sentences overlap or are out of order.
    pub fn set_structure(&mut self, structure: Structure) -> Result<()> {
        let whole = Span::new(0, self.text.len());
        self.check_ordered(&structure.tokens, whole)?;
        self.check_ordered(&structure.sentences, whole)?;
        self.check(structure.sections.iter().map(|section| &section.span))?;
        self.check(structure.pages.iter().filter(|page| self.text.get(page.byte_range()) != Some("")))?;
        self.check(structure.cells())?;
        self.structure = structure;
        Ok(())
    }

    /// The given sentences, or else those of [`split_sentences`], with a title as its own
    /// and none running from one cell into the next.
    pub fn sentences(&self) -> Vec<Span> {
        if !self.structure.sentences.is_empty() {
            return self.structure.sentences.clone();
        }
        let after_title = self.meta.title.as_deref().and_then(|title| self.text.strip_prefix(title));
        let body = after_title.filter(|body| body.starts_with('\n')).unwrap_or(&self.text);
        let body_start = self.text.len() - body.len();
        let title = Span::new(0, body_start).trim(&self.text);
        let mut sentences = if title.is_empty() { Vec::new() } else { vec![title] };

        let cells = self.structure.cells().flat_map(|cell| [cell.start, cell.end]);
        let mut cuts: Vec<_> =
            cells.filter(|&at| at > body_start).chain([body_start, self.text.len()]).collect();
        cuts.sort_unstable();
        for &[start, end] in cuts.array_windows() {
            sentences
                .extend(split_sentences(&self.text[start..end]).into_iter().map(|span| span.shifted(start)));
        }
        sentences
    }

    /// Each sentence as a document, with its tokens, entities and unknown regions. Sentences that
    /// an entity crosses stay together.
    pub fn by_sentence(&self) -> Vec<Document> {
        let mut entities = self.annotations.clone();
        entities.sort_by_key(|entity| entity.span);
        let mut entities = entities.into_iter().peekable();
        let sentences = labelled_sentences(self, &Words).into_iter().map(|labelled| {
            let tokens = labelled.sentence.tokens;
            let whole = Span::new(tokens[0].start, tokens[tokens.len() - 1].end);
            let moved = |span: &Span| {
                let [start, end] =
                    [span.start, span.end].map(|at| at.clamp(whole.start, whole.end) - whole.start);
                Span::new(start, end)
            };
            let mut part = Self { labelled: self.labelled, ..Self::new(&self.text()[whole]) };
            while let Some(entity) = entities.next_if(|entity| entity.span.start < whole.end) {
                let fragments = entity.fragments.iter().map(moved).collect();
                part.annotations.push(Annotation { span: moved(&entity.span), fragments, ..entity });
            }
            let unknown = tokens.iter().zip(labelled.unknown).filter(|(_, unknown)| *unknown);
            part.unknown = unknown.map(|(token, _)| moved(token)).collect();
            part.structure.sentences = vec![moved(&whole)];
            if !self.structure.tokens.is_empty() {
                part.structure.tokens = tokens.iter().map(moved).collect();
            }
            part
        });
        sentences.collect()
    }

    fn check<'a>(&self, spans: impl IntoIterator<Item = &'a Span>) -> Result<()> {
        match spans.into_iter().find(|span| !span.fits(&self.text)) {
            Some(&span) => Err(Error::BadSpan { span, length: self.text.len() }),
            None => Ok(()),
        }
    }

    fn check_entity(&self, entity: &Annotation) -> Result<()> {
        self.check([&entity.span])?;
        self.check_ordered(&entity.fragments, entity.span)
    }

    fn check_ordered(&self, spans: &[Span], within: Span) -> Result<()> {
        self.check(spans)?;
        let mut reached = within.start;
        for &span in spans {
            if span.start < reached || span.end > within.end {
                return Err(Error::OutOfOrder { span });
            }
            reached = span.end;
        }
        Ok(())
    }
}
