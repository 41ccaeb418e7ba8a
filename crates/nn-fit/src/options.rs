//! The settings that the families share.

use std::{fmt, sync::atomic::AtomicBool};

use nn_core::Threads;
use nn_io::{Model, Precision, Table};

use crate::{
    Error, Progress, Scaling, Task,
    error::{check, check_count, refuse},
};

/// The rows that decide when training stops.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Validation<'a> {
    /// This share of the table, from 0 up to 1. With 0 every row trains.
    Fraction(f64),
    /// Another table.
    Table(&'a Table),
}

impl From<f64> for Validation<'_> {
    fn from(fraction: f64) -> Self {
        Self::Fraction(fraction)
    }
}

impl<'a> From<&'a Table> for Validation<'a> {
    fn from(table: &'a Table) -> Self {
        Self::Table(table)
    }
}

#[derive(Clone, Default)]
#[expect(missing_debug_implementations, reason = "it is not exported, and holds a callback")]
pub struct Options<'a> {
    pub(crate) targets: Vec<String>,
    pub(crate) inputs: Vec<String>,
    pub(crate) ignore: Vec<String>,
    pub(crate) categorical: Vec<String>,
    pub(crate) task: Option<Task>,
    pub(crate) scaling: Option<Scaling>,
    pub(crate) seed: u64,
    pub(crate) precision: Option<Precision>,
    pub(crate) epochs: Option<usize>,
    pub(crate) rate: Option<f64>,
    pub(crate) patience: Option<usize>,
    pub(crate) validation: Option<Validation<'a>>,
    pub(crate) goal: Option<f64>,
    pub(crate) test: Option<&'a Table>,
    pub(crate) folds: Option<usize>,
    pub(crate) group: Option<String>,
    pub(crate) from: Option<&'a Model>,
    pub(crate) no_shuffle: bool,
    pub(crate) no_bias: bool,
    pub(crate) trace: bool,
    pub(crate) threads: Option<Threads>,
    pub(crate) cancel: Option<&'a AtomicBool>,
    pub(crate) progress: Option<&'a (dyn Fn(Progress) + Sync)>,
}

/// A way to fit a table. Each family names its own form, such as [`Mlp`](crate::Mlp).
///
/// What is set is fixed, and the rest is chosen from the data. A setting that cannot apply is an
/// error, never ignored. Columns are given by name, or by their number from 1. Each setting has the
/// name of the command's option, and one that takes an `Option` is unset by `None`.
#[derive(Clone)]
#[must_use]
pub struct Fit<'a, F> {
    pub(crate) family: F,
    pub(crate) options: Options<'a>,
}

fn names(columns: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    columns.into_iter().map(Into::into).collect()
}

impl<F: Default> Default for Fit<'_, F> {
    /// With the targets or the label that the file itself declares, as FANN files do.
    fn default() -> Self {
        Self { family: F::default(), options: Options::default() }
    }
}

impl<'a, F> Fit<'a, F> {
    pub(crate) fn with(mut self, change: impl FnOnce(&mut F)) -> Self {
        change(&mut self.family);
        self
    }

