//! What a user can ask of a multilayer network.

use nn_core::Activation;
use nn_learn::Loss;

use crate::{
    builder::Fit,
    error::{Error, check, check_count, refuse},
    family::settings::Names,
    options::Options,
};

/// The rules that train a multilayer network.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MlpRule {
    /// Textbook backpropagation: no momentum, decay or schedule unless it is asked for.
    Bp,
    /// Adam, with a rate that falls as a cosine.
    Adam,
    /// Resilient backpropagation.
    Rprop,
    /// Levenberg-Marquardt.
    Lm,
    /// Levenberg-Marquardt with Bayesian regularisation.
    Bayes,
    /// A genetic search, which also trains threshold units.
    Genetic,
}

/// The rules of an mlp.
pub const MLP_RULES: Names<MlpRule> = &[
    ("bp", MlpRule::Bp),
    ("adam", MlpRule::Adam),
    ("rprop", MlpRule::Rprop),
    ("lm", MlpRule::Lm),
    ("bayes", MlpRule::Bayes),
    ("genetic", MlpRule::Genetic),
];

/// The losses. Of two names, the first is the one that is stored.
pub const LOSSES: Names<Loss> = &[
    ("squared-error", Loss::SquaredError),
    ("mse", Loss::SquaredError),
    ("cross-entropy", Loss::CrossEntropy),
];

/// The hidden layers.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hidden {
    /// The units in each; none for no hidden layer.
    Layers(Vec<usize>),
    /// One layer: the smallest whose cross-validated error is within one standard error of the best.
    Auto,
}

/// Fits a multilayer network. With only a target, it picks the size, the regularisation and the
/// schedule from the data, and its effort from the table's shape.
///
/// | Setting | Default | Purpose |
/// |---|---|---|
/// | `rule` | Adam; `Bp` with a momentum; `Genetic` with thresholds | |
/// | `hidden` | by the rule and the data | |
/// | `activation` | ReLU for Adam with 8 units or more, else tanh | That of the hidden layers |
/// | `output_activation` | softmax for classes, else linear | |
/// | `loss` | cross-entropy for classes where it can be, else squared error | |
/// | `batch` | 1 for `Bp`, 32 to 128 for Adam | `usize::MAX` is all the rows |
/// | `momentum`, `decay` | 0; for Adam the decay is chosen | |
/// | `balance`, `row_weights` | no, none | Weights each class alike, or each row by a column |
pub type Mlp<'a> = Fit<'a, MlpSettings>;

/// The settings of [`Mlp`].
#[derive(Debug, Clone, Default)]
pub struct MlpSettings {
    pub(super) rule: Option<MlpRule>,
    pub(super) hidden: Option<Hidden>,
    pub(super) activation: Option<Activation>,
    pub(super) output_activation: Option<Activation>,
    pub(super) loss: Option<Loss>,
    pub(super) batch: Option<usize>,
    pub(super) momentum: Option<f64>,
    pub(super) decay: Option<f64>,
    pub(super) balance: bool,
    pub(super) row_weights: Option<String>,
}

impl<const N: usize> From<[usize; N]> for Hidden {
    fn from(layers: [usize; N]) -> Self {
        Self::Layers(layers.into())
    }
}

