//! The examples and benchmarks of the workspace; see `examples/` and `benches/`.
