//! Bringing a column to a common size: z = (x − centre) / spread.

use crate::{Error, metrics::Summary};

/// The centre and spread of one column. It works in `f64`, so that a large offset is taken off
/// before a value is narrowed.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Scale {
    /// The value that becomes 0.
    pub centre: f64,
    /// The difference that becomes 1.
    pub spread: f64,
}

impl Scale {
    /// Leaves values as they are.
    pub const NONE: Self = Self { centre: 0.0, spread: 1.0 };

    /// To mean 0 and standard deviation 1. A constant column is only shifted.
    pub fn standard(column: &Summary) -> Self {
        Self::or_shift(if column.count() == 0 { 0.0 } else { column.mean() }, column.deviation())
    }

    /// To run from `low` to `high`. A constant column is only shifted.
    pub fn range(column: &Summary, low: f64, high: f64) -> Self {
        let (least, most) = column.range();
        let spread = Self::or_shift(0.0, (most - least) / (high - low)).spread;
        Self { centre: least - low * spread, spread }
    }

    fn or_shift(centre: f64, spread: f64) -> Self {
        Self { centre, spread: if spread >= f64::MIN_POSITIVE { spread } else { 1.0 } }
    }

    /// Itself, if the centre is finite and the spread positive.
    pub fn checked(self) -> Result<Self, Error> {
        Error::check_value("a column's centre", "finite", self.centre, true)?;
        Error::check_value(
            "a column's spread",
            "positive and finite",
            self.spread,
            self.spread > 0.0,
        )?;
        Ok(self)
    }

    /// From the column's units to the network's.
    #[inline]
    pub fn apply(self, value: f64) -> f64 {
        (value - self.centre) / self.spread
    }

    /// From the network's units to the column's.
    #[inline]
    pub fn invert(self, value: f64) -> f64 {
        value * self.spread + self.centre
    }
}