    fn set(mut self, change: impl FnOnce(&mut Options<'a>)) -> Self {
        change(&mut self.options);
        self
    }

    /// The columns to predict: one of classes, or any number of numeric ones.
    pub fn targets(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.set(|options| options.targets = names(columns))
    }

    /// The input columns, in place of all those that look useful.
    pub fn inputs(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.set(|options| options.inputs = names(columns))
    }

    /// Columns to leave out.
    pub fn ignore(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.set(|options| options.ignore = names(columns))
    }

    /// Columns whose numbers are codes for categories.
    pub fn categorical(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.set(|options| options.categorical = names(columns))
    }

    /// Whether the target is classes or numbers, in place of a guess.
    pub fn task(self, task: impl Into<Option<Task>>) -> Self {
        self.set(|options| options.task = task.into())
    }

    /// How numbers are scaled. The default is standard; 0 to 1 for pixels; none for the plain Hebb rule.
    /// Unless it is set, an mlp also compresses inputs with long tails.
    pub fn scale(self, scaling: impl Into<Option<Scaling>>) -> Self {
        self.set(|options| options.scaling = scaling.into())
    }

    /// Decides every random draw; 0 by default. One seed gives one model, with any number of threads.
    pub fn seed(self, seed: u64) -> Self {
        self.set(|options| options.seed = seed)
    }

    /// The float type; `f32` by default.
    pub fn precision(self, precision: impl Into<Option<Precision>>) -> Self {
        self.set(|options| options.precision = precision.into())
    }

    /// The most passes over the data.
    pub fn epochs(self, epochs: impl Into<Option<usize>>) -> Self {
        self.set(|options| options.epochs = epochs.into())
    }

    /// The learning rate.
    pub fn rate(self, rate: impl Into<Option<f64>>) -> Self {
        self.set(|options| options.rate = rate.into())
    }

    /// The epochs to wait for a better validation error.
    pub fn patience(self, epochs: impl Into<Option<usize>>) -> Self {
        self.set(|options| options.patience = epochs.into())
    }

    /// A share of the rows, or another table, that decides when to stop and never trains.
    pub fn validation(self, validation: impl Into<Validation<'a>>) -> Self {
        self.set(|options| options.validation = Some(validation.into()))
    }

    /// The training error to stop at: the mean squared error in the target's units, or the error rate.
    pub fn goal(self, error: impl Into<Option<f64>>) -> Self {
        self.set(|options| options.goal = error.into())
    }

    /// A table that is scored once, at the end.
    pub fn test(self, table: impl Into<Option<&'a Table>>) -> Self {
        self.set(|options| options.test = table.into())
    }

    /// Cross-validates the whole procedure in this many folds, and then trains on all the rows.
    pub fn folds(self, folds: impl Into<Option<usize>>) -> Self {
        self.set(|options| options.folds = folds.into())
    }

    /// A column whose groups each stay on one side of every split.
    pub fn group<'n>(self, column: impl Into<Option<&'n str>>) -> Self {
        self.set(|options| options.group = column.into().map(String::from))
    }

    /// Goes on from this model's weights, keeping its encoding, and its settings unless others are
    /// given. It is the command's `--from`.
    pub fn resume(self, model: impl Into<Option<&'a Model>>) -> Self {
        self.set(|options| options.from = model.into())
    }

    /// Whether each epoch takes the rows in a new order; it does by default.
    pub fn shuffle(self, shuffle: bool) -> Self {
        self.set(|options| options.no_shuffle = !shuffle)
    }

    /// Whether units have biases; they do by default.
    pub fn bias(self, bias: bool) -> Self {
        self.set(|options| options.no_bias = !bias)
    }

    /// Whether to keep a [`Trace`](crate::Trace) of every update.
    pub fn trace(self, trace: bool) -> Self {
        self.set(|options| options.trace = trace)
    }

    /// The threads to use; one for each core by default.
    pub fn threads(self, threads: Threads) -> Self {
        self.set(|options| options.threads = Some(threads))
    }

    /// Once this flag is set, training ends promptly with the best model so far.
    pub fn cancel(self, flag: &'a AtomicBool) -> Self {
        self.set(|options| options.cancel = Some(flag))
    }

    /// Is called after each epoch, from any thread.
    pub fn progress(self, callback: &'a (dyn Fn(Progress) + Sync)) -> Self {
        self.set(|options| options.progress = Some(callback))
    }
}

