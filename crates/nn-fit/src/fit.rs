//! The one pipeline: choose the columns, cross-validate if asked, train, score and diagnose.

use std::time::Instant;

use nn_core::{History, Real};
use nn_io::{Encoding, Family, Model, Precision, Table, Trained, Training};

use crate::{
    Error, Fit, Note, Report, Role, Scores, Task, Trace,
    columns::{Appetite, Selection},
    diagnose,
    evaluate::score,
    job::{Draw, Job, all_rows},
    options::Options,
    settings::Settings,
    target::Target,
};

/// A trained model, and what there is to say about it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fitted {
    /// The model, ready to predict or to save.
    pub model: Model,
    /// What was read, chosen and scored.
    pub report: Report,
    /// Every update, if that was asked for.
    pub trace: Option<Trace>,
}

/// What a family's training gives.
#[derive(Debug)]
pub struct Outcome {
    pub(crate) model: Model,
    /// The rows that it learned from.
    pub(crate) rows: Vec<u32>,
    pub(crate) validation: Option<Scores>,
    pub(crate) trace: Option<Trace>,
    pub(crate) notes: Vec<Note>,
}

impl Outcome {
    /// The same, with the story of its model's training changed.
    pub(crate) fn retold(self, change: impl FnOnce(&mut Training)) -> Self {
        let mut training = self.model.training().clone();
        change(&mut training);
        Self { model: self.model.with_training(training), ..self }
    }

    pub(crate) fn new<T: Real>(
        encoding: Encoding,
        network: Trained<T>,
        rows: &[u32],
        settings: Settings,
        history: History,
    ) -> Result<Self, Error> {
        let mut training = Training::default();
        (training.rows, training.settings, training.history) = (rows.len(), settings.0, history);
        Ok(Self {
            model: Model::new(encoding, network)?.with_training(training),
            rows: rows.to_vec(),
            validation: None,
            trace: None,
            notes: Vec::new(),
        })
    }
}

/// A family's settings. Only this crate implements it; use it through a [`Fit`].
pub trait Recipe: Sync {
    /// The family that it trains.
    const FAMILY: Family;

