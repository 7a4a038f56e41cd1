//! Fuzzes `geokg_fuzz::brat`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| geokg_fuzz::brat(bytes));
