//! The McCulloch-Pitts neuron: y = f(Σ wᵢxᵢ − θ).

use alloc::vec::Vec;

use nn_activations::Activation;
use nn_math::{Real, vector};

use crate::Error;

/// One neuron. To train it, make it a [`Layer`](crate::Layer).
///
/// ```
/// use nn_core::{Activation, Neuron};
///
/// let and = Neuron { weights: vec![1.0, 1.0], threshold: 2.0, activation: Activation::THRESHOLD };
/// assert_eq!(and.predict(&[1.0, 0.0])?, 0.0);
/// assert_eq!(and.predict(&[1.0, 1.0])?, 1.0);
/// # Ok::<(), nn_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Neuron<T = f32> {
    /// w: the strength of each input.
    pub weights: Vec<T>,
    /// θ: what the weighted sum must reach. Layers store −θ, the bias.
    pub threshold: T,
    /// f.
    pub activation: Activation,
}

impl<T: Real> Neuron<T> {
    /// Σ wᵢxᵢ − θ.
    pub fn net_input(&self, input: &[T]) -> Result<T, Error> {
        Error::check_size("inputs", self.weights.len(), input.len())?;
        Ok(vector::dot(&self.weights, input) - self.threshold)
    }

    /// The output y.
    pub fn predict(&self, input: &[T]) -> Result<T, Error> {
        Ok(self.activation.checked()?.value(self.net_input(input)?))
    }
}
