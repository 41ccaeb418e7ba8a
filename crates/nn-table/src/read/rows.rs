//! Telling the rows of data from what is only layout: blank lines, comments and copies of the header.

use std::ops::Range;

use super::layout::Layout;
use super::records::{Record, Records, Row};
use crate::cell::parse_number;
use crate::error::{Problem, Result};
use crate::limits;
use crate::note::{Format, ReadNote};

/// Follows the records of one file, and keeps its rows.
pub(super) struct RowFilter {
    layout: Layout,
    is_spaced: bool,
    /// Whether `,,` is a row of gaps. In a sheet it is a blank line, and training has no use for it.
    keeps_empty_rows: bool,
    /// Whether blank lines are gaps: in a single column, unless every other line is blank.
    blank_is_gap: bool,
    /// The lines of the empty rows since the last row of data.
    empty_rows: Range<usize>,
    has_data: bool,
    /// How many rows were skipped, and the line of the first.
    skipped: Option<(usize, usize)>,
}

impl RowFilter {
    pub fn new(layout: Layout, first: &Records, format: &Format, is_later_file: bool) -> Self {
        let body = || first.iter().filter(|record| record.line >= layout.first_line);
        let is_double_spaced = body().count() > 8
            && body().zip(body().skip(1)).all(|(a, b)| a.is_blank() || b.is_blank());
        Self {
            is_spaced: matches!(format, Format::Text { delimiter: Some(' '), .. }),
            keeps_empty_rows: is_later_file && matches!(format, Format::Text { .. }),
            blank_is_gap: layout.least <= 1 && !is_double_spaced,
            layout,
            empty_rows: 0..0,
            has_data: false,
            skipped: None,
        }
    }

    /// Leaves only the rows of data in `records`. A row of gaps has no cells.
    pub fn apply(&mut self, records: &mut Records) -> Result<()> {
        let all = std::mem::take(&mut records.rows);
        records.rows.reserve(all.len());
        for row in all.iter().filter(|row| row.line >= self.layout.first_line).collect::<Vec<_>>() {
            let (record, least) = (records.get(row), self.layout.least);
            if record.is_blank() && !(least <= 1 && record.has_quotes) {
                if self.blank_is_gap || (self.keeps_empty_rows && record.len() >= least.max(2)) {
                    let Range { start, end } = self.empty_rows;
                    self.empty_rows =
                        if start == end { row.line..row.line + 1 } else { start..end + 1 };
                    limits::ROWS.check(self.empty_rows.len())?;
                } else if record.len() > 1 {
                    self.skip(1, row.line);
                }
            } else if self.is_comment(record) || self.is_header(record) {
                self.skip(1, row.line);
            } else {
                self.check(record)?;
                self.has_data = true;
                records.rows.extend(self.take_empty_rows().chain([*row]));
            }
        }
        Ok(())
    }

    /// The rows of gaps that end the file. Blank lines there are no rows, and neither is the run of
    /// bare delimiters that a spreadsheet leaves.
    pub fn finish(&mut self) -> Records {
        let rows: Vec<Row> = self.take_empty_rows().collect();
        if rows.len() > 1 && self.has_data && !self.blank_is_gap {
            self.skip(rows.len(), rows[0].line);
        } else if !self.blank_is_gap {
            return Records { rows, ..Records::default() };
        }
        Records::default()
    }

    pub fn note(&self) -> Option<ReadNote> {
        self.skipped.map(|(rows, first_line)| ReadNote::SkippedRows { rows, first_line })
    }

    fn take_empty_rows(&mut self) -> impl Iterator<Item = Row> + use<> {
        std::mem::take(&mut self.empty_rows).map(|line| Row { line, ..Row::default() })
    }

    fn skip(&mut self, rows: usize, line: usize) {
        self.skipped.get_or_insert((0, line)).0 += rows;
    }

    /// A line that starts like a comment is one, unless it could be a row of data.
    fn is_comment(&self, record: Record) -> bool {
        let could_be_data = || {
            let first = record.cell(0);
            let is_marked = first == "```"
                || (self.is_spaced && first == "#")
                || (self.layout.starts_with_values && first.starts_with("# "));
            self.has_width(record) && !is_marked
        };
        record.starts_like_comment() && !could_be_data()
    }

    /// Whether the record is the header again, as where files were joined.
    fn is_header(&self, record: Record) -> bool {
        self.layout.least > 1
            && self.layout.header.as_ref().is_some_and(|header| record.cells().eq(header))
            && record.cells().any(|cell| parse_number(cell).is_none())
    }

    fn has_width(&self, record: Record) -> bool {
        let Layout { width, least, .. } = self.layout;
        record.len() >= least && (record.len() <= width || record.used() <= width)
    }

    fn check(&self, record: Record) -> Result<()> {
        if !self.has_width(record) {
            let expected = record.len().clamp(self.layout.least, self.layout.width);
            let problem = Problem::Ragged { expected, found: record.len(), row: record.shown() };
            return Err(problem.at_line(record.line));
        }
        let fits = |bytes: usize| limits::CELL_BYTES.check(bytes);
        let checked =
            fits(record.bytes()).or_else(|_| record.cells().try_for_each(|it| fits(it.len())));
        checked.map_err(|limit| limit.at_line(record.line))
    }
}
