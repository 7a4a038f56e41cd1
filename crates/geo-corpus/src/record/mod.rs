//! A document as a JSON object, whose offsets count code points. `docs/formats.md` has the fields.

mod read;
mod write;

use geo_core::Origin;
use serde::{Deserialize, Serialize};

pub(crate) use self::read::{FIELDS, Fault, check_nesting, to_document};
pub(crate) use self::write::Record;

type Chars = (usize, usize);
type Cells = Vec<Vec<Option<Chars>>>;

#[derive(Serialize, Deserialize)]
struct EntityRecord {
    start: usize,
    end: usize,
    #[serde(alias = "type")]
    label: String,
    text: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fragments: Vec<Chars>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
}

#[derive(Serialize, Deserialize)]
struct SectionRecord {
    start: usize,
    end: usize,
    heading: String,
    level: u8,
}
