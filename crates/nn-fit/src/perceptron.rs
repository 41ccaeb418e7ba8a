//! One layer, trained by the Delta rule.

use nn_core::{Activation, Feedforward, Layer, Real, Stop};
use nn_io::{Family, Trained};
use nn_learn::{Delta, Schedule};

use crate::{
    Error, Fit, Note, Recipe, Scaling, error::refuse, evaluate::score, fit::Outcome, job::Job,
    options::Options, settings::Settings, split::Split, target::few_values, trace::Lesson,
};

/// Fits a perceptron, or an Adaline. Unless `validation` or `patience` is set, a first run on four
/// fifths of the rows gives the validation score, and the model then trains on all of them.
///
/// | Setting | Default | Purpose |
/// |---|---|---|
/// | `activation` | threshold; linear for a target with many values | `linear` is Adaline |
/// | `derivative` | no | Multiplies each change by f′ |
/// | `initial` | zeros | Each unit's first weights, then perhaps the biases |
pub type Perceptron<'a> = Fit<'a, PerceptronSettings>;

/// The settings of [`Perceptron`].
#[derive(Debug, Clone, Default)]
pub struct PerceptronSettings {
    activation: Option<Activation>,
    derivative: bool,
    initial: Vec<f64>,
}

impl Perceptron<'_> {
    /// A perceptron that predicts this column.
    pub fn new(target: impl Into<String>) -> Self {
        Self::default().targets([target])
    }

    /// The units' activation.
    pub fn activation(self, activation: impl Into<Option<Activation>>) -> Self {
        self.with(|family| family.activation = activation.into())
    }

    /// Whether each change is multiplied by f′.
    pub fn derivative(self, derivative: bool) -> Self {
        self.with(|family| family.derivative = derivative)
    }

    /// The first weights, unit by unit, for the scaled inputs; the biases may follow.
    pub fn initial(self, weights: impl IntoIterator<Item = f64>) -> Self {
        self.with(|family| family.initial = weights.into_iter().collect())
    }
}

/// A layer from `--initial`, whose biases may be left off.
pub(crate) fn initial_layer<T: Real>(
    initial: &[f64],
    inputs: usize,
    units: usize,
    bias: bool,
    activation: Activation,
) -> Result<Layer<T>, Error> {
    let builder = Feedforward::builder(inputs).biases(bias).layer(units, activation);
    let mut values: Vec<T> = initial.iter().map(|&weight| T::of(weight)).collect();
    if bias && values.len() == inputs.saturating_mul(units) {
        values.resize(values.len() + units, T::ZERO);
    }
    let network = if initial.is_empty() {
        builder.initial_range(0.0).build(0)
    } else {
        builder.build_from(&values)
    };
    network.and_then(Layer::try_from).map_err(Error::Setting)
}

impl Recipe for PerceptronSettings {
    const FAMILY: Family = Family::Perceptron;

    fn check(&self, options: &Options<'_>) -> Result<(), Error> {
        let shape =
            [("activation", self.activation.is_some()), ("initial", !self.initial.is_empty())];
        options.refuse_reshaping(&shape)
    }

    fn train<T: Real>(&self, job: &Job<'_>, rows: &[u32]) -> Result<Outcome, Error> {
        let (split, stops_early) =
            (job.split(rows), job.options.validation.is_some() || job.options.patience.is_some());
        let mut outcome = self.train_on::<T>(job, &split, stops_early)?;
        if let Some((table, held_out)) = job.validation(&split) {
            let validation = score(&outcome.model, &[], table, &held_out, &job.threads)?.scores;
            if !stops_early && !job.is_cancelled() {
                let refitted = self.train_on::<T>(job, &Split::none(rows), false)?;
                outcome = if job.is_cancelled() { outcome } else { refitted };
            }
            outcome.validation = Some(validation);
        }
        Ok(outcome)
    }
}

impl PerceptronSettings {
    fn train_on<T: Real>(
        &self,
        job: &Job<'_>,
        split: &Split,
        stops_early: bool,
    ) -> Result<Outcome, Error> {
        let (options, rows) = (job.options, &split.training);
        let many_valued = job
            .target
            .columns
            .iter()
            .map(|&index| &job.table.columns()[index])
            .find(|column| job.target.classes().is_none() && few_values(column, 2).is_none());
        let mut activation = self.activation.unwrap_or(if many_valued.is_some() {
            Activation::LINEAR
        } else {
            Activation::THRESHOLD
        });
        if let Some(column) = many_valued.filter(|_| !activation.has_gradient()) {
            return Err(Error::column(
                column,
                "has more than two values, which a threshold cannot give; use --activation linear",
            ));
        }
        // Among more than two classes, thresholds could all fire or none, so the largest net input wins instead.
        let mut competes =
            !activation.has_gradient() && job.target.classes().is_some_and(|classes| classes > 2);
        refuse(
            "a threshold, which has no derivative",
            &[(
                "derivative",
                self.derivative && !activation.has_gradient() && options.from.is_none(),
            )],
        )?;
        let encoding = job.encoding(
            rows,
            Scaling::Standard,
            if competes { Activation::THRESHOLD } else { activation },
        )?;
        let mut layer =
            match options.from.map(|model| model.network::<T>()).transpose()?.as_deref() {
                Some(Trained::Perceptron(layer)) => {
                    competes = layer.activation() == Activation::LINEAR
                        && encoding.targets.classes().is_some_and(|classes| {
                            classes.levels == (0.0, 1.0) && layer.outputs() > 2
                        });
                    activation = layer.activation();
                    layer.clone()
                }
                _ => initial_layer(
                    &self.initial,
                    encoding.width(),
                    job.target.outputs(activation),
                    !options.no_bias,
                    if competes { Activation::LINEAR } else { activation },
                )?,
            };

        let is_perceptron = competes || !activation.has_gradient();
        let epochs = options.epochs.unwrap_or(
            (5_000_000 / (rows.len() * (1 + encoding.width() * layer.outputs() / 256)))
                .clamp(5, 1000),
        );
        // A rate that was given stays as it is, as in the textbook.
        let (rate, derivative) = (
            options.rate.or(options.inherited("rate")),
            self.derivative || options.inherited::<String>("derivative").is_some(),
        );
        let schedule =
            if is_perceptron || rate.is_some() { Schedule::Constant } else { Schedule::Linear };
        let delta =
            Delta::new().derivative(derivative).winner_takes_all(competes).schedule(schedule);
        let trainer =
            job.configure(rate.into_iter().fold(delta, Delta::rate), epochs, 0, &encoding.targets);
        let examples = job.examples::<T>(&encoding, job.table, rows, layer.outputs())?;
        let validation = job
            .validation(split)
            .filter(|_| stops_early)
            .map(|(table, rows)| job.examples(&encoding, table, &rows, layer.outputs()))
            .transpose()?;
        let lesson = Lesson {
            data: &examples,
            validation: validation.as_ref(),
            inputs: examples.inputs(),
            rows,
        };
        let traced = job.train_traced(&trainer, epochs, &mut layer, &lesson)?;

        let failed =
            is_perceptron && matches!(traced.history.stop, Some(Stop::Epochs | Stop::Patience));
        let settings = Settings::rule("delta")
            .with_some("rate", rate)
            .with_some("outputs", competes.then_some("the largest wins"))
            .with_some("derivative", derivative.then_some("yes"));
        let mut outcome = traced.outcome(encoding, Trained::Perceptron(layer), rows, settings)?;
        outcome.notes.extend(failed.then_some(Note::NotConverged));
        Ok(outcome)
    }
}
