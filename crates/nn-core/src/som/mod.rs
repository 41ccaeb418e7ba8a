//! Kohonen's self-organizing map: units on a lattice, each with a point in the data's space.
//! The winner for a sample x is the unit c whose weights are nearest: c = argmin ‖x − wᵢ‖.
//!
//! NaN in a sample is a missing value, and is left out of every distance.

mod analysis;
mod clusters;
mod distances;
mod lattice;
mod search;

use alloc::vec::Vec;

use nn_math::{PrincipalComponents, Random, Real, Samples, View, ViewMut};

pub use analysis::MapErrors;
pub use distances::{Distances, Winner};
pub use lattice::{Cells, Lattice, MAX_MAP_UNITS};

use crate::{Error, Network, Parameters, Weights, WeightsMut, metrics::Summary, parameters::Part};

/// How far a sample is from a unit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Distance {
    /// ‖x − w‖.
    #[default]
    Euclidean,
    /// 1 − cos∠(x, w), which ignores length. A vector of zeros is 1 from everything.
    Cosine,
}

/// A self-organizing map. Its [`Parameters`] are each unit's weights in turn.
///
/// ```
/// use nn_core::{Cells, Lattice, Som};
///
/// let chain = Som::new(Lattice::new(3, 1, Cells::Rectangular)?, [[0.0, 0.0], [3.0, 4.0], [9.0, 9.0]])?;
/// let winner = chain.winner(&[3.0, 5.0])?.unwrap();
/// assert_eq!((winner.unit, winner.distance), (1, 1.0));
/// assert_eq!(chain.winner(&[f64::NAN, 8.0])?.unwrap().unit, 2);
/// # Ok::<(), nn_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Record<T>", into = "Record<T>"))]
pub struct Som<T: Real = f32> {
    lattice: Lattice,
    distance: Distance,
    parameters: Parameters<T>,
}

impl<T: Real> Som<T> {
    /// A map with a row of given weights for each unit.
    pub fn new<'a>(lattice: Lattice, weights: impl Into<Samples<'a, T>>) -> Result<Self, Error> {
        let weights = weights.into();
        Error::check_size("rows of weights", lattice.units(), weights.rows())?;
        let mut map = Self::zeros(lattice, weights.columns())?;
        map.parameters.set_values(weights.values())?;
        Ok(map)
    }

    fn zeros(lattice: Lattice, inputs: usize) -> Result<Self, Error> {
        let parameters =
            Parameters::zeros(&[Part::WeightsByInput { inputs, units: lattice.units() }])?;
        Ok(Self { lattice, distance: Distance::Euclidean, parameters })
    }

    /// A map whose units start at random samples, with a column's mean in place of a gap.
    pub fn from_samples(
        lattice: Lattice,
        samples: &Samples<'_, T>,
        seed: u64,
    ) -> Result<Self, Error> {
        Error::check_limit("rows", usize::MAX, samples.rows())?;
        let (mut map, mut random) = (Self::zeros(lattice, samples.columns())?, Random::new(seed));
        let rows: Vec<usize> = (0..lattice.units()).map(|_| random.below(samples.rows())).collect();
        let has_gaps = rows.iter().any(|&row| samples.row(row).iter().any(|value| value.is_gap()));
        let columns = if has_gaps { Summary::of_columns(samples) } else { Vec::new() };
        map.components_mut().fill_with(|input, unit| match samples.row(rows[unit])[input] {
            gap if gap.is_gap() => T::of(crate::Scale::standard(&columns[input]).centre),
            value => value,
        });
        Error::check_finite("a sample's value", map.parameters.padded())?;
        Ok(map)
    }

    /// A map that starts flat and in order, on the plane of the samples' first two principal
    /// components. Its longer side lies along the first, and it reaches 1.5 deviations each way.
    pub fn from_pca(lattice: Lattice, samples: &Samples<'_, T>) -> Result<Self, Error> {
        Error::check_limit("rows", usize::MAX, samples.rows())?;
        let mut map = Self::zeros(lattice, samples.columns())?;
        let pca = PrincipalComponents::of(samples, 2)?;
        let positions = || (0..lattice.units()).map(|unit| lattice.position(unit));
        let extent =
            positions().fold((0.0f64, 0.0f64), |most, at| (most.0.max(at.0), most.1.max(at.1)));
        let centred =
            |at: f64, extent: f64| if extent > 0.0 { 3.0 * at / extent - 1.5 } else { 0.0 };
        for (unit, (x, y)) in positions().enumerate() {
            let mut along = [centred(x, extent.0), centred(y, extent.1)];
            if extent.1 > extent.0 {
                along.reverse();
            }
            for (input, mean) in pca.mean.iter().enumerate() {
                let axes = pca.directions.iter().zip(&pca.variances).zip(along);
                let offset: f64 = axes
                    .map(|((direction, &variance), along)| {
                        along * libm::sqrt(variance) * direction[input]
                    })
                    .sum();
                *map.components_mut().at(input, unit) = T::of(mean + offset);
            }
        }
        Error::check_finite("a weight", map.parameters.padded())?;
        Ok(map)
    }

    /// The same map with another measure of distance.
    #[must_use]
    pub fn with_distance(self, distance: Distance) -> Self {
        Self { distance, ..self }
    }

    /// The measure of distance.
    pub fn distance(&self) -> Distance {
        self.distance
    }

    /// Where the units sit.
    pub fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    /// The number of values in a sample.
    pub fn inputs(&self) -> usize {
        self.components().shape().rows()
    }

    /// The weights, as units × inputs.
    pub fn weights(&self) -> Weights<'_, T> {
        self.components().transpose().to_nalgebra()
    }

    /// The weights, to change.
    pub fn weights_mut(&mut self) -> WeightsMut<'_, T> {
        self.components_mut().transpose().into_nalgebra()
    }

    /// A copy of the weights, a unit to a row.
    pub fn codebook(&self) -> Samples<'static, T> {
        self.components().transpose().into()
    }

    /// The component planes: a line for each input, with every unit's weight for it.
    #[inline]
    #[doc(hidden)]
    pub fn components(&self) -> View<'_, T> {
        self.parameters.view(self.parameters.blocks()[0])
    }

    /// [`components`](Self::components), to change.
    #[inline]
    #[doc(hidden)]
    pub fn components_mut(&mut self) -> ViewMut<'_, T> {
        self.parameters.view_mut(self.parameters.blocks()[0])
    }
}

impl<T: Real> Network<T> for Som<T> {
    fn parameters(&self) -> &Parameters<T> {
        &self.parameters
    }

    fn parameters_mut(&mut self) -> &mut Parameters<T> {
        &mut self.parameters
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Record<T> {
    lattice: Lattice,
    distance: Distance,
    inputs: usize,
    weights: Vec<T>,
}

#[cfg(feature = "serde")]
impl<T: Real> From<Som<T>> for Record<T> {
    fn from(map: Som<T>) -> Self {
        Self {
            lattice: map.lattice,
            distance: map.distance,
            inputs: map.inputs(),
            weights: map.parameters.values().collect(),
        }
    }
}

#[cfg(feature = "serde")]
impl<T: Real> TryFrom<Record<T>> for Som<T> {
    type Error = Error;

    fn try_from(record: Record<T>) -> Result<Self, Error> {
        Ok(Self::new(record.lattice, Samples::new(record.weights, record.inputs)?)?
            .with_distance(record.distance))
    }
}
