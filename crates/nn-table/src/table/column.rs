//! One named column: its stored cells, and the format that gives them values.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::cells::{Cells, Stored};
use super::evidence::{Dialect, Evidence};
use super::matrix::{Matrix, Values};
use super::origin::Origin;
use crate::cell::numeral::{Numeral, decoration, read_numeral};
use crate::cell::{Cell, CellFormat, DateOrder, Flaw, Gaps, Unit};
use crate::error::{Problem, ReadError, Result};

/// A column of numbers, words and gaps. Rows past its end read as gaps. Clones share their cells.
///
/// ```
/// let column = nn_table::Column::words("size", ["1.50", "NA", "2"]);
/// assert_eq!(column.number(0), 1.5);
/// assert_eq!(column.text(0).as_deref(), Some("1.50"));
/// assert_eq!((column.text(1), column.gaps()), (None, 1));
/// ```
#[derive(Clone, Debug)]
pub struct Column {
    pub(crate) name: String,
    pub(crate) data: Data,
    pub(crate) role: Role,
    pub(crate) origin: Arc<Origin>,
    format: CellFormat,
    pub(crate) gap_spellings: Arc<Gaps>,
    /// What each of a text's distinct words means.
    meanings: Arc<[Cell]>,
    /// Whether the format leaves every stored number as it is.
    pub(super) is_plain: bool,
    pub(crate) cache: Cache,
}

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Text(Arc<Cells>),
    /// One column of a matrix that its neighbours share.
    Matrix(Arc<Matrix>, usize),
}

/// What the file's layout says of a column, beyond its name and cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    /// It names the rows, as does the unnamed index that pandas and R write.
    RowNames,
    /// Part of an array or pattern, so neither an id nor a constant to leave out.
    Element,
    Pixel,
    /// Labels, even if they are numbers.
    Classes,
}

/// What a column seems to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnKind {
    /// Numbers, perhaps with gaps. Money, percentages, clock times and durations are numbers.
    Number,
    /// Numbers but for a stray word, a unit, an infinity or an ambiguous `1,234`.
    /// [`Column::require_numbers`] names the first.
    FlawedNumber,
    /// Labels that recur.
    Category,
    /// Names or numbers of rows.
    Id,
    /// Dates.
    Date,
    /// Sentences or names that seldom recur.
    FreeText,
    /// The same value in every row, but for rounding.
    Constant,
    /// Only gaps.
    Empty,
}

/// What takes a pass over the cells to find out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cache {
    tally: OnceLock<Tally>,
    pub kind: OnceLock<ColumnKind>,
    pub date_order: OnceLock<Option<DateOrder>>,
    pub has_thousands: OnceLock<bool>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub gaps: usize,
    pub words: usize,
    /// The first row that is neither a finite number nor a gap.
    pub first_flaw: Option<usize>,
}

impl Column {
    /// A column of numbers, in which NaN is a gap.
    pub fn numbers(name: impl Into<String>, values: Vec<f64>) -> Self {
        let data = Data::Matrix(Arc::new(Matrix::new(Values::Double(values), 1)), 0);
        Self::new(name.into(), data, CellFormat::default(), Arc::default())
    }

    /// A column whose cells are read as those of a file, and keep their spelling.
    pub fn words(
        name: impl Into<String>,
        cells: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        Self::alone(name.into(), Cells::of(cells), Arc::default())
    }

    /// A column whose format only its own cells show.
    pub(crate) fn alone(name: String, cells: Cells, gaps: Arc<Gaps>) -> Self {
        let evidence = Evidence::of(&cells, &gaps);
        let format = Dialect::default().shown_by([&evidence]).format(&evidence);
        Self::new(name, Data::Text(Arc::new(cells)), format, gaps)
    }

