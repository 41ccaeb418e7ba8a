//! Feedforward networks: each layer computes y = f(W·x + b) on the outputs of the one before.

mod builder;
mod forward;

use alloc::vec::Vec;

use nn_activations::Activation;
use nn_math::Real;

pub use builder::FeedforwardBuilder;
pub use forward::Workspace;

use crate::{Connection, Error, Layer, Network, Parameters, Weights, WeightsMut};

/// A network of any depth, with an activation for each layer.
///
/// Layers are counted from 0, the first after the inputs. A method panics if given a layer that
/// does not exist, as indexing a slice does.
///
/// ```
/// use nn_core::{Activation, Feedforward, Layer};
///
/// // XOR is "OR, but not AND".
/// let hidden = Layer::new([[1.0, 1.0], [1.0, 1.0]], Some(&[-0.5, -1.5]), Activation::THRESHOLD)?;
/// let output = Layer::new([[1.0, -1.0]], Some(&[-0.5]), Activation::THRESHOLD)?;
/// let xor = Feedforward::from_layers(&[hidden, output])?;
/// assert_eq!(xor.predict(&[0.0, 1.0])?, [1.0]);
/// assert_eq!(xor.predict(&[1.0, 1.0])?, [0.0]);
/// # Ok::<(), nn_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Record<T>", into = "Record<T>"))]
pub struct Feedforward<T: Real = f32> {
    layers: Vec<Connection>,
    parameters: Parameters<T>,
}

impl<T: Real> Feedforward<T> {
    /// Begins a network with this many inputs.
    pub fn builder(inputs: usize) -> FeedforwardBuilder<T> {
        FeedforwardBuilder::new(inputs)
    }

    /// Joins layers, each taking the outputs of the one before.
    pub fn from_layers(layers: &[Layer<T>]) -> Result<Self, Error> {
        let mut builder = Self::builder(layers.first().map_or(0, Layer::inputs));
        for pair in layers.windows(2) {
            Error::check_size("inputs of a layer", pair[0].outputs(), pair[1].inputs())?;
        }
        for layer in layers {
            builder =
                builder.biases(layer.biases().is_some()).layer(layer.outputs(), layer.activation());
        }
        let values: Vec<T> = layers.iter().flat_map(|layer| layer.parameters().values()).collect();
        builder.build_from(&values)
    }

    /// The number of values in a sample.
    #[inline]
    pub fn inputs(&self) -> usize {
        self.layers[0].inputs()
    }

    /// The number of units in the last layer.
    #[inline]
    pub fn outputs(&self) -> usize {
        self.output_layer().units()
    }

    /// The layers, from the first hidden one to the output layer.
    #[inline]
    pub fn layers(&self) -> &[Connection] {
        &self.layers
    }

    /// The layers beside their numbers, for a rule that reads the one while it changes the other.
    #[inline]
    #[doc(hidden)]
    pub fn layers_and_parameters_mut(&mut self) -> (&[Connection], &mut Parameters<T>) {
        (&self.layers, &mut self.parameters)
    }

    /// The last layer.
    #[inline]
    pub fn output_layer(&self) -> &Connection {
        &self.layers[self.layers.len() - 1]
    }

    /// A layer's weights, as units × inputs.
    pub fn weights(&self, layer: usize) -> Weights<'_, T> {
        self.parameters.view(self.layers[layer].weights).transpose().to_nalgebra()
    }

    /// A layer's weights, to change.
    pub fn weights_mut(&mut self, layer: usize) -> WeightsMut<'_, T> {
        self.parameters.view_mut(self.layers[layer].weights).transpose().into_nalgebra()
    }

    /// A layer's biases, if it has them. A bias is minus the neuron's threshold θ.
    pub fn biases(&self, layer: usize) -> Option<&[T]> {
        Some(self.parameters.view(self.layers[layer].biases?).line(0))
    }

    /// A layer's biases, to change.
    pub fn biases_mut(&mut self, layer: usize) -> Option<&mut [T]> {
        let block = self.layers[layer].biases?;
        Some(&mut self.parameters.padded_mut()[block.range()][..block.shape().columns()])
    }

    /// A layer's activation.
    pub fn activation(&self, layer: usize) -> Activation {
        self.layers[layer].activation
    }
}

impl<T: Real> AsRef<Self> for Feedforward<T> {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl<T: Real> Network<T> for Feedforward<T> {
    #[inline]
    fn parameters(&self) -> &Parameters<T> {
        &self.parameters
    }

    #[inline]
    fn parameters_mut(&mut self) -> &mut Parameters<T> {
        &mut self.parameters
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Record<T> {
    inputs: usize,
    /// Units, activation, and whether there are biases.
    layers: Vec<(usize, Activation, bool)>,
    parameters: Vec<T>,
}

#[cfg(feature = "serde")]
impl<T: Real> From<Feedforward<T>> for Record<T> {
    fn from(network: Feedforward<T>) -> Self {
        let layers = network
            .layers
            .iter()
            .map(|layer| (layer.units(), layer.activation, layer.biases.is_some()));
        Self {
            inputs: network.inputs(),
            layers: layers.collect(),
            parameters: network.parameters.values().collect(),
        }
    }
}

#[cfg(feature = "serde")]
impl<T: Real> TryFrom<Record<T>> for Feedforward<T> {
    type Error = Error;

    fn try_from(record: Record<T>) -> Result<Self, Error> {
        let mut builder = Self::builder(record.inputs);
        for (units, activation, biases) in record.layers {
            builder = builder.biases(biases).layer(units, activation);
        }
        builder.build_from(&record.parameters)
    }
}
