//! One training of a forecaster: the linear path, and then the network on what that leaves.

use nn_core::{
    Activation, Elman, ElmanWeights, Forecaster, Network, Real, Samples, metrics::Summary,
};
use nn_io::{Series, Trained};
use nn_learn::{Bptt, Schedule, Sequences, Span};

use super::{
    linear::{self, Lags, Past},
    settings::{ELMAN_RULES, ElmanRule, ElmanSettings},
    steps::Steps,
};
use crate::{
    data::{
        Dataset,
        encoding::{self, EncodingPlan, MissingValue, Outliers},
        time_axis,
    },
    error::{Error, check_count},
    family::{
        outcome::Outcome,
        runner::{Draw, Runner},
        settings::{Settings, name_of},
    },
    options::{Flag, Options},
    role::Role,
};

/// The share of the linear path's validation error that the network must remove, to be kept.
const WORTHWHILE_GAIN: f64 = 0.05;

/// What the first stage decided.
#[derive(Clone, Copy)]
pub(super) struct Decided {
    lags: Lags,
    /// 0 if the network added nothing.
    pub epochs: usize,
}

/// Trains on the first `rows`, and validates on any steps after them.
pub(super) fn train<T: Real>(
    settings: &ElmanSettings,
    data: &Dataset<'_>,
    runner: &Runner<'_>,
    steps: &Steps<'_>,
    rows: &[u32],
    decided: Option<Decided>,
) -> Result<(Outcome, Decided), Error> {
    let options = runner.options;
    let length = steps.timeline.usual_length().min(rows.len());
    let output =
        if data.target.classes().is_some() { Activation::Softmax } else { Activation::LINEAR };
    // A trend leaves the training range, and must stay linear there.
    let plan = EncodingPlan {
        missing: MissingValue::LastValue,
        outliers: Outliers::Keep,
        ..EncodingPlan::standard(output)
    };
    let encoding = encoding::fit(data, options, rows, plan)?;
    let inherited = options.inherited_network::<T>()?;
    let inherited = match inherited.as_deref() {
        Some(Trained::Elman(series)) => Some(&series.forecaster),
        _ => None,
    };
    let outputs =
        inherited.map_or(data.target.outputs(output), |forecaster| forecaster.network().outputs());
    let (inputs, mut targets) = steps.encode::<T>(&encoding, outputs, &runner.threads)?;

    let past = Past { inputs: &inputs, targets: &targets, spans: &steps.spans(0..rows.len(), 0) };
    let given = inherited.map(Forecaster::lags).or(settings.lags).map(Lags::recent);
    let lags = match given.or(decided.map(|decided| decided.lags)) {
        Some(lags) => lags,
        None => usual_lags(data, steps, &past, length)?,
    };
    let (path, mut network) = match inherited {
        Some(forecaster) => (forecaster.linear().cloned(), forecaster.network().clone()),
        None => {
            let path = (lags.reach() > 0).then(|| past.fit(lags)).transpose()?;
            let hidden = settings.hidden.unwrap_or(if rows.len() < 1000 { 16 } else { 32 });
            let seed = !runner.seed(Draw::Network(0));
            let mut network =
                Elman::new(encoding.width(), (hidden, Activation::Tanh), (outputs, output), seed)
                    .map_err(Error::Setting)?;
            if path.is_some() {
                network.weights_mut(ElmanWeights::Output).fill(T::ZERO);
            }
            (path, network)
        }
    };
    if let Some(path) = &path {
        linear::subtract(path, &inputs, &mut targets, &steps.timeline.runs())?;
    }

    let history_needed = lags.reach().saturating_sub(1);
    let warm_up = history_needed.max(usual_warm_up(length));
    let all = Sequences::new(&inputs, &targets)?;
    let training = all.clone().spans(steps.spans(0..rows.len(), history_needed))?;
    let held_out = steps.spans(rows.len()..inputs.rows(), warm_up);
    let validation = (!held_out.is_empty()).then(|| all.spans(held_out.clone())).transpose()?;
    let (design, training) = Design::new(settings, options, training, rows.len(), length)?;
    let trainer = runner.configure(design.rule(), design.epochs, 0, &encoding.targets);

    // With nothing to judge it by, a network would learn a short series by heart.
    let is_unjudged =
        validation.is_none() && path.is_some() && !asks_for_network(settings, options);
    // The second stage follows the same schedule, as far as the first one's best epoch.
    let last = decided.map_or(if is_unjudged { 0 } else { design.epochs }, |first| first.epochs);
    let untrained = network.clone();
    let mut run = trainer.start(&network, &training)?;
    runner.plan(last);
    let mut on_epoch = runner.on_epoch(last);
    let mut watch = runner.watch(&mut on_epoch).validation(validation.as_ref());
    while run.history().epochs() < last && run.epoch(&mut network, &training, &mut watch)?.is_none()
    {
    }
    let history = run.into_history();
    let mut epochs = history.kept.map_or(0, |kept| kept.number);
    let may_drop_network = path.is_some() && inherited.is_none() && options.goal.is_none();
    if let Some(error) = history.kept.and_then(|kept| kept.validation)
        && may_drop_network
        && error > (1.0 - WORTHWHILE_GAIN) * mean_square(&targets, &held_out)
    {
        *network.parameters_mut() = untrained.parameters().clone();
        epochs = 0;
    }

    let series = Trained::Elman(Box::new(Series {
        forecaster: Forecaster::new(network, path)?,
        horizon: steps.horizon,
        warm_up,
        sequence: steps.sequence.map(String::from),
        time: steps.time.map(String::from),
    }));
    let outcome = Outcome::new(encoding, series, rows, design.settings(training.count()), history)?;
    Ok((outcome, Decided { lags, epochs }))
}