    pub(crate) fn new(name: String, data: Data, format: CellFormat, gaps: Arc<Gaps>) -> Self {
        let (meanings, keeps_marks) = match &data {
            Data::Text(cells) => (
                cells.words().map(|word| format.read(word, &gaps)).collect(),
                cells.mark().is_none_or(|mark| format.decimal == Some(mark)),
            ),
            Data::Matrix(..) => (Arc::default(), true),
        };
        let is_plain = keeps_marks
            && matches!(format.unit, None | Some(Unit::Currency(_)))
            && format.missing.is_empty()
            && gaps.numbers().is_empty();
        let (role, origin, cache) = (Role::Plain, Arc::default(), Cache::default());
        Self { name, data, role, origin, format, gap_spellings: gaps, meanings, is_plain, cache }
    }

    /// The same cells, read by another format.
    pub(crate) fn with_format(&self, format: CellFormat, gaps: Arc<Gaps>) -> Self {
        let column = Self::new(self.name.clone(), self.data.clone(), format, gaps);
        Self { role: self.role, origin: self.origin.clone(), ..column }
    }

    /// Keeps the first `rows` of a text.
    pub(crate) fn truncate(&mut self, rows: usize) {
        if let Data::Text(cells) = &mut self.data {
            Arc::make_mut(cells).truncate(rows);
        }
        *self = self.with_format(self.format.clone(), self.gap_spellings.clone());
    }

    /// The name in the header, or else `c1`, `c2`…
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How its cells are read.
    pub fn format(&self) -> &CellFormat {
        &self.format
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        match &self.data {
            Data::Text(cells) => cells.len(),
            Data::Matrix(matrix, _) => matrix.rows,
        }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether every cell is a finite number or a gap.
    pub fn is_numeric(&self) -> bool {
        self.tally().first_flaw.is_none()
    }

    /// Whether it holds one pixel of each image, from 0 to 255.
    pub fn is_pixels(&self) -> bool {
        self.role == Role::Pixel
    }

    /// Whether its cells were text. An array's numbers, or a program's, were never written in a unit.
    pub fn is_text(&self) -> bool {
        matches!(self.data, Data::Text(_))
    }

    /// The number of gaps.
    pub fn gaps(&self) -> usize {
        self.tally().gaps
    }

    /// What the cell in `row` means.
    #[inline]
    pub fn cell(&self, row: usize) -> Cell {
        match &self.data {
            Data::Text(cells) if row >= cells.len() => Cell::Gap,
            Data::Text(cells) => match cells.get(row) {
                Stored::Word(index) => self.meanings[index],
                Stored::Number(number) if self.is_plain => Cell::of(number.value),
                Stored::Number(number) => {
                    self.format.value(Numeral { number, unit: None }, &self.gap_spellings)
                }
            },
            Data::Matrix(matrix, index) if self.is_plain => Cell::of(matrix.value(row, *index)),
            Data::Matrix(matrix, index) => {
                let value = matrix.value(row, *index);
                let mut codes = self.gap_spellings.numbers().iter().chain(&self.format.missing);
                if codes.any(|&code| matrix.rounded(code) == value) {
                    Cell::Gap
                } else {
                    Cell::of(value)
                }
            }
        }
    }

    /// The value in `row`: NaN for a gap, and for whatever
    /// [`require_numbers`](Self::require_numbers) refuses.
    #[inline]
    pub fn number(&self, row: usize) -> f64 {
        self.cell(row).number()
    }

    /// Fills `out` with the [`number`](Self::number)s of these `rows`.
    pub fn gather(&self, rows: &[u32], out: &mut [f64]) {
        match &self.data {
            Data::Matrix(matrix, index) if self.is_plain && matrix.all_finite => {
                matrix.copy_column(out, rows, *index)
            }
            _ => {
                let numbers = self.numbers_in(rows.iter().map(|&row| row as usize));
                out.iter_mut().zip(numbers).for_each(|(out, number)| *out = number);
            }
        }
    }

    /// The [`number`](Self::number)s of many rows, with the usual case inlined.
    #[inline]
    pub(crate) fn numbers_in(
        &self,
        rows: impl Iterator<Item = usize> + Clone,
    ) -> impl Iterator<Item = f64> + Clone {
        let plain = match &self.data {
            Data::Text(cells) if self.is_plain => Some(&**cells),
            _ => None,
        };
        rows.map(move |row| match plain.filter(|cells| row < cells.len()).map(|it| it.get(row)) {
            Some(Stored::Number(number)) if number.value.is_finite() => number.value,
            _ => self.number(row),
        })
    }

    /// The [`spelling`](Self::spelling) of `row`, or `None` for a gap.
    pub fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        (self.cell(row) != Cell::Gap).then(|| self.spelling(row))
    }

