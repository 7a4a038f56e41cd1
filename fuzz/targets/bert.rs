//! Fuzzes `geokg_fuzz::bert`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| geokg_fuzz::bert(bytes));
