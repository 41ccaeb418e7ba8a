//! From rows in their columns' own units to a network's inputs, and back.

use alloc::vec::Vec;

use nn_math::{Real, Samples};

use crate::{Compression, Error, Scale, Transform, metrics::Summary};

/// A [`Scale`] for each column, before it perhaps a [`Compression`], and after it any other [`Transform`]s.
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
pub struct Scaler(Vec<Scale>, Vec<Option<Compression>>, Vec<(usize, Transform)>);

impl Scaler {
    /// A scaler from known scales.
    pub fn new(scales: impl IntoIterator<Item = Scale>) -> Result<Self, Error> {
        let scales = scales.into_iter().map(Scale::checked).collect::<Result<Vec<_>, _>>()?;
        Error::check_limit("columns", usize::MAX, scales.len())?;
        let compressions = alloc::vec![None; scales.len()];
        Ok(Self(scales, compressions, Vec::new()))
    }

    /// The same scales, after these compressions: one or none for each column.
    pub fn with_compressions(
        self,
        compressions: impl IntoIterator<Item = Option<Compression>>,
    ) -> Result<Self, Error> {
        let compressions = Vec::from_iter(compressions);
        Error::check_size("compressions", self.0.len(), compressions.len())?;
        compressions.iter().flatten().try_for_each(|it| it.checked().map(drop))?;
        Ok(Self(self.0, compressions, self.2))
    }

    /// The same, and after the scales these transforms in turn, each with the index of its column.
    pub fn then(
        mut self,
        transforms: impl IntoIterator<Item = (usize, Transform)>,
    ) -> Result<Self, Error> {
        for (column, transform) in transforms {
            Error::check_limit("columns", self.0.len(), column.saturating_add(1))?;
            self.2.push((column, transform.checked()?));
        }
        Ok(self)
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

    /// The transforms that follow the scales, each with the index of its column.
    pub fn later(&self) -> &[(usize, Transform)] {
        &self.2
    }

    /// Scales one row, or several laid end to end.
    pub fn apply<T: Real>(&self, rows: &mut [T]) -> Result<(), Error> {
        Samples::new(&*rows, self.0.len())?;
        self.convert(rows, |scale, compression, value| {
            scale.apply(compression.map_or(value, |it| it.apply(value)))
        });
        self.2
            .iter()
            .for_each(|&(column, it)| self.convert_column(rows, column, |value| it.apply(value)));
        Ok(())
    }

    /// Brings rows back to their own units.
    pub fn invert<T: Real>(&self, rows: &mut [T]) -> Result<(), Error> {
        Samples::new(&*rows, self.0.len())?;
        for &(column, it) in self.2.iter().rev() {
            self.convert_column(rows, column, |value| it.invert(value));
        }
        self.convert(rows, |scale, compression, value| {
            let value = scale.invert(value);
            compression.map_or(value, |it| it.invert(value))
        });
        Ok(())
    }

    fn convert<T: Real>(
        &self,
        rows: &mut [T],
        convert: impl Fn(Scale, Option<Compression>, f64) -> f64,
    ) {
        for (value, (&scale, &compression)) in
            rows.iter_mut().zip(self.0.iter().zip(&self.1).cycle())
        {
            *value = T::of(convert(scale, compression, value.widen()));
        }
    }

    fn convert_column<T: Real>(&self, rows: &mut [T], column: usize, convert: impl Fn(f64) -> f64) {
        for value in rows.iter_mut().skip(column).step_by(self.0.len()) {
            *value = T::of(convert(value.widen()));
        }
    }
}

/// A [`Scaler`] that has not been checked.
#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "Scaler")]
struct Parts(Vec<Scale>, Vec<Option<Compression>>, #[serde(default)] Vec<(usize, Transform)>);

#[cfg(feature = "serde")]
impl TryFrom<Parts> for Scaler {
    type Error = Error;

    fn try_from(Parts(scales, compressions, later): Parts) -> Result<Self, Error> {
        Self::new(scales)?.with_compressions(compressions)?.then(later)
    }
}