    /// The cell as the file has it, gaps included, without the spaces around it.
    ///
    /// Only a column with many long numbers gives their shortest form instead, and
    /// [`Reader::as_text`](crate::Reader::as_text) prevents that.
    pub fn spelling(&self, row: usize) -> Cow<'_, str> {
        match &self.data {
            Data::Text(cells) if row >= cells.len() => "".into(),
            Data::Text(cells) => cells.spelling(row),
            Data::Matrix(matrix, index) => matrix.spelling(row, *index).into(),
        }
    }

    /// Fails at the first cell that is a word or a [`Flaw`], and names its file, line and column.
    pub fn require_numbers(&self) -> Result<()> {
        let Some(row) = self.tally().first_flaw else { return Ok(()) };
        let cell = self.spelling(row).into_owned();
        let problem = match (self.cell(row), self.origin.guessed_encoding) {
            (Cell::Flawed(Flaw::Infinite), _) => Problem::Infinite(cell),
            (Cell::Flawed(Flaw::Ambiguous), _) => Problem::AmbiguousNumber(cell),
            (Cell::Flawed(Flaw::OtherMark), _) => Problem::MixedMarks(cell),
            (Cell::Flawed(Flaw::OtherUnit), _) => {
                let second = read_numeral(&cell).and_then(|numeral| numeral.unit);
                Problem::MixedUnits { first: self.format.unit, second, cell }
            }
            (_, Some(encoding)) if !cell.is_ascii() => {
                Problem::PerhapsMisdecoded { cell, encoding }
            }
            _ if decoration(&cell).is_some() => Problem::DecoratedNumber(cell),
            _ => Problem::NotANumber(cell),
        };
        Err(self.error_at(row, problem))
    }

    pub(crate) fn error_at(&self, row: usize, problem: Problem) -> ReadError {
        self.origin.error_at(row, problem).in_column(&self.name)
    }

    /// A number that two rows share only if they are spelled alike.
    pub(super) fn key(&self, row: usize) -> u64 {
        match &self.data {
            Data::Text(cells) => cells.key(row),
            Data::Matrix(matrix, index) => matrix.value(row, *index).to_bits(),
        }
    }

    /// The finite numbers, in order.
    pub(crate) fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.numbers_in(0..self.len()).filter(|value| !value.is_nan())
    }

    /// The distinct cells that are neither numbers nor gaps.
    pub(crate) fn distinct_words(&self) -> impl Iterator<Item = &str> {
        let cells = if let Data::Text(cells) = &self.data { Some(cells) } else { None };
        let words = cells.into_iter().flat_map(|cells| cells.words()).zip(&*self.meanings);
        words.filter(|(_, meaning)| **meaning == Cell::Word).map(|(word, _)| word)
    }

    pub(super) fn tally(&self) -> Tally {
        *self.cache.tally.get_or_init(|| {
            let all_finite = match &self.data {
                Data::Text(_) => self.meanings.iter().all(|it| matches!(it, Cell::Number(_))),
                Data::Matrix(matrix, _) => matrix.all_finite,
            };
            let mut tally = Tally::default();
            for row in 0..if all_finite && self.is_plain { 0 } else { self.len() } {
                match self.cell(row) {
                    Cell::Number(_) => {}
                    Cell::Gap => tally.gaps += 1,
                    flaw => {
                        tally.words += usize::from(flaw == Cell::Word);
                        tally.first_flaw.get_or_insert(row);
                    }
                }
            }
            tally
        })
    }
}
