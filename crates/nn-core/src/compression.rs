//! Drawing in a column's long tail: sign(u)·ln(1 + |u|), where u = (x − centre) / width.

use crate::Error;

/// A rising function of every number: nearly linear within a width of its centre, and a logarithm
/// beyond. It comes before a column's [`Scale`](crate::Scale).
///
/// ```
/// let compression = nn_core::Compression { centre: 10.0, width: 2.0 };
/// assert!((compression.apply(4.0) + 4f64.ln()).abs() < 1e-15);
/// assert!((compression.invert(100f64.ln()) - 208.0).abs() < 1e-12);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Compression {
    /// The value that becomes 0.
    pub centre: f64,
    /// The distance from it at which the slope has halved.
    pub width: f64,
}

impl Compression {
    /// Itself, if the centre is finite and the width positive.
    pub fn checked(self) -> Result<Self, Error> {
        let Self { centre, width } = self;
        Error::check_value("a compression's centre", "finite", centre, true)?;
        Error::check_value("a compression's width", "positive and finite", width, width > 0.0)?;
        Ok(self)
    }

    /// From the column's units.
    #[inline]
    pub fn apply(self, value: f64) -> f64 {
        let offset = (value - self.centre) / self.width;
        libm::log(1.0 + offset.abs()).copysign(offset)
    }

    /// Back to the column's units.
    pub fn invert(self, value: f64) -> f64 {
        libm::expm1(value.abs()).copysign(value) * self.width + self.centre
    }
}
