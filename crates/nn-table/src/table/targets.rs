//! Joining inputs to targets that were stored apart from them.

use std::path::Path;

use super::Table;
use super::column::{Column, ColumnKind, Role};
use crate::cell::Vocabulary;
use crate::error::{Problem, Result};
use crate::note::ReadNote;

impl Table {
    /// Appends the columns of `targets`, row for row, and declares them the targets.
    ///
    /// Columns without a header are named `target`, or `target1`, `target2`…, and become one column
    /// of classes if they are one-hot. An id column of `targets` is left out, and must agree with
    /// a column of the same name here, or with the names of the images.
    pub fn with_targets(mut self, mut targets: Table) -> Result<Table> {
        if targets.rows != self.rows {
            let problem = Problem::RowCount { expected: self.rows, found: targets.rows };
            return Err(targets.origin.error(problem));
        }
        let has_header = targets.has_header();
        let is_id = |column: &Column| {
            (has_header && column.kind() == ColumnKind::Id) || self.names_the_files(column)
        };
        let mut is_checked = false;
        if !targets.columns.iter().all(is_id) {
            for id in targets.columns.extract_if(.., |column| is_id(column)) {
                is_checked |= self.check_same_order(&id)?;
            }
        }
        if !is_checked && !self.files.is_sorted() {
            self.notes.push(ReadNote::NumericOrder);
        }
        if !has_header {
            targets.name_as_targets();
        }
        // The images' own labels now only name them.
        for &label in self.targets.iter().filter(|_| !self.files.is_empty()) {
            self.columns[label].role = Role::RowNames;
            self.columns[label].cache = Default::default();
        }
        self.targets = (self.columns.len()..).take(targets.columns.len()).collect();
        self.columns.append(&mut targets.columns);
        self.notes.append(&mut targets.notes);
        self.make_names_unique();
        Ok(self)
    }

    fn name_as_targets(&mut self) {
        if let Some(classes) = one_hot_classes(&self.columns) {
            self.notes.push(ReadNote::OneHotTargets { classes: self.columns.len() });
            self.columns = vec![classes];
        }
        let several = self.columns.len() > 1;
        for (column, number) in self.columns.iter_mut().zip(1..) {
            column.name = if several { format!("target{number}") } else { "target".into() };
        }
    }

    /// Whether most cells of `column` are each the name of another image.
    fn names_the_files(&self, column: &Column) -> bool {
        let stems = Vocabulary::new(self.files.iter().map(|file| stem(file)));
        let mut named = vec![false; self.files.len()];
        for row in 0..self.files.len() {
            if let Some(file) = stems.position(&stem(&column.spelling(row))) {
                named[file] = true;
            }
        }
        named.iter().filter(|&&is_named| is_named).count() * 2 > named.len().max(2)
    }

    /// Fails if `id` disagrees with what names the rows here, and says whether anything does.
    fn check_same_order(&self, id: &Column) -> Result<bool> {
        let differs =
            |expected: &str, found: &str| Vocabulary::new([expected]).position(found).is_none();
        let mismatch = if self.names_the_files(id) {
            let mut files = self.files.iter().enumerate();
            let file = files.find(|(row, file)| differs(&stem(file), &stem(&id.spelling(*row))));
            file.map(|(row, file)| (row, file.clone()))
        } else if let Some(own) = self.index().by_name(id.name()).map(|at| &self.columns[at]) {
            let row = (0..self.rows)
                .find(|&row| own.number(row) != id.number(row) && own.text(row) != id.text(row));
            row.map(|row| (row, own.spelling(row).into_owned()))
        } else {
            return Ok(false);
        };
        let Some((row, expected)) = mismatch else { return Ok(true) };
        Err(id.error_at(row, Problem::OtherOrder { expected, found: id.spelling(row).into() }))
    }
}

/// A file's name without its folder and its ending, so that `7`, `7.png` and `images/7.png` agree.
fn stem(name: &str) -> String {
    let path = Path::new(name);
    let has_ending = path
        .extension()
        .is_some_and(|it| it.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic));
    let stem = if has_ending { path.file_stem() } else { path.file_name() };
    stem.unwrap_or_default().to_string_lossy().into_owned()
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
