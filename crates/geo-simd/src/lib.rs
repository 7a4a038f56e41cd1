//! The numeric kernels of geokg. Each is written once over portable vectors, and runs with the
//! best instructions that the processor has: AVX-512, AVX2, SSE or NEON.
//!
//! ```
//! use geo_simd::{Isa, Linear, Precision};
//!
//! let layer = Linear::new(Isa::best(), Precision::Floats, &[1.0, 2.0, 3.0, 4.0], &[0.5, 0.5]);
//! let mut output = vec![0.0; layer.stride()];
//! layer.apply(&[1.0, 1.0], 2, &mut output);
//! assert_eq!(output[..2], [3.5, 7.5]);
//! ```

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
