//! Deciding how each column is used.

use std::collections::HashSet;

use nn_io::{Categories, Column, ColumnKind, Encoding, Table};

use super::usage::InputKinds;
use crate::{error::Error, format::list, note::Note, options::Options, role::Role};

/// How one column was used.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColumnUse {
    /// Its name.
    pub name: String,
    /// Its role.
    pub role: Role,
    /// How many of its cells are gaps.
    pub gaps: usize,
    /// Whether its long tail was [compressed](nn_io::Compression).
    pub compressed: bool,
}

/// An input column, with its categories unless it holds numbers.
#[derive(Debug)]
pub(crate) struct InputColumn {
    pub index: usize,
    pub categories: Option<Categories>,
}

/// The role of every column, and the inputs in order.
#[derive(Debug)]
pub(crate) struct Selection {
    pub roles: Vec<Role>,
    /// Empty when going on from a model, whose encoding has them.
    pub inputs: Vec<InputColumn>,
}

pub(crate) fn find_all(table: &Table, names: &[String]) -> Result<Vec<usize>, Error> {
    let found = names.iter().map(|name| table.find(name)).collect::<Result<Vec<_>, _>>()?;
    let mut seen = vec![false; table.columns().len()];
    match found.iter().find(|&&index| std::mem::replace(&mut seen[index], true)) {
        Some(&twice) => Err(Error::column(&table.columns()[twice], "is named twice")),
        None => Ok(found),
    }
}

impl Selection {
    /// `taken` are the columns that already have another role than input.
    pub fn choose(
        table: &Table,
        options: &Options<'_>,
        taken: &[(usize, Role)],
        kinds: InputKinds,
    ) -> Result<Self, Error> {
        let columns = table.columns();
        let mut roles: Vec<Option<Role>> = vec![None; columns.len()];
        let ignored =
            find_all(table, &options.ignore)?.into_iter().map(|index| (index, Role::Ignored));
        for (index, role) in taken.iter().copied().chain(ignored) {
            if let Some(first) = roles[index].replace(role) {
                return Err(two_roles(&columns[index], first, role));
            }
        }
        let named = find_all(table, &options.inputs)?;
        let categorical = find_all(table, &options.categorical)?;
        for &index in &named {
            let is_date = columns[index].kind() == ColumnKind::Date && !columns[index].is_numeric();
            match roles[index] {
                None if is_date => {
                    return Err(Error::column(
                        &columns[index],
                        "holds dates, which cannot be an input; add a column of numbers, such as the day of the year",
                    ));
                }
                None => {
                    roles[index] = Some(as_input(&columns[index], categorical.contains(&index)))
                }
                // A series' targets are its inputs too, and are added later.
                Some(Role::Target) if kinds == InputKinds::WithPastTargets => {}
                Some(first) => return Err(two_roles(&columns[index], first, "input")),
            }
        }
        let guess = |index: usize| match categorical.contains(&index) {
            _ if !named.is_empty() || table.declared_targets().contains(&index) => Role::Ignored,
            true => Role::Category,
            false => guess(&columns[index], kinds),
        };
        let mut roles: Vec<Role> = roles
            .into_iter()
            .enumerate()
            .map(|(index, role)| role.unwrap_or_else(|| guess(index)))
            .collect();
        if let Some(&index) = categorical
            .iter()
            .find(|&&index| !matches!(roles[index], Role::Category | Role::Target | Role::Label))
        {
            return Err(Error::column(
                &columns[index],
                "is marked as categorical, but is no input",
            ));
        }

        let is_input = |role: &Role| matches!(role, Role::Number | Role::Category);
        if !roles.iter().any(is_input) && kinds != InputKinds::WithPastTargets {
            // With nothing else to go by, a count such as 1, 2, 3 is the x of a curve.
            let count = (0..columns.len())
                .rfind(|&index| roles[index] == Role::Id && columns[index].is_numeric());
            if let Some(index) = count {
                roles[index] = Role::Number;
            }
        }
        let order: Vec<usize> = if named.is_empty() { (0..columns.len()).collect() } else { named };
        let inputs = order.into_iter().filter(|&index| is_input(&roles[index]));
        let inputs = inputs
            .map(|index| InputColumn {
                index,
                categories: (roles[index] == Role::Category).then(|| columns[index].categories()),
            })
            .collect();
        Ok(Self { roles, inputs })
    }

