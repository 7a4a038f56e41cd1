use std::path::{Path, PathBuf};

use geo_core::{Case, Dictionary, Document, MatchOrder, Term, fold};
use geo_corpus::{Grammar, Patterns};
use geo_kg::Relations;
use geo_view::Heading;
use include_dir::{Dir, include_dir};
use serde::Deserialize;

use crate::{Error, Result};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/domains");
const MANIFEST: &str = "domain.toml";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    #[serde(default)]
    priority: Vec<String>,
    types: Vec<EntityType>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct EntityType {
    label: String,
    relation: Option<String>,
    heading: Option<Heading>,
}

/// Where a domain's files are.
enum Files<'a> {
    BuiltIn(&'static Dir<'static>),
    Folder(&'a Path),
}

impl Files<'_> {
    /// The path and text of the file `name`, or of each file in the folder `name`.
    fn read(&self, name: &str) -> Result<Vec<(PathBuf, String)>> {
        match self {
            Self::BuiltIn(domain) => {
                let path = domain.path().join(name);
                let files =
                    domain.get_dir(&path).into_iter().flat_map(Dir::files).chain(domain.get_file(&path));
                let mut files: Vec<_> = files
                    .filter_map(|file| Some((file.path().into(), file.contents_utf8()?.into())))
                    .collect();
                files.sort();
                Ok(files)
            }
            Self::Folder(domain) if !domain.join(name).exists() => Ok(Vec::new()),
            Self::Folder(domain) => {
                let read = |path: PathBuf| Ok((path.clone(), geo_corpus::read_text(&path)?));
                geo_corpus::files(&domain.join(name))?.into_iter().map(read).collect()
            }
        }
    }
}

/// A field of study as data: its entity types, their relations, and the patterns and terms that
/// find them. `docs/domains.md` describes its folder.
#[derive(Clone, Debug)]
pub struct Domain {
    manifest: Manifest,
    grammars: Vec<Grammar>,
    terms: Vec<Term>,
}

impl Domain {
    /// The domain that commands take unless told otherwise.
    pub const DEFAULT: &str = "geohazard";

    /// Loads a built-in domain by its name, or else the domain in a folder.
    ///
    /// # Errors
    /// If there is neither, or a file in it is malformed.
    pub fn load(name: impl AsRef<Path>) -> Result<Self> {
        let name = name.as_ref();
        let built_in = BUILT_IN.dirs().find(|domain| domain.path().as_os_str().eq_ignore_ascii_case(name));
        let files = built_in.map_or(Files::Folder(name), Files::BuiltIn);
        let Some((path, manifest)) = files.read(MANIFEST)?.pop() else {
            let names: Vec<_> = BUILT_IN.dirs().map(|domain| domain.path().to_string_lossy()).collect();
            return Err(Error::UnknownDomain { name: name.to_owned(), built_in: names.join(", ") });
        };
        let manifest = toml::from_str(&manifest)
            .map_err(|error| Error::BadDomain { path, finding: error.to_string().trim_end().to_owned() })?;
        let mut domain = Self { manifest, grammars: Vec::new(), terms: Vec::new() };
        for (path, text) in files.read("patterns")? {
            domain.grammars.push(Grammar::parse(path, &text)?);
        }
        for (path, text) in files.read("terms")? {
            domain.terms.extend(domain.adopt(geo_corpus::parse_terms(&path, &text)?));
        }
        Ok(domain)
    }

    /// Its vocabulary.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The tagger made of its patterns and terms, which looks at one sentence at a time.
    ///
    /// # Errors
    /// If a pattern is malformed.
    pub fn patterns(&self) -> Result<Patterns> {
        let labels: Vec<_> = self.manifest.types.iter().map(|kind| kind.label.clone()).collect();
        Ok(Patterns::new(&self.grammars, &labels, &self.terms)?)
    }

    /// The seeds that its patterns find in `documents`.
    ///
    /// # Errors
    /// If a pattern is malformed.
    pub fn seeds(&self, documents: &[Document]) -> Result<Vec<Term>> {
        let seeds = geo_corpus::seeds(&self.patterns()?, documents)?;
        // One stray character would be labelled in every sentence.
        Ok(seeds
            .into_iter()
            .map(|seed| seed.term)
            .filter(|term| term.text.chars().nth(1).is_some())
            .collect())
    }

    /// A user's table of terms, such as corrected seeds, with its own spelling of its types.
    ///
    /// # Errors
    /// If the table cannot be read.
    pub fn read_terms(&self, table: &Path) -> Result<Vec<Term>> {
        Ok(self.adopt(geo_corpus::read_terms(table)?))
    }

    /// A dictionary of `terms`, which matches by its priority of types if `order` is by class.
    ///
    /// # Errors
    /// If there are billions of characters of terms.
    pub fn dictionary(&self, terms: &[Term], case: Case, order: MatchOrder) -> Result<Dictionary> {
        let priority = (order == MatchOrder::ByClass).then_some(self.manifest.priority.as_slice());
        Ok(Dictionary::with_rules(terms, case, priority)?)
    }

    /// Gives a type typed as `Method` the domain's own spelling.
    fn adopt(&self, mut terms: Vec<Term>) -> Vec<Term> {
        let known: Vec<_> = self.manifest.types.iter().map(|kind| (fold(&kind.label), &kind.label)).collect();
        for term in &mut terms {
            let typed = fold(&term.label);
            if let Some((_, label)) = known.iter().find(|(folded, _)| *folded == typed) {
                term.label.clone_from(label);
            }
        }
        terms
    }

    /// The relation from a paper to each of its types.
    pub fn relations(&self) -> Relations {
        self.manifest.types.iter().filter_map(|kind| Some((&kind.label, kind.relation.as_ref()?))).collect()
    }

    /// What a page calls each of its types.
    pub fn headings(&self) -> Vec<(&str, &Heading)> {
        self.manifest
            .types
            .iter()
            .filter_map(|kind| Some((kind.label.as_str(), kind.heading.as_ref()?)))
            .collect()
    }
}
