//! Fuzzes `geokg_fuzz::bibtex`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| geokg_fuzz::bibtex(bytes));
