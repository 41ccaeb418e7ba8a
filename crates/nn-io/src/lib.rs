//! Model files, tables and exports for classic neural networks.

mod output;
#[cfg(feature = "table")]
mod read;
#[cfg(feature = "table")]
mod table;
mod text;

pub use output::{OutputError, OutputFile};
#[cfg(feature = "table")]
pub use read::{Chunks, ColumnType, Reader};
#[cfg(feature = "table")]
pub use table::{
    Categories, Column, ColumnKind, CsvWriter, Format, Problem, ReadError, ReadNote, Table, limits,
};
pub use text::number::{Decimal, parse_number};
pub use text::vocabulary::Vocabulary;
pub use text::{is_gap, printable};
