//! The numeric kernels of geokg. Each is written once over portable vectors, and runs with the
//! best instructions that the processor has: AVX-512, AVX2, SSE or NEON.
//!
//! ```
//! use geo_simd::{Isa, Linear};
//!
//! let layer = Linear::new(&[1.0, 2.0, 3.0, 4.0], &[0.5, 0.5]);
//! let mut output = vec![0.0; layer.stride()];
//! layer.apply(Isa::best(), &[1.0, 1.0], 2, &mut output);
//! assert_eq!(output[..2], [3.5, 7.5]);
//! ```

mod adam;
mod chain;
mod copies;
mod embedding;
mod functions;
mod gates;
mod isa;
mod linear;
mod memory;
mod shared;

pub use adam::Adam;
pub use chain::{exp_shifted, max_plus, mix};
pub use copies::{Context, Copies, Lesson};
pub use embedding::{BYTE_ROWS, ROW_LANES, byte_dots, dots, glove_step, repel};
pub use functions::{gelu, softmax};
pub use gates::{Cell, Products};
pub use isa::{Isa, LANES};
pub use linear::Linear;
pub use memory::prefetch;
pub use shared::SharedRows;
