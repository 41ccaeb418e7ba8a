//! Deciding each column's format from what its cells, and the rest of its file, show.

use super::cells::Cells;
use crate::cell::number::Mark;
use crate::cell::numeral::{Numeral, read_numeral};
use crate::cell::{Cell, CellFormat, Decimal, Flaw, Gaps, Unit};

/// Among more distinct words than this, a number is a code or a version, and proves nothing.
const MOST_WORDS: usize = 5;

/// Which of the two marks have been seen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Marks {
    pub point: bool,
    pub comma: bool,
}

/// What the cells of one column show of how it is written.
#[derive(Debug, Default)]
pub(crate) struct Evidence {
    proved: Marks,
    /// The marks in cells such as `1,234`.
    ambiguous: Marks,
    is_grouped: bool,
    /// The first that any cell has.
    unit: Option<Unit>,
    words: usize,
}

/// What a whole file shows of its decimal mark.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dialect {
    /// What the user said.
    pub given: Option<Decimal>,
    pub proved: Marks,
    /// Such files come from where a point separates thousands.
    pub has_semicolons: bool,
}

impl Marks {
    fn add(&mut self, mark: Decimal) {
        self.point |= mark == Decimal::Point;
        self.comma |= mark == Decimal::Comma;
    }

    fn has(self, mark: Decimal) -> bool {
        if mark == Decimal::Point { self.point } else { self.comma }
    }

    pub fn only(self) -> Option<Decimal> {
        match (self.point, self.comma) {
            (true, false) => Some(Decimal::Point),
            (false, true) => Some(Decimal::Comma),
            _ => None,
        }
    }
}

impl Evidence {
    pub fn of(cells: &Cells, gaps: &Gaps) -> Self {
        let mut evidence = Self::default();
        cells.examples().for_each(|number| evidence.add(Numeral { number, unit: None }));
        for word in cells.words().filter(|word| !gaps.contains(word)) {
            match read_numeral(word) {
                // `(1,2)` may as well be a pair, so it says nothing of the mark.
                Some(Numeral { unit: None, number }) if word.starts_with('(') => {
                    evidence.is_grouped |= number.is_grouped;
                }
                Some(numeral) => evidence.add(numeral),
                None => evidence.words += 1,
            }
        }
        evidence
    }

    fn add(&mut self, Numeral { number, unit }: Numeral) {
        match number.mark {
            Mark::None => {}
            Mark::Proves(mark) => self.proved.add(mark),
            Mark::Ambiguous(mark) => self.ambiguous.add(mark),
        }
        self.is_grouped |= number.is_grouped;
        self.unit = self.unit.or(unit);
    }

    /// Whether `format` reads some cell such as `1,234` as thousands.
    pub fn has_lone_separator(&self, format: &CellFormat) -> bool {
        format.thousands && format.decimal.is_some_and(|mark| self.ambiguous.has(mark.other()))
    }

    /// Whether some cell has thousands separators, going by `format`.
    pub fn has_thousands(&self, format: &CellFormat) -> bool {
        self.is_grouped || self.has_lone_separator(format)
    }
}

impl Dialect {
    /// The same, with what these columns prove.
    pub fn shown_by<'e>(mut self, columns: impl IntoIterator<Item = &'e Evidence>) -> Self {
        for column in columns.into_iter().filter(|column| column.words <= MOST_WORDS) {
            self.proved.point |= column.proved.point;
            self.proved.comma |= column.proved.comma;
        }
        self
    }

    /// A column's own numbers show its decimal mark, or else the file's do. Thousands are read only
    /// where the whole file agrees.
    pub fn format(self, column: &Evidence) -> CellFormat {
        let is_dollars_or_pounds = matches!(column.unit, Some(Unit::Currency("$" | "£")));
        let is_money = matches!(column.unit, Some(Unit::Currency(_)));
        let (decimal, thousands) = if self.given.is_some() {
            (self.given, true)
        } else if column.proved != Marks::default() {
            (column.proved.only(), column.proved == self.proved)
        } else if self.proved != Marks::default() {
            (self.proved.only(), true)
        } else if self.has_semicolons || (is_money && !is_dollars_or_pounds) {
            (None, false)
        } else {
            (Some(Decimal::Point), is_dollars_or_pounds)
        };
        CellFormat { decimal, thousands, unit: column.unit, ..CellFormat::default() }
    }
}

/// Whether any of the `cells` has this flaw under `format`.
pub(crate) fn has_flaw(cells: &Cells, format: &CellFormat, gaps: &Gaps, flaw: Flaw) -> bool {
    (0..cells.len()).any(|row| format.read(&cells.spelling(row), gaps) == Cell::Flawed(flaw))
}
