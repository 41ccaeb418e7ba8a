//! Bringing columns to a common size: z = (x − centre) / spread.

use alloc::vec::Vec;

use nn_math::{Real, Samples};

use crate::{Compression, Error, metrics::Summary};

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

/// A [`Scale`] for each column, and before it perhaps a [`Compression`].
///
/// ```
/// use nn_core::{Samples, Scaler};
///
/// let scaler = Scaler::standard(&Samples::from([[1.0, 10.0], [3.0, 30.0]]))?;
/// let mut row = [3.0, 10.0];
/// scaler.apply(&mut row)?;
/// assert_eq!(row, [1.0, -1.0]);
/// # Ok::<(), nn_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Parts"))]
pub struct Scaler(Vec<Scale>, Vec<Option<Compression>>);

impl Scaler {
    /// A scaler from known scales.
    pub fn new(scales: impl IntoIterator<Item = Scale>) -> Result<Self, Error> {
        let scales = scales.into_iter().map(Scale::checked).collect::<Result<Vec<_>, _>>()?;
        Error::check_limit("columns", usize::MAX, scales.len())?;
        let compressions = alloc::vec![None; scales.len()];
        Ok(Self(scales, compressions))
    }

    /// The same scales, after these compressions: one or none for each column.
    pub fn with_compressions(
        self,
        compressions: impl IntoIterator<Item = Option<Compression>>,
    ) -> Result<Self, Error> {
        let compressions = Vec::from_iter(compressions);
        Error::check_size("compressions", self.0.len(), compressions.len())?;
        compressions.iter().flatten().try_for_each(|it| it.checked().map(drop))?;
        Ok(Self(self.0, compressions))
    }

    /// Brings each column of the samples to mean 0 and standard deviation 1.
    pub fn standard<T: Real>(samples: &Samples<'_, T>) -> Result<Self, Error> {
        Self::new(Summary::of_columns(samples).iter().map(Scale::standard))
    }

    /// Brings each column of the samples to run from 0 to 1.
    pub fn range<T: Real>(samples: &Samples<'_, T>) -> Result<Self, Error> {
        Self::new(Summary::of_columns(samples).iter().map(|column| Scale::range(column, 0.0, 1.0)))
    }

    /// The scale of each column.
    pub fn scales(&self) -> &[Scale] {
        &self.0
    }

    /// The compression of each column.
    pub fn compressions(&self) -> &[Option<Compression>] {
        &self.1
    }

    /// Scales one row, or several laid end to end.
    pub fn apply<T: Real>(&self, rows: &mut [T]) -> Result<(), Error> {
        self.convert(rows, |scale, compression, value| {
            scale.apply(compression.map_or(value, |it| it.apply(value)))
        })
    }

    /// Brings rows back to their own units.
    pub fn invert<T: Real>(&self, rows: &mut [T]) -> Result<(), Error> {
        self.convert(rows, |scale, compression, value| {
            let value = scale.invert(value);
            compression.map_or(value, |it| it.invert(value))
        })
    }

    fn convert<T: Real>(
        &self,
        rows: &mut [T],
        convert: impl Fn(Scale, Option<Compression>, f64) -> f64,
    ) -> Result<(), Error> {
        Samples::new(&*rows, self.0.len())?;
        for (value, (&scale, &compression)) in
            rows.iter_mut().zip(self.0.iter().zip(&self.1).cycle())
        {
            *value = T::of(convert(scale, compression, value.widen()));
        }
        Ok(())
    }
}

/// A [`Scaler`] that has not been checked.
#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "Scaler")]
struct Parts(Vec<Scale>, Vec<Option<Compression>>);

#[cfg(feature = "serde")]
impl TryFrom<Parts> for Scaler {
    type Error = Error;

    fn try_from(Parts(scales, compressions): Parts) -> Result<Self, Error> {
        Self::new(scales)?.with_compressions(compressions)
    }
}
