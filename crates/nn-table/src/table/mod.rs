//! Data in memory: named columns of numbers, words and gaps.

mod categories;
pub(crate) mod cells;
mod changes;
mod codes;
pub(crate) mod column;
pub(crate) mod evidence;
mod kind;
pub(crate) mod matrix;
pub(crate) mod names;
pub(crate) mod origin;
mod packed;
mod targets;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

pub use categories::{Categories, Spellings};
pub use changes::Changes;
use column::Data;
pub use column::{Column, ColumnKind};
use names::NameIndex;
pub use names::numbered;
use origin::Origin;

use crate::cell::number::spell;
use crate::cell::{Gaps, Source};
use crate::error::{Problem, ReadError, Result};
use crate::limits;
use crate::note::{Format, ReadNote};

/// Named columns of equal length, and what is known of the file that they came from.
///
/// ```
/// let file = "size;kind\n1,5;small\n20;large\n";
/// let table = nn_table::Reader::new().read_from("sizes.csv", file.as_bytes())?;
/// assert_eq!(table.format().to_string(), "CSV, semicolons, decimal commas");
/// assert_eq!(table.columns()[table.find("size")?].number(0), 1.5);
/// # Ok::<(), nn_table::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) columns: Vec<Column>,
    rows: usize,
    origin: Arc<Origin>,
    index: OnceLock<NameIndex>,
    pub(crate) format: Format,
    /// What is known of the file, but for what its columns say themselves.
    pub(crate) about: Source,
    pub(crate) targets: Vec<usize>,
    pub(crate) notes: Vec<ReadNote>,
    pub(crate) footer: Vec<Vec<String>>,
    /// For a folder of images, the path of each within it.
    pub(crate) files: Vec<String>,
}

impl Table {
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
        table.about.had_header = true;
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
            about: Source::default(),
            targets: Vec::new(),
            notes: Vec::new(),
            files: Vec::new(),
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
        self.about.had_header
    }

    /// The line of the file on which `row` starts, from 1. For a workbook it is the sheet's row,
    /// and for an array `row + 1`.
    pub fn line(&self, row: usize) -> usize {
        self.origin.line(row)
    }

    /// The height and width of the image that each row begins with, stored line by line.
    pub fn image_shape(&self) -> Option<(usize, usize)> {
        self.about.image_shape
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
        let in_matrix = |index: usize| match self.columns.get(index)? {
            Column { data: Data::Matrix(matrix, at), is_plain: true, .. } => Some((matrix, *at)),
            _ => None,
        };
        let side_by_side = |&a: &usize, &b: &usize| {
            let pair = in_matrix(a).zip(in_matrix(b));
            pair.is_some_and(|((m, i), (n, j))| Arc::ptr_eq(m, n) && i + 1 == j)
        };
        let mut at = 0;
        for run in columns.chunk_by(side_by_side) {
            let lines = out.chunks_exact_mut(width).zip(rows.iter().map(|&row| row as usize));
            match (in_matrix(run[0]), self.columns.get(run[0])) {
                (Some((matrix, first)), _) => lines.for_each(|(line, row)| {
                    matrix.copy_row(&mut line[at..at + run.len()], row, first);
                }),
                (_, Some(column)) => {
                    let numbers = column.numbers_in(rows.iter().map(|&row| row as usize));
                    lines.zip(numbers).for_each(|((line, _), number)| line[at] = number);
                }
                (_, None) => lines.for_each(|(line, _)| line[at] = f64::NAN),
            }
            at += run.len();
        }
    }

    /// The cells of the totals that were left out below the rows.
    pub fn footer(&self) -> &[Vec<String>] {
        &self.footer
    }

    /// The same table, in which the codes for a missing value in these `columns` are gaps, with a
    /// note on each. It shares its cells with this one.
    ///
    /// ```
    /// use nn_table::{Column, Table};
    ///
    /// let ozone = Column::numbers("ozone", vec![77.3, -999.0, 58.4, 68.3]);
    /// let table = Table::from_columns([ozone])?.with_missing_codes([0]);
    /// assert_eq!(table.columns()[0].format().missing, [-999.0]);
    /// # Ok::<(), nn_table::ReadError>(())
    /// ```
    #[must_use]
    pub fn with_missing_codes(&self, columns: impl IntoIterator<Item = usize>) -> Self {
        let mut table = self.clone();
        for index in columns {
            let (column, codes) = self.columns[index].without_codes();
            table.notes.extend(codes.into_iter().map(|(code, rows)| ReadNote::MissingCode {
                column: column.name.clone(),
                code: if f64::from(code as f32) == code { spell(code as f32) } else { spell(code) },
                rows,
            }));
            table.columns[index] = column;
        }
        table
    }

    /// This table, with an earlier file's spellings and codes of a missing value as gaps too. One
    /// that was read [like](crate::Reader::expect) that file has them already.
    pub fn with_gaps_of(&self, earlier: &Source) -> Cow<'_, Self> {
        let mut table = Cow::Borrowed(self);
        let gaps =
            earlier.gaps.added().iter().fold(self.about.gaps.clone(), |gaps, it| gaps.with(it));
        if gaps != self.about.gaps {
            table.to_mut().set_gaps(gaps);
        }
        for (name, stored) in earlier.formats.iter().filter(|(_, it)| !it.missing.is_empty()) {
            let Some(index) = self.index().by_name(name) else { continue };
            let column = &table.columns[index];
            let mut format = column.format().clone();
            format.missing.extend(
                stored.missing.iter().filter(|code| !column.format().missing.contains(code)),
            );
            if format != *column.format() {
                table.to_mut().columns[index] =
                    column.with_format(format, column.gap_spellings.clone());
            }
        }
        table
    }

    pub(crate) fn set_gaps(&mut self, gaps: Gaps) {
        let shared = Arc::new(gaps.clone());
        for column in &mut self.columns {
            *column = column.with_format(column.format().clone(), shared.clone());
        }
        self.about.gaps = gaps;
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
