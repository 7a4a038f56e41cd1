use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use foldhash::HashMap;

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
        match entry {
            Ok(entry) => found.extend(entry.file_type().is_file().then(|| entry.into_path())),
            Err(error) if error.depth() == 0 => {
                return Err(geo_core::Error::reading(path)(error.into()).into());
            }
            // A broken link or a closed folder fails when it is opened, like any other bad file.
            Err(error) => {
                found.extend(error.path().filter(|_| error.loop_ancestor().is_none()).map(Path::to_owned))
            }
        }
    }
    if found.is_empty() {
        return Err(Error::Empty { path: path.to_owned(), expected: "files" });
    }
    Ok(found)
}

/// For each of `files` whose name another has too, its path from the folder that holds them all.
pub(crate) fn telling_names(files: &[PathBuf]) -> HashMap<&PathBuf, String> {
    let mut namesakes = HashMap::<_, Vec<&PathBuf>>::default();
    files.iter().for_each(|file| namesakes.entry(file.file_name()).or_default().push(file));
    let names = namesakes.into_values().filter(|group| group.len() > 1).flat_map(|group| {
        let shared =
            group[0].ancestors().skip(1).find(|folder| group.iter().all(|file| file.starts_with(folder)));
        group.into_iter().map(move |file| {
            let own = shared.and_then(|folder| file.strip_prefix(folder).ok()).unwrap_or(file);
            (file, own.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
        })
    });
    names.collect()
}

fn is_shown(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let left_by_system =
        name.starts_with(['.', '~']) || ["thumbs.db", "desktop.ini", "__macosx"].contains(&&*name);
    entry.depth() == 0 || !left_by_system
}
