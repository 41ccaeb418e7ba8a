#![doc = include_str!("../README.md")]

// Each module uses only those above it.
mod text;

mod cell;

#[cfg(feature = "table")]
pub mod limits;

#[cfg(feature = "table")]
mod error;

#[cfg(feature = "table")]
mod note;

#[cfg(feature = "table")]
mod table;

#[cfg(feature = "table")]
mod time;

#[cfg(feature = "table")]
mod read;

#[cfg(feature = "table")]
mod write;

pub use cell::{
    Cell, CellFormat, DateOrder, Decimal, Flaw, Gaps, Source, Unit, Vocabulary, is_gap,
    label_value, parse_number,
};
pub use text::{printable, quoted, trim};
#[cfg(feature = "table")]
pub use {
    error::{Problem, ReadError},
    note::{Format, ReadNote},
    read::{Chunks, Lines, Reader},
    table::{Categories, Changes, Column, ColumnKind, Spellings, Table, numbered},
    time::Clock,
    write::CsvWriter,
};
