//! Runs every target on its kept inputs: its seeds, and those that once found a fault.

use std::fs;
use std::path::Path;

#[test]
fn no_kept_input_breaks_its_target() {
    for (name, target) in geokg_fuzz::TARGETS {
        let inputs = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs").join(name)).unwrap();
        let paths: Vec<_> = inputs.map(|entry| entry.unwrap().path()).collect();
        assert!(!paths.is_empty(), "{name} has no seed");
        for path in paths {
            let bytes = fs::read(&path).unwrap();
            assert!(std::panic::catch_unwind(|| target(&bytes)).is_ok(), "{}", path.display());
        }
    }
}