/// Classes have no linear path.
fn usual_lags<T: Real>(
    data: &Dataset<'_>,
    steps: &Steps<'_>,
    past: &Past<'_, T>,
    length: usize,
) -> Result<Lags, Error> {
    if data.target.classes().is_some() {
        return Ok(Lags::recent(0));
    }
    let axis = data.selection.with_role(Role::Time).next();
    let seasons = axis.map(|axis| time_axis::seasons(&steps.timeline, data.table, axis));
    past.choose_lags(length, seasons.unwrap_or_default(), steps.horizon)
}

/// Short sequences are learned and scored from their first step, since that is how they are used.
fn usual_warm_up(length: usize) -> usize {
    if length < 50 { 0 } else { length.min(100) / 10 }
}

/// Whether some setting would mean nothing unless the network were trained.
fn asks_for_network(settings: &ElmanSettings, options: &Options<'_>) -> bool {
    settings.hidden.is_some()
        || settings.rule.is_some()
        || options.any_given(&[Flag::Validation, Flag::Epochs, Flag::Goal, Flag::From])
}

/// The error of the linear path alone, from the residuals in the scored steps of these spans.
fn mean_square<T: Real>(residuals: &Samples<'_, T>, spans: &[Span]) -> f64 {
    let scored = spans.iter().flat_map(|span| span.rows.start + span.warm_up..span.rows.end);
    let squares = scored.flat_map(|row| residuals.row(row)).map(|value| value.widen().powi(2));
    squares.collect::<Summary>().mean()
}

/// The rule and its settings: those that were given, and the rest by the series' shape.
struct Design {
    form: ElmanRule,
    window: usize,
    batch: usize,
    rate: f64,
    epochs: usize,
}

impl Design {
    /// For `rows` rows in sequences of about `length`, which come back cut into pieces if they are long.
    fn new<'d, T: Real>(
        settings: &ElmanSettings,
        options: &Options<'_>,
        mut training: Sequences<'d, T>,
        rows: usize,
        length: usize,
    ) -> Result<(Self, Sequences<'d, T>), Error> {
        let form = options.or_inherited(settings.rule, "rule", ELMAN_RULES).unwrap_or_default();
        let window = settings
            .window
            .or(options.inherited("window").filter(|_| settings.rule.is_none()))
            .unwrap_or(if form == ElmanRule::Elman { 1 } else { 48 });
        if form == ElmanRule::Bptt && length > 2 * window.max(48) {
            training = training.pieces(window.max(48) * 2 / 3, window.max(48) / 3);
        }
        let batch = settings.batch.unwrap_or(if form == ElmanRule::Elman {
            1
        } else {
            (training.count() / 8).clamp(4, 32)
        });
        check_count(
            "steps in a batch",
            1 << 24,
            Some(batch.min(training.count()).max(1) * window.min(rows)),
        )?;
        let usual_epochs = match form {
            ElmanRule::Bptt => 5000 / training.count().div_ceil(batch).max(1),
            ElmanRule::Elman => 1_000_000 / rows,
        };
        let rate = options.rate.or(options.inherited("rate")).unwrap_or(0.01);
        let epochs = options.epochs.unwrap_or(usual_epochs.clamp(5, 600));
        Ok((Self { form, window, batch, rate, epochs }, training))
    }

    fn rule(&self) -> Bptt {
        let rule = match self.form {
            ElmanRule::Bptt => Bptt::new().schedule(Schedule::Cosine),
            ElmanRule::Elman => Bptt::elman(),
        };
        rule.window(self.window).batch(self.batch).rate(self.rate)
    }

    /// What a model of so many sequences records.
    fn settings(&self, sequences: usize) -> Settings {
        Settings::rule(name_of(ELMAN_RULES, self.form))
            .with("rate", self.rate)
            .with("window", self.window)
            .with("batch", self.batch.min(sequences))
    }
}
