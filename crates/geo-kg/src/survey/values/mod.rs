//! Typed values, read by grammar.

mod amount;
mod cursor;
mod marks;
mod number;
mod unit;

pub use amount::{Amount, Qualifier};
pub(super) use amount::{measurements, qualified};
pub(super) use marks::{codes, coordinate, position, positions};
pub use unit::Unit;