    /// Refuses settings that are out of range, or cannot apply.
    #[doc(hidden)]
    fn check(&self, options: &Options<'_>) -> Result<(), Error>;

    #[doc(hidden)]
    fn appetite(&self) -> Appetite {
        Appetite::Everything
    }

    /// The columns that the family itself gives a role.
    #[doc(hidden)]
    fn special_columns(
        &self,
        _: &Table,
        _: &Options<'_>,
        _targets: &[usize],
    ) -> Result<Vec<(usize, Role)>, Error> {
        Ok(Vec::new())
    }

    #[doc(hidden)]
    fn train<T: Real>(&self, job: &Job<'_>, rows: &[u32]) -> Result<Outcome, Error>;
}

impl<F: Recipe> Fit<'_, F> {
    /// Checks the settings alone, which is worth doing before a large table is read.
    pub fn check(&self) -> Result<(), Error> {
        if let Some(model) = self.options.from.filter(|model| model.family() != F::FAMILY) {
            return Err(Error::OtherFamily {
                expected: F::FAMILY.name(),
                found: model.family().name(),
            });
        }
        self.family.check(&self.options).and_then(|()| self.options.check())
    }

    /// Trains a model on the table.
    pub fn fit(&self, table: &Table) -> Result<Fitted, Error> {
        self.check()?;
        let (started, options) = (Instant::now(), &self.options);
        let job = self.prepare(table)?;
        let mut notes: Vec<Note> = table.notes().iter().cloned().map(Note::Read).collect();
        notes
            .extend(job.selection.notes(table).into_iter().chain(job.target.notes.iter().cloned()));

        let (mut rows, is_supervised) = (all_rows(table), is_supervised(F::FAMILY));
        let incomplete =
            rows.iter().filter(|&&row| is_supervised && !job.target.is_complete(row)).count();
        notes.extend((incomplete > 0).then_some(Note::WithoutTarget { rows: incomplete }));
        // A time step without a target is still a step.
        rows.retain(|&row| {
            !is_supervised || F::FAMILY == Family::Elman || job.target.is_complete(row)
        });
        Error::at_least(1, rows.len(), "row", "training")?;
        if options.scaling.is_none() && !matches!(F::FAMILY, Family::Elman | Family::Hopfield) {
            notes.extend(crate::outliers::set_aside(&job, &mut rows)?);
        }
        if let Some(folds) = options.folds {
            Error::at_least(
                folds,
                job.bundles().count(&rows),
                "distinct rows or groups",
                "cross-validation in so many folds",
            )?;
        }
        if let Some(test) = options.test {
            // A test table that does not fit must not cost a whole training.
            (0..table.columns().len())
                .try_for_each(|index| check_alike(table, test, index, &job))?;
        }

        let train = |rows: &[u32]| match options
            .precision
            .or(options.from.map(Model::precision))
            .unwrap_or_default()
        {
            Precision::F32 => self.family.train::<f32>(&job, rows),
            Precision::F64 => self.family.train::<f64>(&job, rows),
        };
        // The model comes first, so that there is one to keep if the folds are interrupted.
        let Outcome { model, rows: trained, validation, trace, notes: own_notes } = train(&rows)?;
        let folds = options
            .folds
            .map_or(Ok(Vec::new()), |count| cross_validate(&job, &rows, count, &train))?;

        let mut earlier = vec![table];
        earlier.extend(options.validation_table());
        // By now there is a model, which a fault in the test table must not cost.
        let test =
            options.test.map(|test| score(&model, &earlier, test, &all_rows(test), &job.threads));
        let test = test.and_then(|test| {
            test.map_err(|cause| notes.push(Note::TestFailed { cause: cause.to_string() })).ok()
        });
        let train_scores = score(&model, &[], table, &trained, &job.threads)?.scores;
        notes.extend(
            own_notes.into_iter().chain(test.iter().flat_map(|test| test.notes.iter().cloned())),
        );
        let mut report = Report::new(
            &job,
            &model,
            train_scores,
            validation,
            test.map(|test| test.scores),
            folds,
            notes,
        );
        if is_supervised && !job.is_cancelled() {
            report.notes.extend(diagnose::failures(&job, &model, &report, &rows));
        }
        report.seconds = started.elapsed().as_secs_f64();
        Ok(Fitted { model, report, trace })
    }

    fn prepare<'j>(&'j self, table: &'j Table) -> Result<Job<'j>, Error> {
        let (options, is_supervised) = (&self.options, is_supervised(F::FAMILY));
        let mut targets = Target::columns(table, options)?;
        // A label that was not asked for is only taken where it can be one.
        if !is_supervised
            && options.targets.is_empty()
            && (F::FAMILY == Family::Hebb || targets.len() > 1)
        {
            targets.clear();
        }
        if targets.is_empty() && table.columns().len() == 1 && F::FAMILY == Family::Elman {
            targets.push(0);
        }
        let mut taken: Vec<_> = targets
            .iter()
            .map(|&index| (index, if is_supervised { Role::Target } else { Role::Label }))
            .collect();
        taken.extend(
            options
                .group
                .as_ref()
                .map(|name| table.find(name))
                .transpose()?
                .map(|index| (index, Role::Group)),
        );
        taken.extend(self.family.special_columns(table, options, &targets)?);

        // A pattern's name is no class: it need not recur, nor be known from before.
        targets.retain(|_| F::FAMILY != Family::Hopfield);
        let target =
            Target::read(table, options, targets, (!is_supervised).then_some(Task::Classify))?;
        if is_supervised {
            target.require(table)?;
        }
        let selection = match options.from {
            Some(model) => Selection::of_encoding(table, model.encoding(), &taken)?,
            None => {
                let appetite = self.family.appetite();
                let mut selection = Selection::choose(table, options, &taken, appetite)?;
                if appetite == Appetite::Series {
                    let past = target.columns.iter().map(|&index| {
                        (index, target.classes().map(|_| table.columns()[index].classes()))
                    });
                    selection.inputs.splice(0..0, past);
                }
                selection.require_inputs(table)?;
                selection
            }
        };
        Ok(Job::new(table, options, selection, target))
    }
}

fn is_supervised(family: Family) -> bool {
    matches!(family, Family::Mlp | Family::Perceptron | Family::Elman)
}

/// Checks that another table has this column if it is used, with numbers or values if they are needed.
fn check_alike(table: &Table, other: &Table, index: usize, job: &Job<'_>) -> Result<(), Error> {
    let role = job.selection.roles[index];
    if !matches!(role, Role::Number | Role::Category | Role::Target | Role::Sequence) {
        return Ok(());
    }
    let column = &other.columns()[other.find_name(table.columns()[index].name())?];
    if role == Role::Number || (role == Role::Target && job.target.classes().is_none()) {
        column.require_numbers()?;
    }
    if role == Role::Target && column.classes().labels.is_empty() {
        return Err(Error::column(column, "is the target, but has no values in the test table"));
    }
    Ok(())
}

/// The scores of the whole procedure, encoding and choices included, on each fold's unseen rows.
fn cross_validate(
    job: &Job<'_>,
    rows: &[u32],
    count: usize,
    train: &(dyn Fn(&[u32]) -> Result<Outcome, Error> + Sync),
) -> Result<Vec<Scores>, Error> {
    let splits = job.bundles().folds(rows, &job.target, count, job.seed(Draw::Folds));
    let scores = job.threads.map(count, |fold| {
        if job.is_cancelled() {
            return Ok(Scores::default());
        }
        Ok(score(
            &train(&splits[fold].training)?.model,
            &[],
            job.table,
            &splits[fold].held_out,
            &job.threads,
        )?
        .scores)
    });
    if job.is_cancelled() { Ok(Vec::new()) } else { scores.into_iter().collect() }
}
