#![doc = include_str!("../README.md")]

mod cards;
mod columns;
mod comparison;
mod comparison_table;
mod explorer;
mod map;
mod page;

pub use cards::cards;
pub use columns::side_by_side;
pub use comparison::{Comparison, CurvePoint, Figures, Mistake, MistakeKind, ModelReport, RunReport};
pub use explorer::explorer;
pub use map::{Map, MapPoint};
pub use {geo_core, geo_kg};
