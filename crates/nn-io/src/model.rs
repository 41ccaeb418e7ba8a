//! A trained model: an encoding, a network, and how it was trained.

use std::any::Any;

use nn_core::{History, Real};

use crate::{
    encoding::Encoding,
    error::Error,
    family::{Family, Precision, Trained},
    interval::Calibration,
};

/// How a model came to be. None of it affects a prediction. Start from the default, and set its fields.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Training {
    /// The rows that it learned from.
    pub rows: usize,
    /// The rule and its settings, as names and values.
    pub settings: Vec<(String, String)>,
    /// The learning curve, and why it ended.
    pub history: History,
    /// The sizes of network that were compared, if the size was searched for.
    pub sizes: Vec<SizeTrial>,
}

impl Training {
    /// The value of a setting, such as `rule`.
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }
}

/// The cross-validated error of one size of network.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SizeTrial {
    /// The number of hidden units.
    pub hidden: usize,
    /// The mean loss over the folds.
    pub error: f64,
    /// The standard error of that mean.
    pub standard_error: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Either {
    F32(Trained<f32>),
    F64(Trained<f64>),
}

/// Runs the same expression on either precision.
macro_rules! either {
    ($kind:ident, $value:expr, $name:pat => $body:expr) => {
        match $value {
            $kind::F32($name) => $body,
            $kind::F64($name) => $body,
        }
    };
}
pub(crate) use either;

/// A network with everything that it needs to take raw values, and to answer in the targets' own
/// units and labels. Its parts always agree.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    encoding: Encoding,
    pub(crate) network: Either,
    training: Training,
    calibration: Calibration,
}

impl Model {
    /// Joins a network to its encoding, if they fit each other.
    pub fn new<T: Real>(encoding: Encoding, network: Trained<T>) -> Result<Self, Error> {
        encoding.check()?;
        network.check(&encoding)?;
        let network = match (Box::new(network) as Box<dyn Any>).downcast::<Trained<f32>>() {
            Ok(single) => Either::F32(*single),
            Err(other) => Either::F64(
                *other
                    .downcast()
                    .map_err(|_| Error::Inconsistent("its floats are of no known type"))?,
            ),
        };
        Ok(Self {
            encoding,
            network,
            training: Training::default(),
            calibration: Calibration::default(),
        })
    }

    /// The same model, with the story of its training.
    #[must_use]
    pub fn with_training(self, training: Training) -> Self {
        Self { training, ..self }
    }

    /// The same model, with the held-out errors that give its prediction intervals.
    pub fn with_calibration(self, calibration: Calibration) -> Result<Self, Error> {
        let targets =
            if self.family() == Family::Mlp { self.encoding.targets.quantities().len() } else { 0 };
        Error::unless(
            [0, targets].contains(&calibration.errors().len()),
            "its intervals are not for its targets",
        )?;
        Ok(Self { calibration, ..self })
    }

    /// The steps between raw values and the network.
    pub fn encoding(&self) -> &Encoding {
        &self.encoding
    }

    /// How it was trained.
    pub fn training(&self) -> &Training {
        &self.training
    }

    /// The held-out errors behind its prediction intervals.
    pub fn calibration(&self) -> &Calibration {
        &self.calibration
    }

    /// The kind of network.
    pub fn family(&self) -> Family {
        either!(Either, &self.network, network => network.family())
    }

    /// The float type that it computes in.
    pub fn precision(&self) -> Precision {
        if matches!(self.network, Either::F32(_)) { Precision::F32 } else { Precision::F64 }
    }

    /// The activation of its output layer, if it has one.
    pub fn output_activation(&self) -> Option<nn_core::Activation> {
        either!(Either, &self.network, network => network.output_layer().map(|layer| layer.activation))
    }

    /// Whether its outputs are the probabilities of its classes.
    pub fn gives_probabilities(&self) -> bool {
        either!(Either, &self.network, network => network.gives_probabilities(&self.encoding.targets))
    }
}
