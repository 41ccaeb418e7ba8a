//! The one reader: a file of any supported format in, a [`Table`] out.
//!
//! Bytes (`bytes`) become text (`decode`) and, once the delimiter is known (`dialect`), records
//! (`split`). The first records show where the table starts (`layout`). `rows` keeps those that
//! are data, and `body` gathers them into columns and gives each a format (`formats`). A sheet
//! joins this path as records, and each other format has a module of its own.

mod arff;
mod array;
mod body;
mod bytes;
mod decode;
mod delimited;
mod dialect;
mod fann;
mod formats;
mod headings;
mod idx;
#[cfg(feature = "images")]
mod images;
mod layout;
#[cfg(feature = "arrays")]
mod npy;
mod open;
mod options;
mod queue;
mod records;
mod rows;
mod som_pak;
mod source;
mod split;
mod survey;
mod threads;
mod tidy;
mod totals;
#[cfg(feature = "workbook")]
mod workbook;

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub use decode::Lines;
use open::Opened;
use options::{ChunkSize, Options};

use crate::cell::{Decimal, Gaps, Source};
use crate::error::{Problem, ReadError, Result};
use crate::table::Table;

/// Reads tables. What is not set here is found from the file's content and name.
///
/// ```
/// let table = nn_table::Reader::new().missing("-999").read_from("log", &b"t,x\n1,-999.0\n2,7"[..])?;
/// assert_eq!(table.columns()[1].gaps(), 1);
/// # Ok::<(), nn_table::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader(Options);

impl Table {
    /// Reads a file of any supported format, a folder of images, or standard input for `-`.
    /// A [`Reader`] takes options.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Reader::new().read(path)
    }
}

impl Reader {
    /// A reader that finds everything out by itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a spelling of a gap. A number, such as `-999`, also matches `-999.0`.
    pub fn missing(self, spelling: impl AsRef<str>) -> Self {
        self.with_gaps(|gaps| gaps.with(spelling.as_ref()))
    }

    /// Says that a spelling such as `NA`, or a number such as `-999`, is a value and no gap.
    pub fn not_missing(self, spelling: impl AsRef<str>) -> Self {
        self.with_gaps(|gaps| gaps.without(spelling.as_ref()))
    }

    fn with_gaps(mut self, change: impl FnOnce(Gaps) -> Gaps) -> Self {
        self.0.gaps = Arc::new(change(Arc::unwrap_or_clone(self.0.gaps)));
        self
    }

    /// Sets the ASCII character between cells. A space stands for any run of spaces and tabs.
    pub fn delimiter(self, delimiter: char) -> Self {
        Self(Options { delimiter: Some(delimiter), ..self.0 })
    }

    /// Sets the decimal mark. The other mark then separates thousands.
    pub fn decimal(self, decimal: Decimal) -> Self {
        Self(Options { decimal: Some(decimal), ..self.0 })
    }

    /// Says whether the table's first row names its columns.
    pub fn header(self, header: bool) -> Self {
        Self(Options { header: Some(header), ..self.0 })
    }

    /// Sets the text's encoding, by a label such as `windows-1252` or `shift_jis`. Bytes that are
    /// not valid in it are an error, and a byte-order mark overrides it.
    pub fn encoding(self, label: impl Into<String>) -> Self {
        Self(Options { encoding: Some(label.into()), ..self.0 })
    }

    /// Chooses a workbook's sheet, by name or by number from 1.
    pub fn sheet(self, sheet: impl Into<String>) -> Self {
        Self(Options { sheet: Some(sheet.into()), ..self.0 })
    }

    /// Says that rows which look like totals are data.
    pub fn keep_totals(self) -> Self {
        Self(Options { keeps_totals: true, ..self.0 })
    }

    /// Keeps the spelling of every cell in these columns, given by name or number. They still give
    /// numbers too.
    pub fn as_text(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.as_text.extend(columns.into_iter().map(Into::into));
        self
    }

    /// Keeps the spelling of every cell in every column.
    pub fn all_as_text(self) -> Self {
        Self(Options { all_as_text: true, ..self.0 })
    }

    /// Sets the rows in each of the [`chunks`](Self::chunks). No value depends on it.
    pub fn chunk_rows(self, rows: usize) -> Self {
        Self(Options { chunk: Some(ChunkSize::Rows(rows)), ..self.0 })
    }

    /// Reads a file as an earlier one was read, unless its first rows show another dialect.
    ///
    /// The earlier names decide which row is the header, and no row of data is left out. A file
    /// without names is matched by position. A column that is absent is no error until
    /// [`Table::find_name`] asks for it.
    pub fn expect(self, earlier: Source) -> Self {
        let reader = earlier.gaps.added().iter().fold(self, Self::missing);
        let reader = earlier.gaps.removed().iter().fold(reader, Self::not_missing);
        let keeps_totals = reader.0.keeps_totals || earlier.keeps_totals;
        Self(Options { keeps_totals, expected: Some(earlier), ..reader.0 })
    }

    /// Reads files that go with this table, such as its test set, as [`expect`](Self::expect) does.
    pub fn like(self, table: &Table) -> Self {
        let labels = table.columns().iter().filter(|column| !column.is_numeric());
        self.expect(Source::of(table)).as_text(labels.map(|column| column.name()))
    }

    /// A reader for a file of targets, which has its own format but the same spellings of a gap.
    pub fn for_targets(&self) -> Self {
        let Options { gaps, keeps_totals, .. } = &self.0;
        Self(Options { gaps: gaps.clone(), keeps_totals: *keeps_totals, ..Options::default() })
    }

    /// Reads a file, a folder of images, or standard input for `-`. A table without rows is an error.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Table> {
        let name = bytes::name_of(path.as_ref());
        self.read_whole(&name, |options| open::path(&name, path.as_ref(), options))
    }

    /// Reads `input` as the file `name`.
    pub fn read_from(&self, name: &str, input: impl Read) -> Result<Table> {
        self.read_whole(name, |options| open::input(name, Box::new(input), 0, options))
    }

    fn read_whole<'a>(
        &self,
        name: &str,
        open: impl FnOnce(&Options) -> Result<Opened<'a>>,
    ) -> Result<Table> {
        let options = Options { chunk: None, ..self.0.clone() };
        let read = || match open(&options)?.next(&options)?.0 {
            table if table.rows() == 0 => Err(Problem::NoRows.into()),
            table => Ok(table),
        };
        read().map_err(|error: ReadError| error.in_file(name))
    }

    /// Reads `path` as tables of some thousand rows, all with the same columns and formats.
    ///
    /// Delimited text is read in constant memory; other formats may come as one table. A file with
    /// only a header gives one table without rows.
    pub fn chunks(&self, path: impl AsRef<Path>) -> Result<Chunks> {
        let name = bytes::name_of(path.as_ref());
        let options = Options { chunk: self.0.chunk.or(Some(ChunkSize::Usual)), ..self.0.clone() };
        let opened =
            open::path(&name, path.as_ref(), &options).map_err(|error| error.in_file(&name))?;
        Ok(Chunks { rest: Some(opened), name, options })
    }
}

/// A file's rows in order, as a series of tables: see [`Reader::chunks`]. It ends after an error.
pub struct Chunks {
    name: String,
    options: Options,
    rest: Option<Opened<'static>>,
}

impl Iterator for Chunks {
    type Item = Result<Table, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.rest.take()?.next(&self.options).map(|(table, rest)| {
            self.rest = rest;
            table
        });
        Some(next.map_err(|error| error.in_file(&self.name)))
    }
}

impl fmt::Debug for Chunks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chunks").field("name", &self.name).finish_non_exhaustive()
    }
}