impl Mlp<'_> {
    /// A network that predicts this column.
    pub fn new(target: impl Into<String>) -> Self {
        Self::default().targets([target])
    }

    /// The learning rule.
    pub fn rule(self, rule: impl Into<Option<MlpRule>>) -> Self {
        self.with(|family| family.rule = rule.into())
    }

    /// The hidden layers, such as `[64, 32]`.
    pub fn hidden(self, hidden: impl Into<Hidden>) -> Self {
        self.with(|family| family.hidden = Some(hidden.into()))
    }

    /// The hidden layers' activation.
    pub fn activation(self, activation: impl Into<Option<Activation>>) -> Self {
        self.with(|family| family.activation = activation.into())
    }

    /// The output layer's activation. Targets are scaled into its range.
    pub fn output_activation(self, activation: impl Into<Option<Activation>>) -> Self {
        self.with(|family| family.output_activation = activation.into())
    }

    /// The loss to lower.
    pub fn loss(self, loss: impl Into<Option<Loss>>) -> Self {
        self.with(|family| family.loss = loss.into())
    }

    /// The rows in one update.
    pub fn batch(self, rows: impl Into<Option<usize>>) -> Self {
        self.with(|family| family.batch = rows.into())
    }

    /// The momentum of plain backpropagation.
    pub fn momentum(self, momentum: impl Into<Option<f64>>) -> Self {
        self.with(|family| family.momentum = momentum.into())
    }

    /// The weight decay.
    pub fn decay(self, decay: impl Into<Option<f64>>) -> Self {
        self.with(|family| family.decay = decay.into())
    }

    /// Whether each class counts alike, however many rows it has.
    pub fn balance(self, balance: bool) -> Self {
        self.with(|family| family.balance = balance)
    }

    /// The column that says how much each row counts in training.
    pub fn row_weights<'n>(self, column: impl Into<Option<&'n str>>) -> Self {
        self.with(|family| family.row_weights = column.into().map(String::from))
    }
}

impl MlpSettings {
    pub(super) fn validate(&self, options: &Options<'_>) -> Result<(), Error> {
        if let Some(Hidden::Layers(layers)) = &self.hidden {
            layers.iter().try_for_each(|&units| {
                check_count("hidden units", nn_core::MAX_PARAMETERS, Some(units))
            })?;
        }
        check_count("rows in a batch", usize::MAX, self.batch)?;
        check("the momentum", "from 0 up to, but not, 1", self.momentum, |momentum| {
            (0.0..1.0).contains(&momentum)
        })?;
        check("the weight decay", "0 or more, and finite", self.decay, |decay| decay >= 0.0)?;
        if self.activation == Some(Activation::Softmax) {
            return Err(Error::Setting(nn_core::Error::MisplacedSoftmax));
        }
        let shape = [
            ("hidden", self.hidden.is_some()),
            ("activation", self.activation.is_some()),
            ("output-activation", self.output_activation.is_some()),
        ];
        options.refuse_reshaping(&shape)?;
        refuse(
            "a network without a hidden layer",
            &[("activation", self.activation.is_some() && self.hidden == Some([].into()))],
        )?;
        refuse("--hidden auto", &[("trace", options.trace && self.hidden == Some(Hidden::Auto))])?;

        let momentum = ("momentum", self.momentum.is_some());
        let entropy = ("loss cross-entropy", self.loss == Some(Loss::CrossEntropy));
        let stepwise = [
            momentum,
            ("rate", options.rate.is_some()),
            ("batch", self.batch.is_some_and(|rows| rows != usize::MAX)),
            ("no-shuffle", options.no_shuffle),
        ];
        let unsupported = [entropy, ("decay", self.decay.is_some()), ("trace", options.trace)];
        match self.chosen_rule(options) {
            MlpRule::Bp => Ok(()),
            MlpRule::Adam => refuse("adam", &[momentum]),
            MlpRule::Rprop => refuse("rprop", &stepwise),
            MlpRule::Lm => refuse("lm", &[&stepwise[..], &[entropy]].concat()),
            MlpRule::Bayes => refuse("bayes", &[&stepwise[..], &unsupported].concat()),
            MlpRule::Genetic => refuse("the genetic rule", &[&stepwise[..], &unsupported].concat()),
        }
    }

    pub(super) fn chosen_rule(&self, options: &Options<'_>) -> MlpRule {
        let inherited = options.from.and_then(|model| model.network::<f32>().ok());
        let inherited = inherited
            .iter()
            .flat_map(|network| network.feedforward())
            .flat_map(|network| network.layers())
            .map(|layer| layer.activation);
        let has_threshold = inherited
            .chain(self.activation)
            .chain(self.output_activation)
            .any(|activation| !activation.has_gradient());
        match self.rule {
            Some(rule) => rule,
            None if has_threshold => MlpRule::Genetic,
            None if self.momentum.is_some() => MlpRule::Bp,
            None => options.or_inherited(None, "rule", MLP_RULES).unwrap_or(MlpRule::Adam),
        }
    }
}
