//! The rising functions that bring a column's numbers to a size that a network can learn from.

use crate::{Compression, Error, Scale};

/// One step from a column's units toward a network's. NaN stays NaN.
///
/// ```
/// let clip = nn_core::Transform::Clip { limit: 3.0 };
/// assert_eq!([2.0, -6.0, f64::INFINITY].map(|z| clip.apply(z)), [2.0, -3.75, 4.0]);
/// assert_eq!(clip.invert(-3.75), -6.0);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs, reason = "the formulas say what the fields are")]
pub enum Transform {
    /// (x − centre) / spread.
    Scale { centre: f64, spread: f64 },
    /// sign(u)·ln(1 + |u|), where u = (x − centre) / width.
    Compress { centre: f64, width: f64 },
    /// A smooth clip: x up to ±limit, and beyond it sign(x)·(limit + 1 − 1 / (1 + |x| − limit)).
    /// The slope has no jump, the order of the values stays, and none passes the limit by more than 1.
    Clip { limit: f64 },
}

impl Transform {
    /// Itself, if its numbers are finite, and positive where they must be.
    pub fn checked(self) -> Result<Self, Error> {
        match self {
            Self::Scale { centre, spread } => Scale { centre, spread }.checked().map(drop),
            Self::Compress { centre, width } => Compression { centre, width }.checked().map(drop),
            Self::Clip { limit } => {
                Error::check_value("a clip's limit", "positive and finite", limit, limit > 0.0)
            }
        }?;
        Ok(self)
    }

    /// Toward the network's units.
    #[inline]
    pub fn apply(self, value: f64) -> f64 {
        match self {
            Self::Scale { centre, spread } => Scale { centre, spread }.apply(value),
            Self::Compress { centre, width } => Compression { centre, width }.apply(value),
            Self::Clip { limit } if value.abs() > limit => {
                (limit + 1.0 - 1.0 / (1.0 + value.abs() - limit)).copysign(value)
            }
            Self::Clip { .. } => value,
        }
    }

    /// Back toward the column's units. A clip's very bound comes back as a large, finite number.
    pub fn invert(self, value: f64) -> f64 {
        match self {
            Self::Scale { centre, spread } => Scale { centre, spread }.invert(value),
            Self::Compress { centre, width } => Compression { centre, width }.invert(value),
            Self::Clip { limit } if value.abs() > limit => {
                (limit - 1.0 + 1.0 / (limit + 1.0 - value.abs()).max(f64::EPSILON)).copysign(value)
            }
            Self::Clip { .. } => value,
        }
    }
}

impl From<Scale> for Transform {
    fn from(Scale { centre, spread }: Scale) -> Self {
        Self::Scale { centre, spread }
    }
}

impl From<Compression> for Transform {
    fn from(Compression { centre, width }: Compression) -> Self {
        Self::Compress { centre, width }
    }
}
