//! Hopfield's associative memory (1982). Units are ±1, and each takes the sign of its field:
//!
//! sᵢ ← sign(Σ wᵢⱼ·sⱼ − θᵢ),  E = −½ Σ wᵢⱼ·sᵢ·sⱼ + Σ θᵢ·sᵢ

mod recall;

use alloc::vec::Vec;

use nn_math::{Real, Samples, View, ViewMut};

pub use recall::{Dynamics, Reached, Recall};

use crate::{Error, Network, Parameters, Weights, WeightsMut, parameters::Part};

/// The most units that a [`Hopfield`] network may have: its weights then take 400 MB in `f32`.
pub const MAX_HOPFIELD_UNITS: usize = 10_000;

/// A memory of ±1 patterns. It keeps the patterns too, to say which one a recall has reached.
/// Its [`Parameters`] are W, then the biases −θ.
///
/// ```
/// use nn_core::{Hopfield, Reached};
///
/// let mut memory = Hopfield::from_weights([[0.0, 1.0, -1.0], [1.0, 0.0, -1.0], [-1.0, -1.0, 0.0]], None)?;
/// memory.remember([[1.0, 1.0, -1.0]])?;
/// let recall = memory.recall(&[1.0, 0.0, 0.0])?; // 0 is unknown
/// assert_eq!((recall.state, recall.reached, recall.energy), (vec![1.0, 1.0, -1.0], Reached::Stored(0), -3.0));
/// # Ok::<(), nn_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Record<T>", into = "Record<T>"))]
pub struct Hopfield<T: Real = f32> {
    parameters: Parameters<T>,
    patterns: Samples<'static, T>,
}

impl<T: Real> Hopfield<T> {
    /// An empty memory.
    pub fn new(units: usize) -> Result<Self, Error> {
        Error::check_limit("Hopfield units", MAX_HOPFIELD_UNITS, units)?;
        let parameters = Parameters::zeros(&[
            Part::WeightsByInput { inputs: units, units },
            Part::Biases { units },
        ])?;
        Ok(Self { parameters, patterns: Samples::zeros(0, units) })
    }

    /// A network with a row of given weights for each unit, and perhaps thresholds θ.
    /// Recall is sure to settle only if the weights are symmetric, with no negative diagonal.
    pub fn from_weights<'a>(
        weights: impl Into<Samples<'a, T>>,
        thresholds: Option<&[T]>,
    ) -> Result<Self, Error> {
        let weights = weights.into();
        Error::check_size("rows of weights", weights.columns(), weights.rows())?;
        Error::check_size(
            "thresholds",
            weights.rows(),
            thresholds.map_or(weights.rows(), <[T]>::len),
        )?;
        let mut network = Self::new(weights.rows())?;
        let mut values = weights.values().to_vec();
        values.extend(
            (0..weights.rows())
                .map(|unit| thresholds.map_or(T::ZERO, |thresholds| T::ZERO - thresholds[unit])),
        );
        network.parameters.set_values(&values)?;
        Ok(network)
    }

    /// The number of units.
    pub fn units(&self) -> usize {
        self.patterns.columns()
    }

    /// wᵢⱼ, from unit j to unit i.
    pub fn weights(&self) -> Weights<'_, T> {
        self.outgoing().transpose().to_nalgebra()
    }

    /// The weights, to change.
    pub fn weights_mut(&mut self) -> WeightsMut<'_, T> {
        self.outgoing_mut().transpose().into_nalgebra()
    }

    /// For rules: a line for each unit, with the weights that leave it.
    #[doc(hidden)]
    pub fn outgoing(&self) -> View<'_, T> {
        self.parameters.view(self.parameters.blocks()[0])
    }

    /// [`outgoing`](Self::outgoing), to change.
    #[doc(hidden)]
    pub fn outgoing_mut(&mut self) -> ViewMut<'_, T> {
        self.parameters.view_mut(self.parameters.blocks()[0])
    }

    fn biases(&self) -> View<'_, T> {
        self.parameters.view(self.parameters.blocks()[1])
    }

    /// The thresholds θ.
    pub fn thresholds(&self) -> Vec<T> {
        self.biases().iter().map(|bias| T::ZERO - bias).collect()
    }

    /// The patterns that it was given, in order.
    pub fn patterns(&self) -> &Samples<'static, T> {
        &self.patterns
    }

    /// Adds ±1 patterns to the list that recall compares with. The weights do not change: that is
    /// the work of a storage rule, which calls this.
    pub fn remember<'a>(&mut self, patterns: impl Into<Samples<'a, T>>) -> Result<(), Error> {
        let patterns = patterns.into();
        Error::check_size("cells in a pattern", self.units(), patterns.columns())?;
        for cell in patterns.values() {
            Error::check_value(
                "a cell of a pattern",
                "1 or -1",
                cell.widen(),
                cell.abs() == T::ONE,
            )?;
        }
        self.patterns =
            Samples::new([self.patterns.values(), patterns.values()].concat(), self.units())?;
        Ok(())
    }
}

impl<T: Real> Network<T> for Hopfield<T> {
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
    weights: Vec<T>,
    thresholds: Vec<T>,
    patterns: Vec<T>,
}

#[cfg(feature = "serde")]
impl<T: Real> From<Hopfield<T>> for Record<T> {
    fn from(network: Hopfield<T>) -> Self {
        let weights = network.outgoing().transpose().iter().collect();
        Self {
            weights,
            thresholds: network.thresholds(),
            patterns: network.patterns.values().to_vec(),
        }
    }
}

#[cfg(feature = "serde")]
impl<T: Real> TryFrom<Record<T>> for Hopfield<T> {
    type Error = Error;

    fn try_from(Record { weights, thresholds, patterns }: Record<T>) -> Result<Self, Error> {
        let mut network =
            Self::from_weights(Samples::new(weights, thresholds.len())?, Some(&thresholds))?;
        network.remember(Samples::new(patterns, thresholds.len())?)?;
        Ok(network)
    }
}
