//! An ontology inside another file: its prefixes, and its triples as sorted N-Triples.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Ontology, parse, write};

#[derive(Serialize, Deserialize)]
struct Stored {
    prefixes: BTreeMap<String, String>,
    triples: String,
}

impl Serialize for Ontology {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let triples = write::n_triples(&self.statements());
        Stored { prefixes: self.prefixes.clone(), triples }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Ontology {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { prefixes, triples } = Stored::deserialize(deserializer)?;
        let parsed = parse::turtle(&triples, "file:///").map_err(|flaw| de::Error::custom(flaw.finding))?;
        let mut ontology = Self::with_prefixes(prefixes);
        // The blank nodes have their names already.
        parsed.statements.into_iter().for_each(|statement| ontology.put(statement));
        Ok(ontology)
    }
}
