//! Gathering the records below the header into columns.

use std::iter::repeat;
use std::ops::Range;

use super::bulk::Target;
use super::headings::{Heading, headings};
use super::layout::Layout;
use super::records::{Record, Records, take_sample};
use super::settle::Settler;
use super::totals::{self, Totals};
use super::{Reader, tidy};
use crate::table::cells::Cells;
use crate::table::column::Data;
use crate::table::error::Result;
use crate::table::meaning::CellRules;

use crate::table::origin::Origin;
use crate::{Column, Format, Problem, ReadNote, Table, limits};

/// How much of a file one table holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Whole,
    Chunk,
}

pub(super) struct Body<'a> {
    name: String,
    format: Format,
    extent: Extent,
    for_model: bool,
    rules: CellRules,
    layout: Layout,
    headings: Vec<Heading>,
    settler: Settler,
    totals: Totals,
    notes: Vec<ReadNote>,

    sample: std::vec::IntoIter<Record>,
    records: Box<dyn Records + 'a>,
    /// The next row of data, if `is_held`.
    record: Record,
    is_held: bool,
    /// The lines of empty rows above it.
    empty_rows: Range<usize>,
    /// Whether blank lines are gaps: in a single column, unless every other line is blank.
    blank_is_gap: bool,
    has_data: bool,
    /// How many rows were skipped, and the line of the first.
    skipped: Option<(usize, usize)>,
}

impl<'a> Body<'a> {
    pub fn open(
        name: &str,
        mut records: Box<dyn Records + 'a>,
        format: Format,
        reader: &Reader,
        extent: Extent,
    ) -> Result<Box<Self>> {
        let mut sample = Vec::new();
        take_sample(&mut *records, &mut sample)?;
        let spaced = matches!(format, Format::Text { delimiter: Some(' '), .. });
        let mut layout = Layout::find(&sample, spaced, reader).ok_or(Problem::Empty)?;
        sample.drain(..layout.start);
        let mut notes = std::mem::take(&mut layout.notes);
        let is_double_spaced =
            sample.len() > 8 && sample.windows(2).all(|pair| pair.iter().any(Record::is_blank));
        let mut body = Box::new(Self {
            name: name.to_owned(),
            extent,
            for_model: reader.expected.is_some(),
            rules: reader.cells.clone(),
            headings: headings(&layout, reader, &mut notes),
            settler: Settler::new(&format, reader, records.proves_point()),
            totals: Totals::new(layout.width),
            blank_is_gap: layout.least <= 1 && !is_double_spaced,
            format,
            layout,
            notes,
            sample: sample.into_iter(),
            records,
            record: Record::default(),
            is_held: false,
            empty_rows: 0..0,
            has_data: false,
            skipped: None,
        });
        body.advance()?;
        Ok(body)
    }

    pub fn has_more(&self) -> bool {
        self.is_held || !self.empty_rows.is_empty()
    }

    /// Reads the next chunk, or all that is left.
    pub fn read(&mut self) -> Result<Table> {
        let width = self.headings.len();
        let most_rows = match self.extent {
            Extent::Whole => usize::MAX,
            Extent::Chunk => ((1 << 20) / width).clamp(64, 8192),
        };
        let mut columns: Vec<Cells> =
            self.headings.iter().map(|h| Cells::new(h.verbatim)).collect();
        let mut origin = Origin::new(&self.name, matches!(self.format, Format::Text { .. }));
        let mut rows = 0;
        let has_room = |body: &Self, columns: &[Cells], rows: usize| {
            let could_close = || {
                !body.empty_rows.is_empty() || totals::could_close(columns, rows - 1, &body.record)
            };
            rows < most_rows || (rows / 2 < most_rows && could_close())
        };
        while self.has_more() && has_room(self, &columns, rows) {
            limits::check_shape(rows + 1, width)?;
            if let Some(line) = self.empty_rows.next() {
                origin.push(rows, line);
                columns.iter_mut().for_each(|column| column.push("", &self.rules));
                rows += 1;
                continue;
            }
            origin.push(rows, self.record.line);
            for (column, cell) in columns.iter_mut().zip(self.record.cells().chain(repeat(""))) {
                column.push(cell, &self.rules);
            }
            rows += 1;
            if self.sample.len() == 0 && rows < most_rows {
                origin.push(rows, self.records.next_line());
                let (rules, header) = (&self.rules, self.layout.header.as_ref());
                // A short first run lets each column find out whether its numbers are long.
                let most_rows = (most_rows - rows).min(if rows < 128 { 128 } else { usize::MAX });
                rows += self.records.read_many(Target {
                    columns: &mut columns,
                    rules,
                    header,
                    most_rows,
                })?;
            }
            self.advance()?;
        }
        limits::check_shape(rows, width)?;
        self.finish(columns, origin)
    }

    /// Finds the next row of data, past whatever is only layout.
    fn advance(&mut self) -> Result<()> {
        loop {
            self.is_held = match self.sample.next() {
                Some(record) => {
                    self.record = record;
                    true
                }
                None => self.records.next(&mut self.record)?,
            };
            if !self.is_held {
                self.drop_trailing_rows();
                return Ok(());
            }
            let (record, least) = (&self.record, self.layout.least);
            let line = record.line;
            if record.is_blank() && !(least <= 1 && record.has_quotes) {
                // A sheet's empty row is a blank line, where `,,` in a text is a row of gaps.
                let is_gaps =
                    record.len() >= least.max(2) && matches!(self.format, Format::Text { .. });
                if self.blank_is_gap || (self.for_model && is_gaps) {
                    let rows = &self.empty_rows;
                    self.empty_rows =
                        if rows.is_empty() { line..line + 1 } else { rows.start..rows.end + 1 };
                } else if record.len() > 1 {
                    self.skip(1, line);
                }
            } else if self.is_layout() {
                self.skip(1, line);
            } else {
                self.has_data = true;
                return self.check_record();
            }
        }
    }

