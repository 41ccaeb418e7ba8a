//! How the command ends when it does not succeed.

use std::io;

pub const INTERRUPTED: u8 = 130;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Library(#[from] nn_fit::Error),
    #[error(transparent)]
    Plot(#[from] nn_plot::Error),
    #[error("{0}")]
    Usage(String),
    #[error("interrupted")]
    Interrupted,
}

impl Failure {
    /// Whether whoever was reading the output has all that they wanted.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Library(nn_fit::Error::Io(nn_io::Error::Io(error)))
            if error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// The exit status: 1 for bad data or a failed run, 2 for bad arguments.
    pub fn status(&self) -> u8 {
        match self {
            Self::Interrupted => INTERRUPTED,
            Self::Library(error) if !error.is_bad_setting() => 1,
            Self::Plot(error) if !error.is_bad_setting() => 1,
            _ => 2,
        }
    }
}

impl From<nn_io::Error> for Failure {
    fn from(error: nn_io::Error) -> Self {
        Self::Library(error.into())
    }
}

impl From<nn_io::ReadError> for Failure {
    fn from(error: nn_io::ReadError) -> Self {
        Self::Library(error.into())
    }
}

impl From<nn_io::OutputError> for Failure {
    fn from(error: nn_io::OutputError) -> Self {
        nn_io::Error::from(error).into()
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        nn_io::Error::from(error).into()
    }
}
