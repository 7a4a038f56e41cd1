//! Fuzzes `geokg_fuzz::tables`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| geokg_fuzz::tables(bytes));
