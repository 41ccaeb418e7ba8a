//! Joining inputs to targets that were stored apart from them.

use super::column::Role;
use super::error::{Problem, Result};
use super::{Column, ColumnKind, ReadNote, Table};

impl Table {
    /// Appends the columns of `targets`, row for row, and declares them the targets.
    ///
    /// Columns without a header are named `target`, or `target1`, `target2`…, and become one column
    /// of classes if they are one-hot. An id column of `targets` is left out, and must agree with
    /// a column of the same name here.
    pub fn with_targets(mut self, mut targets: Table) -> Result<Table> {
        if targets.rows != self.rows {
            let problem = Problem::RowCount { expected: self.rows, found: targets.rows };
            return Err(targets.origin.error(problem));
        }
        let is_id = |column: &Column| column.kind() == ColumnKind::Id;
        if targets.has_header && !targets.columns.iter().all(is_id) {
            for id in targets.columns.extract_if(.., |column| is_id(column)) {
                self.check_same_order(&id)?;
            }
        }
        if !targets.has_header {
            if let Some(classes) = one_hot_classes(&targets.columns) {
                targets.notes.push(ReadNote::OneHotTargets { classes: targets.columns.len() });
                targets.columns = vec![classes];
            }
            let several = targets.columns.len() > 1;
            for (column, number) in targets.columns.iter_mut().zip(1..) {
                column.name = if several { format!("target{number}") } else { "target".into() };
            }
        }
        self.targets = (self.columns.len()..).take(targets.columns.len()).collect();
        self.columns.append(&mut targets.columns);
        self.notes.append(&mut targets.notes);
        self.make_names_unique();
        Ok(self)
    }

    fn check_same_order(&self, id: &Column) -> Result<()> {
        let Some(own) = self.index().by_name(id.name()) else { return Ok(()) };
        let own = &self.columns[own];
        let differs =
            |&row: &usize| own.number(row) != id.number(row) && own.text(row) != id.text(row);
        let Some(row) = (0..self.rows).find(differs) else { return Ok(()) };
        let (expected, found) = (own.spelling(row).into(), id.spelling(row).into());
        Err(id.origin.error_at(row, Problem::OtherOrder { expected, found }).in_column(id.name()))
    }
}

/// The position of each row's 1, if every row has one and is otherwise 0 or -1.
fn one_hot_classes(columns: &[Column]) -> Option<Column> {
    let [first, _, ..] = columns else { return None };
    let class = |row| {
        let values = columns.iter().map(|column| column.number(row)).enumerate();
        let mut high = values.filter(|&(_, value)| value != 0.0 && value != -1.0);
        let (class, value) = high.next()?;
        (value == 1.0 && high.next().is_none()).then(|| class.to_string())
    };
    let mut classes = Column::words("", (0..first.len()).map_while(class));
    (classes.role, classes.origin) = (Role::Classes, first.origin.clone());
    (classes.len() == first.len()).then_some(classes)
}
