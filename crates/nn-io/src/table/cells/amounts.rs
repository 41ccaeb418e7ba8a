//! Columns of money and percentages. Their cells are words until the whole column has been seen,
//! so they keep their spelling and cost other columns nothing.

use super::Cells;
use crate::Decimal;
use crate::table::meaning::{Cell, CellRules};
use crate::text::amount::{divisor, read_amount};
use crate::text::number::Reading;

impl Cells {
    /// Turns amounts into numbers, if most words are amounts and all of those have one unit: the
    /// `earlier` one, if rows above these had any. `is_local` says that commas may be decimal marks.
    pub fn read_amounts(&mut self, rules: &CellRules, earlier: Option<&str>, is_local: bool) {
        let has_amounts = self.has_mostly_amounts() && (is_local || !self.has_only_pairs());
        if !has_amounts && earlier != Some("%") {
            return;
        }
        let unit: Box<str> = earlier.or_else(|| self.signs().next()).unwrap_or_default().into();
        if let Some(row) = self.first_row_not_in(&unit) {
            self.clash = Some((row, unit));
            return;
        }
        self.unit = Some(unit);
        let mut words = std::mem::take(&mut self.words);
        for (word, cell) in words.iter_mut().filter(|(_, cell)| **cell == Cell::Word) {
            if let Some(amount) = read_amount(word) {
                *cell = self.meaning(amount.reading, rules);
            }
        }
        self.words = words;
    }

    /// Turns settled percentages into fractions.
    pub(super) fn scale_amounts(&mut self) {
        let divisor = divisor(self.unit());
        for cell in self.words.values_mut() {
            if let Cell::Number(value) = cell {
                *value /= divisor;
            }
        }
    }

    /// The sign beside its numbers, such as `$` or `%`.
    pub fn unit(&self) -> Option<&str> {
        self.unit.as_deref().filter(|unit| !unit.is_empty())
    }

    /// The first row that is not in the unit of the others, and that unit.
    pub fn clash(&self) -> Option<(usize, &str)> {
        self.clash.as_ref().map(|(row, unit)| (*row, &**unit))
    }

    /// The spelling and value of its first amount.
    pub fn first_amount(&self) -> Option<(&str, f64)> {
        self.unit.as_ref()?;
        let mut numbers = self.words.iter().map(|(word, cell)| (&**word, cell.number()));
        numbers.find(|(word, value)| !value.is_nan() && read_amount(word).is_some())
    }

    fn signs(&self) -> impl Iterator<Item = &str> {
        let units = self.words().filter_map(read_amount).map(|amount| amount.unit);
        units.filter(|unit| !unit.is_empty())
    }

    fn has_mostly_amounts(&self) -> bool {
        let vote = |word| if read_amount(word).is_some() { 1 } else { -1 };
        self.words().take(8).any(|word| vote(word) > 0) && self.words().map(vote).sum::<i64>() >= 0
    }

    /// Whether cells such as `(1,2)` may be points, since no other number stands among them.
    fn has_only_pairs(&self) -> bool {
        let is_pair = |word| {
            read_amount(word).is_some_and(|amount| {
                matches!(amount.reading, Reading::Sure { proves: Some(Decimal::Comma), .. })
            })
        };
        self.signs().next().is_none()
            && self.words().any(is_pair)
            && !(0..self.len()).any(|row| self.is_bare_number(row))
    }

    fn first_row_not_in(&self, unit: &str) -> Option<usize> {
        // Beside `12%`, a bare `0.5` could be either half or half a percent.
        let takes_bare = unit != "%";
        let is_other = |word: &str| {
            read_amount(word).is_some_and(|a| a.unit != unit && !(takes_bare && a.unit.is_empty()))
        };
        let has_other = self.words().any(is_other);
        (0..self.len()).find(|&row| match self.cell(row) {
            Cell::Word => has_other && is_other(&self.spelling(row)),
            _ => !takes_bare && self.is_bare_number(row),
        })
    }

    fn is_bare_number(&self, row: usize) -> bool {
        matches!(self.cell(row), Cell::Number(value) | Cell::Ambiguous { value, .. } if value != 0.0)
    }
}
