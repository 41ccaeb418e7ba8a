//! Reporting progress, over all the networks that one fit trains.

use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use nn_core::{Epoch, Threads};
use nn_learn::Watch;

use crate::job::Job;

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

/// The epochs of all the runs of a job.
#[derive(Default)]
pub(crate) struct EpochCount {
    done: AtomicUsize,
    planned: AtomicUsize,
}

impl Job<'_> {
    /// Announces epochs that are about to be run.
    pub(crate) fn plan(&self, epochs: usize) {
        self.epochs.planned.fetch_add(epochs, Relaxed);
    }

    /// The meter for a run of at most this many of the epochs that were planned.
    pub(crate) fn meter<N>(
        &self,
        epochs: usize,
    ) -> Meter<'_, impl FnMut(&N, &Epoch) -> ControlFlow<()>> {
        let mut share = Share { job: self, left: epochs };
        let report = move |_: &N, &epoch: &Epoch| {
            share.report(epoch);
            ControlFlow::Continue(())
        };
        Meter { job: self, report }
    }
}

/// A run's part of the planned epochs. What it does not use counts as done when it ends.
struct Share<'j> {
    job: &'j Job<'j>,
    left: usize,
}

impl Share<'_> {
    fn report(&mut self, epoch: Epoch) {
        if let Some(progress) = self.job.options.progress.filter(|_| self.left > 0) {
            self.left -= 1;
            progress(Progress {
                done: self.job.epochs.done.fetch_add(1, Relaxed) + 1,
                planned: self.job.epochs.planned.load(Relaxed),
                epoch,
            });
        }
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.job.epochs.done.fetch_add(self.left, Relaxed);
    }
}

/// Reports one run's progress.
pub(crate) struct Meter<'j, F> {
    job: &'j Job<'j>,
    report: F,
}

impl<F> Meter<'_, F> {
    /// A watch that can be cancelled, and that reports to this meter.
    pub(crate) fn watch<'w, N, D>(&'w mut self, threads: &'w Threads) -> Watch<'w, N, D>
    where
        F: FnMut(&N, &Epoch) -> ControlFlow<()>,
    {
        Watch::new().threads(threads).cancel(self.job.options.cancel).on_epoch(&mut self.report)
    }
}
