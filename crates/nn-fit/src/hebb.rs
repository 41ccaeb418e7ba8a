//! One layer, trained without targets.

use nn_core::{Activation, Layer, Real};
use nn_io::{Coding, Family, Trained};

use crate::{
    Error, Fit, Recipe, Scaling,
    columns::Appetite,
    encoding::summarize,
    error::{check, check_count},
    fit::Outcome,
    job::{Draw, Job},
    names::{self, HEBB_RULES},
    options::Options,
    perceptron::initial_layer,
    settings::Settings,
    trace::Lesson,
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
        options.refuse_supervised("hebb").and(options.refuse("hebb", &["target"]))?;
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

    fn appetite(&self) -> Appetite {
        if self.rule == Some(HebbRule::Hebb) || !self.initial.is_empty() {
            Appetite::Cells
        } else {
            Appetite::Numbers
        }
    }

    fn train<T: Real>(&self, job: &Job<'_>, rows: &[u32]) -> Result<Outcome, Error> {
        let (options, form) = (
            job.options,
            job.options.or_inherited(self.rule, "rule", HEBB_RULES).unwrap_or_default(),
        );
        let as_before = |name| options.inherited(name).filter(|_| self.rule.is_none());
        let (is_plain, rate, decay) = (
            form == HebbRule::Hebb,
            options.rate.or(as_before("rate")),
            self.decay.or(as_before("decay")),
        );
        let mut encoding = job.encoding(
            rows,
            if is_plain { Scaling::None } else { Scaling::Standard },
            Activation::LINEAR,
        )?;
        if !is_plain && options.scaling.is_none() {
            // Principal components need centred inputs, which pixels from 0 to 1 are not.
            let pixels = job
                .selection
                .inputs
                .iter()
                .zip(&mut encoding.inputs)
                .filter(|(column, _)| job.table.columns()[column.0].is_pixels());
            let (columns, inputs): (Vec<usize>, Vec<_>) =
                pixels.map(|(column, input)| (column.0, input)).unzip();
            for (input, summary) in inputs.into_iter().zip(summarize(job.table, &columns, rows)?) {
                if let Coding::Number { scale, .. } = &mut input.coding {
                    scale.centre = summary.mean();
                }
            }
        }
        let (inputs, activation) =
            (encoding.width(), self.activation.unwrap_or(Activation::LINEAR));
        let mut layer = match options.from.map(|model| model.network::<T>()).transpose()?.as_deref()
        {
            Some(Trained::Hebb(layer)) => layer.clone(),
            _ if self.initial.is_empty() => Layer::random(
                inputs,
                self.units.unwrap_or(if is_plain { 1 } else { inputs.min(2) }),
                activation,
                job.seed(Draw::Network(0)),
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
        let (rule, epochs) = match form {
            HebbRule::Hebb => (nn_learn::Hebb::new(), 1),
            HebbRule::Oja => (nn_learn::Hebb::oja(), updates.div_ceil(rows.len()).clamp(3, 2000)),
            HebbRule::Sanger => {
                (nn_learn::Hebb::sanger(), updates.div_ceil(rows.len()).clamp(3, 2000))
            }
        };
        let epochs = options.epochs.unwrap_or(epochs);
        let rule = rate.into_iter().fold(rule, nn_learn::Hebb::rate).decay(decay.unwrap_or(0.0));
        let samples = job.samples::<T>(&encoding, rows)?;
        let lesson = Lesson { data: &samples, validation: None, inputs: &samples, rows };
        let traced = job.train_traced(
            &job.configure(rule, epochs, 1, &encoding.targets),
            epochs,
            &mut layer,
            &lesson,
        )?;
        traced.outcome(
            encoding,
            Trained::Hebb(layer),
            rows,
            Settings::rule(names::of(HEBB_RULES, form))
                .with_some("rate", rate)
                .with_some("decay", decay),
        )
    }
}