impl<'a> Options<'a> {
    pub(crate) fn check(&self) -> Result<(), Error> {
        check_count("epochs", 1_000_000_000, self.epochs)?;
        check_count("epochs of patience", usize::MAX, self.patience)?;
        check(
            "the number of folds",
            "from 2 to 10000",
            self.folds.map(|folds| folds as f64),
            |folds| (2.0..=1e4).contains(&folds),
        )?;
        check("the learning rate", "positive and finite", self.rate, |rate| rate > 0.0)?;
        check("the goal", "0 or more, and finite", self.goal, |goal| goal >= 0.0)?;
        check(
            "the share of validation rows",
            "from 0 up to, but not, 1",
            self.fraction(),
            |share| (0.0..1.0).contains(&share),
        )?;
        if self.fraction() == Some(0.0) {
            self.refuse("--validation 0", &["patience"])?;
        }
        if self.folds.is_none()
            && self.validation.is_some()
            && self.fraction().is_none_or(|share| share == 0.0)
        {
            self.refuse("a run that splits no rows", &["group"])?;
        }
        self.refuse_reshaping(
            &["inputs", "ignore", "categorical", "task", "scale", "no-bias"]
                .map(|option| (option, self.is_given(option))),
        )?;
        if self.from.is_some() {
            self.refuse("--from, since the model may have seen the rows", &["folds"])?;
        }
        Ok(())
    }

    /// A setting of the model to go on from. Of a committee's several values, it is the middle one.
    pub(crate) fn inherited<S: std::str::FromStr>(&self, name: &str) -> Option<S> {
        let values: Vec<&str> = self.from?.training().setting(name)?.split('/').collect();
        values[values.len() / 2].parse().ok()
    }

    /// The choice that was given, or else that of the model to go on from.
    pub(crate) fn or_inherited<C: Copy>(
        &self,
        given: Option<C>,
        name: &str,
        names: &[(&str, C)],
    ) -> Option<C> {
        let inherited = self.inherited::<String>(name);
        given.or_else(|| {
            names
                .iter()
                .find(|(known, _)| Some(*known) == inherited.as_deref())
                .map(|known| known.1)
        })
    }

    /// Refuses, when going on from a model, the first of these options that was given.
    pub(crate) fn refuse_reshaping(&self, options: &[(&'static str, bool)]) -> Result<(), Error> {
        refuse(
            "--from, which keeps the model's encoding and shape",
            if self.from.is_some() { options } else { &[] },
        )
    }

    /// The share of validation rows, if one was given.
    pub(crate) fn fraction(&self) -> Option<f64> {
        if let Some(Validation::Fraction(fraction)) = self.validation {
            Some(fraction)
        } else {
            None
        }
    }

    /// The validation table, if one was given.
    pub(crate) fn validation_table(&self) -> Option<&'a Table> {
        if let Some(Validation::Table(table)) = self.validation { Some(table) } else { None }
    }

    pub(crate) fn is_given(&self, option: &str) -> bool {
        match option {
            "inputs" => !self.inputs.is_empty(),
            "ignore" => !self.ignore.is_empty(),
            "categorical" => !self.categorical.is_empty(),
            "target" => !self.targets.is_empty(),
            "task" => self.task.is_some(),
            "scale" => self.scaling.is_some(),
            "epochs" => self.epochs.is_some(),
            "rate" => self.rate.is_some(),
            "patience" => self.patience.is_some(),
            "validation" => self.validation.is_some(),
            "goal" => self.goal.is_some(),
            "folds" => self.folds.is_some(),
            "group" => self.group.is_some(),
            "from" => self.from.is_some(),
            "no-shuffle" => self.no_shuffle,
            "no-bias" => self.no_bias,
            "trace" => self.trace,
            _ => unreachable!("no option is named {option}"),
        }
    }

    /// Refuses the first of these options that was given.
    pub(crate) fn refuse(
        &self,
        context: &'static str,
        options: &[&'static str],
    ) -> Result<(), Error> {
        options.iter().try_for_each(|&option| refuse(context, &[(option, self.is_given(option))]))
    }

    /// Refuses what only a network with targets can use.
    pub(crate) fn refuse_supervised(&self, context: &'static str) -> Result<(), Error> {
        self.refuse(context, &["task", "patience", "validation", "goal", "folds", "group"])
    }
}

impl<F: fmt::Debug> fmt::Debug for Fit<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fit")
            .field("family", &self.family)
            .field("targets", &self.options.targets)
            .finish_non_exhaustive()
    }
}
