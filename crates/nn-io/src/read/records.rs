//! Rows of cells, before anything is known of their meaning.

use std::ops::Range;

use csv_core::ReadFieldResult;

use super::bulk::{Bulk, Target};
use super::lines::Lines;
use crate::table::error::Result;
use crate::text::trim;
use crate::{Problem, ReadNote, limits};

#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    text: String,
    cells: Vec<Range<usize>>,
    /// The line on which it starts.
    pub line: usize,
    pub has_quotes: bool,
}

impl Record {
    pub fn reset(&mut self, line: usize) {
        self.text.clear();
        self.cells.clear();
        (self.line, self.has_quotes) = (line, false);
    }

    pub fn push(&mut self, cell: &str) {
        let start = self.text.len();
        self.text.push_str(cell);
        self.cells.push(start..self.text.len());
        self.text.push(' ');
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The trimmed cells.
    #[inline]
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        self.cells.iter().map(|cell| trim(&self.text[cell.clone()]))
    }

    /// The trimmed cell at `index`; empty past the end.
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", |cell| trim(&self.text[cell.clone()]))
    }

    /// The number of cells that are not empty.
    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// The number of cells up to the last that is not empty.
    pub fn used(&self) -> usize {
        self.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn is_blank(&self) -> bool {
        self.cells().all(str::is_empty)
    }

    /// Whether it starts like a comment, or like the fence around a Markdown block.
    pub fn is_remark(&self) -> bool {
        let first = self.cell(0);
        // A spreadsheet's `#N/A` or `#DIV/0!` is a cell.
        let is_error = || first == "#N/A" || (first.ends_with(['!', '?']) && !first.contains(' '));
        (first.starts_with(['#', '%']) && !is_error())
            || first.starts_with("```")
            || first.starts_with("//")
    }

    /// Takes away the `#` that NumPy puts before a header.
    pub fn uncomment(&mut self, spaced: bool) {
        if let Some(first) = self.cells.first_mut() {
            let name = self.text[first.clone()].trim_start().trim_start_matches(['#', '%']);
            if spaced && name.is_empty() {
                self.cells.remove(0);
            } else if name.starts_with(' ') || spaced {
                first.start = first.end - name.len();
            }
        }
    }

    /// The row, for a message.
    pub fn shown(&self) -> String {
        self.text.trim().to_owned()
    }

    /// The column of a cell that is past the limit on size.
    pub fn oversized(&self) -> Option<usize> {
        let too_long = |length: usize| limits::CELL_BYTES.check(length).is_err();
        too_long(self.text.len()).then(|| self.cells().position(|cell| too_long(cell.len())))?
    }
}

/// A source of records: delimited text, or a sheet.
pub(super) trait Records {
    /// Reads the next record, blank or not; `false` at the end.
    fn next(&mut self, record: &mut Record) -> Result<bool>;

    /// The line on which the next record starts.
    fn next_line(&self) -> usize;

    /// Adds any number of the next rows straight to `target`, one a line, and says how many.
    fn read_many(&mut self, _target: Target) -> Result<usize> {
        Ok(0)
    }

    /// Whether some cells are real numbers with a fraction, which are spelled with a point.
    fn proves_point(&self) -> bool {
        false
    }

    /// A note on the source that has not been taken yet.
    fn take_note(&mut self) -> Option<ReadNote>;
}

/// Delimited text. A CSV parser alone would drop blank lines, which are gaps in a single column,
/// so it gets only the lines that have quotes.
pub(super) struct TextRecords<'a> {
    lines: Lines<'a>,
    delimiter: u8,
    parser: Option<csv_core::Reader>,
    input: Vec<u8>,
    field: Vec<u8>,
    bulk: Bulk,
    /// The file's bytes, until the columns have made room for them.
    size: Option<u64>,
}

impl<'a> TextRecords<'a> {
    pub fn new(lines: Lines<'a>, delimiter: Option<u8>) -> Self {
        // No UTF-8 text has the byte 0xff.
        let delimiter = delimiter.unwrap_or(0xff);
        Self {
            lines,
            delimiter,
            parser: None,
            input: Vec::new(),
            field: Vec::new(),
            bulk: Bulk::default(),
            size: None,
        }
    }

    pub fn of_size(self, bytes: u64) -> Self {
        Self { size: Some(bytes), ..self }
    }

