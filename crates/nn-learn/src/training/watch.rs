//! What a caller lends to a run from outside.

use core::{
    fmt,
    ops::ControlFlow,
    sync::atomic::{AtomicBool, Ordering},
};

use nn_core::Epoch;
use nn_math::Threads;

type OnEpoch<'w, N> = &'w mut dyn FnMut(&N, &Epoch) -> ControlFlow<()>;
pub(super) type OnStep<'w, N> = &'w mut (dyn FnMut(&N, &[u32]) + Send);

/// Validation data, threads, callbacks and a cancel flag, for a network `N` and data `D`.
/// None of them is part of a [`Run`](crate::Run), which can therefore be cloned and saved.
#[must_use]
pub struct Watch<'w, N, D> {
    pub(super) validation: Option<&'w D>,
    pub(crate) threads: &'w Threads,
    pub(crate) cancel: Option<&'w AtomicBool>,
    pub(super) on_epoch: Option<OnEpoch<'w, N>>,
    pub(super) on_step: Option<OnStep<'w, N>>,
}

impl<'w, N, D> Watch<'w, N, D> {
    /// Nothing but the calling thread.
    pub fn new() -> Self {
        Self {
            validation: None,
            threads: Threads::one(),
            cancel: None,
            on_epoch: None,
            on_step: None,
        }
    }

    /// Scores this data after each epoch. The run then ends on its best weights, unless it meets its goal.
    pub fn validation(self, data: impl Into<Option<&'w D>>) -> Self {
        Self { validation: data.into(), ..self }
    }

    /// Uses these threads where they pay.
    pub fn threads(self, threads: &'w Threads) -> Self {
        Self { threads, ..self }
    }

    /// Stops between two batches once the flag is set.
    pub fn cancel(self, flag: impl Into<Option<&'w AtomicBool>>) -> Self {
        Self { cancel: flag.into(), ..self }
    }

    /// Calls back after each epoch; `ControlFlow::Break` stops the run.
    pub fn on_epoch(self, callback: &'w mut impl FnMut(&N, &Epoch) -> ControlFlow<()>) -> Self {
        Self { on_epoch: Some(callback), ..self }
    }

    /// Calls back after each update, with the rows that it learned from.
    pub fn on_step(self, callback: &'w mut (dyn FnMut(&N, &[u32]) + Send + 'w)) -> Self {
        Self { on_step: Some(callback), ..self }
    }
}

#[inline]
pub(super) fn is_set(flag: Option<&AtomicBool>) -> bool {
    flag.is_some_and(|flag| flag.load(Ordering::Relaxed))
}

impl<N, D> Default for Watch<'_, N, D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<N, D> fmt::Debug for Watch<'_, N, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").field("threads", self.threads).finish_non_exhaustive()
    }
}
