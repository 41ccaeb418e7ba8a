//! The stored schema: from raw values to a network's inputs, and from its outputs back to units
//! and labels.
//!
//! A column's format turns a cell into a value (`field`), and its steps turn that into an input
//! (`step`, `coding`). `encoder` takes both a record and a table's rows (`rows`) through them.

mod coding;
mod encoder;
mod field;
mod note;
#[cfg(feature = "table")]
mod rows;
mod schema;
mod step;
mod targets;
mod units;
mod value;

pub use coding::{Coding, Gap, Input, MAX_CATEGORIES};
pub(crate) use encoder::Encoder;
pub(crate) use note::Tally;
pub use note::{Oddity, PredictNote};
#[cfg(feature = "table")]
pub(crate) use rows::Matched;
pub use schema::Encoding;
pub(crate) use schema::carry_forward;
pub use step::Step;
pub use targets::{Classes, Quantity, Targets};
pub use value::Value;
