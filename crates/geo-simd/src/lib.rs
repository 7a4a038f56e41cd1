#![doc = include_str!("../README.md")]

mod adam;
mod copies;
mod embedding;
mod functions;
mod gates;
mod isa;
mod linear;
mod memory;
mod shared;
mod sparse;
mod trellis;

pub use adam::Adam;
pub use copies::{Context, Copies, Lesson};
pub use embedding::{BYTE_ROWS, ROW_LANES, byte_dots, dots, glove_step, repel};
pub use functions::{gelu, softmax};
pub use gates::{Cell, Products};
pub use isa::{Isa, LANES};
pub use linear::{Linear, Order, Precision};
pub use memory::{Aligned, keep_freed_memory, prefetch, prefetch_to_read};
pub use shared::SharedRows;
pub use sparse::SparseRows;
pub use trellis::{Sums, Trellis};
