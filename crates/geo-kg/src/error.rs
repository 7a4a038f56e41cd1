use std::path::PathBuf;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can go wrong with ontologies, graphs and queries.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Core(#[from] geo_core::Error),
    #[error("{path}:{line}: {finding}\nhint: {hint}")]
    BadOntology { path: PathBuf, line: usize, finding: String, hint: &'static str },
    #[error(
        "{iri:?} is not an IRI: {finding}\nhint: write it whole, like http://example.org/geo#Loess, or after a prefix that was set; a space is written %20"
    )]
    BadIri { iri: String, finding: String },
    #[error("{0:?} is not a prefix\nhint: start with a letter, and go on with letters, digits, `_` or `-`")]
    BadPrefix(String),
    #[error("{0:?} is not a language tag\nhint: use one like `zh`, `en` or `zh-Hant`")]
    BadLanguage(String),
    #[error("RDF/XML cannot hold {0}\nhint: write Turtle, to a file that ends in .ttl")]
    BeyondRdfXml(String),
    #[error(
        "over {limit} facts follow from the ontology, which is the limit\nhint: look for a long chain of subclasses or of a transitive property"
    )]
    TooManyInferences { limit: usize },
    #[error("the query cannot be run: {finding}\nhint: {hint}")]
    BadQuery { finding: String, hint: &'static str },
    #[error(transparent)]
    Township(#[from] crate::TownshipError),
    #[error("{name:?} could be several places\nhint: name one of {candidates}")]
    AmbiguousPlace { name: String, candidates: String },
    #[error("the graph has nothing called {name:?}\nhint: {}", suggest(similar))]
    UnknownName { name: String, similar: Vec<String> },
    #[error(
        "the ontology has no {missing}, which reading surveys needs\nhint: let the domain extend landslide-survey"
    )]
    NotForSurveys { missing: String },
    #[error(
        "{condition:?} is no condition: {finding}\nhint: write one like 体积>10万, 滑体.厚度<=15m or 滑床=泥岩"
    )]
    BadCondition { condition: String, finding: &'static str },
    #[error("the output cannot be written: {0}")]
    Output(#[source] std::io::Error),
}

fn suggest(similar: &[String]) -> String {
    if similar.is_empty() {
        "names.csv lists its names".to_owned()
    } else {
        format!("it has {}", similar.join(", "))
    }
}
