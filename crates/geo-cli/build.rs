//! Tells a program built with `torch` where libtorch is, so that it runs without a loader path.

use std::env;

fn main() {
    if let (Ok(folder), Ok(_)) = (env::var("DEP_TCH_LIBTORCH_LIB"), env::var("CARGO_CFG_UNIX")) {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
}
