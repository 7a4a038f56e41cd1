//! The files of a built-in domain or a user's, behind one interface.

use std::path::{Path, PathBuf};

use include_dir::{Dir, File, include_dir};

use crate::Result;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/domains");

#[derive(Clone, Debug)]
pub(crate) enum ModelFile {
    BuiltIn(&'static File<'static>),
    Path(PathBuf),
}

#[derive(Clone, Debug)]
pub(crate) enum Files {
    BuiltIn(&'static Dir<'static>),
    Folder(PathBuf),
}

impl Files {
    /// A built-in domain's name, or else a folder from `base`.
    pub fn new(name: &Path, base: &Path) -> Self {
        let built_in = BUILT_IN.dirs().find(|domain| domain.path().as_os_str().eq_ignore_ascii_case(name));
        built_in.map_or_else(|| Self::Folder(base.join(name)), Self::BuiltIn)
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self, Self::BuiltIn(_))
    }

    /// A folder that is there gets its whole path.
    pub fn name(&self) -> PathBuf {
        match self {
            Self::BuiltIn(domain) => domain.path().to_owned(),
            Self::Folder(domain) => std::path::absolute(domain)
                .ok()
                .filter(|whole| whole.exists())
                .unwrap_or_else(|| domain.clone()),
        }
    }

    pub fn ontologies(&self) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let read = |extension| match self {
            Self::BuiltIn(domain) => {
                let file = domain.get_file(domain.path().join("ontology").with_extension(extension))?;
                Some(Ok((file.path().to_owned(), file.contents().to_vec())))
            }
            Self::Folder(domain) => {
                let path =
                    Some(domain.join("ontology").with_extension(extension)).filter(|path| path.exists())?;
                Some(
                    std::fs::read(&path)
                        .map_err(geo_core::Error::reading(&path))
                        .map(|bytes| (path.clone(), bytes)),
                )
            }
        };
        Ok(["ttl", "owl", "rdf", "owx"].into_iter().filter_map(read).collect::<geo_core::Result<_>>()?)
    }

    pub fn built_in_names() -> String {
        BUILT_IN.dirs().map(|domain| domain.path().to_string_lossy()).collect::<Vec<_>>().join(", ")
    }

    pub fn model(&self, language: &str) -> Option<ModelFile> {
        let name = Path::new("models").join(language).with_extension("geokg");
        match self {
            Self::BuiltIn(domain) => domain.get_file(domain.path().join(name)).map(ModelFile::BuiltIn),
            Self::Folder(domain) => Some(domain.join(name)).filter(|path| path.exists()).map(ModelFile::Path),
        }
    }

    /// The path and text of the file `name`, or of each file in the folder `name`.
    pub fn read(&self, name: &str) -> Result<Vec<(PathBuf, String)>> {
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
                match geo_corpus::files(&domain.join(name)) {
                    Err(geo_corpus::Error::Empty { .. }) => Ok(Vec::new()),
                    files => files?.into_iter().map(read).collect(),
                }
            }
        }
    }
}
