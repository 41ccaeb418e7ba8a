//! How the text of a column's cells becomes values.

use super::gaps::Gaps;
use super::number::{Decimal, Mark};
use super::numeral::{Numeral, Unit, read_numeral};
use crate::text::trim;

/// What a cell means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    /// A missing value.
    Gap,
    /// A finite number.
    Number(f64),
    /// Any other text, dates included.
    Word,
    /// A number that cannot be used.
    Flawed(Flaw),
}

/// Why a number cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// It is infinite.
    Infinite,
    /// It is like `1,234`, and nothing says what the mark is.
    Ambiguous,
    /// Its decimal mark is not the column's.
    OtherMark,
    /// Its unit is not the column's.
    OtherUnit,
}

/// How to read `01/02/2024`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// As the first of February.
    DayFirst,
    /// As the second of January.
    MonthFirst,
}

/// How one column is written. The default is plain numbers with a decimal point.
///
/// ```
/// use nn_table::{Cell, CellFormat, Flaw, Gaps};
///
/// let mut format = CellFormat::default();
/// assert_eq!(format.read("1,234", &Gaps::default()), Cell::Flawed(Flaw::Ambiguous));
/// format.thousands = true;
/// assert_eq!(format.read("1,234", &Gaps::default()), Cell::Number(1234.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CellFormat {
    /// The decimal mark. If it is not known, either is taken, and `1.234` is ambiguous.
    pub decimal: Option<Decimal>,
    /// Whether the other mark separates thousands, even where it stands alone.
    pub thousands: bool,
    /// The unit. Beside money, and only there, numbers may also be bare.
    pub unit: Option<Unit>,
    /// The order of day and month, where the dates' spelling leaves that open.
    pub dates: Option<DateOrder>,
    /// The values that are codes for a missing one, such as −999.
    pub missing: Vec<f64>,
}

impl Default for CellFormat {
    fn default() -> Self {
        let decimal = Some(Decimal::Point);
        Self { decimal, thousands: false, unit: None, dates: None, missing: Vec::new() }
    }
}

impl Cell {
    /// The cell that holds `value`, for which NaN is a gap.
    #[inline]
    pub fn of(value: f64) -> Self {
        match value {
            _ if value.is_finite() => Self::Number(value),
            _ if value.is_nan() => Self::Gap,
            _ => Self::Flawed(Flaw::Infinite),
        }
    }

    /// Its number, or else NaN.
    #[inline]
    pub fn number(self) -> f64 {
        if let Self::Number(value) = self { value } else { f64::NAN }
    }
}

impl CellFormat {
    /// What a cell of this column means.
    pub fn read(&self, cell: &str, gaps: &Gaps) -> Cell {
        match read_numeral(trim(cell)) {
            _ if gaps.contains(cell) => Cell::Gap,
            Some(numeral) => self.value(numeral, gaps),
            None => Cell::Word,
        }
    }

    /// What a cell means that comes without a file, and its unit. Like a file of one row, it may
    /// show another decimal mark or unit than this format's.
    pub fn read_alone(&self, cell: &str, gaps: &Gaps) -> (Cell, Option<Unit>) {
        let Some(numeral) = read_numeral(trim(cell)).filter(|_| !gaps.contains(cell)) else {
            return (self.read(cell, gaps), None);
        };
        let Numeral { number, unit } = numeral;
        let decimal = if let Mark::Proves(mark) = number.mark { Some(mark) } else { self.decimal };
        if (decimal, unit) == (self.decimal, self.unit) {
            return (self.value(numeral, gaps), unit);
        }
        let shown = Self { decimal, unit, thousands: self.thousands, ..Self::default() };
        (self.unless_missing(shown.value(numeral, gaps)), unit)
    }

    /// What a number that a program gives means. It is taken as it is, in no unit.
    #[inline]
    pub fn read_number(&self, value: f64, gaps: &Gaps) -> Cell {
        if gaps.numbers().contains(&value) {
            Cell::Gap
        } else {
            self.unless_missing(Cell::of(value))
        }
    }

    #[inline]
    pub(crate) fn value(&self, Numeral { number, unit }: Numeral, gaps: &Gaps) -> Cell {
        // A user's gap is compared with what is written, so `-1` does not hide `-100%`.
        if gaps.numbers().contains(&number.value) && !unit.is_some_and(Unit::is_time) {
            return Cell::Gap;
        }
        let written = match (number.mark, self.decimal) {
            (Mark::Proves(mark), Some(decimal)) if mark != decimal => {
                return Cell::Flawed(Flaw::OtherMark);
            }
            (Mark::Ambiguous(mark), Some(decimal)) if mark != decimal && self.thousands => {
                (number.value * 1e3).round()
            }
            (Mark::Ambiguous(mark), decimal) if Some(mark) != decimal => {
                return Cell::Flawed(Flaw::Ambiguous);
            }
            _ => number.value,
        };
        let may_be_bare = written == 0.0 || matches!(self.unit, Some(Unit::Currency(_)));
        if unit != self.unit && !(unit.is_none() && may_be_bare) {
            return Cell::Flawed(Flaw::OtherUnit);
        }
        if unit == Some(Unit::Percent) {
            self.unless_missing(Cell::of(written / 100.0))
        } else if unit.is_some_and(Unit::is_time) {
            Cell::of(written)
        } else {
            self.read_number(written, gaps)
        }
    }

    #[inline]
    fn unless_missing(&self, cell: Cell) -> Cell {
        if self.missing.contains(&cell.number()) { Cell::Gap } else { cell }
    }
}
