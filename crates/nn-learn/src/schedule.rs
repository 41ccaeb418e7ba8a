//! How the learning rate changes over a run.

use core::f64::consts::PI;

use crate::{Error, error::check_positive, training::Step};

/// What the rate is multiplied by after t of at most T epochs. It changes at every update.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Schedule {
    /// 1.
    #[default]
    Constant,
    /// 1 − t/T.
    Linear,
    /// (1 + cos(π·t/T))/2.
    Cosine,
    /// 2^(−t/h).
    Exponential {
        /// h: the epochs in which the rate halves.
        half_life: f64,
    },
    /// 1/(1 + t/h), which falls slowly enough to reach any point.
    Inverse {
        /// h: the epochs until the rate has first halved.
        half_life: f64,
    },
}

impl Schedule {
    pub(crate) fn check(self) -> Result<(), Error> {
        match self {
            Self::Exponential { half_life } | Self::Inverse { half_life } => {
                check_positive("the half-life", half_life)
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn factor(self, step: &Step<'_>) -> f64 {
        let done = || (step.elapsed / step.epochs as f64).min(1.0);
        match self {
            Self::Constant => 1.0,
            Self::Linear => 1.0 - done(),
            Self::Cosine => 0.5 * (1.0 + libm::cos(PI * done())),
            Self::Exponential { half_life } => libm::exp2(-step.elapsed / half_life),
            Self::Inverse { half_life } => 1.0 / (1.0 + step.elapsed / half_life),
        }
    }
}
