//! Why a network cannot be trained.

/// Bad settings, data that does not fit, or a run that failed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range, or a size differs from the network's.
    #[error(transparent)]
    Invalid(#[from] nn_core::Error),
    /// A sample holds a value that cannot be learned from.
    #[error(
        "the {what} have {found} in row {row}, column {column}, where a finite number is needed"
    )]
    NotFinite {
        /// Which samples.
        what: &'static str,
        /// Counted from 0.
        row: usize,
        /// Counted from 0.
        column: usize,
        /// The value.
        found: f64,
    },
    /// A gradient rule met a threshold.
    #[error(
        "a threshold has no gradient to propagate back; train one layer of threshold units with \
         the Delta rule (a perceptron), and several with the genetic rule"
    )]
    Threshold,
    /// Cross-entropy was asked of outputs that are not probabilities.
    #[error("cross-entropy needs a sigmoid or softmax output, but the output is {0}")]
    NotProbabilities(nn_core::Activation),
    /// The error or the weights grew without bound. The network has its last good weights.
    #[error(
        "training diverged in epoch {epoch}; lower the learning rate, or scale the inputs and targets"
    )]
    Diverged {
        /// Counted from 1.
        epoch: usize,
    },
    /// Plain Hebbian learning made the weights overflow. The network has its last good weights.
    #[error(
        "the weights overflowed in epoch {epoch}, since the plain Hebb rule only ever strengthens \
         them; use Oja's or Sanger's rule, or a decay"
    )]
    Overflow {
        /// Counted from 1.
        epoch: usize,
    },
    /// A second-order rule would need too large a matrix.
    #[error(
        "Levenberg-Marquardt takes at most {limit} weights, but the network has {found}; use Adam or Rprop"
    )]
    TooManyWeights {
        /// The most that it takes.
        limit: usize,
        /// The network's count.
        found: usize,
    },
    /// A torus was asked to grow.
    #[error("a torus cannot grow; use a flat map")]
    GrowingTorus,
    /// A run was continued with another network or other data than it began with.
    #[error("this run began with a network or data of another shape")]
    OtherRun,
}

impl From<nn_math::Error> for Error {
    fn from(error: nn_math::Error) -> Self {
        Self::Invalid(error.into())
    }
}

pub(crate) fn check_positive(what: &'static str, value: f64) -> Result<(), Error> {
    Ok(nn_core::Error::check_value(what, "positive and finite", value, value > 0.0)?)
}

pub(crate) fn check_not_negative(what: &'static str, value: f64) -> Result<(), Error> {
    Ok(nn_core::Error::check_value(what, "0 or more, and finite", value, value >= 0.0)?)
}

pub(crate) fn check_fraction(what: &'static str, value: f64) -> Result<(), Error> {
    Ok(nn_core::Error::check_value(
        what,
        "from 0 up to, but not, 1",
        value,
        (0.0..1.0).contains(&value),
    )?)
}

pub(crate) fn check_count(what: &'static str, count: usize) -> Result<(), Error> {
    Ok(nn_core::Error::check_value(what, "1 or more", count as f64, count > 0)?)
}

pub(crate) fn check_size(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    Ok(nn_core::Error::check_size(what, expected, found)?)
}

/// With `gaps`, NaN is allowed.
pub(crate) fn check_finite<T: nn_math::Real>(
    what: &'static str,
    samples: &nn_math::Samples<'_, T>,
    gaps: bool,
) -> Result<(), Error> {
    if nn_math::vector::all_finite(samples.values()) {
        return Ok(());
    }
    let is_bad = |value: &T| !(value.is_finite() || gaps && value.is_gap());
    samples.values().iter().position(is_bad).map_or(Ok(()), |index| {
        let (row, column) = (index / samples.columns(), index % samples.columns());
        Err(Error::NotFinite { what, row, column, found: samples.values()[index].widen() })
    })
}
