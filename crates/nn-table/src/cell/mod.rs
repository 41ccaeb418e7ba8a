//! From a cell's text to its value, given a format. Tables and single records share these rules.

#[cfg(feature = "table")]
pub(crate) mod date;
mod format;
mod gaps;
#[cfg(feature = "table")]
pub(crate) mod guard;
pub(crate) mod number;
pub(crate) mod numeral;
mod source;
pub(crate) mod vocabulary;

pub use format::{Cell, CellFormat, DateOrder, Flaw};
pub use gaps::{Gaps, is_gap};
pub use number::{Decimal, parse_number};
pub use numeral::Unit;
pub use source::Source;
pub use vocabulary::{Vocabulary, label_value};
