//! Stored files, and writing whole or not at all.

use std::assert_matches;
use std::fs;

use geo_core::{Error, Floats, Format, write_whole};

const FORMAT: Format =
    Format { magic: b"geokg test\0\0", version: 1, kind: "sample", remedy: "make another" };

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, value) = (folder.path().join("模型/a"), Floats(vec![1.5, -2.0]));
    FORMAT.save(&path, &value).unwrap();
    assert_eq!(FORMAT.load::<Floats>(&path).unwrap(), value);
    let whole = fs::read(&path).unwrap();
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 1;
        for bytes in [&whole[..at], &changed] {
            fs::write(&path, bytes).unwrap();
            let message = FORMAT.load::<Floats>(&path).unwrap_err().to_string();
            assert!(message.contains("模型") && message.contains("hint:"), "{message}");
        }
    }
}

#[test]
fn a_newer_version_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    Format { version: 2, ..FORMAT }.save(&path, &0).unwrap();
    assert_matches!(FORMAT.load::<u8>(&path), Err(Error::NewerVersion { found: 2, known: 1, .. }));
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    fs::write(&path, "old").unwrap();
    let failing =
        write_whole(&path, |out| out.write_all(b"new").and(Err(std::io::ErrorKind::StorageFull.into())));
    assert_matches!(failing, Err(Error::Write { .. }));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
