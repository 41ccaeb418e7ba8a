//! The network inside a model, with what its family needs besides weights.

mod elman;
mod hopfield;
mod output;
mod som;

use std::collections::HashSet;

pub(crate) use elman::Sequence;
pub use elman::Series;
pub use hopfield::Memory;
pub(crate) use hopfield::write_recall;
use nn_core::{Activation, Connection, Feedforward, Layer, Network, Parameters, Real};
pub(crate) use output::write_outputs;
use output::{Extras, OTHER_TARGETS};
pub use output::{OutputColumn, Precision};
pub use som::Map;
pub(crate) use som::write_winner;

use crate::{
    encoding::{Encoding, Gap, Targets},
    error::Error,
};

/// The kinds of model, as the command names them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// A multilayer feedforward network.
    Mlp,
    /// One layer, trained on targets.
    Perceptron,
    /// One layer, trained without targets.
    Hebb,
    /// A recurrent network.
    Elman,
    /// An associative memory.
    Hopfield,
    /// A self-organizing map.
    Som,
}

impl Family {
    pub(crate) const ALL: [Self; 6] =
        [Self::Mlp, Self::Perceptron, Self::Hebb, Self::Elman, Self::Hopfield, Self::Som];

    /// Its name in the command.
    pub fn name(self) -> &'static str {
        ["mlp", "perceptron", "hebb", "elman", "hopfield", "som"][self as usize]
    }
}

/// A network of any [`Family`].
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "the variants are those of `Family`")]
#[non_exhaustive]
pub enum Trained<T: Real = f32> {
    Mlp(Feedforward<T>),
    Perceptron(Layer<T>),
    Hebb(Layer<T>),
    Elman(Box<Series<T>>),
    Hopfield(Memory<T>),
    Som(Map<T>),
}

impl<T: Real> Trained<T> {
    /// Its family.
    pub fn family(&self) -> Family {
        match self {
            Self::Mlp(_) => Family::Mlp,
            Self::Perceptron(_) => Family::Perceptron,
            Self::Hebb(_) => Family::Hebb,
            Self::Elman(_) => Family::Elman,
            Self::Hopfield(_) => Family::Hopfield,
            Self::Som(_) => Family::Som,
        }
    }

    /// The network, if it is feedforward: of one layer or of several.
    pub fn feedforward(&self) -> Option<&Feedforward<T>> {
        match self {
            Self::Mlp(network) => Some(network),
            Self::Perceptron(layer) | Self::Hebb(layer) => Some(layer.network()),
            _ => None,
        }
    }

    /// The number of weights and biases.
    pub fn weight_count(&self) -> usize {
        self.parameters().map(Parameters::count).sum()
    }

    fn parameters(&self) -> impl Iterator<Item = &Parameters<T>> {
        let (main, linear) = match self {
            Self::Mlp(network) => (network.parameters(), None),
            Self::Perceptron(layer) | Self::Hebb(layer) => (layer.parameters(), None),
            Self::Elman(series) => {
                (series.forecaster.network().parameters(), series.forecaster.linear())
            }
            Self::Hopfield(memory) => (memory.network.parameters(), None),
            Self::Som(map) => (map.som.parameters(), None),
        };
        [main].into_iter().chain(linear.map(Layer::parameters))
    }

    pub(crate) fn output_layer(&self) -> Option<&Connection> {
        match self {
            Self::Elman(series) => Some(series.forecaster.network().output_layer()),
            _ => self.feedforward().map(Feedforward::output_layer),
        }
    }

    /// Whether its outputs are the probabilities of these targets' classes.
    pub(crate) fn gives_probabilities(&self, targets: &Targets) -> bool {
        targets.classes().is_some()
            && self.output_layer().is_some_and(|layer| match layer.activation {
                Activation::Softmax => true,
                Activation::Sigmoid { .. } => layer.units() == 1,
                _ => false,
            })
    }

    /// The values of its predictions, with or without `intervals`.
    pub(crate) fn columns(&self, encoding: &Encoding, intervals: bool) -> Vec<OutputColumn> {
        let targets = &encoding.targets;
        let mut columns = match self {
            Self::Hopfield(memory) => memory.columns(encoding),
            Self::Som(map) => map.columns(targets),
            Self::Mlp(_) | Self::Perceptron(_) | Self::Hebb(_) | Self::Elman(_) => {
                let extras = Extras { probabilities: self.gives_probabilities(targets), intervals };
                let units = self.output_layer().map_or(0, Connection::units);
                output::columns(targets, units, extras, Precision::of::<T>())
            }
        };
        let mut taken = HashSet::new();
        for column in &mut columns {
            while !taken.insert(column.name.clone()) {
                column.name.push_str("_output");
            }
        }
        columns
    }

    pub(crate) fn check(&self, encoding: &Encoding) -> Result<(), Error> {
        self.parameters()
            .try_for_each(|it| nn_core::Error::check_finite("a weight", it.padded()))?;
        let inputs = self.parameters().next().map_or(0, |it| it.blocks()[0].shape().rows());
        nn_core::Error::check_size("encoded inputs", inputs, encoding.width())?;
        let takes = |gap| match gap {
            Gap::Value(_) => true,
            Gap::Last(_) => matches!(self, Self::Elman(_)),
            Gap::Keep => matches!(self, Self::Som(_) | Self::Hopfield(_)),
        };
        let fits =
            encoding.inputs.iter().all(|it| it.coding.labels().is_some() || takes(it.coding.gap()));
        Error::unless(
            fits,
            "an input lacks a fill for its missing values, or has one that this family does not take",
        )?;
        match self {
            Self::Mlp(_) | Self::Perceptron(_) => Ok(()),
            Self::Hebb(_) => Error::unless(encoding.targets == Targets::None, OTHER_TARGETS),
            Self::Elman(series) => series.check(&encoding.targets),
            Self::Hopfield(memory) => memory.check(encoding),
            Self::Som(map) => map.check(encoding),
        }?;
        self.output_layer().map_or(Ok(()), |layer| output::check(&encoding.targets, layer.units()))
    }
}
