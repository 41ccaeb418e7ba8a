//! Training on the start of a series, judging by its end, and then training on all of it.

use std::ops::Range;

use nn_core::{Activation, Elman, ElmanWeights, Forecaster, Network, Real, Samples};
use nn_io::{Coding, Encoding, Gap, Series, Table, Trained};
use nn_learn::{Bptt, Schedule, Sequences, Span};

use super::{
    ElmanRule, ElmanSettings, Timeline,
    linear::{self, Lags},
    timeline::follows,
};
use crate::{
    Error, Note, Role, Scaling,
    error::check_count,
    evaluate::score,
    fit::Outcome,
    job::{Draw, Job, all_rows},
    names::{self, ELMAN_RULES},
    settings::Settings,
};

/// A series with fewer rows trains on all of them.
const FEWEST_TO_SPLIT: usize = 40;
/// The share of the linear path's validation error that the network must remove, to be kept.
const WORTHWHILE_GAIN: f64 = 0.05;

/// The table, and a validation table after it, as one run of steps.
struct Steps<'a> {
    job: &'a Job<'a>,
    settings: &'a ElmanSettings,
    tables: Vec<&'a Table>,
    timeline: Timeline,
    horizon: usize,
}

/// What the first stage decided.
#[derive(Clone, Copy)]
struct Decided {
    lags: Lags,
    /// 0 if the network added nothing.
    epochs: usize,
}

pub(super) fn train<T: Real>(settings: &ElmanSettings, job: &Job<'_>) -> Result<Outcome, Error> {
    let (options, table, rows) = (job.options, job.table, all_rows(job.table));
    let horizon = match options.from.map(|model| model.network::<T>()).transpose()?.as_deref() {
        Some(Trained::Elman(series)) => series.horizon,
        _ => settings.horizon.unwrap_or(1),
    };
    let mut steps =
        Steps { job, settings, tables: vec![table], timeline: Timeline::default(), horizon };
    let (sequence, time) = (steps.name(Role::Sequence), steps.name(Role::Time));
    steps.timeline.extend(table, table.rows(), sequence.as_deref(), time.as_deref())?;
    let longest = steps.timeline.sequences.iter().map(Range::len).max().unwrap_or(0);
    let what = if sequence.is_some() {
        "adjacent rows of one sequence (sort the rows by sequence)"
    } else {
        "rows in a sequence"
    };
    Error::at_least(horizon.saturating_add(2), longest, what, "this horizon")?;
    let mut notes = steps.notes()?;

    let mut cut = if rows.len() < FEWEST_TO_SPLIT + 5 * horizon {
        rows.len()
    } else {
        rows.len() - (job.validation_share(rows.len()) * rows.len() as f64) as usize
    };
    if steps.timeline.sequences.len() >= 5 && cut < rows.len() {
        cut = steps.timeline.sequences[1..]
            .iter()
            .map(|sequence| sequence.start)
            .min_by_key(|start| start.abs_diff(cut))
            .unwrap_or(cut);
    }
    let held_out = match options.validation_table() {
        Some(other) => {
            steps.timeline.extend(other, other.rows(), sequence.as_deref(), time.as_deref())?;
            steps.tables.push(other);
            Some((vec![table], other, all_rows(other)))
        }
        _ => (cut < rows.len()).then(|| (Vec::new(), table, rows[cut..].to_vec())),
    };

    let (mut outcome, decided) = steps.train::<T>(&rows[..cut], None)?;
    if decided.epochs == 0 && !job.is_cancelled() {
        notes.push(if held_out.is_some() {
            Note::NetworkAddsNothing
        } else {
            Note::TooShortForNetwork
        });
    }
    if let Some((before, table, held_out)) = held_out {
        let validation = score(&outcome.model, &before, table, &held_out, &job.threads)?.scores;
        if options.validation.is_none() && options.patience.is_none() && !job.is_cancelled() {
            let (refitted, _) = steps.train::<T>(&rows, Some(decided))?;
            if !job.is_cancelled() {
                // The first stage's curve shows why training stopped where it did.
                let history = outcome.model.training().history.clone();
                outcome = refitted.retold(|training| training.history = history);
            }
        }
        outcome.validation = Some(validation);
    }
    outcome.notes = notes;
    Ok(outcome)
}

