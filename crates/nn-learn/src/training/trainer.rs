//! A rule, with the settings that every rule shares.

use nn_core::History;
use nn_math::Real;

use crate::{
    Error, Goal, Rule, Run, Watch,
    error::{check_count, check_not_negative},
};

/// A rule and when to stop it. Each rule names its own form, such as [`Backprop`](crate::Backprop).
///
/// | Setting | Default | Purpose | Range |
/// |---|---|---|---|
/// | [`epochs`](Self::epochs) | the rule's | The most passes over the data | 1 or more |
/// | [`goal`](Self::goal) | none | The training error to stop at | 0 or more |
/// | [`patience`](Self::patience) | 20 | Epochs to wait for a better validation error | 1 or more |
/// | [`shuffle`](Self::shuffle) | yes | A new order of rows in each epoch | |
/// | [`seed`](Self::seed) | 0 | Decides that order, and any other draw | |
/// | [`curve_points`](Self::curve_points) | 1,000 | The most epochs that the history keeps | |
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Trainer<R> {
    pub(crate) rule: R,
    pub(crate) epochs: usize,
    pub(crate) goal: Option<Goal>,
    pub(super) patience: usize,
    pub(super) shuffle: bool,
    pub(crate) seed: u64,
    pub(super) curve_points: usize,
}

impl<R> Trainer<R> {
    pub(crate) fn of(rule: R, epochs: usize) -> Self {
        Self { rule, epochs, goal: None, patience: 20, shuffle: true, seed: 0, curve_points: 1000 }
    }

    /// Changes the rule's own settings.
    pub(crate) fn with(mut self, change: impl FnOnce(&mut R)) -> Self {
        change(&mut self.rule);
        self
    }

    /// Stops after this many passes over the data.
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// Stops when the error on the whole training set is at most this.
    pub fn goal(self, goal: impl Into<Goal>) -> Self {
        Self { goal: Some(goal.into()), ..self }
    }

    /// With validation data, stops after this many epochs without a better error on it.
    pub fn patience(self, patience: usize) -> Self {
        Self { patience, ..self }
    }

    /// Whether each epoch takes the rows in a new order, or in the order given.
    pub fn shuffle(self, shuffle: bool) -> Self {
        Self { shuffle, ..self }
    }

    /// Decides every random draw. One seed gives one result, with any number of threads.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Bounds the memory of the learning curve, at 32 bytes a point.
    pub fn curve_points(self, curve_points: usize) -> Self {
        Self { curve_points, ..self }
    }

    /// Trains the network on the calling thread, until the goal or the last epoch.
    pub fn train<T: Real>(
        &self,
        network: &mut R::Network,
        data: &R::Data<'_>,
    ) -> Result<History, Error>
    where
        R: Rule<T>,
    {
        self.train_with(network, data, Watch::new())
    }

    /// Trains with validation data, threads, callbacks or a way to cancel.
    pub fn train_with<'d, T: Real>(
        &self,
        network: &mut R::Network,
        data: &R::Data<'d>,
        watch: Watch<'_, R::Network, R::Data<'d>>,
    ) -> Result<History, Error>
    where
        R: Rule<T>,
    {
        let mut run = self.start(network, data)?;
        run.finish(network, data, watch)?;
        Ok(run.into_history())
    }

    /// Begins a run that the caller advances, by a step or an epoch at a time.
    pub fn start<T: Real>(
        &self,
        network: &R::Network,
        data: &R::Data<'_>,
    ) -> Result<Run<T, R>, Error>
    where
        R: Rule<T>,
    {
        Run::new(self.clone(), network, data)
    }

    pub(super) fn check<T: Real>(
        &self,
        network: &R::Network,
        data: &R::Data<'_>,
    ) -> Result<(), Error>
    where
        R: Rule<T>,
    {
        check_count("the number of epochs", self.epochs)?;
        check_count("the patience", self.patience)?;
        check_count("the batch size", self.rule.batch_size())?;
        self.goal.iter().try_for_each(|goal| {
            check_not_negative("the goal", if R::SIGNED { goal.limit.abs() } else { goal.limit })
        })?;
        nn_core::Error::check_limit("rows", u32::MAX as usize, R::items(data))?;
        self.rule.check(network, data)
    }
}
