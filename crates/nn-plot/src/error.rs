//! Why a picture cannot be made.

use nn_io::printable;

use crate::Kind;

/// Anything that can go wrong between a model and a picture's file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the variants and fields are")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] nn_io::Error),
    #[error("the kind {kind} needs {needs}; {}", choices(alone, with_data))]
    Unsuitable { kind: Kind, needs: &'static str, alone: Vec<Kind>, with_data: Vec<Kind> },
    #[error("{option} applies to the kind {suits}, and this picture is {found}")]
    NotApplicable { option: &'static str, suits: Kind, found: Kind },
    #[error("expected one of {}, found \"{}\"", list(Kind::ALL), printable(.0))]
    UnknownKind(String),
    #[error("expected a file name that ends in {expected}, found \"{}\"", printable(found))]
    UnknownFormat { expected: &'static str, found: String },
    #[error("expected at least one {0} to draw, found none")]
    NoRows(&'static str),
    #[error("the PNG could not be made")]
    Png(#[source] Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Whether the fault lies in what was asked for, and not in the data or a file.
    pub fn is_bad_setting(&self) -> bool {
        !matches!(self, Self::Io(_) | Self::NoRows(_) | Self::Png(_))
            || matches!(self, Self::Io(nn_io::Error::NotApplicable { .. }))
    }

    pub(crate) fn io(error: impl Into<nn_io::Error>) -> Self {
        Self::Io(error.into())
    }
}

fn list(kinds: &[Kind]) -> String {
    kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ")
}

fn choices(alone: &[Kind], with_data: &[Kind]) -> String {
    match (list(alone), list(with_data)) {
        (alone, more) if more.is_empty() => format!("this model has: {alone}"),
        (alone, more) if alone.is_empty() => format!("with data this model has: {more}"),
        (alone, more) => format!("this model has: {alone}; and with data: {more}"),
    }
}
