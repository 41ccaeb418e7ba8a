//! A table with the roles of its columns decided.

use std::sync::OnceLock;

use nn_io::{Column, Table};

use super::{
    columns::{InputColumn, Selection},
    groups::RowGroups,
    rows::all_rows,
    target::Target,
    usage::{InputKinds, TableUse},
};
use crate::{error::Error, note::Note, options::Options, role::Role};

/// What is known of a table before any network is trained on it.
#[derive(Debug)]
pub struct Dataset<'a> {
    pub(crate) table: &'a Table,
    pub(crate) usage: TableUse,
    pub(crate) selection: Selection,
    pub(crate) target: Target,
    /// Found on first use, since a family that splits no rows need not hash them.
    groups: OnceLock<RowGroups>,
}

impl<'a> Dataset<'a> {
    /// `special_columns` is given the targets, and says which columns the family itself gives a role.
    pub(crate) fn new(
        table: &'a Table,
        options: &Options<'_>,
        usage: TableUse,
        special_columns: impl FnOnce(&[usize]) -> Result<Vec<(usize, Role)>, Error>,
    ) -> Result<Self, Error> {
        let targets = Target::columns(table, options, usage)?;
        let role = if usage.is_supervised() { Role::Target } else { Role::Label };
        let mut taken: Vec<_> = targets.iter().map(|&index| (index, role)).collect();
        if let Some(name) = &options.group {
            taken.push((table.find(name)?, Role::Group));
        }
        taken.extend(special_columns(&targets)?);

        let target = Target::read(table, options, targets, usage.target)?;
        if usage.is_supervised() {
            target.require(table)?;
        }
        let selection = match options.from {
            Some(model) => Selection::of_encoding(table, model.encoding(), &taken)?,
            None => {
                let mut selection = Selection::choose(table, options, &taken, usage.inputs)?;
                if usage.inputs == InputKinds::WithPastTargets {
                    let past = target.columns.iter().map(|&index| InputColumn {
                        index,
                        categories: target.classes().map(|_| table.columns()[index].classes()),
                    });
                    selection.inputs.splice(0..0, past);
                }
                selection.require_inputs(table)?;
                selection
            }
        };
        Ok(Self { table, usage, selection, target, groups: OnceLock::new() })
    }

    /// The table with its codes for a missing value as gaps, if the inputs or the targets have any.
    /// The cells of patterns have none.
    pub(crate) fn table_without_codes(&self) -> Option<Table> {
        let roles = [Role::Number, Role::Target]
            .into_iter()
            .filter(|_| self.usage.inputs != InputKinds::Cells);
        let table =
            self.table.with_missing_codes(roles.flat_map(|role| self.selection.with_role(role)));
        (table.notes().len() > self.table.notes().len()).then_some(table)
    }

    /// The first column with this role.
    pub(crate) fn column(&self, role: Role) -> Option<&'a Column> {
        self.selection.with_role(role).next().map(|index| &self.table.columns()[index])
    }

    pub(crate) fn groups(&self) -> &RowGroups {
        self.groups.get_or_init(|| RowGroups::find(self.table, &self.selection, &self.target))
    }

    /// The rows to learn from.
    pub(crate) fn usable_rows(&self) -> Vec<u32> {
        let mut rows = all_rows(self.table);
        if self.usage.is_supervised() && !self.usage.is_series() {
            rows.retain(|&row| self.target.is_complete(row));
        }
        rows
    }

    /// What was odd about the table, and what was decided for the user.
    pub(crate) fn notes(&self) -> Vec<Note> {
        let mut notes: Vec<Note> = self.table.notes().iter().cloned().map(Note::Read).collect();
        notes.extend(self.selection.notes(self.table));
        notes.extend(self.target.notes.iter().cloned());
        if self.usage.is_supervised() {
            let rows =
                (0..self.table.rows() as u32).filter(|&row| !self.target.is_complete(row)).count();
            notes.extend((rows > 0).then_some(Note::WithoutTarget { rows }));
        }
        notes
    }

    /// Checks that a test table has each column that is used, with numbers or values where they are needed.
    pub(crate) fn check_test_table(&self, test: &Table) -> Result<(), Error> {
        for (own, &role) in self.table.columns().iter().zip(&self.selection.roles) {
            if !matches!(role, Role::Number | Role::Category | Role::Target | Role::Sequence) {
                continue;
            }
            let column = &test.columns()[test.find_name(own.name())?];
            if role == Role::Number || (role == Role::Target && self.target.classes().is_none()) {
                column.require_numbers()?;
            }
            if role == Role::Target && column.classes().labels.is_empty() {
                return Err(Error::column(
                    column,
                    "is the target, but has no values in the test table",
                ));
            }
        }
        Ok(())
    }
}
