//! Multilayer feedforward networks.
//!
//! With a rule or a way of stopping set, one network is trained as asked (`single`). Otherwise the
//! weight decay is chosen by cross-validation, and the model is refitted on all the rows (`tuned`).

mod design;
mod merge;
mod single;
mod sizes;
mod tails;
mod tuned;

use std::ops::ControlFlow;

use nn_core::{Activation, Real};
use nn_io::{Calibration, Family, Table};
use nn_learn::{Examples, Loss};

use crate::{
    Error, Fit, Recipe, Role,
    error::{check, check_count, refuse},
    fit::Outcome,
    job::Job,
    options::Options,
    scores::Scorer,
};
use design::Design;

/// The most held-out errors that a model keeps for its intervals.
const MOST_CALIBRATION_ROWS: usize = 5000;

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
    rule: Option<MlpRule>,
    hidden: Option<Hidden>,
    activation: Option<Activation>,
    output_activation: Option<Activation>,
    loss: Option<Loss>,
    batch: Option<usize>,
    momentum: Option<f64>,
    decay: Option<f64>,
    balance: bool,
    row_weights: Option<String>,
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

impl Recipe for MlpSettings {
    const FAMILY: Family = Family::Mlp;

    fn check(&self, options: &Options<'_>) -> Result<(), Error> {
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

        let (momentum, entropy) = (
            ("momentum", self.momentum.is_some()),
            ("loss cross-entropy", self.loss == Some(Loss::CrossEntropy)),
        );
        let stepwise = [
            momentum,
            ("rate", options.rate.is_some()),
            ("batch", self.batch.is_some_and(|rows| rows != usize::MAX)),
            ("no-shuffle", options.no_shuffle),
        ];
        match self.chosen_rule(options) {
            MlpRule::Bp => Ok(()),
            MlpRule::Adam => refuse("adam", &[momentum]),
            MlpRule::Rprop => refuse("rprop", &stepwise),
            MlpRule::Lm => refuse("lm", &[&stepwise[..], &[entropy]].concat()),
            MlpRule::Bayes => refuse(
                "bayes",
                &[
                    &stepwise[..],
                    &[entropy, ("decay", self.decay.is_some()), ("trace", options.trace)],
                ]
                .concat(),
            ),
            MlpRule::Genetic => refuse(
                "the genetic rule",
                &[
                    &stepwise[..],
                    &[entropy, ("decay", self.decay.is_some()), ("trace", options.trace)],
                ]
                .concat(),
            ),
        }
    }

    fn special_columns(
        &self,
        table: &Table,
        _: &Options<'_>,
        _: &[usize],
    ) -> Result<Vec<(usize, Role)>, Error> {
        let Some(index) = self.row_weights.as_ref().map(|name| table.find(name)).transpose()?
        else {
            return Ok(Vec::new());
        };
        match (0..table.rows()).find(|&row| {
            table.columns()[index].number(row).partial_cmp(&0.0).is_none_or(|order| order.is_lt())
        }) {
            Some(row) => Err(Error::cell(table, index, row, "a row's weight of 0 or more")),
            None => Ok(vec![(index, Role::RowWeights)]),
        }
    }

    fn train<T: Real>(&self, job: &Job<'_>, rows: &[u32]) -> Result<Outcome, Error> {
        refuse("a numeric target", &[("balance", self.balance && job.target.classes().is_none())])?;
        let (mut design, mut sizes) = (Design::new(self, job, rows.len())?, Vec::new());
        if self.hidden == Some(Hidden::Auto) {
            match sizes::search::<T>(self, job, rows, &design)? {
                ControlFlow::Continue(found) => (design, sizes) = found,
                ControlFlow::Break(best_so_far) => return Ok(best_so_far),
            }
        }
        let outcome = match tuned::Search::plan(self, job, rows, &design) {
            Some(search) => search.run::<T>(self, job, rows, &design)?,
            None => single::train::<T>(self, job, rows, &design)?,
        };
        Ok(outcome.retold(|training| training.sizes = sizes))
    }
}

impl MlpSettings {
    fn chosen_rule(&self, options: &Options<'_>) -> MlpRule {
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
            None => {
                options.or_inherited(None, "rule", crate::names::MLP_RULES).unwrap_or(MlpRule::Adam)
            }
        }
    }

    /// How much each of these rows of the table counts, if they differ.
    fn weights(&self, job: &Job<'_>, rows: &[u32]) -> Option<Vec<f64>> {
        let column = job.column(Role::RowWeights).map(|index| &job.table.columns()[index]);
        let mut weights: Vec<f64> = rows
            .iter()
            .map(|&row| column.map_or(1.0, |column| column.number(row as usize)))
            .collect();
        if let Some(classes) = job.target.classes().filter(|_| self.balance) {
            let (mut totals, class) =
                (vec![f64::MIN_POSITIVE; classes], |row: &u32| job.target.class(*row).unwrap_or(0));
            rows.iter().zip(&weights).for_each(|(row, weight)| totals[class(row)] += weight);
            rows.iter().zip(&mut weights).for_each(|(row, weight)| *weight /= totals[class(row)]);
        }
        (column.is_some() || self.balance).then_some(weights)
    }

    /// These rows of the table, or of a validation table, weighted as asked.
    fn examples<T: Real>(
        &self,
        job: &Job<'_>,
        encoding: &nn_io::Encoding,
        table: &Table,
        rows: &[u32],
        outputs: usize,
    ) -> Result<Examples<'static, T>, Error> {
        let examples = job.examples(encoding, table, rows, outputs)?;
        Ok(match std::ptr::eq(table, job.table).then(|| self.weights(job, rows)) {
            Some(Some(weights)) => examples.weighted(&weights)?,
            None if self.balance => examples.balanced()?,
            _ => examples,
        })
    }
}

/// Gives an outcome its validation scores, and its model the errors for its intervals.
fn validated(mut outcome: Outcome, scorer: &Scorer) -> Result<Outcome, Error> {
    let thinned = |errors: &Vec<f64>| {
        errors
            .iter()
            .copied()
            .step_by(errors.len().div_ceil(MOST_CALIBRATION_ROWS).max(1))
            .collect()
    };
    outcome.model =
        outcome.model.with_calibration(Calibration::new(scorer.errors.iter().map(thinned))?)?;
    Ok(Outcome { validation: Some(scorer.scores()), ..outcome })
}
