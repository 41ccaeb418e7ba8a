//! One layer, trained by the Delta rule.

use nn_core::{Activation, Feedforward, Layer, Real, Stop};
use nn_io::{Family, Trained};
use nn_learn::{Delta, Schedule};

use super::{
    outcome::Outcome,
    recipe::Recipe,
    runner::{Runner, TrainingSet},
    settings::Settings,
};
use crate::{
    builder::Fit,
    data::{
        Dataset, Split, TableUse,
        encoding::{self, EncodingPlan},
        examples::examples,
        few_values,
    },
    error::{Error, refuse},
    note::Note,
    options::Options,
    score::score,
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
pub(super) fn initial_layer<T: Real>(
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

    fn table_use(&self) -> TableUse {
        TableUse::SUPERVISED
    }

    fn train<T: Real>(
        &self,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        rows: &[u32],
    ) -> Result<Outcome, Error> {
        let split = runner.split(data, rows);
        let stops_early = runner.options.sets_early_stopping();
        let mut outcome = self.train_on::<T>(data, runner, &split, stops_early)?;
        if let Some((table, held_out)) =
            split.validation(data.table, runner.options.validation_table())
        {
            let validation = score(&outcome.model, &[], table, &held_out, &runner.threads)?.scores;
            if !stops_early && !runner.is_cancelled() {
                let refitted = self.train_on::<T>(data, runner, &Split::none(rows), false)?;
                outcome = if runner.is_cancelled() { outcome } else { refitted };
            }
            outcome.validation = Some(validation);
        }
        Ok(outcome)
    }
}

impl PerceptronSettings {
    /// The activation that was given, if it can give the target, or else the usual one.
    fn activation(&self, data: &Dataset<'_>) -> Result<Activation, Error> {
        let many_valued = data
            .target
            .columns
            .iter()
            .map(|&index| &data.table.columns()[index])
            .find(|column| data.target.classes().is_none() && few_values(column, 2).is_none());
        let activation = self.activation.unwrap_or(if many_valued.is_some() {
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
        Ok(activation)
    }

    fn train_on<T: Real>(
        &self,
        data: &Dataset<'_>,
        runner: &Runner<'_>,
        split: &Split,
        stops_early: bool,
    ) -> Result<Outcome, Error> {
        let options = runner.options;
        let rows = &split.training;
        let mut activation = self.activation(data)?;
        // Among more than two classes, thresholds could all fire or none, so the largest net input wins instead.
        let mut competes =
            !activation.has_gradient() && data.target.classes().is_some_and(|classes| classes > 2);
        refuse(
            "a threshold, which has no derivative",
            &[(
                "derivative",
                self.derivative && !activation.has_gradient() && options.from.is_none(),
            )],
        )?;
        let plan =
            EncodingPlan::standard(if competes { Activation::THRESHOLD } else { activation });
        let encoding = encoding::fit(data, options, rows, plan)?;
        let mut layer = match options.inherited_network::<T>()?.as_deref() {
            Some(Trained::Perceptron(layer)) => {
                competes = layer.activation() == Activation::LINEAR
                    && encoding
                        .targets
                        .classes()
                        .is_some_and(|classes| classes.levels == (0.0, 1.0) && layer.outputs() > 2);
                activation = layer.activation();
                layer.clone()
            }
            _ => initial_layer(
                &self.initial,
                encoding.width(),
                data.target.outputs(activation),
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
        let rate = options.rate.or(options.inherited("rate"));
        let derivative = self.derivative || options.inherited::<String>("derivative").is_some();
        let schedule =
            if is_perceptron || rate.is_some() { Schedule::Constant } else { Schedule::Linear };
        let mut delta =
            Delta::new().derivative(derivative).winner_takes_all(competes).schedule(schedule);
        if let Some(rate) = rate {
            delta = delta.rate(rate);
        }
        let trainer = runner.configure(delta, epochs, 0, &encoding.targets);
        let encode = |table, rows: &[u32]| {
            examples::<T>(data, &encoding, table, rows, layer.outputs(), &runner.threads)
        };
        let examples = encode(data.table, rows)?;
        let validation = split
            .validation(data.table, options.validation_table())
            .filter(|_| stops_early)
            .map(|(table, rows)| encode(table, &rows))
            .transpose()?;
        let set = TrainingSet {
            data: &examples,
            validation: validation.as_ref(),
            inputs: examples.inputs(),
            one_hot: examples.one_hot(),
            rows,
        };
        let traced = runner.train_traced(&trainer, epochs, &mut layer, &set)?;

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
