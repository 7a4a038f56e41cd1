//! Fuzzes `geokg_fuzz::conll`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| geokg_fuzz::conll(bytes));
