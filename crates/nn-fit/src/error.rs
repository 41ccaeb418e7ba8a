//! Why a table cannot be fitted or scored.

use nn_io::printable;

use crate::{format::rounded, role::Role};

/// Bad settings, a table that does not suit them, or a run that failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the variants and fields are")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] nn_io::Error),
    #[error(transparent)]
    Learn(#[from] nn_learn::Error),
    #[error(transparent)]
    Setting(nn_core::Error),
    #[error("--{option} does not apply to {context}")]
    NotApplicable { option: &'static str, context: &'static str },
    #[error("a weight decay of {decay} would take more than the whole of each weight in one update; at a learning rate of {rate}, it must be below {}", rounded(1.0 / rate))]
    DecayTooStrong { decay: f64, rate: f64 },
    #[error("name the column to predict (--target); the columns are {columns}")]
    NoTarget { columns: String },
    #[error("column \"{}\" {problem}", printable(column))]
    Column { column: String, problem: &'static str },
    #[error("column \"{}\" is given two roles: {first} and {second}", printable(column))]
    TwoRoles { column: String, first: Role, second: String },
    #[error("no column is left as an input ({reasons}); name the inputs with --inputs")]
    NoInputs { reasons: String },
    #[error("{purpose} needs at least {needed} {what}, but there are {found}")]
    TooFew { purpose: &'static str, what: &'static str, needed: usize, found: usize },
    #[error("the model to go on from is of family {found}, not {expected}")]
    OtherFamily { expected: &'static str, found: &'static str },
    #[error(
        "line {line}: the model to go on from has no class \"{}\"; train a new one",
        printable(label)
    )]
    NewClass { line: usize, label: String },
    #[error(
        "line {line}, column \"{}\": expected {expected}, found \"{}\"",
        printable(column),
        printable(found)
    )]
    Cell { line: usize, column: String, expected: &'static str, found: String },
    #[error(
        "line {line}: the times in column \"{}\" run backward, and rows are taken in file order; sort them oldest first, or --ignore the column",
        printable(column)
    )]
    Backward { line: usize, column: String },
}

impl Error {
    /// Whether the settings are at fault, whatever the data.
    pub fn is_bad_setting(&self) -> bool {
        use nn_learn::Error::{GrowingTorus, NotProbabilities, Threshold};
        matches!(
            self,
            Self::Setting(_)
                | Self::NotApplicable { .. }
                | Self::DecayTooStrong { .. }
                | Self::NoTarget { .. }
                | Self::TwoRoles { .. }
                | Self::OtherFamily { .. }
                | Self::Learn(Threshold | NotProbabilities(_) | GrowingTorus)
                | Self::Io(nn_io::Error::NotApplicable { .. })
        )
    }

    pub(crate) fn column(column: &nn_io::Column, problem: &'static str) -> Self {
        Self::Column { column: column.name().to_owned(), problem }
    }

    pub(crate) fn cell(
        table: &nn_io::Table,
        column: usize,
        row: usize,
        expected: &'static str,
    ) -> Self {
        let column = &table.columns()[column];
        Self::Cell {
            line: table.line(row),
            column: column.name().to_owned(),
            expected,
            found: column.spelling(row).into_owned(),
        }
    }

    pub(crate) fn at_least(
        needed: usize,
        found: usize,
        what: &'static str,
        purpose: &'static str,
    ) -> Result<(), Self> {
        if found >= needed { Ok(()) } else { Err(Self::TooFew { purpose, what, needed, found }) }
    }
}

impl From<nn_io::ReadError> for Error {
    fn from(error: nn_io::ReadError) -> Self {
        Self::Io(error.into())
    }
}

impl From<nn_core::Error> for Error {
    fn from(error: nn_core::Error) -> Self {
        Self::Learn(error.into())
    }
}

impl From<nn_core::math::Error> for Error {
    fn from(error: nn_core::math::Error) -> Self {
        Self::Learn(error.into())
    }
}

/// Refuses the first of these options that was given.
pub(crate) fn refuse(context: &'static str, options: &[(&'static str, bool)]) -> Result<(), Error> {
    match options.iter().find(|(_, given)| *given) {
        Some(&(option, _)) => Err(Error::NotApplicable { option, context }),
        None => Ok(()),
    }
}

/// Checks a number, if it was given.
pub(crate) fn check(
    what: &'static str,
    expected: &'static str,
    value: Option<f64>,
    in_range: impl Fn(f64) -> bool,
) -> Result<(), Error> {
    value.map_or(Ok(()), |value| {
        nn_core::Error::check_value(what, expected, value, in_range(value)).map_err(Error::Setting)
    })
}

/// Checks that a count, if it was given, is from 1 to `limit`.
pub(crate) fn check_count(
    what: &'static str,
    limit: usize,
    count: Option<usize>,
) -> Result<(), Error> {
    count.map_or(Ok(()), |count| {
        nn_core::Error::check_limit(what, limit, count).map_err(Error::Setting)
    })
}
