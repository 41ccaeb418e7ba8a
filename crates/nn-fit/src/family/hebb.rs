//! One layer, trained without targets.

use nn_core::{Activation, Layer, Real};
use nn_io::{Family, Trained};

use super::{
    outcome::Outcome,
    perceptron::initial_layer,
    recipe::Recipe,
    runner::{Draw, Runner, TrainingSet},
    settings::{Names, Settings, name_of},
};
use crate::{
    builder::Fit,
    data::{
        Dataset, InputKinds, RowKind, TableUse, TargetUse,
        encoding::{self, EncodingPlan, Outliers},
        examples::samples,
    },
    error::{Error, check, check_count},
    options::{Flag, Options, Scaling},
};

/// The forms of Hebbian learning; see [`nn_learn::Hebb`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum HebbRule {
    /// Hebb's own: one pass, in file order, on unscaled inputs.
    Hebb,
    /// Oja's: a basis of the principal subspace.
    Oja,
    /// Sanger's: the principal components in order.
    #[default]
    Sanger,
}

/// The Hebbian rules.
pub const HEBB_RULES: Names<HebbRule> =
    &[("hebb", HebbRule::Hebb), ("oja", HebbRule::Oja), ("sanger", HebbRule::Sanger)];

/// Fits a Hebbian layer to the numeric columns.
///
/// | Setting | Default | Purpose |
/// |---|---|---|
/// | `rule` | Sanger's | |
/// | `units` | 2; 1 for the plain rule; as many as `initial` has | The number of outputs |
/// | `activation` | linear | |
/// | `decay` | 0 | The share of each weight that an update forgets |
/// | `initial` | random | Each unit's first weights |
pub type Hebb<'a> = Fit<'a, HebbSettings>;

/// The settings of [`Hebb`].
#[derive(Debug, Clone, Default)]
pub struct HebbSettings {
    rule: Option<HebbRule>,
    units: Option<usize>,
    activation: Option<Activation>,
    decay: Option<f64>,
    initial: Vec<f64>,
}

impl Hebb<'_> {
    /// The first two principal components, by Sanger's rule.
    pub fn new() -> Self {
        Self::default()
    }

    /// The form of the rule.
    pub fn rule(self, rule: impl Into<Option<HebbRule>>) -> Self {
        self.with(|family| family.rule = rule.into())
    }

    /// The number of units.
    pub fn units(self, units: impl Into<Option<usize>>) -> Self {
        self.with(|family| family.units = units.into())
    }

    /// The units' activation.
    pub fn activation(self, activation: impl Into<Option<Activation>>) -> Self {
        self.with(|family| family.activation = activation.into())
    }

    /// The share of each weight that is forgotten at every update.
    pub fn decay(self, decay: impl Into<Option<f64>>) -> Self {
        self.with(|family| family.decay = decay.into())
    }

    /// The first weights, unit by unit.
    pub fn initial(self, weights: impl IntoIterator<Item = f64>) -> Self {
        self.with(|family| family.initial = weights.into_iter().collect())
    }
}

impl Recipe for HebbSettings {
    const FAMILY: Family = Family::Hebb;

    fn check(&self, options: &Options<'_>) -> Result<(), Error> {
        options.refuse_supervised("hebb")?;
        options.refuse("hebb", &[Flag::Target])?;
        check_count("units", 4096, self.units)?;
        check("the decay", "from 0 up to, but not, 1", self.decay, |decay| {
            (0.0..1.0).contains(&decay)
        })?;
        let shape = [
            ("units", self.units.is_some()),
            ("activation", self.activation.is_some()),
            ("initial", !self.initial.is_empty()),
        ];
        options.refuse_reshaping(&shape)
    }

    fn table_use(&self) -> TableUse {
        let is_textbook = self.rule == Some(HebbRule::Hebb) || !self.initial.is_empty();
        let inputs = if is_textbook { InputKinds::Cells } else { InputKinds::Numbers };
        TableUse { rows: RowKind::Samples, target: TargetUse::Unused, inputs }
    }

    fn train<T: Real>(
        &self,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        rows: &[u32],
    ) -> Result<Outcome, Error> {
        let options = runner.options;
        let form = options.or_inherited(self.rule, "rule", HEBB_RULES).unwrap_or_default();
        let is_plain = form == HebbRule::Hebb;
        let as_before = |name| options.inherited(name).filter(|_| self.rule.is_none());
        let rate = options.rate.or(as_before("rate"));
        let decay = self.decay.or(as_before("decay"));
        let plan = EncodingPlan {
            scaling: if is_plain { Scaling::None } else { Scaling::Standard },
            // Principal components need centred inputs, which pixels from 0 to 1 are not.
            centre_pixels: !is_plain,
            outliers: if is_plain { Outliers::Keep } else { Outliers::ClipStrays },
            ..EncodingPlan::standard(Activation::LINEAR)
        };
        let encoding = encoding::fit(data, options, rows, plan)?;
        let inputs = encoding.width();
        let activation = self.activation.unwrap_or(Activation::LINEAR);
        let mut layer = match options.inherited_network::<T>()?.as_deref() {
            Some(Trained::Hebb(layer)) => layer.clone(),
            _ if self.initial.is_empty() => Layer::random(
                inputs,
                self.units.unwrap_or(if is_plain { 1 } else { inputs.min(2) }),
                activation,
                runner.seed(Draw::Network(0)),
            )?,
            _ => initial_layer(
                &self.initial,
                inputs,
                self.units.unwrap_or((self.initial.len() / inputs).max(1)),
                false,
                activation,
            )?,
        };
        if !is_plain {
            Error::at_least(layer.outputs(), inputs, "inputs", "finding so many components")?;
        }

        let updates = 300_000 / (1 + inputs * layer.outputs() / 1024);
        let (mut rule, epochs) = match form {
            HebbRule::Hebb => (nn_learn::Hebb::new(), 1),
            HebbRule::Oja => (nn_learn::Hebb::oja(), updates.div_ceil(rows.len()).clamp(3, 2000)),
            HebbRule::Sanger => {
                (nn_learn::Hebb::sanger(), updates.div_ceil(rows.len()).clamp(3, 2000))
            }
        };
        let epochs = options.epochs.unwrap_or(epochs);
        if let Some(rate) = rate {
            rule = rule.rate(rate);
        }
        let rule = rule.decay(decay.unwrap_or(0.0));
        let samples = samples::<T>(&encoding, data.table, rows, &runner.threads)?;
        let set =
            TrainingSet { data: &samples, validation: None, inputs: &samples, one_hot: None, rows };
        let traced = runner.train_traced(
            &runner.configure(rule, epochs, 1, &encoding.targets),
            epochs,
            &mut layer,
            &set,
        )?;
        traced.outcome(
            encoding,
            Trained::Hebb(layer),
            rows,
            Settings::rule(name_of(HEBB_RULES, form))
                .with_some("rate", rate)
                .with_some("decay", decay),
        )
    }
}
