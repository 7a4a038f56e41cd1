//! Corrected nested entities, flowing back into a domain's ontology.

use std::path::Path;

use geo_core::{Document, write_whole};
use geo_kg::Syntax;

use crate::{Domain, Error, Result};

impl Domain {
    /// Adds the inner entities of `corrected` that the domain in `folder` would miss to its
    /// `ontology.ttl`, and returns how many. A new folder becomes a domain that extends `landslide-survey`.
    ///
    /// # Errors
    /// If the folder's domain is not for surveys, or cannot be written to.
    pub fn learn(folder: &Path, corrected: &[Document]) -> Result<usize> {
        if crate::domain_files::Files::new(folder, "".as_ref()).is_built_in() {
            return Err(Error::BadDomain {
                path: folder.to_owned(),
                finding: "a built-in domain cannot change; name a folder for your own".into(),
            });
        }
        let (manifest, path) = (folder.join(crate::domain::MANIFEST), folder.join("ontology.ttl"));
        if !manifest.exists() {
            write_whole(&manifest, |out| writeln!(out, "extends = {:?}", Self::SURVEYS))?;
        }
        let instances = Self::load(folder)?.surveyor()?.learn(corrected)?;
        if !instances.is_empty() {
            // Two Turtle documents, one after the other, are one. So the user's comments stay.
            let mut text =
                if path.exists() { geo_corpus::read_text(&path)? + "\n" } else { String::new() }.into_bytes();
            instances.write(&mut text, Syntax::Turtle)?;
            write_whole(&path, |out| out.write_all(&text))?;
        }
        Ok(instances.individuals().len())
    }
}
