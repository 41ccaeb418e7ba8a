//! Where a column's label changes, as from one sequence to the next.

use super::column::Column;
use crate::cell::vocabulary::is_same_label;

/// Follows a column's label row by row, also from one chunk to the next.
#[derive(Debug, Default)]
pub struct Changes {
    label: Option<String>,
}

impl Changes {
    /// Whether this row, which follows those asked about so far, has a new label.
    pub fn at(&mut self, column: &Column, row: usize) -> bool {
        let Some(label) = column.text(row) else { return false };
        let is_new = self.label.as_ref().is_none_or(|last| !is_same_label(last, &label));
        if is_new {
            self.label = Some(label.into_owned());
        }
        is_new
    }
}

impl Column {
    /// The rows whose label is not that of the row above; above the first is `before`. A gap is no
    /// change, as where a name is written on a sequence's first row only.
    ///
    /// ```
    /// let shop = nn_table::Column::words("shop", ["east", "", "East", "west"]);
    /// assert_eq!((shop.changes(None), shop.changes(Some("east"))), (vec![0, 3], vec![3]));
    /// ```
    pub fn changes(&self, before: Option<&str>) -> Vec<usize> {
        let mut changes = Changes { label: before.map(String::from) };
        (0..self.len()).filter(|&row| changes.at(self, row)).collect()
    }
}
