//! From Chinese survey reports to knowledge elements, after sections 3.3 to 4.3 of the landslide
//! paper. A tagger finds the [primitives](Primitive), and a [`Surveyor`] makes hazards of them, each
//! with its typed facts and their sentences.
//!
//! ```
//! use geo_kg::survey::Amount;
//!
//! let volume = Amount::parse("约300～350万m³")[0];
//! assert_eq!((volume.min, volume.max), (Some(3e6), Some(3.5e6)));
//! ```

mod concepts;
mod condition;
mod elements;
mod fact;
mod hazard;
mod identity;
mod nested;
mod output;
mod primitive;
mod reading;
mod refine;
mod values;

use geo_core::{Annotation, Document};
use rayon::prelude::*;

pub use self::concepts::Concept;
use self::concepts::Concepts;
pub use self::condition::Condition;
pub(crate) use self::elements::VALUE;
pub use self::elements::{Element, Elements, Relation, Role};
pub use self::fact::{Fact, Problem, Source, Value};
pub use self::hazard::Hazard;
pub use self::nested::{Division, Inner, Rank};
pub use self::output::{SiteFormat, SiteSummary, write_record, write_sites};
pub use self::primitive::Primitive;
pub use self::values::{Amount, Qualifier, Unit};
use crate::{Correction, Gazetteer, Ontology, Result, Schema};

/// Reads survey reports by the ontology of the `landslide-survey` domain.
#[derive(Debug)]
pub struct Surveyor {
    concepts: Concepts,
    gazetteer: Gazetteer,
    /// By a hazard's name.
    corrections: Vec<(String, Correction)>,
}

impl Surveyor {
    /// One that goes by the schema's ontology, townships and corrections.
    ///
    /// # Errors
    /// If the ontology does not build on that of `landslide-survey`.
    pub fn new(schema: &Schema) -> Result<Self> {
        let corrections = schema.corrections.iter().filter(|((label, _), _)| label == Role::Hazard.label());
        let mut corrections: Vec<_> =
            corrections.map(|((_, name), correction)| (geo_core::fold(name), correction.clone())).collect();
        corrections.sort();
        Ok(Self {
            concepts: Concepts::new(&schema.ontology)?,
            gazetteer: Gazetteer::default().with_townships(&schema.townships)?,
            corrections,
        })
    }

    /// The primitives that a network `found`, mended by the grammar of numbers and the ontology's terms.
    pub fn refine(&self, document: &Document, found: Vec<Annotation>) -> Vec<Annotation> {
        refine::refine(self, document, found)
    }

    /// Adds the inner entities of a document's nested ones: the units of places, and the age, unit,
    /// colour, rock and interbeds of lithologies.
    ///
    /// # Errors
    /// Never for a document's own spans.
    pub fn nest(&self, document: &mut Document) -> Result<()> {
        let mut entities = [document.annotations(), &nested::inner_entities(self, document)].concat();
        entities.sort_by_key(|entity| (entity.span.start, std::cmp::Reverse(entity.span.end)));
        Ok(document.set_entities(entities)?)
    }

    /// The corrected inner entities that it would not have found, as instances to add to its ontology.
    ///
    /// # Errors
    /// Never for names that a document can hold.
    pub fn learn(&self, corrected: &[Document]) -> Result<Ontology> {
        nested::learn(self, corrected)
    }

    /// The hazards of one document whose primitives are tagged, in order of first mention.
    pub fn read<'a>(&'a self, document: &'a Document) -> Vec<Hazard<'a>> {
        identity::within_document(self, reading::read(self, document))
    }

    /// The hazards of all `documents`, each once with the facts of every report on it.
    pub fn sites<'a>(&'a self, documents: &'a [Document]) -> Vec<Hazard<'a>> {
        identity::across_documents(
            documents.par_iter().flat_map_iter(|document| self.read(document)).collect(),
        )
    }
}

/// Compiles one of the grammar's own patterns.
fn regex(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("a valid pattern")
}
