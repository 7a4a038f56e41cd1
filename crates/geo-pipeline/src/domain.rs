use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use geo_core::{Case, Dictionary, Document, Language, MatchOrder, Term, as_word, fold, singular};
use geo_corpus::{Grammar, Patterns};
use geo_kg::survey::Surveyor;
use geo_kg::{EntityType, Link, Ontology, Schema};
use serde::Deserialize;

use crate::domain_files::Files;
use crate::ready::LazyModel;
use crate::{DomainTagger, Error, Result};

pub(crate) const MANIFEST: &str = "domain.toml";
/// A longer chain of `extends` has gone round.
const DEEPEST: usize = 8;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Manifest {
    extends: Option<PathBuf>,
    /// Whether its entities are the primitives of survey reports.
    surveys: bool,
    priority: Vec<String>,
    types: Vec<EntityType>,
    links: Vec<Link>,
    /// Classes for the types that it inherits.
    classes: BTreeMap<String, String>,
}

/// A field of study as data: its entity types and their relations, the models, patterns and terms
/// that find them, and their aliases. `docs/domains.md` describes its folder.
#[derive(Clone, Debug)]
pub struct Domain {
    name: PathBuf,
    manifest: Manifest,
    /// Its own files, then those of the domains that it extends.
    layers: Vec<Files>,
}

impl Domain {
    /// The domain that commands take unless told otherwise.
    pub const DEFAULT: &str = "geohazard";
    /// The one for survey reports.
    pub const SURVEYS: &str = "landslide-survey";

    /// Loads a built-in domain by its name, or else the domain in a folder.
    ///
    /// # Errors
    /// If there is neither, or its `domain.toml` is malformed.
    pub fn load(name: impl AsRef<Path>) -> Result<Self> {
        let name = Files::new(name.as_ref(), "".as_ref()).name();
        let mut domain = Self { name: name.clone(), manifest: Manifest::default(), layers: Vec::new() };
        let mut next = Some((name, PathBuf::new()));
        while let Some((name, base)) = next {
            let files = Files::new(&name, &base);
            let unknown = || Error::UnknownDomain { name, built_in: Files::built_in_names() };
            let (path, text) = files.read(MANIFEST)?.pop().ok_or_else(unknown)?;
            let fault = |finding: &str| Error::BadDomain {
                path: path.clone(),
                finding: finding.trim_end().to_owned(),
            };
            let Manifest { extends, surveys, priority, mut types, links, classes } =
                toml::from_str(&text).map_err(|error| fault(&error.to_string()))?;
            if domain.layers.len() == DEEPEST {
                return Err(fault("it extends itself"));
            } else if extends.is_none() && types.is_empty() {
                return Err(fault("it has no [[types]]"));
            }
            types.retain(|kind| !domain.labels().contains(&kind.label));
            domain.manifest.types.splice(..0, types);
            domain.manifest.surveys |= surveys;
            domain.manifest.priority.extend(priority);
            domain.manifest.links.extend(links);
            classes
                .into_iter()
                .for_each(|(label, class)| _ = domain.manifest.classes.entry(label).or_insert(class));
            domain.layers.push(files);
            next = extends.zip(path.parent().map(Path::to_owned));
        }
        let Manifest { types, classes, .. } = &mut domain.manifest;
        types
            .iter_mut()
            .for_each(|kind| kind.class = classes.get(&kind.label).cloned().or(kind.class.take()));
        Ok(domain)
    }

    /// Its entity types.
    pub fn labels(&self) -> Vec<String> {
        self.manifest.types.iter().map(|kind| kind.label.clone()).collect()
    }

    /// Its vocabulary: its tables of terms, and the names under its types' classes.
    ///
    /// # Errors
    /// If a table of terms or an ontology is malformed.
    pub fn terms(&self) -> Result<Vec<Term>> {
        self.terms_of(&self.layers)
    }

