//! Data in memory: named columns of numbers, words and gaps.

mod cadence;
mod categories;
pub(crate) mod cells;
pub(crate) mod changes;
mod clock;
pub(crate) mod column;
pub(crate) mod dates;
pub(crate) mod error;
mod kind;
pub mod limits;
pub(crate) mod long;
pub(crate) mod matrix;
pub(crate) mod meaning;
pub(crate) mod names;
mod note;
pub(crate) mod origin;
pub(crate) mod packed;
mod targets;
mod writer;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use categories::Categories;
pub use clock::Clock;
pub use column::Column;
use column::Data;
use error::Result;
pub use error::{Problem, ReadError};
pub use kind::ColumnKind;
use names::NameIndex;
pub use note::{Format, ReadNote};
use origin::Origin;
pub use writer::CsvWriter;

use crate::Reader;

/// Named columns of equal length, and what is known of the file that they came from.
///
/// ```
/// let file = "size;kind\n1,5;small\n20;large\n";
/// let table = nn_io::Reader::new().read_from("sizes.csv", file.as_bytes())?;
/// assert_eq!(table.format().to_string(), "CSV, semicolons, decimal commas");
/// assert_eq!(table.columns()[table.find("size")?].number(0), 1.5);
/// # Ok::<(), nn_io::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    columns: Vec<Column>,
    rows: usize,
    origin: Arc<Origin>,
    index: OnceLock<NameIndex>,
    pub(crate) format: Format,
    pub(crate) has_header: bool,
    pub(crate) image_shape: Option<(usize, usize)>,
    pub(crate) targets: Vec<usize>,
    pub(crate) notes: Vec<ReadNote>,
    pub(crate) missing: Vec<String>,
    /// The cells of the totals below the rows.
    pub(crate) footer: Vec<Vec<String>>,
}

impl Table {
    /// Reads a file of any supported format, a folder of images, or standard input for `-`.
    /// A [`Reader`] takes options.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Reader::new().read(path)
    }

    /// A table of these columns, which must be of one length.
    pub fn from_columns(columns: impl IntoIterator<Item = Column>) -> Result<Self> {
        let columns: Vec<Column> = columns.into_iter().collect();
        let rows = columns.first().map_or(0, Column::len);
        limits::check_shape(rows, columns.len())?;
        if let Some(odd) = columns.iter().find(|column| column.len() != rows) {
            let problem = Problem::RowCount { expected: rows, found: odd.len() };
            return Err(ReadError::from(problem).in_column(odd.name()));
        }
        let mut table = Self::new(columns, Origin::default(), Format::Memory);
        table.has_header = true;
        table.make_names_unique();
        Ok(table)
    }

    /// A table without a header. Columns that come from no file yet get this `origin`.
    pub(crate) fn new(mut columns: Vec<Column>, origin: Origin, format: Format) -> Self {
        let origin = Arc::new(origin);
        for column in columns.iter_mut().filter(|column| column.origin.file.is_none()) {
            column.origin = origin.clone();
        }
        let rows = columns.first().map_or(0, Column::len);

        Self {
            columns,
            rows,
            origin,
            index: OnceLock::new(),
            format,
            has_header: false,
            image_shape: None,
            targets: Vec::new(),
            notes: Vec::new(),
            missing: Vec::new(),
            footer: Vec::new(),
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The columns, in the file's order. No two have the same name.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The index of a column that a person names: as [`find_name`](Self::find_name), or else by
    /// its number from 1.
    pub fn find(&self, name_or_number: &str) -> Result<usize> {
        self.index().by_name_or_number(name_or_number).ok_or_else(|| self.no_column(name_or_number))
    }

    /// The index of the column with this name, or else of the only one that differs by letter
    /// case, spaces or underscores. The error lists the columns and suggests the nearest.
    pub fn find_name(&self, name: &str) -> Result<usize> {
        self.index().by_name(name).ok_or_else(|| self.no_column(name))
    }

    /// What the reader decided that the user should hear of.
    pub fn notes(&self) -> &[ReadNote] {
        &self.notes
    }

    /// The file's name as it was given, or `table` for one that a program built.
    pub fn source(&self) -> &str {
        self.origin.file.as_deref().unwrap_or("table")
    }

    /// The kind of file.
    pub fn format(&self) -> &Format {
        &self.format
    }

    /// Whether the file named its columns.
    pub fn has_header(&self) -> bool {
        self.has_header
    }

    /// The line of the file on which `row` starts, from 1. For a workbook it is the sheet's row,
    /// and for an array `row + 1`.
    pub fn line(&self, row: usize) -> usize {
        self.origin.line(row)
    }

    /// The height and width of the image that each row begins with, stored line by line.
    pub fn image_shape(&self) -> Option<(usize, usize)> {
        self.image_shape
    }

    /// The columns that the file itself marks as targets or labels.
    pub fn declared_targets(&self) -> &[usize] {
        &self.targets
    }

    /// Fills `out` with the [`number`](Column::number)s of these `rows` and `columns`, row after row.
    ///
    /// A row or column that does not exist gives NaN, and only whole rows that fit are written.
    pub fn gather(&self, columns: &[usize], rows: &[u32], out: &mut [f64]) {
        let width = columns.len();
        let data = |index: usize| self.columns.get(index).map(|column| &column.data);
        let side_by_side = |&a: &usize, &b: &usize| match (data(a), data(b)) {
            (Some(Data::Matrix(m, i)), Some(Data::Matrix(n, j))) => {
                Arc::ptr_eq(m, n) && i + 1 == *j
            }
            _ => false,
        };
        let mut at = 0;
        for run in columns.chunk_by(side_by_side) {
            let lines = out.chunks_exact_mut(width).zip(rows.iter().map(|&row| row as usize));
            match data(run[0]) {
                Some(Data::Matrix(matrix, first)) => lines.for_each(|(line, row)| {
                    matrix.copy_row(&mut line[at..at + run.len()], row, *first);
                }),
                Some(Data::Cells(cells)) => {
                    lines.for_each(|(line, row)| line[at] = cells.cell(row).number());
                }
                None => lines.for_each(|(line, _)| line[at] = f64::NAN),
            }
            at += run.len();
        }
    }

    pub(crate) fn has_decimal_commas(&self) -> bool {
        matches!(self.format, Format::Text { decimal: crate::Decimal::Comma, .. })
    }

    /// Gives the first columns these names.
    pub(crate) fn rename(&mut self, names: Vec<String>) {
        self.columns.iter_mut().zip(names).for_each(|(column, name)| column.name = name);
        self.make_names_unique();
    }

    fn make_names_unique(&mut self) {
        let mut names: Vec<_> = self.columns.iter_mut().map(|column| &mut column.name).collect();
        names::make_unique(&mut names, &mut self.notes);
        self.index.take();
    }

    fn index(&self) -> &NameIndex {
        self.index.get_or_init(|| NameIndex::new(self.columns.iter().map(Column::name)))
    }

    fn no_column(&self, name: &str) -> ReadError {
        let known: Vec<String> = self.columns.iter().map(|column| column.name.clone()).collect();
        let nearest = names::nearest(&known, name);
        self.origin.error(Problem::NoColumn { name: name.into(), nearest, known })
    }
}