    /// The columns that an existing encoding reads.
    pub fn of_encoding(
        table: &Table,
        encoding: &Encoding,
        taken: &[(usize, Role)],
    ) -> Result<Self, Error> {
        let mut roles = vec![Role::NotInModel; table.columns().len()];
        for input in &encoding.inputs {
            roles[table.find_name(&input.name)?] =
                if input.coding.labels().is_none() { Role::Number } else { Role::Category };
        }
        taken.iter().for_each(|&(index, role)| roles[index] = role);
        Ok(Self { roles, inputs: Vec::new() })
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&index| self.roles[index] == role)
    }

    pub fn require_inputs(&self, table: &Table) -> Result<(), Error> {
        let reasons = (table.columns().iter().zip(&self.roles))
            .map(|(column, role)| format!("\"{}\": {role}", nn_io::printable(column.name())));
        if self.inputs.is_empty() {
            Err(Error::NoInputs { reasons: list(reasons) })
        } else {
            Ok(())
        }
    }

    pub fn uses(&self, table: &Table, encoding: &Encoding) -> Vec<ColumnUse> {
        let compressed: HashSet<&str> = (encoding.inputs.iter())
            .filter_map(|input| input.coding.is_compressed().then_some(input.name.as_str()))
            .collect();
        let usage = |(column, &role): (&Column, &Role)| ColumnUse {
            name: column.name().to_owned(),
            role,
            gaps: column.gaps(),
            compressed: compressed.contains(column.name()),
        };
        table.columns().iter().zip(&self.roles).map(usage).collect()
    }

    pub fn notes(&self, table: &Table) -> Vec<Note> {
        let mut notes: Vec<Note> = Vec::new();
        for (column, &role) in
            table.columns().iter().zip(&self.roles).filter(|(_, role)| role.is_guessed_away())
        {
            match notes
                .iter_mut()
                .find(|note| matches!(note, Note::LeftOut { role: known, .. } if *known == role))
            {
                Some(Note::LeftOut { columns, .. }) => columns.push(column.name().to_owned()),
                _ => notes.push(Note::LeftOut { columns: vec![column.name().to_owned()], role }),
            }
        }
        notes.extend(
            self.inputs.iter().filter_map(|input| {
                merged(&table.columns()[input.index], input.categories.as_ref()?)
            }),
        );
        notes
    }
}

fn two_roles(column: &Column, first: Role, second: impl ToString) -> Error {
    Error::TwoRoles { column: column.name().to_owned(), first, second: second.to_string() }
}

/// The note on spellings that were taken as one label.
pub(super) fn merged(column: &Column, categories: &Categories) -> Option<Note> {
    (!categories.merged.is_empty()).then(|| Note::Merged {
        column: column.name().to_owned(),
        spellings: categories.merged.clone(),
    })
}

/// A flawed column of numbers stays one, so that its flaw is named and not made a category.
fn as_input(column: &Column, categorical: bool) -> Role {
    if !categorical && (column.is_numeric() || column.kind() == ColumnKind::FlawedNumber) {
        Role::Number
    } else {
        Role::Category
    }
}

fn guess(column: &Column, kinds: InputKinds) -> Role {
    match column.kind() {
        ColumnKind::Constant | ColumnKind::Category
            if kinds == InputKinds::Cells && column.is_numeric() =>
        {
            Role::Number
        }
        ColumnKind::Number | ColumnKind::FlawedNumber => Role::Number,
        ColumnKind::Id => Role::Id,
        ColumnKind::Date => Role::Date,
        ColumnKind::FreeText => Role::FreeText,
        ColumnKind::Constant => Role::Constant,
        ColumnKind::Empty => Role::Empty,
        _ if matches!(kinds, InputKinds::NumbersAndCategories | InputKinds::WithPastTargets) => {
            Role::Category
        }
        _ => Role::Text,
    }
}
