//! Fuzzes `geokg_fuzz::html`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| geokg_fuzz::html(bytes));
