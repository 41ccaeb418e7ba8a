//! A layer of neurons: y = f(W·x + b).

use alloc::vec::Vec;

use nn_activations::Activation;
use nn_math::{Real, Samples};

use crate::{
    Error, Feedforward, Network, Neuron, Parameters, Weights, WeightsMut, metrics::Summary,
};

/// Neurons that share their inputs and their activation: a perceptron, an Adaline or a Hebbian layer.
///
/// ```
/// use nn_core::{Activation, Layer};
///
/// let layer = Layer::new([[1.0, 2.0], [0.0, -1.0]], Some(&[0.5, 0.0]), Activation::LINEAR)?;
/// assert_eq!(layer.predict(&[1.0, 1.0])?, [3.5, -1.0]);
/// # Ok::<(), nn_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Feedforward<T>"))]
pub struct Layer<T: Real = f32>(Feedforward<T>);

impl<T: Real> Layer<T> {
    /// A layer with a row of weights for each neuron, and perhaps a bias for each.
    pub fn new<'a>(
        weights: impl Into<Samples<'a, T>>,
        biases: Option<&[T]>,
        activation: Activation,
    ) -> Result<Self, Error> {
        let weights = weights.into();
        Error::check_size("biases", weights.rows(), biases.map_or(weights.rows(), <[T]>::len))?;
        let builder = Feedforward::builder(weights.columns()).biases(biases.is_some());
        let values = [weights.values(), biases.unwrap_or_default()].concat();
        builder.layer(weights.rows(), activation).build_from(&values).map(Self)
    }

    /// A layer whose weights and biases are all zero, where the Delta rule usually starts.
    pub fn zeros(inputs: usize, outputs: usize, activation: Activation) -> Result<Self, Error> {
        Feedforward::builder(inputs)
            .layer(outputs, activation)
            .initial_range(0.0)
            .build(0)
            .map(Self)
    }

    /// A layer with small random weights and no biases, where Hebbian rules usually start.
    pub fn random(
        inputs: usize,
        outputs: usize,
        activation: Activation,
        seed: u64,
    ) -> Result<Self, Error> {
        let builder = Feedforward::builder(inputs).biases(false).layer(outputs, activation);
        builder.initial_range(libm::sqrt(1.0 / inputs.max(1) as f64)).build(seed).map(Self)
    }

    /// The number of values in a sample.
    pub fn inputs(&self) -> usize {
        self.0.inputs()
    }

    /// The number of neurons.
    pub fn outputs(&self) -> usize {
        self.0.outputs()
    }

    /// The weights, as neurons × inputs.
    pub fn weights(&self) -> Weights<'_, T> {
        self.0.weights(0)
    }

    /// The weights, to change.
    pub fn weights_mut(&mut self) -> WeightsMut<'_, T> {
        self.0.weights_mut(0)
    }

    /// The biases, if it has them. A bias is minus the neuron's threshold θ.
    pub fn biases(&self) -> Option<&[T]> {
        self.0.biases(0)
    }

    /// The biases, to change.
    pub fn biases_mut(&mut self) -> Option<&mut [T]> {
        self.0.biases_mut(0)
    }

    /// The activation.
    pub fn activation(&self) -> Activation {
        self.0.activation(0)
    }

    /// A copy of each neuron.
    pub fn neurons(&self) -> impl Iterator<Item = Neuron<T>> + '_ {
        (0..self.outputs()).map(|unit| Neuron {
            weights: self.weights().row(unit).iter().copied().collect(),
            threshold: self.biases().map_or(T::ZERO, |biases| -biases[unit]),
            activation: self.activation(),
        })
    }

    /// The outputs for one sample.
    pub fn predict(&self, input: &[T]) -> Result<Vec<T>, Error> {
        self.0.predict(input)
    }

    /// The share of the samples' variance that lies along each neuron's weights, beyond what the
    /// neurons before it explain. For principal components, these are their usual shares.
    pub fn explained_variance(&self, samples: &Samples<'_, T>) -> Result<Vec<f64>, Error> {
        Error::check_size("inputs", self.inputs(), samples.columns())?;
        let weights = self.weights();
        let mut basis = Samples::from_fn(self.outputs(), self.inputs(), |unit, input| {
            weights[(unit, input)].widen()
        });
        nn_math::orthonormalize(&mut basis);
        let basis = Samples::from_fn(basis.rows(), basis.columns(), |unit, input| {
            T::of(basis.row(unit)[input])
        });
        let along = Self::new(basis, None, Activation::LINEAR)?
            .0
            .predict_all(samples, nn_math::Threads::one())?;
        let variances =
            |samples| Summary::of_columns(samples).into_iter().map(|column| column.variance());
        let total = variances(samples).sum::<f64>().max(f64::MIN_POSITIVE);
        Ok(variances(&along).map(|variance| variance / total).collect())
    }

    /// The layer as a network, which can predict many samples, or one without allocating.
    #[inline]
    pub fn network(&self) -> &Feedforward<T> {
        &self.0
    }

    /// For rules, which must leave it one layer.
    #[doc(hidden)]
    #[inline]
    pub fn network_mut(&mut self) -> &mut Feedforward<T> {
        &mut self.0
    }
}

impl<T: Real> Network<T> for Layer<T> {
    #[inline]
    fn parameters(&self) -> &Parameters<T> {
        self.0.parameters()
    }

    #[inline]
    fn parameters_mut(&mut self) -> &mut Parameters<T> {
        self.0.parameters_mut()
    }
}

impl<T: Real> AsRef<Feedforward<T>> for Layer<T> {
    fn as_ref(&self) -> &Feedforward<T> {
        &self.0
    }
}

impl<T: Real> From<Layer<T>> for Feedforward<T> {
    fn from(layer: Layer<T>) -> Self {
        layer.0
    }
}

impl<T: Real> TryFrom<Feedforward<T>> for Layer<T> {
    type Error = Error;

    fn try_from(network: Feedforward<T>) -> Result<Self, Error> {
        Error::check_size("layers", 1, network.layers().len())?;
        Ok(Self(network))
    }
}

impl<T: Real> TryFrom<&Neuron<T>> for Layer<T> {
    type Error = Error;

    fn try_from(neuron: &Neuron<T>) -> Result<Self, Error> {
        Self::new(
            Samples::from_rows([&neuron.weights])?,
            Some(&[-neuron.threshold]),
            neuron.activation,
        )
    }
}
