//! Fuzzes `geokg_fuzz::survey`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| geokg_fuzz::survey(bytes));
