//! How a whole file is written.

use std::collections::BTreeMap;

use super::format::CellFormat;
use super::gaps::Gaps;

/// All that was decided or said about one file. With it, later files and single records are read
/// as that one was.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Source {
    /// All its columns, in order.
    pub columns: Vec<String>,
    /// Whether it named them.
    pub had_header: bool,
    /// Whether the user said that its first row is data.
    pub starts_with_data: bool,
    /// Whether the user said that rows which look like totals are data.
    pub keeps_totals: bool,
    /// Whether a workbook's durations were days, as they are for a model of format 1, not seconds.
    pub durations_in_days: bool,
    /// The encoding of its text, unless that was ASCII or UTF-8.
    pub encoding: Option<String>,
    /// What separated its cells, if it was text of several columns.
    pub delimiter: Option<char>,
    /// The sheet that was read, if it was a workbook.
    pub sheet: Option<String>,
    /// The height and width of the image that its first columns form, if they do.
    pub image_shape: Option<(usize, usize)>,
    /// Its spellings of a missing value.
    pub gaps: Gaps,
    /// The formats of its columns of numbers and dates, by name.
    pub formats: BTreeMap<String, CellFormat>,
}

impl Source {
    /// The format of a column; the default if none is known.
    pub fn format(&self, column: &str) -> CellFormat {
        self.formats.get(column).cloned().unwrap_or_default()
    }
}
