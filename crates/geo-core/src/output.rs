use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// Writes a file whole or not at all, making its folder if need be.
///
/// # Errors
/// If `write` or the file system fails. Whatever was at `path` is then untouched.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, write).map_err(Error::writing(path))
}

/// Finds out before a long job whether [`write_whole`] could write its result.
///
/// # Errors
/// If `path` is a folder, or its folder cannot be made or written to.
pub fn check_writable(path: &Path) -> Result<()> {
    let checked = match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => Ok(()),
        _ => draft_for(path).map(drop),
    };
    checked.map_err(Error::writing(path))
}

/// A new file beside the one to replace, which through a link is the file that it points to.
fn draft_for(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder)?;
    Ok((tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?, target))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        write(&mut buffered)?;
        buffered.flush()
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe is written to, never replaced.
        return fill(&File::create(path)?);
    }
    let (draft, target) = draft_for(path)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    fill(draft.as_file())?;
    draft.as_file().sync_all()?;
    // On Windows, only the standard library's way replaces a file that is being read.
    let mut draft = draft.into_temp_path();
    fs::rename(&draft, target)?;
    draft.disable_cleanup(true);
    Ok(())
}
