//! The kinds of picture, and which models they suit.

use std::{fmt, str::FromStr};

use nn_io::{Family, Model, Trained};

use crate::Error;

/// What a picture shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A map's distances between neighbours, with the class of each unit.
    UMatrix,
    /// The rows that each unit of a map wins.
    Hits,
    /// A map's weights for each input, in the data's units.
    Components,
    /// The clusters of a map's units.
    Clusters,
    /// The error at each epoch.
    Curve,
    /// Actual against predicted classes.
    Confusion,
    /// Predicted against actual numbers.
    Fit,
    /// The prediction over the plane of two inputs.
    Regions,
    /// A diagram of the units and their weights.
    Network,
    /// The first layer's weights, as images or a matrix.
    Weights,
    /// The cross-validated error of each size that was tried.
    Sizes,
    /// A series, its fit and its forecast.
    Series,
    /// Probes, what a Hopfield network recalls from them, and the energy on the way.
    Recall,
    /// The patterns that a Hopfield network stores.
    Patterns,
    /// The rows as a Hebbian layer's first two outputs.
    Projection,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = {
        use Kind::*;
        &[
            UMatrix, Hits, Components, Clusters, Curve, Confusion, Fit, Regions, Network, Weights,
            Sizes, Series, Recall, Patterns, Projection,
        ]
    };

    /// Its name in the command.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// Its name, and then the others that it is known by.
    #[doc(hidden)] // For the command, which lists the first and accepts the others.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::UMatrix => &["u-matrix", "umatrix", "map"],
            Self::Hits => &["hits", "counts"],
            Self::Components => &["components", "planes", "component-planes"],
            Self::Clusters => &["clusters"],
            Self::Curve => &["curve", "curves", "learning-curve", "loss", "history"],
            Self::Confusion => &["confusion", "confusion-matrix"],
            Self::Fit => &["fit", "predicted", "scatter"],
            Self::Regions => &["regions", "decision-regions", "boundary"],
            Self::Network => &["network", "diagram"],
            Self::Weights => &["weights", "filters"],
            Self::Sizes => &["sizes", "size"],
            Self::Series => &["series", "forecast"],
            Self::Recall => &["recall", "energy"],
            Self::Patterns => &["patterns"],
            Self::Projection => &["projection", "pca"],
        }
    }

    /// What it needs and this model lacks.
    pub(crate) fn lacks(self, model: &Model, network: &Trained<f64>) -> Option<&'static str> {
        let (encoding, training, family) = (model.encoding(), model.training(), model.family());
        let has_classes = encoding.targets.classes().is_some();
        let has_numbers = !encoding.targets.quantities().is_empty();
        let is_number = |input: &nn_io::Input| input.coding.labels().is_none();
        let (suits, needs) = match self {
            Self::UMatrix | Self::Hits | Self::Components => (family == Family::Som, "a som model"),
            Self::Clusters => (
                matches!(network, Trained::Som(map) if map.clusters.is_some()),
                "a som model that was trained with clusters",
            ),
            Self::Curve => (
                training.history.curve.iter().any(|epoch| epoch.error.is_finite()),
                "a model with a history of epochs",
            ),
            Self::Confusion => (has_classes, "a model that predicts classes"),
            Self::Fit => (has_numbers, "a model that predicts numbers"),
            Self::Regions => (
                (has_classes || has_numbers)
                    && family != Family::Elman
                    && encoding.inputs.len() == 2
                    && encoding.inputs.iter().all(is_number),
                "a model that predicts from exactly two numeric inputs",
            ),
            Self::Network => (network.feedforward().is_some(), "a feedforward model"),
            Self::Weights => (family != Family::Elman, "a model of any family but elman"),
            Self::Sizes => (!training.sizes.is_empty(), "a model whose size was searched for"),
            Self::Series => (family == Family::Elman && has_numbers, "an elman model of numbers"),
            Self::Recall | Self::Patterns => (family == Family::Hopfield, "a hopfield model"),
            Self::Projection => (
                encoding.targets.names().is_empty() && network.feedforward().is_some(),
                "a hebb model",
            ),
        };
        (!suits).then_some(needs)
    }

    pub(crate) fn needs_data(self, network: &Trained<f64>) -> bool {
        match self {
            Self::Hits => matches!(network, Trained::Som(map) if map.hits.is_none()),
            Self::Confusion | Self::Fit | Self::Series | Self::Recall | Self::Projection => true,
            _ => false,
        }
    }

    pub(crate) fn uses_data(self, network: &Trained<f64>) -> bool {
        self.needs_data(network) || matches!(self, Self::UMatrix | Self::Hits | Self::Regions)
    }

    /// The kinds to try when none is asked for, the most useful first.
    pub(crate) fn preferred(model: &Model) -> &'static [Self] {
        use Kind::*;
        match model.family() {
            Family::Som => &[UMatrix],
            Family::Hopfield => &[Recall, Patterns],
            Family::Hebb => &[Projection, Weights],
            _ if model.encoding().targets.classes().is_some() => {
                &[Regions, Confusion, Sizes, Curve, Network]
            }
            _ => &[Series, Fit, Projection, Sizes, Curve, Network],
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.iter().copied().find(|kind| kind.names().contains(&name));
        known.ok_or_else(|| Error::UnknownKind(name.to_owned()))
    }
}
