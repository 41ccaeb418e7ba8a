//! From the records of a text or a sheet to tables: the whole of it, or chunk after chunk.

use std::sync::Arc;

use super::formats::{self, Head};
use super::headings::{Heading, headings};
use super::layout::Layout;
use super::options::Options;
use super::queue::Queue;
use super::records::{Batches, HEAD_ROWS};
use super::rows::RowFilter;
use super::tidy;
use super::totals::{self, CLOSING_ROWS, Totals};
use crate::cell::{CellFormat, Decimal};
use crate::error::{Problem, Result};
use crate::limits;
use crate::note::{Format, ReadNote};
use crate::table::cells::Cells;
use crate::table::column::Data;
use crate::table::evidence::{Dialect, Marks};
use crate::table::names::NameIndex;
use crate::table::origin::Origin;
use crate::table::{Column, Table};

/// A very wide file shows its formats in fewer rows.
const HEAD_CELLS: usize = 200_000;

/// A file of records that has been opened.
pub(super) struct Sheet<'a> {
    pub name: &'a str,
    pub format: Format,
    pub notes: Vec<ReadNote>,
    /// Whether it has numbers that were stored as such, and are spelled here with a point.
    pub proves_point: bool,
    /// About how many rows it has; 0 if that is not known.
    pub rows: usize,
}

pub(super) struct Body<'a> {
    name: String,
    format: Format,
    options: Options,
    has_header: bool,
    headings: Vec<Heading>,
    dialect: Dialect,
    /// The columns' formats. They are settled by the head if the file is read in chunks or like
    /// another, so that no value depends on the rows beside it; otherwise by all the rows.
    formats: Option<Vec<CellFormat>>,
    expected_rows: usize,
    queue: Queue<'a>,
    totals: Totals,
    notes: Vec<ReadNote>,
    /// The notes that earlier chunks had, less their examples.
    told: Vec<ReadNote>,
}

impl<'a> Body<'a> {
    pub fn open(
        sheet: Sheet,
        mut batches: Box<dyn Batches + 'a>,
        options: &Options,
    ) -> Result<Box<Self>> {
        let Sheet { name, format, mut notes, proves_point, rows } = sheet;
        let delimiter = if let Format::Text { delimiter, .. } = format { delimiter } else { None };
        let first = batches.next()?;
        let layout = first.first().and_then(|it| Layout::find(it, delimiter == Some(' '), options));
        let mut layout = layout.ok_or(Problem::Empty)?;
        notes.append(&mut layout.notes);
        let (headings, has_header) =
            (headings(&layout, options, &mut notes), layout.header.is_some());
        let filter = RowFilter::new(layout, &first[0], &format, options.expected.is_some());
        let mut body = Box::new(Self {
            name: name.to_owned(),
            format,
            options: options.clone(),
            has_header,
            dialect: Dialect {
                given: options.decimal,
                proved: Marks { point: proves_point, comma: false },
                has_semicolons: delimiter == Some(';'),
            },
            formats: None,
            expected_rows: rows,
            queue: Queue::new(batches, filter, first),
            totals: Totals::new(headings.len()),
            headings,
            notes,
            told: Vec::new(),
        });
        if options.expected.is_some() || options.chunk.is_some() {
            body.settle_by_head(delimiter);
        }
        Ok(body)
    }

    fn settle_by_head(&mut self, delimiter: Option<char>) {
        let rows = (HEAD_CELLS / self.headings.len()).clamp(8, HEAD_ROWS);
        self.queue.fill_past(rows);
        let mut cells = vec![Cells::new(true); self.headings.len()];
        self.queue.copy(self.queue.rows.min(rows), &mut cells);
        let gaps = &*self.options.gaps;
        let mut formats;
        (formats, self.dialect) = formats::shown(&cells, self.dialect, gaps);
        if let Some(expected) = &self.options.expected {
            let names = NameIndex::new(self.headings.iter().map(|heading| &heading.name));
            let is_mark_given = self.options.decimal.is_some();
            Head { names, columns: &cells, gaps, delimiter, is_mark_given }
                .inherit(&mut formats, expected);
        }
        let columns = self.columns(cells, formats.clone(), Origin::default());
        formats
            .iter_mut()
            .zip(&columns)
            .for_each(|(format, column)| formats::settle_dates(format, column));
        self.formats = Some(formats);
    }

    pub fn has_more(&self) -> bool {
        self.queue.rows > 0 || !self.queue.has_ended || self.queue.failure.is_some()
    }

    /// Reads the next chunk, or all that is left.
    pub fn read(&mut self) -> Result<Table> {
        let (cells, origin) = self.gather()?;
        let formats = self.formats.clone().unwrap_or_else(|| {
            let formats;
            (formats, self.dialect) = formats::shown(&cells, self.dialect, &self.options.gaps);
            formats
        });
        let mut columns = self.columns(cells, formats, origin.clone());
        if !self.has_more() {
            self.notes.extend(self.queue.filter.note());
        }
        let footer =
            if self.options.keeps_totals { Vec::new() } else { self.take_totals(&mut columns)? };
        self.note_formats(&columns, &origin);
        if self.formats.is_none() {
            tidy::drop_empty_margins(&mut columns, self.has_header);
            tidy::mark_pixels(&mut columns);
        }
        let mut table = Table::new(columns, origin, self.format.clone());
        (table.notes, table.footer) = (std::mem::take(&mut self.notes), footer);
        table.about.had_header = self.has_header;
        table.about.gaps = (*self.options.gaps).clone();
        table.about.encoding = self.queue.batches.encoding().map(|(name, _)| name.into());
        Ok(table)
    }

