//! Describing a feedforward network, layer by layer.

use alloc::vec::Vec;
use core::marker::PhantomData;

use nn_activations::Activation;
use nn_math::{Random, Real};

use crate::{Connection, Error, Feedforward, Parameters, parameters::Part};

const MAX_LAYERS: usize = 1000;

/// The shape of a [`Feedforward`] network. Building checks it.
#[derive(Debug, Clone)]
#[must_use]
pub struct FeedforwardBuilder<T> {
    inputs: usize,
    layers: Vec<(usize, Activation, bool)>,
    biases: bool,
    initial_range: Option<f64>,
    float: PhantomData<T>,
}

impl<T: Real> FeedforwardBuilder<T> {
    pub(super) fn new(inputs: usize) -> Self {
        Self { inputs, layers: Vec::new(), biases: true, initial_range: None, float: PhantomData }
    }

    /// Adds a layer. The last one added is the output layer.
    pub fn layer(mut self, units: usize, activation: Activation) -> Self {
        self.layers.push((units, activation, self.biases));
        self
    }

    /// Whether the layers added from here on have biases. At first they do.
    pub fn biases(self, biases: bool) -> Self {
        Self { biases, ..self }
    }

    /// Draws every weight and bias within ±`limit`, in place of a range that suits each layer.
    pub fn initial_range(self, limit: f64) -> Self {
        Self { initial_range: Some(limit), ..self }
    }

    /// The network, with random weights and zero biases.
    pub fn build(self, seed: u64) -> Result<Feedforward<T>, Error> {
        let (mut network, mut random) = (self.zeros()?, Random::new(seed));
        if let Some(limit) = self.initial_range {
            Error::check_value("the range of initial weights", "0 or more", limit, limit >= 0.0)?;
            network.parameters.update(|_, _| T::of(random.uniform(-limit, limit)));
        } else {
            network
                .layers
                .iter()
                .for_each(|layer| layer.randomize(&mut network.parameters, &mut random));
        }
        Ok(network)
    }

    /// The network with given weights and biases, in the order of [`Parameters`].
    pub fn build_from(self, values: &[T]) -> Result<Feedforward<T>, Error> {
        // Counted first, so that a false description takes no memory.
        let (mut inputs, mut count) = (self.inputs, 0usize);
        for &(units, _, biases) in &self.layers {
            count =
                count.saturating_add(inputs.saturating_add(biases.into()).saturating_mul(units));
            inputs = units;
        }
        Error::check_size("weights and biases", count, values.len())?;
        let mut network = self.zeros()?;
        network.parameters.set_values(values)?;
        Ok(network)
    }

    fn zeros(&self) -> Result<Feedforward<T>, Error> {
        Error::check_limit("layers", MAX_LAYERS, self.layers.len())?;
        let (mut inputs, mut parts) = (self.inputs, Vec::new());
        for (index, &(units, activation, biases)) in self.layers.iter().enumerate() {
            Connection::check_activation(activation, units, index + 1 == self.layers.len())?;
            parts.push(Part::Weights { inputs, units });
            parts.extend(biases.then_some(Part::Biases { units }));
            inputs = units;
        }
        let parameters = Parameters::zeros(&parts)?;
        let mut blocks = parameters.blocks().iter().copied();
        let layers = self.layers.iter().filter_map(|&(_, activation, biases)| {
            Some(Connection {
                weights: blocks.next()?,
                biases: if biases { blocks.next() } else { None },
                activation,
            })
        });
        Ok(Feedforward { layers: layers.collect(), parameters })
    }
}
