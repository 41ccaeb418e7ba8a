//! Columns of money and percentages. Their cells are words until the whole column has been seen,
//! so they keep their spelling and cost other columns nothing.

use super::Cells;
use crate::table::meaning::{Cell, CellRules};
use crate::text::amount::{divisor, read_amount};

impl Cells {
    /// Turns amounts into numbers, if most words are amounts and all of those have one unit.
    pub fn read_amounts(&mut self, rules: &CellRules) {
        let Some(unit) = self.shared_unit() else { return };
        // Beside `12%`, a bare `0.5` could be either half or half a percent.
        if unit == "%" && (0..self.len()).any(|row| self.is_bare_number(row)) {
            return;
        }
        self.unit = Some(unit.into());
        let mut words = std::mem::take(&mut self.words);
        for (word, cell) in words.iter_mut().filter(|(_, cell)| **cell == Cell::Word) {
            if let Some(amount) = read_amount(word) {
                *cell = self.meaning(amount.reading, rules);
            }
        }
        self.words = words;
    }

    /// Turns settled percentages into fractions, where the column's `name` lets it.
    pub(super) fn scale_amounts(&mut self, name: &str) {
        let Some(unit) = &self.unit else { return };
        let divisor = divisor(unit, name);
        for cell in self.words.values_mut() {
            if let Cell::Number(value) = cell {
                *value /= divisor;
            }
        }
    }

    /// The sign beside its numbers, such as `$` or `%`.
    pub fn unit(&self) -> Option<&str> {
        self.unit.as_deref()
    }

    /// The spelling and value of its first amount.
    pub fn first_amount(&self) -> Option<(&str, f64)> {
        self.unit.as_ref()?;
        let mut numbers = self.words.iter().map(|(word, cell)| (&**word, cell.number()));
        numbers.find(|(word, value)| !value.is_nan() && read_amount(word).is_some())
    }

    fn shared_unit(&self) -> Option<&str> {
        let first = self.words().take(8).find_map(read_amount)?;
        let mut lead = 0;
        for word in self.words() {
            lead += match read_amount(word) {
                Some(amount) if amount.unit != first.unit => return None,
                Some(_) => 1,
                None => -1,
            };
        }
        (lead >= 0).then_some(first.unit)
    }

    fn is_bare_number(&self, row: usize) -> bool {
        matches!(self.cell(row), Cell::Number(value) | Cell::Ambiguous { value, .. } if value != 0.0)
    }
}