    /// The last rows stay together, so that the last chunk has any totals with their footnotes.
    fn gather(&mut self) -> Result<(Vec<Cells>, Origin)> {
        let most_rows = self.options.chunk_rows(self.headings.len());
        let mut cells: Vec<Cells> =
            self.headings.iter().map(|it| Cells::new(it.verbatim)).collect();
        // Columns that grow by doubling are copied, and touch twice the memory.
        if limits::check_shape(self.expected_rows, cells.len()).is_ok() {
            cells.iter_mut().for_each(|column| column.reserve(self.expected_rows.min(most_rows)));
        }
        let mut origin = Origin::new(&self.name, matches!(self.format, Format::Text { .. }));
        while cells[0].len() < most_rows && self.has_more() {
            self.queue.fill_past(CLOSING_ROWS);
            let rows = match self.queue.rows.saturating_sub(CLOSING_ROWS) {
                0 => self.queue.rows,
                free => free.min(most_rows - cells[0].len()),
            };
            limits::check_shape(cells[0].len() + rows, cells.len())?;
            self.queue.take(rows, &mut cells, &mut origin);
            if let Some(failure) = self.queue.failure.take_if(|_| self.queue.rows == 0) {
                return Err(failure);
            }
        }
        cells.iter_mut().for_each(Cells::shrink_to_fit);
        let encoding = self.queue.batches.encoding();
        origin.guessed_encoding = encoding.and_then(|(name, is_guess)| is_guess.then_some(name));
        Ok((cells, origin))
    }

    fn columns(&self, cells: Vec<Cells>, formats: Vec<CellFormat>, origin: Origin) -> Vec<Column> {
        let origin = Arc::new(origin);
        let column = |((cells, format), heading): ((Cells, CellFormat), &Heading)| {
            let data = Data::Text(Arc::new(cells));
            let mut column =
                Column::new(heading.name.clone(), data, format, self.options.gaps.clone());
            (column.role, column.origin) = (heading.role, origin.clone());
            column
        };
        cells.into_iter().zip(formats).zip(&self.headings).map(column).collect()
    }

    /// Takes closing totals and their footnotes off the last chunk, and gives the totals' cells.
    fn take_totals(&mut self, columns: &mut [Column]) -> Result<Vec<Vec<String>>> {
        let (origin, is_last) = (columns[0].origin.clone(), !self.has_more());
        let mut footer = Vec::new();
        if let Some(first) = is_last.then(|| self.totals.closing(columns)).flatten() {
            let kept =
                (0..first).rfind(|&row| !totals::is_blank(columns, row)).map_or(0, |last| last + 1);
            let (layout, rows): (Vec<usize>, Vec<usize>) =
                (kept..columns[0].len()).partition(|&row| totals::is_footnote(columns, row));
            self.notes
                .extend(rows.iter().map(|&row| ReadNote::SkippedTotals { line: origin.line(row) }));
            let skipped =
                |&row| ReadNote::SkippedRows { rows: layout.len(), first_line: origin.line(row) };
            self.notes.extend(layout.first().map(skipped));
            footer.extend(
                rows.into_iter()
                    .map(|row| columns.iter().map(|it| it.spelling(row).into()).collect()),
            );
            columns.iter_mut().for_each(|column| column.truncate(kept));
        }
        let opening =
            (self.formats.is_none() && totals::opens_with_total(columns)).then(|| origin.line(0));
        match opening.or_else(|| self.totals.add(columns, is_last)) {
            Some(line) => Err(Problem::Subtotal.at(origin.unit(), line)),
            None => Ok(footer),
        }
    }

    /// Notes the encoding and how numbers are written, once each.
    fn note_formats(&mut self, columns: &[Column], origin: &Origin) {
        let has_commas = |column: &Column| column.format().decimal == Some(Decimal::Comma);
        if let Format::Text { decimal, .. } = &mut self.format {
            let is_comma = !self.dialect.proved.point && columns.iter().any(has_commas);
            *decimal = if is_comma { Decimal::Comma } else { Decimal::Point };
        }
        let could_be_one_column = matches!(self.format, Format::Text { delimiter: Some(','), .. })
            && !self.has_header
            && self.options.decimal.is_none()
            && tidy::could_be_one_column(columns);
        let guess = origin.guessed_encoding.map(|encoding| ReadNote::GuessedEncoding { encoding });
        let doubt = could_be_one_column.then_some(ReadNote::PerhapsDecimalCommas);
        for note in guess.into_iter().chain(columns.iter().flat_map(formats::notes)).chain(doubt) {
            let topic = match &note {
                ReadNote::Amounts { column, .. } => ReadNote::Amounts {
                    column: column.clone(),
                    cell: String::new(),
                    value: String::new(),
                },
                other => other.clone(),
            };
            if !self.told.contains(&topic) {
                self.told.push(topic);
                self.notes.push(note);
            }
        }
    }
}
