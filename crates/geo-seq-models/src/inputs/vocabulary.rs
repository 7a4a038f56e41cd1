use foldhash::HashMap;
use geo_core::Shape;
use serde::{Deserialize, Serialize};

/// Numbers the keys of a table. The numbers before them stand for unknown keys, one for each
/// [`Shape`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub(crate) struct Vocabulary {
    keys: Vec<String>,
    ids: HashMap<String, u32>,
}

impl Vocabulary {
    pub fn size(&self) -> usize {
        Shape::COUNT + self.keys.len()
    }

    /// Gives `key` the next number, and says whether it was new.
    pub fn add(&mut self, key: &str) -> bool {
        let new = !self.ids.contains_key(key);
        if new {
            self.ids.insert(key.to_owned(), self.size() as u32);
            self.keys.push(key.to_owned());
        }
        new
    }

    pub fn id(&self, key: &str, shape: Shape) -> u32 {
        self.ids.get(key).copied().unwrap_or(shape as u32)
    }
}

impl From<Vec<String>> for Vocabulary {
    fn from(keys: Vec<String>) -> Self {
        Self { ids: keys.iter().cloned().zip(Shape::COUNT as u32..).collect(), keys }
    }
}

impl From<Vocabulary> for Vec<String> {
    fn from(vocabulary: Vocabulary) -> Self {
        vocabulary.keys
    }
}
