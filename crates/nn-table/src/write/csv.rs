//! Writing CSV that a spreadsheet shows as it is.

use std::io::{self, Write};

use crate::cell::guard::is_formula;
use crate::cell::numeral::read_numeral;

/// Writes rows of text, numbers and empty cells, one whole row at a time.
///
/// Text that a spreadsheet would run as a formula gets a `'` in front. Numbers, and labels such
/// as `-1`, `+` or `<=50K`, stay as they are. The reader takes the `'` off again.
///
/// ```
/// let mut csv = nn_table::CsvWriter::new(Vec::new());
/// csv.text("=1+1").text("a, b").f32(0.1).empty().end_row()?;
/// assert_eq!(csv.finish()?, b"'=1+1,\"a, b\",0.1,\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct CsvWriter<W: Write> {
    out: io::BufWriter<W>,
    /// The cells of this row, each followed by the delimiter.
    row: Vec<u8>,
    delimiter: u8,
}

impl<W: Write> CsvWriter<W> {
    /// Starts writing to `out`, which needs no buffer of its own.
    pub fn new(out: W) -> Self {
        Self { out: io::BufWriter::with_capacity(1 << 16, out), row: Vec::new(), delimiter: b',' }
    }

    /// Separates the cells of later rows by semicolons.
    pub fn use_semicolons(&mut self) {
        self.delimiter = b';';
    }

    /// Adds a cell of text.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let guard = if is_formula(text) { "'" } else { "" };
        if self.needs_quotes(text) {
            self.cell(&format!("\"{guard}{}\"", text.replace('"', "\"\"")))
        } else {
            self.row.extend_from_slice(guard.as_bytes());
            self.cell(text)
        }
    }

    /// Adds the shortest number that reads back as this `f32`. NaN is an empty cell.
    pub fn f32(&mut self, value: f32) -> &mut Self {
        self.float(value)
    }

    /// Adds the shortest number that reads back as this `f64`. NaN is an empty cell.
    pub fn f64(&mut self, value: f64) -> &mut Self {
        self.float(value)
    }

    /// Adds an empty cell.
    pub fn empty(&mut self) -> &mut Self {
        self.cell("")
    }

    /// Ends the row.
    pub fn end_row(&mut self) -> io::Result<()> {
        self.row.pop();
        // Alone on its line, nothing would be skipped, and `class 1` would be two cells.
        let is_alone = !self.row.contains(&self.delimiter) && !self.row.starts_with(b"\"");
        if is_alone && (self.row.is_empty() || self.row.contains(&b' ')) {
            self.row.insert(0, b'"');
            self.row.push(b'"');
        }
        self.row.push(b'\n');
        let written = self.out.write_all(&self.row);
        self.row.clear();
        written
    }

    /// Writes a whole row of text, such as the header.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        for cell in cells {
            self.text(cell.as_ref());
        }
        self.end_row()
    }

    /// Passes on the rows that have been ended.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Flushes, and gives the destination back.
    pub fn finish(mut self) -> io::Result<W> {
        self.flush()?;
        self.out.into_inner().map_err(io::IntoInnerError::into_error)
    }

    /// Whether a reader, which has to find the delimiter, could take `text` for more or less than a cell.
    fn needs_quotes(&self, text: &str) -> bool {
        let is_local_number = || self.delimiter == b';' && read_numeral(text).is_some();
        let is_comment = self.row.is_empty() && text.starts_with('#');
        is_comment
            || text.bytes().any(|byte| {
                matches!(byte, b';' | b'\t' | b'|' | b'"' | b'\n' | b'\r')
                    || (byte == b',' && !is_local_number())
            })
    }

    fn float(&mut self, value: impl zmij::Float) -> &mut Self {
        match zmij::Buffer::new().format(value) {
            "NaN" => self.empty(),
            text => self.cell(text.strip_suffix(".0").unwrap_or(text)),
        }
    }

    fn cell(&mut self, text: &str) -> &mut Self {
        self.row.extend_from_slice(text.as_bytes());
        self.row.push(self.delimiter);
        self
    }
}