impl Steps<'_> {
    fn name(&self, role: Role) -> Option<String> {
        self.job.column(role).map(|index| self.job.table.columns()[index].name().to_owned())
    }

    /// What is doubtful about the order of the rows, and about the target.
    fn notes(&self) -> Result<Vec<Note>, Error> {
        let (job, options, mut notes) = (self.job, self.job.options, Vec::new());
        for (axis, column) in job
            .table
            .columns()
            .iter()
            .enumerate()
            .filter(|(index, _)| job.selection.roles[*index] == Role::Time)
        {
            notes.extend(self.timeline.check_order(job.table, axis)?);
            let mut later = options.validation_table().into_iter().chain(options.test);
            if job.column(Role::Sequence).is_none() && !later.all(|later| follows(column, later)) {
                notes.push(Note::DoesNotFollow { column: column.name().to_owned() });
            }
        }
        let target = &job.table.columns()[job.target.columns[0]];
        let is_guessed =
            options.task.is_none() && options.categorical.is_empty() && options.from.is_none();
        if is_guessed && target.is_numeric() && job.target.classes() > Some(2) {
            notes.push(Note::NumbersAsClasses { column: target.name().to_owned() });
        }
        Ok(notes)
    }

    /// Each step's inputs with its gaps filled, and the targets that are `horizon` steps later.
    fn encode<T: Real>(
        &self,
        encoding: &Encoding,
        outputs: usize,
    ) -> Result<(Samples<'static, T>, Samples<'static, T>), Error> {
        let (mut inputs, mut targets, width) = (Vec::new(), Vec::new(), encoding.width());
        for table in &self.tables {
            inputs.extend_from_slice(
                encoding.encode::<T>(table, &all_rows(table), &self.job.threads)?.0.values(),
            );
            targets.extend_from_slice(
                crate::target::desired::<T>(
                    &encoding.targets,
                    &encoding.actual(table)?,
                    &all_rows(table),
                    outputs,
                )
                .values(),
            );
        }
        self.timeline.spread(&mut inputs, width);
        self.timeline.spread(&mut targets, outputs);
        for rows in self.timeline.runs() {
            encoding.fill_sequence(&mut inputs[rows.start * width..rows.end * width]);
            let (targets, ahead) = (
                &mut targets[rows.start * outputs..rows.end * outputs],
                self.horizon.min(rows.len()) * outputs,
            );
            targets[..ahead].fill(T::NAN);
            targets.rotate_left(ahead);
        }
        Ok((Samples::new(inputs, width)?, Samples::new(targets, outputs)?))
    }

    /// The spans whose scored steps predict these rows, each from the start of its sequence.
    fn spans(&self, predicted: Range<usize>, warm_up: usize) -> Vec<Span> {
        let predicted = self.timeline.place(predicted.start)..self.timeline.place(predicted.end);
        let span = |rows: &Range<usize>| {
            let (first, end) = (
                predicted.start.saturating_sub(self.horizon).max(rows.start + warm_up),
                rows.end.min(predicted.end).saturating_sub(self.horizon),
            );
            (first < end).then(|| Span { rows: rows.start..end, warm_up: first - rows.start })
        };
        self.timeline.runs().iter().filter_map(span).collect()
    }

    /// Trains on the first rows, and validates on any steps after them.
    fn train<T: Real>(
        &self,
        rows: &[u32],
        decided: Option<Decided>,
    ) -> Result<(Outcome, Decided), Error> {
        let (job, settings, options, length) = (
            self.job,
            self.settings,
            self.job.options,
            self.timeline.usual_length().min(rows.len()),
        );
        let output =
            if job.target.classes().is_some() { Activation::Softmax } else { Activation::LINEAR };
        let mut encoding = job.encoding(rows, Scaling::Standard, output)?;
        for input in &mut encoding.inputs {
            if let Coding::Number { gap, .. } = &mut input.coding
                && let Gap::Value(mean) = *gap
            {
                *gap = Gap::Last(mean);
            }
        }
        let inherited = options.from.map(|model| model.network::<T>()).transpose()?;
        let inherited = if let Some(Trained::Elman(series)) = inherited.as_deref() {
            Some(&series.forecaster)
        } else {
            None
        };
        let outputs = inherited
            .map_or(job.target.outputs(output), |forecaster| forecaster.network().outputs());
        let (inputs, mut targets) = self.encode::<T>(&encoding, outputs)?;

        let whole = self.spans(0..rows.len(), 0);
        let past = linear::Past { inputs: &inputs, targets: &targets, spans: &whole };
        let given = inherited.map(Forecaster::lags).or(settings.lags).map(Lags::recent);
        let chosen = match given.or(decided.map(|decided| decided.lags)) {
            None if output == Activation::LINEAR => {
                let seasons =
                    job.column(Role::Time).map(|axis| self.timeline.seasons(job.table, axis));
                past.choose_lags(length, seasons.unwrap_or_default(), self.horizon)?
            }
            lags => lags.unwrap_or(Lags::recent(0)),
        };
        let lags = chosen.reach();
        let path = match inherited {
            Some(forecaster) => forecaster.linear().cloned(),
            None => (lags > 0).then(|| past.fit(chosen)).transpose()?,
        };
        let mut network = match inherited {
            Some(forecaster) => forecaster.network().clone(),
            None => {
                let hidden = settings.hidden.unwrap_or(if rows.len() < 1000 { 16 } else { 32 });
                Elman::new(
                    encoding.width(),
                    (hidden, Activation::Tanh),
                    (outputs, output),
                    !job.seed(Draw::Network(0)),
                )
                .map_err(Error::Setting)?
            }
        };
        if let Some(path) = &path {
            linear::subtract(path, &inputs, &mut targets, &self.timeline.runs())?;
            if inherited.is_none() {
                network.weights_mut(ElmanWeights::Output).fill(T::ZERO);
            }
        }

        // Short sequences are learned and scored from their first step, since that is how they are used.
        let warm_up = if length < 50 {
            lags.saturating_sub(1)
        } else {
            lags.saturating_sub(1).max(length.min(100) / 10)
        };
        let all = Sequences::new(&inputs, &targets)?;
        let (mut training, held_out) = (
            all.clone().spans(self.spans(0..rows.len(), lags.saturating_sub(1)))?,
            self.spans(rows.len()..inputs.rows(), warm_up),
        );
        let validation = (!held_out.is_empty()).then(|| all.spans(held_out.clone())).transpose()?;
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
            Some(batch.min(training.count()).max(1) * window.min(rows.len())),
        )?;
        let (rule, usual_epochs) = match form {
            ElmanRule::Bptt => (
                Bptt::new().schedule(Schedule::Cosine),
                (5000 / training.count().div_ceil(batch).max(1)).clamp(5, 600),
            ),
            ElmanRule::Elman => (Bptt::elman(), (1_000_000 / rows.len()).clamp(5, 600)),
        };
        let (rate, planned) = (
            options.rate.or(options.inherited("rate")).unwrap_or(0.01),
            options.epochs.unwrap_or(usual_epochs),
        );
        let trainer = job.configure(
            rule.window(window).batch(batch).rate(rate),
            planned,
            0,
            &encoding.targets,
        );

        // With nothing to judge it by, a network would learn a short series by heart.
        let is_unjudged = validation.is_none()
            && path.is_some()
            && (settings.hidden, settings.rule) == (None, None)
            && !["validation", "epochs", "goal", "from"]
                .iter()
                .any(|option| options.is_given(option));
        // The second stage follows the same schedule, as far as the first one's best epoch.
        let last = decided.map_or(if is_unjudged { 0 } else { planned }, |decided| decided.epochs);
        let untrained = network.clone();
        let mut run = trainer.start(&network, &training)?;
        job.plan(last);
        let mut meter = job.meter(last);
        let mut watch = meter.watch(&job.threads).validation(validation.as_ref());
        while run.history().epochs() < last
            && run.epoch(&mut network, &training, &mut watch)?.is_none()
        {}
        let history = run.into_history();
        let mut epochs = history.kept.map_or(0, |kept| kept.number);
        if let Some(error) = history
            .kept
            .and_then(|kept| kept.validation)
            .filter(|_| path.is_some() && inherited.is_none() && options.goal.is_none())
        {
            let scored = held_out
                .iter()
                .flat_map(|span| span.rows.start + span.warm_up..span.rows.end)
                .flat_map(|row| targets.row(row));
            let without: nn_core::metrics::Summary =
                scored.map(|residual| residual.widen().powi(2)).collect();
            if error > (1.0 - WORTHWHILE_GAIN) * without.mean() {
                (*network.parameters_mut(), epochs) = (untrained.parameters().clone(), 0);
            }
        }

        let series = Series {
            forecaster: Forecaster::new(network, path)?,
            horizon: self.horizon,
            warm_up,
            sequence: self.name(Role::Sequence),
            time: self.name(Role::Time),
        };
        let described = Settings::rule(names::of(ELMAN_RULES, form))
            .with("rate", rate)
            .with("window", window)
            .with("batch", batch.min(training.count()));
        Ok((
            Outcome::new(encoding, Trained::Elman(Box::new(series)), rows, described, history)?,
            Decided { lags: chosen, epochs },
        ))
    }
}
