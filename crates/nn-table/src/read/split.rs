//! From lines to records, with `csv-core` for the quotes. That alone would skip blank lines, which
//! are gaps in a single column, and would let a stray quote swallow rows.

use std::mem::take;

use csv_core::{ReadFieldResult, ReaderBuilder};
use memchr::{memchr, memchr_iter};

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

    /// No UTF-8 text has the byte 0xff.
    fn delimiter_byte(self) -> u8 {
        self.delimiter.unwrap_or(0xff)
    }

    fn parser(self) -> csv_core::Reader {
        let Self { quote, escape, .. } = self;
        ReaderBuilder::new().delimiter(self.delimiter_byte()).quote(quote).escape(escape).build()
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
    /// Building it takes as long as splitting many lines, so it waits for the first quote.
    parser: Option<csv_core::Reader>,
    /// A copy of the text, in which each record with quotes is rewritten without them.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// The record being read.
    row: Row,
}

impl Splitter {
    pub fn new(syntax: Syntax) -> Self {
        Self { syntax, parser: None, bytes: Vec::new(), ends: Vec::new(), row: Row::default() }
    }

    /// Splits whole lines, of which the first has the number `line`.
    pub fn split(&mut self, text: &str, mut line: usize) -> Result<Split> {
        let is_spaced = self.syntax.delimiter == Some(b' ');
        let untabbed = (is_spaced && text.contains('\t')).then(|| text.replace('\t', " "));
        let text = untabbed.as_deref().unwrap_or(text);
        let (mut rows, mut at, mut open) = (Vec::new(), 0, None);
        (self.bytes, self.ends) = (text.into(), Vec::with_capacity(text.len() / 8));
        self.parser.iter_mut().for_each(csv_core::Reader::reset);
        while let Some(length) = memchr(b'\n', &text.as_bytes()[at..]) {
            let first_line = &text.as_bytes()[at..at + length];
            let has_quotes = memchr(self.syntax.quote, first_line).is_some();
            self.row =
                Row { line, first_byte: at, first_cell: self.ends.len(), cells: 0, has_quotes };
            let read = if has_quotes || is_spaced {
                self.read_cell_by_cell(&text[at..])?
            } else {
                Some(self.read_plain(first_line))
            };
            let Some(read) = read else {
                open = Some((at, line));
                break;
            };
            limits::COLUMNS.check(self.row.cells).map_err(|limit| limit.at_line(line))?;
            line += if read > length + 1 { self.check_lines(&text[at..at + read])? } else { 1 };
            let spare = at + self.row_bytes()..at + read;
            self.bytes[spare].fill(b' ');
            rows.push(self.row);
            at += read;
        }
        self.bytes.truncate(at);
        let text =
            String::from_utf8(take(&mut self.bytes)).expect("only ASCII signs were taken out");
        Ok(Split { records: Records { text, ends: take(&mut self.ends), rows }, open })
    }

    /// Those of its cells so far, with the byte after each.
    fn row_bytes(&self) -> usize {
        self.ends[self.row.first_cell..].last().map_or(0, |end| end + 1)
    }

    /// Without quotes, every delimiter ends a cell.
    fn read_plain(&mut self, line: &[u8]) -> usize {
        if !line.is_empty() {
            let delimiters = memchr_iter(self.syntax.delimiter_byte(), line);
            self.ends.extend(delimiters.take(limits::COLUMNS.most as usize));
            self.ends.push(line.len());
        }
        self.row.cells = self.ends.len() - self.row.first_cell;
        line.len() + 1
    }

    /// The parser sees a quote only at the very start of a cell, so the spaces before each are
    /// passed over. It gives the bytes read, or nothing if the text ends within quotes.
    fn read_cell_by_cell(&mut self, text: &str) -> Result<Option<usize>> {
        let mut at = 0;
        while limits::COLUMNS.check(self.row.cells).is_ok() {
            at += text[at..].bytes().take_while(|&byte| byte == b' ').count();
            let start = self.row_bytes();
            let parser = self.parser.get_or_insert_with(|| self.syntax.parser());
            let is_at_end = text[at..].starts_with('\n');
            if is_at_end && (self.row.cells == 0 || self.syntax.delimiter == Some(b' ')) {
                parser.read_field(b"\n", &mut [0]);
                return Ok(Some(at + 1));
            }
            let room = &mut self.bytes[self.row.first_byte + start..];
            let (state, read, written) = parser.read_field(&text.as_bytes()[at..], room);
            let ReadFieldResult::Field { record_end } = state else { return Ok(None) };
            room[written] = b' ';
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
        written.starts_with(quote) && written.bytes().any(|byte| byte == b'\n') && !is_well_quoted()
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
