//! From lines to records, by `csv-core`. That alone would skip blank lines, which are gaps in a
//! single column, and would let a stray quote swallow rows.

use csv_core::{ReadFieldResult, ReaderBuilder};
use memchr::memchr;

use super::decode::count_lines;
use super::records::{Records, Row};
use crate::cell::numeral::read_numeral;
use crate::error::{Problem, Result};
use crate::limits;
use crate::text::trim;

/// How the cells of a line are set apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct Syntax {
    /// A space stands for any run of spaces and tabs, and `None` for a single column.
    pub delimiter: Option<u8>,
    pub quote: u8,
    pub escape: Option<u8>,
}

impl Syntax {
    pub fn csv(delimiter: Option<u8>) -> Self {
        Self { delimiter, quote: b'"', escape: None }
    }
}

/// The records of some lines.
#[derive(Default)]
pub(super) struct Split {
    pub records: Records,
    /// The byte and the line of a last record that is left out, since its quote is still open.
    pub open: Option<(usize, usize)>,
}

pub(super) struct Splitter {
    syntax: Syntax,
    parser: csv_core::Reader,
    /// The cells so far, and room for more.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// The record being read.
    row: Row,
}

impl Splitter {
    pub fn new(syntax: Syntax) -> Self {
        // No UTF-8 text has the byte 0xff.
        let delimiter = syntax.delimiter.unwrap_or(0xff);
        let parser = ReaderBuilder::new()
            .delimiter(delimiter)
            .quote(syntax.quote)
            .escape(syntax.escape)
            .build();
        Self { syntax, parser, bytes: Vec::new(), ends: Vec::new(), row: Row::default() }
    }

    /// Splits whole lines, of which the first has the number `line`.
    pub fn split(&mut self, text: &str, line: usize) -> Result<Split> {
        let is_spaced = self.syntax.delimiter == Some(b' ');
        let untabbed = (is_spaced && text.contains('\t')).then(|| text.replace('\t', " "));
        let text = untabbed.as_deref().unwrap_or(text);
        let (mut rows, mut at, mut open) = (Vec::new(), 0, None);
        self.parser.reset();
        self.row = Row { line, ..Row::default() };
        self.bytes.resize(text.len(), 0);
        while let Some(length) = memchr(b'\n', &text.as_bytes()[at..]) {
            let first_line = &text[at..=at + length];
            self.row.has_quotes = memchr(self.syntax.quote, first_line.as_bytes()).is_some();
            let read = if length == 0 {
                Some(1)
            } else if self.row.has_quotes || is_spaced {
                self.read_cell_by_cell(&text[at..])?
            } else {
                Some(self.read_plain(first_line))
            };
            let Some(read) = read else {
                open = Some((at, self.row.line));
                break;
            };
            limits::COLUMNS.check(self.row.cells).map_err(|limit| limit.at_line(self.row.line))?;
            let lines =
                if read > first_line.len() { self.check_lines(&text[at..at + read])? } else { 1 };
            rows.push(self.row);
            self.row = Row {
                line: self.row.line + lines,
                first_byte: self.row.first_byte + self.row_bytes(),
                first_cell: self.row.first_cell + self.row.cells,
                ..Row::default()
            };
            at += read;
        }
        self.bytes.truncate(self.row.first_byte);
        self.ends.truncate(self.row.first_cell);
        let text = String::from_utf8(std::mem::take(&mut self.bytes))
            .expect("only ASCII signs were taken out of the text");
        Ok(Split { records: Records { text, ends: std::mem::take(&mut self.ends), rows }, open })
    }

    fn row_bytes(&self) -> usize {
        if self.row.cells == 0 { 0 } else { self.ends[self.row.first_cell + self.row.cells - 1] }
    }

    fn read_plain(&mut self, line: &str) -> usize {
        let Row { first_byte, first_cell, .. } = self.row;
        let most_cells = line.len().min(limits::COLUMNS.most as usize + 1);
        self.ends.resize(self.ends.len().max(first_cell + most_cells), 0);
        let (bytes, ends) = (&mut self.bytes[first_byte..], &mut self.ends[first_cell..]);
        (_, _, _, self.row.cells) = self.parser.read_record(line.as_bytes(), bytes, ends);
        line.len()
    }

    /// The parser sees a quote only at the very start of a cell, so the spaces before each are
    /// passed over. It gives the bytes read, or nothing if the text ends within quotes.
    fn read_cell_by_cell(&mut self, text: &str) -> Result<Option<usize>> {
        let mut at = 0;
        self.ends.truncate(self.row.first_cell);
        while limits::COLUMNS.check(self.row.cells).is_ok() {
            at += text[at..].bytes().take_while(|&byte| byte == b' ').count();
            let is_at_end = text[at..].starts_with('\n');
            if is_at_end && (self.row.cells == 0 || self.syntax.delimiter == Some(b' ')) {
                self.parser.read_field(b"\n", &mut [0]);
                return Ok(Some(at + 1));
            }
            let start = self.row_bytes();
            let room = &mut self.bytes[self.row.first_byte + start..];
            let (state, read, written) = self.parser.read_field(&text.as_bytes()[at..], room);
            let ReadFieldResult::Field { record_end } = state else { return Ok(None) };
            if self.is_stray(text[at..at + read - 1].trim_end_matches(' ')) {
                return Err(Problem::StrayQuote.at_line(self.row.line + count_lines(&text[..at])));
            }
            self.ends.push(start + written);
            self.row.cells += 1;
            at += read;
            if record_end {
                break;
            }
        }
        Ok(Some(at))
    }

    /// Whether a cell spans lines, yet is not wholly in quotes with its own quotes doubled.
    fn is_stray(&self, written: &str) -> bool {
        let quote = char::from(self.syntax.quote);
        let is_well_quoted = || {
            let inner = written.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote));
            inner
                .is_some_and(|inner| !inner.replace(&format!("{quote}{quote}"), "").contains(quote))
        };
        written.starts_with(quote) && written.contains('\n') && !is_well_quoted()
    }

    /// Counts the lines of a record. It fails if each is a row by itself: as wide as the record,
    /// and with a number where the others have one.
    fn check_lines(&self, record: &str) -> Result<usize> {
        let delimiter = self.syntax.delimiter.map_or('\n', char::from);
        let rows: Vec<Vec<&str>> =
            record.lines().map(|line| line.split(delimiter).collect()).collect();
        let is_numbers =
            |column: usize| rows.iter().all(|row| read_numeral(trim(row[column])).is_some());
        if rows.iter().all(|row| row.len() == self.row.cells) && (0..self.row.cells).any(is_numbers)
        {
            return Err(Problem::StrayQuote.at_line(self.row.line));
        }
        Ok(rows.len())
    }
}
