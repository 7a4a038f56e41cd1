#![allow(dead_code, reason = "each test file uses its own share")]

use std::path::Path;

use geo_core::Document;
use geo_corpus::{Reader, Result};

pub fn read_with(reader: &Reader, name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<Document>> {
    reader.stream(Path::new(name), bytes.as_ref()).collect()
}

pub fn read_as(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Document> {
    read_with(&Reader::default(), name, bytes).unwrap()
}

pub fn read(bytes: impl AsRef<[u8]>) -> Vec<Document> {
    read_as("in.txt", bytes)
}

pub fn error(name: &str, bytes: impl AsRef<[u8]>) -> String {
    read_with(&Reader::default(), name, bytes).unwrap_err().to_string()
}

pub fn names(documents: &[Document]) -> Vec<String> {
    documents
        .iter()
        .flat_map(Document::entities)
        .map(|entity| format!("{}:{}", entity.label(), entity.text()))
        .collect()
}