    /// Blank lines at the end are no rows, and neither is the run of bare delimiters that a
    /// spreadsheet leaves there. A single `,,` is a row of gaps.
    fn drop_trailing_rows(&mut self) {
        let rows = self.empty_rows.clone();
        if self.blank_is_gap {
            self.empty_rows = 0..0;
        } else if rows.len() > 1 && self.has_data {
            self.empty_rows = 0..0;
            self.skip(rows.len(), rows.start);
        }
    }

    fn skip(&mut self, rows: usize, line: usize) {
        self.skipped.get_or_insert((0, line)).0 += rows;
    }

    /// Whether the record is a comment, or the header again, as where files were joined.
    fn is_layout(&self) -> bool {
        let (record, least) = (&self.record, self.layout.least);
        let is_comment = || {
            let first = record.cell(0);
            let is_marked = first.starts_with("# ") || first == "```";
            let is_spaced = matches!(self.format, Format::Text { delimiter: Some(' '), .. });
            is_marked || (is_spaced && first == "#") || record.len() < least
        };
        let is_header = |header: &Record| least > 1 && header.cells().eq(record.cells());
        let has_word = || record.cells().any(|cell| crate::parse_number(cell).is_none());
        (record.is_remark() && !record.has_quotes && is_comment())
            || (self.layout.header.as_ref().is_some_and(is_header) && has_word())
    }

    fn check_record(&self) -> Result<()> {
        let (record, Layout { width, least, .. }) = (&self.record, &self.layout);
        if record.len() < *least || (record.len() > *width && record.used() > *width) {
            let (expected, found) =
                (if record.len() < *least { *least } else { *width }, record.len());
            return Err(
                Problem::Ragged { expected, found, row: record.shown() }.at_line(record.line)
            );
        }
        let Some(column) = record.oversized() else { return Ok(()) };
        let error = Problem::TooLarge(limits::CELL_BYTES).at_line(record.line);
        Err(error.in_column(&self.headings[column].name))
    }

    /// Takes closing totals and their footnotes off the last chunk, and gives the totals' cells.
    fn take_totals(
        &mut self,
        cells: &mut [Cells],
        origin: &Origin,
        notes: &mut Vec<ReadNote>,
    ) -> Vec<Vec<String>> {
        if self.has_more() {
            self.totals.add(cells);
            return Vec::new();
        }
        let Some(rows) = self.totals.closing(cells) else { return Vec::new() };
        notes.extend(rows.clone().map(|row| ReadNote::SkippedTotals { line: origin.line(row) }));
        if rows.end < cells[0].len() {
            let (rows, first_line) = (cells[0].len() - rows.end, origin.line(rows.end));
            notes.push(ReadNote::SkippedRows { rows, first_line });
        }
        let spelled = |row| cells.iter().map(|column| column.spelling(row).into_owned()).collect();
        let (kept, footer) = (totals::rows_above(cells, rows.start), rows.map(spelled).collect());
        cells.iter_mut().for_each(|column| column.truncate(kept));
        footer
    }

    fn finish(&mut self, mut cells: Vec<Cells>, origin: Origin) -> Result<Table> {
        let mut notes = std::mem::take(&mut self.notes);
        notes.splice(..0, self.records.take_note());
        if let Some((rows, first_line)) = self.skipped.take_if(|_| !self.is_held) {
            notes.push(ReadNote::SkippedRows { rows, first_line });
        }
        let names = self.headings.iter().map(|heading| heading.name.as_str());
        let found = self.settler.settle(&mut cells, names, &self.rules, &mut notes);
        if let Format::Text { decimal, .. } = &mut self.format {
            *decimal = found;
        }

        if tidy::could_be_one_column(&cells)
            && self.layout.header.is_none()
            && self.rules.decimal.is_none()
            && matches!(self.format, Format::Text { delimiter: Some(','), .. })
        {
            notes.push(ReadNote::PerhapsDecimalCommas);
        }

        let footer = self.take_totals(&mut cells, &origin, &mut notes);
        if let Some(row) = totals::first_inside(&cells) {
            return Err(origin.error_at(row, Problem::Subtotal));
        }
        let column = |(cells, heading): (Cells, &Heading)| {
            Column::new(heading.name.clone(), Data::Cells(cells), heading.role)
        };
        let mut columns: Vec<Column> = cells.into_iter().zip(&self.headings).map(column).collect();
        let has_header = self.layout.header.is_some();
        if self.extent == Extent::Whole && !self.for_model {
            tidy::drop_empty_margins(&mut columns, has_header);
            tidy::mark_pixels(&mut columns);
        }
        let mut table = Table::new(columns, origin, self.format.clone());
        (table.has_header, table.notes, table.footer) = (has_header, notes, footer);
        table.missing = self.rules.gap_words.clone();
        Ok(table)
    }
}
