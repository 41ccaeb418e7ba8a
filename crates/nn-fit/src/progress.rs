//! Reporting progress, over all the networks that one fit trains.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use nn_core::Epoch;

/// How far training has come. The plan grows if one stage leads to another.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// The epochs done, over all the networks that are trained.
    pub done: usize,
    /// The epochs planned.
    pub planned: usize,
    /// The epoch that has just ended.
    pub epoch: Epoch,
}

pub(crate) type Callback<'a> = &'a (dyn Fn(Progress) + Sync);

/// Counts the epochs of all the runs of a fit.
pub(crate) struct EpochCounter<'a> {
    callback: Option<Callback<'a>>,
    done: AtomicUsize,
    planned: AtomicUsize,
}

impl<'a> EpochCounter<'a> {
    pub fn new(callback: Option<Callback<'a>>) -> Self {
        Self { callback, done: AtomicUsize::new(0), planned: AtomicUsize::new(0) }
    }

    /// Announces epochs that are about to be run.
    pub fn plan(&self, epochs: usize) {
        self.planned.fetch_add(epochs, Relaxed);
    }

    /// Starts a run of at most this many of the epochs that were planned.
    pub fn start_run(&self, epochs: usize) -> RunProgress<'_> {
        RunProgress { counter: self, left: epochs }
    }
}

/// A run's part of the planned epochs. What it does not use counts as done when it ends.
pub(crate) struct RunProgress<'c> {
    counter: &'c EpochCounter<'c>,
    left: usize,
}

impl RunProgress<'_> {
    pub fn report(&mut self, epoch: Epoch) {
        if let Some(callback) = self.counter.callback.filter(|_| self.left > 0) {
            self.left -= 1;
            callback(Progress {
                done: self.counter.done.fetch_add(1, Relaxed) + 1,
                planned: self.counter.planned.load(Relaxed),
                epoch,
            });
        }
    }
}

impl Drop for RunProgress<'_> {
    fn drop(&mut self) {
        self.counter.done.fetch_add(self.left, Relaxed);
    }
}
