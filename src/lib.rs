//! This package only holds the workspace's examples, benchmarks and the tests of its manual.

#[cfg(doctest)]
#[doc = include_str!("../docs/libraries.md")]
struct Manual;

// Only the build script uses it, to learn where libtorch is.
#[cfg(feature = "torch")]
use torch_sys as _;
