//! Why a network cannot be built or run.

/// A network that cannot exist, or numbers that do not fit one.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A count differs from the network's.
    #[error("expected {expected} {what}, found {found}")]
    Size {
        /// What was counted.
        what: &'static str,
        /// The count that fits.
        expected: usize,
        /// The count given.
        found: usize,
    },
    /// A count is zero or above its limit.
    #[error("expected from 1 to {limit} {what}, found {found}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The most that there may be.
        limit: usize,
        /// The count given.
        found: usize,
    },
    /// A number is outside its range.
    #[error("{what} must be {expected}, but is {found}")]
    Value {
        /// What the number is.
        what: &'static str,
        /// What it may be.
        expected: &'static str,
        /// The number given.
        found: f64,
    },
    /// Softmax was asked for where it has no meaning.
    #[error("softmax is only for an output layer of two or more units")]
    MisplacedSoftmax,
    /// An activation's parameters are out of range.
    #[error("bad activation: {0}")]
    Activation(#[from] nn_activations::Error),
    /// The numbers do not form a matrix, or cannot be factorised.
    #[error(transparent)]
    Math(#[from] nn_math::Error),
}

impl Error {
    /// Fails with [`Error::Size`] unless the counts agree.
    #[inline]
    #[doc(hidden)]
    pub fn check_size(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Size { what, expected, found }) }
    }

    /// Fails with [`Error::Limit`] unless the count is from 1 to `limit`.
    #[inline]
    #[doc(hidden)]
    pub fn check_limit(what: &'static str, limit: usize, found: usize) -> Result<(), Self> {
        if (1..=limit).contains(&found) { Ok(()) } else { Err(Self::Limit { what, limit, found }) }
    }

    /// Fails with [`Error::Value`] unless the number is finite and `in_range`.
    #[inline]
    #[doc(hidden)]
    pub fn check_value(
        what: &'static str,
        expected: &'static str,
        found: f64,
        in_range: bool,
    ) -> Result<(), Self> {
        if in_range && found.is_finite() {
            Ok(())
        } else {
            Err(Self::Value { what, expected, found })
        }
    }

    /// Fails with [`Error::Value`] on the first number that is NaN or infinite.
    #[doc(hidden)]
    pub fn check_finite<T: nn_math::Real>(what: &'static str, values: &[T]) -> Result<(), Self> {
        if nn_math::vector::all_finite(values) {
            return Ok(());
        }
        values.iter().try_for_each(|value| Self::check_value(what, "finite", value.widen(), true))
    }
}