    fn listed_terms(&self, layers: &[Files]) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        for (path, text) in read_all(layers, "terms")? {
            terms.extend(self.adopt(geo_corpus::parse_terms(&path, &text)?));
        }
        Ok(terms)
    }

    fn terms_of(&self, layers: &[Files]) -> Result<Vec<Term>> {
        let (mut terms, schema) = (self.listed_terms(layers)?, self.typed_schema()?);
        for label in schema.types.keys().filter(|&label| !self.manifest.classes.contains_key(label)) {
            for name in schema.concepts(label).into_iter().flat_map(|(_, names)| names) {
                terms.extend(
                    geo_core::plural(&name).into_iter().chain([name]).map(|name| Term::new(name, label)),
                );
            }
        }
        Ok(terms)
    }

    /// The tagger made of its patterns and terms, which looks at one sentence at a time.
    ///
    /// # Errors
    /// If a pattern or a table of terms is malformed.
    pub fn patterns(&self) -> Result<Patterns> {
        self.patterns_of(&self.layers)
    }

    fn patterns_of(&self, layers: &[Files]) -> Result<Patterns> {
        let grammars =
            read_all(layers, "patterns")?.into_iter().map(|(path, text)| Grammar::parse(path, &text));
        let mut terms = self.terms_of(layers)?;
        // Built-in lists give the plurals that they want, and a place has none.
        let own: Vec<_> = layers.iter().filter(|files| !files.is_built_in()).cloned().collect();
        let is_place =
            |term: &Term| self.manifest.types.iter().any(|kind| kind.places && kind.label == term.label);
        let common = self.listed_terms(&own)?.into_iter().filter(|term| !is_place(term));
        terms.extend(common.filter_map(|term| Some(Term::new(geo_core::plural(&term.text)?, term.label))));
        Ok(Patterns::new(&grammars.collect::<Result<Vec<_>, _>>()?, &self.labels(), &terms)?)
    }

    /// Its best tagger that needs no training: its models, each for the documents in its language.
    /// Patterns and terms take their place if it has none, and come first if they extend them.
    ///
    /// # Errors
    /// As [`Domain::patterns`].
    pub fn tagger(&self) -> Result<DomainTagger> {
        let models = [Language::Chinese, Language::English].into_iter().filter_map(|language| {
            let (depth, file) = self
                .layers
                .iter()
                .enumerate()
                .find_map(|(depth, files)| Some((depth, files.model(language.code())?)))?;
            Some((depth, LazyModel { language, file, loaded: Default::default() }))
        });
        let (depths, models): (Vec<_>, Vec<_>) = models.unzip();
        let ruled = &self.layers[..depths.into_iter().min().unwrap_or(self.layers.len())];
        let patterns = (!ruled.is_empty()).then(|| self.patterns_of(ruled)).transpose()?;
        let surveyor = self.manifest.surveys.then(|| self.surveyor()).transpose()?;
        Ok(DomainTagger { models, chosen: None, patterns, surveyor, passed_over: Default::default() })
    }

    /// What turns its primitives into hazards and their facts.
    ///
    /// # Errors
    /// If it does not extend `landslide-survey`, or as [`Domain::schema`].
    pub fn surveyor(&self) -> Result<Surveyor> {
        Ok(Surveyor::new(&self.typed_schema()?)?)
    }

    /// Its types, links, aliases and ontology, which decide the graph that tagged papers make.
    ///
    /// # Errors
    /// If a table of aliases or an ontology is malformed, or a type's class is not in it.
    pub fn schema(&self) -> Result<Schema> {
        let mut schema = self.typed_schema()?;
        for (path, text) in read_all(&self.layers, "aliases")? {
            for (line, mut cells) in geo_corpus::parse_rows(&text) {
                cells.retain(|cell| !cell.is_empty());
                let Some((label, names)) = cells.split_first() else { continue };
                match self.manifest.types.iter().find(|kind| fold(&kind.label) == fold(label)) {
                    Some(kind) => _ = schema.aliases.insert((kind.label.clone(), names.to_vec())),
                    None if label == "-" => schema.generic.extend(names.iter().cloned()),
                    None => {
                        return Err(Error::BadDomain {
                            path,
                            finding: format!("line {line} starts with no type, and no -"),
                        });
                    }
                }
            }
        }
        Ok(schema)
    }

    fn typed_schema(&self) -> Result<Schema> {
        let mut schema = Schema {
            links: self.manifest.links.iter().cloned().collect(),
            surveys: self.manifest.surveys,
            ..Schema::default()
        };
        self.manifest.types.iter().cloned().for_each(|kind| schema.add_type(kind));
        for (path, bytes) in self.layers.iter().map(Files::ontologies).collect::<Result<Vec<_>>>()?.concat() {
            schema.ontology.extend(&Ontology::parse(&path, &bytes)?);
        }
        let mut linked = self.manifest.links.iter().flat_map(|link| [&link.from, &link.to]);
        let unknown = linked
            .find(|&label| !schema.types.contains_key(label))
            .map(|label| format!("a link has the type {label:?}, which is not among [[types]]"));
        let classless =
            schema.types.values().find(|kind| kind.class.is_some() && schema.class(&kind.label).is_none());
        match unknown.or_else(|| {
            classless.map(|kind| format!("its ontology has no class for the type {:?}", kind.label))
        }) {
            Some(finding) => Err(Error::BadDomain { path: self.name.clone(), finding }),
            None => Ok(schema),
        }
    }

    /// Its name, or its folder from anywhere.
    pub(crate) fn name(&self) -> &Path {
        &self.name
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

    /// Gives a type typed as `Method`, or by its heading, the domain's own spelling.
    fn adopt(&self, mut terms: Vec<Term>) -> Vec<Term> {
        let key = |name: &str| singular(&as_word(name)).into_owned();
        let headed = self.manifest.types.iter().flat_map(|kind| {
            kind.heading.iter().flat_map(|names| [&names.zh, &names.en]).map(move |name| (name, kind))
        });
        let known: Vec<_> = headed.map(|(name, kind)| (key(name), &kind.label)).collect();
        let known: Vec<_> =
            self.manifest.types.iter().map(|kind| (key(&kind.label), &kind.label)).chain(known).collect();
        for term in &mut terms {
            let typed = key(&term.label);
            if let Some((_, label)) = known.iter().find(|(folded, _)| *folded == typed) {
                term.label.clone_from(label);
            }
        }
        terms
    }
}

fn read_all(layers: &[Files], name: &str) -> Result<Vec<(PathBuf, String)>> {
    Ok(layers.iter().map(|files| files.read(name)).collect::<Result<Vec<_>>>()?.concat())
}
