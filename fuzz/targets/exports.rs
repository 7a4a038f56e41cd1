//! Fuzzes `geokg_fuzz::exports`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| geokg_fuzz::exports(bytes));
