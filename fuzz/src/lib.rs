//! What each fuzz target does with its bytes. An error is a right answer, and a panic is a fault.
//! What loads is also used, since a bad file may only show then.

mod documents;
mod knowledge;
mod mutation;
mod stored;

use std::path::Path;

pub use documents::{bibtex, brat, conll, docx, exports, html, json, patterns, pdf, tables, terms, workbook};
pub use knowledge::{names, ontology, survey};
pub use mutation::mutate_stored;
pub use stored::{bert, graph, model, vectors};

/// A target's function.
pub type Target = fn(&[u8]);

/// Every target, by name.
pub const TARGETS: &[(&str, Target)] = &[
    ("bert", bert),
    ("bibtex", bibtex),
    ("brat", brat),
    ("conll", conll),
    ("docx", docx),
    ("exports", exports),
    ("graph", graph),
    ("html", html),
    ("json", json),
    ("model", model),
    ("names", names),
    ("ontology", ontology),
    ("patterns", patterns),
    ("pdf", pdf),
    ("survey", survey),
    ("tables", tables),
    ("terms", terms),
    ("vectors", vectors),
    ("workbook", workbook),
];

/// One input holds several files, parted by a form feed.
fn parts<const N: usize>(bytes: &[u8]) -> [&[u8]; N] {
    let mut parts = bytes.splitn(N, |&byte| byte == 0x0C);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

fn in_folder(files: &[(&str, &[u8])], read: impl FnOnce(&Path)) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).expect("a temporary file");
    }
    read(folder.path());
}
