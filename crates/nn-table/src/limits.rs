//! The sizes past which a file is refused.

use std::fmt;

/// One stated limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    /// The most that is accepted.
    pub most: u64,
    /// What is counted.
    pub what: &'static str,
}

/// Columns of a table, which is also the pixels of an image.
pub const COLUMNS: Limit = Limit { most: 100_000, what: "columns" };
/// Rows of a table in memory. Reading in chunks has no such limit.
pub const ROWS: Limit = Limit { most: 250_000_000, what: "rows" };
/// Rows × columns of a table in memory, whether counted or claimed by a file's header.
pub const CELLS: Limit = Limit { most: 2_000_000_000, what: "cells" };
/// Bytes in one cell.
pub const CELL_BYTES: Limit = Limit { most: 1 << 20, what: "bytes in a cell" };
/// Bytes in one line of text.
pub const LINE_BYTES: Limit = Limit { most: 16 << 20, what: "bytes in a line" };
/// Bytes that a gzip file unpacks to. Reading in chunks has no such limit.
pub const UNPACKED_BYTES: Limit = Limit { most: 8 << 30, what: "unpacked bytes" };
/// How many times its size a gzip file unpacks to, once it has given 1 GiB.
pub const PACKING_RATIO: Limit = Limit { most: 400, what: "unpacked bytes for each packed byte" };
/// Bytes of a workbook, packed or unpacked.
pub const WORKBOOK_BYTES: Limit = Limit { most: 1 << 30, what: "bytes in a workbook" };
/// Rows × columns of the rectangle around a sheet's values.
pub const SHEET_CELLS: Limit = Limit { most: 50_000_000, what: "cells in a sheet" };

impl Limit {
    pub(crate) fn check(self, found: impl TryInto<u64>) -> Result<(), Self> {
        match found.try_into() {
            Ok(found) if found <= self.most => Ok(()),
            _ => Err(self),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.most, self.what)
    }
}

/// Checks a table's size, and gives its number of cells.
pub(crate) fn check_shape(rows: usize, columns: usize) -> Result<usize, Limit> {
    let cells = rows.saturating_mul(columns);
    COLUMNS.check(columns)?;
    ROWS.check(rows)?;
    CELLS.check(cells)?;
    Ok(cells)
}
