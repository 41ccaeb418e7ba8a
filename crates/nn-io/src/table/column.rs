//! One named column.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::cells::Cells;
use super::error::{Problem, Result};
use super::kind::{self, ColumnKind};
use super::matrix::{Matrix, Values};
use super::meaning::{Cell, CellRules};
use super::origin::Origin;
use crate::Decimal;
use crate::text::amount::read_amount;
use crate::text::trim;

/// A column of numbers, words and gaps. Rows past its end read as gaps.
///
/// ```
/// let column = nn_io::Column::words("size", ["1.50", "NA", "2"]);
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
    tally: OnceLock<Tally>,
    kind: OnceLock<ColumnKind>,
}

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Cells(Cells),
    /// One column of a matrix that its neighbours share.
    Matrix(Arc<Matrix>, usize),
}

/// What the file's layout says of a column, beyond its name and cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    /// It has no name in a header that names others, as the index that pandas and R write.
    Unnamed,
    /// Part of an array or pattern, so neither an id nor a constant to leave out.
    Element,
    Pixel,
    /// Numbers that stand for classes.
    Classes,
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
        let matrix = Matrix::new(Values::Double(values), 1);
        Self::new(name.into(), Data::Matrix(Arc::new(matrix), 0), Role::Plain)
    }

    /// A column whose cells are read as those of a file, and keep their spelling.
    pub fn words(
        name: impl Into<String>,
        cells: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        Self::read(name.into(), cells, &CellRules::default())
    }

    pub(crate) fn read(
        name: String,
        cells: impl IntoIterator<Item = impl AsRef<str>>,
        rules: &CellRules,
    ) -> Self {
        let mut column = Cells::new(true);
        cells.into_iter().for_each(|cell| column.push(trim(cell.as_ref()), rules));
        column.read_amounts(rules, None, false);
        let unproved = column.ambiguous_mark().filter(|&mark| mark == Decimal::Point);
        column.settle(column.marks().only().or(unproved));
        Self::new(name, Data::Cells(column), Role::Plain)
    }

    pub(crate) fn new(name: String, data: Data, role: Role) -> Self {
        let (tally, kind) = (OnceLock::new(), OnceLock::new());
        Self { name, data, role, origin: Arc::default(), tally, kind }
    }

    /// The name in the header, or else `c1`, `c2`…
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        match &self.data {
            Data::Cells(cells) => cells.len(),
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

    /// The number of gaps.
    pub fn gaps(&self) -> usize {
        self.tally().gaps
    }

    /// What the column seems to hold.
    pub fn kind(&self) -> ColumnKind {
        *self.kind.get_or_init(|| kind::guess(self))
    }

    /// The value in `row`: NaN for a gap, and for whatever
    /// [`require_numbers`](Self::require_numbers) refuses.
    #[inline]
    pub fn number(&self, row: usize) -> f64 {
        self.cell(row).number()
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
            Data::Cells(cells) => cells.spelling(row),
            Data::Matrix(matrix, index) => matrix.spelling(row, *index).into(),
        }
    }

    /// Fails at the first cell that is a word, an infinity, an ambiguous `1,234` or in a second
    /// unit, and names its file, line and column.
    pub fn require_numbers(&self) -> Result<()> {
        let Some(row) = self.tally().first_flaw else { return Ok(()) };
        if let Some((row, unit)) = self.clash() {
            let cell = self.spelling(row).into_owned();
            let second = read_amount(&cell).map_or("", |amount| amount.unit).to_owned();
            let problem = Problem::MixedUnits { first: unit.into(), second, cell };
            return Err(self.origin.error_at(row, problem).in_column(&self.name));
        }
        let text = self.spelling(row).into_owned();
        let problem = match self.cell(row) {
            Cell::Infinite => Problem::Infinite(text),
            Cell::Ambiguous { .. } => Problem::AmbiguousNumber(text),
            _ if kind::decoration(&text).is_some() => Problem::DecoratedNumber(text),
            _ => Problem::NotANumber(text),
        };
        Err(self.origin.error_at(row, problem).in_column(&self.name))
    }

    #[inline]
    pub(crate) fn cell(&self, row: usize) -> Cell {
        match &self.data {
            Data::Cells(cells) => cells.cell(row),
            Data::Matrix(matrix, index) => Cell::of(matrix.value(row, *index)),
        }
    }

    /// Whether it holds money or percentages.
    pub(crate) fn has_unit(&self) -> bool {
        self.unit().is_some()
    }

    /// The sign beside its numbers, such as `$` or `%`.
    pub(crate) fn unit(&self) -> Option<&str> {
        if let Data::Cells(cells) = &self.data { cells.unit() } else { None }
    }

    /// The first row that is not in the unit of the others, and that unit.
    pub(super) fn clash(&self) -> Option<(usize, &str)> {
        if let Data::Cells(cells) = &self.data { cells.clash() } else { None }
    }

    /// A number that two rows share only if they are spelled alike.
    pub(super) fn key(&self, row: usize) -> u64 {
        match &self.data {
            Data::Cells(cells) => cells.key(row),
            Data::Matrix(matrix, index) => matrix.value(row, *index).to_bits(),
        }
    }

    /// The finite numbers, in order.
    pub(crate) fn values(&self) -> impl Iterator<Item = f64> + Clone {
        (0..self.len()).map(|row| self.number(row)).filter(|value| !value.is_nan())
    }

    pub(super) fn tally(&self) -> Tally {
        *self.tally.get_or_init(|| {
            let all_numbers = match &self.data {
                Data::Cells(cells) => cells.is_all_numbers(),
                Data::Matrix(matrix, _) => matrix.all_finite,
            };
            let mut tally = Tally::default();
            for row in 0..if all_numbers { 0 } else { self.len() } {
                match self.cell(row) {
                    Cell::Number(_) => {}
                    Cell::Gap => tally.gaps += 1,
                    flaw => {
                        tally.words += usize::from(flaw == Cell::Word);
                        tally.first_flaw.get_or_insert(row);
                    }
                }
            }
            tally.first_flaw = tally.first_flaw.or(self.clash().map(|(row, _)| row));
            tally
        })
    }
}
