use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// `path` itself, or the files under it in the order of their names, without hidden ones.
///
/// # Errors
/// If a folder cannot be listed, or holds no file.
pub fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in
        walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        let entry = entry.map_err(|error| geo_core::Error::reading(path)(error.into()))?;
        if entry.file_type().is_file() {
            found.push(entry.into_path());
        }
    }
    if found.is_empty() {
        return Err(Error::Empty { path: path.to_owned(), expected: "files" });
    }
    Ok(found)
}

fn is_shown(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let left_by_system =
        name.starts_with(['.', '~']) || ["thumbs.db", "desktop.ini", "__macosx"].contains(&&*name);
    entry.depth() == 0 || !left_by_system
}