    /// Parses the line in `input`, and more lines for as long as a quote is open.
    fn unquote(&mut self, record: &mut Record) -> Result<()> {
        let Self { lines, delimiter, parser, input, field, .. } = self;
        let parser = parser
            .get_or_insert_with(|| csv_core::ReaderBuilder::new().delimiter(*delimiter).build());
        if *delimiter == b' ' {
            input.iter_mut().filter(|byte| **byte == b'\t').for_each(|tab| *tab = b' ');
        }
        let mut at = 0;
        loop {
            // The parser sees a quote only at the very start of a cell.
            at += input[at..].iter().take_while(|&&byte| byte == b' ').count();
            let (opened, mut length) = (lines.number, 0);
            let is_last = loop {
                field.resize(field.len().max(length + input.len()), 0);
                let (state, read, written) = parser.read_field(&input[at..], &mut field[length..]);
                (at, length) = (at + read, length + written);
                if let ReadFieldResult::Field { record_end } = state {
                    break record_end;
                }
                let more = lines.next()?.filter(|_| limits::CELL_BYTES.check(length).is_ok());
                let (_, line) = more.ok_or_else(|| Problem::OpenQuote.at_line(opened))?;
                load(input, line);
                at = 0;
            };
            // A stray quote that the next stray one closes would swallow the rows between them.
            if lines.number > opened && !input[..at - 1].trim_ascii_end().ends_with(b"\"") {
                return Err(Problem::OpenQuote.at_line(opened));
            }
            record.push(&String::from_utf8_lossy(&field[..length]));
            limits::COLUMNS.check(record.len()).map_err(|problem| problem.at_line(record.line))?;
            if is_last {
                return Ok(());
            }
        }
    }
}

fn load(input: &mut Vec<u8>, line: &str) {
    input.clear();
    input.extend_from_slice(line.as_bytes());
    input.push(b'\n');
}

impl Records for TextRecords<'_> {
    fn next(&mut self, record: &mut Record) -> Result<bool> {
        let Some((number, line)) = self.lines.next()? else { return Ok(false) };
        record.reset(number);
        let is_loose_comment = || line.starts_with("# ") && line.matches('"').count() % 2 == 1;
        if memchr::memchr(b'"', line.as_bytes()).is_some() && !is_loose_comment() {
            record.has_quotes = true;
            load(&mut self.input, if self.delimiter == b' ' { line.trim() } else { line });
            return self.unquote(record).map(|()| true);
        }
        let most = limits::COLUMNS.most as usize;
        if self.delimiter == b' ' {
            line.split_ascii_whitespace().take(most + 1).for_each(|cell| record.push(cell));
        } else {
            record.text.push_str(line);
            let mut start = 0;
            for end in memchr::memchr_iter(self.delimiter, line.as_bytes()).take(most) {
                record.cells.push(start..end);
                start = end + 1;
            }
            record.cells.push(start..line.len());
        }
        limits::COLUMNS.check(record.len()).map_err(|problem| problem.at_line(number))?;
        Ok(true)
    }

    fn next_line(&self) -> usize {
        self.lines.number + 1
    }

    fn read_many(&mut self, mut target: Target) -> Result<usize> {
        if !self.bulk.is_due() {
            return Ok(0);
        }
        let taken = self.lines.offer(|text| self.bulk.read(text, self.delimiter, &mut target))?;
        // Columns that grow by doubling are copied, and touch twice the memory.
        if let Some(size) = self.size.take_if(|_| taken.bytes > 1 << 20) {
            let rows = (1.02 * size as f64 / taken.bytes as f64 * taken.rows as f64) as usize;
            target.columns.iter_mut().for_each(|column| column.reserve(rows.min(target.most_rows)));
        }
        Ok(taken.rows)
    }

    fn take_note(&mut self) -> Option<ReadNote> {
        self.lines.note.take()
    }
}

/// Adds the first records to `sample`: enough to judge a table by, and few enough to be quick.
pub(super) fn take_sample(records: &mut dyn Records, sample: &mut Vec<Record>) -> Result<()> {
    let (mut rows, mut bytes) = (0, 0);
    let mut record = Record::default();
    while rows < 200 && (rows < 12 || bytes < 100_000) && sample.len() < 10_000 {
        if !records.next(&mut record)? {
            break;
        }
        let is_aside = record.text.len() < 1000 && (record.is_blank() || record.is_remark());
        if !is_aside {
            (rows, bytes) = (rows + 1, bytes + record.text.len());
        }
        sample.push(record.clone());
    }
    Ok(())
}

/// The commonest number of cells, leaving aside single cells if any row has more. Of equally
/// common ones, the last to appear.
pub(super) fn usual_width<'r>(rows: impl Iterator<Item = &'r Record>) -> usize {
    let mut counts: indexmap::IndexMap<usize, usize> = indexmap::IndexMap::new();
    rows.filter(|row| row.len() > 1).for_each(|row| *counts.entry(row.len()).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map_or(1, |(width, _)| width)
}
