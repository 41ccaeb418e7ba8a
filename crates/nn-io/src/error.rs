//! Why a model cannot be made, loaded or used.

use std::io;

use nn_table::printable;

use crate::output::OutputError;

/// Anything that can go wrong between a file and a prediction.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the variants and fields are")]
pub enum Error {
    #[cfg(feature = "table")]
    #[error(transparent)]
    Read(#[from] nn_table::ReadError),
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Network(#[from] nn_core::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{}: {error}", printable(file))]
    InFile { file: String, error: Box<Error> },

    #[error("this is not an nn model file")]
    NotAModel,
    #[error(
        "the model has format {found}, and this version of nn reads up to {newest}; upgrade nn"
    )]
    NewerFormat { found: u32, newest: u32 },
    #[error(
        "the model has a {what} that this version of nn does not know, \"{}\", so it may be of a newer format; upgrade nn",
        printable(name)
    )]
    UnknownPart { what: &'static str, name: String },
    #[error("the model file is cut short: it has {found} of its {expected} bytes")]
    Truncated { expected: u64, found: u64 },
    #[error("the model file is damaged: its checksum does not match")]
    Checksum,
    #[error("the model is malformed: {}", printable(.0))]
    Malformed(String),
    #[error("the model is inconsistent: {0}")]
    Inconsistent(&'static str),
    #[error("line {line}: expected {expected}, found {found}")]
    Codebook { line: usize, expected: String, found: String },

    #[error("column \"{}\" has {found} categories, past the limit of {limit}", printable(column))]
    TooManyCategories { column: String, found: usize, limit: usize },
    #[error(
        "{rows} rows of {width} encoded inputs are past the limit of {limit} numbers; leave out a column with many categories"
    )]
    TooManyNumbers { rows: usize, width: usize, limit: usize },
    #[error("column \"{}\": expected a number, found \"{}\"", printable(column), printable(found))]
    NotANumber { column: String, found: String },
    #[error(
        "column \"{}\": \"{}\" may have a decimal mark or separate thousands; write it as training did, or pass a number",
        printable(column),
        printable(found)
    )]
    AmbiguousNumber { column: String, found: String },
    #[error("{}column \"{}\": found \"{}\", but the model was trained on {}", at_line(*line), printable(column), printable(found), printable(trained))]
    OtherUnit { line: Option<usize>, column: String, found: String, trained: String },
    #[error("{}column \"{}\": {found:e} is too large to compute with", at_line(*line), printable(column))]
    TooLarge { line: Option<usize>, column: String, found: f64 },
    #[error("{}the network overflows, since an input lies far outside the training range", at_line(*line))]
    Overflow { line: Option<usize> },
    #[error("{what} needs {needs}")]
    NotApplicable { what: &'static str, needs: &'static str },
    #[error(
        "a {level} interval needs at least {needed} held-out rows, and the model has {found}; train on more rows, or ask for a lower level"
    )]
    TooFewForInterval { level: f64, needed: usize, found: usize },
    #[error("forecasting further needs future values of \"{}\", which the model does not predict; train it on the target alone", printable(.0))]
    NeedsFuture(String),
}

fn at_line(line: Option<usize>) -> String {
    line.map(|line| format!("line {line}, ")).unwrap_or_default()
}

impl Error {
    pub(crate) fn in_file(self, file: impl AsRef<std::path::Path>) -> Self {
        Self::InFile { file: file.as_ref().display().to_string(), error: Box::new(self) }
    }

    pub(crate) fn unless(holds: bool, otherwise: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Inconsistent(otherwise)) }
    }
}

impl From<nn_core::math::Error> for Error {
    fn from(error: nn_core::math::Error) -> Self {
        Self::Network(error.into())
    }
}
