//! Fuzzes `geokg_fuzz::ontology`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| geokg_fuzz::ontology(bytes));
