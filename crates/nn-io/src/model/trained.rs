//! The network inside a model, with what its family needs besides weights.

use nn_core::{
    Connection, Feedforward, Forecaster, Hopfield, Layer, Network, Parameters, Real, Som,
};

use crate::{Coding, Encoding, Error, Gap, Targets};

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

/// A model of rows that are time steps.
#[derive(Debug, Clone, PartialEq)]
pub struct Series<T: Real = f32> {
    /// The network and its linear path.
    pub forecaster: Forecaster<T>,
    /// The prediction at a row is for the target this many rows later.
    pub horizon: usize,
    /// How many predictions at the start of a sequence are too early to score.
    pub warm_up: usize,
    /// The column whose change starts a new sequence.
    pub sequence: Option<String>,
    /// The column that was the time axis.
    pub time: Option<String>,
}

/// A Hopfield network whose patterns have names.
#[derive(Debug, Clone, PartialEq)]
pub struct Memory<T: Real = f32> {
    /// The network.
    pub network: Hopfield<T>,
    /// A name for each of its patterns.
    pub names: Vec<String>,
}

/// A self-organizing map, with what is known of each unit.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Map<T: Real = f32> {
    /// The map.
    pub som: Som<T>,
    /// How many training rows each unit wins, if that is known.
    pub hits: Option<Vec<usize>>,
    /// The class of each unit, if the model has classes.
    pub labels: Option<Vec<usize>>,
    /// The cluster of each unit, if they were clustered.
    pub clusters: Option<Vec<usize>>,
    /// For each cluster, the mean of each encoded input over its training rows, if that is known.
    pub means: Option<Vec<Vec<T>>>,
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

    pub(super) fn check(&self, encoding: &Encoding) -> Result<(), Error> {
        let size = nn_core::Error::check_size;
        self.parameters().try_for_each(|parameters| {
            nn_core::Error::check_finite("a weight", parameters.padded())
        })?;
        let inputs =
            self.parameters().next().map_or(0, |parameters| parameters.blocks()[0].shape().rows());
        size("encoded inputs", inputs, encoding.width())?;
        for input in &encoding.inputs {
            let fits = match input.coding {
                Coding::Number { compression: Some(_), .. } if !matches!(self, Self::Mlp(_)) => {
                    false
                }
                Coding::Number { gap: Gap::Keep, .. } => {
                    matches!(self, Self::Som(_) | Self::Hopfield(_))
                }
                Coding::Number { gap: Gap::Last(_), .. } => matches!(self, Self::Elman(_)),
                Coding::Number { .. } => true,
                Coding::Category { .. } => !matches!(self, Self::Hopfield(_)),
            };
            Error::unless(fits, "an input is coded in a way that this family does not take")?;
        }

        match (self, &encoding.targets, self.output_layer().map(Connection::units)) {
            (Self::Hebb(_), Targets::None, _)
            | (Self::Mlp(_) | Self::Perceptron(_), Targets::None, _) => Ok(()),
            (Self::Hopfield(memory), Targets::None, _) => {
                Ok(size("names of patterns", memory.network.patterns().rows(), memory.names.len())?)
            }
            (Self::Som(map), Targets::None | Targets::Classes(_), _) => map.check(encoding),
            (Self::Hebb(_), ..) | (_, Targets::None, _) | (.., None) => {
                Err(Error::Inconsistent("its targets do not suit its family"))
            }
            (_, Targets::Numbers(quantities), Some(outputs)) => {
                Ok(size("targets", outputs, quantities.len())?)
            }
            (_, Targets::Classes(classes), Some(outputs)) => {
                Ok(size("classes", outputs.max(2), classes.counts.len())?)
            }
        }?;
        if let Self::Elman(series) = self {
            Error::unless(
                series.horizon.max(series.warm_up) <= 1 << 24,
                "its horizon or warm-up is too long",
            )?;
            Error::unless(
                series.forecaster.linear().is_none() || encoding.targets.classes().is_none(),
                "classes have no linear path",
            )?;
        }
        Ok(())
    }
}

impl<T: Real> Map<T> {
    /// A map with nothing known of its units.
    pub fn new(som: Som<T>) -> Self {
        Self { som, hits: None, labels: None, clusters: None, means: None }
    }

    fn check(&self, encoding: &Encoding) -> Result<(), Error> {
        let (units, classes) = (
            self.som.lattice().units(),
            encoding.targets.classes().map(|classes| classes.counts.len()),
        );
        Error::unless(
            self.labels.is_some() == classes.is_some(),
            "a map must have both classes and labelled units, or neither",
        )?;
        for (list, limit) in [
            (&self.hits, usize::MAX / units),
            (&self.labels, classes.unwrap_or(0)),
            (&self.clusters, units),
        ] {
            let fits = list
                .as_ref()
                .is_none_or(|list| list.len() == units && list.iter().all(|&entry| entry < limit));
            Error::unless(fits, "the hits, labels or clusters are not those of the map's units")?;
        }
        let count = self.clusters.iter().flatten().max().map(|last| last + 1);
        let fits = |mean: &Vec<T>| {
            mean.len() == self.som.inputs() && nn_core::math::vector::all_finite(mean)
        };
        Error::unless(
            self.means
                .as_ref()
                .is_none_or(|means| Some(means.len()) == count && means.iter().all(fits)),
            "the means are not those of the map's clusters",
        )
    }
}
