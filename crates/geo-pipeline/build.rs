//! The built-in domains are embedded, and Cargo would not otherwise see them change.

fn main() {
    println!("cargo::rerun-if-changed=domains");
}
