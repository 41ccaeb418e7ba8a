//! [`Fit`], with a setter for each option that the families share.

use std::{fmt, sync::atomic::AtomicBool};

use nn_core::Threads;
use nn_io::{Model, Precision, Table};

use crate::{
    options::{Options, Scaling, Task, Validation},
    progress::Progress,
};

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

impl<F: fmt::Debug> fmt::Debug for Fit<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fit")
            .field("family", &self.family)
            .field("targets", &self.options.targets)
            .finish_non_exhaustive()
    }
}
